//! What a transaction breaks today, and did not break in the code that it was staged on.
//!
//! An edit such as deleting a member may add errors on purpose, and its preview shows them. An error that only
//! appears together with someone else's later change has been seen by nobody.

use std::sync::Arc;

use memchr::memmem::Finder;

use super::report::capped;
use crate::base::words::whole_words;
use crate::base::{FilePath, HashMap, HashSet, Name};
use crate::ide::edit::diagnostics;
use crate::ide::edit::{Build, copies_of};
use crate::model::{Bindings, Model};
use crate::tools::findings::FindingLine;
use crate::workspace::{Revision, Snapshot, Transaction, Variant, View, Workspace};

const SHOWN: usize = 20;

/// `view` has the whole transaction laid over today's files. Gives one line for each error.
pub fn since_staging(view: &View, transaction: &Transaction, workspace: &Arc<Workspace>) -> Vec<String> {
    let revision = transaction.revision();
    let code_page = workspace.config.code_page;
    let today = &view.snapshot;
    let added = FindingLine::sorted(view, &diagnostics::added(today, code_page, revision));
    let (on_disk, _) = Variant::main(today).edited(&diagnostics::texts_between(today, code_page, revision, None));
    let removed = removed_names(&on_disk, &today.model, revision);
    let mut counts_today = ErrorCounts::default();
    if !added.is_empty() {
        counts_today = ErrorCounts::of(today, &today.model, &today.bindings, &view.base, revision);
    }

    let mut lines = Vec::new();
    for (number, step) in transaction.steps() {
        let Some(earlier) = &step.snapshot else { continue };
        if !Arc::ptr_eq(&step.workspace, workspace) {
            continue;
        }
        if !added.is_empty() {
            let staged_then = &transaction.revisions[number - 1];
            let texts = diagnostics::texts_between(earlier, code_page, staged_then, Some(revision));
            let (model, bindings) = Variant::main(earlier).edited(&texts);
            let counts_then = ErrorCounts::of(earlier, &model, &bindings, &view.base, revision);
            let new = added.iter().filter(|error| counts_today.get(error) > counts_then.get(error));
            lines.extend(new.map(FindingLine::to_string));
        }
        lines.extend(new_mentions_in_markup(earlier, view, revision, &removed));
    }
    lines.sort();
    lines.dedup();
    capped(lines, SHOWN, "errors")
}

/// An error without its place, which moves with every line that is added above it.
#[derive(PartialEq, Eq, Hash)]
struct ErrorKey {
    path: String,
    id: String,
    message: String,
}

#[derive(Default)]
struct ErrorCounts(HashMap<ErrorKey, usize>);

impl ErrorCounts {
    /// Of the code that `revision` could have broken. `model` is that of `snapshot`, or an edited one.
    fn of(snapshot: &Snapshot, model: &Model, bindings: &Bindings, base: &FilePath, revision: &Revision) -> Self {
        let mut counts = ErrorCounts::default();
        for finding in diagnostics::suspected(snapshot, model, bindings, &revision.suspects) {
            *counts.0.entry(ErrorCounts::key(&FindingLine::of(model, base, &finding))).or_default() += 1;
        }
        counts
    }

    fn key(error: &FindingLine) -> ErrorKey {
        ErrorKey { path: error.path.clone(), id: error.id.clone(), message: error.message.clone() }
    }

    fn get(&self, error: &FindingLine) -> usize {
        self.0.get(&ErrorCounts::key(error)).copied().unwrap_or(0)
    }
}

/// The types and members that the staged files declare without the transaction, and none of them declares with it.
fn removed_names(before: &Model, after: &Model, revision: &Revision) -> Vec<Name> {
    let declared_in = |model: &Model| {
        let mut names = HashSet::default();
        for id in revision.files.iter().flat_map(|file| copies_of(model, &FilePath::verbatim(&file.path))) {
            for ty in &model.document(id).summary.types {
                names.insert(ty.decl.name);
                names.extend(ty.members.iter().map(|member| member.outline.name));
            }
        }
        names
    };
    declared_in(before).difference(&declared_in(after)).copied().filter(|name| !name.is_empty()).collect()
}

/// Nothing checks markup, so a removed name that it has gained counts as an error.
fn new_mentions_in_markup(earlier: &Snapshot, today: &View, revision: &Revision, removed: &[Name]) -> Vec<String> {
    let mut lines = Vec::new();
    for markup in today.snapshot.markup.iter() {
        let old_text = earlier.markup.iter().find(|old| old.path == markup.path).map_or("", |old| old.text.as_str());
        // What the transaction itself has written there was meant.
        if old_text == markup.text.as_str() || revision.file(markup.path.as_str()).is_some() {
            continue;
        }
        for name in removed {
            let finder = Finder::new(name.as_str());
            if whole_words(markup.text.as_str(), &finder).count() > whole_words(old_text, &finder).count() {
                lines.push(format!(
                    "{} has come to name {name}, which is removed",
                    markup.path.relative_to(&today.base)
                ));
            }
        }
    }
    lines
}
