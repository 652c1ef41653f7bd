//! Base classes and interfaces, upward and downward. Every walk ends, even where inheritance is cyclic.

use std::cell::Cell;
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;

use super::{Known, MemberId, Model, Position, Scope, Ty, memo};
use crate::base::limits::{self, DeclarationLimit};
use crate::base::{HashSet, Name};
use crate::decl::{Primitive, TypeDecl, TypeKind};
use crate::model::index::{AssemblyId, DocumentId, Part, TypeId};

/// What the base lists of a type's parts name, as far as it resolves.
#[derive(Default)]
pub struct Bases {
    pub class: Option<Ty>,
    pub interfaces: Vec<Ty>,
    pub missing: Vec<Ty>,
    /// The limit that kept the lists from being read.
    cut: Option<DeclarationLimit>,
}

/// Everything above a type, in terms of its own type parameters.
pub struct Ancestry {
    /// Nearest first, down to `object`.
    pub classes: Vec<Ty>,
    pub interfaces: Vec<Ty>,
    /// Some base is missing or lies past a limit, so there may be more.
    pub is_incomplete: bool,
    /// The limit at which the walk upward stopped.
    pub cut: Option<DeclarationLimit>,
}

/// A type whose ancestry is known only up to a limit.
pub struct CutAncestry {
    pub ty: TypeId,
    pub limit: DeclarationLimit,
}

/// The types that one walk upward found, and the limit at which it stopped.
struct Walk {
    types: Vec<Ty>,
    cut: Option<DeclarationLimit>,
}

thread_local! {
    /// The type whose bases were being resolved when the lookups came to nest too deep.
    static DEEPEST: Cell<Option<TypeId>> = const { Cell::new(None) };
}

impl Model {
    /// In `class C : B.Inner`, `Inner` may be inherited, so the bases of `C` need those of `B`, and so on without
    /// bound. Where that nests too deep for the stack, the deepest type is resolved first, and the others tried again.
    pub fn bases(&self, id: TypeId) -> Arc<Bases> {
        if let Some(known) = self.types[id.index()].bases.known() {
            return known;
        }
        if memo::is_computing() {
            let bases = self.resolve_bases(id);
            if memo::has_overflowed() && DEEPEST.get().is_none() {
                DEEPEST.set(Some(id));
            }
            return bases;
        }
        let mut waiting = vec![id];
        while let Some(&next) = waiting.last() {
            DEEPEST.set(None);
            self.resolve_bases(next);
            let memo = &self.types[next.index()].bases;
            match DEEPEST.take() {
                Some(deepest) if memo.known().is_none() && !waiting.contains(&deepest) => waiting.push(deepest),
                _ => {
                    // If it is still unknown, it depends on itself, which is an error.
                    memo.give_up();
                    waiting.pop();
                }
            }
        }
        self.resolve_bases(id)
    }

    fn resolve_bases(&self, id: TypeId) -> Arc<Bases> {
        self.types[id.index()].bases.get(|| self.read_base_lists(id, self.declarations(id, Position::BaseList)))
    }

