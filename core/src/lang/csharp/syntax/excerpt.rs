//! Gives tree-sitter a piece of a file: only its tokens, repaired, with a map back to the source.

use std::cell::RefCell;

use tree_sitter::{Node, Parser, Tree};

use super::lexer::{Code, Kind, Token};
use super::{literal, repair};
use crate::base::{Span, limits};
use crate::decl::render::is_keyword;

pub struct Excerpt<'a> {
    pub code: Code<'a>,
    text: String,
    /// Where each piece starts in `text`, and the source token that it stands for.
    origins: Vec<(u32, Span)>,
}

/// The tokens of a span, each with the text for the parser. Literals are emptied, since their content costs time and
/// says nothing, and `$"a{b}c{d}"` becomes the call `name(b, d)`, so that every identifier is a token.
fn pieces<'a>(code: Code<'a>, span: Span, depth: usize, out: &mut Vec<(Token, &'a str)>) {
    for token in code.lexer_in(span) {
        let text = token.span.of(code.text);
        let mark = |mark: &'static str, at: u32| {
            (Token { kind: Kind::Mark(mark.as_bytes()[0]), span: Span::new(at, at), starts_line: false }, mark)
        };
        match token.kind {
            Kind::Quoted if text.starts_with('$') || text.starts_with("@$") => {
                out.extend([(Token { kind: Kind::Word, ..token }, "name"), mark("(", token.span.end)]);
                for (index, hole) in literal::holes(code.text, token.span).into_iter().enumerate() {
                    if index > 0 {
                        out.push(mark(",", hole.start));
                    }
                    if depth < limits::NESTING {
                        pieces(code, hole, depth + 1, out);
                    } else {
                        // No expression starts with `?`, so the statement is unreadable, and its words possible uses.
                        out.push(mark("?", hole.start));
                        loose_words(code, hole, out);
                    }
                }
                out.push(mark(")", token.span.end));
            }
            Kind::Quoted => out.push((token, if text.starts_with('\'') { "'c'" } else { "\"\"" })),
            _ => out.push((token, text)),
        }
    }
}

/// Whatever looks like a name, in code or in a literal. Each follows a dot, so that none reads as a declaration.
fn loose_words<'a>(code: Code<'a>, span: Span, out: &mut Vec<(Token, &'a str)>) {
    let text = span.of(code.text);
    for word in text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()) {
        let start = span.start + (word.as_ptr().addr() - text.as_ptr().addr()) as u32;
        let span = Span::new(start, start + word.len() as u32);
        out.push((Token { kind: Kind::Mark(b'.'), span: Span::new(start, start), starts_line: false }, "."));
        out.push((Token { kind: Kind::Word, span, starts_line: false }, word));
    }
}

/// The tokens of a span, those in interpolations too, each with its text. That of a literal is emptied.
pub fn tokens_in(code: Code<'_>, span: Span) -> Vec<(Token, &str)> {
    let mut tokens = Vec::new();
    pieces(code, span, 0, &mut tokens);
    tokens
}

/// The identifiers of a span, those in interpolations too.
pub fn words_in(code: Code, span: Span) -> Vec<Span> {
    words_among(code, &tokens_in(code, span))
}

pub fn words_among(code: Code, tokens: &[(Token, &str)]) -> Vec<Span> {
    let is_word = |(token, text): &&(Token, &str)| {
        token.kind == Kind::Word && *text == token.span.of(code.text) && !is_keyword(text)
    };
    tokens.iter().filter(is_word).map(|(token, _)| token.span).collect()
}

/// Whether a token is a name that can never be a keyword.
pub fn is_plain_identifier(token: &str) -> bool {
    !token.is_empty() && !token.starts_with(['(', '"', '$']) && !is_contextual_keyword(token)
}

fn is_contextual_keyword(word: &str) -> bool {
    #[rustfmt::skip]
    const WORDS: &[&str] = &[
        "_", "add", "alias", "allows", "and", "ascending", "assembly", "async", "await", "by", "descending", "dynamic",
        "equals", "extension", "field", "file", "from", "get", "global", "group", "init", "into", "join", "let", "managed",
        "method", "module", "nameof", "nint", "not", "notnull", "nuint", "on", "or", "orderby", "param", "partial",
        "property", "record", "remove", "required", "scoped", "select", "set", "type", "typevar", "u8", "U8", "unmanaged",
        "value", "var", "when", "where", "with", "yield",
    ];
    WORDS.contains(&word)
}

/// Whether a word is valid and no keyword, told cheaply: only the suffix `U8` has a capital letter and a meaning.
fn is_surely_a_name(word: &str) -> bool {
    let is_ascii_word = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_ascii_word && word.bytes().any(|byte| byte.is_ascii_uppercase()) && word != "U8"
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
        Excerpt::of_tokens(code, before, &tokens_in(code, span), span.end, after)
    }

    /// `end` is where the piece ends in the source.
    pub fn of_tokens(code: Code<'a>, before: &str, tokens: &[(Token, &str)], end: u32, after: &str) -> Excerpt<'a> {
        let mut text = String::with_capacity(4 * tokens.len() + 32);
        let mut origins = Vec::with_capacity(tokens.len());
        text.push_str(before);
        let mut previous = Span::default();
        for ((token, _), spelling) in tokens.iter().zip(repair::spellings(tokens)) {
            // A made-up token has no width, and must not melt into its neighbours.
            if token.span.start != previous.end || token.span.len() == 0 || previous.len() == 0 {
                text.push(' ');
            }
            origins.push((text.len() as u32, token.span));
            // The parser's time goes by the letter, and names are read from the source.
            text.push_str(if token.kind == Kind::Word && is_surely_a_name(&spelling) { "A" } else { &spelling });
            previous = token.span;
        }
        origins.push((text.len() as u32, Span::new(end, end)));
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

    /// False for the nodes of the wrapping before the piece, and for those around it.
    pub fn starts_in_source(&self, node: Node) -> bool {
        let source = self.origins[0].0 as usize..self.origins[self.origins.len() - 1].0 as usize;
        source.contains(&node.start_byte())
    }

    /// Whether a call is what [`pieces`] made of an interpolated string.
    pub fn is_interpolation(&self, call: Node) -> bool {
        call.child(0).is_some_and(|callee| callee.kind() == "identifier" && self.word(callee).contains('"'))
    }

    /// Whether a call is an island of [`Spliced`](super::Spliced).
    pub fn is_island(&self, call: Node) -> bool {
        let is_made_up = |callee: Node| !callee.is_missing() && self.token(callee).len() == 0;
        call.child(0).is_some_and(|callee| callee.kind() == "identifier" && is_made_up(callee))
    }

    pub fn span(&self, node: Node) -> Span {
        Span::new(self.origin(node.start_byte()).start, self.origin(node.end_byte().saturating_sub(1)).end)
    }
}
