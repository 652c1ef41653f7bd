//! What every mutation goes through: the checks, its plan, the new revision, and the answer.

use std::fmt;
use std::sync::OnceLock;

use serde::Serialize;

use super::stage;
use crate::base::{FilePath, counted};
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::edit::{Plan, Solution};
use crate::ide::is_position;
use crate::ide::position::Selection;
use crate::tools::call::Context;
use crate::tools::render::Output;
use crate::tools::selector::{select, without_comment};
use crate::workspace::{Digest, Revision, StagedFile, StepRecord, Transaction, Variant, Variants, View};

const FILES_SHOWN: usize = 30;
const NOTES_SHOWN: usize = 20;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ChangedFile {
    pub path: String,
    /// `modified`, `created`, `deleted` or `renamed`.
    pub change: String,
    /// For a renamed one.
    pub from: Option<String>,
}

/// What a step of the transaction did.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StepReport {
    pub summary: String,
    pub files: Vec<ChangedFile>,
    pub notes: Vec<String>,
    pub snapshot: String,
}

impl fmt::Display for ChangedFile {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{} {}{}",
            self.change,
            self.from.as_ref().map(|from| format!("{from} to ")).unwrap_or_default(),
            self.path
        )
    }
}

impl Output for StepReport {
    fn blocks(&self) -> Vec<String> {
        let mut lines = vec![self.summary.clone()];
        lines.extend(capped(self.files.iter().map(|file| format!("  {file}")).collect(), FILES_SHOWN, "files"));
        lines.extend(capped(self.notes.iter().map(|note| format!("note : {note}")).collect(), NOTES_SHOWN, "notes"));
        lines.push(format!("snapshot : {}", self.snapshot));
        vec![lines.join("\n")]
    }
}

pub fn capped(mut lines: Vec<String>, most: usize, noun: &str) -> Vec<String> {
    let rest = (lines.len() > most).then(|| format!("... [truncated: showing {most} of {} {noun}]", lines.len()));
    lines.truncate(most);
    lines.extend(rest);
    lines
}

/// Each with the file that it was moved from, which is then not listed by itself.
pub fn with_origins(files: &[StagedFile]) -> Vec<(&StagedFile, Option<&StagedFile>)> {
    let origin = |file: &StagedFile| {
        files
            .iter()
            .find(|it| Some(&it.path) == file.moved_from.as_ref() && it.after.is_none() && file.before.is_none())
    };
    let moved =
        Vec::from_iter(files.iter().filter(|file| file.moved_from.is_some()).filter_map(origin).map(|it| &it.path));
    files
        .iter()
        .filter(|file| !moved.contains(&&file.path))
        .map(|file| (file, file.moved_from.as_ref().and_then(|_| origin(file))))
        .collect()
}

pub fn describe(file: &StagedFile, origin: Option<&StagedFile>, base: &FilePath) -> ChangedFile {
    let relative = |file: &StagedFile| FilePath::verbatim(&file.path).relative_to(base);
    let change = match (origin, &file.before, &file.after) {
        (Some(_), ..) => "renamed",
        (_, None, _) => "created",
        (.., None) => "deleted",
        _ => "modified",
    };
    ChangedFile { path: relative(file), change: change.to_owned(), from: origin.map(relative) }
}

pub fn describe_all(files: &[StagedFile], base: &FilePath) -> Vec<ChangedFile> {
    with_origins(files).into_iter().map(|(file, origin)| describe(file, origin, base)).collect()
}

pub fn check_snapshot(context: &Context) -> Result<(), Error> {
    let Some(given) = context.arguments.given("expectedSnapshot") else { return Ok(()) };
    let (given, token) = (given.trim().trim_start_matches("snapshot :").trim(), context.view.snapshot.token());
    let cause = format!("expectedSnapshot is {given}, but the code has changed, and is now at snapshot {token}");
    let next = "look up the symbol or the position again, and pass the snapshot of that answer";
    if given == token { Ok(()) } else { Err(Error::new(ErrorCode::StaleSnapshot, cause, next)) }
}

pub fn check_settled(context: &Context) -> Result<(), Error> {
    context.store.map_or(Ok(()), |store| store.check_settled(context.view.snapshot.site.reach.root().as_str()))
}

/// The `symbol` argument.
pub fn selected(context: &Context) -> Result<Selection, Error> {
    let selector = context.arguments.filled("symbol")?;
    let found = select(context, selector)?;
    if (is_position(without_comment(selector)) || found.local.is_some())
        && context.arguments.given("expectedSnapshot").is_none()
    {
        let next = "pass the snapshot line of the answer that gave you the position";
        return Err(Error::invalid("a position needs expectedSnapshot, since it holds only for one text", next));
    }
    Ok(found)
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
    plan: fn(&mut Context, &mut Builds) -> Result<Plan, Halt>,
) -> Result<StepReport, Halt> {
    let start = |context: &mut Context| {
        let transaction = context.staging.require()?;
        check_settled(context)?;
        check_snapshot(context)?;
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
                    let summary = match step.is_empty() {
                        true => "staged : nothing, since no byte would change".to_owned(),
                        false => {
                            let record = record(context, transaction, plan, variant_digests.clone());
                            push(context, transaction, plan, &step, record)?;
                            format!("staged : {}", plan.title)
                        }
                    };
                    let (files, notes) =
                        (describe_all(&step, &context.view.base), [notes, std::mem::take(&mut plan.notes)].concat());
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
    revision.title = format!("{}, in {}", plan.title, counted(with_origins(step).len(), "file"));
    revision.suspects.add(plan.suspects.take().unwrap_or_else(|| stage::suspects(&context.view.snapshot, plan)));
    step.iter().for_each(|file| revision.add(file.clone()));
    let mut next = transaction.clone();
    next.current += 1;
    next.revisions.splice(next.current.., [revision.into()]);
    // A caller that has given up must not find the step done.
    crate::base::interrupt::check();
    context.staging.advance(context.epoch, &mut || Ok(Some(next.clone())))
}
