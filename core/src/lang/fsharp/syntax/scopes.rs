//! Where a body's patterns are, and how far their variables reach.

use std::ops::Range;

use super::lexer::{Kind, Tokens};
use super::offside::{Construct, Subject, constructs};
use crate::base::{Span, limits};

/// A pattern, or the name of a local function.
pub struct Binder {
    pub pattern: Span,
    pub scope: Span,
    pub source: Source,
}

/// What gives a pattern its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    /// It is the name of a local function.
    Function,
    /// It is several patterns side by side.
    Parameters,
    Let(Span),
    /// Each element of this.
    For(Span),
    Match(Span),
    /// The argument of the `function` that starts here.
    Argument(u32),
    /// An exception, or the subject of a `match` that cannot be told.
    Rule,
    Unknown,
}

#[derive(Default)]
pub struct Scopes {
    /// Sorted by position.
    pub binders: Vec<Binder>,
    /// What could not be read, where a variable may be declared unseen.
    pub doubtful: Vec<Span>,
}

struct Reader<'a> {
    tokens: &'a Tokens<'a>,
    scopes: Scopes,
}

pub fn scopes(tokens: &Tokens, range: Range<usize>) -> Scopes {
    let body = tokens.span(range.clone());
    let binds = |at: usize| matches!(tokens.keyword(at), "let" | "use" | "fun" | "function" | "with" | "for");
    if !range.clone().any(binds) {
        return Scopes::default();
    }
    if body.len() > limits::BODY_BYTES {
        return Scopes { binders: Vec::new(), doubtful: vec![body] };
    }
    let mut reader = Reader { tokens, scopes: Scopes::default() };
    for construct in constructs(tokens, range) {
        reader.read(construct);
    }
    let mut scopes = reader.scopes;
    scopes.binders.retain(|binder| binder.pattern.len() > 0);
    scopes.binders.sort_by_cached_key(|binder| binder.pattern.start);
    scopes
}

impl Reader<'_> {
    fn bind(&mut self, pattern: Range<usize>, scope: Span, source: Source) {
        self.scopes.binders.push(Binder { pattern: self.tokens.span(pattern), scope, source });
    }

    /// The first of the range, outside brackets, that passes.
    fn find(&self, range: Range<usize>, test: impl Fn(usize) -> bool) -> Option<usize> {
        self.tokens.outer(range).find(|&at| test(at))
    }

    fn read(&mut self, construct: Construct) {
        let tokens = self.tokens;
        match construct {
            Construct::Definitions(definitions, end) => {
                let (Some(first), Some(last)) = (definitions.first(), definitions.last()) else { return };
                let is_recursive = tokens.keyword(first.start + 1) == "rec";
                let whole = tokens.span(first.start..end);
                let start = if is_recursive { whole.start } else { tokens.span(first.start..last.end).end };
                for definition in definitions {
                    self.value(definition, Span::new(start, whole.end));
                }
            }
            Construct::Member(range) => {
                self.bind(range.start..range.start + 1, tokens.span(range.clone()), Source::Unknown);
                self.function(range.start + 2..range.end, Span::default());
            }
            Construct::Lambda { parameters, end } => {
                self.bind(parameters.clone(), tokens.span(parameters.end..end), Source::Parameters);
            }
            Construct::Rule { pattern, subject, end } => {
                let source = match subject {
                    Subject::Value(value) => Source::Match(tokens.span(value)),
                    Subject::Argument(function) => Source::Argument(tokens.start(function)),
                    Subject::Unknown => Source::Rule,
                };
                self.bind(pattern.clone(), tokens.span(pattern.end..end), source);
            }
            Construct::Loop { pattern, source, end } => {
                self.bind(pattern, tokens.span(source.end..end), Source::For(tokens.span(source)));
            }
            Construct::Unread(range) => self.scopes.doubtful.push(tokens.span(range)),
        }
    }

    /// The range starts with its `let`, `use` or `and`.
    fn value(&mut self, mut range: Range<usize>, scope: Span) {
        let tokens = self.tokens;
        let mut is_awaited = false;
        while !range.is_empty()
            && (tokens.is(range.start, b'!')
                || tokens.is_attribute(range.start)
                || tokens.kind(range.start) == Kind::Keyword && tokens.keyword(range.start) != "struct")
        {
            is_awaited |= tokens.is(range.start, b'!');
            range.start = tokens.after(range.start);
        }
        let (first, next) = (range.start, tokens.after(range.start));
        let is_name =
            tokens.kind(first) == Kind::Name || tokens.is(first, b'(') && !tokens.operator(first + 1).is_empty();
        let has_parameters = matches!(tokens.kind(next), Kind::Name | Kind::Mark(b'(' | b'<' | b'{' | b'['))
            || tokens.keyword(next) == "struct";
        if is_name && (has_parameters || tokens.is(first, b'(')) && next < range.end {
            return self.function(range, scope);
        }
        let Some(equals) = self.find(range.clone(), |at| tokens.is(at, b'=')) else { return };
        let value = tokens.span(equals + 1..range.end);
        let is_plain = !is_awaited && scope.start >= value.end;
        self.bind(first..equals, scope, if is_plain { Source::Let(value) } else { Source::Unknown });
    }

    /// The range starts with its name.
    fn function(&mut self, range: Range<usize>, scope: Span) {
        let tokens = self.tokens;
        let name = range.start..tokens.after(range.start).min(range.end);
        self.bind(name.clone(), scope, Source::Function);
        let start = tokens.after_type_parameters(name.end..range.end);
        let start = start + 2 * usize::from(tokens.keyword(start) == "with");
        let end = self.find(start..range.end, |at| tokens.is(at, b'=') || tokens.is(at, b':')).unwrap_or(start);
        self.bind(start..end, tokens.span(end..range.end.max(end)), Source::Parameters);
    }
}
