//! Gives tree-sitter a piece of a file: only its tokens, repaired, with a map back to the source.

use std::cell::RefCell;

use tree_sitter::{Node, Parser, Tree};

use super::lexer::{Code, Token};
use super::repair;
use crate::base::{Name, Span};

/// A name, and where it stands.
#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub name: Name,
    pub at: u32,
}

impl Ident {
    pub const NONE: Ident = Ident { name: Name::EMPTY, at: u32::MAX };
}

pub struct Excerpt<'a> {
    pub code: Code<'a>,
    text: String,
    /// Where each piece starts in `text`, and the source token that it stands for.
    origins: Vec<(u32, Span)>,
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        // On a version mismatch `parse` gives no tree, and every declaration is reported as unreadable.
        parser.set_language(&tree_sitter_c_sharp::LANGUAGE.into()).ok();
        parser
    });
}

impl<'a> Excerpt<'a> {
    /// `before` and `after` make the piece a whole compilation unit.
    pub fn new(code: Code<'a>, before: &str, span: Span, after: &str) -> Excerpt<'a> {
        let tokens: Vec<Token> = code.lexer_in(span).collect();
        let mut text = String::with_capacity(span.len() as usize + 32);
        let mut origins = Vec::with_capacity(tokens.len());
        text.push_str(before);
        let mut previous_end = 0;
        for (token, spelling) in tokens.iter().zip(repair::spellings(code, &tokens)) {
            if token.span.start != previous_end {
                text.push(' ');
            }
            origins.push((text.len() as u32, token.span));
            text.push_str(&spelling);
            previous_end = token.span.end;
        }
        origins.push((text.len() as u32, Span::new(span.end, span.end)));
        text.push_str(after);
        Excerpt { code, text, origins }
    }

    pub fn parse(&self) -> Option<Tree> {
        PARSER.with_borrow_mut(|parser| parser.parse(&self.text, None))
    }

    fn origin(&self, offset: usize) -> Span {
        let index = self.origins.partition_point(|(start, _)| *start as usize <= offset);
        self.origins[index.saturating_sub(1)].1
    }

    /// The source of the node's first token.
    pub fn token(&self, node: Node) -> Span {
        if node.is_missing() { Span::default() } else { self.origin(node.start_byte()) }
    }

    pub fn word(&self, node: Node) -> &'a str {
        self.token(node).of(self.code.text)
    }

    pub fn name(&self, node: Node) -> Name {
        self.code.name(self.token(node))
    }

    pub fn ident(&self, node: Option<Node>) -> Ident {
        node.map_or(Ident::NONE, |node| Ident { name: self.name(node), at: self.token(node).start })
    }

    pub fn span(&self, node: Node) -> Span {
        Span::new(self.origin(node.start_byte()).start, self.origin(node.end_byte().saturating_sub(1)).end)
    }
}

pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk()).collect()
}

pub fn named_children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

pub fn child_of_kind<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    node.children(&mut node.walk()).find(|child| child.kind() == kind)
}
