//! `make_async`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::refactoring::{Force, member, refactor_uses};
use super::report::StepReport;
use super::shared::Expected;
use crate::error::Halt;
use crate::ide::edit::refactor::make_async;
use crate::model::Symbol;
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::selector::Selector;

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "make_async", run).with_effect(Effect::Step)
}

/// Stages a method as async, with its overrides. Its callers await it, and become async in turn.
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
        let method = member(context, &arguments.symbol, &arguments.expected)?;
        refactor_uses(context, builds, Symbol::Member(method), &arguments.force, &|refactoring| {
            make_async::plan(refactoring, method)
        })
    })
}
