//! `transaction_preview`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::report::{ChangedFile, capped};
use crate::base::counted;
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::edit::{diagnostics, staged};
use crate::tools::arguments::given;
use crate::tools::call::Context;
use crate::tools::findings::FindingLine;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::Output;

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "transaction_preview", run).paged()
}

/// Shows the staged changes as a unified diff, with the errors that they add. Use it before transaction_commit.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// Only the diff of this file or folder.
    path: Option<String>,
}

const DIAGNOSTICS_SHOWN: usize = 30;

fn run(context: &mut Context, arguments: Arguments) -> Result<Preview, Halt> {
    let view = context.view;
    let code_page = context.workspace.config.code_page;
    let transaction = context.staging.require()?;
    let revision = transaction.revision();
    let mut changes = staged::changes(&revision.files);
    if let Some(path) = given(&arguments.path) {
        let under = view.path_of(path.trim());
        changes.retain(|change| change.is_under(&under));
        if changes.is_empty() {
            let cause = format!("the transaction changes nothing at {path}");
            return Err(Error::new(ErrorCode::NotFound, cause, "leave out path").into());
        }
    }

    let diffs = staged::diffs(changes, code_page);

    let mut hunks = Vec::new();
    for diff in &diffs {
        let file = ChangedFile::new(&diff.change, &view.base);
        hunks.extend(diff.hunks.iter().map(|hunk| DiffHunk { file: file.clone(), text: hunk.text.clone() }));
        if diff.hunks.is_empty() {
            hunks.push(DiffHunk { file, text: String::new() });
        }
    }
    let all_hunks = || diffs.iter().flat_map(|diff| &diff.hunks);
    Ok(Preview {
        steps: transaction.current,
        files: diffs.len(),
        added: all_hunks().map(|hunk| hunk.added).sum(),
        removed: all_hunks().map(|hunk| hunk.removed).sum(),
        diff: Page::new(context, "hunks", &hunks, DiffHunk::clone)?,
        diagnostics: match context.arguments.cursor() {
            None => Some(FindingLine::sorted(view, &diagnostics::added(&view.snapshot, code_page, revision))),
            Some(_) => None,
        },
        consequences: Some(revision.consequences.clone())
            .filter(|all| !all.is_empty() && context.arguments.cursor().is_none()),
        snapshot: view.snapshot.token(),
    })
}

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct DiffHunk {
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
struct Preview {
    steps: usize,
    files: usize,
    /// Lines.
    added: usize,
    removed: usize,
    diff: Page<DiffHunk>,
    /// Those that the change adds, anywhere in the solution. Absent after the first page.
    diagnostics: Option<Vec<FindingLine>>,
    /// What became of the renamed names that are also data, such as keys and routes. Absent if there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    consequences: Option<Vec<String>>,
    snapshot: String,
}

impl Output for Preview {
    fn blocks(&self) -> Vec<String> {
        let Preview { steps, files, added, removed, .. } = *self;
        let mut summary =
            format!("staged : {}, {}, +{added} -{removed}", counted(steps, "step"), counted(files, "file"));
        if let Some(diagnostics) = &self.diagnostics {
            summary += &format!("\nadded diagnostics : {} that the built-in binder finds", diagnostics.len());
        }
        for consequence in self.consequences.iter().flatten() {
            summary += &format!("\nnote : {consequence}");
        }
        let mut blocks = vec![summary];
        blocks.extend(self.diff.entries.chunk_by(|a, b| a.file.path == b.file.path).map(file_block));
        let diagnostics = self.diagnostics.iter().flatten().map(FindingLine::to_string).collect();
        blocks.extend(capped(diagnostics, DIAGNOSTICS_SHOWN, "diagnostics"));
        blocks.extend(self.diff.closing_blocks());
        blocks.push(format!("snapshot : {}", self.snapshot));
        blocks
    }
}

/// The hunks of one file, under the header of a unified diff.
fn file_block(hunks: &[DiffHunk]) -> String {
    let ChangedFile { path, change, from } = &hunks[0].file;
    let old =
        if *change == "created" { "/dev/null".to_owned() } else { format!("a/{}", from.as_ref().unwrap_or(path)) };
    let new = if *change == "deleted" { "/dev/null".to_owned() } else { format!("b/{path}") };
    let mut lines = vec![format!("--- {old}\n+++ {new}")];
    lines.extend(hunks.iter().filter(|hunk| !hunk.text.is_empty()).map(|hunk| hunk.text.clone()));
    lines.join("\n")
}
