//! From lines to the statements that they hold.

use crate::base::Span;
use crate::model::tree::{Node, NodeKind, Role};

pub enum NoRegion {
    /// The lines hold no whole statement.
    Empty,
    /// They hold statements of different blocks.
    Scattered,
}

pub fn covers(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// The run of statements that lies wholly within `lines`.
pub fn within(root: Node, lines: Span) -> Result<Span, NoRegion> {
    // An expression body stands for the statement that it abbreviates.
    let statements = root.descendants().filter(|node| node.is_statement() || node.kind() == NodeKind::Arrow);
    let mut held = statements.filter(|node| covers(lines, node.span()));
    let first = held.next().ok_or(NoRegion::Empty)?;
    let mut region = first.span();
    for node in held {
        if covers(region, node.span()) {
            continue;
        }
        // The two branches of an `if` share a parent too, but they have roles.
        if node.parent() != first.parent() || node.role() != Role::Other || first.role() != Role::Other {
            return Err(NoRegion::Scattered);
        }
        region.end = node.span().end;
    }
    Ok(region)
}

/// The body of the local function whose name is at `at`.
pub fn of_local_function(root: Node, at: u32) -> Option<Span> {
    let mut functions = root.descendants().filter(|node| node.kind() == NodeKind::LocalFunction);
    functions.find(|function| function.part(Role::Name).start() == at)?.child(Role::Body).map(Node::span)
}
