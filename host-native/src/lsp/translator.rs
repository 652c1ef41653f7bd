//! Between `core`'s paths and byte offsets, and the client's URIs and positions. It lives for one request.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use lsp_types::Position;
use serde_json::{Value, json};
use sharpscope_core::analysis::{Item, Location, SourceFile};
use sharpscope_core::host_tools::FilePath;

use super::client::Client;
use super::documents::{BYTE_ORDER_MARK, Documents};
use super::kinds;
use crate::line_index::LineIndex;

pub struct Translator<'a> {
    pub client: &'a Client,
    pub documents: &'a Documents,
    lines: RefCell<HashMap<FilePath, LineIndex>>,
}

impl<'a> Translator<'a> {
    pub fn new(client: &'a Client, documents: &'a Documents) -> Translator<'a> {
        Translator { client, documents, lines: RefCell::default() }
    }

    /// In the client's own spelling, or it would take the file for another.
    pub fn uri(&self, path: &FilePath) -> String {
        if let Some(document) = self.documents.all().get(path) {
            return document.uri.clone();
        }
        for root in &self.client.roots {
            if let Some(below) = path.under(&root.real) {
                return below.split('/').fold(root.given.clone(), |folder, name| folder.child(name)).to_uri();
            }
        }
        path.to_uri()
    }

    fn with_lines<T>(&self, file: &SourceFile, work: impl FnOnce(&LineIndex) -> T) -> T {
        let mut lines = self.lines.borrow_mut();
        work(lines.entry(file.path.clone()).or_insert_with(|| LineIndex::new(file.text(), self.client.encoding)))
    }

    /// `core`'s text has no byte order mark. A client that has kept one counts it as a character.
    fn mark_width(&self, file: &SourceFile, line: u32) -> u32 {
        let has_mark = line == 0 && self.documents.all().get(&file.path).is_some_and(|it| it.has_mark());
        if has_mark { self.client.encoding.width(BYTE_ORDER_MARK) } else { 0 }
    }

    pub fn offset(&self, file: &SourceFile, mut position: Position) -> u32 {
        position.character = position.character.saturating_sub(self.mark_width(file, position.line));
        self.with_lines(file, |lines| lines.offset(file.text(), position))
    }

    fn position(&self, file: &SourceFile, offset: u32) -> Position {
        let mut position = self.with_lines(file, |lines| lines.position(file.text(), offset));
        position.character += self.mark_width(file, position.line);
        position
    }

    pub fn range(&self, file: &SourceFile, range: &Range<u32>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(file, range.start), self.position(file, range.end))
    }

    pub fn location(&self, Location { file, range }: &Location) -> Value {
        json!({ "uri": self.uri(&file.path), "range": self.range(file, range) })
    }

    /// A `DocumentSymbol`, without its children.
    pub fn symbol(&self, item: &Item) -> Value {
        let Location { file, range } = &item.location;
        json!({
            "name": item.name,
            "kind": kinds::of_symbol(item.kind),
            "detail": item.signature,
            "range": self.range(file, &item.whole),
            "selectionRange": self.range(file, range),
        })
    }

    /// A `CallHierarchyItem` or a `TypeHierarchyItem`, which have the same fields.
    pub fn hierarchy_item(&self, item: &Item) -> Value {
        let mut symbol = self.symbol(item);
        symbol["uri"] = self.uri(&item.location.file.path).into();
        symbol
    }

    pub fn symbol_information(&self, item: &Item) -> Value {
        json!({
            "name": item.name,
            "kind": kinds::of_symbol(item.kind),
            "containerName": item.container,
            "location": self.location(&item.location),
        })
    }
}
