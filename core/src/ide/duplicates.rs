//! Bodies that differ only in names and literals.

use std::cmp::Reverse;

use indexmap::IndexMap;
use xxhash_rust::xxh3::Xxh3;

use crate::base::{Span, parallel};
use crate::decl::render::is_keyword;
use crate::lang::csharp::syntax::{self, Code, Kind};

pub struct Group {
    /// Indexes of the bodies, in the order given.
    pub copies: Vec<usize>,
    pub tokens: usize,
    /// The names and the literals are the same too.
    pub is_exact: bool,
}

/// Contextual keywords that decide what code does.
const MEANINGFUL: [&str; 16] = [
    "add", "and", "async", "await", "get", "init", "nameof", "not", "or", "orderby", "remove", "select", "set", "when",
    "where", "yield",
];

/// The number of tokens, and a hash of them without names and literals.
fn shape(code: Code, body: Span) -> (usize, u128) {
    let (tokens, mut hasher) = (syntax::tokens_in(code, body), Xxh3::new());
    for (token, text) in &tokens {
        let spelling = match token.kind {
            Kind::Number | Kind::Quoted => "0",
            Kind::Word if matches!(*text, "true" | "false" | "null") => "0",
            Kind::Word if !is_keyword(text) && !MEANINGFUL.contains(text) => "name",
            _ => text,
        };
        hasher.update(spelling.as_bytes());
        hasher.update(b" ");
    }
    (tokens.len(), hasher.digest128())
}

fn spellings<'a>((code, body): (Code<'a>, Span)) -> impl Iterator<Item = &'a str> {
    code.lexer_in(body).map(move |token| token.span.of(code.text))
}

/// First the group whose merging would remove the most.
pub fn groups(bodies: &[(Code, Span)], least_tokens: usize) -> Vec<Group> {
    let may_be_long_enough = |&at: &usize| bodies[at].1.len() as usize >= least_tokens;
    let candidates = (0..bodies.len()).filter(may_be_long_enough).collect();
    let mut by_shape: IndexMap<_, Vec<usize>> = IndexMap::new();
    for (at, shape) in parallel::map(candidates, |at| (at, shape(bodies[at].0, bodies[at].1))) {
        by_shape.entry(shape).or_default().push(at);
    }
    let repeated = by_shape.into_iter().filter(|((tokens, _), copies)| *tokens >= least_tokens && copies.len() > 1);
    let mut groups = Vec::from_iter(repeated.map(|((tokens, _), copies)| {
        let is_exact = copies[1..].iter().all(|&copy| spellings(bodies[copy]).eq(spellings(bodies[copies[0]])));
        Group { copies, tokens, is_exact }
    }));
    groups.sort_by_cached_key(|group| Reverse(group.tokens * (group.copies.len() - 1)));
    groups
}
