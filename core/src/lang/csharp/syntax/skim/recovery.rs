//! Where things end in half-typed code. When tokens cannot tell, indentation says what the author meant.

use super::{Container, Skimmer};
use crate::decl::{Modifiers, Primitive, render};
use crate::lang::csharp::syntax::lexer::{Kind, Lexer, Token};

impl Skimmer<'_> {
    /// Whether `token`, which comes next, begins another declaration although the current one is unfinished.
    pub(super) fn starts_next_member(&self, token: Token) -> bool {
        token.starts_line
            && token.kind == Kind::Word
            && (self.lexer.surely_starts_member(token)
                || token.span.start > self.start
                    && looks_like_member(self.lexer)
                    && self.indent_at(token.span.start) <= self.indent_at(self.start))
    }

    /// From just after a `(` or `[`. One that is never closed ends where the next member begins.
    pub(super) fn skip_brackets(&mut self) {
        let opened = self.lexer;
        if self.lexer.skip_brackets() {
            return;
        }
        let gave_up = std::mem::replace(&mut self.lexer, opened).offset();
        while self.lexer.offset() < gave_up && !self.starts_next_member(self.peek()) {
            self.bump();
        }
    }

    /// The indentation of the line that holds `offset`.
    pub(super) fn indent_at(&self, offset: u32) -> usize {
        let bytes = self.code.text.as_bytes();
        // Bounded, so that a file on one line is not scanned once a token.
        let from = (offset as usize).saturating_sub(1024);
        let start = memchr::memrchr2(b'\n', b'\r', &bytes[from..offset as usize]).map_or(from, |at| from + at + 1);
        let blanks = bytes[start..offset as usize].iter().take_while(|b| matches!(b, b' ' | b'\t'));
        blanks.map(|&b| if b == b'\t' { 4 } else { 1 }).sum()
    }

    /// Whether `token` belongs to something outside a container whose closing brace is missing.
    pub(super) fn has_left(&self, container: Container, token: Token, holds_indented: bool) -> bool {
        let Some(outer) = container.indent.filter(|_| token.starts_line) else { return false };
        let was_indented = holds_indented || container.ty.is_some() && outer > 0;
        self.indent < outer && (was_indented || token.is(b'}'))
            || self.indent == outer && was_indented && !token.is(b'}')
    }

    pub(super) fn is_stray_brace(&self, container: Container, brace: Token) -> bool {
        self.by_indentation && brace.starts_line && container.indent.is_some_and(|outer| self.indent >= outer + 2)
    }

    /// From just after a `{`, moves to where the block ends.
    pub(super) fn skip_braces_by_indentation(&mut self) {
        let (mut depth, mut is_indented) = (1usize, false);
        loop {
            let mut ahead = self.lexer;
            let token = ahead.bump();
            let indent = token.starts_line.then(|| self.indent_at(token.span.start));
            let is_deeper = indent.is_some_and(|indent| indent > self.indent);
            let is_outside = indent.is_some_and(|indent| indent < self.indent);
            let is_level = indent == Some(self.indent);
            is_indented |= is_deeper;
            match token.kind {
                Kind::End => return,
                Kind::Mark(b'}') if is_outside => return,
                Kind::Mark(b'}') if is_level && is_indented || depth == 1 && !is_deeper => return self.lexer = ahead,
                Kind::Mark(b'}') => depth = (depth - 1).max(1),
                Kind::Mark(b'{') => depth += 1,
                Kind::Word if self.lexer.surely_starts_member(token) && !self.precedes_accessor() => return,
                Kind::Word | Kind::Mark(b'[') if is_level && self.indent > 0 && !ahead.peek().is(b':') => return,
                _ => {}
            }
            self.lexer = ahead;
        }
    }

    /// As `private` does in `private set`.
    fn precedes_accessor(&self) -> bool {
        self.ahead::<4>().windows(2).any(|pair| {
            matches!(self.word(pair[0]), "get" | "set" | "init")
                && matches!(pair[1].kind, Kind::Arrow | Kind::Mark(b';' | b'{'))
        })
    }
}

/// Modifiers, a type and a name, then what follows a member's name. No expression or list has that shape.
fn looks_like_member(mut lexer: Lexer) -> bool {
    let is_name = |word: &str| {
        !render::is_keyword(word)
            && !matches!(
                word,
                "await"
                    | "async"
                    | "with"
                    | "not"
                    | "and"
                    | "or"
                    | "when"
                    | "where"
                    | "select"
                    | "orderby"
                    | "by"
                    | "on"
                    | "equals"
                    | "let"
                    | "into"
            )
    };
    let mut token = lexer.bump();
    while Modifiers::of_keyword(lexer.text_of(token))
        .is_some_and(|flag| !(Modifiers::NEW | Modifiers::REF).contains(flag))
    {
        token = lexer.bump();
    }
    let first = lexer.text_of(token);
    if token.kind != Kind::Word || !is_name(first) && Primitive::of_keyword(first).is_none() {
        return false;
    }
    loop {
        let is_attached = lexer.peek().span.start == lexer.offset();
        token = lexer.bump();
        match token.kind {
            Kind::Mark(b'.') if lexer.bump().kind == Kind::Word => {}
            Kind::Mark(b'<') if lexer.skip_type_arguments() => {}
            Kind::Mark(b'[') if lexer.bump().is(b']') => {}
            Kind::Mark(b'?') if is_attached && lexer.peek().span.start > lexer.offset() => {}
            Kind::Word if is_name(lexer.text_of(token)) => break,
            _ => return false,
        }
    }
    match lexer.bump().kind {
        Kind::Mark(b'<') => lexer.skip_type_arguments() && lexer.bump().is(b'('),
        kind => matches!(kind, Kind::Arrow | Kind::Mark(b'(' | b'{' | b';' | b'=')),
    }
}
