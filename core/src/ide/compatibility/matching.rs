//! Which type or member of the newer model is the one of the older. Ids mean nothing across models, so names decide.

use super::Comparison;
use crate::decl::{MemberKind, Modifiers, Passing, Primitive};
use crate::model::index::TypeId;
use crate::model::{Known, MemberId, Model, Role, Symbol, Ty};

impl Comparison<'_> {
    /// As the runtime sees them: `dynamic`, the names of a tuple's elements and annotations do not count. A type that is
    /// missing on one side is known only by its last name, and one that is not known at all agrees with any.
    pub(super) fn is_same_type(&self, old: &Ty, new: &Ty) -> bool {
        let (before, after) = (self.before, self.after);
        // A missing type may lack the arguments of the types around it.
        let mut parts = old.parts().iter().rev().zip(new.parts().iter().rev());
        let has_same_shape = match (old, new) {
            (Ty::Unknown, _) | (_, Ty::Unknown) => return true,
            (Ty::MaybeNullable(inner), _) => return self.is_same_type(inner, without_question_mark(after, new)),
            (_, Ty::MaybeNullable(inner)) => return self.is_same_type(without_question_mark(before, old), inner),
            (Ty::Dynamic, _) => *new == Ty::Dynamic || after.primitive_of(new) == Some(Primitive::Object),
            (_, Ty::Dynamic) => before.primitive_of(old) == Some(Primitive::Object),
            (Ty::Named(a, _), Ty::Named(b, _)) => self.have_same_name(*a, *b),
            (Ty::Named(..) | Ty::Missing(..), Ty::Named(..) | Ty::Missing(..)) => {
                before.last_name(old) == after.last_name(new) && old.parts().is_empty() == new.parts().is_empty()
            }
            (Ty::Array(_, a), Ty::Array(_, b)) => a == b,
            (Ty::Pointer(_), Ty::Pointer(_)) => true,
            (Ty::Tuple(a, _), Ty::Tuple(b, _)) | (Ty::FunctionPointer(a), Ty::FunctionPointer(b)) => a.len() == b.len(),
            (Ty::TypeParameter(_, a), Ty::TypeParameter(_, b))
            | (Ty::MethodParameter(_, a), Ty::MethodParameter(_, b)) => a == b,
            _ => false,
        };
        has_same_shape && parts.all(|(old, new)| self.is_same_type(old, new))
    }

    fn have_same_name(&self, old: TypeId, new: TypeId) -> bool {
        let (then, now) = (self.before.index.ty(old), self.after.index.ty(new));
        (then.name, then.arity, then.namespace) == (now.name, now.arity, now.namespace)
            && match (then.parent, now.parent) {
                (Some(old), Some(new)) => self.have_same_name(old, new),
                (old, new) => old.is_none() && new.is_none(),
            }
    }

    /// The member of `owner`, a type of the newer model, that no overload could be told from `old`.
    pub(super) fn successor_in(&self, owner: &Ty, old: MemberId) -> Option<MemberId> {
        let after = self.after;
        let namesakes = after.members_named(owner.id()?, self.before.member_name(old));

        let alike = namesakes.filter(|&new| self.is_same_member(old, new, owner)).map(|new| after.canonical(new));
        // Where types are not known, several may seem alike. What is declared comes before what is supplied.
        alike.min_by_key(|&new| {
            let mut parameters = self.before.member_decl(old).parameters.iter().zip(&after.member_decl(new).parameters);
            (after.role(new).is_some(), parameters.any(|(then, now)| then.name != now.name))
        })
    }

    fn is_same_member(&self, old: MemberId, new: MemberId, owner: &Ty) -> bool {
        let (then, now) = (self.before.member_decl(old), self.after.member_decl(new));
        let is_static_constructor =
            then.kind == MemberKind::Constructor && then.is(Modifiers::STATIC) != now.is(Modifiers::STATIC);
        if (then.kind, then.parameters.len(), then.is(Modifiers::CHECKED))
            != (now.kind, now.parameters.len(), now.is(Modifiers::CHECKED))
            || then.all_type_parameters().count() != now.all_type_parameters().count()
            || then.explicit_interface.is_some() != now.explicit_interface.is_some()
            || is_static_constructor
        {
            return false;
        }
        let (was, is) = (self.before.signature(old), self.after.signature(new));
        let is_same = |old: &Ty, new: &Ty| self.is_same_type(old, &new.seen_through(owner));
        let has_same_receiver = match (&was.receiver, &is.receiver) {
            (Some(old), Some(new)) => is_same(old, new),
            (old, new) => old.is_none() && new.is_none(),
        };
        let mut parameters = was.parameters.iter().zip(&is.parameters);
        has_same_receiver
            && (then.kind != MemberKind::Conversion || is_same(&was.ty, &is.ty))
            && parameters
                .all(|(old, new)| (old.0 == Passing::Value) == (new.0 == Passing::Value) && is_same(&old.1, &new.1))
    }
}

/// Of the types that have the full name of `id`. In source a module may have that of a type, and a `file` type that of any.
pub fn likeliest(model: &Model, id: TypeId, other: &Model, namesakes: impl Iterator<Item = TypeId>) -> Option<TypeId> {
    let entry = model.index.ty(id);
    namesakes.min_by_key(|&it| {
        let candidate = other.index.ty(it);
        let differs_in = |modifier| (candidate.modifiers ^ entry.modifiers).contains(modifier);
        (differs_in(Modifiers::FILE), differs_in(Modifiers::STATIC), candidate.kind != entry.kind)
    })
}

/// Without those that the compiler would supply if the type did not declare them, and the second halves of partial ones.
pub(super) fn distinct_members(model: &Model, id: TypeId) -> impl Iterator<Item = MemberId> {
    let (itself, this) = (Comparison::new(model, model), model.self_type(id));
    let is_foreign = model.spelling(Symbol::Type(id)).is_some();
    model.members_of(id).filter(move |&member| match model.role(member) {
        // The model gives every record the members that C# supplies.
        Some(Role::Implicit) if is_foreign && !matches!(model.member_name(member).as_str(), ".ctor" | "Invoke") => {
            false
        }
        Some(Role::Implicit | Role::PrimaryConstructor) => itself.successor_in(&this, member) == Some(member),
        _ => model.canonical(member) == member,
    })
}

fn without_question_mark<'t>(model: &Model, ty: &'t Ty) -> &'t Ty {
    match ty {
        Ty::MaybeNullable(inner) => inner,
        _ => model.argument_of(ty, Known::Nullable).unwrap_or(ty),
    }
}
