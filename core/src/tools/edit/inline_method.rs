//! `inline_method`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::refactoring::{Force, member, refactor_uses};
use super::report::StepReport;
use super::shared::Expected;
use crate::error::Halt;
use crate::ide::edit::refactor::inline_method;
use crate::model::Symbol;
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::selector::Selector;

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "inline_method", run).with_effect(Effect::Step)
}

/// Stages a method's body in the place of each call, and removes the method.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    symbol: Selector,
    /// Leave the method where it is.
    #[serde(default)]
    keep: bool,
    #[serde(flatten)]
    force: Force,
    #[serde(flatten)]
    expected: Expected,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    mutate(context, &arguments.expected, |context, builds| {
        let method = member(context, &arguments.symbol, &arguments.expected)?;
        refactor_uses(context, builds, Symbol::Member(method), &arguments.force, &|refactoring| {
            inline_method::plan(refactoring, method, arguments.keep)
        })
    })
}
