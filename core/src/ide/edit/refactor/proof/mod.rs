//! Proves a draft in every build, mends what can be mended, and makes a plan of it.

mod findings;
mod names;

use super::draft::{Draft, File};
use super::identity::Identities;
use super::repair::{self, Mend};
use super::snippet::{Origin, Run};
use super::{Refactoring, listed, refusal};
use crate::base::{FilePath, Span, parallel};
use crate::decl::MemberKind;
use crate::error::{Error, ErrorCode};
use crate::ide::edit::{Build, Plan, Promise, copies_of, under_framework};
use crate::ide::mentions::Spellings;
use crate::model::index::{AssemblyId, Document, DocumentId};
use crate::model::{Bindings, Model, Owner, Position, Unit};

/// One mend can call for another: a member is qualified by its type, which is imported, and then is ambiguous.
const MOST_ROUNDS: usize = 8;

/// One build, before and after the edits. `'a` is the solution's lifetime, and `'e` that of the edited model.
pub struct Comparison<'a, 'e> {
    pub refactoring: Refactoring<'a>,
    pub draft: &'e Draft<'a>,
    pub files: &'e [File<'a>],
    pub build: &'a dyn Build,
    pub after: &'e Model,
    pub bindings: &'e Bindings,
}

/// What keeps a draft from being proved, and what might help.
#[derive(Default)]
pub struct Verdict<'a> {
    pub faults: Vec<String>,
    pub mends: Vec<Mend<'a>>,
    pub doubts: Vec<String>,
    pub notes: Vec<String>,
}

impl<'a> Verdict<'a> {
    fn add(&mut self, other: Verdict<'a>) {
        self.faults.extend(other.faults);
        self.mends.extend(other.mends);
        self.doubts.extend(other.doubts);
        self.notes.extend(other.notes);
    }

    fn is_clear(&self) -> bool {
        self.faults.is_empty() && self.mends.is_empty()
    }
}

impl<'a> Refactoring<'a> {
    /// `next` is the advice if the proof fails.
    pub(super) fn prove(self, mut draft: Draft<'a>, title: String, next: &str) -> Result<Plan, Error> {
        self.check_doubts(&draft.doubts, &title)?;
        let mut files = draft.take_files();
        let mut verdict = self.judge(&draft, &files);
        for _ in 0..MOST_ROUNDS {
            if verdict.mends.is_empty() {
                break;
            }
            for note in verdict.mends.iter().filter_map(|mend| mend.note.clone()) {
                draft.note(note);
            }
            repair::apply(&mut files, verdict.mends);
            verdict = self.judge(&draft, &files);
        }
        if let Some(fault) = verdict.faults.first() {
            return Err(refusal(format!("cannot {title}: {fault}"), next));
        }
        for doubt in verdict.doubts {
            draft.doubt(doubt);
        }
        self.check_doubts(&draft.doubts, &title)?;
        let mut notes = draft.notes;
        if !draft.doubts.is_empty() {
            notes.push(format!("forced past:{}", listed(&draft.doubts)));
        }
        if !verdict.notes.is_empty() {
            let warnings = Vec::from_iter(indexmap::IndexSet::<String>::from_iter(verdict.notes));
            notes.push(format!("new warnings:{}", listed(&warnings)));
        }
        let changes = files.iter().map(File::change).collect();
        Ok(Plan { title, changes, notes, promise: Promise::KeepsMeaning { doubts: draft.doubts }, ..Plan::default() })
    }

    fn check_doubts(self, doubts: &[String], title: &str) -> Result<(), Error> {
        if doubts.is_empty() || self.is_forced {
            return Ok(());
        }
        let cause = format!("it may not be safe to {title}:{}", listed(doubts));
        Err(Error::new(ErrorCode::Ambiguous, cause, "look at these, and pass force: true if they do no harm"))
    }

    /// It stops at the first build that is not clear.
    fn judge(self, draft: &Draft<'a>, files: &[File<'a>]) -> Verdict<'a> {
        let mut texts = Vec::new();
        for file in files {
            file.add_new_texts(&mut texts);
        }
        let mut verdict = Verdict::default();
        for &build in self.solution.builds {
            let (after, bindings) = build.edited(&texts);
            let comparison = Comparison { refactoring: self, draft, files, build, after: &after, bindings: &bindings };
            let units = comparison.units();
            for of_unit in parallel::map(units.clone(), |unit| comparison.compare_names(unit)) {
                verdict.add(of_unit);
            }
            // An error says more than a name that has lost its meaning, but a mend of the name comes first.
            if verdict.mends.is_empty() {
                let of_names = std::mem::take(&mut verdict.faults);
                verdict.add(comparison.compare_findings(&units));
                verdict.faults.extend(of_names);
            }
            repair::spell_out_imports(&after, &mut verdict.mends);
            if !verdict.is_clear() {
                break;
            }
        }
        verdict
    }
}

