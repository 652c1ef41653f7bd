//! From the text that names a symbol to the symbol.
//!
//! A selector is a position (`path:line:col`, `path:line:word` or `path:line`), or else a name in one of the forms that
//! [`selector`] reads. Most questions start here, and pass the [`Selection`] on.

use super::position::{self, Selection};
use super::search::{Query, is_constructor};
use super::selector::{self, BriefLine};
use super::suggest::{self, SwitchedOff};
use super::{Describer, declared_types, distinct_types, frameworks};
use crate::base::FilePath;
use crate::model::index::DocumentId;
use crate::model::{Model, Symbol};
use crate::workspace::{Snapshot, View};

/// A generated line can repeat a word thousands of times, and each try binds.
const MOST_TRIES_ON_A_LINE: usize = 16;

/// Why a selector selects nothing.
pub enum NotSelected {
    Empty,
    /// One entry for each unrelated match, with its overloads and its copies in other projects.
    Ambiguous(Vec<Vec<Symbol>>),
    IsPath,
    NoMatch {
        /// Best first.
        candidates: Vec<Symbol>,
        switched_off: Option<SwitchedOff>,
    },
    NoSuchFile {
        path: String,
    },
    NoSuchLine {
        path: String,
        line: u32,
    },
    /// A name stands at the position, but nothing known has it.
    Unbound,
    /// No name stands at the position.
    NoName {
        line_text: String,
    },
}

pub fn select(view: &View, selector: &str) -> Result<Selection, NotSelected> {
    if selector.is_empty() {
        return Err(NotSelected::Empty);
    }
    if let Some(position) = Position::parse(selector) {
        return at_position(view, &position);
    }
    let model = &view.snapshot.model;
    let mut matches = selector::resolve(Describer { model, base: &view.base }, selector);
    if matches.len() > 1 {
        return Err(NotSelected::Ambiguous(matches));
    }
    if let Some(symbols) = matches.pop() {
        return Ok(Selection { symbols, ..Selection::default() });
    }
    local_of_brief_line(view, selector).ok_or_else(|| no_match(model, selector))
}

/// Whether the selector holds only for one version of a file's text.
pub fn is_position(selector: &str) -> bool {
    Position::parse(selector).is_some()
}

struct Position<'a> {
    path: &'a str,
    line: u32,
    /// Without one, it means the declaration on the line, or around it.
    column_or_word: Option<&'a str>,
}

impl Position<'_> {
    fn documents(&self, view: &View) -> Vec<DocumentId> {
        let model = &view.snapshot.model;
        let documents = position::documents_at(model, &view.path_of(self.path));
        if !documents.is_empty() {
            return documents;
        }
        position::file_ending_in(model, self.path).map_or(documents, |path| position::documents_at(model, path))
    }

    fn parse(selector: &str) -> Option<Position<'_>> {
        if BriefLine::parse(selector).is_some() {
            return None;
        }
        // From the right, since a Windows path has a colon of its own.
        let number = |text: &str| text.trim().trim_start_matches('L').parse().ok();
        let (before, last) = selector.rsplit_once(':')?;
        if let Some((path, line)) = before.rsplit_once(':')
            && let Some(line) = number(line)
        {
            return Some(Position { path: path.trim(), line, column_or_word: Some(last.trim()) });
        }
        let path = before.trim();
        if !crate::lang::is_source(&FilePath::new(path)) {
            return None;
        }
        Some(Position { path, line: number(last)?, column_or_word: None })
    }
}

/// The file of a position, as each project has it, and the offset of the first word that it may mean.
pub fn word_at(view: &View, selector: &str) -> Option<(Vec<DocumentId>, u32)> {
    let position = Position::parse(selector)?;
    let documents = position.documents(view);
    let offsets = offsets_on_line(&view.snapshot.model, *documents.first()?, position.line, position.column_or_word?);
    Some((documents, *offsets.first()?))
}