    fn read_base_lists<'a>(&self, id: TypeId, declarations: impl Iterator<Item = (&'a TypeDecl, Scope)>) -> Bases {
        let entry = self.index.ty(id);
        let mut bases = Bases::default();
        for (decl, scope) in declarations {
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
        if entry.parts.iter().any(|&part| self.part(part).extent.header.len() > limits::HEADER_BYTES) {
            bases.cut = Some(DeclarationLimit::HeaderBytes);
        }
        bases
    }

    /// Those of the edition that the user references. `Stream` is an `IAsyncDisposable` only from .NET Core 3 on.
    fn bases_for(&self, user: AssemblyId, id: TypeId) -> Arc<Bases> {
        let position = self.index.edition_for(user, id);
        let Some(edition) = self.index.editions(id).nth(position).filter(|_| position > 0) else {
            return self.bases(id);
        };
        let decl = self.index.library_with(edition).type_decl(edition.in_library);
        // An assembly names its bases in full, so this is quick, and cannot come back to itself.
        self.read_base_lists(id, std::iter::once((decl, Scope::of_library(id)))).into()
    }

    /// Whose editions count where nobody in particular asks: a project's own, or else the newest.
    pub(super) fn own_user(&self, ty: &Ty) -> AssemblyId {
        ty.id().map_or(AssemblyId::new(0), |id| self.index.ty(id).assembly)
    }

    /// Not for use while bases are being resolved.
    pub fn ancestry(&self, id: TypeId) -> &Ancestry {
        self.types[id.index()].ancestry.get_or_init(|| self.walk_ancestry(self.index.ty(id).assembly, id).into())
    }

    /// With the editions of library types that the user references.
    pub fn ancestry_for(&self, user: AssemblyId, id: TypeId) -> &Ancestry {
        match self.index.viewpoint(user) {
            Some(viewpoint) if self.index.viewpoint(self.index.ty(id).assembly) != Some(viewpoint) => {
                let cells = || (0..self.index.viewpoint_count()).map(|_| OnceLock::new()).collect();
                let by_viewpoint = self.types[id.index()].ancestry_by_viewpoint.get_or_init(cells);
                by_viewpoint[viewpoint].get_or_init(|| self.walk_ancestry(user, id).into())
            }
            _ => self.ancestry(id),
        }
    }

    fn walk_ancestry(&self, user: AssemblyId, id: TypeId) -> Ancestry {
        let this = self.self_type(id);
        let Walk { types: mut classes, mut cut } = self.walk_classes(user, &this);
        let implied: &[Known] = match self.index.ty(id).kind {
            TypeKind::Struct | TypeKind::RecordStruct => &[Known::ValueType],
            TypeKind::Enum => &[Known::Enum, Known::ValueType],
            TypeKind::Delegate => &[Known::MulticastDelegate, Known::Delegate],
            _ => &[],
        };
        classes.extend(implied.iter().map(|&known| self.known(known, &[])));
        let object = self.primitive(Primitive::Object);
        if this != object && classes.last() != Some(&object) {
            classes.push(object);
        }
        let mut interfaces = IndexSet::new();
        for class in std::iter::once(&this).chain(&classes) {
            let listed = self.walk_interfaces(user, class);
            cut = cut.or(listed.cut);
            interfaces.extend(listed.types);
            if class.id().is_some_and(|id| matches!(self.index.ty(id).kind, TypeKind::Record | TypeKind::RecordStruct))
            {
                interfaces.insert(self.known(Known::Equatable, std::slice::from_ref(class)));
            }
        }
        let mut has_missing_base = false;
        for id in std::iter::once(&this).chain(&classes).chain(&interfaces).filter_map(Ty::id) {
            let bases = self.bases_for(user, id);
            has_missing_base |= !bases.missing.is_empty();
            cut = cut.or(bases.cut);
        }
        let is_incomplete = has_missing_base || cut.is_some();
        Ancestry { classes, interfaces: interfaces.into_iter().collect(), is_incomplete, cut }
    }

    /// A type in which `member` may override, implement, or be overridden or implemented, without our seeing it.
    pub fn cut_ancestry_around(&self, member: MemberId) -> Option<CutAncestry> {
        // The furthest descendants have the most bases.
        let mut family = self.descendants(member.owner).into_iter().rev().chain([member.owner]);
        family.find_map(|ty| Some(CutAncestry { ty, limit: self.ancestry(ty).cut? }))
    }

    /// A type that declares a member `name`, and may derive from anything, since a base list above it is cut.
    pub fn cut_base_list_with_member(&self, name: Name) -> Option<CutAncestry> {
        for (at, document) in self.documents.iter().enumerate() {
            for (index, summary) in document.summary.types.iter().enumerate() {
                if !summary.members.iter().any(|member| member.outline.name == name) {
                    continue;
                }
                let ty = self.index.type_of(Part { document: DocumentId::new(at), index: index as u32 });
                if let Some(limit @ DeclarationLimit::HeaderBytes) = self.ancestry(ty).cut {
                    return Some(CutAncestry { ty, limit });
                }
            }
        }
        None
    }

    /// As a clause, such as `Last has bases past the limit of 1024`.
    pub fn describe_cut(&self, cut: &CutAncestry) -> String {
        format!("{} has {}", self.index.ty(cut.ty).name, cut.limit)
    }

    /// Whether `base` is among the definitions above `id`.
    pub fn derives_from(&self, id: TypeId, base: TypeId) -> bool {
        let ancestry = self.ancestry(id);
        ancestry.classes.iter().chain(&ancestry.interfaces).any(|ancestor| ancestor.id() == Some(base))
    }

    /// Its base class, that one's, and so on, with their type arguments filled in.
    pub fn base_classes(&self, ty: &Ty) -> Vec<Ty> {
        self.walk_classes(self.own_user(ty), ty).types
    }

    fn walk_classes(&self, user: AssemblyId, ty: &Ty) -> Walk {
        /// Up to this length, searching the chain for a cycle is cheaper than keeping a set.
        const SHORT_CHAIN: usize = 16;
        let mut chain: Vec<Ty> = Vec::new();
        let mut further = HashSet::default();
        let cut = loop {
            let derived = chain.last().unwrap_or(ty);
            let Some(id) = derived.id() else { break None };
            let Some(base) = self.bases_for(user, id).class.as_ref().map(|base| base.seen_through(derived)) else {
                break None;
            };
            let is_cycle = std::iter::once(ty).chain(chain.iter().take(SHORT_CHAIN)).any(|seen| seen.id() == base.id())
                || chain.len() >= SHORT_CHAIN && !further.insert(base.id());
            if is_cycle {
                break None;
            }
            if chain.len() == limits::ANCESTORS {
                break Some(DeclarationLimit::Ancestors);
            }
            if !base.fits(&mut { limits::BASE_TYPE_NAMES }) {
                break Some(DeclarationLimit::BaseTypeNames);
            }
            chain.push(base);
        };
        Walk { types: chain, cut }
    }

    /// The interfaces that the type itself lists, and theirs; not those of its base classes.
    pub fn listed_interfaces(&self, ty: &Ty) -> Vec<Ty> {
        self.walk_interfaces(self.own_user(ty), ty).types
    }

    fn walk_interfaces(&self, user: AssemblyId, ty: &Ty) -> Walk {
        let mut found = IndexSet::from([ty.clone()]);
        let mut cut = None;
        let mut next = 0;
        while let Some(derived) = found.get_index(next).cloned() {
            if found.len() > limits::ANCESTORS {
                cut = Some(DeclarationLimit::Ancestors);
                break;
            }
            let bases = derived.id().map(|id| self.bases_for(user, id)).unwrap_or_default();
            for base in bases.interfaces.iter().map(|base| base.seen_through(&derived)) {
                if base.fits(&mut { limits::BASE_TYPE_NAMES }) {
                    found.insert(base);
                } else {
                    cut = Some(DeclarationLimit::BaseTypeNames);
                }
            }
            next += 1;
        }
        Walk { types: found.into_iter().skip(1).collect(), cut }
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
