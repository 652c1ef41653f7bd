//! The tokens of an excerpt, addressed by index. An index past either end is an empty token.

use crate::decl::Primitive;
use crate::decl::render::is_keyword;
use crate::lang::csharp::syntax::lexer::{Kind, Token};

pub struct Tokens<'t> {
    pieces: &'t [(Token, &'t str)],
    /// For each bracket, the index of the one that pairs with it.
    partners: Vec<Option<u32>>,
}

impl<'t> Tokens<'t> {
    pub fn new(pieces: &'t [(Token, &'t str)]) -> Tokens<'t> {
        let mut partners = vec![None; pieces.len()];
        let mut open = Vec::new();
        for (at, (token, _)) in pieces.iter().enumerate() {
            let wanted = match token.kind {
                Kind::Mark(b'(' | b'[' | b'{') => {
                    open.push(at);
                    continue;
                }
                Kind::Mark(b')') => b'(',
                Kind::Mark(b']') => b'[',
                Kind::Mark(b'}') => b'{',
                _ => continue,
            };
            if let Some(opener) = open.pop()
                && pieces[opener].0.is(wanted)
            {
                partners[opener] = Some(at as u32);
                partners[at] = Some(opener as u32);
            }
        }
        Tokens { pieces, partners }
    }

    pub fn len(&self) -> usize {
        self.pieces.len()
    }

    pub fn text(&self, at: usize) -> &'t str {
        self.pieces.get(at).map_or("", |(_, text)| text)
    }

    pub fn before(&self, at: usize) -> &'t str {
        self.text(at.wrapping_sub(1))
    }

    pub fn kind(&self, at: usize) -> Kind {
        self.pieces.get(at).map_or(Kind::End, |(token, _)| token.kind)
    }

    pub fn partner(&self, bracket: usize) -> Option<usize> {
        Some((*self.partners.get(bracket)?)? as usize)
    }

    /// Whether nothing stands between this token and the next.
    pub fn touches_next(&self, at: usize) -> bool {
        match (self.pieces.get(at), self.pieces.get(at.wrapping_add(1))) {
            (Some((token, _)), Some((next, _))) => token.span.end == next.span.start,
            _ => false,
        }
    }

    /// Whether an operator of two marks starts here, such as `..` or `->`. The lexer gives each mark a token.
    pub fn is_pair(&self, at: usize, pair: &str) -> bool {
        let (first, second) = pair.split_at(1);
        self.text(at) == first && self.text(at.wrapping_add(1)) == second && self.touches_next(at)
    }

    pub fn is_word(&self, at: usize) -> bool {
        self.kind(at) == Kind::Word
    }

    /// An identifier, or a contextual keyword.
    pub fn is_name(&self, at: usize) -> bool {
        self.is_word(at) && !is_keyword(self.text(at))
    }

    /// Whether the call that stands for an interpolated string starts here. Its parenthesis is not in the source.
    pub fn is_interpolation(&self, at: usize) -> bool {
        self.pieces.get(at + 1).is_some_and(|(next, _)| next.is(b'(') && next.span.len() == 0)
    }

    pub fn is_type_keyword(&self, at: usize) -> bool {
        Primitive::of_keyword(self.text(at)).is_some() && !self.is_name(at)
    }

    /// Whether an expression can start with this token.
    pub fn starts_operand(&self, at: usize) -> bool {
        match self.kind(at) {
            Kind::Word => !matches!(self.text(at), "is" | "as" | "in" | "switch"),
            Kind::Number | Kind::Quoted | Kind::Mark(b'(' | b'[' | b'~') => true,
            Kind::Mark(b'+' | b'-' | b'!' | b'*' | b'^' | b'&') => self.text(at + 1) != "=" && !self.is_pair(at, "&&"),
            Kind::Mark(b'.') => self.is_pair(at, "..") || self.kind(at + 1) == Kind::Number,
            _ => false,
        }
    }

    /// Whether the token before `at` ends an operand, so that a `(` here is a call's, a `[` an index's, and a `*` a
    /// multiplication. A `>` is taken for an operator.
    pub fn follows_operand(&self, at: usize) -> bool {
        let Some(last) = at.checked_sub(1) else { return false };
        match self.kind(last) {
            Kind::Word if self.is_name(last) => !takes_operand(self.text(last)) || self.follows_dot(last),
            Kind::Word => matches!(self.text(last), "this" | "base" | "null" | "true" | "false" | "default"),
            Kind::Number | Kind::Quoted | Kind::Mark(b']') => true,
            Kind::Mark(b')') => {
                self.partner(last).is_some_and(|open| !self.opens_header(open) && !self.is_sure_cast(open))
            }
            _ => false,
        }
    }

    pub fn follows_dot(&self, at: usize) -> bool {
        self.before(at) == "." && !self.is_pair(at.wrapping_sub(2), "..")
    }

    /// Whether this parenthesis belongs to a statement, as that of `if (a)` does.
    pub fn opens_header(&self, open: usize) -> bool {
        matches!(self.before(open), "if" | "while" | "for" | "foreach" | "using" | "lock" | "fixed" | "switch")
    }
}

/// The contextual keywords that an expression follows.
fn takes_operand(word: &str) -> bool {
    matches!(word, "await" | "when" | "select" | "where" | "orderby" | "group" | "by" | "on" | "equals")
}
