//! Base classes and interfaces, upward and downward. Every walk ends, even where inheritance is cyclic.

use std::sync::Arc;

use indexmap::IndexSet;

use super::{Known, Model, Position, Ty};
use crate::base::limits;
use crate::decl::{Primitive, TypeKind};
use crate::model::index::TypeId;

/// What the base lists of a type's parts name, as far as it resolves.
#[derive(Default)]
pub struct Bases {
    pub class: Option<Ty>,
    pub interfaces: Vec<Ty>,
    pub missing: Vec<Ty>,
}

/// Everything above a type, in terms of its own type parameters.
pub struct Ancestry {
    /// Nearest first, down to `object`.
    pub classes: Vec<Ty>,
    pub interfaces: Vec<Ty>,
    /// Some base is missing, so there may be more.
    pub is_incomplete: bool,
}

/// Larger instantiations come only from generics that expand without end.
const TYPE_NODES: usize = 512;

impl Model {
    pub fn bases(&self, id: TypeId) -> Arc<Bases> {
        self.types[id.index()].bases.get(|| {
            let (entry, mut bases) = (self.index.ty(id), Bases::default());
            for (decl, scope) in self.declarations(id, Position::BaseList) {
                for written in &decl.bases {
                    let base = self.resolve(scope, written);
                    match base.id().filter(|&base| base != id).map(|base| self.index.ty(base).kind) {
                        Some(TypeKind::Interface) if !bases.interfaces.contains(&base) => bases.interfaces.push(base),
                        Some(kind) if kind.is_class() && entry.kind.is_class() => drop(bases.class.get_or_insert(base)),
                        None if base.is_opaque() => bases.missing.push(base),
                        _ => {}
                    }
                }
            }
            bases
        })
    }

    /// Not for use while bases are being resolved.
    pub fn ancestry(&self, id: TypeId) -> &Ancestry {
        self.types[id.index()].ancestry.get_or_init(|| {
            let (this, kind) = (self.self_type(id), self.index.ty(id).kind);
            let mut classes = self.base_classes(&this);
            let implied: &[Known] = match kind {
                TypeKind::Struct | TypeKind::RecordStruct => &[Known::ValueType],
                TypeKind::Enum => &[Known::Enum, Known::ValueType],
                TypeKind::Delegate => &[Known::MulticastDelegate, Known::Delegate],
                _ => &[],
            };
            classes.extend(implied.iter().map(|&known| self.known(known, &[])));
            let object = self.primitive(Primitive::Object);
            classes.extend((this != object && classes.last() != Some(&object)).then_some(object));
            let mut interfaces = IndexSet::new();
            for class in std::iter::once(&this).chain(&classes) {
                interfaces.extend(self.listed_interfaces(class));
                if class
                    .id()
                    .is_some_and(|id| matches!(self.index.ty(id).kind, TypeKind::Record | TypeKind::RecordStruct))
                {
                    interfaces.insert(self.known(Known::Equatable, std::slice::from_ref(class)));
                }
            }
            let mut all = std::iter::once(&this).chain(&classes).chain(&interfaces).filter_map(Ty::id);
            let is_incomplete = all.any(|id| !self.bases(id).missing.is_empty());
            Box::new(Ancestry { classes, interfaces: interfaces.into_iter().collect(), is_incomplete })
        })
    }

    /// Whether `base` is among the definitions above `id`.
    pub fn derives_from(&self, id: TypeId, base: TypeId) -> bool {
        let ancestry = self.ancestry(id);
        ancestry.classes.iter().chain(&ancestry.interfaces).any(|ancestor| ancestor.id() == Some(base))
    }

    /// Its base class, that one's, and so on, with their type arguments filled in.
    pub fn base_classes(&self, ty: &Ty) -> Vec<Ty> {
        let mut chain: Vec<Ty> = Vec::new();
        while chain.len() < limits::ANCESTORS {
            let derived = chain.last().unwrap_or(ty);
            let Some(base) =
                derived.id().and_then(|id| self.bases(id).class.as_ref().map(|base| base.seen_through(derived)))
            else {
                break;
            };
            if std::iter::once(ty).chain(&chain).any(|seen| seen.id() == base.id()) || !base.fits(&mut { TYPE_NODES }) {
                break;
            }
            chain.push(base);
        }
        chain
    }

    /// The interfaces that the type itself lists, and theirs; not those of its base classes.
    pub fn listed_interfaces(&self, ty: &Ty) -> Vec<Ty> {
        let mut found = IndexSet::from([ty.clone()]);
        let mut next = 0;
        while let Some(derived) = found.get_index(next).filter(|_| found.len() < limits::ANCESTORS).cloned() {
            let bases = derived.id().map(|id| self.bases(id)).unwrap_or_default();
            found.extend(
                bases
                    .interfaces
                    .iter()
                    .map(|base| base.seen_through(&derived))
                    .filter(|base| base.fits(&mut { TYPE_NODES })),
            );
            next += 1;
        }
        found.into_iter().skip(1).collect()
    }

    /// The types whose members it inherits, nearest first.
    pub fn member_sources(&self, ty: &Ty) -> Vec<Ty> {
        let is_interface = ty.id().is_some_and(|id| self.index.ty(id).kind == TypeKind::Interface);
        if is_interface { self.listed_interfaces(ty) } else { self.base_classes(ty) }
    }

    /// The types that list this one as a base.
    pub fn derived_types(&self, id: TypeId) -> Vec<TypeId> {
        let mut candidates = self.index.may_derive_from(id);
        candidates.retain(|&candidate| {
            let bases = self.bases(candidate);
            bases.class.iter().chain(&bases.interfaces).any(|base| base.id() == Some(id))
        });
        candidates
    }

    /// Every type below this one, nearest first.
    pub fn descendants(&self, id: TypeId) -> Vec<TypeId> {
        let mut found = IndexSet::from([id]);
        let mut next = 0;
        while let Some(&base) = found.get_index(next) {
            found.extend(self.derived_types(base));
            next += 1;
        }
        found.into_iter().skip(1).collect()
    }
}
