//! Member lookup (C# specification 12.5), accessibility (7.5) and the search for extension members (12.8.10.3).

use std::rc::Rc;

use smallvec::SmallVec;

use super::Binder;
use super::value::Group;
use crate::base::{HashSet, Name};
use crate::decl::{Access, MemberKind, Modifiers, Primitive, TypeKind};
use crate::model::index::{AssemblyId, TypeId};
use crate::model::{Ancestry, MemberId, Position, Role, Ty};

/// A member as seen through the type that it was found in.
#[derive(Clone)]
pub struct Method {
    pub id: MemberId,
    pub owner: Ty,
    /// An override counts as declared where the member that it overrides first was.
    pub level: TypeId,
}

pub enum LookupResult {
    Nothing,
    /// A field, a property, an event or an enum member.
    Value(Method),
    Type(Ty),
    /// Or indexers, operators or constructors.
    Methods(Vec<Method>),
}

#[derive(Clone, Copy)]
pub struct Wanted<'t> {
    pub name: Name,
    pub type_arguments: &'t [Ty],
    /// In `x.M()`, lookup skips members that cannot be invoked, so a property `M` does not hide an extension method.
    pub is_invoked: bool,
    /// The receiver is an instance other than `this` or `base`, which restricts protected access.
    pub is_through_instance: bool,
    /// Operators go by names such as `true` and `implicit`, but `x.@true` never means one.
    pub is_identifier: bool,
}

