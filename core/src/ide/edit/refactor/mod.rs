//! Refactorings that move and rewrite code, one in each file.
//!
//! A planner only writes a [`Draft`](draft::Draft), in which every piece of text remembers where it was copied from. The
//! same proof then judges them all: in each build, every copied name must mean what it meant at its old place, and
//! `check` must find no new error. Where a `using`, a qualifier or a `!` would make that so, [`repair`] adds it. So a
//! planner need not foresee each way in which its result could be wrong.
//!
//! What no compiler sees, such as a changed order of side effects, is a *doubt*. One refuses the step unless it is forced.

mod await_obstacles;
pub mod change_signature;
mod compliance;
mod documentation;
mod draft;
mod effects;
mod expression;
pub mod extract_interface;
pub mod extract_method;
mod frameworks;
mod host;
mod identity;
mod initialization;
pub mod inline_method;
pub mod inline_variable;
pub mod introduce_variable;
mod list;
pub mod make_async;
mod mentions;
pub mod move_member;
pub mod move_to_project;
mod new_file;
mod polyfills;
mod proof;
mod removal;
mod repair;
pub mod safe_delete;
mod site;
mod snippet;
mod spelling;
mod style;

use super::Solution;
use super::rename::is_identifier;
use crate::base::words::whole_words;
use crate::decl::render::is_keyword;
use crate::error::{Error, ErrorCode};
use crate::ide::rules::EditorConfigs;

/// The most places that one refusal lists.
const PLACES_SHOWN: usize = 20;

#[derive(Clone, Copy)]
pub struct Refactoring<'a> {
    pub solution: Solution<'a>,
    pub configs: &'a EditorConfigs,
    /// Doubts become notes.
    pub is_forced: bool,
}

fn refusal(cause: impl Into<String>, next: &str) -> Error {
    Error::new(ErrorCode::Conflict, cause.into(), next)
}

/// For code that the refactoring cannot be applied to at all.
fn unfit(cause: impl Into<String>) -> Error {
    refusal(cause, "choose other code, or use edit_file")
}

/// The argument `name` as code has to spell it.
fn identifier(given: &str) -> Result<String, Error> {
    let name = given.trim().trim_start_matches('@');
    if !is_identifier(name) {
        let next = "pass a name of letters, digits and underscores";
        return Err(Error::invalid(format!("name \"{given}\" is not an identifier"), next));
    }
    Ok(escaped(name))
}

fn escaped(name: &str) -> String {
    if is_keyword(name) { format!("@{name}") } else { name.to_owned() }
}

/// `wanted`, with a number if the code has that word.
fn free_name(code: &str, wanted: &str) -> String {
    let is_taken = |name: &str| whole_words(code, &memchr::memmem::Finder::new(name)).next().is_some();
    let mut name = wanted.to_owned();
    let mut number = 1;
    while is_taken(&name) {
        number += 1;
        name = format!("{wanted}{number}");
    }
    name
}

/// Each on a line of its own.
fn listed(lines: &[String]) -> String {
    let mut text = String::new();
    for line in lines.iter().take(PLACES_SHOWN) {
        text += &format!("\n{line}");
    }
    if lines.len() > PLACES_SHOWN {
        text += &format!("\n... [truncated: showing {PLACES_SHOWN} of {}]", lines.len());
    }
    text
}
