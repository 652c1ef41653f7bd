//! A resolved type.

use std::sync::Arc;

use crate::base::Name;
use crate::index::TypeId;

pub type Arguments = Arc<[Ty]>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ty {
    /// Could not be read.
    #[default]
    Unknown,
    /// The arguments of the enclosing types come before its own.
    Named(TypeId, Arguments),
    /// Declared somewhere that we cannot see. Only its last name is known.
    Missing(Name, Arguments),
    /// `T?` for a missing `T`, which may be a `Nullable<T>` or only an annotation.
    MaybeNullable(Arc<Ty>),
    Array(Arc<Ty>, u8),
    Pointer(Arc<Ty>),
    FunctionPointer(Arguments),
    /// A parameter of a type, by its position among those of the type and the types around it.
    TypeParameter(TypeId, usize),
    /// A parameter of the method whose signature this is.
    MethodParameter(usize),
}

impl Ty {
    pub fn id(&self) -> Option<TypeId> {
        match self {
            Ty::Named(id, _) => Some(*id),
            _ => None,
        }
    }

    /// This type, from a declaration inside `owner`'s definition, as seen through `owner`'s arguments.
    pub fn seen_through(&self, owner: &Ty) -> Ty {
        let Ty::Named(_, arguments) = owner else { return self.clone() };
        let all = |types: &Arguments| types.iter().map(|ty| ty.seen_through(owner)).collect();
        match self {
            _ if arguments.is_empty() => self.clone(),
            Ty::TypeParameter(_, position) => arguments.get(*position).cloned().unwrap_or_default(),
            Ty::Named(id, types) if !types.is_empty() => Ty::Named(*id, all(types)),
            Ty::Missing(name, types) if !types.is_empty() => Ty::Missing(*name, all(types)),
            Ty::FunctionPointer(types) => Ty::FunctionPointer(all(types)),
            Ty::Array(element, rank) => Ty::Array(element.seen_through(owner).into(), *rank),
            Ty::Pointer(target) => Ty::Pointer(target.seen_through(owner).into()),
            Ty::MaybeNullable(inner) => Ty::MaybeNullable(inner.seen_through(owner).into()),
            _ => self.clone(),
        }
    }

    /// Whether it has no more than `budget` nodes. Substitution can double a type at each step.
    pub fn fits(&self, budget: &mut usize) -> bool {
        let Some(left) = budget.checked_sub(1) else { return false };
        *budget = left;
        match self {
            Ty::Named(_, types) | Ty::Missing(_, types) | Ty::FunctionPointer(types) => {
                types.iter().all(|ty| ty.fits(budget))
            }
            Ty::Array(inner, _) | Ty::Pointer(inner) | Ty::MaybeNullable(inner) => inner.fits(budget),
            _ => true,
        }
    }
}
