//! Has the language server compile the code before and after a rename. Nothing but the name may differ.

use crate::base::{FilePath, SourceText, TextEdits};
use crate::error::{Error, ErrorCode};
use crate::ide::edit::FileChange;
use crate::ide::edit::rename::Renamed;
use crate::language_server::{CompileError, Conversation, Place};
use crate::model::index::{Document, DocumentId};
use crate::tools::consult::{Consultant, Standing, Word, words_in};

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

pub fn run(consultant: &Consultant, base: &FilePath, planned: &Planned, changes: &[FileChange]) -> Result<(), Error> {
    let (snapshot, model, Planned { renamed, anchors, changed, left }) =
        (consultant.snapshot, consultant.model(), planned);
    let (old, new) = renamed.spellings[0];
    let texts = Vec::from_iter(changes.iter().map(|it| (it.path.clone(), SourceText::new(it.text()).into())));
    let no_edits = TextEdits::default();
    let change_of = |file: usize| changes.iter().position(|change| change.path == consultant.document(file).path);
    let moved = |place: Place| Place {
        at: change_of(place.file).map_or(&no_edits, |at| &changes[at].edits).moved(place.at),
        ..place
    };
    let text_after = |file: usize| change_of(file).map_or(&consultant.document(file).summary.text, |at| &texts[at].1);

    // Words that have the new name already may come to mean the renamed symbol.
    let is_near = |document: &Document| match renamed.symbols.is_empty() {
        true => changes.iter().any(|change| change.path == document.path),
        false => renamed.projects[document.assembly.index()],
    };
    let mut namesakes = words_in(snapshot, &is_near, &Vec::from_iter(renamed.spellings.iter().map(|it| it.1)), &[]);
    namesakes.retain(|word| word.standing != Standing::SwitchedOff);

    let mut conversation = consultant.converse(true)?;
    let places = |words: &[Word]| {
        let place =
            |it: &Word| Some(Place { file: consultant.file(&model.document(it.document).path)?, at: it.span.start });
        Vec::from_iter(words.iter().filter_map(place).filter(|place| conversation.gap(place.file).is_none()))
    };
    let (anchors, changed, namesakes) = (places(anchors), places(changed), places(&namesakes));
    let mut files = Vec::from_iter([&anchors, &changed, &namesakes].into_iter().flatten().map(|place| place.file));
    files.sort();
    files.dedup();
    // The references of a declaration cover its uses in one question.
    let words = [namesakes, if anchors.is_empty() { changed } else { Vec::new() }].concat();
    let questions = Questions { files, words, anchors };
    let inside = |text: &SourceText, place: Place| Place {
        at: place.at + if text.as_str()[place.at as usize..].starts_with("``") { 2 } else { 0 },
        ..place
    };
    let before = questions.ask(&mut *conversation, &|it| inside(&consultant.document(it.file).summary.text, it))?;
    drop(conversation);

    let refusal = |cause: String| {
        Error::new(ErrorCode::Conflict, format!("{old} cannot be renamed to {new}: {cause}"), "choose another name")
    };
    let mut conversation = consultant.suppose(&texts)?;
    if let Some(gap) = questions.files.iter().find_map(|&file| conversation.gap(file)) {
        return if left.is_empty() { Err(refusal(gap.cause)) } else { Ok(()) };
    }
    let after = questions.ask(&mut *conversation, &|it| inside(text_after(it.file), moved(it)))?;

    // From here on, places are in the renamed text. What rests on a word that is left as it was is lost with it.
    let is_excused = |place: Place| {
        left.iter().filter(|it| model.document(it.0).path == consultant.document(place.file).path).any(|&(id, at)| {
            let span = snapshot.bindings.unit_at(model, id, at).map(|unit| [unit.span.start, unit.span.end]);
            span.map(|span| span.map(|at| moved(Place { at, ..place }).at))
                .is_some_and(|it| (it[0]..=it[1]).contains(&place.at))
        })
    };
    let line = |place: Place| {
        format!(
            "{} L{}",
            consultant.document(place.file).path.relative_to(base),
            text_after(place.file).line_of(place.at)
        )
    };
    for ((&file, known), errors) in questions.files.iter().zip(&before.errors).zip(&after.errors) {
        let is_known = |error: &CompileError| {
            known.iter().any(|it| it.id == error.id && moved(Place { file, at: it.at }).at == error.at)
        };
        if let Some(error) = errors.iter().find(|it| !is_known(it) && !is_excused(Place { file, at: it.at })) {
            let place = line(Place { file, at: error.at });
            return Err(refusal(format!("the compiler would report {} at {place}: {}", error.id, error.message)));
        }
    }
    let is_same = |before: &str, after: &str| {
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
        let (before, after) = (before.split(|c| !is_in_name(c)), after.split(|c| !is_in_name(c)));
        before.clone().count() == after.clone().count()
            && before.zip(after).all(|(a, b)| a == b || renamed.spellings.iter().any(|it| it.0 == a && it.1 == b))
    };
    let ids = questions.words.iter().zip(before.ids.iter().zip(&after.ids));
    let rebound = ids.filter(|(_, (before, after))| {
        before.as_ref().is_some_and(|before| after.as_ref().is_none_or(|after| !is_same(before, after)))
    });
    let expected = Vec::from_iter(before.references.iter().map(|&end| moved(end)));
    let lost = expected.iter().filter(|end| !after.references.contains(end));
    let gained = after.references.iter().filter(|end| !expected.contains(end));
    match rebound.map(|(&word, _)| moved(word)).chain(lost.chain(gained).copied()).find(|&place| !is_excused(place)) {
        Some(place) => Err(refusal(format!("{new} at {} would come to mean something else", line(place)))),
        None => Ok(()),
    }
}
