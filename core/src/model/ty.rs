//! A resolved type.

use std::sync::Arc;

use super::MemberId;
use crate::base::Name;
use crate::model::index::TypeId;

pub type Arguments = Arc<[Ty]>;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ty {
    /// Could be anything. It is never replaced by a guess.
    #[default]
    Unknown,
    Dynamic,
    /// The arguments of the enclosing types come before its own.
    Named(TypeId, Arguments),
    /// A `ValueTuple` of two or more, with the names of its elements.
    Tuple(Arguments, Arc<[Name]>),
    Anonymous(Arguments, Arc<[Name]>),
    /// Declared somewhere that we cannot see. Only its last name is known.
    Missing(Name, Arguments),
    /// `T?` for a missing `T`, which may be a `Nullable<T>` or only an annotation.
    MaybeNullable(Arc<Ty>),
    Array(Arc<Ty>, u8),
    Pointer(Arc<Ty>),
    FunctionPointer(Arguments),
    /// A parameter of a type, by its position among those of the type and the types around it.
    TypeParameter(TypeId, usize),
    MethodParameter(MemberId, usize),
    /// A parameter of a local function, by where it is declared.
    LocalParameter(u32, Name),
    /// A type argument that inference has yet to find.
    Variable(usize),
}

impl Ty {
    pub fn plain(id: TypeId) -> Ty {
        Ty::Named(id, Arguments::default())
    }

    pub fn tuple(elements: impl IntoIterator<Item = (Ty, Name)>) -> Ty {
        let (types, names): (Vec<_>, Vec<_>) = elements.into_iter().unzip();
        Ty::Tuple(types.into(), names.into())
    }

    pub fn id(&self) -> Option<TypeId> {
        match self {
            Ty::Named(id, _) => Some(*id),
            _ => None,
        }
    }

    /// Its type arguments, elements or target.
    pub fn parts(&self) -> &[Ty] {
        match self {
            Ty::Named(_, types)
            | Ty::Missing(_, types)
            | Ty::Tuple(types, _)
            | Ty::Anonymous(types, _)
            | Ty::FunctionPointer(types) => types,
            Ty::Array(inner, _) | Ty::Pointer(inner) | Ty::MaybeNullable(inner) => std::slice::from_ref(inner),
            _ => &[],
        }
    }

    /// Whether nothing is known of its members and conversions.
    pub fn is_opaque(&self) -> bool {
        matches!(self, Ty::Unknown | Ty::Missing(..) | Ty::MaybeNullable(_))
    }

    pub fn is_type_parameter(&self) -> bool {
        matches!(self, Ty::TypeParameter(..) | Ty::MethodParameter(..) | Ty::LocalParameter(..))
    }

    pub fn mentions(&self, is_wanted: &impl Fn(&Ty) -> bool) -> bool {
        is_wanted(self) || self.parts().iter().any(|part| part.mentions(is_wanted))
    }

    /// Replaces, in one pass, each type without parts for which `replace` has another.
    pub fn substitute(&self, replace: &impl Fn(&Ty) -> Option<Ty>) -> Ty {
        if self.parts().is_empty() {
            return replace(self).unwrap_or_else(|| self.clone());
        }
        let all = |types: &Arguments| types.iter().map(|ty| ty.substitute(replace)).collect();
        match self {
            Ty::Named(id, types) => Ty::Named(*id, all(types)),
            Ty::Missing(name, types) => Ty::Missing(*name, all(types)),
            Ty::Tuple(types, names) => Ty::Tuple(all(types), names.clone()),
            Ty::Anonymous(types, names) => Ty::Anonymous(all(types), names.clone()),
            Ty::FunctionPointer(types) => Ty::FunctionPointer(all(types)),
            Ty::Array(element, rank) => Ty::Array(element.substitute(replace).into(), *rank),
            Ty::Pointer(target) => Ty::Pointer(target.substitute(replace).into()),
            Ty::MaybeNullable(inner) => Ty::MaybeNullable(inner.substitute(replace).into()),
            _ => self.clone(),
        }
    }

    /// What `owner` gives for one of its definition's type parameters.
    pub fn argument_for(&self, parameter: &Ty) -> Option<Ty> {
        match (self, parameter) {
            (Ty::Named(_, arguments), Ty::TypeParameter(_, position)) => {
                Some(arguments.get(*position).cloned().unwrap_or_default())
            }
            _ => None,
        }
    }

    /// This type, from a declaration inside `owner`'s definition, as seen through `owner`'s arguments.
    pub fn seen_through(&self, owner: &Ty) -> Ty {
        if owner.parts().is_empty() { self.clone() } else { self.substitute(&|ty| owner.argument_for(ty)) }
    }

    /// Itself, or the unknown type if it has grown too large to work with.
    pub fn within_size_limit(self) -> Ty {
        const MOST_NODES: usize = 2048;
        if self.fits(&mut { MOST_NODES }) { self } else { Ty::Unknown }
    }

    /// Whether it has no more than `budget` nodes. Substitution can double a type at each step.
    pub fn fits(&self, budget: &mut usize) -> bool {
        let Some(left) = budget.checked_sub(1) else { return false };
        *budget = left;
        self.parts().iter().all(|part| part.fits(budget))
    }
}
