//! A tool that finds nothing to work on must not say that there is nothing, if it is only that we could not read it.

use super::notes;
use crate::error::{Error, ErrorCode};
use crate::ide::{Subtree, unloaded};
use crate::project::Problem;
use crate::workspace::View;

const PROBLEMS_SHOWN: usize = 5;

/// For a path under which no code is loaded, or for the whole solution. `None` if nothing there failed to load.
pub fn under(view: &View, subtree: Option<&Subtree>) -> Option<Error> {
    error(view, &unloaded::under(&view.snapshot, subtree))
}

/// For the name of no loaded project.
pub fn project(view: &View, text: &str) -> Option<Error> {
    error(view, &unloaded::projects_named(view, text))
}

fn error(view: &View, problems: &[&Problem]) -> Option<Error> {
    let next = problems.first()?.remedy;
    let mut lines = vec!["that code is not indexed, since this could not be read:".to_owned()];
    for problem in problems.iter().take(PROBLEMS_SHOWN) {
        lines.push(format!("{}: {}", problem.path.relative_to(&view.base), problem.reason));
    }
    if problems.len() > PROBLEMS_SHOWN {
        lines.push(notes::truncated(PROBLEMS_SHOWN, problems.len(), "problems"));
    }
    Some(Error::new(ErrorCode::NotFound, lines.join("\n"), next))
}
