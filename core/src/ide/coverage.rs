//! What an answer cannot take into account. It is counted, so that no answer is silently incomplete.

use crate::base::FilePath;
use crate::model::Language;
use crate::project::ProblemKind;
use crate::workspace::Snapshot;

/// Code that exists, but is not in the snapshot.
#[derive(Clone, Copy, Default)]
pub struct NotLoaded {
    pub failed_projects: usize,
    /// In a language that no front end reads.
    pub skipped_projects: usize,
    pub files: usize,
}

pub fn not_loaded(snapshot: &Snapshot) -> NotLoaded {
    let mut counts = NotLoaded::default();
    for problem in &snapshot.set.problems {
        match problem.kind {
            ProblemKind::ProjectFailed => counts.failed_projects += 1,
            ProblemKind::ProjectSkipped => counts.skipped_projects += 1,
            ProblemKind::FileSkipped => counts.files += 1,
            ProblemKind::Warning => {}
        }
    }
    counts
}

/// A file or a folder that a question needed, and could not read.
pub struct Unread {
    pub path: FilePath,
    pub reason: String,
}

/// Files within the scope that are in a language which the question cannot read.
pub struct LeftOut {
    pub language: &'static Language,
    pub files: usize,
}
