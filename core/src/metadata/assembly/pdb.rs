//! Reads what a portable PDB records of its compilation: each source's checksum, the text of those that it embeds, the
//! preprocessor symbols and the references. The compiler embeds every file that a source generator made.
//!
//! The format is ECMA-335 metadata with eight further tables, as dotnet/runtime's `PortablePdb-Metadata.md` lays down.

mod compiled;
mod lines;
mod source_link;

use miniz_oxide::inflate::decompress_to_vec_with_limit;

pub use self::compiled::CompiledCode;
pub use self::lines::Lines;
use super::container::{self, Image};
use super::cursor::Cursor;
use super::schema::{Column, TYPE_DEF_METHODS, Table};
use super::shape::TypeShapes;
use super::tables::{Tables, Token};
use crate::base::{HashMap, HashSet, limits};

pub type Guid = [u8; 16];
pub type Sha256 = [u8; 32];

const MODULE_ID: Column = Column(Table::Module, 2);
const DOCUMENT_NAME: Column = Column(Table::Document, 0);
const DOCUMENT_HASH_KIND: Column = Column(Table::Document, 1);
const DOCUMENT_HASH: Column = Column(Table::Document, 2);
const METHOD_DOCUMENT: Column = Column(Table::MethodDebugInformation, 0);
const METHOD_SEQUENCE_POINTS: Column = Column(Table::MethodDebugInformation, 1);
const RECORD_PARENT: Column = Column(Table::CustomDebugInformation, 0);
const RECORD_KIND: Column = Column(Table::CustomDebugInformation, 1);
const RECORD_VALUE: Column = Column(Table::CustomDebugInformation, 2);

pub const SHA_256: Guid = guid(0x8829D00F_11B8_4213_878B_770E8597AC16);
pub const EMBEDDED_SOURCE: Guid = guid(0x0E8A571B_6926_466E_B4AD_8AB04611F5FE);
pub const COMPILATION_OPTIONS: Guid = guid(0xB5FEEC05_8CD0_4A83_96DA_466284BB4BD8);
const REFERENCES: Guid = guid(0x7E4D4708_096E_4C5C_AEDA_CB10BA6A740D);
const TYPE_DOCUMENTS: Guid = guid(0x932E74BC_DBA9_4478_8D46_0F32A7BAB3D3);

const DEBUG_DIRECTORY: usize = 6;
const DEBUG_ENTRY_BYTES: usize = 28;
const CODE_VIEW_ENTRY: u32 = 2;
const EMBEDDED_PDB_ENTRY: u32 = 17;

/// The first three groups are stored with their low bytes first.
const fn guid(written: u128) -> Guid {
    let b = written.to_be_bytes();
    [b[3], b[2], b[1], b[0], b[5], b[4], b[7], b[6], b[8], b[9], b[10], b[11], b[12], b[13], b[14], b[15]]
}

pub struct Pdb {
    tables: Tables,
    id: Guid,
    /// In the order of their rows.
    pub documents: Vec<PdbDocument>,
    /// `None` if a compiler too old to record them wrote it.
    pub defines: Option<Vec<String>>,
    pub references: Vec<PdbReference>,
}

