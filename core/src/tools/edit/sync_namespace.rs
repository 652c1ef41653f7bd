//! `sync_namespace`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::report::StepReport;
use super::shared::Expected;
use crate::error::Halt;
use crate::ide::edit::move_type::{self, Request};
use crate::ide::edit::target::folder_request;
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "sync_namespace", run).with_effect(Effect::Step)
}

/// Stages the namespace that matches a file's folder for all its types, and repairs the usings.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// A C# file.
    path: String,
    #[serde(flatten)]
    expected: Expected,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    mutate(context, &arguments.expected, |context, builds| {
        let path = context.find_path("path", &arguments.path)?.path;
        let (request, namespace) = folder_request(context.view, &path)?;
        builds.all(context, |solution| move_type::plan(solution, Request { to_namespace: Some(&namespace), ..request }))
    })
}
