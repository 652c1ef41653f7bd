//! The one syntax tree. A front end parses a unit into it once, and the binder, the flow graph, rules, measures and
//! edits all read the same nodes.
//!
//! Every node has a kind, a span and a role in its parent: in `a + f(b)`, a [`NodeKind::Binary`] has the children `a`
//! ([`Role::Left`]), `+` ([`Role::Operator`]) and a call ([`Role::Right`]). What a node means is in the
//! [`BoundBody`](super::BoundBody).
//!
//! A walk may recurse, since the tree is cut at [`limits::EXPRESSION_NESTING`](crate::base::limits). The exceptions are
//! the chains that generated code makes thousands long, which [`Node::chain`] unrolls: `a + b + ...`, `p or q or ...`
//! and `else if`.

mod builder;
mod kinds;

use std::fmt;
use std::sync::OnceLock;

pub use builder::TreeBuilder;
pub use kinds::{NodeKind, Role};

use crate::base::{Name, Span, interrupt, limits};

/// A node's place in its tree. Parents come before their children, and the rest is in source order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

const MISSING: u32 = 0;
const ROOT: u32 = 1;
/// Building a tree and walking it look for an interrupt once in so many nodes.
const NODES_PER_CHECK: u32 = 64;
/// Up to so many links of a chain, climbing them is quicker than a table of its heads.
const FEW_LINKS: usize = 16;

struct NodeData {
    kind: NodeKind,
    role: Role,
    span: Span,
    name: Name,
    parent: u32,
    /// The index after its last descendant.
    end: u32,
}

/// Why a part of a unit was left out, though it may be valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Size,
    Nesting,
    /// Lambdas within lambdas, over overloads, would take too long to try.
    Trials,
    /// Elements and code within one another.
    Markup,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Limit::Size => write!(f, "it is longer than the limit of {} MB", limits::BODY_BYTES >> 20),
            Limit::Nesting => write!(f, "it nests deeper than the limit of {}", limits::EXPRESSION_NESTING),
            Limit::Markup => write!(f, "its markup nests deeper than the limit of {}", limits::NESTING),
            Limit::Trials => write!(f, "its lambdas need more than the limit of {} trials", limits::TRIAL_EXPRESSIONS),
        }
    }
}

pub struct Tree<'a> {
    /// Of the whole file.
    text: &'a str,
    nodes: Vec<NodeData>,
    /// By node: the outermost link of its chain, or itself. Only a tree with a long chain needs them.
    chain_heads: OnceLock<Vec<u32>>,
    /// The statements, or else the member, in which something was not read. No name in them is proved.
    pub unreadable: Vec<Span>,
    pub exceeded: Option<Limit>,
}

impl<'a> Tree<'a> {
    /// With nothing but a root.
    pub fn empty(text: &'a str, span: Span) -> Tree<'a> {
        TreeBuilder::new(text, span).finish()
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: ROOT }
    }

    /// The id must be of this tree.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { tree: self, index: id.0 }
    }

    /// The index of each of its nodes is less.
    pub fn size(&self) -> usize {
        self.nodes.len()
    }

    pub fn has_errors(&self) -> bool {
        !self.unreadable.is_empty()
    }
}

