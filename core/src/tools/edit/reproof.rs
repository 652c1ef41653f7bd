//! Proves a transaction again at its commit, if the code has changed since its steps were staged.
//!
//! The store checks only the files that it writes. But `Tax.Rate` may have been renamed to `Percent` before someone
//! wrote a new call of `Rate` in another file, or before another server gave that name to another member. So, under
//! the commit lock, the disk is read into a workspace that no other call sees, and the steps are laid over it one by
//! one. Where a step no longer starts from the code that it was planned on:
//!
//! - A refactoring is planned again, by the same call, and must come to the same bytes with no new doubt.
//! - An edit that promises nothing may add errors, but none that the change has brought: see [`super::new_errors`].
//!
//! The transaction itself is never touched, so a refusal loses nothing.

use std::sync::Arc;

use serde_json::Value;

use super::new_errors;
use crate::base::FilePath;
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::{Describer, parts, selector};
use crate::store::Commit;
use crate::tools::call::{Call, Context};
use crate::tools::registry::Toolset;
use crate::tools::selector::without_comment;
use crate::vfs::{Need, Vfs};
use crate::workspace::{
    Digest, Load, Promise, Revision, StepRecord, Transaction, Variants, View, Workspace, Workspaces,
};

const FILES_SHOWN: usize = 10;

pub fn check(context: &Context, commit: &dyn Commit, transaction: &Transaction) -> Result<(), Error> {
    let mut rehearsal: Option<Rehearsal> = None;
    let mut has_changed = false;
    for (number, step) in transaction.steps() {
        let rehearsal = Rehearsal::reuse(&mut rehearsal, step, commit, transaction);
        let view = rehearsal.view_after(number - 1)?;
        if rehearsal.starts_from_same_code(step, &view)? {
            continue;
        }
        has_changed = true;
        if step.promise != Promise::Nothing {
            rehearsal.plan_again(context, number, step, &view).map_err(|reason| {
                let title = &transaction.revisions[number].title;
                let next = format!(
                    "undo step {number} with transaction_history and stage it again, or call transaction_rollback; \
                     under --no-watch, call reload_solution first"
                );
                refusal(&format!("step {number} ({title}) no longer holds: {reason}"), &next)
            })?;
        }
    }
    if !has_changed {
        return Ok(());
    }
    let mut judged: Vec<&Arc<Workspace>> = Vec::new();
    for (_, step) in transaction.steps() {
        if step.promise != Promise::Nothing || judged.iter().any(|known| Arc::ptr_eq(known, &step.workspace)) {
            continue;
        }
        judged.push(&step.workspace);
        let view = Rehearsal::reuse(&mut rehearsal, step, commit, transaction).view_after(transaction.current)?;
        let errors = new_errors::since_staging(&view, transaction, &step.workspace);
        if !errors.is_empty() {
            let next = "mend them with further steps and commit again, or call transaction_rollback; \
                        under --no-watch, call reload_solution first";
            return Err(refusal(&format!("the edits would now break it:\n{}", errors.join("\n")), next));
        }
    }
    Ok(())
}

fn refusal(reason: &str, next: &str) -> Error {
    let cause = format!(
        "the code has changed since it was staged, and {reason}\nno file was changed, and the transaction is still open"
    );
    Error::new(ErrorCode::Conflict, cause, next)
}

/// A private copy of one open solution, as it is on disk now, with any number of the transaction's steps laid over it.
struct Rehearsal<'a> {
    original: Arc<Workspace>,
    copy: Workspaces,
    commit: &'a dyn Commit,
    transaction: &'a Transaction,
}

