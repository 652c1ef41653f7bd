//! Tokens with their columns. Each mark is a token of its own, since `>` ends type arguments as well as operators.

use std::ops::Range;

use crate::base::{Code, Name, Span, limits, line_end};
use crate::lang::directives::{condition_holds, end_of_branch};

const KEYWORDS: &str = "abstract and as assert base begin class const default delegate do done downcast downto elif else end \
    exception extern false finally fixed for fun function global if in inherit inline interface internal lazy let match member \
    mod module mutable namespace new null of open or override private public rec return sig static struct then to true try type \
    upcast use val void when while with yield";
const OPERATOR_MARKS: &[u8] = b"!$%&*+-./:<=>?@^|~";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Keyword,
    /// `'T`
    TypeVariable,
    Number,
    Text,
    /// An interpolated string is given as its holes in parentheses, with commas between.
    Mark(u8),
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    /// Set for the first token of a line.
    pub indent: Option<u32>,
    /// For an opening bracket, the index of the one that closes it; else its own.
    partner: u32,
}

/// What is no token, but can be an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aside {
    Tab,
    Directive,
    EndlessString,
    EndlessComment,
}

pub struct Tokens<'a> {
    pub text: &'a str,
    pub(super) asides: Vec<(u32, Aside)>,
    all: Vec<Token>,
    end: u32,
}

/// A directive has to start its line, so no lexing is needed.
pub fn inactive_spans(text: &str, defines: &[String]) -> Vec<Span> {
    let (mut spans, mut taken, mut at) = (Vec::new(), Vec::<bool>::new(), 0);
    while let Some(hash) = text[at..].find('#').map(|distance| at + distance) {
        at = line_end(text, hash);
        let starts_line =
            text[..hash].trim_end_matches([' ', '\t']).chars().next_back().is_none_or(|c| c == '\n' || c == '\r');
        let line = &text[hash + 1..at];
        let (keyword, rest) = line.split_at(line.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(line.len()));
        match keyword {
            _ if !starts_line => continue,
            "if" => taken.push(false),
            "endif" => drop(taken.pop()),
            _ => {}
        }
        if let ("if" | "elif" | "else", Some(was_taken)) = (keyword, taken.last_mut()) {
            if !*was_taken && (keyword == "else" || condition_holds(rest, &|name| defines.iter().any(|it| it == name)))
            {
                *was_taken = true;
            } else {
                let end = end_of_branch(text, at);
                spans.push(Span::new(std::mem::replace(&mut at, end) as u32, end as u32));
            }
        }
    }
    spans
}

struct Lexer<'a> {
    text: &'a str,
    inactive: &'a [Span],
    at: usize,
    line_start: Option<usize>,
    tokens: Vec<Token>,
    asides: Vec<(u32, Aside)>,
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '\''
}

