//! `get_code_actions`.

use std::fmt::{self, Display, Formatter};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shared::{diff_header, offset, served_file};
use crate::error::Halt;
use crate::ide::editor::{self, FileDiff};
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};

pub fn tool() -> Tool {
    Tool::query(Toolset::EDITOR, "get_code_actions", run).paged()
}

/// Lists the fixes and refactorings for a line of F#, each as a diff. Writes nothing. Use it on a line with an error.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// An F# file.
    path: String,
    /// From 1.
    line: usize,
    /// From 1. Default: the line's first word.
    column: Option<usize>,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<CodeAction>, Halt> {
    let file = served_file(context, &arguments.path)?;
    let actions = file.code_actions(offset(file.document(), arguments.line, arguments.column)?)?;
    let describe = |action: &editor::CodeAction| {
        let mut blocks = Vec::new();
        for FileDiff { path, hunks } in &action.diffs {
            blocks.push(diff_header(&path.relative_to(&context.view.base)));
            blocks.extend(hunks.iter().cloned());
        }
        CodeAction { title: action.title.clone(), diff: blocks.join("\n") }
    };
    Ok(Page::new(context, "actions", &actions, describe)?)
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CodeAction {
    title: String,
    diff: String,
}

impl Entry for CodeAction {}

impl Display for CodeAction {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}\n{}", self.title, self.diff)
    }
}
