//! `transaction_commit`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::stepping;
use super::report::{ChangedFile, StepReport};
use super::reproof;
use super::shared::Expected;
use crate::base::counted;
use crate::error::{Error, ErrorCode, Halt};
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "transaction_commit", run).committing().with_effect(Effect::Destructive)
}

/// Writes all the staged files or none, and closes the transaction. Use it after transaction_preview.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    #[serde(flatten)]
    expected: Expected,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    stepping(context, |context| {
        let Some(store) = context.store else {
            let next = "use the native binary without --sandbox; or apply the diff of transaction_preview, or the library's stagedEdits()";
            return Err(Error::new(ErrorCode::Unavailable, "this host cannot write files", next));
        };
        let transaction = context.staging.require()?;
        arguments.expected.check(context)?;
        let files = &transaction.revision().files;
        if files.is_empty() {
            context.staging.advance(context.epoch, &mut || Ok(None))?;
        } else {
            // The lock is held from the proof to the last write, so no other server's commit can come between them.
            let commit = store.begin_commit(transaction.root.as_str())?;
            commit.verify(files)?;
            reproof::check(context, &*commit, &transaction)?;
            context.staging.advance(context.epoch, &mut || commit.write(files).map(|()| None))?;
        }
        let files = ChangedFile::all(files, &context.view.base);
        let summary = format!("committed : {}", counted(files.len(), "file"));
        Ok(StepReport { summary, files, ..StepReport::default() })
    })
}
