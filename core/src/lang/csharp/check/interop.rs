//! C# that uses a language whose compiler infers types and adds members and classes, which we do not all know.

use super::suggest;
use crate::model::index::TypeId;
use crate::model::{Diagnostic, Missing};
use crate::model::{Frontend, Model, Symbol, Target, Unit};

pub fn is_known_in_part(model: &Model, id: TypeId) -> bool {
    model.frontend_of_type(id).is_some_and(|frontend| frontend.language().has_partial_summaries)
}

/// Whether something that a project in such a language compiles to could explain the diagnostic.
pub fn may_explain(model: &Model, unit: &Unit, diagnostic: &Diagnostic) -> bool {
    let own = model.document(unit.scope.document);
    let is_suspect = |frontend: &&dyn Frontend| {
        let language = frontend.language();
        language.has_partial_summaries && model.sees_language(own.assembly, language)
    };
    let suspects: Vec<&dyn Frontend> = model.frontends().filter(is_suspect).collect();
    if suspects.is_empty() {
        return false;
    }
    if let Some(missing @ (Missing::Type(name, _) | Missing::Simple(name, _) | Missing::Member(name, _))) =
        &diagnostic.missing
    {
        let is_lacking_using = !suggest::namespaces(model, unit.scope, missing).is_empty();
        let may_exist = suspects.iter().any(|frontend| frontend.may_supply(model, own, *name));
        if diagnostic.needs_all_names && may_exist && !is_lacking_using {
            return true;
        }
        // A name alone rests on no expression's type.
        if !matches!(missing, Missing::Member(..)) {
            return false;
        }
    }
    unit.uses(model).iter().any(|found| match found.target {
        Target::Symbol(Symbol::Member(id)) => is_known_in_part(model, id.owner),
        Target::Symbol(Symbol::Type(id)) => is_known_in_part(model, id),
        _ => false,
    })
}
