//! The words that the language server may be asked about, and what the built-in binder makes of each.

use crate::base::{HashMap, Name, Span};
use crate::ide::references::Reference;
use crate::model::frontend::Words;
use crate::model::index::{Document, DocumentId};
use crate::model::{Model, Target, Use, UseKind};
use crate::workspace::Snapshot;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Proved,
    Possible,
    /// It is proved to mean something else.
    Excluded,
    Declaration,
    /// The binder has no opinion.
    Unbound,
    SwitchedOff,
}

#[derive(Clone, Copy)]
pub struct Word {
    pub document: DocumentId,
    pub span: Span,
    pub standing: Standing,
    pub kind: UseKind,
}

/// The words with one of the names, in the languages that go word by word. A file comes once, however many projects
/// compile it. `found` are the built-in references of what has the names.
pub fn words_in(
    snapshot: &Snapshot,
    is_wanted: &dyn Fn(&Document) -> bool,
    names: &[Name],
    found: &[Reference],
) -> Vec<Word> {
    let model = &snapshot.model;
    let found: HashMap<_, _> = found.iter().map(|it| ((&model.document(it.document).path, it.at), it)).collect();
    let mut all = Vec::new();
    let mut last_path = None;
    for (index, document) in model.documents.iter().enumerate() {
        let Some(words) = document.summary.frontend.words() else { continue };
        if document.is_generated || last_path == Some(&document.path) || !is_wanted(document) {
            continue;
        }
        last_path = Some(&document.path);
        for span in words.named(document.summary.code(), names) {
            let reference = found.get(&(&document.path, span.start)).copied();
            all.push(assess(snapshot, words, DocumentId::new(index), span, reference));
        }
    }
    all
}

/// `reference` is the built-in one at the word, if there is one.
fn assess(snapshot: &Snapshot, words: &dyn Words, id: DocumentId, span: Span, reference: Option<&Reference>) -> Word {
    let model = &snapshot.model;
    let summary = &model.document(id).summary;
    let at = span.start;
    let uses = snapshot.bindings.unit_at(model, id, at).map(|unit| unit.uses(model));
    let here: Vec<&Use> = uses.iter().flat_map(|uses| uses.iter()).filter(|it| it.at == at).collect();
    let kind = here.first().map_or(UseKind::Other, |it| it.kind);
    let standing = if !summary.code().is_active(at) {
        Standing::SwitchedOff
    } else if let Some(reference) = reference {
        if reference.is_proved { Standing::Proved } else { Standing::Possible }
    } else if kind == UseKind::Declaration || words.is_declaration(summary, at) {
        Standing::Declaration
    } else if here.iter().any(|it| it.is_proved && it.target != Target::Unknown) {
        Standing::Excluded
    } else {
        Standing::Unbound
    };
    Word { document: id, span, standing, kind }
}

/// `None` for what no word declares, such as the module that a file's name implies.
pub fn declaration_word(model: &Model, document: DocumentId, at: u32, name: Name) -> Option<Span> {
    let summary = &model.document(document).summary;
    summary.frontend.words()?.named(summary.code(), &[name]).into_iter().find(|word| word.holds(at))
}
