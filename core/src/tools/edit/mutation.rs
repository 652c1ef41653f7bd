//! What every mutation goes through: the checks, its plan, the new revision, and the answer.

use std::sync::OnceLock;

use super::report::{ChangedFile, StepReport};
use super::shared::Expected;
use super::stage;
use crate::base::counted;
use crate::error::{Error, Halt};
use crate::ide::edit::{Plan, Solution, staged};
use crate::tools::call::Context;
use crate::workspace::{Digest, Revision, StagedFile, StepRecord, Transaction, Variant, Variants, View};

pub fn check_settled(context: &Context) -> Result<(), Error> {
    context.store.map_or(Ok(()), |store| store.check_settled(context.view.snapshot.site.reach.root().as_str()))
}

/// For a step that changes no file by itself. Runs `step` once, and adds the snapshot that follows from it.
pub fn stepping(
    context: &mut Context,
    step: impl FnOnce(&Context) -> Result<StepReport, Error>,
) -> Result<StepReport, Halt> {
    context.resume(
        |context| Ok(step(context)?),
        |context, report| {
            // The step is done, so no failure to load may be taken for its own.
            report.snapshot = match context.catch_up() {
                Ok(view) => view.snapshot.token(),
                Err(Halt::Failed(_)) => "none, since the workspace no longer loads".to_owned(),
                Err(pending) => return Err(pending),
            };
            Ok(std::mem::take(report))
        },
    )
}

/// The other builds, for a planner that wants them.
pub struct Builds(Option<Box<Variants>>);

impl Builds {
    pub fn all<T>(
        &mut self,
        context: &mut Context,
        work: impl FnOnce(Solution) -> Result<T, Error>,
    ) -> Result<T, Halt> {
        let variants =
            self.0.get_or_insert_with(|| Variants::new(&context.workspace.config, &context.view.snapshot).into());
        Ok(work(Solution { builds: &variants.load(context.workspace, context.vfs)?, base: &context.view.base })?)
    }
}

pub fn in_main_build<T>(view: &View, work: impl FnOnce(Solution) -> T) -> T {
    work(Solution { builds: &[&Variant::main(&view.snapshot)], base: &view.base })
}

enum Progress {
    Planning(Transaction, Builds),
    /// With the digests of the other builds, if the planner read them.
    Staging(Transaction, Plan, Option<Vec<Digest>>),
    /// With the files of this step.
    CatchingUp(StepReport, Vec<StagedFile>),
}

/// `plan` runs again each time that the host has met its needs.
pub fn mutate(
    context: &mut Context,
    expected: &Expected,
    plan: impl Fn(&mut Context, &mut Builds) -> Result<Plan, Halt>,
) -> Result<StepReport, Halt> {
    let start = |context: &mut Context| {
        let transaction = context.staging.require()?;
        check_settled(context)?;
        expected.check(context)?;
        Ok(Progress::Planning(transaction, Builds(None)))
    };
    context.resume(start, |context, progress| {
        loop {
            *progress = match progress {
                Progress::Planning(transaction, builds) => {
                    let plan = plan(context, builds)?;
                    Progress::Staging(transaction.clone(), plan, builds.0.as_deref().map(Variants::digests))
                }
                Progress::Staging(transaction, plan, variant_digests) => {
                    let (step, notes) = stage::files(context, transaction, plan)?;
                    let summary = if step.is_empty() {
                        "staged : nothing, since no byte would change".to_owned()
                    } else {
                        let record = record(context, transaction, plan, variant_digests.clone());
                        push(context, transaction, plan, &step, record)?;
                        format!("staged : {}", plan.title)
                    };
                    let files = ChangedFile::all(&step, &context.view.base);
                    let notes = [notes, std::mem::take(&mut plan.notes)].concat();
                    Progress::CatchingUp(StepReport { summary, files, notes, snapshot: String::new() }, step)
                }
                Progress::CatchingUp(report, step) => {
                    let view = context.catch_up()?;
                    if let Some(record) = context.staging.revision().and_then(|revision| revision.step.clone()) {
                        record.digest_after.get_or_init(|| Digest::with_libraries(&view.snapshot));
                    }
                    report.notes.splice(0..0, stage::items_to_follow(context.view, &view, step));
                    return Ok(StepReport { snapshot: view.snapshot.token(), ..std::mem::take(report) });
                }
            };
        }
    })
}

fn record(
    context: &Context,
    transaction: &Transaction,
    plan: &Plan,
    variant_digests: Option<Vec<Digest>>,
) -> StepRecord {
    let digest = Digest::with_libraries(&context.view.snapshot);
    let previous = transaction.revision().step.as_ref();
    let follows_previous = previous.is_some_and(|previous| previous.digest_after.get() == Some(&digest));
    let keeps_snapshot = context.store.is_some() && !follows_previous;
    StepRecord {
        tool: context.tool,
        arguments: context.arguments.to_json(),
        workspace: context.workspace.clone(),
        base: context.view.base.clone(),
        promise: plan.promise.clone(),
        digest,
        variant_digests,
        digest_after: OnceLock::new(),
        snapshot: keeps_snapshot.then(|| context.view.snapshot.clone()),
    }
}

fn push(
    context: &Context,
    transaction: &Transaction,
    plan: &mut Plan,
    step: &[StagedFile],
    record: StepRecord,
) -> Result<(), Error> {
    let mut revision = Revision::clone(transaction.revision());
    revision.step = Some(record.into());
    revision.title = format!("{}, in {}", plan.title, counted(staged::changes(step).len(), "file"));
    revision.suspects.add(plan.suspects.take().unwrap_or_else(|| stage::suspects(&context.view.snapshot, plan)));
    revision.consequences.append(&mut plan.consequences);
    for file in step {
        revision.add(file.clone());
    }
    let mut next = transaction.clone();
    next.current += 1;
    next.revisions.splice(next.current.., [revision.into()]);
    // A caller that has given up must not find the step done.
    crate::base::interrupt::check();
    context.staging.advance(context.epoch, &mut || Ok(Some(next.clone())))
}
