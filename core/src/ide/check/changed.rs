//! Only what a change broke: the changed files and all that their declarations can affect, less what the revision had wrong.
//!
//! Where packages are missing, a solution has thousands of errors that we withhold. One that the change added is another
//! matter, and is shown as likely.

use memchr::memmem::Finder;

use crate::base::words::whole_words;
use std::sync::Arc;

use super::baseline::Baseline;
use super::built_in::{self, BuiltIn};
use super::{Diagnostic, Origin, warnings};
use crate::base::{FilePath, HashMap, HashSet, Name};
use crate::ide::edit::{Build, Suspects};
use crate::ide::rules::EditorConfigs;
use crate::model::index::DocumentId;
use crate::model::{Bindings, Checked, Checker, Finding, Gaps, Model, Severity, copies_of};
use crate::workspace::{Snapshot, Variant};

/// What a comparison with a revision came to.
pub struct Comparison {
    pub revision: String,
    pub changed_files: usize,
    /// Errors in what was checked that the revision has too.
    pub old_errors: usize,
    /// Nothing was left out as old, since this differs from the revision's.
    pub changed_build_file: Option<FilePath>,
}

/// Which documents are checked whole, and which names pick single members of the others.
pub fn suspects(snapshot: &Snapshot, baseline: &Baseline) -> Suspects {
    let model = &snapshot.model;
    let mut suspects = Suspects::default();
    for old in &baseline.texts {
        // What a file declares may differ between frameworks.
        for project in snapshot.compilations_of(&old.like) {
            let before = old.text.clone().map(|text| snapshot.summary_in(project.index(), &old.path, text));
            let now = copies_of(model, &old.path).map(|id| model.document(id)).find(|it| it.assembly == project);
            suspects.compare(&old.path, before.as_deref(), now.map(|it| &*it.summary));
        }
    }
    suspects.names.sort_by_key(|name| name.as_str());
    suspects.names.dedup();
    suspects.roots.extend(baseline.changed_build_file.clone());
    suspects
}

struct Side<'a> {
    model: &'a Model,
    bindings: &'a Bindings,
}

impl Side<'_> {
    /// With the documents that were looked at.
    fn check(
        &self,
        gaps: &[Gaps],
        suspects: &Suspects,
        is_wanted: &dyn Fn(&Model, DocumentId) -> bool,
    ) -> (Checked, Vec<DocumentId>) {
        let (mut whole, mut units) = suspects.select(self.model, self.bindings);
        whole.retain(|&id| is_wanted(self.model, id));
        units.retain(|(id, _)| is_wanted(self.model, *id));
        let mut documents = Vec::from_iter(whole.iter().copied().chain(units.iter().map(|(id, _)| *id)));
        documents.sort();
        documents.dedup();
        (
            Checker { model: self.model, bindings: self.bindings, gaps, wants_warnings: true }
                .check_with(&whole, units),
            documents,
        )
    }

    fn line_of(&self, finding: &Finding) -> &str {
        let text = &self.model.document(finding.document).summary.text;
        text.line_at(finding.at).trim()
    }
}

