//! The `symbol` argument, and the errors of one that selects nothing.

use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::filled;
use super::call::Context;
use super::notes;
use super::unloaded;
use crate::error::{Error, ErrorCode};
use crate::ide::{self, Describer, NotSelected, Selection, selector};
use crate::model::Symbol;

const MATCHES_SHOWN: usize = 20;
const CANDIDATES_SHOWN: usize = 8;

/// Name, Type.Member, Type.Method(int), a doc id, a brief line or path:line:word.
#[derive(Deserialize, JsonSchema)]
pub struct Selector(String);

impl Selector {
    /// As it was given.
    pub fn text(&self) -> Result<&str, Error> {
        filled("symbol", &self.0)
    }

    pub fn select(&self, context: &Context) -> Result<Selection, Error> {
        select(context, self.text()?)
    }
}

pub fn select(context: &Context, given: &str) -> Result<Selection, Error> {
    let text = without_comment(given);
    ide::select(context.view, text).map_err(|reason| explain(context, text, reason))
}

/// A line of an `ambiguous` error may come back with its comment.
pub fn without_comment(given: &str) -> &str {
    given.split("  // ").next().unwrap_or(given).trim()
}

pub fn explain(context: &Context, text: &str, reason: NotSelected) -> Error {
    let describer = context.describer();
    let not_found = |cause: String, next: &str| Error::new(ErrorCode::NotFound, cause, next);
    match reason {
        NotSelected::Empty => Error::invalid("symbol is empty", "pass a name such as Type.Member"),
        NotSelected::Ambiguous(matches) => {
            let mut error = ambiguous(describer, text, &matches);
            // What is meant may be none of them.
            if let Some(note) = notes::not_indexed(context.snapshot()) {
                error.cause += &format!("\n{note}");
            }
            error
        }
        NotSelected::IsPath => {
            not_found(format!("{text} is a path, not a symbol"), "pass path:line:word, or call get_outline")
        }
        NotSelected::NoMatch { candidates, switched_off } => {
            let mut lines = vec![format!("no symbol matches {text}")];
            let mut next = "search with find_symbol";
            if !candidates.is_empty() {
                lines.push("candidates :".to_owned());
                lines.extend(candidates.iter().take(CANDIDATES_SHOWN).map(|&it| describer.brief(it).to_string()));
                next = "pass a candidate, or search with find_symbol";
            }
            lines.extend(switched_off.map(|found| notes::switched_off(describer.base, &found)));
            lines.extend(notes::not_indexed(context.snapshot()));
            not_found(lines.join("\n"), next)
        }
        NotSelected::NoSuchFile { path } => {
            let file = context.view.path_of(&path);
            let cause = format!("{path} is not a source file that any project compiles");
            unloaded::under(context.view, Some(&ide::Subtree { path: file.clone(), real: file }))
                .unwrap_or(not_found(cause, "use a path from an earlier answer"))
        }
        NotSelected::NoSuchLine { path, line } => {
            not_found(format!("{path} has no line {line}"), "use a position from a fresh answer")
        }
        NotSelected::Unbound => not_found(
            format!("the name at {text} does not bind to anything known"),
            "sharpscope doctor lists missing packages; try the name itself",
        ),
        NotSelected::NoName { line_text } => not_found(
            format!("no symbol stands at {text}, in: {line_text}"),
            "point at an identifier, as in path:line:word",
        ),
    }
}

/// One line a match: a selector that is ready to paste, and what it selects.
fn ambiguous(describer: Describer, text: &str, matches: &[Vec<Symbol>]) -> Error {
    let mut lines = vec![format!("{text} has {} matches:", matches.len())];
    for group in matches.iter().take(MATCHES_SHOWN) {
        let brief = describer.brief(group[0]);
        let line = format!("{}  // {} {}", selector::spell(describer, group), brief.kind, brief.path);
        lines.push(line.trim_end().to_owned());
    }
    if matches.len() > MATCHES_SHOWN {
        lines.push(notes::truncated(MATCHES_SHOWN, matches.len(), "matches"));
    }
    Error::new(ErrorCode::Ambiguous, lines.join("\n"), "pass one of these selectors")
}
