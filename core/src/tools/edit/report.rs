//! The answer of a tool that steps the transaction.

use std::fmt;

use serde::Serialize;

use crate::base::FilePath;
use crate::ide::edit::staged::{self, ChangeKind, StagedChange};
use crate::tools::notes;
use crate::tools::render::Output;
use crate::workspace::StagedFile;

const FILES_SHOWN: usize = 30;
const NOTES_SHOWN: usize = 20;

/// What a step of the transaction did.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StepReport {
    pub summary: String,
    pub files: Vec<ChangedFile>,
    pub notes: Vec<String>,
    pub snapshot: String,
}

impl Output for StepReport {
    fn blocks(&self) -> Vec<String> {
        let mut lines = vec![self.summary.clone()];
        lines.extend(capped(self.files.iter().map(|file| format!("  {file}")).collect(), FILES_SHOWN, "files"));
        lines.extend(capped(self.notes.iter().map(|note| format!("note : {note}")).collect(), NOTES_SHOWN, "notes"));
        lines.push(format!("snapshot : {}", self.snapshot));
        vec![lines.join("\n")]
    }
}

pub fn capped(mut lines: Vec<String>, most: usize, noun: &str) -> Vec<String> {
    let total = lines.len();
    if total > most {
        lines.truncate(most);
        lines.push(notes::truncated(most, total, noun));
    }
    lines
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ChangedFile {
    pub path: String,
    /// `modified`, `created`, `deleted` or `renamed`.
    pub change: &'static str,
    /// For a renamed one.
    pub from: Option<String>,
}

impl ChangedFile {
    pub fn new(change: &StagedChange, base: &FilePath) -> ChangedFile {
        let relative = |file: &StagedFile| FilePath::verbatim(&file.path).relative_to(base);
        let word = match change.kind() {
            ChangeKind::Created => "created",
            ChangeKind::Deleted => "deleted",
            ChangeKind::Renamed => "renamed",
            ChangeKind::Modified => "modified",
        };
        ChangedFile { path: relative(change.file), change: word, from: change.origin.map(relative) }
    }

    pub fn all(files: &[StagedFile], base: &FilePath) -> Vec<ChangedFile> {
        staged::changes(files).iter().map(|change| ChangedFile::new(change, base)).collect()
    }
}

impl fmt::Display for ChangedFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.from {
            Some(from) => write!(f, "{} {from} to {}", self.change, self.path),
            None => write!(f, "{} {}", self.change, self.path),
        }
    }
}
