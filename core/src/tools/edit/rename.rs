//! `rename_symbol`.

use super::mutation::{Builds, StepReport, in_main_build, mutate, selected};
use crate::error::Halt;
use crate::ide::edit::Plan;
use crate::ide::edit::rename::{Foreign, Rename, Request};
use crate::ide::is_position;
use crate::tools::call::Context;
use crate::tools::consult;
use crate::tools::selector::without_comment;

pub fn rename(context: &mut Context) -> Result<StepReport, Halt> {
    mutate(context, plan)
}

fn plan(context: &mut Context, builds: &mut Builds) -> Result<Plan, Halt> {
    let arguments = context.arguments;
    let view = context.view;
    let found = selected(context)?;
    let selector = arguments.filled("symbol")?;
    let request = Request {
        means_all_overloads: !is_position(without_comment(selector)) && !selector.contains(['(', ':']),
        renames_file: arguments.flag("renameFile") == Some(true),
        is_forced: arguments.flag("force") == Some(true),
        ..Request::new(&view.snapshot, &view.base, &found, arguments.filled("newName")?)
    };
    let rename = in_main_build(view, |solution| Rename::new(solution, request))?;
    let foreign = Foreign::of(&view.snapshot, &view.base, consult::server(context).as_ref());
    if rename.needs_other_builds(context.model()) {
        builds.all(context, |solution| rename.plan(solution, foreign))
    } else {
        Ok(in_main_build(view, |solution| rename.plan(solution, foreign))?)
    }
}
