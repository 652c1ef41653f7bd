//! What the flow graph shows: definite assignment (C# specification 9.4) and reachability (13.2).

use crate::base::{HashMap, Span};
use crate::decl::{MemberKind, Modifiers, Passing, Primitive, TypeKind};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{VariableKind, function_around, is_function, is_iterator};
use crate::model::flow::{FlowGraph, StepId, Steps};
use crate::model::tree::NodeKind::*;
use crate::model::tree::NodeKind::{
    self, Arrow, Block, Declaration, Declarator, Empty, Labeled, Lambda, LocalFunction, Member, MemberDeclaration,
    ObjectPattern, Switch, SwitchSection, Throw,
};
use crate::model::tree::{Node, Role};
use crate::model::{self, Owner, Ty};

/// What a variable needs before it is read.
#[derive(PartialEq)]
enum Assigning {
    Needed,
    /// A struct with no fields is assigned from the start.
    Needless,
    Unknown,
}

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
                _ if is_function(node) => node.child_of_kind(Block).filter(|_| self.must_return(node)),
                _ => continue,
            };
            match last {
                Some(last) if ends_in(last, &reachable) => self.runs_off(node),
                Some(last) if ends_in(last, &possible) && !self.is_exhaustive_within(node) => {
                    self.doubt(node, "an end that may be reachable")
                }
                None if node.kind() == SwitchSection && node.parent().is_some_and(|body| body.last() == node) => {
                    self.runs_off(node)
                }
                _ => {}
            }
        }
        for (index, variable) in graph.variables.iter().enumerate() {
            if let Some(declaration) = variable.declared_at.and_then(|at| self.declared.get(&at).copied()) {
                self.definite_assignment(&graph, index, declaration, &ends);
            }
        }
        self.unreachable_code(&graph, &possible);
    }

    /// The graph leaves open whether a switch over patterns matches everything. Here all of them do.
    fn is_exhaustive_within(&self, node: Node) -> bool {
        let is_open = |it: Node| it.kind() == Switch && !self.exhaustive.contains(&it.start());
        let own_switch = node.ancestors().nth(1).filter(|_| node.kind() == SwitchSection);
        self.is_understood(node) && !node.descendants().chain(own_switch).any(is_open)
    }

    fn must_return(&self, function: Node) -> bool {
        let result = self.result_of(function);
        !self.is(&result, Primitive::Void)
            && result != Ty::Unknown
            && (function.kind() == Lambda || !is_iterator(function))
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
            SwitchSection if node.parent().is_some_and(|body| body.last() == node) => {
                self.error(node, "CS8070", "control falls out of this last case")
            }
            SwitchSection => self.error(node, "CS0163", "control falls through from this case to the next"),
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

    fn assigning(&self, ty: &Ty, depth: usize) -> Assigning {
        let model = self.model;
        let fields: Vec<Ty> = match ty {
            _ if ty.is_opaque() || depth > 8 => return Assigning::Unknown,
            Ty::Tuple(elements, _) => elements.to_vec(),
            Ty::Named(id, _) if self.types.is_value_type(ty) && self.types.constant_type(ty).is_none() => {
                let entry = model.index.ty(*id);
                if entry.in_library.is_some() {
                    // The compiler ignores the hidden references in a struct of an assembly, and we do not see its fields.
                    let holds_numbers =
                        ["Nullable", "DateTime", "DateTimeOffset", "TimeSpan", "Guid", "Span", "ReadOnlySpan"]
                            .contains(&entry.name.as_str());
                    return if holds_numbers { Assigning::Needed } else { Assigning::Unknown };
                }
                let has_buffer = self.stored_members(*id).any(|it| model.modifiers(it).contains(Modifiers::FIXED));
                if has_buffer
                    || entry.modifiers.contains(Modifiers::PARTIAL)
                    || model.type_decl(*id).parameters.is_some() && entry.kind == TypeKind::Struct
                {
                    return Assigning::Unknown;
                }
                self.stored_members(*id).map(|field| model.signature(field).ty.seen_through(ty)).collect()
            }
            _ => return Assigning::Needed,
        };
        let all = Vec::from_iter(fields.iter().map(|field| self.assigning(field, depth + 1)));
        [Assigning::Needed, Assigning::Unknown].into_iter().find(|it| all.contains(it)).unwrap_or(Assigning::Needless)
    }

    fn definite_assignment(
        &mut self,
        graph: &FlowGraph,
        index: usize,
        declaration: Node<'a>,
        ends: &HashMap<Span, Vec<StepId>>,
    ) {
        let variable = &graph.variables[index];
        let is_out = self.variable_kind(declaration) == Some(VariableKind::Parameter(Passing::Out));
        let parent = declaration.parent().unwrap_or(declaration);
        // Most are assigned where they are declared, and only a jump or a function could come between.
        let is_plain = parent.kind() == Declarator
            && parent.initial_value().is_some()
            && !variable.is_captured
            && variable.touches.first().is_some_and(|it| it.at == declaration.start())
            && graph.jumps.is_empty();
        let is_given = matches!(
            self.variable_kind(declaration),
            Some(VariableKind::Parameter(_) | VariableKind::Range | VariableKind::Constant)
        );
        if is_plain || is_given && !is_out {
            return;
        }
        let unassigned = graph.surely_unassigned(index);
        let mut faults = Vec::new();
        for touch in
            variable.touches.iter().filter(|it| it.access == model::flow::Access::Read && unassigned.contains(it.step))
        {
            let outermost = std::iter::successors(touch.call, |&call| graph.calls[call].outer).last();
            let at = outermost.map_or(touch.at, |call| graph.calls[call].at);
            // A local function is walked once on its own too, and there all that it captures counts as assigned.
            if !graph.local_functions.iter().any(|function| function.holds(at) && !function.holds(declaration.start()))
            {
                faults.push((at, if is_out { "CS0269" } else { "CS0165" }, "is read before it is surely assigned"));
                break;
            }
        }
        if is_out {
            let function = function_around(declaration);
            let owner = (function.kind() != MemberDeclaration).then(|| function.span());
            let returns =
                graph.jumps.iter().filter(|it| it.destination == owner && function.span().holds(it.span.start));
            faults.extend(
                returns
                    .filter(|it| unassigned.contains(it.last))
                    .map(|it| (it.span.start, "CS0177", "must be assigned before this returns")),
            );
            let body = function.child_of_kind(Block).or(function.child_of_kind(Arrow));
            if body
                .and_then(|it| ends.get(&it.span()))
                .is_some_and(|all| all.iter().any(|&end| unassigned.contains(end)))
                && !is_iterator(function)
            {
                faults.push((
                    function.child(Role::Name).unwrap_or(function).start(),
                    "CS0177",
                    "must be assigned before the function ends",
                ));
            }
        }
        if faults.is_empty() {
            return;
        }
        let is_assigned_in_parts = variable.touches.iter().any(|it| it.access == model::flow::Access::PartialWrite);
        // What a recursion that never ends assigns is not worked out.
        let calls_within = graph.calls.iter().any(|call| graph.local_functions.iter().any(|it| it.holds(call.at)));
        let may_recurse = calls_within && (variable.is_captured || self.always_calls_local_function());
        match self.assigning(&variable.ty, 0) {
            Assigning::Needless => {}
            Assigning::Needed if !is_assigned_in_parts && !may_recurse => {
                for (at, id, fault) in faults {
                    let reads_field = self.types.is_value_type(&variable.ty) && self.reads_field_at(at);
                    self.error_at(at, if reads_field { "CS0170" } else { id }, &format!("{} {fault}", variable.name));
                }
            }
            _ => self.doubt(declaration, "a struct that is assigned in parts, or whose fields are hidden"),
        }
    }

    fn reads_field_at(&self, at: u32) -> bool {
        let mut accesses = self.body.tree.root().descendants().filter(|it| it.kind() == Member && it.start() == at);
        accesses.any(|it| self.body.member(it).is_some_and(|id| self.model.member_kind(id) == MemberKind::Field))
    }

    /// Whether some local function calls one under no condition.
    fn always_calls_local_function(&self) -> bool {
        let functions = self.body.tree.root().descendants().filter(|it| it.kind() == LocalFunction);
        let mut statements = functions.filter_map(|it| it.child_of_kind(Block)).flat_map(Node::children);
        statements.any(|it| {
            it.kind() == ExpressionStatement
                && self.variable_kind(it.first().part(Role::Callee)) == Some(VariableKind::Function)
        })
    }

    fn unreachable_code(&mut self, graph: &FlowGraph, possible: &Steps) {
        let mut is_reached: HashMap<Span, bool> = HashMap::default();
        for statement in &graph.statements {
            *is_reached.entry(statement.span).or_default() |= possible.contains(statement.start);
        }
        let mut is_reported = false;
        for node in self.body.tree.root().descendants().filter(|it| it.is_statement()) {
            match is_reached.get(&node.span()) {
                Some(true) => is_reported = false,
                Some(false)
                    if !is_reported && !matches!(node.kind(), Block | Empty | Throw | LocalFunction | Labeled) =>
                {
                    if node.parent().is_some_and(|around| {
                        around.descendants().any(|it| it.kind() == Lambda && it.start() >= node.start())
                    }) {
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
