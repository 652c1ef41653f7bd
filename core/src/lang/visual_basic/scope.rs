//! What a name means outside the locals (Visual Basic specification, "Simple Name Expressions").
//!
//! It is looked for in each type around it, in each namespace and the modules there, in the file's imports, and in the
//! project's. Unlike in C#, an import also brings in the namespaces inside it: after `Imports System`, `IO.File` is found.

use std::sync::OnceLock;

use super::LANGUAGE;
use super::members::Member;
use crate::base::words::{folded_hash, same_but_for_case};
use crate::base::{HashMap, Name};
use crate::decl::{Modifiers, Segment, TypeKind, TypePath, TypeRef};
use crate::model::index::{DocumentId, TypeId};
use crate::model::{Meaning, Model, Position, Scope, Ty};

#[derive(Clone, PartialEq)]
pub enum Found {
    /// Several, if their names differ only in case, or if several imports have one of that name.
    Namespaces(Vec<Name>),
    Type(Ty),
    Members(Vec<Member>),
    Ambiguous,
}

struct Tables {
    /// The names of all types and namespaces, by [`folded_hash`].
    spellings: HashMap<u64, Vec<Name>>,
    /// Likewise, the full names of namespaces that only letter case tells apart. To Visual Basic they are one.
    twins: HashMap<u64, Vec<Name>>,
    /// By namespace.
    modules: HashMap<Name, Vec<TypeId>>,
    /// By document: its own imports, then its project's.
    imports: Vec<OnceLock<[Imports; 2]>>,
}

#[derive(Default)]
struct Imports {
    aliases: Vec<(Name, Found)>,
    namespaces: Vec<Name>,
    types: Vec<Ty>,
}

/// A place from which names are looked up.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub model: &'a Model,
    pub scope: Scope,
    tables: &'a Tables,
}

/// A name to look for.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub name: Name,
    pub arguments: &'a [Ty],
    /// It stands in an expression, where a member may be meant too.
    pub may_be_member: bool,
}

impl Tables {
    fn new(model: &Model) -> Tables {
        let index = &model.index;
        let mut spellings: HashMap<u64, Vec<Name>> = HashMap::default();
        let mut modules: HashMap<Name, Vec<TypeId>> = HashMap::default();
        let namespaces = index.namespaces().map(|it| Name::new(it.rsplit('.').next().unwrap_or("")));
        for name in index.type_ids().map(|id| index.ty(id).name).chain(namespaces) {
            let alike = spellings.entry(folded_hash(&name)).or_default();
            if let Err(at) = alike.binary_search_by(|other| other.as_str().cmp(&name)) {
                alike.insert(at, name);
            }
        }
        for id in index.type_ids().filter(|&id| is_module(model, id)) {
            modules.entry(index.ty(id).namespace).or_default().push(id);
        }
        let mut twins: HashMap<u64, Vec<Name>> = HashMap::default();
        for namespace in index.namespaces() {
            twins.entry(folded_hash(&namespace)).or_default().push(namespace);
        }
        twins.retain(|_, alike| alike.len() > 1);
        twins.values_mut().for_each(|alike| alike.sort_by_key(|name| name.as_str()));
        Tables { spellings, twins, modules, imports: model.documents.iter().map(|_| OnceLock::new()).collect() }
    }
}

/// Of the modules in assemblies, only those of the language's own runtime are known as such.
fn is_module(model: &Model, id: TypeId) -> bool {
    let entry = model.index.ty(id);
    match model.frontend_of_type(id) {
        _ if entry.kind != TypeKind::Class || entry.parent.is_some() => false,
        Some(frontend) => *frontend.language() == LANGUAGE && entry.modifiers.contains(Modifiers::STATIC),
        None => entry.namespace == "Microsoft.VisualBasic" && model.members_of(id).all(|it| model.is_static(it)),
    }
}

/// What two places of one level give together.
fn merged(known: Option<Found>, more: Option<Found>) -> Option<Found> {
    Some(match (known, more) {
        (None, only) | (only, None) => return only,
        (Some(known), Some(more)) if known == more => known,
        (Some(Found::Namespaces(known)), Some(Found::Namespaces(more))) => Found::Namespaces([known, more].concat()),
        _ => Found::Ambiguous,
    })
}

