//! `safe_delete`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::refactoring::{Force, refactor_uses};
use super::report::StepReport;
use super::shared::{Expected, target};
use crate::error::Halt;
use crate::ide::conventions::Application;
use crate::ide::edit::refactor::safe_delete;
use crate::ide::edit::target::PartialType;
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::selector::Selector;

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "safe_delete", run).with_effect(Effect::Step)
}

/// Stages the deletion of a type or member that nothing uses, with its overrides. Otherwise lists the uses that stop it.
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
        let symbol = target(context, &arguments.symbol, &arguments.expected, PartialType::TakeFirstPart)?.symbol;
        let assets = context.assets(Some(&[symbol]))?;
        let app = Application::new(context.snapshot(), &assets);
        refactor_uses(context, builds, symbol, &arguments.force, &|refactoring| {
            safe_delete::plan(refactoring, &app, symbol)
        })
    })
}
