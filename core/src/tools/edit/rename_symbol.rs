//! `rename_symbol`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::{in_main_build, mutate};
use super::report::StepReport;
use super::shared::{Expected, selected};
use crate::error::Halt;
use crate::ide::conventions::Application;
use crate::ide::edit::rename::{Accepted, Foreign, MinorRename, Rename, Request, move_styles_and_scripts};
use crate::ide::{is_position, word_at};
use crate::tools::arguments::filled;
use crate::tools::call::Context;
use crate::tools::consult;
use crate::tools::notes;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::selector::{Selector, without_comment};
use crate::workspace::View;

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "rename_symbol", run).with_effect(Effect::Step)
}

/// Stages a rename of anything that C# names, in every framework and configuration. Refuses if any name would change its
/// meaning. Use it instead of search and replace.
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
    /// The possible (?) uses that you have checked and want renamed too, each as path:line:col, path:line or path.
    #[serde(default)]
    accept: Vec<String>,
    #[serde(flatten)]
    expected: Expected,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    mutate(context, &arguments.expected, |context, builds| {
        let view = context.view;
        let word = word_at(view, without_comment(arguments.symbol.text()?));
        let (model, bindings) = (context.model(), &context.snapshot().bindings);
        if let Some(rename) = word.and_then(|(documents, at)| MinorRename::at(model, bindings, &documents, at)) {
            arguments.expected.require()?;
            let new_name = filled("newName", &arguments.new_name)?;
            return builds.all(context, |solution| rename.plan(solution, new_name, arguments.force));
        }
        let selected = selected(context, &arguments.symbol, &arguments.expected)?;
        let selector = arguments.symbol.text()?;
        let request = Request {
            means_all_overloads: !is_position(without_comment(selector)) && !selector.contains(['(', ':']),
            renames_file: arguments.rename_file,
            is_forced: arguments.force,
            accepted: arguments.accept.iter().map(|text| accepted(view, text)).collect(),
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
        move_styles_and_scripts(context.vfs, &mut plan)?;
        Ok(plan)
    })
}

/// Also takes a place as a refusal writes it: `path L3:5`.
fn accepted(view: &View, text: &str) -> Accepted {
    let mut path = text.trim().trim_end_matches('?');
    let mut numbers = Vec::new();
    while numbers.len() < 2
        && let Some((before, last)) = path.rsplit_once([':', ' '])
        && let Ok(number) = last.trim_start_matches('L').parse()
    {
        numbers.insert(0, number);
        path = before;
    }
    let (line, column) = (numbers.first().copied(), numbers.get(1).copied());
    Accepted { path: view.path_of(path), line, column, text: text.to_owned() }
}
