//! Parses a piece of a file with tree-sitter, which tolerates errors, and copies the result into our own tree.
//!
//! The parser reads an [`Excerpt`]: the piece, repaired, inside a wrapping that makes it a whole file. The copy leaves
//! out the wrapping and what the repairs added, so nothing past this file knows of tree-sitter's nodes.

use tree_sitter::{Node, TreeCursor};

use super::excerpt::Excerpt;
use super::grammar::{self, Mapped};
use super::lexer::Code;
use crate::base::{Name, Span, limits};
use crate::model::tree::{Limit, NodeKind, Role, Tree, TreeBuilder};

/// The excerpt is made only of a span that is within the limit.
pub fn parse_excerpt<'a>(code: Code<'a>, span: Span, excerpt: impl FnOnce() -> Excerpt<'a>) -> Tree<'a> {
    let mut builder = TreeBuilder::new(code.text, span);
    if span.len() > limits::BODY_BYTES {
        builder.leave_out(Role::Other, span, Limit::Size);
        return builder.finish();
    }
    let excerpt = excerpt();
    let Some(parsed) = excerpt.parse() else {
        let mut tree = builder.finish();
        tree.unreadable.push(span);
        return tree;
    };
    let mut tree = Copier { excerpt: &excerpt, builder, ancestors: Vec::new() }.copy(parsed.walk());
    if parsed.root_node().has_error() {
        tree.unreadable.extend(unreadable(&excerpt, parsed.root_node()));
    }
    tree
}

/// What became of a node of the parser's whose children are being copied.
#[derive(Clone, Copy, PartialEq)]
enum Ancestor {
    Copied,
    /// A parameter list, in which a `params` parameter is open.
    InParams,
    /// Its children take its place.
    Skipped,
    /// A level of the `{name: ...}` that a repair puts around a pattern. The pattern takes its place and its role.
    Fence(Role),
    /// Parentheses, a `*` or a `?` that a repair added. What it holds takes its place and its role.
    Added(Role),
}

struct Copier<'e, 'a> {
    excerpt: &'e Excerpt<'a>,
    builder: TreeBuilder<'a>,
    ancestors: Vec<Ancestor>,
}

