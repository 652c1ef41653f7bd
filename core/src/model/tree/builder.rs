//! Makes a tree from the top down.

use super::{Limit, MISSING, NODES_PER_CHECK, NodeData, NodeKind, ROOT, Role, Tree};
use crate::base::{Name, Span, interrupt, limits};

/// A node whose children are being added.
struct OpenNode {
    index: u32,
    /// How deep a walk has recursed when it gets here.
    depth: usize,
}

pub struct TreeBuilder<'a> {
    tree: Tree<'a>,
    open: Vec<OpenNode>,
}

/// Encloses nothing, so that the first child decides.
const NO_SPAN: Span = Span { start: u32::MAX, end: 0 };

impl<'a> TreeBuilder<'a> {
    pub fn new(text: &'a str, span: Span) -> TreeBuilder<'a> {
        TreeBuilder::with_capacity(text, span, span.len().min(limits::BODY_BYTES) as usize / 4)
    }

    /// With room for so many nodes.
    pub fn with_capacity(text: &'a str, span: Span, capacity: usize) -> TreeBuilder<'a> {
        let lone = |kind, span, index| NodeData {
            kind,
            role: Role::Other,
            span,
            name: Name::EMPTY,
            parent: index,
            end: index + 1,
        };
        let mut nodes = Vec::with_capacity(2 + capacity);
        nodes.push(lone(NodeKind::Missing, Span::new(span.start, span.start), MISSING));
        nodes.push(lone(NodeKind::Root, span, ROOT));
        let tree = Tree { text, nodes, chain_heads: Default::default(), unreadable: Vec::new(), exceeded: None };
        TreeBuilder { tree, open: vec![OpenNode { index: ROOT, depth: 0 }] }
    }

    fn parent(&self) -> &OpenNode {
        &self.open[self.open.len() - 1]
    }

    pub fn parent_kind(&self) -> NodeKind {
        self.tree.nodes[self.parent().index as usize].kind
    }

    fn push(&mut self, kind: NodeKind, role: Role, span: Span, name: Name) -> u32 {
        let index = self.tree.nodes.len() as u32;
        if index.is_multiple_of(NODES_PER_CHECK) {
            interrupt::check();
        }
        self.tree.nodes.push(NodeData { kind, role, span, name, parent: self.parent().index, end: index + 1 });
        index
    }

    fn widen_parent(&mut self, child: Span) {
        let parent = self.parent().index;
        if parent != ROOT {
            let span = &mut self.tree.nodes[parent as usize].span;
            *span = Span { start: span.start.min(child.start), end: span.end.max(child.end) };
        }
    }

    pub fn leaf(&mut self, kind: NodeKind, role: Role, span: Span, name: Name) {
        self.push(kind, role, span, name);
        self.widen_parent(span);
    }

    /// False if the node would nest past the limit. The caller then gives its span to [`TreeBuilder::leave_out`].
    #[must_use]
    pub fn open(&mut self, kind: NodeKind, role: Role) -> bool {
        use NodeKind::*;
        let continues_chain = kind == self.parent_kind()
            && matches!((kind, role), (Binary | AndPattern | OrPattern, Role::Left) | (If, Role::Alternative));
        let is_free = continues_chain || matches!(kind, ArgumentList | Argument | Variables | Declarator | Parameter);
        let depth = self.parent().depth + usize::from(!is_free);
        if depth > limits::EXPRESSION_NESTING {
            return false;
        }
        let index = self.push(kind, role, NO_SPAN, Name::EMPTY);
        self.open.push(OpenNode { index, depth });
        true
    }

    pub fn close(&mut self) {
        let index = self.parent().index as usize;
        if index == ROOT as usize {
            return;
        }
        self.open.pop();
        let end = self.tree.nodes.len();
        if end == index + 1 {
            // All that it held was made up by the parser to recover from an error.
            self.tree.nodes.pop();
            return;
        }
        self.tree.nodes[index].end = end as u32;
        self.widen_parent(self.tree.nodes[index].span);
    }

    /// Puts an error in the place of code that lies past a limit.
    pub fn leave_out(&mut self, role: Role, span: Span, limit: Limit) {
        self.leaf(NodeKind::Error, role, span, Name::EMPTY);
        if self.tree.exceeded.is_none() {
            // It may declare variables, so no later name is certain either.
            let end = self.tree.nodes[ROOT as usize].span.end;
            self.tree.unreadable.push(Span::new(span.start, end));
            self.tree.exceeded = Some(limit);
        }
    }

    pub fn finish(mut self) -> Tree<'a> {
        while self.open.len() > 1 {
            self.close();
        }
        self.tree.nodes[ROOT as usize].end = self.tree.nodes.len() as u32;
        self.tree
    }
}