impl Lexer<'_> {
    fn rest(&self) -> &str {
        self.text.get(self.at..).unwrap_or("")
    }

    fn push(&mut self, kind: Kind, length: usize) {
        let (start, end) = (self.at, (self.at + length).min(self.text.len()));
        let indent = self.line_start.take().map(|line| (start - line) as u32);
        self.tokens.push(Token {
            kind,
            span: Span::new(start as u32, end as u32),
            indent,
            partner: self.tokens.len() as u32,
        });
        self.at = end;
    }

    /// Notes what starts here, and goes past it.
    fn set_aside(&mut self, aside: Aside, length: usize) {
        self.asides.push((self.at as u32, aside));
        self.at += length;
    }

    /// In a hole, it stops before what ends the hole's code.
    fn run(&mut self, depth: usize) {
        let mut brackets = 0usize;
        while let Some(first) = self.rest().chars().next() {
            let rest = self.rest();
            let word = |from: usize| rest[from..].find(|c| !is_in_name(c)).map_or(rest.len(), |length| from + length);
            let prefix = rest.bytes().take_while(|byte| matches!(byte, b'$' | b'@')).count();
            match first {
                '\n' | '\r' => (self.at, self.line_start) = (self.at + 1, Some(self.at + 1)),
                '\t' => self.set_aside(Aside::Tab, 1),
                _ if first.is_whitespace() || first == '\u{FEFF}' => self.at += first.len_utf8(),
                '/' if rest.starts_with("//") => self.at = line_end(self.text, self.at),
                '(' if rest.starts_with("(*") && !rest.starts_with("(*)") => match comment_length(rest) {
                    Some(length) => self.at += length,
                    None => self.set_aside(Aside::EndlessComment, rest.len()),
                },
                '#' if self.line_start.is_some() && is_directive(rest) => {
                    self.set_aside(Aside::Directive, line_end(rest, 0));
                    let off = self.inactive.binary_search_by_key(&(self.at as u32), |span| span.start);
                    self.at = off.map_or(self.at, |index| self.inactive[index].end as usize);
                }
                '}' | ':' | ','
                    if depth > 0
                        && brackets == 0
                        && (first != ':'
                            || !rest[1..].starts_with([':', '>', '?']) && !self.text[..self.at].ends_with(':')) =>
                {
                    return;
                }
                _ if rest[prefix..].starts_with('"') => self.string(prefix, depth),
                '`' if rest.starts_with("``") => {
                    let line = &rest[..line_end(rest, 0)];
                    self.push(Kind::Name, line[2..].find("``").map_or(line.len(), |length| length + 4));
                }
                '\'' => match char_length(rest) {
                    Some(length) => self.push(Kind::Text, length),
                    None => self.push(Kind::TypeVariable, word(1)),
                },
                '0'..='9' => {
                    let whole = word(0);
                    let has_fraction = rest[whole..].starts_with('.')
                        && !rest[whole..].starts_with("..")
                        && rest[..whole].bytes().all(|b| b.is_ascii_digit() || b == b'_');
                    self.push(Kind::Number, if has_fraction { word(whole + 1) } else { whole });
                }
                _ if is_in_name(first) => {
                    let text = &rest[..word(0)];
                    let is_keyword =
                        first.is_ascii_lowercase() && KEYWORDS.split_ascii_whitespace().any(|keyword| keyword == text);
                    self.push(if is_keyword { Kind::Keyword } else { Kind::Name }, text.len());
                }
                _ => {
                    brackets = (brackets + usize::from("([{".contains(first)))
                        .saturating_sub(usize::from(")]}".contains(first)));
                    self.push(Kind::Mark(if first.is_ascii() { first as u8 } else { b'?' }), first.len_utf8());
                }
            }
        }
    }

    fn string(&mut self, prefix: usize, depth: usize) {
        let (start, rest) = (self.at, self.rest());
        let dollars = if depth < limits::NESTING { rest[..prefix].matches('$').count() } else { 0 };
        let (is_verbatim, quote) = (
            rest[..prefix].contains('@'),
            if rest[prefix..].starts_with("\"\"\"") && !rest[..prefix].contains('@') { "\"\"\"" } else { "\"" },
        );
        let (bytes, mut at, mut has_hole) = (self.text.as_bytes(), start + prefix + quote.len(), false);
        if dollars > 0 {
            self.push(Kind::Mark(b'('), 1);
        }
        while at < bytes.len() {
            match bytes[at] {
                b'\\' if !is_verbatim && quote.len() == 1 => at += 2,
                b'"' if is_verbatim && bytes.get(at + 1) == Some(&b'"') => at += 2,
                b'"' if bytes[at..].starts_with(quote.as_bytes()) => break,
                b'{' if dollars > 0 => {
                    let count = bytes[at..].iter().take_while(|&&byte| byte == b'{').count();
                    at += count;
                    if if dollars == 1 { count % 2 == 1 } else { count >= dollars } {
                        self.at = at - 1;
                        if std::mem::replace(&mut has_hole, true) {
                            self.push(Kind::Mark(b','), 1);
                        }
                        self.at = at;
                        self.run(depth + 1);
                        (at, self.line_start) = (self.at, None);
                    }
                }
                _ => at += 1,
            }
        }
        let end = (at + quote.len()).min(bytes.len());
        self.asides.extend((at >= bytes.len()).then_some((start as u32, Aside::EndlessString)));
        if dollars > 0 {
            // A string that never ends gets no closing mark.
            self.at = end - usize::from(at < bytes.len());
            if at < bytes.len() {
                self.push(Kind::Mark(b')'), 1);
            }
        } else {
            self.push(Kind::Text, end - start + usize::from(bytes.get(end) == Some(&b'B')));
        }
    }
}

