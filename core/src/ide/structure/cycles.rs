//! Groups of projects, namespaces or types that all depend on one another, each with one cycle to show for it.

use std::hash::Hash;

use super::dependencies::{Link, Links, TypeGraph, by_namespace};
use super::tangles::{Edge, tangles};
use crate::base::Name;
use crate::ide::references::Search;
use crate::ide::{Scope, project_graph};
use crate::model::index::{AssemblyId, TypeId};
use crate::workspace::Snapshot;

#[derive(Clone, Copy)]
pub enum Level {
    Projects,
    Namespaces,
    Types,
}

#[derive(Clone, Copy)]
pub enum Member {
    Project(AssemblyId),
    Namespace(Name),
    Type(TypeId),
}

pub struct Cycle {
    /// All that depend on one another, which may be more than the steps pass.
    pub members: Vec<Member>,
    /// The shortest cycle that begins with the step that has the fewest uses, and so is the easiest to remove.
    pub steps: Vec<Step>,
}

pub struct Step {
    pub from: Member,
    pub to: Member,
    /// `None` between projects, where a reference is the dependency.
    pub link: Option<Link>,
}

/// Those with a step that starts within the scope, largest first.
pub fn cycles(snapshot: &Snapshot, scope: &Scope, level: Level) -> Vec<Cycle> {
    let between_types = || TypeGraph::new(&Search::of(snapshot), &scope.documents(snapshot)).links;
    match level {
        Level::Projects => of_projects(snapshot, scope),
        Level::Namespaces => of_code(by_namespace(&snapshot.model, between_types()), Member::Namespace),
        Level::Types => of_code(between_types(), Member::Type),
    }
}

fn of_code<N: Copy + Eq + Hash>(mut links: Links<N>, member: fn(N) -> Member) -> Vec<Cycle> {
    links.retain(|(from, to), _| from != to);
    let edge =
        |(&(from, to), link): (&(N, N), &Link)| Edge { from, to, weight: link.uses, is_in_scope: link.is_in_scope };
    let edges: Vec<Edge<N>> = links.iter().map(edge).collect();
    among(&edges, member, |at| Some(links[at]))
}

fn of_projects(snapshot: &Snapshot, scope: &Scope) -> Vec<Cycle> {
    let chosen = scope.project_ids(snapshot);
    let mut edges = Vec::new();
    for node in project_graph(snapshot, None) {
        let is_in_scope = chosen.contains(&node.id);
        edges.extend(node.dependencies().map(|to| Edge { from: node.id, to, weight: 1, is_in_scope }));
    }
    among(&edges, Member::Project, |_| None)
}

fn among<N: Copy + Eq + Hash>(
    edges: &[Edge<N>],
    member: fn(N) -> Member,
    link_of: impl Fn(usize) -> Option<Link>,
) -> Vec<Cycle> {
    let step = |&at: &usize| Step { from: member(edges[at].from), to: member(edges[at].to), link: link_of(at) };
    let mut cycles = Vec::new();
    for tangle in tangles(edges) {
        let members = tangle.nodes.into_iter().map(member).collect();
        cycles.push(Cycle { members, steps: tangle.cycle.iter().map(step).collect() });
    }
    cycles
}
