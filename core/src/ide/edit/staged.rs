//! Staged files as a reader sees them: each created, deleted, renamed or modified, with its diff.

use std::sync::Arc;

use super::diff::{self, Hunk};
use crate::base::decode::{CodePage, decode};
use crate::base::{FilePath, HashSet, folded, parallel};
use crate::workspace::StagedFile;

#[derive(Clone, Copy)]
pub struct StagedChange<'a> {
    pub file: &'a StagedFile,
    /// The file that it was moved from.
    pub origin: Option<&'a StagedFile>,
}

pub enum ChangeKind {
    Created,
    Deleted,
    Renamed,
    Modified,
}

impl StagedChange<'_> {
    pub fn kind(&self) -> ChangeKind {
        if self.origin.is_some() {
            ChangeKind::Renamed
        } else if self.file.before.is_none() {
            ChangeKind::Created
        } else if self.file.after.is_none() {
            ChangeKind::Deleted
        } else {
            ChangeKind::Modified
        }
    }

    /// By spelling alone and in any letter case, since a deleted file is no longer there to be looked up.
    pub fn is_under(&self, path: &FilePath) -> bool {
        let lower = |path: &str| FilePath::verbatim(&folded(path));
        let wanted = lower(path.as_str());
        [self.file].into_iter().chain(self.origin).any(|file| lower(&file.path).is_within(&wanted))
    }
}

/// A move is staged as a deletion and a creation, which are one change here.
pub fn changes(files: &[StagedFile]) -> Vec<StagedChange<'_>> {
    let origin_of = |file: &StagedFile| {
        let from = file.moved_from.as_ref()?;
        // A move onto a file that was there, or from one that is there again, is two changes.
        files.iter().find(|other| other.path == *from && other.after.is_none() && file.before.is_none())
    };
    let mut changes: Vec<StagedChange> =
        files.iter().map(|file| StagedChange { file, origin: origin_of(file) }).collect();
    let moved: HashSet<&String> = changes.iter().filter_map(|change| change.origin).map(|it| &it.path).collect();
    changes.retain(|change| !moved.contains(&change.file.path));
    changes
}

pub struct FileDiff<'a> {
    pub change: StagedChange<'a>,
    /// None for a file that is only renamed, or is no text.
    pub hunks: Vec<Hunk>,
}

pub fn diffs(changes: Vec<StagedChange<'_>>, code_page: Option<CodePage>) -> Vec<FileDiff<'_>> {
    parallel::map(changes, |change| {
        let old = text_of(change.origin.unwrap_or(change.file).before.as_ref(), code_page);
        let new = text_of(change.file.after.as_ref(), code_page);
        match (old, new) {
            (Some(old), Some(new)) => FileDiff { change, hunks: diff::hunks(&old, &new) },
            _ => FileDiff { change, hunks: Vec::new() },
        }
    })
}

/// Empty for a file that is absent, and `None` for one that is no text.
pub fn text_of(bytes: Option<&Arc<[u8]>>, code_page: Option<CodePage>) -> Option<String> {
    let Some(bytes) = bytes else { return Some(String::new()) };
    Some(decode(bytes.to_vec(), code_page).ok()?.text)
}
