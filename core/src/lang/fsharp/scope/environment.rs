//! What a name alone can mean at one place (F# specification 14.1). Of several meanings, the last to come into scope wins.

use super::{Container, Wanted, core_names};
use crate::base::{Name, Span, limits};
use crate::decl::{Access, Modifiers, TypePath};
use crate::lang::fsharp::items::{Form, Opening};
use crate::model::index::{DocumentId, Part, TypeId};
use crate::model::{MemberId, Model, Place, Symbol, Ty};

pub struct Opened {
    container: Container,
    scope: Span,
    /// For a module's abbreviation, which opens nothing.
    alias: Option<Name>,
    /// Of a class, only the `let` bindings are in scope inside it.
    is_inside: bool,
}

#[derive(Clone, Copy)]
pub struct Environment<'a> {
    pub model: &'a Model,
    pub document: DocumentId,
    pub at: u32,
    pub(super) opened: &'a [Opened],
}

/// Opening it again brings back `Error` and the like, where a declaration had hidden them.
const CORE: &str = "Microsoft.FSharp.Core";

/// Each directive is resolved with those before it.
pub(super) fn opened_in(model: &Model, document: DocumentId) -> Vec<Opened> {
    let (summary, mut opened) = (&model.document(document).summary, Vec::new());
    open(model, document, &mut opened, Container::Namespace(Name::EMPTY), Span::new(0, u32::MAX), 0);
    let own = model.document(document).assembly;
    let referred =
        model.documents.iter().filter(|it| it.assembly != own && model.index.assembly(own).sees[it.assembly.index()]);
    for path in referred.filter_map(|it| it.summary.fsharp()).flat_map(|file| &file.auto_opens) {
        for container in (Environment { model, document, at: 0, opened: &opened }).containers_at(path) {
            open(model, document, &mut opened, container, Span::new(0, u32::MAX), 0);
        }
    }
    for directive in summary.fsharp().iter().flat_map(|file| &file.directives) {
        let (scope, here) =
            (directive.scope, Environment { model, document, at: directive.scope.start, opened: &opened });
        match &directive.opening {
            Opening::Namespace(name) => open(model, document, &mut opened, Container::Namespace(*name), scope, 0),
            Opening::Open(path)
                if path.segments.iter().rev().map(|it| it.name.as_str()).take(2).eq(["Core", "FSharp"]) =>
            {
                open(model, document, &mut opened, Container::Namespace(Name::new(CORE)), scope, 0);
            }
            Opening::Open(path) => here
                .containers_at(path)
                .into_iter()
                .rev()
                .for_each(|it| open(model, document, &mut opened, it, scope, 0)),
            Opening::OpenType(path) => {
                let found = if let Some(&Symbol::Type(id)) = here.resolve(path, Wanted::Type).last() {
                    model.expanded(Ty::plain(id)).id()
                } else {
                    None
                };
                opened.extend(found.map(|id| Opened {
                    container: Container::Type(id),
                    scope,
                    alias: None,
                    is_inside: false,
                }));
            }
            Opening::Alias(name, path) => {
                let targets = here.containers_at(path).into_iter().rev();
                opened.extend(targets.map(|container| Opened {
                    container,
                    scope,
                    alias: Some(*name),
                    is_inside: false,
                }));
            }
            Opening::Inside(index) => {
                let id = model.index.type_of(Part { document, index: *index });
                opened.push(Opened { container: Container::Type(id), scope, alias: None, is_inside: true });
                add_own_auto_opened(model, document, &mut opened, Container::Type(id), scope);
            }
        }
        if let Opening::Namespace(name) = directive.opening {
            add_own_auto_opened(model, document, &mut opened, Container::Namespace(name), scope);
        }
    }
    opened
}

/// With the `AutoOpen` modules in it that can be seen where the scope starts.
fn open(
    model: &Model,
    document: DocumentId,
    opened: &mut Vec<Opened>,
    container: Container,
    scope: Span,
    depth: usize,
) {
    opened.push(Opened { container, scope, alias: None, is_inside: false });
    if depth >= limits::NESTING {
        return;
    }
    let here = Environment { model, document, at: scope.start, opened: &[] };
    let mut inner = Vec::from_iter(
        model
            .tables()
            .auto_opened
            .get(&container)
            .into_iter()
            .flatten()
            .copied()
            .filter(|&id| here.sees(Symbol::Type(id))),
    );
    inner.sort_by_cached_key(|&id| here.rank(Symbol::Type(id)));
    for id in inner {
        open(model, document, opened, Container::Type(id), scope, depth + 1);
    }
}