#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree<'t>,
    index: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'t> Node<'t> {
    fn data(self) -> &'t NodeData {
        &self.tree.nodes[self.index as usize]
    }

    fn at_index(self, index: u32) -> Node<'t> {
        #[cfg(test)]
        crate::base::work::step();
        Node { index, ..self }
    }

    pub fn id(self) -> NodeId {
        NodeId(self.index)
    }

    pub fn kind(self) -> NodeKind {
        self.data().kind
    }

    pub fn role(self) -> Role {
        self.data().role
    }

    pub fn span(self) -> Span {
        self.data().span
    }

    pub fn start(self) -> u32 {
        self.span().start
    }

    pub fn text(self) -> &'t str {
        self.span().of(self.tree.text)
    }

    /// The text of the whole file.
    pub fn source(self) -> &'t str {
        self.tree.text
    }

    /// Of an identifier, without `@` and escapes; of a token or a keyword, its spelling. Otherwise empty.
    pub fn name(self) -> Name {
        self.data().name
    }

    pub fn parent(self) -> Option<Node<'t>> {
        if self.index <= ROOT {
            return None;
        }
        Some(self.at_index(self.data().parent))
    }

    /// Its parent first.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'t>> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// Its ancestors, but for the middle links of [a chain](Node::chain). So they are few, even from the thousandth
    /// `else if`.
    pub fn surroundings(self) -> impl Iterator<Item = Node<'t>> {
        std::iter::successors(
            self.parent(),
            |node| if node.is_inner_link() { Some(node.chain_head()) } else { node.parent() },
        )
    }

    fn is_inner_link(self) -> bool {
        matches!((self.kind(), self.role()), (NodeKind::Binary, Role::Left) | (NodeKind::If, Role::Alternative))
            && self.parent().is_some_and(|parent| parent.kind() == self.kind())
    }

    fn chain_head(self) -> Node<'t> {
        if let Some(head) = self.ancestors().take(FEW_LINKS).find(|link| !link.is_inner_link()) {
            return head;
        }
        let heads = self.tree.chain_heads.get_or_init(|| {
            let mut heads = vec![MISSING];
            for node in self.tree.root().descendants() {
                heads.push(if node.is_inner_link() { heads[node.data().parent as usize] } else { node.index });
            }
            heads
        });
        self.at_index(heads[self.index as usize])
    }

    /// Itself first, then in source order. Nearly every pass over a member is such a walk, so it can be interrupted.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Node<'t>> {
        (self.index..self.data().end).map(move |index| {
            if index.is_multiple_of(NODES_PER_CHECK) {
                interrupt::check();
            }
            self.at_index(index)
        })
    }

    pub fn children_and_tokens(self) -> impl Iterator<Item = Node<'t>> {
        self.siblings_between(self.index + 1, self.data().end)
    }

    /// The children of its parent that come after it.
    pub fn following(self) -> impl Iterator<Item = Node<'t>> {
        let end = self.parent().map_or(0, |parent| parent.data().end);
        self.siblings_between(self.data().end, end).filter(|sibling| sibling.kind() != NodeKind::Token)
    }

    fn siblings_between(self, mut next: u32, end: u32) -> impl Iterator<Item = Node<'t>> {
        std::iter::from_fn(move || {
            if next >= end {
                return None;
            }
            let child = self.at_index(next);
            next = child.data().end;
            Some(child)
        })
    }

    pub fn children(self) -> impl Iterator<Item = Node<'t>> {
        self.children_and_tokens().filter(|child| child.kind() != NodeKind::Token)
    }

    pub fn children_of_kind(self, kind: NodeKind) -> impl Iterator<Item = Node<'t>> {
        self.children_and_tokens().filter(move |child| child.kind() == kind)
    }

    pub fn child_of_kind(self, kind: NodeKind) -> Option<Node<'t>> {
        self.children_of_kind(kind).next()
    }

    pub fn child(self, role: Role) -> Option<Node<'t>> {
        self.children_and_tokens().find(|child| child.role() == role)
    }

    /// A child that the grammar requires. In broken code it may be [`NodeKind::Missing`].
    pub fn part(self, role: Role) -> Node<'t> {
        self.child(role).unwrap_or(self.at_index(MISSING))
    }

    /// The first child that is no token, like [`Node::part`].
    pub fn first(self) -> Node<'t> {
        self.children().next().unwrap_or(self.at_index(MISSING))
    }

    /// The last child that is no token, like [`Node::part`].
    pub fn last(self) -> Node<'t> {
        self.children().last().unwrap_or(self.at_index(MISSING))
    }

    /// A keyword, a mark or a modifier that is directly in it.
    pub fn token(self, spelling: &str) -> Option<Node<'t>> {
        let is_token = |child: &Node| matches!(child.kind(), NodeKind::Token | NodeKind::Modifier);
        self.children_and_tokens().filter(is_token).find(|token| token.name() == spelling)
    }

    pub fn has_token(self, spelling: &str) -> bool {
        self.token(spelling).is_some()
    }

    /// The token of a unary or a binary operator, or of an assignment.
    pub fn operator_token(self) -> Option<Node<'t>> {
        match self.kind() {
            NodeKind::Prefix | NodeKind::Postfix => self.child_of_kind(NodeKind::Token),
            _ => self.child(Role::Operator),
        }
    }

    /// Empty if it has none.
    pub fn operator(self) -> &'static str {
        self.operator_token().map_or("", |token| token.name().as_str())
    }

    /// The expression after the `=` of a declarator, a parameter or a property.
    pub fn initial_value(self) -> Option<Node<'t>> {
        let equals = self.token("=")?;
        self.children().find(|child| child.index > equals.index)
    }

    /// Whether it has the value of its only operand, as `(x)`, `x!` and `checked(x)` do.
    pub fn is_wrapper(self) -> bool {
        match self.kind() {
            NodeKind::Parenthesized | NodeKind::Checked | NodeKind::Ref => true,
            NodeKind::Postfix => self.operator() == "!",
            _ => false,
        }
    }

    /// Without the [wrappers](Node::is_wrapper) around it.
    pub fn unwrapped(self) -> Node<'t> {
        let mut node = self;
        while node.is_wrapper() {
            node = node.first();
        }
        node
    }

    pub fn is_statement(self) -> bool {
        use NodeKind::*;
        match self.kind() {
            Block | Empty | ExpressionStatement | LocalDeclaration | LocalFunction | Labeled | ModifiedBlock => true,
            If | Switch | For | ForEach | While | Do | Try | Using | Lock | Fixed => true,
            Break | Continue | Goto | Return | Yield => true,
            Throw => self.has_token(";"),
            _ => false,
        }
    }

    /// Itself, then each link of its kind in that role: for `a + b + c` and [`Role::Left`], the whole and `a + b`.
    pub fn chain(self, role: Role) -> Vec<Node<'t>> {
        let mut links = vec![self];
        let mut next = self.part(role);
        while next.kind() == self.kind() && next.index != MISSING {
            links.push(next);
            next = next.part(role);
        }
        links
    }
}
