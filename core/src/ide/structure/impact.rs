//! What a change reaches: the code that uses it, the code that uses that, and the endpoints and tests among them.

use indexmap::{IndexMap, IndexSet};

use super::endpoints::{self, Endpoint, Handler};
use super::frameworks::is_test;
use super::sites::{Site, authored_documents, declared_in, is_public, sites_in};
use crate::base::{HashMap, HashSet, Name, parallel};
use crate::decl::MemberKind;
use crate::ide::call_graph::Node;
use crate::ide::conventions::{Application, Link};
use crate::ide::references::{Search, related};
use crate::ide::selector::{is_in_source, type_of};
use crate::ide::{position, source_of};
use crate::model::index::DocumentId;
use crate::model::{Model, Owner, Symbol, Target, Ty, UseKind};

pub struct Reached {
    pub node: Node,
    pub document: DocumentId,
    /// The uses between the change and it; 0 for what is changed.
    pub depth: usize,
    pub is_proved: bool,
    pub is_public: bool,
    pub is_test: bool,
    /// The convention that makes it a user of what comes before it.
    pub convention: Option<&'static str>,
}

pub struct Impact {
    /// Nearest first.
    pub reached: Vec<Reached>,
    /// Each with whether it is proved to be reached.
    pub endpoints: Vec<(Endpoint, bool)>,
}

/// All that the documents declare.
pub fn contents(model: &Model, documents: &[DocumentId]) -> Vec<Node> {
    let of_document = |&id: &DocumentId| {
        let statements = model.document(id).summary.statements.map(|span| Node::TopLevel(id, span));
        let supplied = move |symbol| {
            let members = if let Symbol::Type(id) = symbol { Some(model.members_of(id)) } else { None };
            let is_here = move |member: &_| {
                model.role(*member).is_some() && model.member_place(*member).is_some_and(|it| it.part.document == id)
            };
            std::iter::once(symbol).chain(members.into_iter().flatten().filter(is_here).map(Symbol::Member))
        };
        declared_in(model, id).into_iter().flat_map(supplied).map(Node::Symbol).chain(statements)
    };
    documents.iter().flat_map(of_document).collect()
}

/// The symbols with all that they hold.
pub fn with_members(model: &Model, symbols: &[Symbol]) -> Vec<Node> {
    let mut all = IndexSet::<Symbol>::from_iter(symbols.iter().copied());
    let mut next = 0;
    while let Some(&symbol) = all.get_index(next) {
        match symbol {
            Symbol::Namespace(name) => {
                let is_inside = |&id: &_| super::frameworks::is_within(&model.index.ty(id).namespace, &name);
                all.extend(crate::ide::declared_types(model).filter(is_inside).map(Symbol::Type));
            }
            Symbol::Type(id) => {
                all.extend(model.members_of(id).map(Symbol::Member));
                all.extend(model.index.ty(id).nested.iter().copied().map(Symbol::Type));
            }
            Symbol::Member(_) => {}
        }
        next += 1;
    }
    all.into_iter().map(Node::Symbol).collect()
}

#[derive(Clone, Copy)]
struct User {
    node: Node,
    document: DocumentId,
    at: u32,
    is_proved: bool,
    convention: Option<&'static str>,
}

#[derive(Default)]
struct Users {
    of_symbol: HashMap<Symbol, Vec<User>>,
    of_unbound_name: HashMap<Name, Vec<User>>,
}

impl Users {
    fn gather(app: &Application, changed: &HashSet<Node>) -> Users {
        let (model, search) = (app.model, &app.search);
        let is_followed = |symbol| {
            type_of(symbol).is_some_and(|id| is_in_source(model, id)) || changed.contains(&Node::Symbol(symbol))
        };
        let of_site = |site: Site| {
            let node = site.node();
            let uses = site.unit.uses(model);
            let used = uses.iter().filter(|found| found.kind != UseKind::Doc).filter_map(|found| {
                let used = match found.target {
                    Target::Symbol(symbol) if is_followed(symbol) => Ok(symbol),
                    Target::Unknown => Err(found.name),
                    _ => return None,
                };
                Some((
                    used,
                    User { node, document: site.document, at: found.at, is_proved: found.is_proved, convention: None },
                ))
            });
            let linked = app.links_from(site, &Ty::Unknown).into_iter().map(|link| {
                let Link { at, is_proved, convention, .. } = link;
                (Ok(link.to), User { node, document: site.document, at, is_proved, convention: Some(convention) })
            });
            used.chain(linked).collect::<Vec<_>>()
        };
        let mut sites = sites_in(search, &authored_documents(model));
        sites.retain(|site| site.unit.owner != Owner::Directive);
        let mut users = Users::default();
        for (used, user) in parallel::map(sites, of_site).into_iter().flatten() {
            match used {
                Ok(symbol) => users.of_symbol.entry(symbol).or_default().push(user),
                Err(name) => users.of_unbound_name.entry(name).or_default().push(user),
            }
        }
        users
    }