impl<'a, 'e> Comparison<'a, 'e> {
    pub fn file(&self, path: &FilePath) -> Option<&'e File<'a>> {
        self.files.iter().find(|file| file.destination.as_ref() == Some(path))
    }

    fn identities(&self) -> Identities<'e> {
        Identities { model: self.after, files: self.files }
    }

    /// Those of the edited model that the edits could affect.
    fn units(&self) -> Vec<&'e Unit> {
        let spellings = Spellings::new(&self.draft.words, &self.draft.signs);
        let documents = (0..self.after.documents.len()).map(DocumentId::new);
        let of_document = |id: DocumentId| {
            let document = self.after.document(id);
            if document.is_generated {
                return Vec::new();
            }
            let mentioning = spellings.scan(self.after, self.bindings, id).units;
            let Some(file) = self.file(&document.path) else { return mentioning };
            let is_edited = |unit: &Unit| match file.text.runs_in(extent(unit))[..] {
                [Run { span, origin: Origin::Source { is_kept: true, .. } }] => span != extent(unit),
                _ => true,
            };
            let mut units = Vec::from_iter(self.bindings.units(self.after, id));
            let has_other_imports = usings(document) != file.old.map(usings).unwrap_or_default();
            if has_other_imports || file.path() != &document.path {
                return units;
            }
            // A header reports what its type fails to implement, and a field that nothing uses it.
            let sees_others = |unit: &Unit| match unit.owner {
                Owner::Type(_) => true,
                Owner::Member(member) => self.after.member_kind(member) == MemberKind::Field,
                _ => unit.scope.position == Position::Using,
            };
            units.retain(|&it| is_edited(it) || sees_others(it) || mentioning.iter().any(|&m| std::ptr::eq(m, it)));
            units
        };
        parallel::map(documents.collect(), of_document).into_iter().flatten().collect()
    }

    /// Where the pieces of a unit came from.
    fn runs_of(&self, unit: &Unit) -> Vec<Run<'a>> {
        let path = &self.after.document(unit.scope.document).path;
        if let Some(file) = self.file(path) {
            return file.text.runs_in(extent(unit));
        }
        let model = self.build.model();
        let Some(old) = copies_of(model, path).next() else { return Vec::new() };
        let origin = Origin::Source { path: &model.document(old).path, at: unit.trivia.start, is_kept: true };
        vec![Run { span: extent(unit), origin }]
    }

    /// The file at `path` as it was compiled for the code that is now in `compilation`.
    fn old_document(&self, path: &FilePath, compilation: AssemblyId) -> Option<DocumentId> {
        let model = self.build.model();
        let user = model.index.assembly(compilation);
        copies_of(model, path).min_by_key(|&id| {
            let own = model.document(id).assembly;
            let are_related = user.references(own) || model.index.assembly(own).references(compilation);
            (own != compilation, !are_related)
        })
    }

    /// Those that have some of the text that a run was copied from.
    fn old_units(&self, document: DocumentId, span: Span) -> impl Iterator<Item = &'a Unit> + use<'a> {
        let units = self.build.bindings().units(self.build.model(), document).iter();
        units.filter(move |unit| unit.trivia.start < span.end && span.start < unit.span.end)
    }

    /// For a message. Nobody has seen the new text, so a place that has an origin is named by that.
    fn place(&self, document: &Document, at: u32) -> String {
        let solution = self.refactoring.solution;
        let under = under_framework(self.build, document.assembly);
        let model = self.build.model();
        match self.file(&document.path).map(|file| file.text.origin_at(at)) {
            None => solution.place(document, at) + &under,
            Some(Some(Origin::Source { path, at, .. })) if let Some(id) = copies_of(model, path).next() => {
                solution.place(model.document(id), at) + &under
            }
            Some(_) => {
                let text = &document.summary.text;
                let line = text.line_at(at);
                format!("`{}` in {}{under}", line.trim(), document.path.relative_to(solution.base))
            }
        }
    }
}

/// With the comments before it.
fn extent(unit: &Unit) -> Span {
    Span::new(unit.trivia.start, unit.span.end)
}

fn usings(document: &Document) -> Vec<&str> {
    let usings = document.summary.namespaces.iter().flat_map(|namespace| &namespace.usings);
    usings.map(|using| using.span.of(document.summary.text.as_str())).collect()
}
