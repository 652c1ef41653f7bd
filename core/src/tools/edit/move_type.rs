//! `move_type`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::refactoring::refactor;
use super::report::StepReport;
use super::shared::{Expected, destination, target};
use crate::error::{Error, Halt};
use crate::ide::edit::move_type;
use crate::ide::edit::refactor::move_to_project::{self, Request};
use crate::ide::edit::target::{PartialType, Target, differing_symbols, move_request, other_project};
use crate::model::Symbol;
use crate::tools::arguments::given;
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::selector::Selector;

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "move_type", run).with_effect(Effect::Step)
}

/// Stages a move of a type to another file, project or namespace, and repairs the usings. Use it instead of cutting and pasting.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    symbol: Selector,
    /// A new or an existing C# file; in another project, a new one.
    to_file: Option<String>,
    /// A full name, or global.
    to_namespace: Option<String>,
    #[serde(flatten)]
    expected: Expected,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    mutate(context, &arguments.expected, |context, builds| {
        let to_file = given(&arguments.to_file);
        let to_namespace = given(&arguments.to_namespace);
        if to_file.is_none() && to_namespace.is_none() {
            return Err(Error::invalid("there is nowhere to move it", "pass toFile, toNamespace or both").into());
        }
        // All parts change their namespace together, but only one goes to another file.
        let partial = if to_file.is_none() { PartialType::TakeFirstPart } else { PartialType::Refuse };
        let target = target(context, &arguments.symbol, &arguments.expected, partial)?;
        let Target { symbol: Symbol::Type(id), place } = target else {
            return Err(Error::invalid("symbol is not a type", "name a type").into());
        };
        let to_file = to_file.map(|path| destination(context, "toFile", path)).transpose()?;
        if let Some(to_file) = &to_file
            && let Some(to_project) = other_project(context.snapshot(), place, to_file)?
        {
            if to_namespace.is_some() {
                return Err(Error::invalid(
                    "toFile is in another project",
                    "change the namespace in a step of its own",
                )
                .into());
            }
            let snapshot = context.snapshot();
            return refactor(context, builds, false, &|refactoring| {
                let differing_symbols = differing_symbols(snapshot, snapshot.model.index.ty(id).assembly, to_project);
                move_to_project::plan(
                    refactoring,
                    Request { ty: id, to_file: to_file.clone(), to_project, differing_symbols },
                )
            });
        }
        let request = move_request(context.view, id, place, to_file, to_namespace)?;
        builds.all(context, |solution| move_type::plan(solution, request))
    })
}
