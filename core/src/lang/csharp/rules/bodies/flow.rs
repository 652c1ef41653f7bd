//! What the flow graph shows: reachability (C# specification 13.2), and through `unassigned.rs` definite assignment.

use crate::base::{HashMap, Span};
use crate::decl::Primitive;
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{is_function, own_nodes};
use crate::model::flow::{FlowGraph, StepId, Steps};
use crate::model::tree::NodeKind::{
    self, Block, Declaration, Empty, Labeled, Lambda, LocalFunction, ObjectPattern, Switch, SwitchSection, Throw,
};
use crate::model::tree::{Node, Role};
use crate::model::{Owner, Ty};

impl<'a> Rules<'a> {
    pub(in super::super) fn flow(&mut self) {
        let root = self.body.tree.root();
        let has_code = root.descendants().any(|it| {
            matches!(it.kind(), Block | Declaration | ObjectPattern)
                || it.has_token("out") && it.kind() == NodeKind::Parameter
        });
        if !has_code && self.body.owner != Owner::Statements {
            return;
        }
        let Some(graph) = FlowGraph::of(self.body, root) else {
            return self.doubt(root, "a member too large for flow analysis");
        };
        let reachable = graph.surely_reachable();
        let possible = graph.reachable();
        let mut ends: HashMap<Span, Vec<StepId>> = HashMap::default();
        for statement in &graph.statements {
            ends.entry(statement.span).or_default().push(statement.end);
        }
        let ends_in = |node: Node, steps: &Steps| {
            ends.get(&node.span()).is_some_and(|all| all.iter().any(|&end| steps.contains(end)))
        };
        for node in root.descendants() {
            let last = match node.kind() {
                SwitchSection => Some(node.last()).filter(|it| it.is_statement()),
                NodeKind::Root if self.returns_exit_code(node) => {
                    node.children().filter(|it| it.kind() != LocalFunction).last()
                }
                _ if is_function(node) => node.child_of_kind(Block).filter(|_| self.must_return(node)),
                _ => continue,
            };
            match last {
                Some(last) if ends_in(last, &reachable) => self.runs_off(node),
                Some(last) if ends_in(last, &possible) && !self.is_exhaustive_within(node) => {
                    self.doubt(node, "an end that may be reachable")
                }
                None if node.kind() == SwitchSection && node.following().next().is_none() => self.runs_off(node),
                _ => {}
            }
        }
        self.definite_assignment(&graph, &ends);
        self.unreachable_code(&graph, &possible);
    }

    /// The graph leaves open whether a switch over patterns matches everything. Here all of them do.
    fn is_exhaustive_within(&self, node: Node) -> bool {
        let is_open = |it: Node| it.kind() == Switch && !self.exhaustive.contains(&it.start());
        let own_switch = node.ancestors().nth(1).filter(|_| node.kind() == SwitchSection);
        self.is_understood(node) && !node.descendants().chain(own_switch).any(is_open)
    }

    /// Top-level statements have to give a value on every path if they do on one.
    fn returns_exit_code(&self, root: Node) -> bool {
        let gives_value = |it: Node| it.kind() == NodeKind::Return && it.children().next().is_some();
        self.body.owner == Owner::Statements && own_nodes(root).any(gives_value)
    }

    fn must_return(&self, function: Node) -> bool {
        let result = self.result_of(function);
        !self.is(&result, Primitive::Void)
            && result != Ty::Unknown
            && (function.kind() == Lambda || !self.is_iterator(function))
    }

    fn runs_off(&mut self, node: Node) {
        let subject = node.ancestors().nth(1).map(|switch| switch.part(Role::Value));
        match node.kind() {
            // The compiler knows which patterns a constant matches, and judges only the case that it reaches.
            SwitchSection
                if subject
                    .is_some_and(|it| self.body.constant(it).is_some() && !self.types.is_value_type(&self.ty(it))) =>
            {
                self.doubt(node, "an end that may be reachable")
            }
            SwitchSection if node.following().next().is_none() => {
                self.error(node, "CS8070", "control falls out of this last case")
            }
            SwitchSection => self.error(node, "CS0163", "control falls through from this case to the next"),
            NodeKind::Root => {
                self.error(node.first(), "CS0161", "not every path of the top-level statements returns a value")
            }
            Lambda => self.error(
                node.token("=>").or(node.token("delegate")).unwrap_or(node),
                "CS1643",
                "not every path returns a value",
            ),
            _ => self.error(
                node.child(Role::Name).or(node.child(Role::Operator)).or(node.child(Role::Type)).unwrap_or(node),
                "CS0161",
                "not every path of {} returns a value",
            ),
        }
    }

    fn unreachable_code(&mut self, graph: &FlowGraph, possible: &Steps) {
        if graph.statements.iter().all(|statement| possible.contains(statement.start)) {
            return;
        }
        let mut is_reached: HashMap<Span, bool> = HashMap::default();
        for statement in &graph.statements {
            *is_reached.entry(statement.span).or_default() |= possible.contains(statement.start);
        }
        let lambdas = Vec::from_iter(self.body.tree.root().descendants().filter(|it| it.kind() == Lambda));
        let mut is_reported = false;
        for node in self.body.tree.root().descendants().filter(|it| it.is_statement()) {
            match is_reached.get(&node.span()) {
                Some(true) => is_reported = false,
                Some(false)
                    if !is_reported && !matches!(node.kind(), Block | Empty | Throw | LocalFunction | Labeled) =>
                {
                    let next_lambda = lambdas.get(lambdas.partition_point(|it| it.id() < node.id()));
                    if next_lambda.is_some_and(|lambda| lambda.ancestors().any(|it| Some(it) == node.parent())) {
                        self.doubt(node, "a lambda in code that is never reached");
                    }
                    self.warn(node, "CS0162", "this code is never reached");
                    is_reported = true;
                }
                _ => {}
            }
        }
    }
}