fn offsets_on_line(model: &Model, document: DocumentId, line: u32, column_or_word: &str) -> Vec<u32> {
    let text = &model.document(document).summary.text;
    let Some(span) = text.line_span(line) else { return Vec::new() };
    let mut offsets = match column_or_word.parse() {
        // A component is declared where its file starts, even if that line is empty.
        Ok(1) => vec![span.start],
        Ok(column) => Vec::from_iter(text.offset(line, column)),
        Err(_) => position::words_on_line(model, document, span, column_or_word),
    };
    offsets.truncate(MOST_TRIES_ON_A_LINE);
    offsets
}

fn at_position(view: &View, position: &Position) -> Result<Selection, NotSelected> {
    let &Position { path, line, column_or_word } = position;
    let model = &view.snapshot.model;
    let documents = position.documents(view);
    let Some(&first) = documents.first() else {
        return Err(NotSelected::NoSuchFile { path: path.to_owned() });
    };
    let text = &model.document(first).summary.text;
    let Some(span) = text.line_span(line) else {
        return Err(NotSelected::NoSuchLine { path: path.to_owned(), line });
    };
    let Some(column_or_word) = column_or_word else {
        let names = documents.iter().map(|&id| position::declarations_on_line(model, id, span));
        let names = names.into_iter().find(|names| !names.is_empty()).unwrap_or_default();
        let mut matches: Vec<_> = names.into_iter().map(|at| at_offset(&view.snapshot, &documents, at)).collect();
        matches.retain(|selection| !selection.symbols.is_empty());
        if matches.len() > 1 {
            return Err(NotSelected::Ambiguous(matches.into_iter().map(|selection| selection.symbols).collect()));
        }
        return matches
            .pop()
            .ok_or_else(|| NotSelected::NoName { line_text: span.of(text.as_str()).trim().to_owned() });
    };
    let mut has_unbound_name = false;
    for offset in offsets_on_line(model, first, line, column_or_word) {
        let selection = at_offset(&view.snapshot, &documents, offset);
        if selection.symbols.is_empty() && selection.local.is_none() {
            has_unbound_name |= selection.is_uncertain;
            continue;
        }
        return Ok(selection);
    }
    if has_unbound_name {
        return Err(NotSelected::Unbound);
    }
    Err(NotSelected::NoName { line_text: span.of(text.as_str()).trim().to_owned() })
}

/// `documents` are each project's copy of one file. The selection is empty if no name that binds stands there.
pub fn at_offset(snapshot: &Snapshot, documents: &[DocumentId], offset: u32) -> Selection {
    let model = &snapshot.model;
    let mut selection = position::find(model, &snapshot.bindings, documents, offset);
    for symbol in &mut selection.symbols {
        *symbol = model.as_written(*symbol);
    }
    selection.symbols = frameworks::under_all_frameworks(model, &selection.symbols);
    selection
}

/// The index has no locals, so the brief line of one is read as a position.
fn local_of_brief_line(view: &View, selector: &str) -> Option<Selection> {
    let brief = BriefLine::parse(selector)?;
    let head = brief.signature.split(" = ").next()?;
    // A local function's name stands before its parameters, and a variable's comes last.
    let name = selector::last_word(if head.ends_with(')') { head } else { head.rsplit(' ').next()? });
    let selection =
        at_position(view, &Position { path: brief.path, line: brief.line?, column_or_word: Some(name) }).ok()?;
    if selection.local.is_some() { Some(selection) } else { None }
}

fn no_match(model: &Model, selector: &str) -> NotSelected {
    let extension = selector.rsplit_once('.').map_or("", |(_, extension)| extension);
    if crate::lang::languages().any(|language| language.source_extensions.contains(&extension)) {
        return NotSelected::IsPath;
    }
    let name = match BriefLine::parse(selector) {
        Some(brief) => brief.signature.split([':', '{', '=']).next().unwrap_or(""),
        None => selector,
    };
    let word = selector::last_word(name);
    let types = distinct_types(model, declared_types(model));
    let near = |text| Query::new(text).search(model, &types, &[], |symbol| !is_constructor(model, symbol));
    let mut candidates = near(name);
    // The container may be what is wrong.
    if candidates.is_empty() && name != word {
        candidates = near(word);
    }
    NotSelected::NoMatch { candidates, switched_off: suggest::switched_off(model, word) }
}
