//! `introduce_variable`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::refactoring::{Force, refactor};
use super::report::StepReport;
use super::shared::Expected;
use crate::error::Halt;
use crate::ide::edit::refactor::introduce_variable::{self, Request};
use crate::tools::arguments::filled;
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "introduce_variable", run).with_effect(Effect::Step)
}

/// Stages a local for an expression, declared before its statement.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// A C# or Razor file.
    path: String,
    /// On which the expression starts, from 1.
    line: u32,
    /// As it is written.
    expression: String,
    /// Of the new local.
    name: String,
    /// Where it starts, if the line has it more than once.
    column: Option<u32>,
    #[serde(flatten)]
    force: Force,
    #[serde(flatten)]
    expected: Expected,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    mutate(context, &arguments.expected, |context, builds| {
        let path = context.find_path("path", &arguments.path)?.path;
        let expression = filled("expression", &arguments.expression)?;
        let request =
            Request { path: &path, line: arguments.line, column: arguments.column, expression, name: &arguments.name };
        refactor(context, builds, arguments.force.force, &|refactoring| introduce_variable::plan(refactoring, &request))
    })
}
