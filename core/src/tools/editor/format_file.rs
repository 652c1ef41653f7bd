//! `format_file`.

use std::fmt::{self, Display, Formatter};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shared::{diff_header, served_file};
use crate::error::Halt;
use crate::ide::editor::FileDiff;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::Output;

pub fn tool() -> Tool {
    Tool::query(Toolset::EDITOR, "format_file", run).paged()
}

/// Shows as a diff how Fantomas would format an F# file. Writes nothing. Use it after an edit.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// An F# file.
    path: String,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<Formatting, Halt> {
    let FileDiff { path, hunks } = served_file(context, &arguments.path)?.formatting()?;
    let diff = Page::new(context, "hunks", &hunks, |hunk| FormatHunk(hunk.clone()))?;
    Ok(Formatting { path: path.relative_to(&context.view.base), diff })
}

/// From its `@@` line on.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FormatHunk(String);

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Formatting {
    path: String,
    /// Empty if the file is formatted already.
    diff: Page<FormatHunk>,
}

impl Entry for FormatHunk {}

impl Display for FormatHunk {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Output for Formatting {
    fn blocks(&self) -> Vec<String> {
        match self.diff.total {
            0 => vec![format!("{} needs no change", self.path)],
            _ => [vec![diff_header(&self.path)], self.diff.blocks()].concat(),
        }
    }
}
