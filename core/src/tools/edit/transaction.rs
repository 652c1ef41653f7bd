//! The tools that open, close and step through the transaction.

use super::mutation::{StepReport, check_settled, check_snapshot, describe_all, with_origins};
use super::reproof;
use crate::base::counted;
use crate::error::{Error, ErrorCode, Halt};
use crate::tools::call::Context;
use crate::workspace::Transaction;

/// Runs `step` once, and adds the snapshot that follows from it.
fn stepping(context: &mut Context, step: fn(&Context) -> Result<StepReport, Error>) -> Result<StepReport, Halt> {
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

pub fn start(context: &mut Context) -> Result<StepReport, Halt> {
    stepping(context, |context| {
        check_settled(context)?;
        if let Some(open) = context.staging.transaction() {
            let cause = format!("a transaction is open already, with {}", counted(open.current, "step"));
            return Err(Error::new(
                ErrorCode::Conflict,
                cause,
                "go on with it, or end it with transaction_commit or transaction_rollback",
            ));
        }
        let root = context.view.snapshot.site.reach.root();
        let transaction = Transaction { root: root.clone(), revisions: vec![Default::default()], current: 0 };
        context.staging.advance(context.epoch, &mut || Ok(Some(transaction.clone())))?;
        Ok(StepReport { summary: "transaction : open".to_owned(), ..StepReport::default() })
    })
}

pub fn history(context: &mut Context) -> Result<StepReport, Halt> {
    stepping(context, |context| {
        let action = context.arguments.choice("action", &["list", "undo", "redo"])?.unwrap_or("list");
        let mut transaction = context.staging.require()?;
        if action != "list" {
            check_snapshot(context)?;
            let next =
                if action == "undo" { transaction.current.checked_sub(1) } else { Some(transaction.current + 1) };
            let next = next.filter(|&at| at < transaction.revisions.len());
            transaction.current = next.ok_or_else(|| {
                Error::invalid(format!("there is no step to {action}"), "see the steps with action list")
            })?;
            context.staging.advance(context.epoch, &mut || Ok(Some(transaction.clone())))?;
        }
        let mut summary = format!("transaction : {}", counted(transaction.current, "step"));
        for (number, revision) in transaction.revisions.iter().enumerate().skip(1) {
            summary += &format!(
                "\n  {number}. {}{}",
                revision.title,
                if number > transaction.current { " (undone)" } else { "" }
            );
        }
        Ok(StepReport { summary, ..StepReport::default() })
    })
}

pub fn commit(context: &mut Context) -> Result<StepReport, Halt> {
    stepping(context, |context| {
        let Some(store) = context.store else {
            let next = "use the native binary without --sandbox; or apply the diff of transaction_preview, or the library's stagedEdits()";
            return Err(Error::new(ErrorCode::Unavailable, "this host cannot write files", next));
        };
        let transaction = context.staging.require()?;
        check_snapshot(context)?;
        let files = &transaction.revision().files;
        if files.is_empty() {
            context.staging.advance(context.epoch, &mut || Ok(None))?;
        } else {
            // The lock is held from the proof to the last write, so no other server's commit can come between them.
            let commit = store.begin_commit(transaction.root.as_str())?;
            commit.verify(files)?;
            reproof::check(context, &*commit, &transaction)?;
            context.staging.advance(context.epoch, &mut || commit.write(files).map(|()| None))?;
        }
        let summary = format!("committed : {}", counted(with_origins(files).len(), "file"));
        Ok(StepReport { summary, files: describe_all(files, &context.view.base), ..StepReport::default() })
    })
}

pub fn rollback(context: &mut Context) -> Result<StepReport, Halt> {
    stepping(context, |context| {
        if context.arguments.flag("settle") == Some(true) {
            let root = context.view.snapshot.site.reach.root().as_str();
            let kept = context.store.map_or(Ok(Vec::new()), |store| store.settle(root))?;
            let summary = format!("settled : {}", counted(kept.len(), "interrupted commit"));
            let notes = kept.iter().map(|folder| format!("the other versions stay in {folder}")).collect();
            return Ok(StepReport { summary, notes, ..StepReport::default() });
        }
        if !context.staging.is_open_or_lost() {
            context.staging.require()?;
        }
        let steps = context.staging.transaction().map_or(0, |open| open.current);
        context.staging.advance(context.epoch, &mut || Ok(None))?;
        Ok(StepReport { summary: format!("rolled back : {}", counted(steps, "step")), ..StepReport::default() })
    })
}
