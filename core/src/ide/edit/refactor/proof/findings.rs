//! The second half of the proof: `check` finds nothing that it did not find where the code came from.

use super::{Comparison, Verdict};
use crate::base::Span;
use crate::ide::edit::copies_of;
use crate::ide::edit::refactor::identity::Identity;
use crate::ide::edit::refactor::snippet::Origin;
use crate::ide::rules::Level;
use crate::model::index::DocumentId;
use crate::model::{Bindings, Checked, Checker, Finding, Gaps, Model, Severity, Unit};

#[derive(Clone, Copy, PartialEq)]
enum Certainty {
    Error,
    /// Something that we cannot see could explain it.
    Withheld,
    Warning,
}

fn check(checker: &Checker, files: &[DocumentId], units: &[&Unit]) -> Vec<(Certainty, Finding)> {
    let mut checked = Checked::default();
    for &id in files {
        checked.add(checker.model.frontend(id).check_file(checker, id));
    }
    checked.add(checker.check_with(&[], units.iter().map(|&unit| (unit.scope.document, unit)).collect()));
    let mut all = Vec::from_iter(checked.findings.into_iter().map(|it| (Certainty::Error, it)));
    for unread in checked.unread {
        let message = unread.limit.map_or("our parser cannot read it".to_owned(), |limit| limit.to_string());
        let (document, at, severity) = (unread.document, unread.at, Severity::Error);
        all.push((Certainty::Error, Finding { document, at, severity, id: "syntax", message, fix: None, edit: None }));
    }
    all.extend(checked.withheld.into_iter().map(|it| (Certainty::Withheld, it)));
    all.extend(checked.warnings.into_iter().map(|it| (Certainty::Warning, it)));
    all
}

fn checker<'m>(model: &'m Model, bindings: &'m Bindings, gaps: &'m [Gaps]) -> Checker<'m> {
    Checker { model, bindings, gaps, wants_warnings: true }
}

impl<'a> Comparison<'a, '_> {
    pub(super) fn compare_findings(&self, units: &[&Unit]) -> Verdict<'a> {
        let gaps = self.build.gaps();
        let paths = self.files.iter().filter_map(|file| file.destination.as_ref());
        let files = Vec::from_iter(paths.flat_map(|path| copies_of(self.after, path)));
        let mut found = check(&checker(self.after, self.bindings, &gaps), &files, units);
        if !found.is_empty() {
            self.drop_old(&mut found, &gaps);
        }
        let mut verdict = Verdict::default();
        for (certainty, finding) in found {
            let place = self.place(self.after.document(finding.document), finding.at);
            let line = format!("{} at {place}: {}", finding.id, finding.message);
            let is_mended = self.mend_finding(&finding, &mut verdict.mends);
            let level = if certainty == Certainty::Warning {
                self.level_of(self.after, &finding)
            } else {
                Some(Severity::Error)
            };
            match level {
                _ if certainty == Certainty::Withheld && !is_mended => {
                    verdict.doubts.push(format!("unless something that is missing explains it, {line}"));
                }
                Some(Severity::Error) => verdict.faults.push(format!("there would be the error {line}")),
                Some(_) => verdict.notes.push(line),
                None => {}
            }
        }
        verdict
    }

    /// What the project makes of a warning. `None` if it is switched off.
    pub fn level_of(&self, model: &Model, warning: &Finding) -> Option<Severity> {
        let document = model.document(warning.document);
        let number = warning.id.trim_start_matches("CS").parse().unwrap_or(0);
        match self.refactoring.configs.settings_for(&document.path).level_of(warning.id) {
            Some(Level::Off | Level::At(Severity::Info)) => None,
            Some(Level::At(Severity::Error)) => Some(Severity::Error),
            _ if self.build.is_error(document.assembly, number) => Some(Severity::Error),
            _ => Some(warning.severity),
        }
    }

    fn drop_old(&self, found: &mut Vec<(Certainty, Finding)>, gaps: &[Gaps]) {
        let model = self.build.model();
        let mut files = Vec::new();
        let mut units: Vec<&Unit> = Vec::new();
        for (_, finding) in found.iter() {
            let document = self.after.document(finding.document);
            let path = self.file(&document.path).map_or(&document.path, |file| file.path());
            files.extend(self.old_document(path, document.assembly));
            let Some(unit) = self.bindings.unit_at(self.after, finding.document, finding.at) else { continue };
            for run in self.runs_of(unit) {
                if let Origin::Source { path, at, .. } = run.origin
                    && let Some(id) = self.old_document(path, document.assembly)
                {
                    units.extend(self.old_units(id, Span::new(at, at + run.span.len())));
                }
            }
        }
        files.sort_unstable();
        files.dedup();
        units.sort_by_cached_key(|unit| (unit.scope.document, unit.span.start, unit.span.end));
        units.dedup_by(|a, b| std::ptr::eq(*a, *b));
        let old = check(&checker(model, self.build.bindings(), gaps), &files, &units);
        let is_error = |model: &Model, warning: &Finding| self.level_of(model, warning) == Some(Severity::Error);
        found.retain(|(certainty, new)| {
            let origin = self.identities().origin(&self.after.document(new.document).path, new.at);
            let is_same = |old: &Finding| match &origin {
                Identity::Declared(path, at) => (&model.document(old.document).path, old.at) == (path, *at),
                _ => old.message == new.message,
            };
            // Where the code has gone, a warning that it had may be an error.
            let is_worse = |old| *certainty == Certainty::Warning && is_error(self.after, new) && !is_error(model, old);
            !old.iter().any(|(_, old)| old.id == new.id && is_same(old) && !is_worse(old))
        });
    }
}
