//! `get_completions`.

use std::fmt::{self, Display, Formatter};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shared::{CursorArguments, served_file};
use crate::error::Halt;
use crate::ide::completion;
use crate::language_server;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};

pub fn tool() -> Tool {
    Tool::query(Toolset::EDITOR, "get_completions", run).paged()
}

/// Lists the names that fit at a position, extension methods too. Use it to learn the members of a value. F# needs --trust.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    #[serde(flatten)]
    position: CursorArguments,
}

fn run(context: &mut Context, Arguments { position }: Arguments) -> Result<Page<Completion>, Halt> {
    let completions = match position.in_own_file(context)? {
        Some((document, cursor)) => {
            let text = context.model().document(document).summary.text.as_str();
            completion::completions(&context.view.snapshot, document, text, cursor, usize::MAX)
        }
        None => {
            let file = served_file(context, &position.path)?;
            file.completions(position.cursor_in(file.document())?)?
        }
    };
    let describe = |it: &language_server::Completion| Completion {
        name: it.name.clone(),
        kind: it.kind.clone(),
        full_name: it.full_name.clone().filter(|full_name| *full_name != it.name),
    };
    Ok(Page::new(context, "completions", &completions, describe)?)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Completion {
    name: String,
    kind: String,
    full_name: Option<String>,
}

impl Entry for Completion {}

impl Display for Completion {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.name)?;
        self.full_name.iter().try_for_each(|full_name| write!(f, ": {full_name}"))
    }
}