impl<'a> Copier<'_, 'a> {
    /// The parser's tree can be thousands deep, so this does not recurse.
    fn copy(mut self, mut cursor: TreeCursor) -> Tree<'a> {
        loop {
            if let Some(ancestor) = self.enter(&cursor) {
                self.ancestors.push(ancestor);
                if cursor.goto_first_child() {
                    continue;
                }
                self.leave();
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return self.builder.finish();
                }
                self.leave();
            }
        }
    }

    fn leave(&mut self) {
        match self.ancestors.pop() {
            Some(Ancestor::Copied) => self.builder.close(),
            Some(Ancestor::InParams) => {
                self.builder.close();
                self.builder.close();
            }
            _ => {}
        }
    }

    fn set_parent(&mut self, ancestor: Ancestor) {
        self.ancestors.pop();
        self.ancestors.push(ancestor);
    }

    /// `None` if its children are not to be visited.
    fn enter(&mut self, cursor: &TreeCursor) -> Option<Ancestor> {
        let node = cursor.node();
        if !self.excerpt.starts_in_source(node) {
            return Some(Ancestor::Skipped);
        }
        if node.is_missing() {
            return None;
        }
        let mapped = grammar::mapped(node);
        let role = match (self.ancestors.last(), mapped) {
            (Some(Ancestor::Fence(_) | Ancestor::Added(_)), Mapped::Token(spelling)) if !is_value(spelling) => {
                return None;
            }
            (Some(Ancestor::Fence(_)), Mapped::Node(NodeKind::Identifier)) => return None,
            (Some(&(Ancestor::Fence(role) | Ancestor::Added(role))), _) => role,
            _ => grammar::role_at(cursor),
        };
        match mapped {
            Mapped::Wrapper => Some(Ancestor::Skipped),
            Mapped::Var if self.excerpt.word(node) == "var" => self.node(node, NodeKind::Identifier, role),
            // A repair spells `var (a, b)` as `(var a, var b)`.
            Mapped::Var => {
                let at = self.excerpt.token(node).start;
                self.builder.leaf(NodeKind::Token, Role::Other, Span::new(at, at), Name::new("var"));
                None
            }
            Mapped::Token(spelling) => {
                self.token(node, role, spelling);
                None
            }
            Mapped::Node(kind) => self.node(node, kind, role),
        }
    }

    fn token(&mut self, node: Node, role: Role, spelling: Name) {
        let parent = self.builder.parent_kind();
        // A property's or an enum member's initial value stands directly in its declaration too.
        let is_initial_value =
            || self.excerpt.code.text[..self.excerpt.span(node).start as usize].trim_end().ends_with('=');
        let is_header = match parent {
            NodeKind::MemberDeclaration => !is_value(spelling) || !is_initial_value(),
            _ => parent == NodeKind::ConstructorInitializer,
        };
        let kind = match spelling.as_str() {
            "this" if !is_header => NodeKind::This,
            "base" if !is_header => NodeKind::Base,
            _ => NodeKind::Token,
        };
        // The grammar gives a `params` parameter no node of its own, so we make one, up to the list's next mark.
        if self.ancestors.last() == Some(&Ancestor::InParams) {
            self.builder.close();
            self.set_parent(Ancestor::Copied);
        } else if parent == NodeKind::ParameterList
            && spelling == "params"
            && self.builder.open(NodeKind::Parameter, Role::Other)
        {
            self.set_parent(Ancestor::InParams);
        }
        self.builder.leaf(kind, role, self.excerpt.span(node), spelling);
    }

    fn node(&mut self, node: Node, kind: NodeKind, role: Role) -> Option<Ancestor> {
        use NodeKind::*;
        let excerpt = self.excerpt;
        let kind = match kind {
            // The callee that stands for an interpolated string is no name, but it has the string's span.
            Identifier if matches!(self.builder.parent_kind(), Interpolated | Island) => Token,
            Call if excerpt.is_island(node) => Island,
            Call if excerpt.is_interpolation(node) => Interpolated,
            ObjectPattern | PropertyClause | Subpattern if excerpt.word(node) == "is" => {
                return Some(Ancestor::Fence(role));
            }
            Parenthesized | ParenthesizedPattern | Prefix
                if node.child(1).is_some_and(|inner| excerpt.span(inner) == excerpt.span(node)) =>
            {
                return Some(Ancestor::Added(role));
            }
            // A repair spells `Cell<int>*` as `Cell<int>?*`, so that the grammar sees a type.
            NullableType if node.child(1).is_some_and(|mark| excerpt.word(mark) == "*") => {
                return Some(Ancestor::Added(role));
            }
            kind => kind,
        };
        match kind {
            Identifier | Modifier | PredefinedType | Discard => {
                let span = excerpt.token(node);
                self.builder.leaf(kind, role, span, excerpt.code.name(span));
            }
            Token | String | Literal => self.builder.leaf(kind, role, excerpt.span(node), Name::EMPTY),
            _ if self.builder.open(kind, role) => {
                // The grammar hides the first token of `(ref a) => b`.
                if kind == Lambda && node.child(0).is_some_and(|first| first.start_byte() > node.start_byte()) {
                    self.builder.leaf(Token, Role::Other, excerpt.token(node), Name::new("("));
                }
                return Some(Ancestor::Copied);
            }
            _ => self.builder.leave_out(role, excerpt.span(node), Limit::Nesting),
        }
        None
    }
}

/// The grammar gives these two expressions no node of their own.
fn is_value(token: Name) -> bool {
    token == "this" || token == "base"
}

/// The innermost statement or member around each thing that the parser could not read.
fn unreadable(excerpt: &Excerpt, root: Node) -> Vec<Span> {
    struct Pending<'t> {
        node: Node<'t>,
        around: Node<'t>,
    }
    let mut spans = Vec::new();
    let mut pending = vec![Pending { node: root, around: root }];
    while let Some(Pending { node, mut around }) = pending.pop() {
        if node.is_error() || node.is_missing() {
            spans.push(excerpt.span(around));
            continue;
        }
        if node.kind().ends_with("_statement") {
            around = node;
        }
        for child in node.children(&mut node.walk()).filter(Node::has_error) {
            // A stray piece between statements says nothing about its neighbours.
            let is_stray = node.kind() == "block" && child.is_error();
            pending.push(Pending { node: child, around: if is_stray { child } else { around } });
        }
    }
    if spans.is_empty() {
        // What is missing is a token that the grammar hides.
        spans.push(excerpt.span(root));
    }
    spans
}
