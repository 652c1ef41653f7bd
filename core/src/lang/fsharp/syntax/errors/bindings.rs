//! `let`, `use` and members: where they stand, their `=`, and their bodies.

use super::{Rules, error, is_closer, margins, starts_declaration};
use crate::lang::fsharp::syntax::lexer::{Kind, Tokens};
use crate::model::SyntaxError;

/// No name, pattern or type has one outside brackets.
const NOT_IN_HEADS: [&str; 22] = [
    "let",
    "use",
    "if",
    "then",
    "elif",
    "else",
    "match",
    "try",
    "finally",
    "for",
    "while",
    "do",
    "fun",
    "function",
    "yield",
    "return",
    "type",
    "module",
    "namespace",
    "open",
    "override",
    "end",
];

const UNFINISHED: &str = "FS0588";
/// They start an expression.
const STARTING: [&str; 10] = ["let", "use", "if", "match", "try", "for", "while", "do", "yield", "return"];
/// A body further right is not judged, so that one huge line costs little.
const LONGEST_HEAD: usize = 256;

struct Bindings<'a> {
    tokens: &'a Tokens<'a>,
    margins: Vec<u32>,
    rules: Rules,
}

pub fn first_error(tokens: &Tokens, rules: Rules) -> Option<SyntaxError> {
    let bindings = Bindings { tokens, margins: margins(tokens), rules };
    // A misaligned line may be what leaves a block unfinished, so it comes first.
    let in_binding = tokens.all().filter_map(|at| bindings.judge(at)).min_by_key(|error| error.id == UNFINISHED);
    let found = [bindings.missing_header(), bindings.value_in_namespace(), in_binding];
    found.into_iter().flatten().min_by_key(|error| error.at)
}

