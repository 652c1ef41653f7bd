//! `move_member`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::refactoring::{Force, member, refactor_uses, ty};
use super::report::StepReport;
use super::shared::Expected;
use crate::error::Halt;
use crate::ide::edit::refactor::move_member;
use crate::model::Symbol;
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::selector::Selector;

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "move_member", run).with_effect(Effect::Step)
}

/// Stages a move of a static member to another type, and repairs its uses, the usings and accessibility.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    symbol: Selector,
    /// The class or struct that takes it, selected like symbol.
    to_type: Selector,
    #[serde(flatten)]
    force: Force,
    #[serde(flatten)]
    expected: Expected,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    mutate(context, &arguments.expected, |context, builds| {
        let moved = member(context, &arguments.symbol, &arguments.expected)?;
        let (_, to) = ty(context, &arguments.to_type, &arguments.expected)?;
        refactor_uses(context, builds, Symbol::Member(moved), &arguments.force, &|refactoring| {
            move_member::plan(refactoring, moved, to)
        })
    })
}
