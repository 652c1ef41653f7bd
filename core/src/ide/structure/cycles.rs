//! Groups of nodes that all depend on one another, each with one cycle to show for it.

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
    /// Indices of edges: the shortest cycle that begins with the group's lightest edge within the scope.
    pub cycle: Vec<usize>,
}

/// Those with an edge within the scope, largest first.
pub fn tangles<N: Copy + Eq + Hash>(edges: &[Edge<N>]) -> Vec<Tangle<N>> {
    let nodes: IndexSet<N> = edges.iter().flat_map(|edge| [edge.from, edge.to]).collect();
    let index = |node: N| NodeIndex::new(nodes.get_index_of(&node).unwrap_or_default());
    let graph: DiGraph<(), ()> = DiGraph::from_edges(edges.iter().map(|edge| (index(edge.from), index(edge.to))));
    // Unlike Tarjan's, this one does not recurse.
    let mut groups = kosaraju_scc(&graph);
    let mut group_of = vec![0; nodes.len()];
    for (at, group) in groups.iter_mut().enumerate() {
        group.sort();
        group.iter().for_each(|node| group_of[node.index()] = at);
    }
    let mut lightest: Vec<Option<usize>> = vec![None; groups.len()];
    for (at, edge) in edges.iter().enumerate().filter(|(_, edge)| edge.is_in_scope) {
        let group = group_of[index(edge.from).index()];
        let is_lighter = lightest[group].is_none_or(|other| edge.weight < edges[other].weight);
        if is_lighter && group == group_of[index(edge.to).index()] {
            lightest[group] = Some(at);
        }
    }
    let tangle = |(group, first): (Vec<NodeIndex>, Option<usize>)| {
        let Edge { from, to, .. } = edges[first?];
        let (_, back) = astar(&graph, index(to), |node| node == index(from), |_| 1usize, |_| 0)?;
        let steps = back.windows(2).filter_map(|pair| graph.find_edge(pair[0], pair[1]));
        let cycle = first.into_iter().chain(steps.map(|edge| edge.index())).collect();
        Some(Tangle { nodes: group.iter().map(|node| nodes[node.index()]).collect(), cycle })
    };
    let mut tangles: Vec<Tangle<N>> = groups.into_iter().zip(lightest).filter_map(tangle).collect();
    tangles.sort_by_cached_key(|tangle| (std::cmp::Reverse(tangle.nodes.len()), tangle.cycle[0]));
    tangles
}
