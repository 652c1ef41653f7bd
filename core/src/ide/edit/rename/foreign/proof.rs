//! Has the language server compile the code before and after a rename. Nothing but the name may differ.

use std::sync::Arc;

use super::Renamed;
use crate::base::{FilePath, Name, SourceText};
use crate::error::{Error, ErrorCode};
use crate::ide::consult::{Consultant, Standing, Word, words_in};
use crate::ide::edit::FileChange;
use crate::language_server::{CompileError, Conversation, Place};
use crate::model::index::{Document, DocumentId};

pub struct Planned {
    pub renamed: Renamed,
    /// The declarations in the server's files.
    pub anchors: Vec<Word>,
    /// The other words that are renamed.
    pub changed: Vec<Word>,
    /// The possible uses that a forced rename leaves as they are.
    pub left: Vec<(DocumentId, u32)>,
}

/// What the compiler says of one state of the code.
struct Observed {
    errors: Vec<Vec<CompileError>>,
    ids: Vec<Option<String>>,
    references: Vec<Place>,
}

struct Questions {
    files: Vec<usize>,
    words: Vec<Place>,
    anchors: Vec<Place>,
}

impl Questions {
    fn ask(&self, conversation: &mut dyn Conversation, place: &dyn Fn(Place) -> Place) -> Result<Observed, Error> {
        let errors = self.files.iter().map(|&file| conversation.errors(file)).collect::<Result<_, _>>()?;
        let ids = self.words.iter().map(|&word| conversation.identify(place(word))).collect::<Result<_, _>>()?;
        let mut references = Vec::new();
        for &anchor in &self.anchors {
            references.extend(conversation.references(place(anchor))?);
        }
        references.sort_by_cached_key(|end| (end.file, end.at));
        Ok(Observed { errors, ids, references })
    }
}

/// Fails with why the rename would change what the code means.
pub fn run(consultant: &Consultant, base: &FilePath, planned: &Planned, changes: &[FileChange]) -> Result<(), Error> {
    let texts = changes.iter().map(|it| (it.path.clone(), SourceText::new(it.text()).into())).collect();
    let proof = Proof { consultant, base, planned, changes, texts };
    let namesakes = proof.namesakes();

    let mut conversation = consultant.converse(true)?;
    let questions = proof.questions(&*conversation, &namesakes);
    let as_it_is = |word: Place| consultant.inside_quotes(word, &consultant.document(word.file).summary.text);
    let before = questions.ask(&mut *conversation, &as_it_is)?;
    // Conversations take turns.
    drop(conversation);

    let mut conversation = consultant.suppose(&proof.texts)?;
    if let Some(gap) = questions.files.iter().find_map(|&file| conversation.gap(file)) {
        // A forced rename may well break a project that this file needs.
        return if planned.left.is_empty() { Err(proof.refusal(gap.cause)) } else { Ok(()) };
    }
    let as_renamed = |word: Place| consultant.inside_quotes(proof.moved(word), proof.text_after(word.file));
    let after = questions.ask(&mut *conversation, &as_renamed)?;

    proof.compare_errors(&questions, &before, &after)?;
    proof.compare_meanings(&questions, &before, &after)
}

struct Proof<'a> {
    consultant: &'a Consultant<'a>,
    base: &'a FilePath,
    planned: &'a Planned,
    changes: &'a [FileChange],
    /// One for each change.
    texts: Vec<(FilePath, Arc<SourceText>)>,
}

