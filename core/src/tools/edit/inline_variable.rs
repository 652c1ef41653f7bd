//! `inline_variable`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::refactoring::{Force, refactor};
use super::report::StepReport;
use super::shared::{Expected, selected};
use crate::error::{Error, Halt};
use crate::ide::edit::refactor::inline_variable;
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::selector::Selector;

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "inline_variable", run).with_effect(Effect::Step)
}

/// Stages a local's value in the place of each of its uses, and removes the local.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    symbol: Selector,
    #[serde(flatten)]
    force: Force,
    #[serde(flatten)]
    expected: Expected,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    mutate(context, &arguments.expected, |context, builds| {
        let Some(local) = selected(context, &arguments.symbol, &arguments.expected)?.local else {
            return Err(Error::invalid(
                "symbol is not a local",
                "pass the position of one, as path:line:col or path:line:name",
            )
            .into());
        };
        let path = &context.model().document(local.document).path;
        refactor(context, builds, arguments.force.force, &|refactoring| {
            inline_variable::plan(refactoring, path, local.at)
        })
    })
}