    /// A name that did not bind counts only for what is changed itself: further out, namesakes would reach everything.
    fn of(&self, model: &Model, symbol: Symbol, is_changed: bool) -> Vec<User> {
        let mut users: Vec<User> = entrances(model, symbol, is_changed)
            .iter()
            .filter_map(|it| self.of_symbol.get(it))
            .flatten()
            .copied()
            .collect();
        if is_changed && let Some(owner) = type_of(symbol) {
            let home = model.index.ty(owner).assembly;
            let namesakes = self.of_unbound_name.get(&crate::ide::name_of(model, symbol)).into_iter().flatten();
            users.extend(namesakes.filter(|it| super::sites::sees(model, model.document(it.document).assembly, home)));
        }
        users
    }
}

/// The symbols whose use may run this one. A library's `Dispose` or `ToString` would lead to much of the solution.
fn entrances(model: &Model, symbol: Symbol, is_changed: bool) -> Vec<Symbol> {
    match symbol {
        Symbol::Member(id) => {
            let own = || std::iter::once(id).chain(model.override_chain(id));
            let above = own().chain(own().flat_map(|it| model.implemented(it))).skip(1);
            let above = above.filter(|it| is_in_source(model, it.owner));
            // Each variable of a field declaration has the first one's unit.
            let start = |it| model.member_place(it).map(|place| (place.part, place.extent.span.start));
            let is_shared = !is_changed && model.member_kind(id) == MemberKind::Field;
            let beside = is_shared.then(|| model.members_of(id.owner).filter(|&it| start(it) == start(id)));
            [id, model.canonical(id)]
                .into_iter()
                .chain(above)
                .chain(beside.into_iter().flatten())
                .map(Symbol::Member)
                .collect()
        }
        // Markup runs wherever its class is named.
        Symbol::Type(id)
            if model
                .index
                .ty(id)
                .parts
                .iter()
                .any(|part| model.frontend(part.document).language().embeds.is_some()) =>
        {
            vec![symbol]
        }
        // Only its header uses the change, and the header's code runs in the primary or the default constructor.
        Symbol::Type(id) if !is_changed => model
            .members_named(id, Name::new(".ctor"))
            .filter(|&it| model.role(it).is_some())
            .map(Symbol::Member)
            .collect(),
        _ => vec![symbol],
    }
}

/// One breadth-first walk.
struct Walk {
    depths: IndexMap<Node, usize>,
    /// The places of the uses that it passed.
    places: HashMap<DocumentId, Vec<u32>>,
    /// For the nodes that it first reached by a link.
    conventions: HashMap<Node, &'static str>,
}

impl Walk {
    fn new(model: &Model, users: &Users, start: &[(Node, usize)], needs_proof: bool) -> Walk {
        let mut walk = Walk { depths: IndexMap::new(), places: HashMap::default(), conventions: HashMap::default() };
        let mut next = 0;
        start.iter().for_each(|&(node, depth)| _ = walk.depths.entry(node).or_insert(depth));
        while let Some((&node, &depth)) = walk.depths.get_index(next) {
            next += 1;
            let Node::Symbol(symbol) = node else { continue };
            for user in users.of(model, symbol, depth == 0).into_iter().filter(|it| it.is_proved || !needs_proof) {
                if !walk.depths.contains_key(&user.node) {
                    walk.depths.insert(user.node, depth + 1);
                    walk.conventions.extend(user.convention.map(|convention| (user.node, convention)));
                }
                walk.places.entry(user.document).or_default().push(user.at);
            }
        }
        walk
    }

