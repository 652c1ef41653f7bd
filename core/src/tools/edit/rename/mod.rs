//! `rename_symbol`.

mod derived;
mod fsharp;
mod proof;

use self::fsharp::FSharpSide;
use super::mutation::{Builds, StepReport, in_main_build, mutate, selected};
use crate::error::Halt;
use crate::ide::edit::Plan;
use crate::ide::edit::rename::{Foreign, Rename, Request};
use crate::project::ProblemKind;
use crate::tools::call::Context;
use crate::tools::navigate::select::is_position;

pub fn rename(context: &mut Context) -> Result<StepReport, Halt> {
    mutate(context, plan)
}

fn plan(context: &mut Context, builds: &mut Builds) -> Result<Plan, Halt> {
    let (arguments, view, found) = (context.arguments, context.view, selected(context)?);
    let selector = arguments.filled("symbol")?;
    let unread = view
        .snapshot
        .set
        .problems
        .iter()
        .filter(|it| it.kind != ProblemKind::Warning && !it.reason.ends_with("does not exist"));
    let request = Request {
        selected: &found,
        means_all_overloads: !is_position(selector) && !selector.contains(['(', ':']),
        new_name: arguments.filled("newName")?,
        renames_file: arguments.flag("renameFile") == Some(true),
        is_forced: arguments.flag("force") == Some(true),
        markup: view.snapshot.markup.iter().map(|it| (&it.path, it.project, &*it.text)).collect(),
        unread: unread.map(|it| format!("{}: {}", it.path.relative_to(&view.base), it.reason)).collect(),
    };
    let rename = in_main_build(view, |solution| Rename::new(solution, request))?;
    let mut fsharp = FSharpSide::of(context);
    let foreign = fsharp.as_mut().map(|side| side as &mut dyn Foreign);
    match rename.needs_other_builds(context.model()) {
        true => builds.all(context, |solution| rename.plan(solution, foreign)),
        false => Ok(in_main_build(view, |solution| rename.plan(solution, foreign))?),
    }
}
