//! Every definition and proved reference of a workspace, as plain data for a host to encode.

mod occurrences;
mod symbols;

use std::fmt;

use indexmap::IndexSet;

use self::symbols::Key;
use super::hierarchy::direct_bases;
use crate::base::{FilePath, HashMap, counted, parallel};
use crate::lang;
use crate::model::index::{Document, DocumentId};
use crate::model::{Bindings, Model};

pub struct CodeIndex {
    /// The absolute path that those of the files are relative to.
    pub root: String,
    /// Sorted by path.
    pub files: Vec<IndexedFile>,
    /// The other structures refer to them by position.
    pub symbols: Vec<IndexedSymbol>,
    /// Names that did not bind with certainty.
    pub possible_uses: usize,
    pub files_outside_root: usize,
}

pub struct IndexedFile {
    pub path: String,
    /// Sorted by position.
    pub occurrences: Vec<Occurrence>,
}

impl IndexedFile {
    /// As a SCIP index names it, such as `CSharp`.
    pub fn language(&self) -> &'static str {
        lang::frontend_of(&FilePath::verbatim(&self.path)).unwrap_or(lang::DEFAULT).language().index_name
    }
}

/// Lines and columns start at 0, and columns count UTF-16 units.
pub struct Occurrence {
    pub line: u32,
    pub columns: std::ops::Range<u32>,
    pub symbol: usize,
    pub role: OccurrenceRole,
    /// The start and end, as line and column, of the whole declaration of a type or a member.
    pub declaration: Option<[(u32, u32); 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum OccurrenceRole {
    Definition,
    Write,
    Read,
    Mention,
}

pub struct IndexedSymbol {
    /// In SCIP's grammar for symbols.
    pub id: String,
    pub name: String,
    pub kind: IndexedKind,
    pub signature: String,
    /// As XML.
    pub documentation: String,
    /// What it derives from, overrides or implements.
    pub bases: Vec<usize>,
    /// No file of the index defines it.
    pub is_external: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexedKind {
    Namespace,
    Class,
    Struct,
    Interface,
    Enum,
    Delegate,
    EnumMember,
    Constant,
    Field,
    Property,
    Event,
    Constructor,
    Method,
    Operator,
    Parameter,
    Local,
}

/// The summary of a run.
impl fmt::Display for CodeIndex {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let occurrences = counted(self.files.iter().map(|file| file.occurrences.len()).sum(), "occurrence");
        let (files, possible) = (counted(self.files.len(), "file"), counted(self.possible_uses, "possible use"));
        write!(f, "{files}, {occurrences}, {possible} left out")?;
        if self.files_outside_root > 0 {
            write!(f, ", {} outside {} left out", counted(self.files_outside_root, "file"), self.root)?;
        }
        Ok(())
    }
}

pub fn build(model: &Model, bindings: &Bindings, root: &FilePath) -> CodeIndex {
    let is_indexed = |document: &Document| !document.is_generated && model.index.is_main(document.assembly);
    let ids = (0..model.documents.len()).map(DocumentId::new);
    let ids: Vec<DocumentId> = ids.filter(|&id| is_indexed(model.document(id))).collect();
    let (inside, outside): (Vec<_>, Vec<_>) = ids
        .chunk_by(|&a, &b| model.document(a).path == model.document(b).path)
        .partition(|copies| model.document(copies[0]).path.is_within(root));
    let scanned = parallel::map(inside, |copies| (copies[0], occurrences::scan(model, bindings, copies)));

    let all = || scanned.iter().flat_map(|(_, scan)| &scan.found);
    let mut keys: IndexSet<Key> =
        all().filter(|found| found.role == OccurrenceRole::Definition).map(|found| found.key).collect();
    let defined = keys.len();
    let bases = parallel::map(keys.iter().copied().collect(), |key| match key {
        Key::Symbol(symbol) => direct_bases(model, symbol),
        _ => Vec::new(),
    });
    keys.extend(all().map(|found| found.key).chain(bases.iter().flatten().map(|&base| Key::Symbol(base))));
    let described = parallel::map(keys.iter().copied().collect(), |key| symbols::describe(model, root, key));

    // Two versions of one assembly, or code that declares something twice, give one id to several keys.
    let (mut symbols, mut by_id, mut positions) = (Vec::new(), HashMap::default(), Vec::new());
    for (at, (symbol, key)) in described.into_iter().zip(&keys).enumerate() {
        let file = if let Key::Local(document, ..) = key { Some(*document) } else { None };
        positions.push(*by_id.entry((symbol.id.clone(), file)).or_insert_with(|| {
            symbols.push(IndexedSymbol { is_external: at >= defined, ..symbol });
            symbols.len() - 1
        }));
    }
    let position_of = |key: Key| keys.get_index_of(&key).map(|at| positions[at]);
    for (bases, &position) in bases.iter().zip(&positions) {
        symbols[position].bases = bases.iter().filter_map(|&base| position_of(Key::Symbol(base))).collect();
    }

    let possible_uses = scanned.iter().map(|(_, scan)| scan.possible_uses).sum();
    let files = parallel::map(scanned, |(id, scan)| {
        let document = model.document(id);
        let place = |at| {
            let (line, column) = document.summary.text.position(at);
            (line - 1, column - 1)
        };
        let occurrence = |found: &occurrences::Found| {
            let (line, column) = place(found.span.start);
            let width = found.span.of(document.summary.text.as_str()).encode_utf16().count() as u32;
            let declaration = found.declaration.map(|span| [place(span.start), place(span.end)]);
            Some(Occurrence {
                line,
                columns: column..column + width,
                symbol: position_of(found.key)?,
                role: found.role,
                declaration,
            })
        };
        let mut occurrences: Vec<Occurrence> = scan.found.iter().filter_map(occurrence).collect();
        occurrences.sort_by_key(|one| (one.line, one.columns.start, one.symbol, one.role));
        occurrences.dedup_by_key(|one| (one.line, one.columns.start, one.symbol));
        IndexedFile { path: document.path.relative_to(root), occurrences }
    });
    CodeIndex { root: root.to_string(), files, symbols, possible_uses, files_outside_root: outside.len() }
}
