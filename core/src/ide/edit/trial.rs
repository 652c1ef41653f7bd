//! Tries edits on a copy of the model, and says what `check` then finds in the edited files that it did not before.

use super::{Build, FileChange, copies_of, new_texts};
use crate::base::{FilePath, HashMap};
use crate::ide::{Finding, Severity};
use crate::model::index::DocumentId;
use crate::model::{Bindings, Checked, Checker, Gaps, Model};

/// A build with some of its files changed.
pub struct Trial {
    pub model: Model,
    pub bindings: Bindings,
    /// The proved errors of those files.
    pub errors: Vec<Finding>,
    /// What would be errors, but for something that we cannot see.
    pub doubts: Vec<Finding>,
}

fn check(model: &Model, bindings: &Bindings, gaps: &[Gaps], changes: &[FileChange]) -> Checked {
    let copies = changes.iter().flat_map(|change| copies_of(model, &change.path));
    let documents: Vec<DocumentId> = copies.filter(|&id| !model.document(id).is_generated).collect();
    let mut checked = Checker { model, bindings, gaps, wants_warnings: false }.check(&documents);
    checked.findings.retain(|finding| finding.severity == Severity::Error);
    checked
}

impl Trial {
    /// None of the changes creates or moves a file.
    pub fn of(build: &dyn Build, changes: &[FileChange]) -> Trial {
        let (model, bindings) = build.edited(&new_texts(changes, &FilePath::verbatim("")));
        let Checked { findings, withheld, .. } = check(&model, &bindings, &build.gaps(), changes);
        Trial { model, bindings, errors: findings, doubts: withheld }
    }

    /// Like [`Trial::of`], without the errors and the doubts that the files have already.
    pub fn of_news(build: &dyn Build, changes: &[FileChange]) -> Trial {
        let mut trial = Trial::of(build, changes);
        if !trial.errors.is_empty() || !trial.doubts.is_empty() {
            let before = check(build.model(), build.bindings(), &build.gaps(), changes);
            drop_known(&trial.model, &mut trial.errors, build.model(), &before.findings);
            drop_known(&trial.model, &mut trial.doubts, build.model(), &before.withheld);
        }
        trial
    }
}

/// An error's place moves with every edit above it, so errors are told apart by what they say.
pub fn drop_known(model: &Model, findings: &mut Vec<Finding>, old_model: &Model, old: &[Finding]) {
    let key = |model: &Model, it: &Finding| (model.document(it.document).path.clone(), it.id, it.message.clone());
    let mut known = HashMap::<_, usize>::default();
    for finding in old {
        *known.entry(key(old_model, finding)).or_default() += 1;
    }
    findings.retain(|finding| match known.get_mut(&key(model, finding)) {
        Some(left @ 1..) => {
            *left -= 1;
            false
        }
        _ => true,
    });
}