/// Those that the file declares within `scope` open from their end on.
fn add_own_auto_opened(
    model: &Model,
    document: DocumentId,
    opened: &mut Vec<Opened>,
    container: Container,
    scope: Span,
) {
    for &id in model.tables().auto_opened.get(&container).into_iter().flatten() {
        let parts = model.index.ty(id).parts.iter().filter(|part| part.document == document);
        for name_at in parts.map(|&part| model.part(part).name_at).filter(|&at| scope.holds(at)) {
            let from = model
                .document(document)
                .summary
                .fsharp()
                .and_then(|file| file.item(name_at, true))
                .map_or(name_at, |it| it.visible_from);
            open(model, document, opened, Container::Type(id), Span::new(from, scope.end), 0);
        }
    }
}

impl Environment<'_> {
    /// Whether a declaration comes before this place in the compile order.
    fn follows(&self, place: Place, is_type: bool) -> bool {
        let model = self.model;
        let order = &model.tables().order;
        let own = model.document(self.document);
        let other = model.document(place.part.document);
        if own.assembly != other.assembly {
            return true;
        }
        let Some(file) = other.summary.fsharp() else { return true };
        if place.part.document == self.document {
            return file.item(place.name_at, is_type).is_none_or(|item| item.visible_from <= self.at);
        }
        let is_own_signature = file.is_signature && other.path.as_str().strip_suffix('i') == Some(own.path.as_str());
        order[place.part.document.index()] < order[self.document.index()] && !is_own_signature
    }

    fn is_within(&self, id: TypeId) -> bool {
        // `type T with` goes on with it after its end.
        let piece = self.model.document(self.document).summary.fsharp().and_then(|file| file.piece_at(self.at));
        let holds = |&part: &Part| {
            let span = self.model.part(part).extent.span;
            part.document == self.document
                && ((span.start..=span.end).contains(&self.at) || piece.is_some_and(|it| it.ty == Some(part.index)))
        };
        self.model.index.ty(id).parts.iter().any(holds)
    }

    /// Whether a signature file leaves it out.
    fn is_hidden(&self, symbol: Symbol, container: Option<TypeId>) -> bool {
        let model = self.model;
        let in_signature =
            |part: Part| model.document(part.document).summary.fsharp().is_some_and(|file| file.is_signature);
        let is_listed = match symbol {
            Symbol::Member(id) => model
                .members_named(id.owner, model.member_name(id))
                .any(|it| model.member_place(it).is_some_and(|it| in_signature(it.part))),
            Symbol::Type(id) => model.index.ty(id).modifiers.contains(Modifiers::PARTIAL),
            Symbol::Namespace(_) => true,
        };
        let is_elsewhere = model.place(symbol).is_some_and(|place| place.part.document != self.document);
        !is_listed
            && is_elsewhere
            && container.is_some_and(|id| model.index.ty(id).parts.iter().any(|&part| in_signature(part)))
    }

    /// Whether code here may name it, apart from the order of declarations.
    pub fn may_access(&self, symbol: Symbol) -> bool {
        let (model, own) = (self.model, self.model.document(self.document).assembly);
        let (id, access, container) = match symbol {
            Symbol::Namespace(_) => return true,
            Symbol::Type(id) => (id, model.index.ty(id).access, model.index.ty(id).parent),
            Symbol::Member(id) => (id.owner, model.member_access(id), Some(id.owner)),
        };
        if let Symbol::Member(member) = symbol
            && !model.exists_for(own, member)
        {
            return false;
        }
        let is_accessible = match access {
            Access::Private => container.is_none_or(|id| self.is_within(id)),
            Access::Internal | Access::PrivateProtected => model.sees_internals_of(own, id),
            _ => true,
        };
        model.index.sees_type(own, id) && is_accessible && !self.is_hidden(symbol, container)
    }

    pub fn sees(&self, symbol: Symbol) -> bool {
        let model = self.model;
        let is_declared = match symbol {
            Symbol::Type(id) => {
                let parts = &model.index.ty(id).parts;
                (parts.is_empty() || parts.iter().any(|&part| self.follows(model.part_place(part), true)))
                    && model.form(symbol) != Some(Form::CaseClass)
            }
            _ => model.place(symbol).is_none_or(|place| self.follows(place, false)),
        };
        is_declared && self.may_access(symbol)
    }

    /// Later declarations rank higher, and those of this project above all others.
    pub(super) fn rank(&self, symbol: Symbol) -> (bool, usize, u32) {
        let Some(place) = self.model.place(symbol) else { return (false, 0, 0) };
        let is_own = self.model.document(place.part.document).assembly == self.model.document(self.document).assembly;
        (is_own, self.model.tables().order[place.part.document.index()] + 1, place.name_at)
    }

    /// One `open` of a namespace takes each project's part of it in turn, and then each earlier file's.
    fn origin(&self, symbol: Symbol) -> (usize, usize) {
        let (model, Some(place)) = (self.model, self.model.place(symbol)) else { return (0, 0) };
        let (assembly, (is_own, file, _)) = (model.document(place.part.document).assembly, self.rank(symbol));
        if is_own {
            (usize::MAX, file)
        } else {
            (model.index.assembly(assembly).sees.iter().filter(|&&it| it).count(), 0)
        }
    }

    fn in_scope(&self) -> impl Iterator<Item = (usize, &Opened)> {
        self.opened.iter().enumerate().filter(|(_, opened)| opened.scope.holds(self.at))
    }

    /// Whether what it declares can be named without it.
    pub fn is_open(&self, container: Container) -> bool {
        self.in_scope().any(|(_, opened)| opened.container == container && opened.alias.is_none())
    }

    /// What `find` gives in each open container, the winner first.
    fn gather(&self, find: &dyn Fn(&Opened) -> Vec<Symbol>) -> Vec<Symbol> {
        self.gather_since(0, find)
    }

    /// Without what came into scope before `start`.
    fn gather_since(&self, start: u32, find: &dyn Fn(&Opened) -> Vec<Symbol>) -> Vec<Symbol> {
        let mut found = Vec::new();
        for (index, opened) in self.in_scope() {
            for symbol in find(opened) {
                let own = self
                    .model
                    .place(symbol)
                    .filter(|place| place.part.document == self.document && opened.alias.is_none());
                let since = own.map_or(0, |place| place.name_at).max(opened.scope.start);
                if since >= start {
                    found.push(((since, self.origin(symbol), index, self.rank(symbol)), symbol));
                }
            }
        }
        found.sort_by_key(|(order, _)| std::cmp::Reverse(*order));
        found.into_iter().map(|it| it.1).collect()
    }

    /// Modules and namespaces.
    pub(super) fn containers(&self, name: Name) -> Vec<Symbol> {
        self.gather(&|opened| match (opened.alias, opened.container) {
            (None, container) => self.containers_in(container, name),
            (Some(alias), _) if alias != name => Vec::new(),
            (_, Container::Type(id)) => vec![Symbol::Type(id)],
            (_, Container::Namespace(name)) => vec![Symbol::Namespace(name)],
        })
    }

    /// All that an `open` of the path opens, the nearest first.
    fn containers_at(&self, path: &TypePath) -> Vec<Container> {
        let Some((first, rest)) = path.segments.split_first() else { return Vec::new() };
        let start = if path.qualifier.is_some() {
            self.containers_in(Container::Namespace(Name::EMPTY), first.name)
        } else {
            self.containers(first.name)
        };
        let inward = |outer: Vec<Symbol>, name| {
            Vec::from_iter(outer.into_iter().filter_map(as_container).flat_map(|it| self.containers_in(it, name)))
        };
        let mut found = Vec::new();
        for container in
            rest.iter().map(|segment| segment.name).fold(start, inward).into_iter().filter_map(as_container)
        {
            if !found.contains(&container) {
                found.push(container);
            }
        }
        found
    }

    pub(super) fn types(&self, name: Name) -> Vec<Symbol> {
        self.gather(&|opened| if opened.alias.is_some() { Vec::new() } else { self.types_in(opened.container, name) })
    }

    /// Values, functions, cases, literals and active patterns, as far as `wanted` can use them.
    pub fn value(&self, name: Name, wanted: Wanted) -> Option<Symbol> {
        let find = |opened: &Opened| match opened.container {
            _ if opened.alias.is_some() => Vec::new(),
            Container::Type(id) if self.model.form(Symbol::Type(id)) != Some(Form::Module) => {
                let is_in_scope = |&member: &MemberId| match self.model.form(Symbol::Member(member)) {
                    // Its own cases need no qualifier, whatever it requires of others.
                    Some(Form::Binding | Form::ActivePattern | Form::Literal | Form::Case) if opened.is_inside => true,
                    _ => !opened.is_inside && self.model.is_static(member),
                };
                self.members_in(id, name, wanted).into_iter().filter(is_in_scope).map(Symbol::Member).collect()
            }
            container => self.values_in(container, name, wanted),
        };
        let is_core = |it: &&Opened| matches!(it.container, Container::Namespace(name) if name == CORE);
        let mut start = 0;
        if core_names::is_value(&name)
            && let Some(core) = self.in_scope().map(|it| it.1).filter(is_core).last()
        {
            start = core.scope.start;
        }
        self.gather_since(start, &find).first().copied()
    }

    /// Of F# and of C#, in any order.
    pub fn extensions(&self, name: Name) -> Vec<MemberId> {
        let model = self.model;
        let own = model.tables().by_name.get(&name).into_iter().flatten().copied();
        let mut found = Vec::from_iter(
            own.filter(|&id| model.member_decl(id).extension.is_some() && self.is_open(Container::Type(id.owner))),
        );
        for (_, opened) in self.in_scope() {
            let classes = match opened.container {
                Container::Namespace(namespace) => Vec::from_iter(model.extenders(namespace, name)),
                Container::Type(id) => model.index.ty(id).nested.iter().copied().chain([id]).collect(),
            };
            for member in classes
                .into_iter()
                .filter(|&id| self.sees(Symbol::Type(id)))
                .flat_map(|id| model.members_named(id, name))
            {
                let extends = model.member_decl(member).parameters.first().is_some_and(|first| first.is_this)
                    && model.canonical(member) == member;
                if extends && !found.contains(&member) {
                    found.push(member);
                }
            }
        }
        found.retain(|&id| self.sees(Symbol::Member(id)));
        found
    }

    /// The records whose field of this name needs no qualifier, the latest first.
    pub fn records_in_scope(&self, field: Name) -> Vec<TypeId> {
        let (model, fields) = (self.model, self.record_fields(field));
        let find = |opened: &Opened| {
            let here =
                fields.iter().filter(|it| opened.alias.is_none() && model.container_of(it.owner) == opened.container);
            here.map(|it| Symbol::Type(it.owner))
                .filter(|&it| model.item(it).is_some_and(|it| !it.requires_qualifier))
                .collect()
        };
        self.gather(&find)
            .into_iter()
            .filter_map(|it| if let Symbol::Type(id) = it { Some(id) } else { None })
            .collect()
    }

    /// The members of builders that a keyword of this name may call.
    pub fn operations(&self, name: Name) -> Vec<MemberId> {
        let all = self.model.tables().by_name.get(&name).into_iter().flatten().copied();
        let is_it = |it| self.model.item(it).is_some_and(|item| item.operation == Some(name)) && self.sees(it);
        all.filter(|&id| is_it(Symbol::Member(id))).collect()
    }

    /// Of every record that code here can know. A field need not be in scope where the record's type is known.
    pub fn record_fields(&self, name: Name) -> Vec<MemberId> {
        let all = self.model.tables().by_name.get(&name).into_iter().flatten().copied();
        all.filter(|&id| {
            self.model.form(Symbol::Member(id)) == Some(Form::RecordField) && self.sees(Symbol::Type(id.owner))
        })
        .collect()
    }
}

pub(super) fn as_container(symbol: Symbol) -> Option<Container> {
    match symbol {
        Symbol::Namespace(name) => Some(Container::Namespace(name)),
        Symbol::Type(id) => Some(Container::Type(id)),
        Symbol::Member(_) => None,
    }
}
