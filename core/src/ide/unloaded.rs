//! Why code that a question is about is not in the snapshot.

use super::Subtree;
use crate::project::{Problem, ProblemKind};
use crate::workspace::{Snapshot, View};

fn all(snapshot: &Snapshot) -> impl Iterator<Item = &Problem> {
    snapshot.set.problems.iter().filter(|problem| problem.kind != ProblemKind::Warning)
}

/// The projects, files and folders that could not be read and that may hold code under a path, or else anywhere.
pub fn under<'a>(snapshot: &'a Snapshot, subtree: Option<&Subtree>) -> Vec<&'a Problem> {
    let is_concerned = |problem: &&Problem| {
        let Some(subtree) = subtree else { return true };
        // Which files a project has is not known, so it goes by its folder.
        let home = if problem.kind == ProblemKind::FileSkipped { problem.path.clone() } else { problem.path.folder() };
        subtree.contains(&problem.path) || subtree.path.is_within(&home) || subtree.real.is_within(&home)
    };
    all(snapshot).filter(is_concerned).collect()
}

/// The projects that could not be read and have this name, file name or path. Letter case does not matter.
pub fn projects_named<'a>(view: &'a View, text: &str) -> Vec<&'a Problem> {
    let text = text.trim();
    let path = view.path_of(text);
    let is_named = |problem: &&Problem| {
        problem.path.stem().eq_ignore_ascii_case(text)
            || problem.path.name().eq_ignore_ascii_case(text)
            || problem.path.as_str().eq_ignore_ascii_case(path.as_str())
    };
    all(&view.snapshot).filter(|problem| problem.kind != ProblemKind::FileSkipped).filter(is_named).collect()
}