impl<'a> Rehearsal<'a> {
    /// The one in `slot` if it is of the solution in which `step` was staged, else a new one.
    fn reuse<'s>(
        slot: &'s mut Option<Rehearsal<'a>>,
        step: &StepRecord,
        commit: &'a dyn Commit,
        transaction: &'a Transaction,
    ) -> &'s Rehearsal<'a> {
        slot.take_if(|earlier| !Arc::ptr_eq(&earlier.original, &step.workspace));
        slot.get_or_insert_with(|| Rehearsal {
            original: step.workspace.clone(),
            copy: Workspaces::with_copy_of(&step.workspace),
            commit,
            transaction,
        })
    }

    /// The needs loop, met straight from the disk: a watcher may be off, or not have heard of the latest commit yet.
    fn finish<T>(&self, work: impl FnMut(&mut Vfs) -> Result<T, Halt>) -> Result<T, Error> {
        let supply = |needs: &[Need]| {
            let from_disk = needs.iter().zip(self.commit.supply(needs));
            Ok(from_disk.map(|(need, supply)| self.copy.staging.lay_over(need, supply)).collect())
        };
        crate::error::finish(supply, work)
    }

    fn view_after(&self, steps: usize) -> Result<View, Error> {
        let staging = &self.copy.staging;
        let rewound = Transaction { current: steps, ..self.transaction.clone() };
        staging.advance(staging.epoch(), &mut || Ok(Some(rewound.clone())))?;
        let mut load = Load::catching_up(&self.copy.require_active()?);
        self.finish(|vfs| load.run(vfs)).map_err(no_longer_loads)
    }

    fn starts_from_same_code(&self, step: &StepRecord, view: &View) -> Result<bool, Error> {
        if Digest::with_libraries(&view.snapshot) != step.digest {
            return Ok(false);
        }
        let Some(digests) = &step.variant_digests else { return Ok(true) };
        let workspace = self.copy.require_active()?;
        let mut variants = Variants::new(&workspace.config, &view.snapshot);
        self.finish(|vfs| variants.load(&workspace, vfs).map(drop)).map_err(no_longer_loads)?;
        Ok(variants.digests() == *digests)
    }

    /// The error says why the step does not come out as it did.
    fn plan_again(&self, context: &Context, number: usize, step: &StepRecord, view: &View) -> Result<(), String> {
        let Err(reason) = self.repeat(context, number, step, step.arguments.clone()) else { return Ok(()) };
        // An unrelated `Other.Rate` makes the selector `Rate` ambiguous, although the step means what it did.
        for selector in self.narrower_selectors(number, step, view) {
            let mut arguments = step.arguments.clone();
            arguments["symbol"] = selector.into();
            if self.repeat(context, number, step, arguments).is_ok() {
                return Ok(());
            }
        }
        Err(reason)
    }

    /// If the step's selector has several matches now, those that are declared in a file that the step changes.
    fn narrower_selectors(&self, number: usize, step: &StepRecord, view: &View) -> Vec<String> {
        let Some(given) = step.arguments["symbol"].as_str() else { return Vec::new() };
        let model = &view.snapshot.model;
        let describer = Describer { model, base: &step.base };
        let matches = selector::resolve(describer, without_comment(given));
        if matches.len() < 2 {
            return Vec::new();
        }
        let changed = self.transaction.revisions[number].differences(&self.transaction.revisions[number - 1]);
        let mut selectors = Vec::new();
        for symbols in &matches {
            let mut places = symbols.iter().flat_map(|&symbol| parts::places(model, symbol));
            if places.any(|place| changed.contains(&model.document(place.part.document).path.as_str())) {
                selectors.push(selector::spell(describer, symbols));
            }
        }
        selectors
    }

    fn repeat(&self, context: &Context, number: usize, step: &StepRecord, arguments: Value) -> Result<(), String> {
        let again = self.stage(context, number, step, arguments).map_err(|error| error.cause)?;
        let staged = &self.transaction.revisions[number];
        let mut differing = again.differences(staged);
        if step.promise == Promise::EachFileKeepsMeaning {
            let own = staged.differences(&self.transaction.revisions[number - 1]);
            differing.retain(|path| own.contains(path));
        }
        if !differing.is_empty() {
            let shown = differing.iter().take(FILES_SHOWN).map(|path| FilePath::verbatim(path).relative_to(&step.base));
            let rest = if differing.len() > FILES_SHOWN { " and others" } else { "" };
            return Err(format!("it would now make other changes to {}{rest}", Vec::from_iter(shown).join(", ")));
        }
        let doubts = again.step.as_ref().map(|again| again.promise.doubts_beyond(&step.promise)).unwrap_or_default();
        if !doubts.is_empty() {
            return Err(format!("it would now leave more as it is:\n{}", doubts.join("\n")));
        }
        Ok(())
    }

    /// Makes the step's call in the copy, after the steps before it, and returns the revision that this leads to.
    fn stage(
        &self,
        context: &Context,
        number: usize,
        step: &StepRecord,
        mut arguments: Value,
    ) -> Result<Arc<Revision>, Error> {
        self.copy.require_active()?.set_base(Some(step.base.clone()));
        // A position still holds if it leads to the same bytes, whatever else has changed.
        arguments["expectedSnapshot"] = self.view_after(number - 1)?.snapshot.token().into();
        arguments["workspace"] = Value::Null;
        let mut call = Call::new(&self.copy, &Arc::from([Toolset::EDIT]), step.tool, &arguments)?;
        self.finish(|vfs| call.run_within(context, &self.copy, vfs))?;
        Ok(self.copy.staging.require()?.revision().clone())
    }
}

fn no_longer_loads(error: Error) -> Error {
    refusal(&format!("the workspace no longer loads: {}", error.cause), &error.next)
}
