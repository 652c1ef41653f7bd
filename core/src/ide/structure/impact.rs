//! What a change reaches: the code that uses it, the code that uses that, and the endpoints and tests among them.

use indexmap::IndexSet;

use super::endpoints::{self, Endpoint, Handler};
use super::frameworks::is_test;
use super::sites::{Site, declared_in, is_public};
use super::users::{Users, Walk};
use crate::base::parallel;
use crate::ide::call_graph::Node;
use crate::ide::conventions::Application;
use crate::ide::references::{Search, related};
use crate::ide::selector::is_in_source;
use crate::ide::{position, source_of};
use crate::model::index::DocumentId;
use crate::model::{Model, Symbol};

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

fn reaches(walk: &Walk, search: &Search, endpoint: &Endpoint) -> bool {
    let site = Site::at(search, endpoint.document, endpoint.at);
    let mapper = site.map(Site::node);
    let is_mapping_changed = mapper.is_some_and(|node| walk.depths.get(&node) == Some(&0));
    is_mapping_changed
        || match &endpoint.handler {
            Handler::Member(id) => walk.depths.contains_key(&Node::Symbol(Symbol::Member(*id))),
            // Its members run when it is rendered, or for its events.
            Handler::Page(page) => {
                let mut parts = search.model.members_of(*page).map(Symbol::Member).chain([Symbol::Type(*page)]);
                parts.any(|symbol| walk.depths.contains_key(&Node::Symbol(symbol)))
            }
            Handler::Code(_, span) => {
                let mut places = walk.places.get(&endpoint.document).into_iter().flatten();
                places.any(|at| (span.start..span.end).contains(at))
            }
        }
}

/// The changed nodes in every project that compiles them, then what overrides or implements them.
pub fn start(search: &Search, changed: &[Node]) -> Vec<(Node, usize)> {
    let model = search.model;
    let mut start: Vec<(Node, usize)> = changed.iter().map(|&node| (node, 0)).collect();
    let symbols = || changed.iter().filter_map(|node| node.symbol());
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
    through(app, &Users::gather(app, &changed.iter().copied().collect()), changed)
}

/// For a caller that has other questions for the users.
pub fn through(app: &Application, users: &Users, changed: &[Node]) -> Impact {
    let (model, search) = (app.model, &app.search);
    let start = start(search, changed);
    let proved = Walk::proved(model, users, &start);
    let possible = Walk::new(&start, |node, depth| users.of(model, node, depth == 0));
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
        let convention = if is_proved { &proved } else { &possible }.ways.get(&node).and_then(|way| way.1);
        Some((at, Reached { node, document, depth, is_proved, is_public, is_test, convention }))
    };
    let mut reached: Vec<_> = parallel::map(possible.depths.iter().collect(), describe).into_iter().flatten().collect();
    reached.sort_by_cached_key(|(at, it)| (it.depth, !it.is_proved, it.document, *at));
    let mut endpoints = endpoints::find(search).endpoints;
    endpoints.retain(|endpoint| reaches(&possible, search, endpoint));
    let with_proof = |endpoint| {
        let is_proved = reaches(&proved, search, &endpoint);
        (endpoint, is_proved)
    };
    Impact {
        reached: reached.into_iter().map(|(_, it)| it).collect(),
        endpoints: endpoints.into_iter().map(with_proof).collect(),
    }
}
