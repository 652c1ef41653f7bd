//! Finds where a type or an operand ends, without building a tree. Each scan gives the index after what it passed.

use super::tokens::Tokens;
use crate::lang::csharp::syntax::lexer::Kind;

/// How deep a scan follows nested code. It bounds the stack, and how often one token is passed.
pub const DEPTH: usize = 32;

#[derive(Clone, Copy)]
pub struct ScannedType {
    pub end: usize,
    /// No expression is spelled like it: `int`, `A[]`, `A?`, `A*`.
    pub is_only_type: bool,
}

impl Tokens<'_> {
    pub fn scan_type(&self, at: usize) -> Option<ScannedType> {
        self.nested_type(at, 0)
    }

    fn nested_type(&self, at: usize, depth: usize) -> Option<ScannedType> {
        let mut ty = self.unsuffixed_type(at, depth)?;
        loop {
            let end = match self.text(ty.end) {
                "?" | "*" => Some(ty.end + 1),
                _ => self.rank_end(ty.end),
            };
            let Some(end) = end else { return Some(ty) };
            ty = ScannedType { end, is_only_type: true };
        }
    }

    /// A type, up to any `?`, `*` or `[]`.
    pub fn unsuffixed_type(&self, at: usize, depth: usize) -> Option<ScannedType> {
        if depth > DEPTH {
            return None;
        }
        if self.is_type_keyword(at) {
            return Some(ScannedType { end: at + 1, is_only_type: true });
        }
        let end = match self.text(at) {
            "(" => self.tuple_type_end(at, depth)?,
            "delegate" if self.text(at + 1) == "*" => {
                let list = (at + 2..at + DEPTH).find(|&index| self.text(index) == "<")?;
                return Some(ScannedType { end: self.type_arguments_end(list, depth)?, is_only_type: true });
            }
            _ => self.dotted_name_end(at, depth)?,
        };
        Some(ScannedType { end, is_only_type: false })
    }

    fn dotted_name_end(&self, mut at: usize, depth: usize) -> Option<usize> {
        while self.is_name(at) {
            at = self.type_arguments_end(at + 1, depth).unwrap_or(at + 1);
            if !matches!(self.text(at), "." | "::") || !self.is_name(at + 1) {
                return Some(at);
            }
            at += 1;
        }
        None
    }

    pub fn tuple_type_end(&self, open: usize, depth: usize) -> Option<usize> {
        let mut at = open;
        for elements in 1.. {
            at = self.nested_type(at + 1, depth + 1)?.end;
            if self.is_name(at) {
                at += 1;
            }
            match self.text(at) {
                "," => {}
                ")" if elements > 1 => return Some(at + 1),
                _ => break,
            }
        }
        None
    }

    pub fn type_arguments_end(&self, open: usize, depth: usize) -> Option<usize> {
        if self.text(open) != "<" {
            return None;
        }
        let mut at = open;
        loop {
            at += 1;
            // A function pointer's parameters have these.
            while matches!(self.text(at), "ref" | "readonly" | "in" | "out") {
                at += 1;
            }
            at = self.nested_type(at, depth + 1)?.end;
            match self.text(at) {
                "," => {}
                ">" => return Some(at + 1),
                _ => return None,
            }
        }
    }

    /// `[]` or `[,]`.
    pub fn rank_end(&self, open: usize) -> Option<usize> {
        if self.text(open) != "[" {
            return None;
        }
        let close = self.partner(open)?;
        if (open + 1..close).all(|at| self.text(at) == ",") { Some(close + 1) } else { None }
    }

    /// Whether these parentheses hold what can only be a type, and are not those of `sizeof(int)` or the like.
    pub fn is_sure_cast(&self, open: usize) -> bool {
        !matches!(self.before(open), "typeof" | "sizeof" | "default")
            && self.scan_type(open + 1).is_some_and(|ty| ty.is_only_type && self.text(ty.end) == ")")
    }

    /// Whether a cast starts here (C# specification 12.9.7).
    pub fn is_cast(&self, open: usize) -> bool {
        let Some(ty) = self.scan_type(open + 1) else { return false };
        if self.text(ty.end) != ")" {
            return false;
        }
        let next = ty.end + 1;
        match self.kind(next) {
            _ if ty.is_only_type => true,
            Kind::Mark(b'(' | b'~') | Kind::Number | Kind::Quoted => true,
            Kind::Mark(b'!') => self.starts_operand(next + 1),
            // `(A)[1]` indexes, but `(A)[]` and `(A<B>)[1]` convert a collection expression.
            Kind::Mark(b'[') => self.text(next + 1) == "]" || self.before(ty.end) == ">",
            Kind::Word => self.starts_operand(next),
            _ => false,
        }
    }

    /// Passes a unary expression. `None` for one that starts with `new` or another rare form.
    pub fn operand_end(&self, start: usize) -> Option<usize> {
        let mut at = start;
        for _ in 0..DEPTH {
            match self.text(at) {
                "+" | "-" | "!" | "~" | "^" | "*" | "&" => at += 1,
                "await" if self.starts_operand(at + 1) => at += 1,
                "(" if self.is_cast(at) => at = self.partner(at)? + 1,
                "(" | "[" => return self.postfix_end(self.partner(at)? + 1),
                "new" | "stackalloc" | "delegate" | "throw" | "ref" => return None,
                "." if self.kind(at + 1) == Kind::Number => return Some(at + 2),
                _ if matches!(self.kind(at), Kind::Word | Kind::Number | Kind::Quoted) => {
                    return self.postfix_end(at + 1);
                }
                _ => return None,
            }
        }
        None
    }

    /// Passes the member accesses, calls, indexes and postfix operators that start here.
    pub fn postfix_end(&self, mut at: usize) -> Option<usize> {
        loop {
            at = match self.text(at) {
                "(" | "[" => self.partner(at)? + 1,
                "." | "::" if matches!(self.kind(at + 1), Kind::Word | Kind::Number) => at + 2,
                "!" if self.text(at + 1) != "=" => at + 1,
                "?" if self.is_pair(at, "?.") && self.is_word(at + 2) || self.is_null_conditional_index(at) => at + 1,
                "-" if self.is_pair(at, "->") && self.is_word(at + 2) => at + 3,
                "+" | "-" if self.is_pair(at, "++") || self.is_pair(at, "--") => at + 2,
                "<" => match self.type_arguments_end(at, 0) {
                    Some(end) if self.text(end) == "(" || !self.starts_operand(end) => end,
                    _ => return Some(at),
                },
                _ => return Some(at),
            };
        }
    }

    /// `a?[0]`, as against `a ? [0] : b`. Only the whole expression could tell them apart for certain, so this takes
    /// the usual layout for the sign.
    pub fn is_null_conditional_index(&self, question: usize) -> bool {
        self.is_pair(question, "?[")
            && self.touches_next(question.wrapping_sub(1))
            && self.rank_end(question + 1).is_none()
            && self.partner(question + 1).is_some_and(|close| self.text(close + 1) != ":")
    }

    /// The comma or closing bracket that ends the element of a list which starts here.
    pub fn element_end(&self, mut at: usize) -> Option<usize> {
        let mut is_in_ordering = false;
        loop {
            match self.text(at) {
                "" | ";" => return None,
                ")" | "]" | "}" => return Some(at),
                "," if !is_in_ordering => return Some(at),
                "(" | "[" | "{" => at = self.partner(at)?,
                "<" => at = self.type_arguments_end(at, 0).map_or(at, |end| end - 1),
                "orderby" => is_in_ordering = true,
                "select" | "group" => is_in_ordering = false,
                _ => {}
            }
            at += 1;
        }
    }

    /// The first of the tokens from `start` up to `end` that has this text and is outside all brackets among them.
    pub fn find_outside_brackets(&self, text: &str, start: usize, end: usize) -> Option<usize> {
        let mut at = start;
        while at < end {
            if self.text(at) == text {
                return Some(at);
            }
            at = self.partner(at).unwrap_or(at).max(at) + 1;
        }
        None
    }
}
