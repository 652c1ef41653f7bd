//! A lexer that knows just enough to find where declarations begin and end. It is `Copy`, so looking ahead is free.

use super::literal;
use crate::base::vector::{self, Block, between, equal};
pub use crate::base::{Code, line_end};
use crate::base::{Name, Span, is_line_break};

/// Reading it as C#.
impl<'a> Code<'a> {
    pub fn lexer(self) -> Lexer<'a> {
        self.lexer_in(Span::new(0, self.text.len() as u32))
    }

    pub fn lexer_in(self, span: Span) -> Lexer<'a> {
        let text = self.text.get(..span.end as usize).unwrap_or(self.text);
        Lexer { text, inactive: self.inactive, at: (span.start as usize).min(text.len()) }
    }

    /// The token that starts at `at`, even within a comment.
    pub fn token_at(self, at: u32) -> Token {
        self.lexer_in(Span::new(at, self.text.len() as u32)).bump()
    }

    /// The identifier that a word spells: without `@`, and with its escapes resolved.
    pub fn name(self, word: Span) -> Name {
        let text = word.of(self.text).trim_start_matches('@');
        if text.bytes().all(|b| b.is_ascii() && b != b'\\') {
            return Name::new(text);
        }
        let mut pieces = text.split('\\');
        let mut name = pieces.next().unwrap_or("").to_owned();
        for piece in pieces {
            let end = if piece.starts_with('U') { 9 } else { 5 };
            name.extend(piece.get(1..end).and_then(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?)));
            name.push_str(piece.get(end..).unwrap_or(""));
        }
        name.retain(|c| !is_formatting(c));
        Name::new(&name)
    }

    /// The tokens of a span on one line, with single spaces where the source has any gap.
    pub fn one_line(self, span: Span) -> String {
        let (mut line, mut previous_end) = (String::new(), span.start);
        for token in self.lexer_in(span) {
            if token.span.start > previous_end && !line.is_empty() {
                line.push(' ');
            }
            line.extend(token.span.of(self.text).chars().map(|c| if is_line_break(c) { ' ' } else { c }));
            previous_end = token.span.end;
        }
        line
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An identifier or a keyword.
    Word,
    Number,
    /// A string or a character.
    Quoted,
    Mark(u8),
    /// `=>`
    Arrow,
    /// `==`
    Equals,
    /// `::`
    Colons,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    pub starts_line: bool,
}

impl Token {
    pub fn is(self, mark: u8) -> bool {
        self.kind == Kind::Mark(mark)
    }
}

#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    text: &'a str,
    inactive: &'a [Span],
    at: usize,
}

#[inline(always)]
fn is_structural(block: Block) -> Block {
    let braces = equal(block, b'{') | equal(block, b'}');
    braces | equal(block, b'"') | equal(block, b'\'') | equal(block, b'/') | equal(block, b'#')
}

/// A word can end a list only at the start of a line, and some line breaks lie beyond ASCII.
#[inline(always)]
fn may_end_list(block: Block) -> Block {
    let brackets = between(block, b'(', b')') | equal(block, b'[') | equal(block, b']');
    let breaks = equal(block, b'\n') | equal(block, b'\r') | between(block, 0x80, 0xFF);
    is_structural(block) | brackets | equal(block, b';') | breaks
}

/// A backslash starts an escape. What is beyond ASCII ends the run too, and is looked at by itself.
#[inline(always)]
fn ends_ascii_word(block: Block) -> Block {
    let letters = between(block, b'a', b'z') | between(block, b'A', b'Z');
    !(letters | between(block, b'0', b'9') | equal(block, b'_') | equal(block, b'\\'))
}

