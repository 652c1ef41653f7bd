//! The strongly connected components of a graph, each with one of its cycles.

use std::cmp::Reverse;
use std::hash::Hash;

use indexmap::IndexSet;
use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graph::{DiGraph, NodeIndex};

pub struct Edge<N> {
    pub from: N,
    pub to: N,
    pub weight: usize,
    pub is_in_scope: bool,
}

pub struct Tangle<N> {
    pub nodes: Vec<N>,
    /// Indices of edges: the shortest cycle that begins with the component's lightest edge within the scope.
    pub cycle: Vec<usize>,
}

/// Those with an edge within the scope, largest first.
pub fn tangles<N: Copy + Eq + Hash>(edges: &[Edge<N>]) -> Vec<Tangle<N>> {
    let nodes: IndexSet<N> = edges.iter().flat_map(|edge| [edge.from, edge.to]).collect();
    let index = |node: N| NodeIndex::new(nodes.get_index_of(&node).unwrap_or_default());
    let graph: DiGraph<(), ()> = DiGraph::from_edges(edges.iter().map(|edge| (index(edge.from), index(edge.to))));
    // Unlike Tarjan's algorithm, this one does not recurse.
    let mut components = kosaraju_scc(&graph);
    let mut component_of = vec![0; nodes.len()];
    for (at, component) in components.iter_mut().enumerate() {
        component.sort();
        for node in component {
            component_of[node.index()] = at;
        }
    }

    let mut lightest: Vec<Option<usize>> = vec![None; components.len()];
    for (at, edge) in edges.iter().enumerate().filter(|(_, edge)| edge.is_in_scope) {
        let component = component_of[index(edge.from).index()];
        let is_lighter = lightest[component].is_none_or(|other| edge.weight < edges[other].weight);
        if is_lighter && component == component_of[index(edge.to).index()] {
            lightest[component] = Some(at);
        }
    }

    let mut tangles = Vec::new();
    for (component, first) in components.into_iter().zip(lightest) {
        let Some(first) = first else { continue };
        let Edge { from, to, .. } = edges[first];
        let Some((_, way_back)) = astar(&graph, index(to), |node| node == index(from), |_| 1usize, |_| 0) else {
            continue;
        };
        let mut cycle = vec![first];
        cycle.extend(way_back.windows(2).filter_map(|pair| graph.find_edge(pair[0], pair[1])).map(|edge| edge.index()));
        tangles.push(Tangle { nodes: component.iter().map(|node| nodes[node.index()]).collect(), cycle });
    }
    tangles.sort_by_key(|tangle| (Reverse(tangle.nodes.len()), tangle.cycle[0]));
    tangles
}