impl Bindings<'_> {
    /// From one token to the end of the brackets around it.
    fn level_from(&self, at: usize) -> impl Iterator<Item = usize> {
        self.tokens.outer(at..self.tokens.all().end + 1)
    }

    fn missing_header(&self) -> Option<SyntaxError> {
        let tokens = self.tokens;
        let first = self.level_from(0).find(|&at| !tokens.is_attribute(at))?;
        let is_nested_module = || {
            let mut line = self.level_from(first + 1).take_while(|&at| tokens.get(at).indent.is_none());
            line.any(|at| tokens.is(at, b'='))
        };
        let is_missing = match tokens.keyword(first) {
            "module" => is_nested_module(),
            keyword => matches!(keyword, "open" | "let" | "type" | "exception" | "do"),
        };
        let message = "only a program's last file may start without a namespace or a top-level module, which has no =";
        (is_missing && self.rules.needs_header).then(|| error(tokens.start(first), "FS0222", message))
    }

    fn value_in_namespace(&self) -> Option<SyntaxError> {
        let tokens = self.tokens;
        // The least indentation of what can hold a `let`, since the namespace began.
        let mut holder = None;
        for at in self.level_from(0).filter(|_| self.rules.is_layout_strict) {
            match (tokens.keyword(at), holder) {
                ("namespace", _) => holder = Some(u32::MAX),
                ("begin" | "class" | "struct", _) if tokens.is(at.wrapping_sub(1), b'=') => holder = None,
                ("module" | "type" | "exception" | "do", Some(least)) => holder = Some(least.min(self.margins[at])),
                ("let", Some(least)) if tokens.get(at).indent.is_some_and(|indent| indent <= least) => {
                    return Some(error(
                        tokens.start(at),
                        "FS0201",
                        "a namespace cannot hold values: put this in a module",
                    ));
                }
                _ => {}
            }
        }
        None
    }

    /// Not an abstract one, a signature or a constraint, which have no body: those name no object.
    fn is_member_with_body(&self, at: usize) -> bool {
        let tokens = self.tokens;
        let name = (at + 1..).find(|&it| !matches!(tokens.keyword(it), "inline" | "private" | "internal" | "public"));
        matches!(tokens.keyword(at), "member" | "override" | "default")
            && name.is_some_and(|name| tokens.kind(name) == Kind::Name && tokens.is(name + 1, b'.'))
    }

    fn judge(&self, at: usize) -> Option<SyntaxError> {
        let (tokens, keyword) = (self.tokens, self.tokens.keyword(at));
        if !matches!(keyword, "let" | "use") && !self.is_member_with_body(at) {
            return None;
        }
        let is_offside = |other: usize| tokens.get(other).indent.is_some_and(|indent| indent <= self.margins[at]);
        let ends_head = |&other: &usize| {
            tokens.is(other, b'=')
                || is_closer(tokens, other)
                || NOT_IN_HEADS.contains(&tokens.keyword(other))
                || is_offside(other) && (tokens.kind(other) == Kind::Name || starts_declaration(tokens, other))
                || self.is_member_with_body(other)
        };
        let equals = self.level_from(at + 1).find(ends_head)?;
        let (place, body) = (tokens.start(at), equals + 1);
        if !tokens.is(equals, b'=') {
            let is_name = equals == at + 1 && tokens.kind(equals) == Kind::Keyword && !is_offside(equals);
            return Some(match is_name {
                true => error(tokens.start(equals), "FS0010", format!("{} is a keyword", tokens.keyword(equals))),
                false => error(place, "FS0010", format!("this {keyword} has no =")),
            });
        }
        if equals == at + 1 {
            return Some(error(place, "FS0010", format!("this {keyword} has no name")));
        }
        if is_closer(tokens, body) || starts_declaration(tokens, body) {
            return Some(error(place, "FS0010", format!("this {keyword} has no body")));
        }
        if is_offside(body) {
            let message = format!("this {keyword} has no body, or its body is not indented");
            return self.rules.is_layout_strict.then(|| error(place, "FS0058", message));
        }
        self.misaligned_line(at, body).or_else(|| self.unfinished_block(body))
    }

    /// The first line left of a body's start, if it is too far right to follow the binding and goes on with nothing.
    fn misaligned_line(&self, binding: usize, body: usize) -> Option<SyntaxError> {
        let (tokens, column) = (self.tokens, self.column(body)?);
        // An accessor's body is no block of its own.
        if tokens.outer(binding..body).any(|at| tokens.keyword(at) == "with") {
            return None;
        }
        let first = binding - usize::from(tokens.keyword(binding.wrapping_sub(1)) == "static");
        let (margin, mut previous) = (tokens.get(first).indent?, body);
        for at in self.level_from(body).skip(1).take_while(|&at| !is_closer(tokens, at)) {
            // After a bracket or a string that ends further left, other columns may count.
            let is_long = tokens.span(previous..at).of(tokens.text).contains('\n');
            if is_long && (self.margins[at - 1] < column || tokens.get(at).indent.is_none()) {
                return None;
            }
            previous = at;
            let Some(indent) = tokens.get(at).indent.filter(|&indent| indent < column) else { continue };
            let has_ended =
                matches!(tokens.kind(at - 1), Kind::Name | Kind::Number | Kind::Text) || is_closer(tokens, at - 1);
            let starts_anew = tokens.kind(at) == Kind::Name || STARTING.contains(&tokens.keyword(at));
            let message = format!(
                "this line must start at column {}, in the binding above, or at column {}",
                column + 1,
                margin + 1
            );
            return (indent > margin && has_ended && starts_anew).then(|| error(tokens.start(at), "FS0010", message));
        }
        None
    }

    /// `None` unless its line is in ASCII so far, where bytes are columns.
    fn column(&self, at: usize) -> Option<u32> {
        let before = &self.tokens.text.as_bytes()[..self.tokens.start(at) as usize];
        let column = before.iter().rev().take(LONGEST_HEAD).position(|&byte| byte == b'\n' || !byte.is_ascii());
        match column {
            Some(column) => (before[before.len() - column - 1] == b'\n').then_some(column as u32),
            None => (before.len() < LONGEST_HEAD).then_some(before.len() as u32),
        }
    }

    /// A body on lines of its own, whose last item is a `let`.
    fn unfinished_block(&self, body: usize) -> Option<SyntaxError> {
        let (tokens, column) = (self.tokens, self.tokens.get(body).indent?);
        let mut last = None;
        for at in self.level_from(body) {
            let (keyword, indent) = (tokens.keyword(at), tokens.get(at).indent);
            if is_closer(tokens, at) || indent.is_some_and(|indent| indent < column) {
                let is_over = is_closer(tokens, at) || starts_declaration(tokens, at) || tokens.is_attribute(at);
                let message = "a block cannot end with this binding: an expression must follow it";
                return last
                    .filter(|_| is_over || keyword == "let")
                    .map(|it| error(tokens.start(it), UNFINISHED, message));
            }
            match keyword {
                "let" | "use" if indent == Some(column) => last = Some(at),
                // Either may start the binding's result.
                _ if keyword == "in" || indent == Some(column) && keyword != "and" => last = None,
                _ => {}
            }
        }
        None
    }
}
