//! What the client says of itself in `initialize`, and what we offer in return.
//!
//! The parameters are read field by field: a strict reading would refuse a client for a mistake in one that we never use.

use std::path::Path;

use lsp_types::{
    CallHierarchyServerCapability, CompletionOptions, DiagnosticOptions, DiagnosticServerCapabilities, OneOf,
    PositionEncodingKind, RenameOptions, ServerCapabilities, SignatureHelpOptions, TextDocumentSyncKind,
    TextDocumentSyncOptions,
};
use serde_json::{Value, json};
use sharpscope_core::host_tools::FilePath;

use crate::disk;
use crate::line_index::Encoding;

pub struct Client {
    pub roots: Vec<Root>,
    pub encoding: Encoding,
    pub reads_markdown: bool,
    pub nests_symbols: bool,
    pub pulls_diagnostics: bool,
    /// It pulls them again when it is asked to.
    pub refreshes_diagnostics: bool,
    pub moves_files: bool,
    /// It asks for the edit of a code action once that is chosen.
    pub resolves_actions: bool,
}

pub struct Root {
    /// As the client spells it, perhaps through a link.
    pub given: FilePath,
    pub real: FilePath,
}

impl Client {
    pub fn read(params: &Value) -> Client {
        let capability = |path: &str| params["capabilities"].pointer(path).unwrap_or(&Value::Null);
        let lists = |path: &str, word: &str| capability(path).as_array().is_some_and(|it| it.contains(&word.into()));
        // The client lists first the one that it prefers.
        let encodings = capability("/general/positionEncodings").as_array().into_iter().flatten();
        let encoding = encodings.filter_map(Value::as_str).find(|name| matches!(*name, "utf-8" | "utf-16"));
        Client {
            roots: roots(params),
            encoding: if encoding == Some("utf-8") { Encoding::Utf8 } else { Encoding::Utf16 },
            reads_markdown: lists("/textDocument/hover/contentFormat", "markdown"),
            nests_symbols: capability("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") == true,
            pulls_diagnostics: capability("/textDocument/diagnostic").is_object(),
            refreshes_diagnostics: capability("/workspace/diagnostics/refreshSupport") == true,
            moves_files: lists("/workspace/workspaceEdit/resourceOperations", "rename"),
            resolves_actions: lists("/textDocument/codeAction/resolveSupport/properties", "edit"),
        }
    }

    pub fn offer(&self, is_trusted: bool) -> Value {
        let letters = |letters: &str| Some(letters.chars().map(String::from).collect());
        let synchronization = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(true.into()),
            ..Default::default()
        };
        let diagnostics = DiagnosticOptions { inter_file_dependencies: true, ..Default::default() };
        let mut offer = json!(ServerCapabilities {
            position_encoding: Some(match self.encoding {
                Encoding::Utf8 => PositionEncodingKind::UTF8,
                Encoding::Utf16 => PositionEncodingKind::UTF16,
            }),
            text_document_sync: Some(synchronization.into()),
            definition_provider: Some(OneOf::Left(true)),
            type_definition_provider: Some(true.into()),
            implementation_provider: Some(true.into()),
            references_provider: Some(OneOf::Left(true)),
            hover_provider: Some(true.into()),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            call_hierarchy_provider: Some(CallHierarchyServerCapability::Simple(true)),
            rename_provider: Some(OneOf::Right(RenameOptions {
                prepare_provider: Some(true),
                work_done_progress_options: Default::default(),
            })),
            completion_provider: Some(CompletionOptions { trigger_characters: letters("."), ..Default::default() }),
            signature_help_provider: Some(SignatureHelpOptions {
                trigger_characters: letters("(,"),
                ..Default::default()
            }),
            document_formatting_provider: is_trusted.then_some(OneOf::Left(true)),
            diagnostic_provider: Some(DiagnosticServerCapabilities::Options(diagnostics)),
            ..Default::default()
        });
        offer["codeActionProvider"] =
            json!({ "codeActionKinds": super::requests::actions::KINDS, "resolveProvider": true });
        // lsp-types has no field for it.
        offer["typeHierarchyProvider"] = true.into();
        offer
    }
}

fn roots(params: &Value) -> Vec<Root> {
    let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
    let mut given = Vec::from_iter(folders.filter_map(|uri| disk::path_of_uri(uri.as_str()?)));
    if given.is_empty() {
        let by_uri = params["rootUri"].as_str().and_then(disk::path_of_uri);
        given.extend(by_uri.or(params["rootPath"].as_str().map(FilePath::new)));
    }
    given.into_iter().map(|given| Root { real: real_path(&given), given }).collect()
}

/// `core` knows a file by the path in which links are resolved. An editor's file may not exist yet.
pub fn real_path(path: &FilePath) -> FilePath {
    match (disk::real_path(Path::new(&path.to_native())), path.parent()) {
        (Ok(real), _) => FilePath::new(&real.to_string_lossy()),
        (Err(_), Some(folder)) => real_path(&folder).child(path.name()),
        (Err(_), None) => path.clone(),
    }
}
