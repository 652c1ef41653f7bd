//! The shape of the dependencies: clusters of namespaces, hubs, isolated types, and edges against the flow.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::dependencies::{Link, Links, TypeGraph, by_namespace};
use crate::base::{HashMap, Name};
use crate::model::Model;
use crate::model::index::TypeId;

const HUBS: usize = 10;
/// The fewest neighbours that make a hub.
const HUB_DEGREE: usize = 3;
/// An edge is unusual where the opposite one has this many times its uses.
const AGAINST_THE_FLOW: usize = 5;
const CLUSTERING_ROUNDS: usize = 32;

pub struct Cluster {
    /// With their numbers of types, largest first.
    pub namespaces: Vec<(Name, usize)>,
    /// The uses that its types make of one another, and of other clusters.
    pub inner_uses: usize,
    pub outer_uses: usize,
}

pub struct Hub {
    pub ty: TypeId,
    pub used_by: usize,
    pub uses: usize,
}

pub struct UnusualEdge {
    pub ends: (Name, Name),
    pub link: Link,
    pub opposite_uses: usize,
}

pub struct Architecture {
    /// Largest first.
    pub clusters: Vec<Cluster>,
    /// Between different namespaces.
    pub links: Links<Name>,
    pub hubs: Vec<Hub>,
    pub unusual: Vec<UnusualEdge>,
    pub isolated: Vec<TypeId>,
}

pub fn describe(model: &Model, graph: &TypeGraph) -> Architecture {
    let is_inside = |(from, to): &(TypeId, TypeId)| graph.types.contains(from) && graph.types.contains(to);
    let inside = graph.links.iter().filter(|(ends, _)| is_inside(ends)).map(|(&ends, &link)| (ends, link));
    let mut links = by_namespace(model, inside);
    let mut sizes: IndexMap<Name, usize> = IndexMap::new();
    graph.types.iter().for_each(|&id| *sizes.entry(model.index.ty(id).namespace).or_default() += 1);
    sizes.sort_by(|a, x, b, y| (y, a.as_str()).cmp(&(x, b.as_str())));
    let clusters = clusters(&sizes, &links);
    links.retain(|(from, to), _| from != to);

    let mut degrees: HashMap<TypeId, (usize, usize)> = HashMap::default();
    for &(from, to) in graph.links.keys() {
        degrees.entry(to).or_default().0 += 1;
        degrees.entry(from).or_default().1 += 1;
    }
    let hub = |&ty: &TypeId| degrees.get(&ty).map(|&(used_by, uses)| Hub { ty, used_by, uses });
    let mut hubs: Vec<Hub> =
        graph.types.iter().filter_map(hub).filter(|it| it.used_by + it.uses >= HUB_DEGREE).collect();
    hubs.sort_by_cached_key(|hub| Reverse(hub.used_by + hub.uses));
    hubs.truncate(HUBS);
    let is_isolated = |id: &TypeId| !degrees.contains_key(id) && !graph.otherwise_used.contains(id);
    let isolated = graph.types.iter().copied().filter(is_isolated).collect();
    Architecture { clusters, unusual: unusual_edges(&links), links, hubs, isolated }
}

fn unusual_edges(links: &Links<Name>) -> Vec<UnusualEdge> {
    let against = |(&(from, to), &link): (&(Name, Name), &Link)| {
        let opposite_uses = links.get(&(to, from))?.uses;
        (opposite_uses >= AGAINST_THE_FLOW * link.uses).then_some(UnusualEdge { ends: (from, to), link, opposite_uses })
    };
    let mut edges: Vec<UnusualEdge> = links.iter().filter_map(against).collect();
    edges.sort_by_cached_key(|edge| Reverse(edge.opposite_uses / edge.link.uses.max(1)));
    edges
}

fn clusters(sizes: &IndexMap<Name, usize>, links: &Links<Name>) -> Vec<Cluster> {
    let index = |name| sizes.get_index_of(name).unwrap_or_default();
    let edges: Vec<_> = links.iter().map(|((from, to), link)| (index(from), index(to), link.uses)).collect();
    let labels = communities(sizes.len(), &edges);
    let mut clusters: IndexMap<usize, Cluster> = IndexMap::new();
    for ((&name, &size), &label) in sizes.iter().zip(&labels) {
        let empty = Cluster { namespaces: Vec::new(), inner_uses: 0, outer_uses: 0 };
        clusters.entry(label).or_insert(empty).namespaces.push((name, size));
    }
    for (from, to, uses) in edges {
        let cluster = &mut clusters[&labels[from]];
        *(if labels[from] == labels[to] { &mut cluster.inner_uses } else { &mut cluster.outer_uses }) += uses;
    }
    let mut clusters: Vec<Cluster> = clusters.into_values().collect();
    clusters.sort_by_cached_key(|cluster| Reverse(cluster.namespaces.iter().map(|(_, size)| size).sum::<usize>()));
    clusters
}

/// A label for each node. Each moves to the neighbouring group that raises modularity most, until none moves.
/// Whole numbers and a fixed order make the result the same in every host.
fn communities(count: usize, edges: &[(usize, usize, usize)]) -> Vec<usize> {
    let (mut neighbours, mut degrees) = (vec![Vec::new(); count], vec![0i128; count]);
    for &(from, to, weight) in edges {
        for (node, other) in [(from, to), (to, from)] {
            degrees[node] += weight as i128;
            neighbours[node].extend((node != other).then_some((other, weight as i128)));
        }
    }
    let (total, mut labels, mut volumes) = (degrees.iter().sum::<i128>(), Vec::from_iter(0..count), degrees.clone());
    for _ in 0..CLUSTERING_ROUNDS {
        let before = labels.clone();
        for node in 0..count {
            let own = labels[node];
            volumes[own] -= degrees[node];
            let mut ties = BTreeMap::from([(own, 0)]);
            neighbours[node].iter().for_each(|&(other, weight)| *ties.entry(labels[other]).or_default() += weight);
            let gain = |&(label, tie): &(usize, i128)| (tie * total - volumes[label] * degrees[node], label == own);
            labels[node] = ties.into_iter().max_by_key(gain).map_or(own, |(label, _)| label);
            volumes[labels[node]] += degrees[node];
        }
        if labels == before {
            break;
        }
    }
    labels
}
