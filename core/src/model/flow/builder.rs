//! The state of the walk that builds a graph.

use super::jumps::Frame;
use super::variables::VariableKey;
use super::{ENTRY, Effect, FlowGraph, StatementSteps, Step, StepId};
use crate::base::{HashMap, Span, interrupt, limits};
use crate::model::BoundBody;
use crate::model::tree::{Node, NodeId, NodeKind, Role};

pub struct Builder<'t> {
    pub body: &'t BoundBody<'t>,
    pub graph: FlowGraph,
    /// The last step so far. In dead code it is one that nothing leads to.
    pub at: StepId,
    /// Where an exception goes.
    pub handler: Option<StepId>,
    /// The statements around this point that a jump may lead to, or through.
    pub frames: Vec<Frame<'t>>,
    /// The step of each labeled statement, in the latest copy of its block.
    pub label_steps: HashMap<NodeId, StepId>,
    /// The innermost lambda, local function or query.
    pub closure: Option<Span>,
    /// Indices into the graph's variables.
    pub variable_indices: HashMap<VariableKey, usize>,
    /// By where their names are declared.
    pub local_functions: HashMap<u32, Node<'t>>,
    /// The local functions being walked, which are not entered again.
    pub running: Vec<Node<'t>>,
    /// The call through which the innermost of them was entered.
    pub call: Option<usize>,
    depth: usize,
    is_too_large: bool,
}

impl<'t> Builder<'t> {
    pub fn build(body: &'t BoundBody<'t>, root: Node<'t>) -> Option<FlowGraph> {
        let functions = root.descendants().filter(|node| node.kind() == NodeKind::LocalFunction);
        let mut builder = Builder {
            body,
            graph: FlowGraph { steps: vec![Step::default()], ..FlowGraph::default() },
            at: ENTRY,
            handler: None,
            frames: Vec::new(),
            label_steps: HashMap::default(),
            closure: None,
            variable_indices: HashMap::default(),
            local_functions: functions.map(|function| (function.part(Role::Name).start(), function)).collect(),
            running: Vec::new(),
            call: None,
            depth: 0,
            is_too_large: false,
        };
        builder.graph.local_functions.extend(builder.local_functions.values().map(|function| function.span()));
        builder.declare_this();
        builder.returning(None, |this| this.visit(root));
        if builder.is_too_large { None } else { Some(builder.graph) }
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

    /// A new step that all of these lead to.
    pub fn join(&mut self, steps: &[StepId]) -> StepId {
        let joined = self.fresh();
        for &step in steps {
            self.link(step, joined);
        }
        joined
    }

    /// A new step after `step`.
    pub fn after(&mut self, step: StepId, effect: Effect) -> StepId {
        let next = self.join(&[step]);
        self.graph.steps[next].effect = effect;
        next
    }

    pub fn advance(&mut self) -> StepId {
        self.at = self.join(&[self.at]);
        self.at
    }

    /// What follows is dead.
    pub fn stop(&mut self) {
        self.at = self.fresh();
    }

    /// Walks `node` from `step`, and gives the step that it ends at.
    pub fn visit_from(&mut self, step: StepId, node: Node<'t>) -> StepId {
        self.at = step;
        self.visit(node);
        self.at
    }

    /// Code that may or may not run.
    pub fn optional(&mut self, walk: impl FnOnce(&mut Self)) {
        let before = self.at;
        walk(self);
        self.at = self.join(&[before, self.at]);
    }

    pub fn visit(&mut self, node: Node<'t>) {
        interrupt::check();
        // The tree's depth is bounded, but a chain of local functions that call one another is not.
        self.is_too_large |= self.depth > 2 * limits::EXPRESSION_NESTING || self.graph.steps.len() > limits::FLOW_STEPS;
        if self.is_too_large {
            return;
        }
        self.depth += 1;
        if node.is_statement() || node.kind() == NodeKind::Arrow {
            let start = self.advance();
            self.statement(node);
            self.end_statement(node, start);
        } else {
            self.expression(node);
        }
        self.depth -= 1;
    }

    pub fn end_statement(&mut self, node: Node, start: StepId) {
        let end = self.advance();
        self.graph.statements.push(StatementSteps { span: node.span(), kind: node.kind(), start, end });
    }

    pub fn visit_children(&mut self, node: Node<'t>) {
        for child in node.children() {
            self.visit(child);
        }
    }
}
