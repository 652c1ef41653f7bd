//! The members of a type, whether written, read from an assembly or supplied by the compiler, and their signatures.

use std::sync::{Arc, OnceLock};

use smallvec::SmallVec;

use super::lookups::{Lookup, Lookups};
use super::synthesized::{Role, Synthesized};
use super::{Constant, Constraints, MemberOutline, Model, Place, Position, Scope, Ty};
use crate::base::words::same_but_for_case;
use crate::base::{HashMap, Name};
use crate::decl::{Access, MemberDecl, MemberKind, Modifiers, Passing, TypeKind};
use crate::model::index::{AssemblyId, Editions, Part, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MemberId {
    pub owner: TypeId,
    index: u32,
}

impl MemberId {
    /// The member that its type declares before it.
    pub fn previous(self) -> Option<MemberId> {
        Some(MemberId { index: self.index.checked_sub(1)?, ..self })
    }
}

#[derive(Default)]
pub struct Members {
    slots: Vec<Slot>,
    by_name: HashMap<Name, SmallVec<[u32; 2]>>,
    /// For a type of a library, the declarations of each of its editions.
    editions: Vec<Arc<[MemberDecl]>>,
    /// A generator looked at other types' members to make some of these.
    rests_on_others: bool,
}

struct Slot {
    name: Name,
    /// These two are asked for all the time, and their declaration lies several pointers away.
    kind: MemberKind,
    modifiers: Modifiers,
    origin: Origin,
    signature: OnceLock<Box<Signature>>,
}

enum Origin {
    /// By its index among the members of that part, and with its declaration once that has been asked for.
    Source(Part, u32, OnceLock<Arc<MemberDecl>>),
    Library(LibraryMember),
    Synthesized(Box<Synthesized>),
}

struct LibraryMember {
    /// The position of the newest of its type's editions that has it.
    edition: u8,
    /// Among that edition's members.
    index: u32,
    editions: Editions,
}

pub struct Signature {
    pub ty: Ty,
    pub parameters: Vec<(Passing, Ty)>,
    pub explicit_interface: Option<Ty>,
    /// Of its extension block.
    pub receiver: Option<Ty>,
    pub(super) constraints: Vec<Constraints>,
    pub(super) overridden: OnceLock<Option<MemberId>>,
    /// The value of a constant or an enum's member, once a binder has needed it.
    pub constant: OnceLock<Box<KnownConstant>>,
}

pub struct KnownConstant {
    pub value: Constant,
    /// What could change it, besides its own declaration: other constants, or the order of an enum's members.
    pub rests_on: Lookups,
}

impl Members {
    fn push(&mut self, name: Name, kind: MemberKind, modifiers: Modifiers, origin: Origin) {
        self.by_name.entry(name).or_default().push(self.slots.len() as u32);
        self.slots.push(Slot { name, kind, modifiers, origin, signature: OnceLock::new() });
    }

    fn library_decl(&self, member: &LibraryMember) -> &MemberDecl {
        &self.editions[usize::from(member.edition)][member.index as usize]
    }

    /// A member that a newer edition has too keeps its one id.
    fn add_edition(&mut self, decls: &Arc<[MemberDecl]>) {
        let edition = self.editions.len();
        self.editions.push(decls.clone());
        for (index, decl) in (0..).zip(decls.iter()) {
            let is_same = |&&at: &&u32| match &self.slots[at as usize].origin {
                Origin::Library(known) => {
                    !known.editions.contains(edition) && self.library_decl(known).is_same_member(decl)
                }
                _ => false,
            };
            let namesakes = if edition > 0 { self.by_name.get(&decl.name) } else { None };
            let known = namesakes.into_iter().flatten().find(is_same).map(|&at| at as usize);
            let at = known.unwrap_or(self.slots.len());
            if known.is_none() {
                let member = LibraryMember { edition: edition as u8, index, editions: Editions::default() };
                self.push(decl.name, decl.kind, decl.modifiers.flags, Origin::Library(member));
            }
            if let Origin::Library(member) = &mut self.slots[at].origin {
                member.editions.insert(edition);
            }
        }
    }
}

impl Model {
    fn members(&self, owner: TypeId) -> &Members {
        self.types[owner.index()].members.get_or_init(|| {
            let mut members = Members::default();
            for &part in &self.index.ty(owner).parts {
                for (index, member) in self.part(part).members.iter().enumerate() {
                    let MemberOutline { name, kind, modifiers, .. } = member.outline;
                    members.push(name, kind, modifiers.flags, Origin::Source(part, index as u32, OnceLock::new()));
                }
            }
            for edition in self.index.editions(owner) {
                members.add_edition(self.index.library_with(edition).members(edition.in_library));
            }
            let is_declared = |name| members.by_name.contains_key(&name);
            let (synthesized, lookups) = Lookups::record(|| self.synthesize(owner, &is_declared));
            members.rests_on_others = !lookups.is_empty();
            for member in synthesized {
                let MemberDecl { name, kind, modifiers, .. } = member.decl;
                members.push(name, kind, modifiers.flags, Origin::Synthesized(member.into()));
            }
            members.slots.shrink_to_fit();
            members.into()
        })
    }

    fn looked_up(&self, owner: TypeId, lookup: Lookup) -> &Members {
        let members = self.members(owner);
        // No edit changes the members of a library.
        if !self.index.ty(owner).parts.is_empty() {
            if members.rests_on_others { Lookup::Anything } else { lookup }.note();
        }
        members
    }

    /// Whether the edition of its type that the user references has it.
    pub fn exists_for(&self, user: AssemblyId, id: MemberId) -> bool {
        if !self.index.has_editions(id.owner) {
            return true;
        }
        match &self.slot(id).origin {
            Origin::Library(member) => member.editions.contains(self.index.edition_for(user, id.owner)),
            _ => true,
        }
    }

    /// As the edition that the user references declares it: a parameter may have another name there, or no default.
    pub fn member_decl_for(&self, user: AssemblyId, id: MemberId) -> &MemberDecl {
        let newest = self.member_decl(id);
        let edition = self.index.edition_for(user, id.owner);
        if edition == 0 {
            return newest;
        }
        self.members(id.owner).editions[edition].iter().find(|decl| decl.is_same_member(newest)).unwrap_or(newest)
    }

    /// Those of all its editions.
    pub fn members_of(&self, owner: TypeId) -> impl DoubleEndedIterator<Item = MemberId> + use<> {
        self.looked_up(owner, Lookup::AllMembers(owner));
        self.member_ids(owner)
    }

    /// The same, for a caller that notes a narrower lookup itself.
    pub(super) fn member_ids(&self, owner: TypeId) -> impl DoubleEndedIterator<Item = MemberId> + use<> {
        (0..self.members(owner).slots.len() as u32).map(move |index| MemberId { owner, index })
    }

    /// Every name that an extension in the class has, and perhaps others. Most classes of a library are never used, so this
    /// avoids decoding their members.
    pub(super) fn extension_names(&self, class: TypeId) -> Vec<Name> {
        if self.index.ty(class).in_library.is_none() {
            return self.members(class).slots.iter().map(|slot| slot.name).collect();
        }
        let names = |edition| self.index.library_with(edition).extension_names(edition.in_library);
        self.index.editions(class).flat_map(names).collect()
    }

    pub fn members_named(&self, owner: TypeId, name: Name) -> impl Iterator<Item = MemberId> {
        let members = self.looked_up(owner, Lookup::of_member(owner, name));
        members.by_name.get(&name).into_iter().flatten().map(move |&index| MemberId { owner, index })
    }

    pub fn members_called(&self, owner: TypeId, name: Name, ignores_case: bool) -> Vec<MemberId> {
        if !ignores_case {
            return self.members_named(owner, name).collect();
        }
        let slots = (0..).zip(&self.looked_up(owner, Lookup::AllMembers(owner)).slots);
        slots
            .filter(|(_, slot)| same_but_for_case(&slot.name, &name))
            .map(|(index, _)| MemberId { owner, index })
            .collect()
    }

    /// Whether any type in source declares a member of this name.
    pub fn has_any_member_named(&self, name: Name) -> bool {
        Lookup::Anything.note();
        let names = self.member_names.get_or_init(|| {
            let types = self.documents.iter().flat_map(|document| &document.summary.types);
            types.flat_map(|ty| &ty.members).map(|member| member.outline.name).collect()
        });
        names.contains(&name)
    }

    /// Whether the type is written in a language that ignores letter case.
    pub fn ignores_case(&self, id: TypeId) -> bool {
        self.frontend_of_type(id).is_some_and(|frontend| frontend.language().ignores_case)
    }

    pub fn members_named_for(&self, user: AssemblyId, owner: TypeId, name: Name) -> impl Iterator<Item = MemberId> {
        self.members_named(owner, name).filter(move |&id| self.exists_for(user, id))
    }

    /// The member at `index` among those that one part declares.
    pub fn member_in(&self, owner: TypeId, part: Part, index: usize) -> MemberId {
        let earlier = self.index.ty(owner).parts.iter().take_while(|&&other| other != part);
        MemberId { owner, index: (earlier.map(|&other| self.part(other).members.len()).sum::<usize>() + index) as u32 }
    }

    fn slot(&self, id: MemberId) -> &Slot {
        &self.members(id.owner).slots[id.index as usize]
    }

    /// `None` unless it is declared in source.
    pub(super) fn outline_of(&self, id: MemberId) -> Option<(Part, &MemberOutline)> {
        let Origin::Source(part, index, _) = self.slot(id).origin else { return None };
        Some((part, &self.part(part).members[index as usize].outline))
    }

    pub fn member_name(&self, id: MemberId) -> Name {
        self.slot(id).name
    }

    /// Unlike the declaration, this needs no parse.
    pub fn member_kind(&self, id: MemberId) -> MemberKind {
        self.slot(id).kind
    }

    /// Unlike the declaration, this needs no parse.
    pub fn modifiers(&self, id: MemberId) -> Modifiers {
        self.slot(id).modifiers
    }

    /// Set for a member that nobody declared.
    pub fn role(&self, id: MemberId) -> Option<Role> {
        if let Origin::Synthesized(member) = &self.slot(id).origin { Some(member.role) } else { None }
    }

    /// Whether someone wrote it as a member.
    pub fn is_authored(&self, id: MemberId) -> bool {
        matches!(self.slot(id).origin, Origin::Source(part, ..) if !self.document(part.document).is_generated)
    }

    /// For a synthesized member, the place of what gave rise to it.
    pub fn member_place(&self, id: MemberId) -> Option<Place> {
        match &self.slot(id).origin {
            Origin::Source(part, index, _) => {
                Some(Place::of_member(*part, &self.part(*part).members[*index as usize].outline))
            }
            Origin::Library(_) => None,
            Origin::Synthesized(member) => member.place,
        }
    }

    pub fn member_decl(&self, id: MemberId) -> &MemberDecl {
        let members = self.members(id.owner);
        match &members.slots[id.index as usize].origin {
            Origin::Source(part, index, decl) => decl.get_or_init(|| {
                let ty = self.part(*part);
                self.document(part.document).summary.member_decl(ty, &ty.members[*index as usize]).clone()
            }),
            Origin::Library(member) => members.library_decl(member),
            Origin::Synthesized(member) => &member.decl,
        }
    }

    pub fn is_static(&self, id: MemberId) -> bool {
        let decl = self.member_decl(id);
        decl.is(Modifiers::STATIC | Modifiers::CONST) || decl.kind == MemberKind::EnumMember
    }

    pub fn member_access(&self, id: MemberId) -> Access {
        let is_open = matches!(self.index.ty(id.owner).kind, TypeKind::Interface | TypeKind::Enum);
        self.member_decl(id).modifiers.flags.access().unwrap_or(if is_open { Access::Public } else { Access::Private })
    }

    pub fn member_scope(&self, id: MemberId, position: Position) -> Scope {
        let scope = self
            .member_place(id)
            .map_or(Scope::of_library(id.owner), |place| self.scope_of(id.owner, place.part, position));
        Scope { member: Some(id), ..scope }
    }

    pub fn signature(&self, id: MemberId) -> &Signature {
        self.slot(id).signature.get_or_init(|| {
            let (scope, decl) = (self.member_scope(id, Position::Signature), self.member_decl(id));
            let resolve = |written| self.resolve(scope, written);
            let constraints_of = |parameter| {
                let mut constraints = Constraints::default();
                constraints.add(parameter, |written| self.resolve(scope, written));
                constraints
            };
            Box::new(Signature {
                ty: if decl.kind == MemberKind::EnumMember { self.self_type(id.owner) } else { resolve(&decl.ty) },
                parameters: decl.parameters.iter().map(|p| (p.passing, resolve(&p.ty))).collect(),
                // The method's own type parameters are not in scope there.
                explicit_interface: decl
                    .explicit_interface
                    .as_ref()
                    .map(|it| self.resolve(Scope { member: None, ..scope }, it)),
                receiver: decl.extension.as_ref().map(|block| resolve(&block.receiver.ty)),
                constraints: decl.all_type_parameters().map(constraints_of).collect(),
                overridden: OnceLock::new(),
                constant: OnceLock::new(),
            })
        })
    }

    /// The member that uses of this one bind to: the first half of a partial member, or the inherited property that a
    /// record's parameter merely fills.
    pub fn canonical(&self, id: MemberId) -> MemberId {
        if self.role(id) == Some(Role::Positional) {
            return self
                .inherited_property(id)
                .filter(|&base| !self.member_decl(base).is(Modifiers::ABSTRACT))
                .unwrap_or(id);
        }
        if let Some(original) = self.frontend_of_type(id.owner).and_then(|it| it.repeated_member(self, id)) {
            return original;
        }
        if !self.modifiers(id).contains(Modifiers::PARTIAL) || self.outline_of(id).is_none() {
            return id;
        }
        let owner = self.self_type(id.owner);
        let half = |accepts: &dyn Fn(MemberId) -> bool| {
            self.find_matching(&owner, id, &owner, |other, decl| decl.is(Modifiers::PARTIAL) && accepts(other))
        };
        // The half that a generator supplies may well come first by its path.
        half(&|other| self.is_authored(other)).or_else(|| half(&|_| true)).unwrap_or(id)
    }

    pub(super) fn inherited_property(&self, id: MemberId) -> Option<MemberId> {
        let inherited = self
            .ancestry(id.owner)
            .classes
            .iter()
            .filter_map(Ty::id)
            .flat_map(|base| self.members_named(base, self.member_name(id)));
        let mut properties = inherited.filter(|&base| {
            self.member_kind(base) <= MemberKind::Property && self.member_access(base) != Access::Private
        });
        // A parameter in between gives way as this one does, so the topmost of those is the one that counts.
        let mut found = properties.next()?;
        while let Some(above) = properties.next().filter(|_| self.role(found) == Some(Role::Positional)) {
            if self.member_decl(above).is(Modifiers::ABSTRACT) {
                break;
            }
            found = above;
        }
        Some(found)
    }
}
