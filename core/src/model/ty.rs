//! A resolved type.

use std::sync::Arc;

use super::MemberId;
use super::list::List;
use crate::base::Name;
use crate::model::index::TypeId;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Ty {
    /// Could be anything. It is never replaced by a guess.
    #[default]
    Unknown,
    Dynamic,
    /// The arguments of the enclosing types come before its own.
    Named(TypeId, List<Ty>),
    /// A `ValueTuple` of two or more, with the names of its elements.
    Tuple(List<Ty>, List<Name>),
    Anonymous(List<Ty>, List<Name>),
    /// Declared somewhere that we cannot see. Only its last name is known.
    Missing(Name, List<Ty>),
    /// `T?` for a missing `T`, which may be a `Nullable<T>` or only an annotation.
    MaybeNullable(Arc<Ty>),
    Array(Arc<Ty>, u8),
    Pointer(Arc<Ty>),
    FunctionPointer(List<Ty>),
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
        Ty::Named(id, List::default())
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
        self.map_parts(&mut |part| part.substitute(replace))
    }

    /// The same for a `replace` that knows only type parameters and variables. Most types have none, and are not rebuilt.
    pub fn instantiate(&self, replace: &impl Fn(&Ty) -> Option<Ty>) -> Ty {
        let is_open = self.mentions(&|ty| ty.is_type_parameter() || matches!(ty, Ty::Variable(_)));
        if is_open { self.substitute(replace) } else { self.clone() }
    }

    fn map_parts(&self, map: &mut dyn FnMut(&Ty) -> Ty) -> Ty {
        match self {
            Ty::Named(id, types) => Ty::Named(*id, types.iter().map(map).collect()),
            Ty::Missing(name, types) => Ty::Missing(*name, types.iter().map(map).collect()),
            Ty::Tuple(types, names) => Ty::Tuple(types.iter().map(map).collect(), names.clone()),
            Ty::Anonymous(types, names) => Ty::Anonymous(types.iter().map(map).collect(), names.clone()),
            Ty::FunctionPointer(types) => Ty::FunctionPointer(types.iter().map(map).collect()),
            Ty::Array(element, rank) => Ty::Array(map(element).into(), *rank),
            Ty::Pointer(target) => Ty::Pointer(map(target).into()),
            Ty::MaybeNullable(inner) => Ty::MaybeNullable(map(inner).into()),
            _ => self.clone(),
        }
    }

    /// One type for two that convert by identity: `dynamic` wins over `object`, and an element of a tuple keeps its
    /// name only if both have it.
    pub fn merged_with(&self, other: &Ty) -> Ty {
        if *other == Ty::Dynamic {
            return Ty::Dynamic;
        }
        if self.parts().len() != other.parts().len() {
            return self.clone();
        }
        let mut others = other.parts().iter();
        let merged = self.map_parts(&mut |part| part.merged_with(others.next().unwrap_or(part)));
        match (merged, other) {
            (Ty::Tuple(types, own), Ty::Tuple(_, names)) => {
                let shared = own.iter().zip(names.iter()).map(|(a, b)| if a == b { *a } else { Name::EMPTY });
                Ty::Tuple(types, shared.collect())
            }
            (merged, _) => merged,
        }
    }

    pub fn has_element_names(&self) -> bool {
        self.mentions(&|ty| matches!(ty, Ty::Tuple(_, names) if names.iter().any(|name| !name.is_empty())))
    }

    /// For two types that convert by identity.
    pub fn differs_in_element_names(&self, other: &Ty) -> bool {
        if let (Ty::Tuple(_, own), Ty::Tuple(_, names)) = (self, other)
            && own != names
        {
            return true;
        }
        self.parts().iter().zip(other.parts()).any(|(a, b)| a.differs_in_element_names(b))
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
        if owner.parts().is_empty() { self.clone() } else { self.instantiate(&|ty| owner.argument_for(ty)) }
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
