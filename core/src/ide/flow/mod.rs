//! What flows into and out of a run of statements, and how control enters and leaves it. Each question is a search in
//! the member's [`FlowGraph`].

pub mod region;

use crate::base::{Span, interrupt};
use crate::model::BoundBody;
pub use crate::model::flow::Variable;
use crate::model::flow::{Access, ENTRY, FlowGraph, StepId, Steps, Touch};
use crate::model::tree::NodeKind;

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
    /// Definitely, where the region starts.
    pub is_assigned_before: bool,
    pub is_captured: bool,
}

/// `None` if the member is too large or too deeply nested.
pub fn analyze(body: &BoundBody, span: Span) -> Option<Flow> {
    if body.tree.exceeded.is_some() {
        return None;
    }
    let graph = FlowGraph::of(body, body.tree.root())?;
    let mut region =
        Region { graph: &graph, span, reachable: graph.reachable(), entries: Vec::new(), exits: Vec::new() };
    region.add_own_ends();
    let mut flow = Flow {
        variables: Vec::new(),
        is_start_reachable: !region.entries.is_empty(),
        is_end_reachable: !region.exits.is_empty(),
        exits: Vec::new(),
        entries: Vec::new(),
        unreachable: region.unreachable(),
    };
    region.add_jumps(&mut flow);
    for (index, variable) in graph.variables.iter().enumerate() {
        flow.variables.push((variable.clone(), region.facts(index, variable)));
    }
    flow.variables.sort_by_key(|(variable, _)| variable.declared_at);
    Some(flow)
}

struct Region<'a> {
    graph: &'a FlowGraph,
    span: Span,
    reachable: Steps,
    /// The reachable steps at which control enters it, and those at which it leaves without an exception.
    entries: Vec<StepId>,
    exits: Vec<StepId>,
}

impl Region<'_> {
    fn covers(&self, span: Span) -> bool {
        region::covers(self.span, span)
    }

    fn holds(&self, at: u32) -> bool {
        self.span.start <= at && at < self.span.end
    }

    /// The start of its first statement and the end of its last.
    fn add_own_ends(&mut self) {
        let inside = Vec::from_iter(self.graph.statements.iter().filter(|statement| self.covers(statement.span)));
        // In `if (a) b();`, two statements end together. The outer one counts.
        let ending = inside.iter().filter(|statement| statement.span.end == self.span.end);
        let last = ending.map(|statement| statement.span).min_by_key(|span| span.start);
        for statement in inside {
            if statement.span.start == self.span.start && self.reachable.contains(statement.start) {
                self.entries.push(statement.start);
            }
            if Some(statement.span) == last && self.reachable.contains(statement.end) {
                self.exits.push(statement.end);
            }
        }
    }

    fn add_jumps(&mut self, flow: &mut Flow) {
        for jump in &self.graph.jumps {
            let starts_inside = self.covers(jump.span);
            let ends_inside = jump.destination.is_some_and(|destination| self.covers(destination));
            if starts_inside && !ends_inside {
                flow.exits.push(jump.span);
                // It has left once it comes to a `finally` block outside.
                let outside = jump.finally_blocks.iter().find(|(block, _)| !self.covers(*block));
                self.exits.push(outside.map_or(jump.last, |&(_, before)| before));
            } else if ends_inside && !starts_inside {
                flow.entries.push(jump.span);
                self.entries.push(jump.last);
            }
        }
        for steps in [&mut self.entries, &mut self.exits] {
            steps.retain(|&step| self.reachable.contains(step));
        }
        for spans in [&mut flow.entries, &mut flow.exits] {
            spans.sort_by_key(|span| span.start);
            spans.dedup();
        }
    }

    fn unreachable(&self) -> Vec<Span> {
        let mut statements = Vec::from_iter(self.graph.statements.iter().filter(|statement| {
            self.covers(statement.span) && !matches!(statement.kind, NodeKind::LocalFunction | NodeKind::Labeled)
        }));
        statements.sort_by_key(|statement| statement.span.start);
        let mut spans: Vec<Span> = Vec::new();
        for copies in statements.chunk_by(|a, b| a.span == b.span) {
            let is_dead = copies.iter().all(|copy| !self.reachable.contains(copy.start));
            let is_nested = spans.last().is_some_and(|outer| copies[0].span.end <= outer.end);
            if is_dead && !is_nested {
                spans.push(copies[0].span);
            }
        }
        spans
    }

    /// Whether it stands in the region, or the region calls the local function that it stands in.
    fn runs_inside(&self, touch: &Touch) -> bool {
        let calls = &self.graph.calls;
        let mut callers = std::iter::successors(touch.call, |&call| calls[call].outer);
        self.holds(touch.at) || callers.any(|call| self.holds(calls[call].at))
    }

    fn facts(&self, index: usize, variable: &Variable) -> Facts {
        interrupt::check();
        let is_declared_inside = variable.declared_at.is_some_and(|at| self.holds(at));
        let caller_reads = variable.is_shared && !is_declared_inside;
        let mut facts = Facts {
            is_declared_inside,
            is_read_outside: caller_reads,
            is_written_outside: variable.is_given,
            is_captured: variable.is_captured,
            ..Facts::default()
        };
        for touch in &variable.touches {
            match (touch.access, self.holds(touch.at)) {
                (Access::Read, true) => facts.is_read_inside = true,
                (Access::Read, false) => facts.is_read_outside = true,
                (_, true) => facts.is_written_inside = true,
                (_, false) => facts.is_written_outside = true,
            }
        }
        let (inside, outside): (Vec<&Touch>, Vec<&Touch>) =
            variable.touches.iter().partition(|it| self.runs_inside(it));
        let unset = self.graph.unassigned_since(index, [ENTRY]);
        facts.is_assigned_before = variable.is_given || !self.entries.iter().any(|&step| unset.contains(step));
        if inside.is_empty() {
            return facts;
        }
        let reads_at = |touches: &[&Touch], steps: &Steps| {
            touches.iter().any(|touch| touch.access == Access::Read && steps.contains(touch.step))
        };

        let unassigned = self.graph.unassigned_since(index, self.entries.iter().copied());
        facts.flows_in = !is_declared_inside && reads_at(&inside, &unassigned);
        facts.is_always_assigned = facts.is_written_inside
            && !self.exits.is_empty()
            && !self.exits.iter().any(|&step| unassigned.contains(step));

        let writes = inside.iter().filter(|touch| touch.access != Access::Read && self.reachable.contains(touch.step));
        let after_writes = Vec::from_iter(writes.flat_map(|touch| self.graph.successors(touch.step)).copied());
        let holding = self.graph.unassigned_since(index, after_writes.iter().copied());
        // A loop around the region carries the value out and back in.
        let comes_back = facts.flows_in && self.entries.iter().any(|&step| holding.contains(step));
        facts.flows_out = reads_at(&outside, &holding) || comes_back || caller_reads && !after_writes.is_empty();
        facts
    }
}
