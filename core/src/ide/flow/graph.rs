//! The graph, and the state of the walk that builds it.

use indexmap::IndexMap;
use smallvec::SmallVec;

use super::jumps::Frame;
use super::region;
use super::variables::{Key, Variable};
use crate::base::{HashMap, Span, limits};
use crate::ide::Body;
use crate::lang::csharp::syntax::tree::{Node, NodeKind, Role};

pub type StepId = usize;
pub const ENTRY: StepId = 0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
    /// Of a part of a struct, which keeps the rest of its value.
    PartialWrite,
}

#[derive(Default)]
pub struct Step {
    pub next: SmallVec<[StepId; 2]>,
    /// The index of the variable whose whole value it replaces.
    pub assigns: Option<usize>,
}

/// Code that runs from several places is in it several times, so the region may have several starts and ends.
#[derive(Default)]
pub struct Graph {
    pub steps: Vec<Step>,
    pub variables: IndexMap<Key, Variable>,
    pub starts: Vec<StepId>,
    pub ends: Vec<StepId>,
    pub side_entries: Vec<StepId>,
    pub side_exits: Vec<StepId>,
    pub entries: Vec<Span>,
    pub exits: Vec<Span>,
    /// Those of the region, each with its first step.
    pub statements: Vec<(Span, StepId)>,
}

impl Graph {
    /// For each step, whether a path leads to it from `from` that passes no step which `blocks`.
    pub fn reach(&self, from: impl IntoIterator<Item = StepId>, blocks: impl Fn(StepId) -> bool) -> Vec<bool> {
        let (mut reached, mut pending) = (vec![false; self.steps.len()], Vec::from_iter(from));
        while let Some(step) = pending.pop() {
            if !blocks(step) && !std::mem::replace(&mut reached[step], true) {
                pending.extend(&self.steps[step].next);
            }
        }
        reached
    }
}

pub struct Builder<'t> {
    pub body: &'t Body<'t>,
    pub region: Span,
    pub graph: Graph,
    /// The last step so far. In dead code it is one that nothing leads to.
    pub at: StepId,
    /// Where an exception goes.
    pub handler: Option<StepId>,
    pub frames: Vec<Frame<'t>>,
    /// The innermost lambda, local function or query.
    pub closure: Option<Span>,
    /// By where their names are declared.
    pub local_functions: HashMap<u32, Node<'t>>,
    /// The local functions being walked, which are not entered again.
    pub running: Vec<Node<'t>>,
    /// In a local function that the region calls.
    pub is_called_from_inside: bool,
    depth: usize,
    is_too_large: bool,
}

impl<'t> Builder<'t> {
    pub fn build(body: &'t Body<'t>, region: Span) -> Option<Graph> {
        let root = body.tree.root();
        let functions = root.descendants().filter(|node| node.kind() == NodeKind::LocalFunction);
        let named = functions.filter_map(|node| Some((node.child(Role::Name)?.span().start, node)));
        let mut builder = Builder {
            body,
            region,
            graph: Graph { steps: vec![Step::default()], ..Graph::default() },
            at: ENTRY,
            handler: None,
            frames: Vec::new(),
            closure: None,
            local_functions: named.collect(),
            running: Vec::new(),
            is_called_from_inside: false,
            depth: 0,
            is_too_large: false,
        };
        builder.declare_this();
        builder.returning(None, |this| this.visit(root));
        (!builder.is_too_large).then_some(builder.graph)
    }

    /// A step that nothing leads to yet.
    pub fn fresh(&mut self) -> StepId {
        self.graph.steps.push(Step::default());
        self.graph.steps.len() - 1
    }

    pub fn link(&mut self, from: StepId, to: StepId) {
        self.graph.steps[from].next.push(to);
    }

    pub fn flow_to(&mut self, step: StepId) {
        self.link(self.at, step);
        self.at = step;
    }

    pub fn join(&mut self, steps: &[StepId]) -> StepId {
        let joined = self.fresh();
        steps.iter().for_each(|&step| self.link(step, joined));
        joined
    }

    pub fn advance(&mut self) -> StepId {
        self.at = self.join(&[self.at]);
        self.at
    }

    pub fn stop(&mut self) {
        self.at = self.fresh();
    }

    /// Walks `node` from `step`, and gives the step that it ends at.
    pub fn branch(&mut self, step: StepId, node: Option<Node<'t>>) -> StepId {
        self.at = step;
        node.into_iter().for_each(|node| self.visit(node));
        self.at
    }

    /// Code that may or may not run.
    pub fn optional(&mut self, walk: impl FnOnce(&mut Self)) {
        let before = self.at;
        walk(self);
        self.at = self.join(&[before, self.at]);
    }

    /// Every recursion passes through here.
    pub fn bounded<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.is_too_large |= self.depth >= limits::EXPRESSION_NESTING || self.graph.steps.len() > limits::FLOW_STEPS;
        if self.is_too_large {
            return None;
        }
        self.depth += 1;
        let result = walk(self);
        self.depth -= 1;
        Some(result)
    }

    pub fn visit(&mut self, node: Node<'t>) {
        self.bounded(|this| if region::can_bound(node) { this.marked(node) } else { this.expression(node) });
    }

    pub fn visit_children(&mut self, node: Node<'t>) {
        node.children_and_tokens().for_each(|child| self.visit(child));
    }

    /// A statement, with the marks of the region's bounds around it.
    fn marked(&mut self, node: Node<'t>) {
        let (span, region) = (node.span(), self.region);
        let is_inside = region::covers(region, span);
        let is_nested = |outer: Node| region::can_bound(outer) && region::covers(region, outer.span());
        let is_outermost = is_inside && !node.ancestors().any(is_nested);
        if is_outermost && span.start == region.start {
            let start = self.advance();
            self.graph.starts.push(start);
        }
        if is_inside && !matches!(node.kind(), NodeKind::LocalFunction | NodeKind::Labeled) {
            self.graph.statements.push((span, self.at));
        }
        self.statement(node);
        if is_outermost && span.end == region.end {
            let end = self.advance();
            self.graph.ends.push(end);
        }
    }
}
