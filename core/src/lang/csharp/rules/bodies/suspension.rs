//! A reference or a ref struct lives on the stack, so it cannot be kept while an async function or an iterator waits.
//!
//! The compiler finds that late, by what its state machine has to store. We go by the text, so we only doubt.

use crate::base::HashMap;
use crate::decl::Passing;
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{Sort, VariableKind, function_around, own_nodes};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{BoundBody, Ty};

const KEPT: &str = "a reference that is used after an await or a yield";

/// Where a function awaits or yields, and how far its locals live.
pub struct Pauses<'a> {
    /// In source order.
    nodes: Vec<Node<'a>>,
    /// By where each local is declared.
    last_uses: HashMap<u32, u32>,
}

fn is_pause(node: Node) -> bool {
    use NodeKind::*;
    match node.kind() {
        Await | Yield => true,
        ForEach | Using => node.has_token("await"),
        _ => false,
    }
}

impl<'a> Pauses<'a> {
    fn of(body: &BoundBody, function: Node<'a>) -> Pauses<'a> {
        let mut last_uses: HashMap<u32, u32> = HashMap::default();
        for name in own_nodes(function).filter(|it| it.kind() == NodeKind::Identifier) {
            let Some(declared) = body.local(name) else { continue };
            // A loop that the variable outlives comes back to this use.
            let is_loop =
                |it: &Node| matches!(it.kind(), NodeKind::For | NodeKind::ForEach | NodeKind::While | NodeKind::Do);
            let outermost = name.surroundings().take_while(|it| it.start() > declared).filter(is_loop).last();
            let last = last_uses.entry(declared).or_default();
            *last = outermost.map_or(name.start(), |it| it.span().end).max(*last);
        }
        Pauses { nodes: own_nodes(function).filter(|&it| is_pause(it)).collect(), last_uses }
    }
}

impl<'a> Rules<'a> {
    /// `None` if the function around the node never waits.
    fn pauses_around(&mut self, node: Node<'a>) -> Option<&Pauses<'a>> {
        let (body, function) = (self.body, function_around(node));
        if !self.is_async(function) && !self.is_iterator(function) {
            return None;
        }
        Some(self.pauses.entry(function.id()).or_insert_with(|| Pauses::of(body, function)))
    }

    /// For a local that holds a reference or a ref struct.
    pub(super) fn local_across_suspension(&mut self, name: Node<'a>) {
        let function = function_around(name);
        let is_reference = matches!(self.variable_kind(name), Some(VariableKind::Reference(_)));
        if self.language_version < 13 && (function.has_token("async") || is_reference && self.is_iterator(function)) {
            let message = "before C# 13, an async function or an iterator cannot have {}";
            return self.error_unless_extended(name, "CS9202", message, &Ty::Unknown);
        }
        let Some(Pauses { nodes, last_uses }) = self.pauses_around(name) else { return };
        let mut later = nodes[nodes.partition_point(|it| it.start() <= name.start())..].iter();
        let Some(pause) = later.find(|it| !name.parent().is_some_and(|own| own.span().holds(it.start()))) else {
            return;
        };
        let last_use = disposal_of(name).or(last_uses.get(&name.start()).copied());
        // An `await foreach` waits before its body.
        let waits_at = if pause.kind() == NodeKind::ForEach { pause.last().start() } else { pause.span().end };
        if last_use.is_some_and(|at| at > waits_at) {
            self.doubt(name, KEPT);
        }
    }

    /// For a `foreach` or a `using`, which holds `value` while its body runs.
    pub(super) fn held_across_suspension(&mut self, statement: Node<'a>, value: Node) {
        let is_on_stack = |id| self.types.is_ref_struct(&self.model.signature(id).ty);
        let mut implied = self.body.uses_at(statement.start()).iter().filter_map(|found| found.target.member());
        if !self.types.is_ref_struct(&self.ty(value)) && !implied.any(is_on_stack) {
            return;
        }
        let body = statement.last().span();
        let Some(Pauses { nodes, .. }) = self.pauses_around(statement) else { return };
        if nodes.get(nodes.partition_point(|it| it.start() < body.start)).is_some_and(|it| body.holds(it.start())) {
            self.doubt(statement, KEPT);
        }
    }

    /// In `text.AsSpan().Contains(await Next())`, the span is worked out first, and has to wait.
    pub(super) fn operands_across_suspension(&mut self, wait: Node<'a>) {
        let mut inner = wait;
        for outer in wait.surroundings().take_while(|outer| !outer.is_statement() && outer.kind() != NodeKind::Lambda) {
            let mut earlier = outer.children().take_while(|it| it.span().end <= inner.start());
            let is_kept = match outer.kind() {
                NodeKind::ArgumentList => earlier.any(|argument| self.is_stack_value(argument.last())),
                NodeKind::Call => earlier.any(|callee| self.takes_stack_receiver(outer, callee)),
                NodeKind::Element | NodeKind::Binary => earlier.any(|operand| self.is_stack_value(operand)),
                NodeKind::Assignment => earlier.any(|target| self.is_stack_target(target)),
                _ => false,
            };
            if is_kept {
                return self.doubt(wait, KEPT);
            }
            inner = outer;
        }
    }

    fn is_stack_value(&self, value: Node) -> bool {
        let converted = self.body.conversion(value).map(|conversion| &conversion.to);
        self.sort(value) == Sort::Value
            && (self.types.is_ref_struct(&self.ty(value)) || converted.is_some_and(|ty| self.types.is_ref_struct(ty)))
    }

    /// From C# 14 on, an array becomes a span to be the receiver of an extension.
    fn takes_stack_receiver(&self, call: Node, callee: Node) -> bool {
        let Some(receiver) = callee.child(Role::Subject) else { return false };
        let extends_ref_struct = |id| {
            let is_extension = self.model.member_decl(id).parameters.first().is_some_and(|first| first.is_this);
            is_extension && self.types.is_ref_struct(&self.model.signature(id).parameters[0].1)
        };
        self.is_stack_value(receiver) || self.body.member(call).is_some_and(extends_ref_struct)
    }

    fn is_stack_target(&self, target: Node) -> bool {
        let is_reference =
            self.body.member(target).is_some_and(|id| self.model.member_decl(id).passing != Passing::Value);
        is_reference || target.child(Role::Subject).is_some_and(|holder| self.is_stack_value(holder))
    }
}

/// Where the variable of a `using` is last needed.
fn disposal_of(name: Node) -> Option<u32> {
    let statement = name.ancestors().nth(2).filter(|it| it.has_token("using"))?;
    let scope = if statement.kind() == NodeKind::Using { statement } else { statement.parent()? };
    Some(scope.span().end + 1)
}
