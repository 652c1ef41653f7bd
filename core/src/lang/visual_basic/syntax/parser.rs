//! The parser's place among the tokens, and the grammar of names and types. It never fails: what it cannot read, it
//! passes over, and [`Parser::unread`] has the names in that.

use super::keywords::type_of_keyword;
use super::lexer::{Kind, LINE_END, Token, tokens_in};
use super::tree::{Identifier, Sign};
use crate::base::{Code, Name, Span};
use crate::decl::{Segment, TypePath, TypeRef};

/// Expressions and types within one another, and the links of one chain.
const DEEPEST: usize = 200;

pub struct Parser<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    /// The index of the next token.
    pub next: usize,
    pub unread: Vec<Identifier>,
    pub(super) depth: usize,
    /// In such a method or lambda, `Await` or `Yield` is a keyword.
    pub(super) is_async: bool,
    pub(super) is_iterator: bool,
}

impl Token {
    pub fn identifier(&self, text: &str) -> Identifier {
        Identifier { name: Name::new(self.span.of(text).trim_matches(['[', ']'])), at: self.span.start }
    }
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, tokens: Vec<Token>) -> Parser<'a> {
        Parser { text, tokens, next: 0, unread: Vec::new(), depth: 0, is_async: false, is_iterator: false }
    }

    pub fn of(code: Code<'a>, span: Span) -> Parser<'a> {
        Parser::new(code.text, tokens_in(code, span))
    }

    /// Past the last token, every line has ended.
    pub fn peek(&self, ahead: usize) -> Token {
        self.tokens.get(self.next + ahead).copied().unwrap_or_else(|| {
            let end = self.tokens.last().map_or(0, |last| last.span.end);
            Token { span: Span::new(end, end), kind: Kind::ParagraphEnd, word: LINE_END }
        })
    }

    pub fn word(&self) -> &'static str {
        self.peek(0).word
    }

    pub fn at(&self) -> u32 {
        self.peek(0).span.start
    }

    /// Where the last token that was read ends, line ends aside.
    pub fn end(&self) -> u32 {
        let mut read = self.tokens[..self.next.min(self.tokens.len())].iter();
        read.rfind(|token| token.word != LINE_END).map_or(0, |token| token.span.end)
    }

    pub fn span_from(&self, start: u32) -> Span {
        Span::new(start, self.end().max(start))
    }

    pub fn is_over(&self) -> bool {
        self.next >= self.tokens.len()
    }

    pub fn is_name(&self) -> bool {
        self.peek(0).kind == Kind::Name
    }

    pub fn ends_statement(&self) -> bool {
        matches!(self.word(), LINE_END | ":")
    }

    pub fn advance(&mut self) -> Sign {
        let sign = Sign { word: self.word(), at: self.at() };
        self.next = self.tokens.len().min(self.next + 1);
        sign
    }

    pub fn eat(&mut self, word: &str) -> bool {
        let is_there = self.word() == word && !self.is_over();
        self.next += usize::from(is_there);
        is_there
    }

    pub fn skip_separators(&mut self) {
        while self.eat(LINE_END) || self.eat(":") {}
    }

    pub fn pass_over(&mut self) {
        if self.is_name() {
            self.unread.push(self.peek(0).identifier(self.text));
        }
        self.advance();
    }

    pub fn finish_statement(&mut self) {
        while !self.ends_statement() {
            self.pass_over();
        }
    }

    /// Reads the closing bracket, after whatever else is left before it on the line.
    pub fn close(&mut self, bracket: &str) {
        let mut open = 0usize;
        while self.word() != LINE_END && !(open == 0 && self.eat(bracket)) {
            match self.word() {
                "(" | "{" => open += 1,
                ")" | "}" if open == 0 => return,
                ")" | "}" => open -= 1,
                _ => {}
            }
            self.pass_over();
        }
    }

    /// False if that would be too deep. Whoever gets true lowers [`Parser::depth`] again.
    pub(super) fn descend(&mut self) -> bool {
        let has_room = self.depth < DEEPEST;
        self.depth += usize::from(has_room);
        has_room
    }

    /// It has an empty name if none stands here.
    pub fn identifier(&mut self) -> Identifier {
        if !self.is_name() {
            return Identifier { name: Name::EMPTY, at: self.at() };
        }
        self.next += 1;
        self.tokens[self.next - 1].identifier(self.text)
    }

    /// A name with its type arguments.
    pub fn segment(&mut self) -> Segment {
        let mut segment = self.identifier().segment();
        if self.word() == "(" && self.peek(1).word == "Of" {
            self.next += 2;
            let mut arguments = vec![self.ty()];
            while self.eat(",") {
                arguments.push(self.ty());
            }
            self.close(")");
            segment.arguments = arguments.into();
        }
        segment
    }

    pub fn path(&mut self) -> TypePath {
        let mut path = TypePath::default();
        if self.eat("Global") {
            path.qualifier = Some(Name::new("global"));
            self.eat(".");
        }
        while self.is_name() {
            path.segments.push(self.segment());
            if !self.eat(".") {
                break;
            }
        }
        path
    }

    pub fn ty(&mut self) -> TypeRef {
        let element = self.element_type();
        let ranks = self.ranks();
        array_of(element, &ranks)
    }

    /// A type without the parentheses of an array, which after `New` hold arguments.
    pub fn element_type(&mut self) -> TypeRef {
        if !self.descend() {
            return TypeRef::Unreadable;
        }
        let ty = if let Some(ty) = type_of_keyword(self.word()) {
            self.advance();
            ty
        } else if self.eat("(") {
            self.tuple_type()
        } else {
            let path = self.path();
            if path.segments.is_empty() { TypeRef::Unreadable } else { TypeRef::Path(path.into()) }
        };
        self.depth -= 1;
        if self.eat("?") { TypeRef::Nullable(ty.into()) } else { ty }
    }

    fn tuple_type(&mut self) -> TypeRef {
        let mut elements = Vec::new();
        loop {
            let mut name = Name::EMPTY;
            if self.is_name() && self.peek(1).word == "As" {
                name = self.identifier().name;
                self.advance();
            }
            elements.push((self.ty(), name));
            if !self.eat(",") {
                break;
            }
        }
        self.close(")");
        if elements.len() < 2 { elements.swap_remove(0).0 } else { TypeRef::Tuple(elements.into()) }
    }

    /// Of `()(,)` and the like, the outermost first.
    pub fn ranks(&mut self) -> Vec<u8> {
        const MOST_RANKS: usize = 8;
        let mut ranks = Vec::new();
        while self.word() == "(" && matches!(self.peek(1).word, ")" | ",") && ranks.len() < MOST_RANKS {
            self.advance();
            let mut rank = 1u8;
            while self.eat(",") {
                rank = rank.saturating_add(1);
            }
            self.close(")");
            ranks.push(rank);
        }
        ranks
    }
}

pub fn array_of(element: TypeRef, ranks: &[u8]) -> TypeRef {
    ranks.iter().rev().fold(element, |element, &rank| TypeRef::Array(element.into(), rank))
}
