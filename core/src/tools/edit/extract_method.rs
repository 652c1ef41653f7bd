//! `extract_method`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::refactoring::{Force, refactor};
use super::report::StepReport;
use super::shared::Expected;
use crate::error::Halt;
use crate::ide::edit::refactor::extract_method::{self, Request};
use crate::ide::region_flow::Lines;
use crate::tools::arguments::given;
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "extract_method", run).with_effect(Effect::Step)
}

/// Stages a new method made of some lines, or of one expression, and calls it there. Parameters and result follow from
/// the data flow.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// A C# or Razor file.
    path: String,
    /// From 1. The lines hold whole statements of one block.
    start_line: u32,
    end_line: u32,
    /// Of the new method.
    name: String,
    /// Extract only this expression, as it is written in those lines.
    expression: Option<String>,
    /// Where that starts, if the lines have it more than once.
    column: Option<u32>,
    #[serde(flatten)]
    force: Force,
    #[serde(flatten)]
    expected: Expected,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    mutate(context, &arguments.expected, |context, builds| {
        let path = context.find_path("path", &arguments.path)?.path;
        let lines = Lines { first: arguments.start_line, last: arguments.end_line };
        let request = Request {
            path: &path,
            lines,
            expression: given(&arguments.expression),
            column: arguments.column,
            name: &arguments.name,
        };
        refactor(context, builds, arguments.force.force, &|refactoring| extract_method::plan(refactoring, &request))
    })
}
