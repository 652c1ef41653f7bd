//! The shape of the dependencies: clusters of namespaces, hubs, isolated types, and edges against the flow.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::dependencies::{Link, Links, TypeGraph, by_namespace};
use crate::base::{HashMap, Name};
use crate::ide::Scope;
use crate::ide::references::Search;
use crate::model::index::TypeId;
use crate::workspace::Snapshot;

const MOST_HUBS: usize = 10;
/// The fewest neighbours that make a hub.
const HUB_DEGREE: usize = 3;
/// An edge is unusual where the opposite one has this many times its uses.
const AGAINST_THE_FLOW: usize = 5;
const CLUSTERING_ROUNDS: usize = 32;

/// Namespaces that use one another more than chance would have it.
#[derive(Default)]
pub struct Cluster {
    /// Largest first.
    pub namespaces: Vec<Name>,
    pub types: usize,
    /// The uses that its types make of one another.
    pub inner_uses: usize,
    /// The uses that its types make of other clusters.
    pub outer_uses: usize,
}

/// With the numbers of types that use it and that it uses.
#[derive(Clone, Copy)]
pub struct Hub {
    pub ty: TypeId,
    pub used_by: usize,
    pub uses: usize,
}

pub struct UnusualEdge {
    pub from: Name,
    pub to: Name,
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

pub fn architecture(snapshot: &Snapshot, scope: &Scope) -> Architecture {
    let model = &snapshot.model;
    let graph = TypeGraph::new(&Search::of(snapshot), &scope.documents(snapshot));

    let is_inside = |(from, to): &(TypeId, TypeId)| graph.types.contains(from) && graph.types.contains(to);
    let inside = graph.links.iter().filter(|(ends, _)| is_inside(ends)).map(|(&ends, &link)| (ends, link));
    let mut links = by_namespace(model, inside);
    let mut sizes: IndexMap<Name, usize> = IndexMap::new();
    for &id in &graph.types {
        *sizes.entry(model.index.ty(id).namespace).or_default() += 1;
    }
    sizes.sort_by_key(|name, &size| (Reverse(size), name.as_str()));
    let clusters = clusters(&sizes, &links);
    links.retain(|(from, to), _| from != to);

    let mut linked: HashMap<TypeId, Hub> = HashMap::default();
    for &(from, to) in graph.links.keys() {
        linked.entry(to).or_insert(Hub { ty: to, used_by: 0, uses: 0 }).used_by += 1;
        linked.entry(from).or_insert(Hub { ty: from, used_by: 0, uses: 0 }).uses += 1;
    }
    let mut hubs: Vec<Hub> = graph.types.iter().filter_map(|id| linked.get(id).copied()).collect();
    hubs.retain(|hub| hub.used_by + hub.uses >= HUB_DEGREE);
    hubs.sort_by_key(|hub| Reverse(hub.used_by + hub.uses));
    hubs.truncate(MOST_HUBS);
    let is_isolated = |id: &TypeId| !linked.contains_key(id) && !graph.otherwise_used.contains(id);
    let isolated = graph.types.iter().copied().filter(is_isolated).collect();
    Architecture { clusters, unusual: unusual_edges(&links), links, hubs, isolated }
}

fn unusual_edges(links: &Links<Name>) -> Vec<UnusualEdge> {
    let mut edges = Vec::new();
    for (&(from, to), &link) in links {
        if let Some(opposite) = links.get(&(to, from))
            && opposite.uses >= AGAINST_THE_FLOW * link.uses
        {
            edges.push(UnusualEdge { from, to, link, opposite_uses: opposite.uses });
        }
    }
    edges.sort_by_key(|edge| Reverse(edge.opposite_uses / edge.link.uses.max(1)));
    edges
}

/// Between two namespaces, by their indices.
struct Tie {
    from: usize,
    to: usize,
    uses: usize,
}

/// `sizes` has each namespace's number of types.
fn clusters(sizes: &IndexMap<Name, usize>, links: &Links<Name>) -> Vec<Cluster> {
    let index = |name| sizes.get_index_of(name).unwrap_or_default();
    let ties: Vec<Tie> =
        links.iter().map(|((from, to), link)| Tie { from: index(from), to: index(to), uses: link.uses }).collect();
    let labels = communities(sizes.len(), &ties);
    let mut clusters: IndexMap<usize, Cluster> = IndexMap::new();
    for ((&name, &size), &label) in sizes.iter().zip(&labels) {
        let cluster = clusters.entry(label).or_default();
        cluster.namespaces.push(name);
        cluster.types += size;
    }
    for Tie { from, to, uses } in ties {
        let cluster = &mut clusters[&labels[from]];
        if labels[from] == labels[to] {
            cluster.inner_uses += uses;
        } else {
            cluster.outer_uses += uses;
        }
    }
    let mut clusters: Vec<Cluster> = clusters.into_values().collect();
    clusters.sort_by_key(|cluster| Reverse(cluster.types));
    clusters
}

/// A label for each node, by the first phase of the Louvain method: each node in turn moves to the neighbouring group
/// that raises modularity most, until none moves. Whole numbers and a fixed order make the result the same in every host.
fn communities(count: usize, ties: &[Tie]) -> Vec<usize> {
    let mut neighbours = vec![Vec::new(); count];
    let mut degrees = vec![0i128; count];
    for &Tie { from, to, uses } in ties {
        let weight = uses as i128;
        degrees[from] += weight;
        degrees[to] += weight;
        if from != to {
            neighbours[from].push((to, weight));
            neighbours[to].push((from, weight));
        }
    }
    let total: i128 = degrees.iter().sum();
    let mut labels = Vec::from_iter(0..count);
    // By label, the sum of the group's degrees.
    let mut volumes = degrees.clone();
    for _ in 0..CLUSTERING_ROUNDS {
        let before = labels.clone();
        for node in 0..count {
            let own = labels[node];
            volumes[own] -= degrees[node];
            let mut weight_to = BTreeMap::from([(own, 0)]);
            for &(other, weight) in &neighbours[node] {
                *weight_to.entry(labels[other]).or_default() += weight;
            }
            // Where groups tie, the node stays.
            let gain =
                |&(label, weight): &(usize, i128)| (weight * total - volumes[label] * degrees[node], label == own);
            labels[node] = weight_to.into_iter().max_by_key(gain).map_or(own, |(label, _)| label);
            volumes[labels[node]] += degrees[node];
        }
        if labels == before {
            break;
        }
    }
    labels
}
