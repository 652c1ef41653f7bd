//! Trees of callers and of callees.

use indexmap::{IndexMap, IndexSet};

use super::conventions::{Application, Link};
use super::hierarchy::{base_tree, override_tree};
use super::references::Search;
use super::structure::Site;
use super::{Brief, Declaration, Describer, frameworks, position, source_of};
use crate::base::{FilePath, HashMap, HashSet, Name, Span, parallel};
use crate::decl::MemberKind;
use crate::model::index::DocumentId;
use crate::model::{MemberId, Model, Owner, Role, Symbol, Target, Ty, UseKind};
use crate::workspace::Snapshot;

/// Past either bound no further member is followed. The lines of one member are always complete.
const MOST_FOLLOWED: usize = 300;
const MOST_LINES: usize = 3000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Callers,
    Callees,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node {
    Symbol(Symbol),
    TopLevel(DocumentId, Span),
}

impl Node {
    pub fn symbol(self) -> Option<Symbol> {
        if let Node::Symbol(symbol) = self { Some(symbol) } else { None }
    }

    pub fn brief(self, describer: Describer) -> Brief {
        match self {
            Node::Symbol(symbol) => describer.brief(symbol),
            Node::TopLevel(document, span) => describer.top_level_brief(document, span),
        }
    }
}

/// How a line is tied to its parent.
#[derive(Clone)]
pub struct Edge {
    pub node: Node,
    /// In the caller's file. Empty for a root and for dispatch.
    pub lines: Vec<u32>,
    /// Of the names, call by call.
    pub places: Vec<(DocumentId, u32)>,
    pub is_proved: bool,
    /// The member that a caller names, where only dispatch leads on to the parent.
    pub via: Option<Symbol>,
    /// It overrides or implements the parent.
    pub is_dispatch: bool,
    /// The convention by which a framework makes the call, or chooses this implementation.
    pub convention: Option<&'static str>,
    /// Some call is not through `base`, so an override may answer it.
    is_virtual: bool,
}

impl Edge {
    fn to(node: Node) -> Edge {
        Edge {
            node,
            lines: Vec::new(),
            places: Vec::new(),
            is_proved: true,
            via: None,
            is_dispatch: false,
            convention: None,
            is_virtual: true,
        }
    }

    fn of_call(model: &Model, node: Node, document: DocumentId, at: u32) -> Edge {
        let line = model.document(document).summary.text.line_of(at);
        Edge { lines: vec![line], places: vec![(document, at)], ..Edge::to(node) }
    }

    fn of_link(model: &Model, node: Node, document: DocumentId, link: &Link) -> Edge {
        Edge {
            is_proved: link.is_proved,
            convention: Some(link.convention),
            is_virtual: false,
            ..Edge::of_call(model, node, document, link.at)
        }
    }
}

/// Why a line has no children of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Cycle,
    Repeat,
    TooLarge,
}

pub struct Line {
    pub edge: Edge,
    pub depth: usize,
    pub stop: Option<Stop>,
    /// The name of each call in its body whose target is not known.
    pub unbound: Vec<Name>,
    /// The calls between the root and it. Dispatch is no call.
    calls: usize,
    parent: Option<usize>,
    children: Vec<usize>,
}

/// The same for each project's copy of a declaration.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity<'a> {
    /// The name tells apart the members that one declaration gives, as a record's does.
    Symbol(Declaration<'a>, Name),
    TopLevel(&'a FilePath, u32),
}

fn identity(model: &Model, node: Node) -> Identity<'_> {
    match node {
        Node::Symbol(symbol) => {
            let name = if let Symbol::Member(id) = symbol { model.member_name(id) } else { Name::EMPTY };
            Identity::Symbol(Declaration::of(model, frameworks::under_main_framework(model, symbol)), name)
        }
        Node::TopLevel(document, span) => Identity::TopLevel(&model.document(document).path, span.start),
    }
}

/// Whether using the member runs code.
pub fn is_callable(model: &Model, id: MemberId) -> bool {
    !matches!(model.member_kind(id), MemberKind::Field | MemberKind::EnumMember)
        && model.role(id) != Some(Role::Positional)
}

