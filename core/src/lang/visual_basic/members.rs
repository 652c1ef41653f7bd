//! The members that a name finds in a type, once inheritance, hiding and accessibility have had their say.

use super::VisualBasic;
use super::items::item_of;
use super::scope::Names;
use crate::base::Name;
use crate::decl::{Access, MemberKind, Primitive, TypeKind, TypePath};
use crate::model::frontend::Declaring;
use crate::model::index::AssemblyId;
use crate::model::{Known, MemberId, Model, Symbol, Ty};

pub const INDEXER: &str = "this[]";

#[derive(Clone, PartialEq)]
pub struct Member {
    pub id: MemberId,
    /// The type that declares it, with its arguments.
    pub owner: Ty,
}

/// The name by which an indexer of C# or of an assembly is a property here.
pub fn indexer_name(model: &Model, id: MemberId) -> &'static str {
    let owner = model.index.ty(id.owner);
    if owner.in_library.is_some() && matches!(owner.name.as_str(), "String" | "StringBuilder") {
        "Chars"
    } else {
        "Item"
    }
}

impl Names<'_> {
    pub fn user(&self) -> AssemblyId {
        self.model.assembly_of(self.scope)
    }

    pub fn kind_of(&self, ty: &Ty) -> Option<TypeKind> {
        Some(self.model.index.ty(ty.id()?).kind)
    }

    /// The type itself, then its base classes, then its interfaces.
    pub fn supertypes(&self, ty: &Ty) -> Vec<Ty> {
        let model = self.model;
        let mut all = vec![ty.clone()];
        let mut roots = match ty {
            Ty::Array(element, rank) => {
                let list = if *rank == 1 { &[Known::List, Known::ReadOnlyList][..] } else { &[] };
                let lists = list.iter().map(|&known| model.known(known, std::slice::from_ref(element)));
                [model.known(Known::Array, &[])].into_iter().chain(lists).collect()
            }
            Ty::Tuple(elements, _) => vec![model.value_tuple(elements)],
            _ => vec![ty.clone()],
        };
        // Constraints may name other type parameters, and in broken code each other.
        let mut next = 0;
        while let Some(root) = roots.get(next).cloned() {
            next += 1;
            let mut above = vec![root.clone()];
            if let Some(id) = root.id() {
                let ancestry = model.ancestry_for(self.user(), id);
                above.extend(ancestry.classes.iter().chain(&ancestry.interfaces).map(|base| base.seen_through(&root)));
            } else if root.is_type_parameter() {
                let unseen = model.constraints(&root).types.into_iter().filter(|it| !roots.contains(it));
                roots.extend(unseen.collect::<Vec<_>>());
            }
            above.retain(|it| !all.contains(it));
            all.extend(above);
        }
        let object = model.primitive(Primitive::Object);
        if !all.contains(&object) {
            all.push(object);
        }
        all
    }

    /// Whether it may inherit from something that we cannot see.
    pub fn is_incomplete(&self, ty: &Ty) -> bool {
        match ty.id() {
            Some(id) => self.model.ancestry_for(self.user(), id).is_incomplete,
            None if ty.is_type_parameter() => {
                self.supertypes(ty).iter().any(|it| !it.is_type_parameter() && self.is_incomplete(it))
            }
            None => ty.is_opaque(),
        }
    }

    pub fn members(&self, ty: &Ty, name: Name) -> Vec<Member> {
        let model = self.model;
        let mut found = Vec::new();
        if ty.is_opaque() {
            return found;
        }
        let has_interfaces = self.kind_of(ty) == Some(TypeKind::Interface) || ty.is_type_parameter();
        let may_be_indexer = name.eq_ignore_ascii_case("Item") || name.eq_ignore_ascii_case("Chars");
        for owner in self.supertypes(ty) {
            let Some(id) = owner.id() else { continue };
            if !has_interfaces && self.kind_of(&owner) == Some(TypeKind::Interface) {
                continue;
            }
            let mut namesakes = model.members_called(id, name, true);
            if may_be_indexer {
                let is_it =
                    |&it: &MemberId| item_of(model, it).is_none() && name.eq_ignore_ascii_case(indexer_name(model, it));
                namesakes.extend(model.members_named(id, Name::new(INDEXER)).filter(is_it));
            }
            namesakes.retain(|&it| self.is_usable(it) && VisualBasic.repeated_member(model, it).is_none());
            found.extend(namesakes.into_iter().map(|id| Member { id, owner: owner.clone() }));
        }
        let is_visible = |member: &&Member| !found.iter().any(|other| self.hides(other, member));
        found.iter().filter(is_visible).cloned().collect()
    }

    pub fn constructors(&self, ty: &Ty) -> Vec<Member> {
        let all = ty.id().into_iter().flat_map(|id| self.model.members_named(id, Name::new(".ctor")));
        let mut usable: Vec<MemberId> = all.filter(|&id| self.is_usable(id) && !self.model.is_static(id)).collect();
        // A structure that declares one without parameters is given the default one too.
        let takes_nothing = |id| self.model.member_decl(id).parameters.is_empty();
        if let Some(first) = usable.iter().copied().find(|&id| takes_nothing(id)) {
            usable.retain(|&id| id == first || !takes_nothing(id));
        }
        usable.into_iter().map(|id| Member { id, owner: ty.clone() }).collect()
    }

    fn hides(&self, near: &Member, far: &Member) -> bool {
        let model = self.model;
        let is_object = model.primitive_of(&far.owner) == Some(Primitive::Object);
        if near.id.owner == far.id.owner || !is_object && !model.derives_from(near.id.owner, far.id.owner) {
            return false;
        }
        let family = |id| match model.member_kind(id) {
            MemberKind::Indexer => MemberKind::Property,
            kind => kind,
        };
        item_of(model, near.id).is_some_and(|item| item.hides_by_name && family(near.id) != MemberKind::Operator)
            || family(near.id) != family(far.id)
            || model.have_same_parameters((near.id, &near.owner), (far.id, &far.owner))
    }

    pub fn is_usable(&self, id: MemberId) -> bool {
        let model = self.model;
        let around = || self.scope.ty.into_iter().flat_map(|ty| model.index.enclosing(ty));
        let is_inside = || around().any(|ty| ty == id.owner);
        let is_derived = || is_inside() || around().any(|ty| model.derives_from(ty, id.owner));
        let is_friend = || model.sees_internals_of(self.user(), id.owner);
        let is_accessible = match model.member_access(id) {
            Access::Public => true,
            Access::Internal => is_friend(),
            Access::Private => is_inside(),
            Access::Protected => is_derived(),
            Access::ProtectedInternal => is_friend() || is_derived(),
            Access::PrivateProtected => is_friend() && is_derived(),
        };
        is_accessible
            && model.exists_for(self.user(), id)
            && model.member_decl(id).explicit_interface.is_none()
            && model.canonical(id) == id
    }

    /// What the member of this scope implements by naming `Interface.Member`. Several if overloads cannot be told apart.
    pub fn implemented(&self, path: &TypePath) -> Vec<Member> {
        let model = self.model;
        let (Some(own), Some((last, interface))) = (self.scope.member, path.segments.split_last()) else {
            return Vec::new();
        };
        let interface = self.type_of(&TypePath { qualifier: path.qualifier, segments: interface.to_vec() });
        let mut members = self.members(&interface, last.name);
        if members.len() > 1 {
            let this = model.self_type(own.owner);
            members.retain(|it| model.have_same_parameters((own, &this), (it.id, &it.owner)));
        }
        members
    }

    /// A default property is known by its own name, and not as the indexer that it is to C#.
    pub fn as_written(&self, id: MemberId) -> Symbol {
        let symbol = Symbol::Member(id);
        if self.model.member_kind(id) == MemberKind::Indexer { self.model.as_written(symbol) } else { symbol }
    }
}
