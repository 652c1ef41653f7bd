//! The words that the language server may be asked about, and what the built-in binder makes of each.

use super::is_served;
use crate::base::{HashMap, Name, Span};
use crate::ide::references::Reference;
use crate::lang::fsharp::syntax::words_named;
use crate::model::index::{Document, DocumentId};
use crate::model::{Model, Target, UseKind};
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

/// Once for each file, however many projects compile it. `found` are the built-in references of what has the names.
pub fn words_in(
    snapshot: &Snapshot,
    is_wanted: &dyn Fn(&Document) -> bool,
    names: &[Name],
    found: &[Reference],
) -> Vec<Word> {
    let model = &snapshot.model;
    let found: HashMap<_, _> = found.iter().map(|it| ((&model.document(it.document).path, it.at), it)).collect();
    let ids = (0..model.documents.len()).map(DocumentId::new);
    let is_searched = |document: &Document| is_served(document) && !document.is_generated && is_wanted(document);
    let mut ids = Vec::from_iter(ids.filter(|&id| is_searched(model.document(id))));
    ids.dedup_by_key(|id| &model.document(*id).path);
    let word = |id: DocumentId, span: Span| {
        let (document, at) = (model.document(id), span.start);
        let uses = snapshot.bindings.unit_at(model, id, at).map(|unit| unit.uses(model));
        let mut here = uses.into_iter().flat_map(|uses| uses.into_each()).filter(|it| it.at == at).peekable();
        let kind = here.peek().map_or(UseKind::Other, |it| it.kind);
        let is_item =
            document.summary.fsharp().is_some_and(|file| file.item(at, true).or(file.item(at, false)).is_some());
        let standing = match found.get(&(&document.path, at)) {
            _ if !document.summary.code().is_active(at) => Standing::SwitchedOff,
            Some(reference) if reference.is_proved => Standing::Proved,
            Some(_) => Standing::Possible,
            None if is_item || kind == UseKind::Declaration => Standing::Declaration,
            None if here.any(|it| it.is_proved && it.target != Target::Unknown) => Standing::Excluded,
            None => Standing::Unbound,
        };
        Word { document: id, span, standing, kind }
    };
    let of_document =
        |id| words_named(model.document(id).summary.code(), names).into_iter().map(move |it| word(id, it));
    ids.into_iter().flat_map(of_document).collect()
}

/// `None` for what no word declares, such as the module that a file's name implies.
pub fn declaration_word(model: &Model, document: DocumentId, at: u32, name: Name) -> Option<Span> {
    words_named(model.document(document).summary.code(), &[name]).into_iter().find(|word| word.holds(at))
}
