//! Encodes an index as SCIP.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use protobuf::{CodedOutputStream, Message};
use scip::types::symbol_information::Kind;
use scip::types::{self as proto, PositionEncoding, SymbolRole, TextEncoding};
use sharpscope_core::host_tools::FilePath;
use sharpscope_core::{CodeIndex, IndexedFile, IndexedKind, IndexedSymbol, Occurrence, OccurrenceRole};
use tempfile::NamedTempFile;

const CSHARP: &str = "CSharp";

/// A file that takes the place of its target only once it is complete.
pub struct ScipFile {
    draft: NamedTempFile,
    target: PathBuf,
}

impl ScipFile {
    pub fn create(target: &Path) -> io::Result<ScipFile> {
        // A link is written through, and a device or a folder is never replaced.
        let target = crate::disk::real_path(target).or_else(|_| std::path::absolute(target))?;
        if target.exists() && !target.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        // Unlike the default for temporary files, this gives the permissions of any new file.
        let draft = tempfile::Builder::new()
            .prefix(".sharpscope-")
            .make_in(target.parent().unwrap_or(&target), |path| std::fs::File::create_new(path))?;
        Ok(ScipFile { draft, target })
    }

    /// Messages in a row decode as one, so only one document is held in encoded form at a time.
    pub fn write(mut self, index: &CodeIndex) -> io::Result<()> {
        let head = proto::Index { metadata: Some(metadata(index)).into(), ..Default::default() };
        let documents = index
            .files
            .iter()
            .map(|file| proto::Index { documents: vec![document(index, file)], ..Default::default() });
        let external =
            index.symbols.iter().filter(|symbol| symbol.is_external).map(|symbol| information(index, symbol, CSHARP));
        let tail = proto::Index { external_symbols: external.collect(), ..Default::default() };
        let mut stream = CodedOutputStream::new(&mut self.draft);
        std::iter::once(head).chain(documents).chain([tail]).try_for_each(|piece| piece.write_to(&mut stream))?;
        stream.flush()?;
        drop(stream);
        self.draft.as_file().sync_all()?;
        self.draft.persist(&self.target).map(drop).map_err(|failure| failure.error)
    }
}

fn metadata(index: &CodeIndex) -> proto::Metadata {
    let (name, version) = ("sharpscope".to_owned(), env!("CARGO_PKG_VERSION").to_owned());
    proto::Metadata {
        tool_info: Some(proto::ToolInfo { name, version, ..Default::default() }).into(),
        project_root: FilePath::verbatim(&index.root).to_uri(),
        text_document_encoding: TextEncoding::UTF8.into(),
        ..Default::default()
    }
}

fn document(index: &CodeIndex, file: &IndexedFile) -> proto::Document {
    let definitions = file.occurrences.iter().filter(|one| one.role == OccurrenceRole::Definition);
    let language = file.language();
    let defined: BTreeSet<usize> = definitions.map(|one| one.symbol).collect();
    proto::Document {
        language: language.to_owned(),
        relative_path: file.path.clone(),
        occurrences: file.occurrences.iter().map(|one| occurrence(index, one)).collect(),
        symbols: defined.into_iter().map(|at| information(index, &index.symbols[at], language)).collect(),
        position_encoding: PositionEncoding::UTF16CodeUnitOffsetFromLineStart.into(),
        ..Default::default()
    }
}

/// Ranges are lists of numbers, the form that readers of every age understand.
fn occurrence(index: &CodeIndex, one: &Occurrence) -> proto::Occurrence {
    let range = |[start, end]: [(u32, u32); 2]| {
        let numbers = [Some(start.0), Some(start.1), (end.0 != start.0).then_some(end.0), Some(end.1)];
        numbers.into_iter().flatten().map(|number| number as i32).collect()
    };
    let role = match one.role {
        OccurrenceRole::Definition => SymbolRole::Definition,
        OccurrenceRole::Write => SymbolRole::WriteAccess,
        OccurrenceRole::Read => SymbolRole::ReadAccess,
        OccurrenceRole::Mention => SymbolRole::UnspecifiedSymbolRole,
    };
    proto::Occurrence {
        range: range([(one.line, one.columns.start), (one.line, one.columns.end)]),
        symbol: index.symbols[one.symbol].id.clone(),
        symbol_roles: role as i32,
        enclosing_range: one.declaration.map(range).unwrap_or_default(),
        ..Default::default()
    }
}

fn information(index: &CodeIndex, symbol: &IndexedSymbol, language: &str) -> proto::SymbolInformation {
    let relationship = |&base: &usize| proto::Relationship {
        symbol: index.symbols[base].id.clone(),
        is_implementation: true,
        // A call of a base member may run this one, but a mention of a base type is no use of this one.
        is_reference: !matches!(symbol.kind, IndexedKind::Class | IndexedKind::Struct | IndexedKind::Interface),
        ..Default::default()
    };
    let signature = (!symbol.signature.is_empty()).then(|| proto::Signature {
        language: language.to_owned(),
        text: symbol.signature.clone(),
        ..Default::default()
    });
    let markdown = (!symbol.documentation.is_empty()).then(|| format!("````xml\n{}\n````", symbol.documentation));
    proto::SymbolInformation {
        symbol: symbol.id.clone(),
        display_name: symbol.name.clone(),
        kind: kind(symbol.kind).into(),
        signature_documentation: signature.into(),
        documentation: markdown.into_iter().collect(),
        relationships: symbol.bases.iter().map(relationship).collect(),
        ..Default::default()
    }
}

fn kind(kind: IndexedKind) -> Kind {
    match kind {
        IndexedKind::Namespace => Kind::Namespace,
        IndexedKind::Class => Kind::Class,
        IndexedKind::Struct => Kind::Struct,
        IndexedKind::Interface => Kind::Interface,
        IndexedKind::Enum => Kind::Enum,
        IndexedKind::Delegate => Kind::Delegate,
        IndexedKind::EnumMember => Kind::EnumMember,
        IndexedKind::Constant => Kind::Constant,
        IndexedKind::Field => Kind::Field,
        IndexedKind::Property => Kind::Property,
        IndexedKind::Event => Kind::Event,
        IndexedKind::Constructor => Kind::Constructor,
        IndexedKind::Method => Kind::Method,
        IndexedKind::Operator => Kind::Operator,
        IndexedKind::Parameter => Kind::Parameter,
        IndexedKind::Local => Kind::Variable,
    }
}