/// The members whose calls the symbols stand for. A type stands for those that it declares, and its default constructor.
pub fn roots(model: &Model, symbols: &[Symbol]) -> Vec<MemberId> {
    let is_root = |&id: &MemberId| {
        is_callable(model, id) && (model.role(id) != Some(Role::Implicit) || model.member_name(id) == ".ctor")
    };
    let mut roots = Vec::new();
    for &symbol in symbols {
        match symbol {
            Symbol::Member(id) => roots.push(id),
            Symbol::Type(id) => roots.extend(model.members_of(id).filter(is_root)),
            Symbol::Namespace(_) => {}
        }
    }
    roots
}

/// Depth first. Each member is followed once, where it is nearest to a root.
pub fn call_tree(snapshot: &Snapshot, roots: &[MemberId], direction: Direction, most_calls: usize) -> Vec<Line> {
    let app = &Application::of_code(snapshot);
    let model = app.model;
    let line =
        |edge, depth, calls, parent| Line { edge, depth, calls, parent, stop: None, unbound: vec![], children: vec![] };
    let mut distinct = HashSet::default();
    let roots = roots.iter().map(|&id| Node::Symbol(Symbol::Member(id)));
    let mut lines: Vec<Line> = roots
        .filter(|&node| distinct.insert(identity(model, node)))
        .map(|node| line(Edge::to(node), 0, 0, None))
        .collect();
    let root_count = lines.len();
    let mut queue: std::collections::VecDeque<usize> = (0..root_count).collect();
    let mut followed: HashMap<(Identity, bool), usize> = HashMap::default();
    while let Some(at) = queue.pop_front() {
        let Line { edge: Edge { node, is_virtual, is_dispatch, .. }, depth, calls, parent, .. } = lines[at];
        let Node::Symbol(Symbol::Member(member)) = node else { continue };
        let this = identity(model, node);
        let mut ancestors = std::iter::successors(parent, |&above| lines[above].parent);
        // A `base` call from an override runs the body above, which the dispatch to that override did not.
        let is_cycle = ancestors.any(|above| identity(model, lines[above].edge.node) == this);
        if is_cycle && (is_virtual || direction == Direction::Callers) {
            lines[at].stop = Some(Stop::Cycle);
            continue;
        }
        let follows_calls = calls < most_calls && (parent.is_none() || is_callable(model, member));
        let dispatches = direction == Direction::Callees && is_virtual && !is_dispatch;
        let overriders = if dispatches { dispatch(model, member) } else { Vec::new() };
        let has_source = model.member_place(member).is_some();
        if overriders.is_empty() && !(follows_calls && (has_source || direction == Direction::Callers)) {
            continue;
        }
        let key = (this, !overriders.is_empty());
        if let Some(&first) = followed.get(&key) {
            if !lines[first].children.is_empty() {
                lines[at].stop = Some(Stop::Repeat);
            }
            continue;
        }
        if followed.len() >= MOST_FOLLOWED || lines.len() >= MOST_LINES {
            lines[at].stop = Some(Stop::TooLarge);
            continue;
        }
        followed.insert(key, at);
        let (edges, unbound) = match direction {
            _ if !follows_calls => Default::default(),
            Direction::Callers => (callers(app, member), Vec::new()),
            Direction::Callees => callees(app, member),
        };
        let first = lines.len();
        lines.extend(edges.into_iter().map(|edge| line(edge, depth + 1, calls + 1, Some(at))));
        let first_overrider = lines.len();
        lines.extend(overriders.into_iter().map(|edge| line(edge, depth + 1, calls, Some(at))));
        queue.extend(first..first_overrider);
        // Dispatch is no call, so an override is as near to the root as the member itself.
        for overrider in (first_overrider..lines.len()).rev() {
            queue.push_front(overrider);
        }
        lines[at].children = (first..lines.len()).collect();
        lines[at].unbound = unbound;
    }
    depth_first(lines, root_count)
}

fn depth_first(lines: Vec<Line>, root_count: usize) -> Vec<Line> {
    let mut lines: Vec<Option<Line>> = lines.into_iter().map(Some).collect();
    let mut stack = Vec::from_iter((0..root_count).rev());
    let mut ordered = Vec::new();
    while let Some(line) = stack.pop().and_then(|at| lines[at].take()) {
        stack.extend(line.children.iter().rev());
        ordered.push(line);
    }
    ordered
}

