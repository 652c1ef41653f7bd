//! Where a local's value comes from, and where it goes.

use super::shapes::*;
use crate::model::BoundBody;
use crate::model::tree::{Node, NodeKind, Role};

/// That of the local which a name stands for.
pub fn declarator<'t>(body: &'t BoundBody, node: Node) -> Option<Node<'t>> {
    if node.kind() != NodeKind::Identifier {
        return None;
    }
    let at = body.local(node)?;
    body.tree.root().descendants().find(|it| it.kind() == NodeKind::Declarator && it.span().start == at)
}

pub fn statement_of(declarator: Node) -> Option<Node> {
    declarator.parent()?.parent()
}

/// Whether a `using` statement or declaration disposes it.
pub fn is_in_using(declarator: Node) -> bool {
    statement_of(declarator).is_some_and(|statement| statement.has_token("using"))
}

/// The names that are bound to its variable.
pub fn mentions<'t>(body: &'t BoundBody, declarator: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    let declared = declarator.part(Role::Name);
    let scope = statement_of(declarator).and_then(Node::parent);
    let namesakes = scope.into_iter().flat_map(Node::descendants).filter(move |it| it.name() == declared.name());
    namesakes.filter(move |&it| it != declared && body.local(it) == Some(declared.start()))
}

/// The name of the member that is accessed on a value.
pub fn accessed_member(value: Node<'_>) -> Option<&str> {
    let access = consumer(value)?;
    match access.kind() {
        NodeKind::Member => Some(name(access)),
        NodeKind::IfNotNull => access.descendants().find(|it| it.kind() == NodeKind::MemberBinding).map(name),
        _ => None,
    }
}

/// Whether only its members are used, and only by the function that declares it.
pub fn stays_local(body: &BoundBody, declarator: Node) -> bool {
    let is_local =
        statement_of(declarator).is_some_and(|it| matches!(it.kind(), NodeKind::LocalDeclaration | NodeKind::Using));
    let function = function_of(declarator);
    is_local && mentions(body, declarator).all(|it| accessed_member(it).is_some() && function_of(it) == function)
}

/// Whether a new object is surely gone when its function ends.
pub fn is_short_lived(body: &BoundBody, creation: Node) -> bool {
    consumer(creation).is_some_and(|taker| match taker.kind() {
        NodeKind::Declarator => is_in_using(taker) || stays_local(body, taker),
        kind => kind == NodeKind::Member,
    })
}