#[derive(Clone)]
pub struct PdbDocument {
    /// As the compiler was told to write it down, with `/` separators. It may be mapped, or of another machine.
    pub path: String,
    pub checksum: Checksum,
    /// The row of the record that embeds its text.
    embedded: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Checksum {
    Sha256(Sha256),
    OtherAlgorithm,
    /// Only a `#line` directive names the document.
    Absent,
}

pub struct PdbReference {
    pub file_name: String,
    pub module_id: Guid,
}

impl PdbDocument {
    pub fn is_embedded(&self) -> bool {
        self.embedded.is_some()
    }
}

const DAMAGED: &str = "it is truncated or damaged";

fn over_limit() -> String {
    format!("it holds more than the limit of {} MiB", limits::PDB_BYTES >> 20)
}

impl Pdb {
    /// The error says what is wrong with the file.
    pub fn read(bytes: &[u8]) -> Result<Pdb, String> {
        if bytes.starts_with(b"Microsoft C/C++") {
            return Err("it is a Windows PDB; set DebugType to portable".to_owned());
        }
        let streams = container::streams(bytes).ok_or(DAMAGED)?;
        let id = Cursor(&bytes[streams.pdb]).array().ok_or(DAMAGED)?;
        let tables = Tables::read(bytes).ok_or(DAMAGED)?;

        let mut embedded = HashMap::default();
        let mut options = None;
        let mut references = None;
        for row in tables.rows(Table::CustomDebugInformation) {
            match (tables.token(RECORD_PARENT, row), tables.guid(RECORD_KIND, row)) {
                (Token(Table::Document, document), Some(EMBEDDED_SOURCE)) => drop(embedded.insert(document, row)),
                (Token(Table::Module, _), Some(COMPILATION_OPTIONS)) => options = Some(tables.blob(RECORD_VALUE, row)),
                (Token(Table::Module, _), Some(REFERENCES)) => references = Some(tables.blob(RECORD_VALUE, row)),
                _ => {}
            }
        }
        let defines = options.map(read_defines);
        let references = read_references(references.unwrap_or_default()).ok_or(DAMAGED)?;

        // Names share their parts, so the size of the file does not bound theirs.
        let mut budget = limits::PDB_BYTES;
        let mut documents = Vec::new();
        for row in tables.rows(Table::Document) {
            let path = read_path(&tables, row, &mut budget)?;
            let hash = tables.blob(DOCUMENT_HASH, row).0;
            let checksum = match (tables.guid(DOCUMENT_HASH_KIND, row), Sha256::try_from(hash)) {
                (Some(SHA_256), Ok(hash)) => Checksum::Sha256(hash),
                _ if hash.is_empty() => Checksum::Absent,
                _ => Checksum::OtherAlgorithm,
            };
            documents.push(PdbDocument { path, checksum, embedded: embedded.get(&row).copied() });
        }
        Ok(Pdb { tables, id, documents, defines, references })
    }

    /// The one that `DebugType=embedded` puts into an assembly, if it has one.
    pub fn read_embedded(assembly: &[u8]) -> Result<Option<Pdb>, String> {
        container::metadata(assembly).ok_or(DAMAGED)?;
        let Some(entry) = debug_entry(assembly, EMBEDDED_PDB_ENTRY) else { return Ok(None) };
        let mut entry = Cursor(entry.strip_prefix(b"MPDB").ok_or(DAMAGED)?);
        let size = entry.u32().ok_or(DAMAGED)?;
        Pdb::read(&inflate(entry.0, size, &mut { limits::PDB_BYTES })?).map(Some)
    }

    /// The bytes of an embedded document, which are taken off `budget`.
    pub fn source(&self, document: &PdbDocument, budget: &mut usize) -> Result<Vec<u8>, String> {
        let mut value = self.tables.blob(RECORD_VALUE, document.embedded.ok_or(DAMAGED)?);
        match value.u32().ok_or(DAMAGED)? {
            0 => {
                *budget = budget.checked_sub(value.0.len()).ok_or_else(over_limit)?;
                Ok(value.0.to_vec())
            }
            size => inflate(value.0, size, budget),
        }
    }

    /// Whether the same build wrote both.
    pub fn is_of(&self, assembly: &[u8]) -> bool {
        debug_entry(assembly, CODE_VIEW_ENTRY).and_then(|entry| entry.get(4..20)) == Some(&self.id[..])
    }

    /// The types that had a part in one of the documents, which go by their positions. A PDB holds no
    /// names of types, so this needs its assembly. `None` if that is damaged, or of another build.
    pub fn types_declared_in(&self, assembly: &[u8], is_wanted: impl Fn(usize) -> bool) -> Option<TypeShapes> {
        if !self.is_of(assembly) {
            return None;
        }
        let types = Tables::read(container::metadata(assembly)?)?;
        let is_wanted_row =
            |row: u32| (1..=self.documents.len()).contains(&(row as usize)) && is_wanted(row as usize - 1);
        let mut rows = HashSet::default();
        for method in self.tables.rows(Table::MethodDebugInformation) {
            if self.first_document_of(method).is_some_and(is_wanted_row) {
                rows.insert(types.list_owner(TYPE_DEF_METHODS, method));
            }
        }
        for record in self.tables.rows(Table::CustomDebugInformation) {
            if let Token(Table::TypeDef, row) = self.tables.token(RECORD_PARENT, record)
                && self.parts_without_code(record).any(is_wanted_row)
            {
                rows.insert(row);
            }
        }
        types.shapes(rows.into_iter())
    }

