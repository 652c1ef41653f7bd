//! `transaction_preview`.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::diagnostics;
use super::mutation::{ChangedFile, capped, describe, with_origins};
use crate::base::decode::{CodePage, decode};
use crate::base::{FilePath, counted, parallel};
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::edit::diff;
use crate::tools::call::Context;
use crate::tools::findings::FindingLine;
use crate::tools::paging::{Entry, Page};
use crate::tools::render::Output;

const DIAGNOSTICS_SHOWN: usize = 30;

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct DiffHunk {
    file: ChangedFile,
    /// From its `@@` line on. Empty for a file that is only renamed, or is no text.
    text: String,
}

impl Entry for DiffHunk {}

impl fmt::Display for DiffHunk {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Preview {
    steps: usize,
    files: usize,
    /// Lines.
    added: usize,
    removed: usize,
    diff: Page<DiffHunk>,
    /// Those that the change adds, anywhere in the solution. Absent after the first page.
    diagnostics: Option<Vec<FindingLine>>,
    snapshot: String,
}

impl Output for Preview {
    fn blocks(&self) -> Vec<String> {
        let mut summary = format!(
            "staged : {}, {}, +{} -{}",
            counted(self.steps, "step"),
            counted(self.files, "file"),
            self.added,
            self.removed
        );
        summary.extend(
            self.diagnostics
                .iter()
                .map(|all| format!("\nadded diagnostics : {} that the built-in binder finds", all.len())),
        );
        let file_block = |hunks: &[DiffHunk]| {
            let ChangedFile { path, change, from } = &hunks[0].file;
            let side = |prefix, path: &str, is_absent| {
                if is_absent { "/dev/null".to_owned() } else { format!("{prefix}/{path}") }
            };
            let (old, new) =
                (side("a", from.as_ref().unwrap_or(path), change == "created"), side("b", path, change == "deleted"));
            let texts = hunks.iter().filter(|hunk| !hunk.text.is_empty());
            texts.fold(format!("--- {old}\n+++ {new}"), |block, hunk| block + "\n" + &hunk.text)
        };
        let files = self.diff.entries.chunk_by(|a, b| a.file.path == b.file.path).map(file_block);
        let diagnostics = capped(
            self.diagnostics.iter().flatten().map(FindingLine::to_string).collect(),
            DIAGNOSTICS_SHOWN,
            "diagnostics",
        );
        let closing = self.diff.closing_blocks().chain([format!("snapshot : {}", self.snapshot)]);
        std::iter::once(summary).chain(files).chain(diagnostics).chain(closing).collect()
    }
}

/// Empty for a file that is absent, and `None` for one that is no text.
pub fn text_of(bytes: Option<&Arc<[u8]>>, code_page: Option<CodePage>) -> Option<String> {
    bytes.map_or(Some(String::new()), |bytes| decode(bytes.to_vec(), code_page).ok().map(|decoded| decoded.text))
}

pub fn get(context: &mut Context) -> Result<Preview, Halt> {
    let (transaction, base, code_page) =
        (context.staging.require()?, &context.view.base, context.workspace.config.code_page);
    let revision = transaction.revision();
    let mut files = with_origins(&revision.files);
    // A deleted file is no longer there to be looked up.
    if let Some(given) = context.arguments.given("path") {
        let under = FilePath::verbatim(&base.join(given.trim()).as_str().to_lowercase());
        let is_under = |path: &String| FilePath::verbatim(&path.to_lowercase()).is_within(&under);
        files.retain(|(file, origin)| is_under(&file.path) || origin.is_some_and(|origin| is_under(&origin.path)));
        if files.is_empty() {
            return Err(Error::new(
                ErrorCode::NotFound,
                format!("the transaction changes nothing at {given}"),
                "leave out path",
            )
            .into());
        }
    }
    let count = files.len();
    let diffs = parallel::map(files, |(file, origin)| {
        let texts =
            text_of(origin.unwrap_or(file).before.as_ref(), code_page).zip(text_of(file.after.as_ref(), code_page));
        (describe(file, origin, base), texts.map(|(old, new)| diff::hunks(&old, &new)).unwrap_or_default())
    });
    let (mut hunks, mut added, mut removed) = (Vec::new(), 0, 0);
    for (file, own) in diffs {
        hunks.extend(own.is_empty().then(|| DiffHunk { file: file.clone(), text: String::new() }));
        for hunk in own {
            (added, removed) = (added + hunk.added, removed + hunk.removed);
            hunks.push(DiffHunk { file: file.clone(), text: hunk.text });
        }
    }
    Ok(Preview {
        steps: transaction.current,
        files: count,
        added,
        removed,
        diff: Page::of(context, "hunks", &Vec::from_iter(&hunks), DiffHunk::clone)?,
        diagnostics: context
            .arguments
            .given("cursor")
            .is_none()
            .then(|| diagnostics::added(context.view, code_page, revision)),
        snapshot: context.view.snapshot.token(),
    })
}
