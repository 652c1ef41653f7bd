//! What an editor shows: places with their ranges, where the rest of `ide` gives symbols.

mod hierarchies;
mod hover;
mod targets;

use std::ops::Range;
use std::sync::Arc;

pub use self::hierarchies::{Calls, callables, calls_from, calls_to, subtypes, supertypes, types};
pub use self::hover::{Hover, hover};
pub use self::targets::{definitions, implementations, type_definitions, uses};
use super::search::Query;
use super::selector::container_name;
use super::{declared_types, distinct_types, kind_name, listed_signature, name_of, part_signature};
use crate::base::words::is_in_word;
use crate::base::{FilePath, SourceText, Span};
use crate::model::index::{Document, DocumentId};
use crate::model::{Model, Place, Symbol};
use crate::workspace::Snapshot;

/// A file as a snapshot has it.
#[derive(Clone)]
pub struct SourceFile {
    pub path: FilePath,
    text: Arc<SourceText>,
}

impl SourceFile {
    pub(crate) fn new(path: FilePath, text: Arc<SourceText>) -> SourceFile {
        SourceFile { path, text }
    }

    pub(crate) fn of(document: &Document) -> SourceFile {
        SourceFile::new(document.path.clone(), document.summary.text.clone())
    }

    pub fn text(&self) -> &str {
        self.text.as_str()
    }
}

/// Its range is in bytes.
#[derive(Clone)]
pub struct Location {
    pub file: SourceFile,
    pub range: Range<u32>,
}

impl Location {
    /// Where no name starts, as at an operator, it has one character.
    pub(crate) fn of_name(file: SourceFile, at: u32) -> Location {
        let rest = file.text().get(at as usize..).unwrap_or_default();
        let quoted = rest.strip_prefix("``").and_then(|inside| inside.find("``")).map(|length| length + 4);
        let word = rest.strip_prefix('@').unwrap_or(rest).trim_start_matches(is_in_word);
        let length = match quoted.unwrap_or(rest.len() - word.len()) {
            0 => rest.chars().next().filter(|c| !c.is_whitespace()).map_or(0, char::len_utf8),
            length => length,
        };
        Location { range: at..at + length as u32, file }
    }

    pub(crate) fn in_document(model: &Model, document: DocumentId, at: u32) -> Location {
        Location::of_name(SourceFile::of(model.document(document)), at)
    }
}

/// A declaration, as a list or a tree shows it.
#[derive(Clone)]
pub struct Item {
    pub name: String,
    pub kind: &'static str,
    pub signature: String,
    /// The qualified name of what holds it.
    pub container: String,
    /// Of its name.
    pub location: Location,
    /// It holds the name.
    pub whole: Range<u32>,
}

impl Item {
    /// `None` for what has no source that a user could open.
    fn of(model: &Model, symbol: Symbol) -> Option<Item> {
        let place = model.place(symbol).filter(|place| !model.document(place.part.document).is_generated)?;
        Some(Item::at(model, symbol, place))
    }

    fn at(model: &Model, symbol: Symbol, place: Place) -> Item {
        let location = Location::in_document(model, place.part.document, place.name_at);
        Item {
            name: name_of(model, symbol).to_string(),
            kind: kind_name(model, symbol),
            signature: match symbol {
                Symbol::Member(id) => listed_signature(model, id),
                _ => part_signature(model, place.part),
            },
            container: container_name(model, symbol),
            whole: around(place.extent.span, &location),
            location,
        }
    }

    fn of_statements(model: &Model, document: DocumentId, span: Span) -> Item {
        let location = Location::in_document(model, document, span.start);
        let (signature, container) = Default::default();
        let whole = around(span, &location);
        Item { name: "(top level)".to_owned(), kind: "function", signature, container, whole, location }
    }
}

fn around(span: Span, name: &Location) -> Range<u32> {
    span.start.min(name.range.start)..span.end.max(name.range.end)
}

/// In the order in which they are written, each with its depth, which is 1 for what no type holds.
pub fn declarations_in(snapshot: &Snapshot, document: DocumentId) -> Vec<(usize, Item)> {
    let model = &snapshot.model;
    let item = |declared: &super::outline::OutlineItem| match declared.symbol(model) {
        Some((symbol, place)) => Item::at(model, symbol, place),
        None => Item::of_statements(model, document, declared.span),
    };
    super::outline(snapshot, &[document], usize::MAX).iter().map(|it| (it.depth, item(it))).collect()
}

/// The best matches of a name that may be partial. With no name, some of the types.
pub fn search(model: &Model, name: &str, most: usize) -> Vec<Item> {
    let types = distinct_types(model, declared_types(model));
    let symbols = match name.trim() {
        "" => types.into_iter().map(Symbol::Type).collect(),
        name => Query::new(name).search(model, &types, &[], |_| true),
    };
    symbols.into_iter().filter_map(|symbol| Item::of(model, symbol)).take(most).collect()
}
