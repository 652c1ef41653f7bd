//! `rename_symbol`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::{in_main_build, mutate};
use super::report::StepReport;
use super::shared::{Expected, selected};
use crate::base::{FilePath, TextEdits};
use crate::error::Halt;
use crate::ide::conventions::Application;
use crate::ide::edit::rename::{Foreign, Rename, Request};
use crate::ide::edit::{FileChange, Plan};
use crate::ide::is_position;
use crate::lang;
use crate::tools::arguments::filled;
use crate::tools::call::Context;
use crate::tools::consult;
use crate::tools::notes;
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
        let assets = context.assets(Some(&rename.renamed(context.model()).symbols))?;
        let app = Application::new(&view.snapshot, &assets);
        let foreign = Foreign::of(&view.snapshot, &view.base, consult::server(context).as_ref());
        let mut plan = if rename.needs_other_builds(context.model()) {
            builds.all(context, |solution| rename.plan(solution, &app, foreign))?
        } else {
            in_main_build(view, |solution| rename.plan(solution, &app, foreign))?
        };
        plan.notes.extend(notes::unread_assets(&view.base, &assets));
        move_styles_and_scripts(context, &mut plan)?;
        Ok(plan)
    })
}

/// They are found by the name of the markup's file.
fn move_styles_and_scripts(context: &mut Context, plan: &mut Plan) -> Result<(), Halt> {
    let mut moves = Vec::new();
    for change in
        plan.changes.iter().filter(|change| lang::language_of(&change.path).is_some_and(|it| it.embeds.is_some()))
    {
        let Some(destination) = change.destination.as_ref().filter(|&it| *it != change.path) else { continue };
        for extension in ["css", "js", "scss", "ts"] {
            let beside = |path: &FilePath| FilePath::verbatim(&format!("{path}.{extension}"));
            if let Some(asset) = context.vfs.find_file(&beside(&change.path))? {
                let destination = Some(beside(destination));
                moves.push(FileChange { path: asset.path, old: None, edits: TextEdits::default(), destination });
            }
        }
    }
    plan.changes.extend(moves);
    Ok(())
}
