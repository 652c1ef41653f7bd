//! `organize_usings`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::report::StepReport;
use super::shared::{Expected, csharp_documents};
use crate::error::Halt;
use crate::ide::Scope;
use crate::ide::edit::usings;
use crate::tools::arguments::filled;
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::scope;

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "organize_usings", run).with_effect(Effect::Step)
}

/// Stages adding the missing usings, dropping the unused ones and sorting them. Use it after an edit.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// A file, folder or project.
    path: String,
    #[serde(flatten)]
    expected: Expected,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    mutate(context, &arguments.expected, |context, builds| {
        let path = filled("path", &arguments.path)?.to_owned();
        let scope = Scope { under: scope::subtree(context, &Some(path))?, projects: None };
        let model = context.model();
        let mut paths =
            Vec::from_iter(csharp_documents(context, &scope)?.into_iter().map(|id| &model.document(id).path));
        paths.dedup();
        builds.all(context, |solution| usings::organize(solution, paths))
    })
}