impl<'a> Names<'a> {
    /// `None` if no document is in Visual Basic.
    pub fn new(model: &'a Model, scope: Scope) -> Option<Names<'a>> {
        Some(Names { model, scope, tables: model.tables_of(&LANGUAGE, || Tables::new(model))? })
    }

    /// How the types and namespaces that have this name write it.
    pub fn spellings(&self, name: Name) -> impl Iterator<Item = Name> {
        let alike = self.tables.spellings.get(&folded_hash(&name)).into_iter().flatten().copied();
        alike.filter(move |other| same_but_for_case(other, &name))
    }

    pub fn type_arguments(&self, segment: &Segment) -> Vec<Ty> {
        segment.arguments.iter().map(|argument| self.model.resolve(self.scope, argument)).collect()
    }

    fn is_import(&self) -> bool {
        self.scope.position == Position::Using
    }

    /// What each segment means, as far as they are found.
    pub fn path(&self, path: &TypePath) -> Vec<Found> {
        let mut meanings = Vec::new();
        let global = path.qualifier.map(|_| Found::Namespaces(vec![Name::EMPTY]));
        for segment in &path.segments {
            let wanted = Wanted { name: segment.name, arguments: &self.type_arguments(segment), may_be_member: false };
            let found = match meanings.last().or(global.as_ref()) {
                Some(outer) => self.within(outer, wanted),
                None => self.lookup(wanted),
            };
            let Some(found) = found else { break };
            meanings.push(found);
        }
        meanings
    }

    pub fn type_of(&self, path: &TypePath) -> Ty {
        let mut meanings = self.path(path);
        match (meanings.pop(), path.segments.last()) {
            (Some(Found::Type(ty)), _) if meanings.len() + 1 == path.segments.len() => ty,
            (Some(Found::Ambiguous), _) | (_, None) => Ty::Unknown,
            // Its arguments were resolved on the way. Doing it again would double the work at each level.
            (_, Some(last)) => Ty::Missing(last.name, vec![Ty::Unknown; last.arguments.len()].into()),
        }
    }

    pub fn lookup(&self, wanted: Wanted) -> Option<Found> {
        if self.is_import() {
            return self.in_namespaces(&[Name::EMPTY], wanted);
        }
        self.in_types(wanted).or_else(|| self.outside_types(wanted))
    }

    fn in_types(&self, wanted: Wanted) -> Option<Found> {
        let model = self.model;
        let is_it = |name: Name| wanted.arguments.is_empty() && same_but_for_case(&name, &wanted.name);
        if let Some(member) = self.scope.member
            && let Some(position) = model.member_decl(member).type_parameters.iter().position(|it| is_it(it.name))
        {
            return Some(Found::Type(Ty::MethodParameter(member, position)));
        }
        model.index.enclosing(self.scope.ty?).find_map(|id| {
            if let Some(position) = model.type_decl(id).type_parameters.iter().position(|it| is_it(it.name)) {
                return Some(Found::Type(Ty::TypeParameter(id, model.index.ty(id).outer_arity + position)));
            }
            self.in_type(&model.self_type(id), wanted)
        })
    }

    fn outside_types(&self, wanted: Wanted) -> Option<Found> {
        let declared = self.model.levels(self.scope).find_map(|(_, namespace)| {
            match self.tables.twins.get(&folded_hash(&namespace)) {
                Some(twins) => self.in_namespaces(twins, wanted),
                None => self.in_namespaces(&[namespace], wanted),
            }
        });
        declared.or_else(|| self.imports().iter().find_map(|imports| self.in_imports(imports, wanted)))
    }

    pub fn within(&self, outer: &Found, wanted: Wanted) -> Option<Found> {
        match outer {
            Found::Namespaces(namespaces) => self.in_namespaces(namespaces, wanted),
            Found::Type(ty) => self.in_type(ty, wanted),
            _ => None,
        }
    }

    pub fn in_type(&self, owner: &Ty, wanted: Wanted) -> Option<Found> {
        let members = if wanted.may_be_member { self.members(owner, wanted.name) } else { Vec::new() };
        let nested = self.spellings(wanted.name).find_map(|name| self.nested_type(owner, name, wanted.arguments));
        // Whichever is declared further down hides the other.
        let declaring = nested.as_ref().and_then(|ty| self.model.index.ty(ty.id()?).parent);
        let is_hidden = |member: &Member| declaring.is_some_and(|it| self.model.derives_from(it, member.id.owner));
        if members.iter().all(is_hidden) { nested.map(Found::Type) } else { Some(Found::Members(members)) }
    }

    fn nested_type(&self, owner: &Ty, name: Name, arguments: &[Ty]) -> Option<Ty> {
        let index = &self.model.index;
        // While its bases or the imports are being resolved, a type has only what it declares itself.
        if self.is_import() || self.scope.position == Position::BaseList && owner.id() == self.scope.ty {
            let mut nested = index.nested_types(owner.id()?, name).iter();
            let &id = nested.find(|&&id| index.ty(id).arity == arguments.len())?;
            return Some(Ty::Named(id, owner.parts().iter().chain(arguments).cloned().collect()));
        }
        self.model.nested_type(self.scope, owner, name, arguments)
    }

    fn in_namespaces(&self, namespaces: &[Name], wanted: Wanted) -> Option<Found> {
        self.declared_in(namespaces, wanted).or_else(|| self.in_modules(namespaces, wanted))
    }

    fn declared_in(&self, namespaces: &[Name], wanted: Wanted) -> Option<Found> {
        let mut found = None;
        for name in self.spellings(wanted.name) {
            for &namespace in namespaces {
                let outer = Meaning::Namespace(namespace, None);
                let inner = self.model.meaning_within(self.scope, &outer, name, wanted.arguments).map(|it| match it {
                    Meaning::Namespace(name, _) => Found::Namespaces(vec![name]),
                    Meaning::Type(ty) => Found::Type(ty),
                });
                found = merged(found, inner);
            }
        }
        found
    }

    fn in_modules(&self, namespaces: &[Name], wanted: Wanted) -> Option<Found> {
        let modules = namespaces.iter().filter_map(|namespace| self.tables.modules.get(namespace)).flatten();
        let visible = modules.filter(|&&id| self.sees(id));
        visible.fold(None, |found, &id| merged(found, self.shared_by(&Ty::plain(id), wanted)))
    }

    /// What a module or an imported type brings into scope, which leaves out what every object has.
    fn shared_by(&self, ty: &Ty, wanted: Wanted) -> Option<Found> {
        let mut found = self.in_type(ty, wanted)?;
        if let Found::Members(members) = &mut found {
            members.retain(|member| self.model.primitive_of(&member.owner).is_none() || member.owner == *ty);
            members.first()?;
        }
        Some(found)
    }

    pub fn sees(&self, id: TypeId) -> bool {
        self.model.index.sees_type(self.user(), id) && self.model.is_type_accessible(self.scope, id)
    }

    fn in_imports(&self, imports: &Imports, wanted: Wanted) -> Option<Found> {
        if let Some((_, target)) = imports.aliases.iter().find(|it| same_but_for_case(&it.0, &wanted.name))
            && wanted.arguments.is_empty()
        {
            return Some(target.clone());
        }
        let declared = self.declared_in(&imports.namespaces, wanted);
        let found = imports.types.iter().fold(declared, |found, ty| merged(found, self.shared_by(ty, wanted)));
        found.or_else(|| self.in_modules(&imports.namespaces, wanted))
    }

    fn imports(&self) -> &'a [Imports; 2] {
        let document = self.scope.document;
        self.tables.imports[document.index()].get_or_init(|| self.resolve_imports(document))
    }