impl Proof<'_> {
    /// Words that have the new name already may come to mean the renamed symbol.
    fn namesakes(&self) -> Vec<Word> {
        let renamed = &self.planned.renamed;
        let is_near = |document: &Document| {
            if renamed.symbols.is_empty() {
                self.changes.iter().any(|change| change.path == document.path)
            } else {
                renamed.projects[document.assembly.index()]
            }
        };
        let new_names: Vec<Name> = renamed.spellings.iter().map(|it| it.1).collect();
        let mut namesakes = words_in(self.consultant.snapshot, &is_near, &new_names, &[]);
        namesakes.retain(|word| word.standing != Standing::SwitchedOff);
        namesakes
    }

    fn questions(&self, conversation: &dyn Conversation, namesakes: &[Word]) -> Questions {
        let place = |word: &Word| {
            let file = self.consultant.file(&self.consultant.model().document(word.document).path)?;
            Some(Place { file, at: word.span.start })
        };
        let places = |words: &[Word]| -> Vec<Place> {
            words.iter().filter_map(place).filter(|place| conversation.gap(place.file).is_none()).collect()
        };
        let anchors = places(&self.planned.anchors);
        let changed = places(&self.planned.changed);
        let mut words = places(namesakes);
        let mut files: Vec<usize> = [&anchors, &changed, &words].into_iter().flatten().map(|it| it.file).collect();
        files.sort();
        files.dedup();
        // The references of a declaration cover its uses in one question.
        if anchors.is_empty() {
            words.extend(changed);
        }
        Questions { files, words, anchors }
    }

    fn compare_errors(&self, questions: &Questions, before: &Observed, after: &Observed) -> Result<(), Error> {
        for (index, &file) in questions.files.iter().enumerate() {
            for error in &after.errors[index] {
                let place = Place { file, at: error.at };
                let is_it = |old: &CompileError| old.id == error.id && self.moved(Place { file, at: old.at }) == place;
                if !before.errors[index].iter().any(is_it) && !self.is_excused(place) {
                    let cause =
                        format!("the compiler would report {} at {}: {}", error.id, self.line(place), error.message);
                    return Err(self.refusal(cause));
                }
            }
        }
        Ok(())
    }

    fn compare_meanings(&self, questions: &Questions, before: &Observed, after: &Observed) -> Result<(), Error> {
        let mut differing = Vec::new();
        for (index, &word) in questions.words.iter().enumerate() {
            if let Some(old) = &before.ids[index]
                && !after.ids[index].as_ref().is_some_and(|new| self.is_same_id(old, new))
            {
                differing.push(self.moved(word));
            }
        }
        let expected: Vec<Place> = before.references.iter().map(|&end| self.moved(end)).collect();
        differing.extend(expected.iter().filter(|end| !after.references.contains(end)));
        differing.extend(after.references.iter().filter(|end| !expected.contains(end)));
        let Some(place) = differing.into_iter().find(|&place| !self.is_excused(place)) else { return Ok(()) };
        let new = self.planned.renamed.spellings[0].1;
        Err(self.refusal(format!("{new} at {} would come to mean something else", self.line(place))))
    }

    /// Whether two documentation ids differ only in the renamed name.
    fn is_same_id(&self, before: &str, after: &str) -> bool {
        let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
        let before: Vec<&str> = before.split(is_separator).collect();
        let after: Vec<&str> = after.split(is_separator).collect();
        let spellings = &self.planned.renamed.spellings;
        let is_same = |(old, new): (&str, &str)| old == new || spellings.iter().any(|it| it.0 == old && it.1 == new);
        before.len() == after.len() && before.into_iter().zip(after).all(is_same)
    }

    /// What rests on a word that is left as it was is lost with it. `place` is in the renamed text.
    fn is_excused(&self, place: Place) -> bool {
        let snapshot = self.consultant.snapshot;
        let model = &snapshot.model;
        let path = &self.consultant.document(place.file).path;
        let left_here = self.planned.left.iter().filter(|&&(id, _)| model.document(id).path == *path);
        left_here.filter_map(|&(id, at)| snapshot.bindings.unit_at(model, id, at)).any(|unit| {
            let moved = |at| self.moved(Place { at, ..place }).at;
            (moved(unit.span.start)..=moved(unit.span.end)).contains(&place.at)
        })
    }

    fn change_of(&self, file: usize) -> Option<usize> {
        self.changes.iter().position(|change| change.path == self.consultant.document(file).path)
    }

    /// Where a place comes to be in the renamed text.
    fn moved(&self, place: Place) -> Place {
        match self.change_of(place.file) {
            Some(index) => Place { at: self.changes[index].edits.moved(place.at), ..place },
            None => place,
        }
    }

    fn text_after(&self, file: usize) -> &SourceText {
        match self.change_of(file) {
            Some(index) => &self.texts[index].1,
            None => &self.consultant.document(file).summary.text,
        }
    }

    /// `place` is in the renamed text.
    fn line(&self, place: Place) -> String {
        let path = self.consultant.document(place.file).path.relative_to(self.base);
        format!("{path} L{}", self.text_after(place.file).line_of(place.at))
    }

    fn refusal(&self, cause: String) -> Error {
        let (old, new) = self.planned.renamed.spellings[0];
        Error::new(ErrorCode::Conflict, format!("{old} cannot be renamed to {new}: {cause}"), "choose another name")
    }
}
