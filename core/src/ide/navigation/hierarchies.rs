//! The trees of calls and of types, one level at a time. What has no source is left out, since an editor could not open it.

use indexmap::IndexMap;

use super::{Item, Location};
use crate::base::{HashSet, Name};
use crate::ide::call_graph::{self, Edge, Node};
use crate::ide::conventions::Application;
use crate::ide::hierarchy::direct_bases;
use crate::ide::selector::type_of;
use crate::ide::{distinct_members, frameworks, inheritance_tree};
use crate::model::{MemberId, Model, Symbol};

/// The calls between one member and another.
pub struct Calls {
    pub other: Item,
    /// In the caller's file.
    pub places: Vec<Location>,
}

/// A type stands for its constructors, since a primary one has no name of its own.
fn members(model: &Model, symbols: &[Symbol]) -> Vec<MemberId> {
    let mut members = Vec::new();
    for &symbol in symbols.iter().filter(|&&it| frameworks::under_main_framework(model, it) == it) {
        match symbol {
            Symbol::Member(id) => members.push(id),
            Symbol::Type(id) => members.extend(model.members_named(id, Name::new(".ctor"))),
            Symbol::Namespace(_) => {}
        }
    }
    distinct_members(model, members)
}

pub fn callables(model: &Model, symbols: &[Symbol]) -> Vec<Item> {
    members(model, symbols).into_iter().filter_map(|id| Item::of(model, Symbol::Member(id))).collect()
}

pub fn calls_to(app: &Application, symbols: &[Symbol]) -> Vec<Calls> {
    grouped(app.model, members(app.model, symbols).into_iter().flat_map(|id| call_graph::callers(app, id)))
}

pub fn calls_from(app: &Application, symbols: &[Symbol]) -> Vec<Calls> {
    grouped(app.model, members(app.model, symbols).into_iter().flat_map(|id| call_graph::callees(app, id).0))
}

fn grouped(model: &Model, edges: impl Iterator<Item = Edge>) -> Vec<Calls> {
    let mut groups = IndexMap::new();
    for edge in edges {
        let other = match edge.node {
            Node::Symbol(symbol) => Item::of(model, symbol),
            Node::TopLevel(document, span) => Some(Item::of_statements(model, document, span)),
        };
        let Some(other) = other else { continue };
        let key = (other.location.file.path.clone(), other.location.range.start);
        let calls = groups.entry(key).or_insert(Calls { other, places: Vec::new() });
        calls.places.extend(edge.places.iter().map(|&(document, at)| Location::in_document(model, document, at)));
    }
    groups.into_values().collect()
}

/// A member stands for its type.
pub fn types(model: &Model, symbols: &[Symbol]) -> Vec<Item> {
    items(model, symbols.iter().filter_map(|&symbol| type_of(symbol)).map(Symbol::Type))
}

pub fn supertypes(model: &Model, symbols: &[Symbol]) -> Vec<Item> {
    let types = symbols.iter().filter_map(|&symbol| type_of(symbol));
    items(model, types.flat_map(|id| direct_bases(model, Symbol::Type(id))))
}

pub fn subtypes(model: &Model, symbols: &[Symbol]) -> Vec<Item> {
    let types: Vec<_> = symbols.iter().filter_map(|&symbol| type_of(symbol)).collect();
    let direct = inheritance_tree(model, &types).into_iter().filter(|line| line.depth == 1);
    items(model, direct.map(|line| Symbol::Type(line.item)))
}

fn items(model: &Model, symbols: impl Iterator<Item = Symbol>) -> Vec<Item> {
    let mut items: Vec<Item> = symbols.filter_map(|symbol| Item::of(model, symbol)).collect();
    let mut seen = HashSet::default();
    items.retain(|it| seen.insert((it.location.file.path.clone(), it.location.range.start)));
    items
}