    /// The rows of the documents that a type's record lists, if it is a record of that kind.
    fn parts_without_code(&self, record: u32) -> impl Iterator<Item = u32> {
        let is_list = self.tables.guid(RECORD_KIND, record) == Some(TYPE_DOCUMENTS);
        let mut documents = if is_list { self.tables.blob(RECORD_VALUE, record) } else { Cursor::default() };
        std::iter::from_fn(move || documents.compressed()).take(limits::METADATA_LIST)
    }

    fn first_document_of(&self, method: u32) -> Option<u32> {
        match self.tables.get(METHOD_DOCUMENT, method) {
            // It spans several, as a constructor with the initializers of other parts does.
            0 => {
                let mut points = self.tables.blob(METHOD_SEQUENCE_POINTS, method);
                let _locals = points.compressed()?;
                points.compressed()
            }
            document => Some(document),
        }
    }
}

/// What tells one build of an assembly from another, and what a PDB records of each reference.
pub fn module_id(assembly: &[u8]) -> Option<Guid> {
    Tables::read(container::metadata(assembly)?)?.guid(MODULE_ID, 1)
}

fn debug_entry(assembly: &[u8], kind: u32) -> Option<&[u8]> {
    let mut entries = Image::read(assembly)?.directory(DEBUG_DIRECTORY)?.chunks_exact(DEBUG_ENTRY_BYTES);
    let mut entry = Cursor::at(entries.find(|entry| Cursor::at(entry, 12).u32() == Some(kind))?, 16);
    let size = entry.u32()?;
    let _address = entry.u32()?;
    Cursor::at(assembly, entry.u32()? as usize).take(size as usize)
}

fn inflate(deflated: &[u8], size: u32, budget: &mut usize) -> Result<Vec<u8>, String> {
    let size = size as usize;
    *budget = budget.checked_sub(size).ok_or_else(over_limit)?;
    match decompress_to_vec_with_limit(deflated, size) {
        Ok(bytes) if bytes.len() == size => Ok(bytes),
        _ => Err(DAMAGED.to_owned()),
    }
}

/// A separator, then the places of the parts that it joins.
fn read_path(tables: &Tables, row: u32, budget: &mut usize) -> Result<String, String> {
    let mut name = tables.blob(DOCUMENT_NAME, row);
    let separator = name.u8().ok_or(DAMAGED)?;
    let mut path = Vec::new();
    let mut is_first = true;
    while let Some(offset) = name.compressed() {
        let part = tables.blob_at(offset).0;
        *budget = budget.checked_sub(part.len() + 1).ok_or_else(over_limit)?;
        if !is_first && separator != 0 {
            path.push(separator);
        }
        path.extend(part);
        is_first = false;
    }
    Ok(String::from_utf8_lossy(&path).replace('\\', "/"))
}

fn terminated<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    let text = cursor.take(memchr::memchr(0, cursor.0)?)?;
    cursor.u8()?;
    str::from_utf8(text).ok()
}

fn read_defines(mut options: Cursor) -> Vec<String> {
    while let Some((name, value)) = terminated(&mut options).zip(terminated(&mut options)) {
        if name == "define" {
            return value.split(',').map(str::to_owned).collect();
        }
    }
    Vec::new()
}

fn read_references(mut list: Cursor) -> Option<Vec<PdbReference>> {
    let mut references = Vec::new();
    while !list.0.is_empty() {
        let file_name = terminated(&mut list)?.to_owned();
        let _aliases = terminated(&mut list)?;
        let _kind_time_and_size = list.take(9)?;
        references.push(PdbReference { file_name, module_id: list.array()? });
    }
    Some(references)
}
