//! Trees of bases, of derived types and of overrides.

use std::hash::Hash;

use indexmap::IndexMap;

use super::source_of;
use crate::model::index::TypeId;
use crate::model::{MemberId, Model, Symbol};

/// Depth first, with each node's depth. A node that several routes reach stands only on the shortest.
fn tree<T: Copy + Eq + Hash>(root: T, children_of: impl Fn(T) -> Vec<T>) -> Vec<(usize, T)> {
    // Breadth first, so each node's children are a run of the map.
    let mut nodes = IndexMap::from([(root, 0..0)]);
    let mut next = 0;
    while let Some((&node, _)) = nodes.get_index(next) {
        let first = nodes.len();
        for child in children_of(node) {
            nodes.entry(child).or_insert(0..0);
        }
        nodes[next] = first..nodes.len();
        next += 1;
    }
    let (mut stack, mut lines) = (vec![(0, 0)], Vec::new());
    while let Some((depth, (&node, children))) = stack.pop().and_then(|(depth, at)| Some((depth, nodes.get_index(at)?)))
    {
        lines.push((depth, node));
        stack.extend(children.clone().rev().map(|child| (depth + 1, child)));
    }
    lines
}

/// A file that two projects compile gives two nodes in one place. The second stays only to hold its children.
fn without_repeats<T: Copy, P: Eq + Hash>(mut lines: Vec<(usize, T)>, place: impl Fn(T) -> P) -> Vec<(usize, T)> {
    let mut seen = crate::base::HashSet::default();
    let has_children: Vec<bool> =
        (0..lines.len()).map(|at| lines.get(at + 1).is_some_and(|next| next.0 > lines[at].0)).collect();
    let mut has_children = has_children.into_iter();
    lines.retain(|&(_, node)| seen.insert(place(node)) | (has_children.next() == Some(true)));
    lines
}

pub fn inheritance_tree(model: &Model, roots: &[TypeId]) -> Vec<(usize, TypeId)> {
    let children_of = |id| {
        let mut derived = model.derived_types(id);
        derived.retain(|&child| model.authored_parts(child).next().is_some() || !model.derived_types(child).is_empty());
        derived
    };
    trees(roots, children_of, |id| source_of(model, Symbol::Type(id)).ok_or(id))
}

pub fn override_tree(model: &Model, roots: &[MemberId]) -> Vec<(usize, MemberId)> {
    trees(roots, |id| model.overriders(id), |id| source_of(model, Symbol::Member(id)).ok_or(id))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Base {
    Known(Symbol),
    /// By its position among the missing bases of that type.
    Missing(TypeId, usize),
}

/// The types that a type lists, or the members that a member directly overrides or implements.
pub fn direct_bases(model: &Model, symbol: Symbol) -> Vec<Symbol> {
    match symbol {
        Symbol::Namespace(_) => Vec::new(),
        Symbol::Type(id) => {
            let bases = model.bases(id);
            bases.class.iter().chain(&bases.interfaces).filter_map(|base| base.id()).map(Symbol::Type).collect()
        }
        Symbol::Member(id) => {
            model.overridden(id).into_iter().chain(model.implemented(id)).map(Symbol::Member).collect()
        }
    }
}

/// The symbol, then everything above it.
pub fn base_tree(model: &Model, root: Symbol) -> Vec<(usize, Base)> {
    tree(Base::Known(root), |node| {
        let Base::Known(symbol) = node else { return Vec::new() };
        let mut bases: Vec<Base> = direct_bases(model, symbol).into_iter().map(Base::Known).collect();
        if let Symbol::Type(id) = symbol {
            bases.extend((0..model.bases(id).missing.len()).map(|at| Base::Missing(id, at)));
        }
        bases
    })
}

/// One tree for each place that holds a root; its copies in other projects bring their children to it.
fn trees<T: Copy + Eq + Hash, P: Eq + Hash>(
    roots: &[T],
    children_of: impl Fn(T) -> Vec<T>,
    place: impl Fn(T) -> P,
) -> Vec<(usize, T)> {
    let mut copies: IndexMap<P, Vec<T>> = IndexMap::new();
    roots.iter().for_each(|&root| copies.entry(place(root)).or_default().push(root));
    let tree_of = |copies: &Vec<T>| {
        let children = |node| {
            if node == copies[0] {
                copies.iter().flat_map(|&copy| children_of(copy)).collect()
            } else {
                children_of(node)
            }
        };
        without_repeats(tree(copies[0], children), &place)
    };
    copies.values().flat_map(tree_of).collect()
}