/// Takes the libraries' members out of a tree of callees, and the properties that lead to no call that stays. Returns
/// how many lines that were.
pub fn fold(model: &Model, lines: &mut Vec<Line>) -> usize {
    let count = lines.len();
    let mut kept: Vec<Line> = Vec::new();
    // From the end, so that a line's children are settled before it.
    while let Some(line) = lines.pop() {
        let has_children = kept.last().is_some_and(|next| next.depth > line.depth);
        let is_minor = |id| model.member_place(id).is_none() || model.member_kind(id) == MemberKind::Property;
        let member = line.edge.node.symbol().and_then(Symbol::member);
        if line.depth == 0 || has_children || !line.unbound.is_empty() || !member.is_some_and(is_minor) {
            kept.push(line);
        }
    }
    lines.extend(kept.into_iter().rev());
    count - lines.len()
}

/// The member in each project that compiles its file.
fn copies(search: &Search, member: MemberId) -> Vec<MemberId> {
    let model = search.model;
    let mut copies = IndexSet::from([member]);
    if model.is_authored(member)
        && let Some((path, at)) = source_of(model, Symbol::Member(member))
    {
        let found = position::find(model, search.bindings, &position::documents_at(model, path), at).symbols;
        copies.extend(frameworks::under_all_frameworks(model, &found).into_iter().filter_map(Symbol::member));
    }
    copies.into_iter().collect()
}

/// None for a library's member: `ToString` or `Dispose` would lead to much of the solution.
pub fn overriders(model: &Model, member: MemberId) -> Vec<MemberId> {
    if model.member_place(member).is_none() {
        return Vec::new();
    }
    override_tree(model, &[member]).into_iter().skip(1).map(|line| line.item).collect()
}

/// The implementations that a convention chooses, where there are others to choose from.
pub fn injected(app: &Application, member: MemberId) -> Option<(&'static str, Vec<MemberId>)> {
    let all = overriders(app.model, member);
    if all.len() < 2 {
        return None;
    }
    app.implementations(member).filter(|(_, chosen)| chosen.len() < all.len())
}

/// Says of each dispatch whether it leads to the implementation that is registered. `lines` is a whole [`call_tree`].
pub fn mark_injected(app: &Application, lines: &mut [Line]) {
    let mut ancestors: Vec<Option<MemberId>> = Vec::new();
    for line in lines {
        ancestors.truncate(line.depth);
        let parent = ancestors.last().copied().flatten();
        let member = line.edge.node.symbol().and_then(Symbol::member);
        ancestors.push(member);
        let (called, implementation) =
            if line.edge.is_dispatch { (parent, member) } else { (line.edge.via.and_then(Symbol::member), parent) };
        if let (Some(called), Some(implementation)) = (called, implementation)
            && let Some((convention, runs)) = injected(app, called)
            && runs.contains(&implementation)
        {
            line.edge.convention = Some(convention);
        }
    }
}

fn dispatch(model: &Model, member: MemberId) -> Vec<Edge> {
    let edge = |id| Edge { is_dispatch: true, ..Edge::to(Node::Symbol(Symbol::Member(id))) };
    overriders(model, member).into_iter().map(edge).collect()
}

fn is_through_base(model: &Model, document: DocumentId, at: u32) -> bool {
    let before = Span::new(0, at).of(model.document(document).summary.text.as_str()).trim_end();
    let receiver = before.strip_suffix('.').unwrap_or(before).trim_end();
    receiver
        .strip_suffix("base")
        .is_some_and(|rest| !rest.ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '@'))
}

/// One edge for each node and way to it, in the order of their first calls.
fn merged(model: &Model, calls: Vec<Edge>) -> Vec<Edge> {
    let mut edges: IndexMap<_, Edge> = IndexMap::new();
    for call in calls {
        let key = (identity(model, call.node), call.is_proved, call.via, call.convention);
        let edge = edges.entry(key).or_insert_with(|| call.clone());
        edge.is_virtual |= call.is_virtual;
        edge.lines.extend(call.lines);
        edge.lines.dedup();
        edge.places.extend(call.places);
        edge.places.dedup();
    }
    edges.into_values().collect()
}

pub fn callers(app: &Application, member: MemberId) -> Vec<Edge> {
    let model = app.model;
    let mut calls = callers_in_code(&app.search, member);
    for (site, link) in app.links_to(&[Symbol::Member(member)]) {
        calls.push(Edge::of_link(model, site.node(), site.document, &link));
    }
    merged(model, calls)
}

