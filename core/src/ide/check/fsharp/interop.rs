//! C# that uses F#. The F# compiler infers types and adds members and classes, and we do not know them all.

use crate::decl::Language;
use crate::ide::check::suggest;
use crate::lang::csharp::bind::{Fault, Missing};
use crate::model::index::Document;
use crate::model::{Model, Symbol, Target, Unit};

/// What the compiler adds to a name in source.
const SUFFIXES: [&str; 2] = ["Module", "Exception"];

/// Whether something that an F# project compiles to, or FSharp.Core, could explain the fault.
pub fn may_explain(model: &Model, unit: &Unit, fault: &Fault) -> bool {
    let own = model.document(unit.scope.document);
    let is_fsharp = |it: &&Document| it.summary.language() == Language::FSharp;
    let sees = &model.index.assembly(own.assembly).sees;
    let mut sources = model.documents.iter().filter(is_fsharp).filter(|it| sees[it.assembly.index()]).peekable();
    if sources.peek().is_none() {
        return false;
    }
    if let Some(missing @ (Missing::Type(name, _) | Missing::Simple(name, _) | Missing::Member(name, _))) =
        &fault.missing
    {
        let stem = SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(name);
        let is_lacking_using = !suggest::namespaces(model, unit.scope, missing).is_empty();
        let may_exist = imports_core(model, own) || sources.any(|it| it.summary.text.as_str().contains(stem));
        if fault.needs_all_names && may_exist && !is_lacking_using {
            return true;
        }
        // A name alone rests on no expression's type.
        if !matches!(missing, Missing::Member(..)) {
            return false;
        }
    }
    unit.uses(model).iter().any(|found| match found.target {
        Target::Symbol(Symbol::Member(id)) => model.form(Symbol::Type(id.owner)).is_some(),
        Target::Symbol(symbol) => model.form(symbol).is_some(),
        _ => false,
    })
}

/// Every F# project passes FSharp.Core on, though its file does not name it.
fn imports_core(model: &Model, own: &Document) -> bool {
    let has_global_using = |document: &Document| {
        let usings = document.summary.namespaces.iter().flat_map(|namespace| &namespace.usings);
        usings
            .filter(|it| it.is_global)
            .any(|it| it.span.of(document.summary.text.as_str()).contains("Microsoft.FSharp"))
    };
    own.summary.text.as_str().contains("Microsoft.FSharp")
        || model.documents.iter().any(|it| it.assembly == own.assembly && has_global_using(it))
}
