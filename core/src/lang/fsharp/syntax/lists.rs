//! The elements of tuples, lists and applications, which tokens alone tell apart.

use std::ops::Range;

use super::lexer::{Kind, Tokens};
use crate::base::{Code, Span};

impl Tokens<'_> {
    /// Like [`Tokens::outer`], but it also passes over type arguments.
    pub fn top(&self, range: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        let end = range.end;
        let next = move |&at: &usize| {
            let arguments = (self.kind(at) == Kind::Name).then(|| self.type_arguments(at + 1..end, 0)).flatten();
            Some(arguments.map_or(self.after(at), |it| it.1))
        };
        std::iter::successors(Some(range.start), next).take_while(move |&at| at < end)
    }

    /// What the brackets that open here hold.
    pub fn inside(&self, opener: usize) -> Range<usize> {
        opener + 1..(self.after(opener) - 1).max(opener + 1)
    }

    /// The range without the parentheses around all of it.
    pub fn bare(&self, mut range: Range<usize>) -> Range<usize> {
        while self.is(range.start, b'(') && range.len() > 1 && self.after(range.start) == range.end {
            range = self.inside(range.start);
        }
        range
    }

    /// What lies between separators that are `width` tokens long.
    pub fn split(&self, range: Range<usize>, width: usize, separates: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
        let (mut parts, mut start) = (Vec::new(), range.start);
        for at in self.top(range.clone()).filter(|&at| separates(at)) {
            parts.push(start.min(at)..at);
            start = at + width;
        }
        parts.push(start.min(range.end)..range.end);
        parts
    }

    /// The elements of a tuple. One with a keyword such as `fun` or `if` may hold commas, so it is the last.
    pub fn elements(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let open = self.top(range.clone()).find(|&at| self.is_open_ended(at)).unwrap_or(range.end);
        if range.is_empty() { Vec::new() } else { self.split(range, 1, |at| at < open && self.is(at, b',')) }
    }

    /// Whether an expression starts here that goes on as far as it can.
    pub fn is_open_ended(&self, at: usize) -> bool {
        matches!(self.keyword(at), "fun" | "function" | "if" | "match" | "try" | "let" | "use" | "for" | "while")
    }

    /// Those of a list or a record, each after a `;` or on a line of its own.
    pub fn entries(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let column = self.column(range.start);
        let starts_line = |at: usize| {
            !matches!(self.kind(at), Kind::Mark(mark) if !b"([{".contains(&mark))
                && self.get(at).indent.is_some_and(|indent| indent <= column)
        };
        let parts = self.split(range, 1, |at| self.is(at, b';')).into_iter();
        parts.flat_map(|part| self.split(part, 0, starts_line)).filter(|entry| !entry.is_empty()).collect()
    }

    /// The arguments that stand side by side from the start of the range, up to an operator or a line that is not
    /// indented beyond `column`.
    pub fn operands(&self, range: Range<usize>, column: u32) -> Vec<Range<usize>> {
        let mut operands = Vec::<Range<usize>>::new();
        let mut tokens = self.top(range.clone()).peekable();
        while let Some(at) = tokens.next() {
            let is_operand = match self.kind(at) {
                Kind::Name | Kind::Number | Kind::Text | Kind::Mark(b'(' | b'[' | b'{') => true,
                Kind::Mark(b'.') => self.operator(at) == "." && !operands.is_empty(),
                _ => matches!(self.keyword(at), "true" | "false" | "null"),
            };
            if !is_operand || self.get(at).indent.is_some_and(|indent| indent <= column) {
                break;
            }
            let end = tokens.peek().copied().unwrap_or(range.end);
            match operands.last_mut().filter(|_| self.is_attached(at) || self.is(at, b'.')) {
                Some(last) => last.end = end,
                None => operands.push(at..end),
            }
        }
        operands
    }
}

/// Where the name or the operator at `offset` starts, unless that is in a comment or a string of the line.
pub fn name_start(text: &str, line: Span, offset: u32) -> Option<u32> {
    let tokens = Tokens::of(Code::plain(text), line);
    let at = tokens.all().find(|&at| tokens.get(at).span.holds(offset))?;
    let has_it = |&first: &usize| first + tokens.operator(first).len() > at;
    let first = if tokens.kind(at) == Kind::Name { Some(at) } else { (0..=at).rev().find(has_it) };
    first.map(|first| tokens.start(first))
}
