//! What flows into and out of a run of statements, and how control enters and leaves it.
//!
//! The member becomes a graph of reads and writes, and each question is a search for a path in it.

mod expressions;
mod graph;
mod jumps;
pub mod region;
mod statements;
mod variables;

use self::graph::{Access, Builder, ENTRY, Graph, StepId};
pub use self::variables::Variable;
use super::Body;
use crate::base::{Span, interrupt};

pub struct Flow {
    /// In the order of their declarations.
    pub variables: Vec<(Variable, Facts)>,
    pub is_start_reachable: bool,
    pub is_end_reachable: bool,
    /// The jumps that leave it.
    pub exits: Vec<Span>,
    /// The jumps from outside to a label in it.
    pub entries: Vec<Span>,
    /// The outermost statements in it that no path reaches.
    pub unreachable: Vec<Span>,
}

#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub is_declared_inside: bool,
    pub is_read_inside: bool,
    pub is_written_inside: bool,
    pub is_read_outside: bool,
    pub is_written_outside: bool,
    pub flows_in: bool,
    pub flows_out: bool,
    pub is_always_assigned: bool,
    pub is_captured: bool,
}

/// `None` if the member is too large or too deeply nested.
pub fn analyze(body: &Body, region: Span) -> Option<Flow> {
    let graph = Builder::build(body, region)?;
    let reachable = graph.reach([ENTRY], |_| false);
    let live = |steps: &[StepId]| Vec::from_iter(steps.iter().copied().filter(|&step| reachable[step]));
    let (starts, ends) = (live(&graph.starts), live(&graph.ends));
    let entries = [&starts[..], &live(&graph.side_entries)].concat();
    let leaves = [&ends[..], &live(&graph.side_exits)].concat();
    let paths = Paths { graph: &graph, reachable: &reachable, entries, leaves };
    let facts = |(index, variable): (usize, &Variable)| (variable.clone(), paths.facts(index, variable, region));
    let mut variables = Vec::from_iter(graph.variables.values().enumerate().map(facts));
    variables.sort_by_cached_key(|(variable, _)| variable.declared_at);
    Some(Flow {
        variables,
        is_start_reachable: !starts.is_empty(),
        is_end_reachable: !ends.is_empty(),
        exits: in_order(&graph.exits),
        entries: in_order(&graph.entries),
        unreachable: unreachable(&graph, &reachable),
    })
}

fn in_order(spans: &[Span]) -> Vec<Span> {
    let mut spans = spans.to_vec();
    spans.sort_by_cached_key(|span| span.start);
    spans.dedup();
    spans
}

fn unreachable(graph: &Graph, reachable: &[bool]) -> Vec<Span> {
    let mut statements = graph.statements.clone();
    statements.sort_by_cached_key(|(span, _)| span.start);
    let copies = statements.chunk_by(|a, b| a.0 == b.0);
    let dead = copies.filter(|copies| copies.iter().all(|&(_, step)| !reachable[step]));
    let mut spans = Vec::from_iter(dead.map(|copies| copies[0].0));
    spans.dedup_by(|later, outer| later.end <= outer.end);
    spans
}

struct Paths<'a> {
    graph: &'a Graph,
    reachable: &'a [bool],
    /// The reachable steps at which control enters the region, and those at which it leaves without an exception.
    entries: Vec<StepId>,
    leaves: Vec<StepId>,
}

impl Paths<'_> {
    fn facts(&self, index: usize, variable: &Variable, region: Span) -> Facts {
        interrupt::check();
        let graph = self.graph;
        let touches = || variable.touches.iter();
        let is_spelled = |is_read: bool, is_inside: bool| {
            let mut spelled = touches().filter(|touch| region::holds(region, touch.at) == is_inside);
            spelled.any(|touch| (touch.access == Access::Read) == is_read)
        };
        let is_declared_inside = variable.declared_at.is_some_and(|at| region::holds(region, at));
        let caller_reads = variable.is_shared && !is_declared_inside;
        let mut facts = Facts {
            is_declared_inside,
            is_read_inside: is_spelled(true, true),
            is_written_inside: is_spelled(false, true),
            is_read_outside: is_spelled(true, false) || caller_reads,
            is_written_outside: is_spelled(false, false) || variable.is_given,
            is_captured: variable.is_captured,
            ..Facts::default()
        };
        if !touches().any(|touch| touch.is_inside) {
            return facts;
        }
        let overwrites = |step: StepId| graph.steps[step].assigns == Some(index);
        let is_read = |reached: &[bool], is_inside: bool| {
            touches().any(|touch| touch.access == Access::Read && touch.is_inside == is_inside && reached[touch.step])
        };
        let unassigned = graph.reach(self.entries.iter().copied(), overwrites);
        facts.flows_in = !facts.is_declared_inside && is_read(&unassigned, true);
        facts.is_always_assigned =
            facts.is_written_inside && !self.leaves.is_empty() && !self.leaves.iter().any(|&step| unassigned[step]);

        let writes = touches().filter(|it| it.access != Access::Read && it.is_inside && self.reachable[it.step]);
        let writes = Vec::from_iter(writes.map(|touch| touch.step));
        let holding = graph.reach(writes.iter().flat_map(|&step| graph.steps[step].next.iter().copied()), overwrites);
        // A loop around the region carries the value out and back in.
        let comes_back = facts.flows_in && self.entries.iter().any(|&step| holding[step]);
        facts.flows_out = is_read(&holding, false) || comes_back || caller_reads && !writes.is_empty();
        facts
    }
}
