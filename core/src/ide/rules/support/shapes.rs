//! What syntax alone tells.

use crate::ide::rules::Hit;
use crate::model::tree::{Node, NodeKind, Role};

/// At the node's name, if it has one.
pub fn hit(node: Node, message: impl Into<String>) -> Option<Hit> {
    Some(Hit { at: name_node(node).unwrap_or(node).span().start, message: message.into() })
}

fn name_node(mut node: Node) -> Option<Node> {
    loop {
        node = match node.kind() {
            NodeKind::Identifier => return Some(node),
            NodeKind::GenericName => node.children().next()?,
            NodeKind::Call => node.child(Role::Callee)?,
            _ => node.child(Role::Name)?,
        };
    }
}

/// Of a declaration, or the last one of a callee or a member access. Empty if there is none.
pub fn name(node: Node<'_>) -> &str {
    name_node(node).map_or("", Node::text)
}

pub fn is_call_of(node: Node, names: &[&str]) -> bool {
    node.kind() == NodeKind::Call && names.contains(&name(node))
}

/// `a` in `a.B`, `a.B()` and `a?.B()`.
pub fn receiver(node: Node) -> Option<Node> {
    let access = if node.kind() == NodeKind::Call { node.child(Role::Callee)? } else { node };
    let found = match access.kind() {
        NodeKind::Member => access.child(Role::Subject),
        NodeKind::MemberBinding => {
            let accesses = access.ancestors().filter(|it| it.kind() == NodeKind::IfNotNull);
            accesses.filter_map(|it| it.child(Role::Condition)).find(|it| it.span().end <= access.span().start)
        }
        _ => None,
    };
    found.map(Node::unwrapped)
}

/// What takes an expression's value, past parentheses and `!`.
pub fn consumer(node: Node) -> Option<Node> {
    node.ancestors().find(|it| !it.is_wrapper())
}

/// The value of an argument, an `await`, a `return`, a `throw` or a statement.
pub fn operand(node: Node) -> Option<Node> {
    node.children().last().map(Node::unwrapped)
}

/// Those of a call or a creation, or the holes of an interpolated string.
pub fn arguments(node: Node) -> impl Iterator<Item = Node> {
    node.children().filter(|it| it.kind() == NodeKind::ArgumentList).flat_map(Node::children)
}

pub fn argument_values(node: Node) -> impl Iterator<Item = Node> {
    arguments(node).filter_map(operand)
}

pub fn has_only_zero(call: Node) -> bool {
    argument_values(call).map(Node::text).eq(["0"])
}

pub fn initializer(declarator: Node) -> Option<Node> {
    declarator.initial_value().map(Node::unwrapped)
}

/// The operands of a concatenation and the holes of an interpolation. Any other expression is its only piece.
pub fn pieces(node: Node) -> Vec<Node> {
    let mut found = Vec::new();
    let mut pending = vec![node];
    while let Some(next) = pending.pop().map(Node::unwrapped) {
        match next.kind() {
            NodeKind::Binary if next.has_token("+") => pending.extend(next.children()),
            NodeKind::Interpolated => pending.extend(argument_values(next)),
            _ => found.push(next),
        }
    }
    found.reverse();
    found
}

pub fn is_joined(node: Node) -> bool {
    node.kind() == NodeKind::Interpolated || node.kind() == NodeKind::Binary && node.has_token("+")
}

/// A method, a constructor, an operator or a local function.
pub fn is_method(node: Node) -> bool {
    matches!(node.kind(), NodeKind::LocalFunction | NodeKind::MemberDeclaration)
        && node.child(Role::Parameters).is_some()
}

pub fn is_function(node: Node) -> bool {
    matches!(node.kind(), NodeKind::Lambda | NodeKind::Accessor) || is_method(node)
}

/// The nearest around it. Initializers and top-level statements have none.
pub fn function_of(node: Node) -> Option<Node> {
    node.ancestors().find(|&it| is_function(it))
}

/// The nodes around it, up to its function.
pub fn surroundings(node: Node) -> impl Iterator<Item = Node> {
    node.ancestors().take_while(|&it| !is_function(it))
}

/// Its descendants, without those of the functions in it.
pub fn own_nodes(function: Node) -> impl Iterator<Item = Node> {
    let mut skipped_to = 0;
    function.descendants().skip(1).filter(move |&node| {
        let is_own = node.span().start >= skipped_to;
        if is_own && matches!(node.kind(), NodeKind::Lambda | NodeKind::LocalFunction) {
            skipped_to = node.span().end;
        }
        is_own
    })
}

pub fn is_async(function: Node) -> bool {
    function.has_token("async")
}

pub fn is_in_async(node: Node) -> bool {
    function_of(node).is_some_and(is_async)
}

pub fn parameters(function: Node) -> impl Iterator<Item = Node> {
    function.child(Role::Parameters).into_iter().flat_map(Node::children).filter(|it| it.kind() == NodeKind::Parameter)
}

/// The expression that is all of a function: its expression body, or the value of its only statement.
pub fn sole_expression(function: Node) -> Option<Node> {
    let body = function.child(Role::Body).or_else(|| function.children().find(|it| it.kind() == NodeKind::Block))?;
    match (body.kind(), &body.children().take(2).collect::<Vec<_>>()[..]) {
        (NodeKind::Arrow, _) => operand(body),
        (NodeKind::Block, &[only]) if matches!(only.kind(), NodeKind::Return | NodeKind::ExpressionStatement) => {
            operand(only)
        }
        (NodeKind::Block, _) => None,
        _ => Some(body.unwrapped()),
    }
}
