//! The parts of a call or an attribute in a syntax tree.

use crate::ide::Body;
use crate::lang::csharp::syntax::tree::{Node, NodeKind, Role};
use crate::model::{MemberId, Symbol, Target};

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
        let callee = node.child(Role::Callee).filter(|_| node.kind() == NodeKind::Call)?;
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
    pub fn candidates(&self, body: &Body) -> Vec<MemberId> {
        candidates(body, self.node)
    }

    /// By its name where one has that, else by its position.
    pub fn argument(&self, position: usize, name: &str) -> Option<Node<'t>> {
        let named = self.arguments.iter().find(|argument| argument.name == Some(name));
        named.or(self.arguments.get(position).filter(|argument| argument.name.is_none())).map(|it| it.value)
    }
}

pub fn candidates(body: &Body, node: Node) -> Vec<MemberId> {
    let member = |target| if let Target::Symbol(Symbol::Member(id)) = target { Some(id) } else { None };
    body.uses_of(node).filter_map(|found| member(found.target)).collect()
}

pub fn arguments(node: Node<'_>) -> Vec<Argument<'_>> {
    let list = node.children().find(|child| child.kind() == NodeKind::ArgumentList);
    let read = |argument| {
        let value = Node::children(argument).last()?;
        // The grammar may read an attribute's `Name = value` as an assignment.
        let (name, value) = match value.kind() {
            NodeKind::Assignment if node.kind() == NodeKind::Attribute => {
                (value.child(Role::Left), value.child(Role::Right)?)
            }
            _ => (argument.child(Role::Name), value),
        };
        Some(Argument { name: name.map(Node::text), value })
    };
    list.into_iter().flat_map(Node::children).filter_map(read).collect()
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

/// What a declarator assigns.
pub fn initial_value(declarator: Node<'_>) -> Option<Node<'_>> {
    declarator.children().last().filter(|_| declarator.has_token("="))
}

/// Of a method, a local function or a lambda.
pub fn parameters(function: Node<'_>) -> Vec<Node<'_>> {
    let list = function.children().find(|child| child.kind() == NodeKind::ParameterList);
    list.into_iter().flat_map(Node::children).filter(|child| child.kind() == NodeKind::Parameter).collect()
}

/// The local function whose name is declared there.
pub fn local_function<'t>(body: &'t Body, at: u32) -> Option<Node<'t>> {
    let is_named_there = |node: &Node| node.child(Role::Name).is_some_and(|name| name.span().start == at);
    body.tree.root().descendants().filter(|node| node.kind() == NodeKind::LocalFunction).find(is_named_there)
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
