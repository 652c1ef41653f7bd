//! Bodies that differ only in names and literals.
//!
//! Each body's tokens are hashed with every name and every literal replaced by a placeholder. Bodies with one hash are
//! copies.

use std::cmp::Reverse;

use indexmap::IndexMap;
use xxhash_rust::xxh3::Xxh3;

use super::routines::{Routine, routines_in};
use super::{LeftOut, Scope};
use crate::base::parallel;
use crate::decl::render::is_keyword;
use crate::lang::csharp::syntax::{self, Kind};
use crate::model::Model;
use crate::workspace::Snapshot;

/// Contextual keywords that decide what code does.
const MEANINGFUL: [&str; 16] = [
    "add", "and", "async", "await", "get", "init", "nameof", "not", "or", "orderby", "remove", "select", "set", "when",
    "where", "yield",
];

pub struct Duplicates<'a> {
    /// First the group whose merging would remove the most.
    pub groups: Vec<Copies<'a>>,
    pub left_out: Vec<LeftOut>,
}

pub struct Copies<'a> {
    /// By path and place.
    pub routines: Vec<Routine<'a>>,
    /// Of each.
    pub tokens: usize,
    /// The names and the literals are the same too.
    pub is_exact: bool,
}

pub fn duplicates<'a>(snapshot: &'a Snapshot, scope: &Scope, least_tokens: usize) -> Duplicates<'a> {
    let model = &snapshot.model;
    let code = scope.csharp(snapshot);
    let mut routines = routines_in(snapshot, code.documents);
    // A token has at least one byte, so these need not even be lexed.
    routines.retain(|routine| routine.code.len() as usize >= least_tokens);
    let mut by_shape: IndexMap<Shape, Vec<Routine>> = IndexMap::new();
    for (shape, routine) in parallel::map(routines, |routine| (Shape::of(model, &routine), routine)) {
        by_shape.entry(shape).or_default().push(routine);
    }
    let mut groups = Vec::new();
    for (Shape { tokens, .. }, routines) in by_shape {
        if tokens >= least_tokens && routines.len() > 1 {
            let is_exact = routines[1..].iter().all(|copy| spellings(model, copy).eq(spellings(model, &routines[0])));
            groups.push(Copies { routines, tokens, is_exact });
        }
    }
    groups.sort_by_key(|group| Reverse(group.tokens * (group.routines.len() - 1)));
    Duplicates { groups, left_out: code.left_out }
}

#[derive(PartialEq, Eq, Hash)]
struct Shape {
    tokens: usize,
    hash: u128,
}

impl Shape {
    fn of(model: &Model, routine: &Routine) -> Shape {
        let tokens = syntax::tokens_in(model.document(routine.document).summary.code(), routine.code);
        let mut hasher = Xxh3::new();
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
        Shape { tokens: tokens.len(), hash: hasher.digest128() }
    }
}

fn spellings<'a>(model: &'a Model, routine: &Routine) -> impl Iterator<Item = &'a str> + use<'a> {
    let code = model.document(routine.document).summary.code();
    code.lexer_in(routine.code).map(move |token| token.span.of(code.text))
}
