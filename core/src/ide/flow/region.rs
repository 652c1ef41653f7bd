//! From lines to the statements that they hold.

use crate::base::Span;
use crate::lang::csharp::syntax::tree::{Node, NodeKind, Role};

pub enum NoRegion {
    /// The lines hold no whole statement.
    Empty,
    /// They hold statements of different blocks.
    Scattered,
}

pub fn holds(span: Span, at: u32) -> bool {
    span.start <= at && at < span.end
}

pub fn covers(outer: Span, inner: Span) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

pub(super) fn is_statement(node: Node) -> bool {
    use NodeKind::*;
    match node.kind() {
        Block | ExpressionStatement | LocalDeclaration | LocalFunction | Labeled | OtherStatement => true,
        If | Switch | For | ForEach | While | Do | Try | Using | Lock => true,
        Break | Continue | Goto | Return | Yield => true,
        Throw => node.has_token(";"),
        _ => false,
    }
}

/// An expression body stands for the statement that it abbreviates.
pub(super) fn can_bound(node: Node) -> bool {
    is_statement(node) || node.kind() == NodeKind::Arrow
}

/// The run of statements that lies wholly within `lines`.
pub fn within(root: Node, lines: Span) -> Result<Span, NoRegion> {
    let mut held = root.descendants().filter(|&node| can_bound(node) && covers(lines, node.span()));
    let first = held.next().ok_or(NoRegion::Empty)?;
    held.try_fold(first.span(), |region, node| match node {
        _ if covers(region, node.span()) => Ok(region),
        _ if node.parent() == first.parent() && node.role() == Role::Other && first.role() == Role::Other => {
            Ok(Span::new(region.start, node.span().end))
        }
        _ => Err(NoRegion::Scattered),
    })
}

/// The body of the local function whose name is at `at`.
pub fn of_local_function(root: Node, at: u32) -> Option<Span> {
    let is_it = |node: &Node| node.child(Role::Name).is_some_and(|name| name.span().start == at);
    let function = root.descendants().filter(|node| node.kind() == NodeKind::LocalFunction).find(is_it)?;
    function.child(Role::Body).map(Node::span)
}
