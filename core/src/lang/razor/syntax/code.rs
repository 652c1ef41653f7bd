//! What follows an `@`: where the C# ends, and where markup interrupts it.

use super::markup::{Until, starts_tag};
use super::{CSharp, Hole, HoleKind, Node, Parser, is_in_name, is_name_start};
use crate::base::{Code, Span, limits, line_end};
use crate::lang::csharp::syntax::{Kind, Token};

const STATEMENT_KEYWORDS: [&str; 9] = ["do", "for", "foreach", "if", "lock", "switch", "try", "using", "while"];
/// Each search for a closing bracket that fails has read the rest of the file.
const MOST_DEAD_ENDS: usize = 8;

impl<'a> Parser<'a> {
    /// At an `@`, which comes right after the literal `text`. `None` for a comment and for a directive.
    pub(super) fn transition(&mut self, text: &str) -> Option<Node> {
        let at = self.at;
        if self.rest().starts_with("@*") {
            self.comment();
            return None;
        }
        self.at += 1;
        let is_address = text.ends_with(char::is_alphanumeric) && self.rest().starts_with(char::is_alphanumeric);
        if is_address || self.eat("@") {
            return Some(Node::Text);
        }
        if self.depth >= limits::NESTING {
            self.file.too_deep_at.get_or_insert(at as u32);
            return Some(Node::Text);
        }
        self.depth += 1;
        let node = self.code(at);
        self.depth -= 1;
        node
    }

    fn comment(&mut self) {
        match self.text[self.at + 2..].find("*@") {
            Some(length) => self.at += length + 4,
            None => {
                self.error(self.at, "RZ1028", "the comment has no closing *@");
                self.at = self.text.len();
            }
        }
    }

    fn code(&mut self, at: usize) -> Option<Node> {
        let rest = self.rest();
        if rest.starts_with('{') {
            return Some(Node::Statements(self.block()));
        }
        let start = self.at;
        let mut holes = Vec::new();
        if rest.starts_with('(') {
            self.brackets(&mut holes);
        } else if rest.starts_with(is_name_start) {
            let word = self.skip_while(is_in_name).of(self.text);
            if word == "section" && self.starts_section() {
                return Some(Node::Section { at: at as u32, nodes: self.markup(Until::ClosingBrace) });
            }
            if self.directive(at, word) {
                return None;
            }
            if STATEMENT_KEYWORDS.contains(&word) {
                self.statement(word, &mut holes);
                return Some(Node::Statements(CSharp { span: self.span_from(start), holes }));
            }
            if word == "await" && self.rest().starts_with([' ', '\t']) {
                self.skip_while(|c| c == ' ' || c == '\t');
                self.skip_while(is_in_name);
            }
            self.accesses(&mut holes);
        } else {
            self.error(at, "RZ1005", "no code follows the @; write @@ for the sign itself");
            return Some(Node::Text);
        }
        Some(Node::Output { at: at as u32, code: CSharp { span: self.span_from(start), holes } })
    }

    /// At a `{`. Gives what stands between the braces.
    pub(super) fn block(&mut self) -> CSharp {
        let start = self.at + 1;
        let mut holes = Vec::new();
        let end = if self.braces(&mut holes) { self.at - 1 } else { self.at };
        CSharp { span: Span::new(start as u32, end as u32), holes }
    }

    fn braces(&mut self, holes: &mut Vec<Hole>) -> bool {
        let opening = self.at;
        let is_closed = self.balanced(holes);
        if !is_closed {
            self.error(opening, "RZ1006", "the block has no closing }");
        }
        is_closed
    }

    /// At a `(` or a `[`. One that is never closed ends with its line, so that the rest of the file is still read.
    pub(super) fn brackets(&mut self, holes: &mut Vec<Hole>) {
        let (opening, earlier) = (self.at, holes.len());
        if self.dead_ends >= MOST_DEAD_ENDS || !self.balanced(holes) {
            self.dead_ends += 1;
            self.error(opening, "RZ1027", "the bracket is not closed");
            holes.truncate(earlier);
            self.at = line_end(self.text, opening);
        }
    }

    /// The rest of an implicit expression, such as `.Items[0]?.Name()`.
    fn accesses(&mut self, holes: &mut Vec<Hole>) {
        loop {
            let rest = self.rest();
            let after_marks = rest.strip_prefix('!').unwrap_or(rest);
            let is_conditional = after_marks.starts_with('?');
            let after_marks = after_marks.strip_prefix('?').unwrap_or(after_marks);
            let marks = rest.len() - after_marks.len();
            if after_marks.strip_prefix('.').is_some_and(|name| name.starts_with(is_name_start)) {
                self.at += marks + 1;
                self.skip_while(is_in_name);
            } else if after_marks.starts_with('[') || after_marks.starts_with('(') && !is_conditional {
                self.at += marks;
                self.brackets(holes);
            } else {
                return;
            }
        }
    }