fn is_directive(text: &str) -> bool {
    let word = text[1..].split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or("");
    matches!(
        word,
        "" | "if" | "elif" | "else" | "endif" | "nowarn" | "warnon" | "light" | "line" | "indent" | "r" | "load" | "I"
    )
}

/// `None` if it never ends. A string in it hides the marks that it holds.
fn comment_length(text: &str) -> Option<usize> {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0);
    while at < bytes.len() {
        match bytes[at..] {
            [b'(', b'*', b')', ..] => at += 3,
            [b'(', b'*', ..] => (at, depth) = (at + 2, depth + 1),
            [b'*', b')', ..] if depth == 1 => return Some(at + 2),
            [b'*', b')', ..] => (at, depth) = (at + 2, depth - 1),
            [b'\'', ..] => at += char_length(&text[at..]).unwrap_or(1),
            [b'"', b'"', b'"', ..] => at += text[at + 3..].find("\"\"\"")? + 6,
            [b'@', b'"', ..] => at += text[at + 2..].find('"')? + 3,
            [b'"', ..] => {
                at += 1;
                while *bytes.get(at)? != b'"' {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                at += 1;
            }
            _ => at += 1,
        }
    }
    None
}

/// `None` for a type variable.
fn char_length(text: &str) -> Option<usize> {
    let first = text[1..].chars().next()?;
    let inner = if first == '\\' {
        text.get(3..)?.bytes().take(10).position(|byte| byte == b'\'')? + 2
    } else {
        first.len_utf8()
    };
    text[1 + inner..].starts_with('\'').then(|| inner + 2 + usize::from(text[inner + 2..].starts_with('B')))
}

impl<'a> Tokens<'a> {
    pub fn of(code: Code<'a>, span: Span) -> Tokens<'a> {
        let (text, at) = (code.text.get(..span.end as usize).unwrap_or(code.text), span.start as usize);
        let before = text.get(..at).unwrap_or("").trim_end_matches(' ');
        let line_start = (before.is_empty() || before.ends_with(['\n', '\r'])).then_some(before.len());
        let mut lexer = Lexer { text, inactive: code.inactive, at, line_start, tokens: Vec::new(), asides: Vec::new() };
        lexer.run(0);
        let (mut all, mut open) = (lexer.tokens, Vec::<usize>::new());
        for at in 0..all.len() {
            match all[at].kind {
                Kind::Mark(b'(' | b'[' | b'{') => open.push(at),
                Kind::Mark(closer @ (b')' | b']' | b'}')) => {
                    let opener = Kind::Mark(if closer == b')' { b'(' } else { closer - 2 });
                    // One that was left open is given up, but a stray closer does not cost the others their partners.
                    if let Some(depth) = open.iter().rev().take(2).position(|&other| all[other].kind == opener) {
                        open.truncate(open.len() - depth);
                        open.pop().into_iter().for_each(|other| all[other].partner = at as u32);
                    }
                }
                _ => {}
            }
        }
        Tokens { text: code.text, asides: lexer.asides, all, end: text.len() as u32 }
    }

    pub fn all(&self) -> Range<usize> {
        0..self.all.len()
    }

    /// Past either end, a token of the kind `End`.
    pub fn get(&self, at: usize) -> Token {
        self.all.get(at).copied().unwrap_or(Token {
            kind: Kind::End,
            span: Span::new(self.end, self.end),
            indent: Some(0),
            partner: 0,
        })
    }

    pub fn kind(&self, at: usize) -> Kind {
        self.get(at).kind
    }

    pub fn is(&self, at: usize, mark: u8) -> bool {
        self.kind(at) == Kind::Mark(mark)
    }

    /// Empty for anything but a keyword.
    pub fn keyword(&self, at: usize) -> &'a str {
        if self.kind(at) == Kind::Keyword { self.get(at).span.of(self.text) } else { "" }
    }

