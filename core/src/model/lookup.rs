//! Namespace and type names (C# specification 7.8).

use std::sync::Arc;

use super::{MemberId, Model, Ty};
use crate::base::Name;
use crate::decl::{Access, Modifiers, Using};
use crate::model::index::{AssemblyId, DocumentId, Part, TypeId};

/// A place from which names are looked up.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    pub document: DocumentId,
    /// Which of the document's namespace declarations.
    pub namespace: u32,
    pub ty: Option<TypeId>,
    pub member: Option<MemberId>,
    pub position: Position,
}

impl Scope {
    /// An assembly names every type in full, so its scope has no document to look in.
    pub fn of_library(ty: TypeId) -> Scope {
        Scope {
            document: DocumentId::new(u32::MAX as usize),
            namespace: 0,
            ty: Some(ty),
            member: None,
            position: Position::Inside,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Inside,
    /// Like `Inside`, but where an override's `T?` is a `Nullable<T>`.
    Signature,
    /// A base list sees the type's parameters, but not its members.
    BaseList,
    /// A using directive does not see those beside it.
    Using,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// With the `extern alias` through which it was reached.
    Namespace(Name, Option<Name>),
    Type(Ty),
}

/// The resolved using directives of one namespace declaration.
#[derive(Default)]
pub struct Imports {
    pub namespaces: Vec<(Name, Option<Name>)>,
    pub statics: Vec<Ty>,
}

impl Model {
    pub fn scope_of(&self, id: TypeId, part: Part, position: Position) -> Scope {
        Scope { document: part.document, namespace: self.part(part).namespace, ty: Some(id), member: None, position }
    }

    pub fn assembly_of(&self, scope: Scope) -> AssemblyId {
        self.document(scope.document).assembly
    }

    /// The type as its own members see it, with its parameters for arguments.
    pub fn self_type(&self, id: TypeId) -> Ty {
        let entry = self.index.ty(id);
        Ty::Named(id, (0..entry.outer_arity + entry.arity).map(|position| self.type_parameter(id, position)).collect())
    }

    pub fn lookup(&self, scope: Scope, name: Name, arguments: &[Ty]) -> Option<Meaning> {
        if let Some(ty) = self.lookup_in_types(scope, name, arguments) {
            return Some(Meaning::Type(ty));
        }
        self.levels(scope).find_map(|(level, namespace)| {
            let declared = self.namespace_member(scope, (namespace, None), name, arguments);
            if declared.is_some() || scope.position == Position::Using && level == scope.namespace {
                return declared;
            }
            let alias = arguments.is_empty().then(|| self.alias(scope.document, level, name)).flatten();
            alias.or_else(|| self.imported_type(scope, level, name, arguments).map(Meaning::Type))
        })
    }

    /// The directive of the alias that [`Model::lookup`] finds, with its file. Before `::`, nothing hides one.
    pub fn lookup_alias(&self, scope: Scope, name: Name, is_qualifier: bool) -> Option<(DocumentId, &Using)> {
        if !is_qualifier && self.lookup_in_types(scope, name, &[]).is_some() {
            return None;
        }
        for (level, namespace) in self.levels(scope) {
            if !is_qualifier && self.namespace_member(scope, (namespace, None), name, &[]).is_some() {
                return None;
            }
            if scope.position == Position::Using && level == scope.namespace {
                continue;
            }
            if let Some((using, home)) = self.usings(scope.document, level).find(|(it, _)| it.alias == Some(name)) {
                return Some((home.document, using));
            }
            if !is_qualifier && self.imported_type(scope, level, name, &[]).is_some() {
                return None;
            }
        }
        None
    }

    /// The namespace declarations around a place, innermost first, each with its full name.
    pub fn levels(&self, scope: Scope) -> impl Iterator<Item = (u32, Name)> {
        let namespaces = &self.document(scope.document).summary.namespaces;
        let levels = std::iter::successors(Some(scope.namespace), |&level| namespaces[level as usize].parent);
        levels.map(|level| (level, namespaces[level as usize].full_name))
    }

    pub fn lookup_in_types(&self, scope: Scope, name: Name, arguments: &[Ty]) -> Option<Ty> {
        if let Some(member) = scope.member.filter(|_| arguments.is_empty())
            && let Some(position) = self.member_decl(member).all_type_parameters().position(|p| p.name == name)
        {
            return Some(Ty::MethodParameter(member, position));
        }
        self.index.enclosing(scope.ty?).find_map(|id| {
            let entry = self.index.ty(id);
            if entry.arity > 0
                && arguments.is_empty()
                && let Some(position) = self.type_decl(id).type_parameters.iter().position(|p| p.name == name)
            {
                return Some(Ty::TypeParameter(id, entry.outer_arity + position));
            }
            let sees_members = scope.position != Position::BaseList || Some(id) != scope.ty;
            if !sees_members || !self.index.has_nested_type_named(name) {
                return None;
            }
            self.nested_type(scope, &self.self_type(id), name, arguments)
        })
    }

    /// A type nested in `owner` or inherited by it.
    pub fn nested_type(&self, scope: Scope, owner: &Ty, name: Name, arguments: &[Ty]) -> Option<Ty> {
        let declared_in = |owner: &Ty| {
            let Ty::Named(id, outer) = owner else { return None };
            let user = self.assembly_of(scope);
            let home = self.index.home_for(user, *id);
            let namesakes = self.index.nested_types(*id, name).iter().copied();
            let in_edition = namesakes.filter(|&nested| self.index.homes(nested).any(|it| it == home));
            let nested = self.choose(scope, in_edition, arguments.len())?;
            Some(Ty::Named(nested, outer.iter().chain(arguments).cloned().collect()))
        };
        // Resolving bases costs more than knowing that no type of this name is nested anywhere.
        if !self.index.has_nested_type_named(name) {
            return None;
        }
        declared_in(owner).or_else(|| self.member_sources(owner).iter().find_map(declared_in))
    }

    pub(super) fn namespace_member(
        &self,
        scope: Scope,
        within: (Name, Option<Name>),
        name: Name,
        arguments: &[Ty],
    ) -> Option<Meaning> {
        let (namespace, alias) = within;
        let member = self.index.namespace_member(namespace, name)?;
        let own = self.index.assembly(self.assembly_of(scope));
        let sees = |assembly: AssemblyId| match alias {
            Some(alias) => own.extern_aliases.contains(&(alias, assembly)),
            None => own.sees[assembly.index()],
        };
        let visible = member.types.iter().copied().filter(|&id| self.index.homes(id).any(sees));
        let ty = self.choose(scope, visible, arguments.len());
        let namespace = member
            .namespace
            .as_ref()
            .filter(|(_, assemblies)| arguments.is_empty() && assemblies.iter().any(|&a| sees(a)));
        match (namespace, ty) {
            // A namespace of our own hides an imported type; otherwise the type wins.
            (Some((full_name, assemblies)), Some(id))
                if self.index.ty(id).assembly != self.assembly_of(scope)
                    && assemblies.contains(&self.assembly_of(scope)) =>
            {
                Some(Meaning::Namespace(*full_name, alias))
            }
            (_, Some(id)) => Some(Meaning::Type(Ty::Named(id, arguments.into()))),
            (namespace, None) => namespace.map(|(full_name, _)| Meaning::Namespace(*full_name, alias)),
        }
    }

    /// Among accessible namesakes: a file-local type, else one of this assembly and this file, else the first.
    fn choose(&self, scope: Scope, namesakes: impl Iterator<Item = TypeId>, arity: usize) -> Option<TypeId> {
        namesakes.filter(|&id| self.index.ty(id).arity == arity && self.is_type_accessible(scope, id)).min_by_key(
            |&id| {
                let entry = self.index.ty(id);
                (
                    !entry.modifiers.contains(Modifiers::FILE),
                    entry.assembly != self.assembly_of(scope),
                    entry.parts.first().is_none_or(|part| part.document != scope.document),
                )
            },
        )
    }

    pub fn is_type_accessible(&self, scope: Scope, id: TypeId) -> bool {
        let entry = self.index.ty(id);
        if entry.modifiers.contains(Modifiers::FILE) {
            return entry.parts.first().is_some_and(|part| part.document == scope.document);
        }
        let around = || scope.ty.into_iter().flat_map(|ty| self.index.enclosing(ty));
        let is_inside = || around().any(|ty| Some(ty) == entry.parent);
        let is_derived = || {
            // A type whose base list is being resolved has no bases to ask about yet.
            let settled = around().skip(usize::from(scope.position == Position::BaseList));
            is_inside()
                || settled.flat_map(|ty| self.member_sources(&self.self_type(ty))).any(|base| base.id() == entry.parent)
        };
        let is_friend = || self.sees_internals_of(self.assembly_of(scope), id);
        match entry.access {
            Access::Public => true,
            Access::Internal => is_friend(),
            Access::Private => is_inside(),
            Access::Protected => is_derived(),
            Access::ProtectedInternal => is_friend() || is_derived(),
            Access::PrivateProtected => is_friend() && is_derived(),
        }
    }

    pub fn sees_internals_of(&self, user: AssemblyId, id: TypeId) -> bool {
        self.sees_internals(user, self.index.home_for(user, id))
    }

    pub fn sees_internals(&self, user: AssemblyId, owner: AssemblyId) -> bool {
        let name = self.index.assembly(user).name;
        user == owner || self.index.assembly(owner).friends.iter().any(|friend| friend.eq_ignore_ascii_case(&name))
    }

    /// The directives in force at one level, each with the scope in which its target is resolved.
    pub fn usings(&self, document: DocumentId, level: u32) -> impl Iterator<Item = (&Using, Scope)> {
        let of = move |document: DocumentId, is_global: bool| {
            let scope = Scope { document, namespace: level, ty: None, member: None, position: Position::Using };
            let usings = self.document(document).summary.namespaces[level as usize].usings.iter();
            usings.filter(move |using| level > 0 || using.is_global == is_global).map(move |using| (using, scope))
        };
        let global = &self.index.assembly(self.document(document).assembly).global_usings;
        of(document, false).chain(global.iter().filter(move |_| level == 0).flat_map(move |&other| of(other, true)))
    }

    pub fn alias(&self, document: DocumentId, level: u32, name: Name) -> Option<Meaning> {
        if self.index.is_declared_as_alias(name)
            && let Some((using, scope)) = self.usings(document, level).find(|(using, _)| using.alias == Some(name))
        {
            return Some(self.meaning(scope, &using.target, &mut ()));
        }
        let externs = &self.index.assembly(self.document(document).assembly).extern_aliases;
        (level == 0 && externs.iter().any(|(alias, _)| *alias == name))
            .then_some(Meaning::Namespace(Name::EMPTY, Some(name)))
    }

    pub fn imports(&self, document: DocumentId, level: u32) -> Arc<Imports> {
        self.imports[document.index()][level as usize].get(|| {
            let mut imports = Imports::default();
            for (using, scope) in self.usings(document, level).filter(|(using, _)| using.alias.is_none()) {
                match self.meaning(scope, &using.target, &mut ()) {
                    Meaning::Namespace(name, alias) => imports.namespaces.push((name, alias)),
                    Meaning::Type(ty) if using.is_static => imports.statics.push(ty),
                    Meaning::Type(_) => {}
                }
            }
            imports
        })
    }

    fn imported_type(&self, scope: Scope, level: u32, name: Name, arguments: &[Ty]) -> Option<Ty> {
        /// Up to so many, a look at their namespaces is quicker than a lookup in each imported one.
        const FEW_NAMESAKES: usize = 8;
        let namesakes = self.index.types_named(name);
        if namesakes.is_empty() {
            return None;
        }
        let may_have_it = |namespace: Name| {
            namesakes.len() > FEW_NAMESAKES || namesakes.iter().any(|&id| self.index.ty(id).namespace == namespace)
        };
        let imports = self.imports(scope.document, level);
        let from_namespaces = imports.namespaces.iter().filter(|within| may_have_it(within.0)).filter_map(|&within| {
            match self.namespace_member(scope, within, name, arguments)? {
                Meaning::Type(ty) => Some(ty),
                Meaning::Namespace(..) => None,
            }
        });
        let from_types = imports.statics.iter().filter_map(|owner| self.nested_type(scope, owner, name, arguments));
        let mut found = from_namespaces.chain(from_types);
        let first = found.next()?;
        let is_ambiguous = found.any(|other| other != first);
        Some(if is_ambiguous { Ty::Missing(name, arguments.into()) } else { first })
    }
}
