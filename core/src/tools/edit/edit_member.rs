//! `edit_member`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::report::StepReport;
use super::shared::{Expected, target};
use crate::error::{Error, Halt};
use crate::ide::edit::member::Action;
use crate::ide::edit::target::{PartialType, edit_member};
use crate::tools::arguments::{given, one_of};
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::selector::Selector;

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "edit_member", run).with_effect(Effect::Step)
}

/// Stages a change to one whole member or type, at the right indentation. Use it to edit code without quoting the old
/// text.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    symbol: Selector,
    /// replace, insert_before, insert_after, delete; or add, to the end of a type.
    action: String,
    /// Whole declarations. On replace, documentation and attributes stay unless it has its own.
    code: Option<String>,
    #[serde(flatten)]
    expected: Expected,
}

const ACTIONS: [(&str, Action); 5] = [
    ("replace", Action::Replace),
    ("insert_before", Action::InsertBefore),
    ("insert_after", Action::InsertAfter),
    ("add", Action::Add),
    ("delete", Action::Delete),
];

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    mutate(context, &arguments.expected, |context, _| {
        let action = one_of("action", &arguments.action, &ACTIONS)?;
        let code = match (action, given(&arguments.code)) {
            (Action::Delete, None) => "",
            (Action::Delete, Some(_)) => {
                return Err(Error::invalid("code would be ignored", "leave it out to delete").into());
            }
            (_, Some(code)) => code,
            (_, None) => {
                let next = format!("pass the declaration to {}", arguments.action.trim().to_ascii_lowercase());
                return Err(Error::invalid("code is required", next).into());
            }
        };
        // A new member may go into any part.
        let partial = if action == Action::Add { PartialType::TakeFirstPart } else { PartialType::Refuse };
        let target = target(context, &arguments.symbol, &arguments.expected, partial)?;
        Ok(edit_member(context.snapshot(), target, action, code)?)
    })
}