    fn reaches(&self, search: &Search, endpoint: &Endpoint) -> bool {
        let site = Site::at(search, endpoint.document, endpoint.at);
        let mapper = site.map(Site::node);
        let is_mapping_changed = mapper.is_some_and(|node| self.depths.get(&node) == Some(&0));
        is_mapping_changed
            || match &endpoint.handler {
                Handler::Member(id) => self.depths.contains_key(&Node::Symbol(Symbol::Member(*id))),
                // Its members run when it is rendered, or for its events.
                Handler::Page(page) => {
                    let mut parts = search.model.members_of(*page).map(Symbol::Member).chain([Symbol::Type(*page)]);
                    parts.any(|symbol| self.depths.contains_key(&Node::Symbol(symbol)))
                }
                Handler::Code(_, span) => {
                    let mut places = self.places.get(&endpoint.document).into_iter().flatten();
                    places.any(|at| (span.start..span.end).contains(at))
                }
            }
    }
}

/// The changed nodes in every project that compiles them, then what overrides or implements them.
fn start(search: &Search, changed: &[Node]) -> Vec<(Node, usize)> {
    let model = search.model;
    let mut start: Vec<(Node, usize)> = changed.iter().map(|&node| (node, 0)).collect();
    let symbols = || changed.iter().filter_map(|node| if let Node::Symbol(it) = node { Some(*it) } else { None });
    for (path, at) in symbols().filter_map(|symbol| source_of(model, symbol)) {
        let documents = position::documents_at(model, path);
        if documents.len() > 1 {
            let copies = position::find(model, search.bindings, &documents, at).symbols;
            start.extend(copies.into_iter().map(|copy| (Node::Symbol(copy), 0)));
        }
    }
    for symbol in symbols() {
        let Symbol::Member(id) = symbol else { continue };
        let is_below = |other: &crate::model::MemberId| !model.derives_from(id.owner, other.owner);
        let related = if is_in_source(model, id.owner) { Vec::from_iter(related(model, id)) } else { Vec::new() };
        let below = related.into_iter().filter(is_below);
        start.extend(below.map(|other| (Node::Symbol(Symbol::Member(other)), 1)));
    }
    start
}

pub fn of(app: &Application, changed: &[Node]) -> Impact {
    let (model, search) = (app.model, &app.search);
    let start = start(search, changed);
    let users = Users::gather(app, &changed.iter().copied().collect());
    let proved = Walk::new(model, &users, &start, true);
    let possible = Walk::new(model, &users, &start, false);
    let describe = |(&node, &depth): (&Node, &usize)| {
        let (document, at, is_public, is_test) = match node {
            Node::TopLevel(document, span) => (document, span.start, false, false),
            Node::Symbol(Symbol::Member(id)) if model.role(id) == Some(crate::model::Role::Implicit) => return None,
            Node::Symbol(symbol) => {
                let place = model.place(symbol)?;
                let is_test = matches!(symbol, Symbol::Member(id) if is_test(model, id));
                (place.part.document, place.name_at, is_public(model, symbol) && !is_test, is_test)
            }
        };
        let proved_depth = proved.depths.get(&node).copied();
        let depth = proved_depth.unwrap_or(depth);
        let is_proved = proved_depth.is_some();
        let convention = if is_proved { &proved } else { &possible }.conventions.get(&node).copied();
        Some((at, Reached { node, document, depth, is_proved, is_public, is_test, convention }))
    };
    let mut reached: Vec<_> = parallel::map(possible.depths.iter().collect(), describe).into_iter().flatten().collect();
    reached.sort_by_cached_key(|(at, it)| (it.depth, !it.is_proved, it.document, *at));
    let mut endpoints = endpoints::find(search).endpoints;
    endpoints.retain(|endpoint| possible.reaches(search, endpoint));
    let with_proof = |endpoint| {
        let is_proved = proved.reaches(search, &endpoint);
        (endpoint, is_proved)
    };
    Impact {
        reached: reached.into_iter().map(|(_, it)| it).collect(),
        endpoints: endpoints.into_iter().map(with_proof).collect(),
    }
}