/// One edge for each call.
pub fn callers_in_code(search: &Search, member: MemberId) -> Vec<Edge> {
    let model = search.model;
    let own: Vec<Symbol> = copies(search, member).into_iter().map(Symbol::Member).collect();
    let above = parallel::map(own.clone(), |symbol| base_tree(model, symbol)).into_iter().flatten();
    let above = above.filter_map(|line| line.item.known());
    let symbols: IndexSet<Symbol> = own.iter().copied().chain(above).collect();
    let mut calls = Vec::new();
    for found in search.references(&Vec::from_iter(symbols), |_| true) {
        let Some(unit) = search.bindings.unit_at(model, found.document, found.at) else { continue };
        if matches!(found.kind, UseKind::Doc | UseKind::Type) || found.at < unit.span.start {
            continue;
        }
        // `base.M()` runs that very member, and never an override of it.
        let via = found.symbol.filter(|symbol| !own.contains(symbol));
        if via.is_some() && is_through_base(model, found.document, found.at) {
            continue;
        }
        let node = match unit.owner {
            Owner::Member(caller) if model.is_result_of(member, caller) => continue,
            Owner::Member(caller) => Node::Symbol(Symbol::Member(model.canonical(caller))),
            // A header calls its base's constructor on behalf of the primary or the default one.
            Owner::Type(id) if !unit.shape.is_markup() && matches!(found.kind, UseKind::Call | UseKind::Implicit) => {
                let constructor = model.members_named(id, Name::new(".ctor")).find(|&one| model.role(one).is_some());
                Node::Symbol(constructor.map_or(Symbol::Type(id), Symbol::Member))
            }
            Owner::Type(id) | Owner::Extension(id) => Node::Symbol(Symbol::Type(id)),
            Owner::Statements | Owner::Directive => Node::TopLevel(found.document, unit.span),
        };
        calls.push(Edge { is_proved: found.is_proved, via, ..Edge::of_call(model, node, found.document, found.at) });
    }
    calls
}

/// Also names the calls that did not bind.
pub fn callees(app: &Application, member: MemberId) -> (Vec<Edge>, Vec<Name>) {
    let (model, search) = (app.model, &app.search);
    let mut calls = Vec::new();
    let mut unbound = IndexMap::new();
    // What the compiler supplies has the place of something else, whose calls are not its own.
    let has_code = model.role(member).is_none() || model.member_kind(member) == MemberKind::Constructor;
    let halves = model.members_named(member.owner, model.member_name(member));
    let halves = halves.filter(|&half| has_code && (half == member || model.canonical(half) == member));
    for place in halves.filter_map(|half| model.member_place(half)) {
        let document = place.part.document;
        let Some(unit) = search.bindings.unit_at(model, document, place.name_at) else { continue };
        // A component's default constructor has the place of its markup.
        if unit.shape.is_markup() {
            continue;
        }
        // Attributes are not called.
        let first = if model.role(member).is_some() { unit.span.start } else { place.name_at };
        for found in unit.uses(model).iter().filter(|found| found.at >= first && found.kind != UseKind::Doc) {
            match found.target {
                Target::Symbol(Symbol::Member(callee)) if model.is_result_of(callee, member) => {}
                Target::Symbol(Symbol::Member(callee)) if is_worth_a_line(model, callee, found.kind) => {
                    calls.push(Edge {
                        is_proved: found.is_proved,
                        is_virtual: !is_through_base(model, document, found.at),
                        ..Edge::of_call(model, Node::Symbol(Symbol::Member(callee)), document, found.at)
                    })
                }
                // An operator that nothing declares is taken for a built-in one.
                _ if !found.name.contains(|c: char| c.is_alphanumeric() || c == '_') => {}
                Target::Unknown | Target::UnknownExtension | Target::Other
                    if matches!(found.kind, UseKind::Call | UseKind::New) =>
                {
                    unbound.insert((document, found.at), found.name);
                }
                _ => {}
            }
        }
        for link in app.links_from(Site { document, unit }, &Ty::Unknown) {
            calls.push(Edge::of_link(model, Node::Symbol(link.to), document, &link));
        }
    }
    (merged(model, calls), unbound.into_values().collect())
}

/// A library's properties, operators and the calls behind `foreach` and `await` would bury the rest.
fn is_worth_a_line(model: &Model, callee: MemberId, kind: UseKind) -> bool {
    let is_plain_call =
        kind != UseKind::Implicit && matches!(model.member_kind(callee), MemberKind::Method | MemberKind::Constructor);
    is_callable(model, callee) && (is_plain_call || model.member_place(callee).is_some())
}