pub(super) fn judge(
    snapshot: &Arc<Snapshot>,
    configs: &EditorConfigs,
    baseline: &Baseline,
    within: &HashSet<DocumentId>,
    diagnostics: &mut Vec<Diagnostic>,
) -> (BuiltIn, Comparison) {
    let model = &snapshot.model;
    let gaps = snapshot.gaps();
    let suspects = suspects(snapshot, baseline);
    let now = Side { model, bindings: &snapshot.bindings };
    let (mut checked, documents) = now.check(&gaps, &suspects, &|_, id| within.contains(&id));
    warnings::apply(model, &snapshot.set.projects, &gaps, configs, &mut checked);
    let errors = |checked: &Checked| {
        checked
            .findings
            .iter()
            .filter(|it| it.severity == Severity::Error)
            .map(|it| (&model.document(it.document).path, it.at))
            .collect::<HashSet<_>>()
            .len()
    };
    let all_errors = errors(&checked);
    let troubled: HashSet<&FilePath> = checked
        .findings
        .iter()
        .chain(&checked.withheld)
        .chain(&checked.guesses)
        .map(|it| &model.document(it.document).path)
        .collect();
    if !troubled.is_empty() && baseline.changed_build_file.is_none() {
        let (model, bindings) = Variant::main(snapshot).edited(&baseline.texts);
        let before = Side { model: &model, bindings: &bindings };
        let is_changed = |path: &FilePath| baseline.texts.iter().any(|it| it.path == *path);
        let (mut old, _) = before.check(&gaps, &suspects, &|model, id| {
            troubled.contains(&model.document(id).path) || is_changed(&model.document(id).path)
        });
        warnings::apply(&model, &snapshot.set.projects, &gaps, configs, &mut old);
        old.withheld.append(&mut old.guesses);
        // One more of a kind that the revision has too is one more use of what is missing.
        let familiar: HashSet<String> = old.withheld.iter().map(|it| it.message.clone()).collect();
        old.findings.append(&mut old.withheld);
        let mut withheld = [&checked.withheld[..], &checked.guesses].concat();
        drop_known(&mut [&mut checked.findings, &mut withheld], &now, &old.findings, &before);
        withheld.retain(|it| !familiar.contains(&it.message) && !is_explained(it, &now, &before));
        let is_likely =
            |it: &Finding| withheld.iter().any(|likely| (likely.document, likely.at) == (it.document, it.at));
        checked.withheld.retain(|it| !is_likely(it));
        checked
            .findings
            .extend(withheld.into_iter().map(|it| Finding { message: format!("likely: {}", it.message), ..it }));
    }
    let comparison = Comparison {
        revision: baseline.revision.clone(),
        changed_files: baseline.texts.len(),
        old_errors: all_errors - errors(&checked),
        changed_build_file: baseline.changed_build_file.clone(),
    };
    let checker = Checker { model, bindings: &snapshot.bindings, gaps: &gaps, wants_warnings: true };
    let origin = |id| Origin::File(model.document(id).path.clone());
    (built_in::summarize(snapshot, &checker, &documents, checked, &origin, diagnostics), comparison)
}

/// Each old finding accounts for one that is alike. One on a line with the same text is preferred, so that of several
/// alike the one that remains is the one that was added.
fn drop_known(lists: &mut [&mut Vec<Finding>], now: &Side, old: &[Finding], before: &Side) {
    let key = |side: &Side, it: &Finding| (side.model.document(it.document).assembly, it.id, it.message.clone());
    let mut left: HashMap<_, Vec<&str>> = HashMap::default();
    for finding in old {
        left.entry(key(before, finding)).or_default().push(before.line_of(finding));
    }
    for must_match_line in [true, false] {
        for list in lists.iter_mut() {
            list.retain(|finding| {
                let Some(lines) = left.get_mut(&key(now, finding)) else { return true };
                let found = lines.iter().position(|line| !must_match_line || *line == now.line_of(finding));
                found.map(|at| lines.swap_remove(at)).is_none()
            });
        }
    }
}

/// Whether it is about a name that the revision uses too, and declares nowhere: one of a missing package.
fn is_explained(finding: &Finding, now: &Side, before: &Side) -> bool {
    if !matches!(finding.id, "CS0103" | "CS0246" | "CS0234" | "CS1061" | "CS1929") {
        return false;
    }
    let code = now.model.document(finding.document).summary.code();
    let word = code.token_at(finding.at).span.of(code.text);
    // Packages do not name things as variables are named.
    if !word.starts_with(char::is_uppercase) {
        return false;
    }
    let summaries = || before.model.documents.iter().map(|it| &it.summary);
    let is_declared = !before.model.index.types_named(Name::new(word)).is_empty()
        || summaries().flat_map(|it| &it.types).any(|ty| ty.members.iter().any(|it| it.outline.name == word));
    let finder = Finder::new(word);
    let mentions = |text: &str| whole_words(text, &finder).next().is_some();
    // Its file may have lost the `using` through which the package gave it.
    let usings = |model: &Model| {
        let own = copies_of(model, &now.model.document(finding.document).path).next();
        own.map_or(0, |id| model.document(id).summary.namespaces.iter().map(|it| it.usings.len()).sum::<usize>())
    };
    !is_declared && usings(now.model) >= usings(before.model) && summaries().any(|it| mentions(it.text.as_str()))
}