    fn resolve_imports(&self, document: DocumentId) -> [Imports; 2] {
        let scope = Scope { document, namespace: 0, ty: None, member: None, position: Position::Using };
        let names = Names { scope, ..*self };
        let mut levels = [Imports::default(), Imports::default()];
        for using in &self.model.document(document).summary.namespaces[0].usings {
            let imports = &mut levels[usize::from(using.span.len() == 0)];
            let whole = match &using.target {
                TypeRef::Path(path) => names.path(path).into_iter().nth(path.segments.len() - 1),
                _ => None,
            };
            match (using.alias, whole.unwrap_or_else(|| Found::Type(self.model.resolve(scope, &using.target)))) {
                (Some(alias), target) => imports.aliases.push((alias, target)),
                (None, Found::Namespaces(namespaces)) => imports.namespaces.extend(namespaces),
                (None, Found::Type(ty @ Ty::Named(..))) => imports.types.push(ty),
                _ => {}
            }
        }
        levels
    }

    /// The types whose extension methods are in scope, a list for each level, the nearest first.
    pub fn extenders(&self) -> Vec<Vec<TypeId>> {
        let holders = |namespace: &Name| self.model.index.static_classes.get(namespace).into_iter().flatten().copied();
        let mut levels = vec![Vec::from_iter(self.scope.ty.into_iter().flat_map(|id| self.model.index.enclosing(id)))];
        levels.extend(self.model.levels(self.scope).map(|(_, namespace)| holders(&namespace).collect()));
        for imports in self.imports() {
            levels.push(
                imports.types.iter().filter_map(Ty::id).chain(imports.namespaces.iter().flat_map(holders)).collect(),
            );
        }
        levels
    }
}
