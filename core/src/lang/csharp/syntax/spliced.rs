//! C# that another language has in pieces, put together for the parser.

use super::excerpt::{self, Excerpt};
use super::lexer::{Code, Kind, Token};
use super::parse::{Fragment, Wrapping};
use super::tolerant;
use crate::base::Span;
use crate::model::Shape;
use crate::model::tree::Tree;

/// Tokens of the source, and made-up ones between them. Those have a place, but no width.
pub struct Spliced<'a> {
    code: Code<'a>,
    tokens: Vec<(Token, &'a str)>,
}

impl<'a> Spliced<'a> {
    pub fn new(code: Code<'a>) -> Spliced<'a> {
        Spliced { code, tokens: Vec::new() }
    }

    pub fn copy(&mut self, span: Span) {
        // A lone `@` belongs to the other language.
        let is_ours = |(token, text): &(Token, &str)| *text != "@" && self.code.is_active(token.span.start);
        self.tokens.extend(excerpt::tokens_in(self.code, span).into_iter().filter(is_ours));
    }

    pub fn add(&mut self, spellings: &[&'static str], at: u32) {
        for spelling in spellings {
            let kind = Code::plain(spelling).token_at(0).kind;
            self.tokens.push((Token { kind, span: Span::new(at, at), starts_line: false }, spelling));
        }
    }

    /// Adds them where the last token ends.
    pub fn append(&mut self, spellings: &[&'static str]) {
        self.add(spellings, self.tokens.last().map_or(0, |(token, _)| token.span.end));
    }

    /// In the tree, it is a [`NodeKind::Island`](crate::model::tree::NodeKind) that starts at `at`.
    pub fn open_island(&mut self, at: u32) {
        self.add(&["A", "("], at);
    }

    pub fn close_island(&mut self) {
        self.append(&[")"]);
    }

    /// Before each argument of an island.
    pub fn separate_argument(&mut self) {
        if self.tokens.last().is_some_and(|(token, _)| token.kind != Kind::Mark(b'(')) {
            self.append(&[","]);
        }
    }

    pub fn words(&self) -> Vec<Span> {
        excerpt::words_among(self.code, &self.tokens)
    }

    pub fn parse(&self, shape: Shape, span: Span) -> Tree<'a> {
        let Wrapping { before, after } = Fragment::of(shape).wrapping();
        tolerant::parse_excerpt(self.code, span, || {
            Excerpt::of_tokens(self.code, before, &self.tokens, span.end, after)
        })
    }
}