    fn next_token(&self) -> Token {
        Code::plain(self.text).token_at(self.at as u32)
    }

    /// After its keyword. It takes every clause, such as `else` and `catch`.
    fn statement(&mut self, keyword: &str, holes: &mut Vec<Hole>) {
        let mut further: &[&str] = match keyword {
            "if" => &["else"],
            "try" => &["catch", "finally"],
            "do" => &["while"],
            _ => &[],
        };
        loop {
            self.clause(holes);
            let (end, earlier) = (self.at, holes.len());
            let token = self.token_after_comments(holes);
            if !further.contains(&token.span.of(self.text)) {
                self.at = end;
                return holes.truncate(earlier);
            }
            self.at = token.span.end as usize;
            if keyword == "do" {
                further = &[];
            }
        }
    }

    /// A header, and then a block or the tokens up to a semicolon.
    fn clause(&mut self, holes: &mut Vec<Hole>) {
        loop {
            let (end, earlier) = (self.at, holes.len());
            let token = self.token_after_comments(holes);
            self.at = token.span.start as usize;
            if token.kind == Kind::End || token.is(b'}') || starts_tag(self.rest()) && token.starts_line {
                self.error(end, "RZ1008", "the statement needs a block in braces");
                self.at = end;
                return holes.truncate(earlier);
            }
            match token.kind {
                Kind::Mark(b'(' | b'[') => self.brackets(holes),
                Kind::Mark(b'{') => {
                    self.braces(holes);
                    return;
                }
                _ => self.at = token.span.end as usize,
            }
            if token.is(b';') {
                return;
            }
        }
    }

    /// Razor's comments become holes. The token itself is not taken.
    fn token_after_comments(&mut self, holes: &mut Vec<Hole>) -> Token {
        loop {
            let token = self.next_token();
            let start = token.span.start as usize;
            if !self.text[start..].starts_with("@*") {
                return token;
            }
            self.at = start;
            self.comment();
            holes.push(Hole { span: self.span_from(start), kind: HoleKind::Comment, nodes: Vec::new() });
        }
    }

    /// From an opening bracket past its closing one. False if the file ends first.
    fn balanced(&mut self, holes: &mut Vec<Hole>) -> bool {
        let opening = self.text.as_bytes()[self.at];
        let closing = if opening == b'(' { b')' } else { opening + 2 };
        let mut depth = 0;
        let mut place = Place::default();
        loop {
            let token = self.token_after_comments(holes);
            self.at = token.span.start as usize;
            if token.kind == Kind::End {
                return false;
            }
            if let Some(hole) = self.hole(token, place.starts_statement) {
                holes.push(hole);
                continue;
            }
            self.at = token.span.end as usize;
            place.pass(token, token.span.of(self.text));
            if token.is(opening) {
                depth += 1;
            } else if token.is(closing) {
                depth -= 1;
                if depth == 0 {
                    return true;
                }
            }
        }
    }

    /// The markup that starts with this token, if any does.
    fn hole(&mut self, token: Token, starts_statement: bool) -> Option<Hole> {
        let (start, rest) = (self.at, self.rest());
        let is_template = rest.strip_prefix('@').is_some_and(starts_tag);
        let is_transition = token.kind == Kind::Word && rest.starts_with('@') && !rest.starts_with("@@");
        let is_escaped = self.text[..start].ends_with('@');
        if !is_template && !(starts_statement && (starts_tag(rest) || is_transition)) || is_escaped {
            return None;
        }
        if self.depth >= limits::NESTING {
            self.file.too_deep_at.get_or_insert(start as u32);
            return None;
        }
        self.depth += 1;
        let nodes = if self.eat("@:") {
            self.markup(Until::EndOfLine)
        } else if is_transition && !is_template {
            Vec::from_iter(self.transition(""))
        } else {
            self.eat("@");
            self.markup(Until::EndOfElement)
        };
        self.depth -= 1;
        let kind = if is_template && !starts_statement { HoleKind::Template } else { HoleKind::Statement };
        Some(Hole { span: self.span_from(start), kind, nodes })
    }
}

/// Whether a statement, and so markup, may come next. Razor looks for none within parentheses.
#[derive(Default)]
struct Place {
    starts_statement: bool,
    is_in_label: bool,
    parentheses: usize,
}

impl Place {
    fn pass(&mut self, token: Token, text: &str) {
        match token.kind {
            Kind::Mark(b'(' | b'[') => self.parentheses += 1,
            Kind::Mark(b')' | b']') => self.parentheses = self.parentheses.saturating_sub(1),
            Kind::Word if self.starts_statement => self.is_in_label = matches!(text, "case" | "default"),
            _ => {}
        }
        let ends_label = self.is_in_label && token.is(b':');
        self.starts_statement =
            self.parentheses == 0 && (ends_label || matches!(token.kind, Kind::Mark(b'{' | b'}' | b';')));
    }
}
