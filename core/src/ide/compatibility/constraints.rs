//! The constraints of a type parameter.

use super::{CONSTRAINT_CHANGED, Comparison, Effect, NO_RULE};
use crate::decl::{Constraint, TypeParameter};
use crate::model::{Model, Symbol, Ty};

/// Those that are no types, as C# spells them.
fn keywords(model: &Model, parameter: &Ty) -> Vec<&'static str> {
    let says_not_null = |it: &TypeParameter| it.constraints.iter().any(|it| matches!(it, Constraint::NotNull));
    let is_not_null = match *parameter {
        Ty::TypeParameter(id, at) => model.type_parameter_parts(id, at).any(|(it, _)| says_not_null(it)),
        Ty::MethodParameter(id, at) => model.member_decl(id).all_type_parameters().nth(at).is_some_and(says_not_null),
        _ => false,
    };
    let constraints = model.constraints(parameter);
    let all = [
        ("class", constraints.is_class),
        ("struct", constraints.is_struct),
        ("unmanaged", constraints.is_unmanaged),
        ("notnull", is_not_null),
        ("new()", constraints.has_constructor),
    ];
    all.into_iter().filter(|(_, holds)| *holds).map(|(keyword, _)| keyword).collect()
}

impl Comparison<'_> {
    /// `loss` is what it means to drop one, if anything: an override relies on the constraints that it inherits.
    pub(super) fn of_type_parameter(&mut self, symbol: Symbol, old: &Ty, new: &Ty, loss: Option<Effect>) {
        let (before, after) = (self.before, self.after);
        let (then, now) = (before.constraints(old), after.constraints(new));
        let (old_keywords, new_keywords) = (keywords(before, old), keywords(after, new));
        let name = after.show(new);

        let mut added =
            Vec::from_iter(new_keywords.iter().filter(|it| !old_keywords.contains(it)).map(|it| it.to_string()));
        let new_types = now.types.iter().filter(|new| !then.types.iter().any(|old| self.is_same_type(old, new)));
        added.extend(new_types.map(|ty| after.show(ty)));
        let mut lost =
            Vec::from_iter(old_keywords.iter().filter(|it| !new_keywords.contains(it)).map(|it| it.to_string()));
        let old_types = then.types.iter().filter(|old| !now.types.iter().any(|new| self.is_same_type(old, new)));
        lost.extend(old_types.map(|ty| before.show(ty)));

        for constraint in added {
            self.breaks(symbol, CONSTRAINT_CHANGED, &format!("has the new constraint {name} : {constraint}"));
        }
        if then.allows_ref_struct && !now.allows_ref_struct {
            self.breaks(symbol, NO_RULE, &format!("no longer allows a ref struct for {name}"));
        }
        let Some(effect) = loss else { return };
        for constraint in lost {
            self.note(effect, symbol, CONSTRAINT_CHANGED, &format!("has lost the constraint {name} : {constraint}"));
        }
    }
}