    pub fn word(&self, at: usize) -> &'a str {
        self.get(at).span.of(self.text).trim_matches('`')
    }

    pub fn name(&self, at: usize) -> Name {
        Name::new(self.word(at))
    }

    pub fn start(&self, at: usize) -> u32 {
        self.get(at).span.start
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        let start = self.start(range.start);
        Span::new(start, if range.is_empty() { start } else { self.get(range.end - 1).span.end })
    }

    /// The tokens that start in a span.
    pub fn within(&self, span: Span) -> Range<usize> {
        let index = |offset| self.all.partition_point(|token| token.span.start < offset);
        index(span.start)..index(span.end)
    }

    pub fn column(&self, at: usize) -> u32 {
        let token = self.get(at);
        token.indent.unwrap_or_else(|| {
            let first = self.all[..at.min(self.all.len())].iter().rev().take(256).find(|token| token.indent.is_some());
            first.map_or(0, |first| token.span.start - first.span.start + first.indent.unwrap_or(0))
        })
    }

    /// Whether nothing stands between this token and the one before.
    pub fn is_attached(&self, at: usize) -> bool {
        at > 0 && self.kind(at) != Kind::End && self.get(at - 1).span.end == self.start(at)
    }

    /// The token after this one, or after the brackets that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.all.get(at).map_or(at, |token| token.partner as usize) + 1
    }

    /// Those of the range that no bracket in it encloses.
    pub fn outer(&self, range: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(range.start), |&at| Some(self.after(at))).take_while(move |&at| at < range.end)
    }

    fn is_operator_mark(&self, at: usize) -> bool {
        matches!(self.kind(at), Kind::Mark(mark) if OPERATOR_MARKS.contains(&mark))
    }

    /// The marks from here on that make one operator. Empty in the middle of one.
    pub fn operator(&self, at: usize) -> &'a str {
        if self.is_operator_mark(at.wrapping_sub(1)) && self.is_attached(at) { "" } else { self.marks(at) }
    }

    /// Likewise, whatever comes before.
    pub fn marks(&self, at: usize) -> &'a str {
        if !self.is_operator_mark(at) {
            return "";
        }
        let length = (at + 1..).take_while(|&next| self.is_operator_mark(next) && self.is_attached(next)).count();
        self.span(at..at + length + 1).of(self.text)
    }

    /// `[<`
    pub fn is_attribute(&self, at: usize) -> bool {
        self.is(at, b'[')
            && self.is(at + 1, b'<')
            && self.is_attached(at + 1)
            && self.is(self.after(at).wrapping_sub(2), b'>')
    }

    /// The end of the dotted name that starts here.
    pub fn path_end(&self, mut at: usize) -> usize {
        while self.is(at + 1, b'.') && self.kind(at + 2) == Kind::Name {
            at += 2;
        }
        at + 1
    }

    /// With single spaces where the source has any gap.
    pub fn one_line(&self, range: Range<usize>) -> String {
        let mut line = String::new();
        for at in range.clone() {
            let hugs = self.is(at.wrapping_sub(1), b'(') || self.is(at, b')');
            let is_spaced = at > range.start && !self.is_attached(at) && !(hugs && self.get(at).indent.is_some());
            line.extend(is_spaced.then_some(' '));
            line.extend(self.get(at).span.of(self.text).chars().map(|c| if c.is_control() { ' ' } else { c }));
        }
        line
    }
}
