//! The files that the client has open.
//!
//! Only text that is *unsaved* lies over the disk. An agent's client opens a file once, and says nothing when a shell
//! command changes it later. If its text counted for as long as the file is open, our answers would go stale.

use std::collections::BTreeMap;

use lsp_types::TextDocumentContentChangeEvent;
use serde::Deserialize;
use sharpscope_core::host_tools::FilePath;
use sharpscope_core::{Need, Session, Supply};

use super::client::real_path;
use crate::disk;
use crate::line_index::{Encoding, LineIndex};

pub const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// Its URI is a plain string, since some clients do not escape theirs.
#[derive(Deserialize)]
pub struct Identifier {
    pub uri: String,
    version: Option<i32>,
    text: Option<String>,
}

impl Identifier {
    /// `None` for a document that is no file.
    pub fn path(&self) -> Option<FilePath> {
        crate::disk::path_of_uri(&self.uri).map(|path| real_path(&path))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentParams {
    pub text_document: Identifier,
    #[serde(default)]
    content_changes: Vec<TextDocumentContentChangeEvent>,
}

pub struct Document {
    pub uri: String,
    pub version: Option<i32>,
    /// Grows with each notification that brings text.
    pub edition: u64,
    /// As the client has it, which may be with a byte order mark.
    text: String,
    is_unsaved: bool,
}

impl Document {
    pub fn has_mark(&self) -> bool {
        self.text.starts_with(BYTE_ORDER_MARK)
    }

    fn code(&self) -> &str {
        self.text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.text)
    }

    /// An editor may give every line the same end, and the last line one.
    pub fn reads_as(&self, text: &str) -> bool {
        self.code().lines().eq(text.lines())
    }
}

pub struct Documents {
    session: Session,
    encoding: Encoding,
    open: BTreeMap<FilePath, Document>,
    editions: u64,
}

impl Documents {
    pub fn new(session: Session, encoding: Encoding) -> Documents {
        Documents { session, encoding, open: BTreeMap::new(), editions: 0 }
    }

    pub fn all(&self) -> &BTreeMap<FilePath, Document> {
        &self.open
    }

    pub fn open(&mut self, params: DocumentParams) {
        let Some(path) = params.text_document.path() else { return };
        let Identifier { uri, version, text } = params.text_document;
        self.put(path, uri, version, text.unwrap_or_default());
    }

    pub fn change(&mut self, params: DocumentParams) {
        let Some(path) = params.text_document.path() else { return };
        let mut text = match self.open.remove(&path) {
            Some(document) => document.text,
            None => saved_text(&self.session, &path).unwrap_or_default(),
        };
        for change in params.content_changes {
            let Some(range) = change.range else {
                text = change.text;
                continue;
            };
            let lines = LineIndex::new(&text, self.encoding);
            let start = lines.offset(&text, range.start) as usize;
            let end = lines.offset(&text, range.end) as usize;
            text.replace_range(start..end.max(start), &change.text);
        }
        self.put(path, params.text_document.uri, params.text_document.version, text);
    }

    pub fn save(&mut self, params: &DocumentParams) {
        let Some(path) = params.text_document.path() else { return };
        if let Some(document) = self.open.get_mut(&path) {
            document.is_unsaved = false;
            self.session.set_buffer(&path, None);
        }
    }

    pub fn close(&mut self, params: &DocumentParams) {
        let Some(path) = params.text_document.path() else { return };
        self.open.remove(&path);
        self.session.set_buffer(&path, None);
    }

    /// Not every client sends `didSave`.
    pub fn notice_saves(&mut self) {
        for (path, document) in &mut self.open {
            if document.is_unsaved && is_on_disk(&self.session, path, document) {
                document.is_unsaved = false;
                self.session.set_buffer(path, None);
            }
        }
    }

    fn put(&mut self, path: FilePath, uri: String, version: Option<i32>, text: String) {
        self.editions += 1;
        let mut document = Document { uri, version, edition: self.editions, text, is_unsaved: false };
        document.is_unsaved = !is_on_disk(&self.session, &path, &document);
        self.session.set_buffer(&path, document.is_unsaved.then(|| document.code()));
        self.open.insert(path, document);
    }
}

fn is_on_disk(session: &Session, path: &FilePath, document: &Document) -> bool {
    saved_text(session, path).is_some_and(|text| document.reads_as(&text))
}

fn saved_text(session: &Session, path: &FilePath) -> Option<String> {
    let path = path.to_native();
    // Opening a pipe would block for good.
    if !std::path::Path::new(&path).is_file() {
        return None;
    }
    let Supply::Bytes(bytes) = disk::supply(&Need::Read(path)) else { return None };
    session.decode(bytes)
}
