//! The parts of a call or an attribute in a syntax tree.

use crate::lang::csharp::syntax::ast;
use crate::model::BoundBody;
use crate::model::MemberId;
use crate::model::tree::{Node, NodeKind, Role};

#[derive(Clone, Copy)]
pub struct Argument<'t> {
    /// Of a parameter, or of an attribute's property.
    pub name: Option<&'t str>,
    pub value: Node<'t>,
}

pub struct Call<'t> {
    pub node: Node<'t>,
    pub name: &'t str,
    /// Where the name stands.
    pub at: u32,
    pub receiver: Option<Node<'t>>,
    pub type_arguments: Vec<Node<'t>>,
    pub arguments: Vec<Argument<'t>>,
}

impl<'t> Call<'t> {
    pub fn of(node: Node<'t>) -> Option<Call<'t>> {
        if node.kind() != NodeKind::Call {
            return None;
        }
        let callee = node.child(Role::Callee)?;
        let is_qualified = matches!(callee.kind(), NodeKind::Member | NodeKind::MemberBinding);
        let name = if is_qualified { callee.child(Role::Name)? } else { callee };
        let (identifier, type_arguments) = match name.kind() {
            NodeKind::Identifier => (name, Vec::new()),
            NodeKind::GenericName => (name.children().next()?, name.children().last()?.children().collect()),
            _ => return None,
        };
        Some(Call {
            node,
            name: identifier.text(),
            at: identifier.span().start,
            receiver: callee.child(Role::Subject),
            type_arguments,
            arguments: arguments(node),
        })
    }

    /// The methods that it is proved to call or may call.
    pub fn candidates(&self, body: &BoundBody) -> Vec<MemberId> {
        body.candidates(self.node)
    }

    /// By its name where one has that, else by its position.
    pub fn argument(&self, position: usize, name: &str) -> Option<Node<'t>> {
        let named = self.arguments.iter().find(|argument| argument.name == Some(name));
        named.or(self.arguments.get(position).filter(|argument| argument.name.is_none())).map(|it| it.value)
    }
}

pub fn arguments(node: Node<'_>) -> Vec<Argument<'_>> {
    ast::arguments(node).map(|it| Argument { name: it.name.map(|name| name.name.as_str()), value: it.value }).collect()
}

/// Without the parentheses, casts and `!` around it.
pub fn unwrapped(mut node: Node<'_>) -> Node<'_> {
    loop {
        let inner = match node.kind() {
            NodeKind::Parenthesized | NodeKind::Cast => node.children().last(),
            NodeKind::As | NodeKind::Postfix => node.children().next(),
            _ => None,
        };
        let Some(inner) = inner else { return node };
        node = inner;
    }
}

/// Of a method, a local function or a lambda.
pub fn parameters(function: Node<'_>) -> Vec<Node<'_>> {
    let list = function.children().find(|child| child.kind() == NodeKind::ParameterList);
    list.into_iter().flat_map(Node::children).filter(|child| child.kind() == NodeKind::Parameter).collect()
}

/// The local function whose name is declared there.
pub fn local_function<'t>(body: &'t BoundBody, at: u32) -> Option<Node<'t>> {
    let is_named_there = |node: &Node| node.child(Role::Name).is_some_and(|name| name.span().start == at);
    body.tree.root().descendants().filter(|node| node.kind() == NodeKind::LocalFunction).find(is_named_there)
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
