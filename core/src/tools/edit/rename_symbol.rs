//! `rename_symbol`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::{in_main_build, mutate};
use super::report::StepReport;
use super::shared::{Expected, selected};
use crate::error::Halt;
use crate::ide::edit::rename::{Foreign, Rename, Request};
use crate::ide::is_position;
use crate::tools::arguments::filled;
use crate::tools::call::Context;
use crate::tools::consult;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::selector::{Selector, without_comment};

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "rename_symbol", run).with_effect(Effect::Step)
}

/// Stages a rename of a type, member, parameter, local or namespace, in every framework and configuration. Refuses if
/// any name would change its meaning. Use it instead of search and replace.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    symbol: Selector,
    /// An identifier.
    new_name: String,
    /// Also rename the files that are named after the type.
    #[serde(default)]
    rename_file: bool,
    /// Rename what is proved although possible (?) uses remain; those stay as they are.
    #[serde(default)]
    force: bool,
    #[serde(flatten)]
    expected: Expected,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    mutate(context, &arguments.expected, |context, builds| {
        let view = context.view;
        let selected = selected(context, &arguments.symbol, &arguments.expected)?;
        let selector = arguments.symbol.text()?;
        let request = Request {
            means_all_overloads: !is_position(without_comment(selector)) && !selector.contains(['(', ':']),
            renames_file: arguments.rename_file,
            is_forced: arguments.force,
            ..Request::new(&view.snapshot, &view.base, &selected, filled("newName", &arguments.new_name)?)
        };
        let rename = in_main_build(view, |solution| Rename::new(solution, request))?;
        let foreign = Foreign::of(&view.snapshot, &view.base, consult::server(context).as_ref());
        if rename.needs_other_builds(context.model()) {
            builds.all(context, |solution| rename.plan(solution, foreign))
        } else {
            Ok(in_main_build(view, |solution| rename.plan(solution, foreign))?)
        }
    })
}
