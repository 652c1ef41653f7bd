//! What a rename does to names that are also data.

use std::sync::Arc;

use super::{Asset, Link};
use crate::base::{FilePath, Name, SourceText, Span, TextEdit, TextEdits, counted};
use crate::ide::edit::FileChange;
use crate::lang::markup::word_at;
use crate::model::index::{DocumentId, TypeId};
use crate::model::{MemberId, Model, Symbol};

const PLACES_SHOWN: usize = 3;

pub struct Renamed {
    pub old: Name,
    pub new: Name,
    /// The types or the members.
    pub symbols: Vec<Symbol>,
    /// The members whose parameter it is.
    pub parameter_of: Vec<MemberId>,
    /// Where it is declared, if it is a local or a lambda's parameter.
    pub local: Option<(DocumentId, u32)>,
}

impl Renamed {
    pub fn members(&self) -> impl Iterator<Item = MemberId> {
        self.symbols.iter().filter_map(|symbol| symbol.member())
    }

    pub fn types(&self) -> impl Iterator<Item = TypeId> {
        self.symbols.iter().filter_map(|&symbol| if let Symbol::Type(id) = symbol { Some(id) } else { None })
    }
}

/// The edits that keep the behaviour, and what the caller has to know.
pub struct Consequences {
    base: FilePath,
    edits: Vec<(FilePath, Arc<SourceText>, TextEdit)>,
    moves: Vec<(FilePath, FilePath)>,
    notes: Vec<String>,
}

impl Consequences {
    pub(super) fn new(base: &FilePath) -> Consequences {
        Consequences { base: base.clone(), edits: Vec::new(), moves: Vec::new(), notes: Vec::new() }
    }

    pub(super) fn path(&self, path: &FilePath) -> String {
        path.relative_to(&self.base)
    }

    pub(super) fn place(&self, path: &FilePath, text: &SourceText, at: u32) -> String {
        format!("{} L{}", self.path(path), text.line_of(at))
    }

    pub(super) fn place_in_code(&self, model: &Model, document: DocumentId, at: u32) -> String {
        let document = model.document(document);
        self.place(&document.path, &document.summary.text, at)
    }

    pub(super) fn edit_code(&mut self, model: &Model, document: DocumentId, edit: TextEdit) {
        let document = model.document(document);
        self.edits.push((document.path.clone(), document.summary.text.clone(), edit));
    }

    pub(super) fn move_file(&mut self, from: &FilePath, to: FilePath) {
        self.moves.push((from.clone(), to));
    }

    /// Both sides were changed, or the old name was preserved.
    pub(super) fn kept(&mut self, how: String) {
        self.note(format!("behaviour is kept: {how}"));
    }

    pub(super) fn warn(&mut self, why: String) {
        self.note(format!("behaviour may change: {why}"));
    }

    fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Renames each link that is proved and spells the name, and names the others.
    pub(super) fn follow_in_assets(&mut self, renamed: &Renamed, links: Vec<(&Asset, Link)>) {
        let Renamed { old, new, .. } = renamed;
        let Some(convention) = links.first().map(|(_, link)| link.convention) else { return };
        let mut followed = Vec::new();
        let mut left = Vec::new();
        for (asset, link) in links {
            let word = word_at(asset.text.as_str(), link.at);
            let place = self.place(&asset.path, &asset.text, link.at);
            if link.is_proved && word.of(asset.text.as_str()).eq_ignore_ascii_case(old) {
                self.edits.push((asset.path.clone(), asset.text.clone(), TextEdit::new(word, new.as_str())));
                followed.push(place);
            } else {
                left.push(place);
            }
        }
        if !followed.is_empty() {
            self.kept(format!("{old} is renamed for {convention} too, at {}", some_of(followed)));
        }
        if !left.is_empty() {
            self.warn(format!(
                "{convention} may depend on the name {old} at {}, which is left as it is",
                some_of(left)
            ));
        }
    }

    /// Gives the notes. The changes stay sorted by path.
    pub fn add_to(self, changes: &mut Vec<FileChange>) -> Vec<String> {
        for (path, text, edit) in self.edits {
            let change = change_of(changes, &path);
            change.old.get_or_insert(text);
            change.edits = TextEdits::new([change.edits.all(), &[edit]].concat());
        }
        for (from, to) in self.moves {
            change_of(changes, &from).destination = Some(to);
        }
        self.notes
    }
}

fn change_of<'c>(changes: &'c mut Vec<FileChange>, path: &FilePath) -> &'c mut FileChange {
    let position = changes.partition_point(|change| change.path < *path);
    if changes.get(position).is_none_or(|change| change.path != *path) {
        let unchanged =
            FileChange { path: path.clone(), old: None, edits: TextEdits::default(), destination: Some(path.clone()) };
        changes.insert(position, unchanged);
    }
    &mut changes[position]
}

pub(super) fn some_of(mut places: Vec<String>) -> String {
    places.dedup();
    let rest = places.split_off(places.len().min(PLACES_SHOWN));
    let shown = places.join(", ");
    if rest.is_empty() { shown } else { format!("{shown} and {}", counted(rest.len(), "more place")) }
}

/// Of the text between a literal's quotes.
pub(super) fn inside_quotes(literal: Span) -> Span {
    Span::new(literal.start + 1, literal.end - 1)
}