impl<'t> Wanted<'t> {
    /// What the language asks for on its own: an operator, a constructor, an indexer or `GetEnumerator`.
    pub fn named(name: &str) -> Wanted<'static> {
        Wanted { is_identifier: false, ..Wanted::written(Name::new(name), &[]) }
    }

    pub fn written(name: Name, type_arguments: &'t [Ty]) -> Wanted<'t> {
        Wanted { name, type_arguments, is_invoked: false, is_through_instance: false, is_identifier: true }
    }

    pub fn invoked(group: &'t Group) -> Wanted<'t> {
        let is_identifier = group.ident.name.starts_with(char::is_alphabetic);
        Wanted { is_invoked: true, is_identifier, ..Wanted::written(group.ident.name, &group.type_arguments) }
    }
}

pub fn is_value(kind: MemberKind) -> bool {
    matches!(kind, MemberKind::EnumMember | MemberKind::Field | MemberKind::Property | MemberKind::Event)
}

pub fn is_operator(kind: MemberKind) -> bool {
    matches!(kind, MemberKind::Operator | MemberKind::Conversion)
}

/// The extension members of a name, one set for each scope that has any, innermost first.
pub type ExtensionScopes = Rc<[Vec<Method>]>;

/// All that a search for extension members depends on, within one unit.
#[derive(PartialEq, Eq, Hash)]
pub struct ExtensionQuery {
    name: Name,
    arity: usize,
    is_invoked: bool,
    is_identifier: bool,
    ignores_access: bool,
    is_in_base_list: bool,
}

/// What a lookup has come across so far, from the most derived type upward.
#[derive(Default)]
struct Search {
    hits: Vec<Method>,
    overridden: HashSet<MemberId>,
    searched: SmallVec<[Ty; 2]>,
}

impl<'a> Binder<'a> {
    /// The project and framework that the code is compiled in.
    pub fn assembly(&self) -> AssemblyId {
        self.model.assembly_of(self.scope)
    }

    /// As this framework, or this version of a package, has it.
    pub fn ancestry(&self, id: TypeId) -> &'a Ancestry {
        self.model.ancestry_for(self.assembly(), id)
    }

    /// Those that this framework, or this version of a package, has.
    pub fn members_named(&self, owner: TypeId, name: Name) -> impl Iterator<Item = MemberId> + use<'a> {
        self.model.members_named_for(self.assembly(), owner, name)
    }

    /// `through` is the type of the receiver, if that is another instance.
    pub fn is_accessible(&self, member: MemberId, through: Option<&Ty>) -> bool {
        self.is_accessible_as(member, self.model.member_access(member), through)
    }

    /// The same for an accessor, which may have an accessibility of its own.
    pub fn is_accessible_as(&self, member: MemberId, access: Access, through: Option<&Ty>) -> bool {
        let model = self.model;
        let is_friend = || model.sees_internals_of(self.assembly(), member.owner);
        match access {
            _ if self.ignores_access => true,
            Access::Public => true,
            Access::Private => self.enclosing_types().any(|ty| ty == member.owner),
            Access::Internal => is_friend(),
            Access::Protected => self.has_protected_access(member, through),
            Access::ProtectedInternal => is_friend() || self.has_protected_access(member, through),
            Access::PrivateProtected => is_friend() && self.has_protected_access(member, through),
        }
    }

    /// 7.5.4: a derived class reaches an instance member only through an instance of its own kind.
    fn has_protected_access(&self, member: MemberId, through: Option<&Ty>) -> bool {
        let model = self.model;
        let is_own_kind = |class| match through {
            Some(receiver) if !model.is_static(member) => self
                .foundations(receiver)
                .iter()
                .filter_map(Ty::id)
                .any(|id| id == class || model.derives_from(id, class)),
            _ => true,
        };
        self.enclosing_types().any(|ty| ty == member.owner || model.derives_from(ty, member.owner) && is_own_kind(ty))
    }

    fn is_viable(&self, member: MemberId, owner: &Ty, receiver: &Ty, wanted: Wanted) -> bool {
        let model = self.model;
        let decl = model.member_decl(member);
        let arity = wanted.type_arguments.len();
        let is_unnameable = decl.explicit_interface.is_some()
            || decl.kind == MemberKind::Constructor && decl.is(Modifiers::STATIC)
            || wanted.is_identifier && is_operator(decl.kind);
        if is_unnameable || arity != 0 && arity != decl.all_type_parameters().count() {
            return false;
        }
        if wanted.is_invoked
            && is_value(decl.kind)
            && !self.is_invocable(&model.signature(member).ty.seen_through(owner))
        {
            return false;
        }
        let through = if wanted.is_through_instance { Some(receiver) } else { None };
        self.is_accessible(member, through) && model.canonical(member) == member
    }

    pub(super) fn is_invocable(&self, ty: &Ty) -> bool {
        ty.is_opaque()
            || matches!(ty, Ty::Dynamic | Ty::FunctionPointer(_))
            || self.kind_of(ty) == Some(TypeKind::Delegate)
    }

    /// Those that one type declares, without what the compiler would supply only in their absence.
    pub fn declared_in(&self, owner: &Ty, receiver: &Ty, wanted: Wanted) -> Vec<Method> {
        let model = self.model;
        let mut found: Vec<Method> = Vec::new();
        let Some(owner_id) = owner.id() else { return found };
        for id in self.members_named(owner_id, wanted.name) {
            let is_replaced = model.role(id) == Some(Role::Implicit)
                && found.iter().any(|other| model.signature(other.id).parameters == model.signature(id).parameters);
            if !is_replaced && self.is_viable(id, owner, receiver, wanted) {
                found.push(Method { id, owner: owner.clone(), level: id.owner });
            }
        }
        found
    }

    pub fn lookup(&self, ty: &Ty, wanted: Wanted) -> LookupResult {
        let model = self.model;
        let mut search = Search::default();
        'search: for foundation in self.foundations(ty) {
            let Some(id) = foundation.id() else { continue };
            let ancestry = self.ancestry(id);
            // A class has no use for the members of its interfaces.
            let interfaces =
                if model.index.ty(id).kind == TypeKind::Interface { &ancestry.interfaces[..] } else { &[] };
            let lineage = std::iter::once(&foundation).chain(interfaces).chain(&ancestry.classes);
            for (position, ancestor) in lineage.enumerate() {
                let Some(id) = ancestor.id() else { continue };
                let has_nested = !wanted.is_invoked && !model.index.nested_types(id, wanted.name).is_empty();
                if !has_nested && self.members_named(id, wanted.name).next().is_none() {
                    continue;
                }
                let owner = if position == 0 { foundation.clone() } else { ancestor.seen_through(&foundation) };
                if has_nested
                    && search.hits.is_empty()
                    && let Some(nested) = model.nested_type(self.scope, &owner, wanted.name, wanted.type_arguments)
                {
                    return LookupResult::Type(nested);
                }
                let has_value = self.search_in(owner, ty, wanted, &mut search);
                if has_value && model.index.ty(id).kind != TypeKind::Interface {
                    break 'search;
                }
            }
        }
        self.without_hidden(search.hits)
    }

    /// Gives whether it found a member that is no method, which hides everything above it.
    fn search_in(&self, owner: Ty, receiver: &Ty, wanted: Wanted, search: &mut Search) -> bool {
        if search.searched.contains(&owner) {
            return false;
        }
        let mut has_value = false;
        for mut method in self.declared_in(&owner, receiver, wanted) {
            let is_value = is_value(self.model.member_kind(method.id));
            // An extension property is a member of what it extends. Its class has only its accessors.
            if search.overridden.contains(&method.id)
                || is_value && self.model.member_decl(method.id).extension.is_some()
            {
                continue;
            }
            for above in self.model.override_chain(method.id) {
                method.level = above.owner;
                search.overridden.insert(above);
            }
            has_value |= is_value;
            search.hits.push(method);
        }
        search.searched.push(owner);
        has_value
    }

    /// A method hides the other kinds of member above it, and those hide everything.
    fn without_hidden(&self, hits: Vec<Method>) -> LookupResult {
        let model = self.model;
        let is_value = |hit: &Method| is_value(model.member_kind(hit.id));
        if !hits.is_empty() && !hits.iter().any(is_value) {
            return LookupResult::Methods(hits);
        }
        let hides = |other: &Method, hit: &Method| {
            other.id.owner != hit.id.owner
                && (is_value(other) || is_value(hit))
                && model.derives_from(other.id.owner, hit.id.owner)
        };
        let mut visible = hits.iter().filter(|hit| !hits.iter().any(|other| hides(other, hit)));
        let methods = Vec::from_iter(visible.clone().filter(|hit| !is_value(hit)).cloned());
        if !methods.is_empty() {
            return LookupResult::Methods(methods);
        }
        visible.next().cloned().map_or(LookupResult::Nothing, LookupResult::Value)
    }

    /// Whether `level` is hidden by an applicable method of `other`.
    pub fn is_above(&self, level: TypeId, other: TypeId) -> bool {
        level != other && (self.model.derives_from(other, level) || self.is(&Ty::plain(level), Primitive::Object))
    }

    /// Each call asks twice, and a long member asks for the same few names over and over, so the answers are kept.
    pub fn extensions(&self, wanted: Wanted) -> ExtensionScopes {
        let query = ExtensionQuery {
            name: wanted.name,
            arity: wanted.type_arguments.len(),
            is_invoked: wanted.is_invoked,
            is_identifier: wanted.is_identifier,
            ignores_access: self.ignores_access,
            is_in_base_list: self.scope.position == Position::BaseList,
        };
        self.known_extensions.borrow_mut().entry(query).or_insert_with(|| self.search_extensions(wanted).into()).clone()
    }

    fn search_extensions(&self, wanted: Wanted) -> Vec<Vec<Method>> {
        let model = self.model;
        let is_visible = |&class: &TypeId| {
            model.index.sees_type(self.assembly(), class) && model.is_type_accessible(self.scope, class)
        };
        let classes_in = |namespace| model.extenders(namespace, wanted.name).filter(is_visible);
        let mut scopes = Vec::new();
        for (level, namespace) in model.levels(self.scope) {
            scopes.push(self.extensions_in(classes_in(namespace), wanted));
            let imports = model.imports(self.scope.document, level);
            let imported = imports.namespaces.iter().flat_map(|&(namespace, _)| classes_in(namespace));
            scopes.push(self.extensions_in(imported.chain(imports.statics.iter().filter_map(Ty::id)), wanted));
        }
        scopes.retain(|members| !members.is_empty());
        scopes
    }

    pub(super) fn extensions_in(&self, classes: impl Iterator<Item = TypeId>, wanted: Wanted) -> Vec<Method> {
        let mut members: Vec<Method> = Vec::new();
        let mut seen = HashSet::default();
        for class in classes.filter(|&class| seen.insert(class)) {
            let owner = Ty::plain(class);
            for id in self.members_named(class, wanted.name) {
                let decl = self.model.member_decl(id);
                let extends = decl.extension.is_some() || decl.parameters.first().is_some_and(|first| first.is_this);
                if extends && self.is_viable(id, &owner, &owner, wanted) {
                    members.push(Method { id, owner: owner.clone(), level: class });
                }
            }
        }
        members
    }
}
