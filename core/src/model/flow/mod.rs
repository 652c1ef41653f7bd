//! The control-flow graph of a bound body: what is reachable (C# specification 13.2), and what is definitely assigned
//! (9.4).
//!
//! A *step* does at most one thing, such as reading one variable, and every question is a search for a path between
//! steps. In `int x; if (a) x = 1; Use(x);`, `x` is not definitely assigned, since a path leads from the entry to its
//! read without passing a step that assigns it.
//!
//! A statement's constant condition has no edge to its other branch. Code that runs from several places, which is a `finally` block
//! or a local function, is in the graph once for each.

mod assignment;
mod builder;
mod expressions;
mod jumps;
mod statements;
mod variables;

use smallvec::SmallVec;

pub use self::assignment::Demand;
use self::builder::Builder;
pub use self::variables::{Access, Touch, Variable};
use super::BoundBody;
use super::tree::{Node, NodeKind};
use crate::base::{Span, interrupt};

pub type StepId = usize;
pub const ENTRY: StepId = 0;

#[derive(Default)]
struct Step {
    next: SmallVec<[StepId; 2]>,
    effect: Effect,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Effect {
    #[default]
    None,
    /// It replaces the whole value of the variable with this index.
    Assigns(usize),
    /// The compiler may know that it is never taken: by a constant that we cannot see, or by a switch that is exhaustive.
    Doubtful,
    /// It is never taken, so no value flows this way, but what follows counts as reachable all the same. Reachability
    /// does not look inside an expression: at `true || a`, at `a ?? throw b`, or at a local function that never ends.
    Bypass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reachability {
    Reachable,
    Unreachable,
    Unknown,
}

/// One copy of a statement, or of an expression body.
pub struct StatementSteps {
    pub span: Span,
    pub kind: NodeKind,
    pub start: StepId,
    pub end: StepId,
}

/// One copy of a `break`, a `continue`, a `goto` or a `return`.
pub struct JumpSteps {
    pub span: Span,
    /// The statement, label or function that it leads to; `None` for the end of the member.
    pub destination: Option<Span>,
    /// The `finally` blocks on its way, from the innermost, each with the step before it.
    pub finally_blocks: Vec<(Span, StepId)>,
    /// The step before it arrives.
    pub last: StepId,
}

/// A place that calls a local function.
pub struct CallSite {
    pub at: u32,
    /// The index of the call that led here, if this stands in a local function itself.
    pub outer: Option<usize>,
}

#[derive(Default)]
pub struct FlowGraph {
    steps: Vec<Step>,
    pub variables: Vec<Variable>,
    pub statements: Vec<StatementSteps>,
    pub jumps: Vec<JumpSteps>,
    pub calls: Vec<CallSite>,
    pub local_functions: Vec<Span>,
}

/// A set of steps.
pub struct Steps(Vec<bool>);

impl Steps {
    pub fn contains(&self, step: StepId) -> bool {
        self.0[step]
    }
}

impl FlowGraph {
    /// Of the tree's root, or of one block in it. `None` past [`FLOW_STEPS`](crate::base::limits::FLOW_STEPS).
    pub fn of<'t>(body: &'t BoundBody<'t>, root: Node<'t>) -> Option<FlowGraph> {
        Builder::build(body, root)
    }

    /// The steps that a path leads to from `from`, if it passes no step that `blocks`.
    fn search(&self, from: impl IntoIterator<Item = StepId>, blocks: impl Fn(Effect) -> bool) -> Steps {
        interrupt::check();
        let mut reached = vec![false; self.steps.len()];
        let mut pending = Vec::from_iter(from);
        while let Some(step) = pending.pop() {
            if !reached[step] && !blocks(self.steps[step].effect) {
                reached[step] = true;
                pending.extend(&self.steps[step].next);
            }
        }
        Steps(reached)
    }

    /// Those that control may reach.
    pub fn reachable(&self) -> Steps {
        self.search([ENTRY], |_| false)
    }

    /// Those that it reaches whatever the compiler knows beyond us.
    pub fn surely_reachable(&self) -> Steps {
        self.search([ENTRY], |effect| effect == Effect::Doubtful)
    }

    /// Whether control can run off the end of a statement.
    pub fn end_of(&self, statement: Node) -> Reachability {
        let ends_within =
            |steps: Steps| self.statements.iter().any(|copy| copy.span == statement.span() && steps.contains(copy.end));
        if ends_within(self.surely_reachable()) {
            Reachability::Reachable
        } else if ends_within(self.reachable()) {
            Reachability::Unknown
        } else {
            Reachability::Unreachable
        }
    }

    /// The steps at which a variable may still have the value that it had at one of `from`. Where that is the entry, it is
    /// definitely assigned at all the others.
    pub fn unassigned_since(&self, variable: usize, from: impl IntoIterator<Item = StepId>) -> Steps {
        self.search(from, |effect| effect == Effect::Assigns(variable) || effect == Effect::Bypass)
    }

    pub fn successors(&self, step: StepId) -> &[StepId] {
        &self.steps[step].next
    }
}
