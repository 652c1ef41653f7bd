//! Renames what is no symbol of the model: a type parameter, a label, an alias, or a tuple's element.
//!
//! The first three are found by scope (`scoped.rs`), and an element by following its name through the types of
//! expressions (`tuples.rs`). Either way the result is bound again in every build, and must add no error.

mod scoped;
mod tuples;
mod words;

use indexmap::IndexSet;

use self::words::Word;
use super::family::Place;
use super::name::Names;
use super::tokens::DORMANT;
use super::{doubt, listed, supposed, unproved};
use crate::base::{FilePath, Name, counted};
use crate::error::{Error, ErrorCode};
use crate::ide::edit::trial::Trial;
use crate::ide::edit::{FileChange, Gathered, Plan, Promise, Solution, Suspects, copies_of, under};
use crate::lang::csharp::is_csharp;
use crate::model::index::{Document, DocumentId};
use crate::model::{Bindings, Model};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    TypeParameter,
    Label,
    Alias,
    TupleElement,
}

pub struct MinorRename {
    kind: Kind,
    /// Of the word that was pointed at.
    start: Place,
    old: Name,
}

/// What a rename comes to, before its proof.
#[derive(Default)]
struct Outcome<'a> {
    edits: Gathered<'a>,
    /// With why each is not proved.
    possible: Vec<(&'a Document, u32, &'static str)>,
    /// The files in which it could cause an error.
    concerned: IndexSet<&'a FilePath>,
}

impl MinorRename {
    /// `None` if the word at `offset` is none of these. `documents` are each project's copy of one file.
    pub fn at(model: &Model, bindings: &Bindings, documents: &[DocumentId], offset: u32) -> Option<MinorRename> {
        documents.iter().filter(|&&id| is_csharp(&model.document(id).summary)).find_map(|&id| {
            let document = model.document(id);
            let at = document.summary.frontend.name_start(&document.summary, offset);
            let code = document.summary.code();
            let old = code.name(code.token_at(at).span);
            let unit = bindings.unit_at(model, id, at)?;
            let body = unit.body(model);
            let word = words::of_unit(unit, &body, old).into_iter().find(|word| word.at == at)?;
            Some(MinorRename { kind: kind_of(&word)?, start: (document.path.clone(), at), old })
        })
    }

    pub fn plan(&self, solution: Solution, new_name: &str, is_forced: bool) -> Result<Plan, Error> {
        let stands_for_type = matches!(self.kind, Kind::TypeParameter | Kind::Alias);
        let names = Names::checked(self.old, new_name, new_name.trim(), stands_for_type)?;
        let outcome = self.work_out(solution, &names)?;
        let dormant = outcome.possible.iter().filter(|it| it.2 == DORMANT).map(|it| (it.0, it.1));
        let supposed = supposed::builds(solution, &Vec::from_iter(dormant));
        let builds = supposed::joined(solution, &supposed);
        if !supposed.is_empty()
            && let Ok(outcome) = self.work_out(Solution { builds: &builds, ..solution }, &names)
        {
            let mut plan = prove(solution, &names, outcome, is_forced)?;
            plan.notes.extend(supposed::note(&supposed));
            return Ok(plan);
        }
        prove(solution, &names, outcome, is_forced)
    }

    fn work_out<'a>(&self, solution: Solution<'a>, names: &Names) -> Result<Outcome<'a>, Error> {
        match self.kind {
            Kind::TupleElement => tuples::rename(solution, &self.start, names),
            kind => scoped::rename(solution, kind, &self.start, names),
        }
    }
}

fn kind_of(word: &Word) -> Option<Kind> {
    if tuples::is_element(word) {
        return Some(Kind::TupleElement);
    }
    let mut kinds = [Kind::TypeParameter, Kind::Label, Kind::Alias].into_iter();
    kinds.find(|&kind| {
        !scoped::declarations(kind, word).is_empty() && (kind != Kind::Alias || !scoped::is_namesake(word))
    })
}

fn conflict(names: &Names, cause: &str) -> Error {
    let cause = format!("{} cannot be renamed to {}: {cause}", names.old, names.new);
    Error::new(ErrorCode::Conflict, cause, "choose another name")
}

fn prove(solution: Solution, names: &Names, mut outcome: Outcome, is_forced: bool) -> Result<Plan, Error> {
    outcome.possible.sort_by_cached_key(|it| (&it.0.path, it.1));
    outcome.possible.dedup_by_key(|it| (&it.0.path, it.1));
    let line = |&(document, at, reason): &(&Document, u32, &str)| {
        doubt(solution, &document.path, &document.summary.text, at, reason)
    };
    let doubts = Vec::from_iter(outcome.possible.iter().map(line));
    if !doubts.is_empty() && !is_forced {
        return Err(unproved(names.old, &doubts));
    }
    // The proof renames generated code as the next build will. The plan leaves it alone.
    let mut tried = outcome.edits.clone().into_changes();
    for path in outcome.concerned {
        let mut copies =
            solution.builds.iter().flat_map(|it| copies_of(it.model(), path).map(|id| it.model().document(id)));
        if tried.iter().all(|change| change.path != *path) {
            tried.extend(copies.next().map(|document| FileChange::editing(document, Vec::new())));
        }
    }
    // What is left as it was may well be an error now.
    for &build in solution.builds.iter().filter(|_| doubts.is_empty()) {
        let trial = Trial::of(build, &tried);
        let found = Vec::from_iter(trial.errors.iter().chain(&trial.doubts));
        if found.is_empty() {
            continue;
        }
        // Messages spell the name, so they are compared by their ids.
        let before = Trial::of(build, &Vec::from_iter(tried.iter().map(FileChange::undone)));
        let known = |id| before.errors.iter().chain(&before.doubts).filter(|it| it.id == id).count();
        if let Some(error) =
            found.iter().find(|error| found.iter().filter(|it| it.id == error.id).count() > known(error.id))
        {
            let place = solution.place(trial.model.document(error.document), error.at);
            return Err(conflict(
                names,
                &format!("it would cause {} at {place}{}: {}", error.id, under(build), error.message),
            ));
        }
    }
    outcome.edits.0.retain(|(document, _)| !document.is_generated);
    let changes = outcome.edits.into_changes();
    let places = changes.iter().map(|change| change.edits.all().len()).sum();
    Ok(Plan {
        title: format!("rename {} to {} ({})", names.old, names.new, counted(places, "place")),
        changes,
        notes: Vec::from_iter((!doubts.is_empty()).then(|| format!("left as they are:{}", listed(&doubts)))),
        suspects: Some(Suspects::of_rename(names.old, names.new, names.all_spellings())),
        promise: Promise::KeepsMeaning { doubts },
        ..Plan::default()
    })
}