/// Unicode's category Cf, which is no part of an identifier that holds it. The compiler knows only the basic plane's.
fn is_formatting(c: char) -> bool {
    matches!(c as u32, 0xAD | 0x600..=0x605 | 0x61C | 0x6DD | 0x70F | 0x890 | 0x891 | 0x8E2 | 0x180E | 0xFEFF)
        || matches!(c as u32, 0x200B..=0x200F | 0x202A..=0x202E | 0x2060..=0x2064 | 0x2066..=0x206F | 0xFFF9..=0xFFFB)
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{FEFF}' | '\u{1A}')
}

/// The offset after the comment that starts at `at`; `None` if the slash there starts none.
pub fn comment_end(text: &str, at: usize) -> Option<usize> {
    match text.as_bytes().get(at + 1)? {
        b'/' => Some(line_end(text, at)),
        b'*' => Some(text[at + 2..].find("*/").map_or(text.len(), |length| at + length + 4)),
        _ => None,
    }
}

impl<'a> Lexer<'a> {
    pub fn offset(&self) -> u32 {
        self.at as u32
    }

    pub fn seek(&mut self, offset: u32) {
        self.at = (offset as usize).min(self.text.len());
    }

    pub fn text_of(&self, token: Token) -> &'a str {
        token.span.of(self.text)
    }

    pub fn peek(&self) -> Token {
        let mut ahead = *self;
        ahead.bump()
    }

    /// Moves to the line of the next token, if that starts it, so that looking ahead does not pass the comments again.
    pub fn skip_to_line_of(&mut self, next: Token) {
        let before = self.text[..next.span.start as usize].trim_end_matches([' ', '\t']);
        if before.ends_with('\n') {
            self.at = self.at.max(before.len() - 1);
        }
    }

    pub fn bump(&mut self) -> Token {
        let starts_line = self.skip_trivia();
        let (bytes, start) = (self.text.as_bytes(), self.at);
        let (kind, end) = match bytes[start..] {
            [] => (Kind::End, start),
            [b'"' | b'\'', ..] => (Kind::Quoted, literal::end(self.text, start)),
            [b'$' | b'@', ..] => {
                let after = start + bytes[start..].iter().take(64).take_while(|b| matches!(b, b'$' | b'@')).count();
                match bytes.get(after) {
                    Some(b'"') => (Kind::Quoted, literal::end(self.text, after)),
                    _ if bytes[start] == b'@' => (Kind::Word, self.word_end(start + 1)),
                    _ => (Kind::Mark(b'$'), start + 1),
                }
            }
            [b'0'..=b'9', ..] => (Kind::Number, self.word_end(start)),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'\\' | 0x80.., ..] => (Kind::Word, self.word_end(start)),
            [b'=', b'>', ..] => (Kind::Arrow, start + 2),
            [b'=', b'=', ..] => (Kind::Equals, start + 2),
            [b':', b':', ..] => (Kind::Colons, start + 2),
            [mark, ..] => (Kind::Mark(mark), start + 1),
        };
        self.at = end;
        Token { kind, span: Span::new(start as u32, end as u32), starts_line }
    }

    fn word_end(&self, mut at: usize) -> usize {
        let bytes = self.text.as_bytes();
        loop {
            at = vector::find(bytes, at, ends_ascii_word);
            match bytes.get(at).filter(|b| !b.is_ascii()).and_then(|_| self.text[at..].chars().next()) {
                Some(c) if !is_blank(c) => at += c.len_utf8(),
                _ => return at,
            }
        }
    }

    /// Whether a line break was among it.
    fn skip_trivia(&mut self) -> bool {
        let bytes = self.text.as_bytes();
        let mut crossed_line = self.at == 0;
        while let Some(&byte) = bytes.get(self.at) {
            match byte {
                b' ' if bytes.get(self.at + 1) == Some(&b' ') => {
                    self.at = vector::find(bytes, self.at, |block| !equal(block, b' '));
                }
                b' ' | b'\t' | 0x0B | 0x0C | 0x1A => self.at += 1,
                b'\n' | b'\r' => {
                    crossed_line = true;
                    self.at += 1;
                }
                b'/' => match comment_end(self.text, self.at) {
                    Some(end) => self.at = end,
                    None => break,
                },
                b'#' => self.skip_directive(),
                0x80.. => {
                    match self.text.get(self.at..).and_then(|rest| rest.chars().next()).filter(|&c| is_blank(c)) {
                        Some(c) => {
                            crossed_line |= is_line_break(c);
                            self.at += c.len_utf8();
                        }
                        None => break,
                    }
                }
                _ => break,
            }
        }
        crossed_line
    }

    /// Skips the directive's line, and the code that it switches off.
    pub(super) fn skip_directive(&mut self) {
        self.at = line_end(self.text, self.at);
        if let Ok(index) = self.inactive.binary_search_by_key(&self.offset(), |span| span.start) {
            self.seek(self.inactive[index].end);
        }
    }

    /// Moves to the next brace or `#` outside literals and comments, without making tokens. This is the hot loop.
    pub(super) fn next_structural(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        loop {
            self.at = vector::find(bytes, self.at, is_structural);
            match *bytes.get(self.at)? {
                b'"' | b'\'' => self.at = literal::end(self.text, self.at),
                b'/' => self.at = comment_end(self.text, self.at).unwrap_or(self.at + 1),
                structural => return Some(structural),
            }
        }
    }

    /// From just after a `{`, moves past its `}`. False if the text ends first.
    pub fn skip_braces(&mut self) -> bool {
        let mut depth = 1usize;
        while let Some(byte) = self.next_structural() {
            if byte == b'#' {
                self.skip_directive();
                continue;
            }
            self.at += 1;
            depth = if byte == b'{' { depth + 1 } else { depth - 1 };
            if depth == 0 {
                return true;
            }
        }
        false
    }

    /// From just after a `(` or `[`, moves past its closer. Stops before what cannot be inside, and returns false.
    pub fn skip_brackets(&mut self) -> bool {
        let bytes = self.text.as_bytes();
        let mut depth = 1usize;
        loop {
            let from = self.at;
            let stop = vector::find(bytes, from, may_end_list);
            if matches!(bytes.get(stop), Some(b'"' | b'\'')) {
                self.at = literal::end(self.text, stop);
                continue;
            }
            self.at = stop;
            let token = self.bump();
            match token.kind {
                Kind::Mark(b'(' | b'[') => depth += 1,
                Kind::Mark(b')' | b']') if depth == 1 => return true,
                Kind::Mark(b')' | b']') => depth -= 1,
                Kind::Mark(b'{') if self.skip_braces() => {}
                Kind::Word if !self.surely_starts_member(token) => {}
                Kind::Word | Kind::Mark(b'{' | b'}' | b';') | Kind::End => {
                    self.at = from + self.text[from..stop].trim_end_matches(is_blank).len();
                    return false;
                }
                _ => {}
            }
        }
    }

    /// From just after a `<`, moves past its `>` if only types stand between them.
    pub fn skip_type_arguments(&mut self) -> bool {
        let (mut ahead, mut depth) = (*self, 1);
        for _ in 0..512 {
            match ahead.bump().kind {
                Kind::Mark(b'<') => depth += 1,
                Kind::Mark(b'>') if depth == 1 => {
                    *self = ahead;
                    return true;
                }
                Kind::Mark(b'>') => depth -= 1,
                Kind::Word | Kind::Colons | Kind::Mark(b'.' | b',' | b'?' | b'*' | b'(' | b')' | b'[' | b']') => {}
                _ => break,
            }
        }
        false
    }

    /// A word at the start of a line that no expression or parameter list can hold.
    pub fn surely_starts_member(&self, token: Token) -> bool {
        token.starts_line
            && matches!(
                self.text_of(token),
                "public"
                    | "private"
                    | "protected"
                    | "internal"
                    | "override"
                    | "virtual"
                    | "abstract"
                    | "sealed"
                    | "namespace"
            )
    }
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        Some(self.bump()).filter(|token| token.kind != Kind::End)
    }
}
