//! `transaction_history`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::stepping;
use super::report::StepReport;
use super::shared::Expected;
use crate::base::counted;
use crate::error::{Error, Halt};
use crate::tools::arguments::one_of;
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "transaction_history", run).with_effect(Effect::Step)
}

/// Lists the transaction's steps, or undoes or redoes one. Use it to take back an edit.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// list (default), undo or redo.
    action: Option<String>,
    #[serde(flatten)]
    expected: Expected,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    List,
    Undo,
    Redo,
}

const ACTIONS: [(&str, Action); 3] = [("list", Action::List), ("undo", Action::Undo), ("redo", Action::Redo)];

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    stepping(context, |context| {
        let action = one_of("action", arguments.action.as_deref().unwrap_or("list"), &ACTIONS)?;
        let mut transaction = context.staging.require()?;
        if action != Action::List {
            arguments.expected.check(context)?;
            let no_step =
                |verb| Error::invalid(format!("there is no step to {verb}"), "see the steps with action list");
            transaction.current = match action {
                Action::Undo => transaction.current.checked_sub(1).ok_or_else(|| no_step("undo"))?,
                _ if transaction.current + 1 < transaction.revisions.len() => transaction.current + 1,
                _ => return Err(no_step("redo")),
            };
            context.staging.advance(context.epoch, &mut || Ok(Some(transaction.clone())))?;
        }
        let mut summary = format!("transaction : {}", counted(transaction.current, "step"));
        for (number, revision) in transaction.revisions.iter().enumerate().skip(1) {
            let mark = if number > transaction.current { " (undone)" } else { "" };
            summary += &format!("\n  {number}. {}{mark}", revision.title);
        }
        Ok(StepReport { summary, ..StepReport::default() })
    })
}
