//! One function for each request.

pub mod actions;
mod edits;
mod navigation;
mod rename;
mod symbols;
mod typing;

use lsp_server::ErrorCode as Code;
use lsp_types::Position;
use lsp_types::request::{self, Request as _};
use serde::Deserialize;
use serde_json::{Value, json};
use sharpscope_core::analysis::{Analysis, Name, SourceFile};
use sharpscope_core::host_tools::FilePath;

use super::documents::{DocumentParams, Identifier};
use super::translator::Translator;
use super::{Failure, diagnostics, parse};

type Answer = Result<Value, Failure>;

pub fn handler(method: &str) -> Option<fn(&Question, Value) -> Answer> {
    Some(match method {
        request::GotoDefinition::METHOD => navigation::definition,
        request::GotoTypeDefinition::METHOD => navigation::type_definition,
        request::GotoImplementation::METHOD => navigation::implementation,
        request::References::METHOD => navigation::references,
        request::HoverRequest::METHOD => navigation::hover,
        request::DocumentSymbolRequest::METHOD => symbols::of_document,
        request::WorkspaceSymbolRequest::METHOD => symbols::of_workspace,
        request::CallHierarchyPrepare::METHOD => symbols::callables,
        request::CallHierarchyIncomingCalls::METHOD => symbols::incoming_calls,
        request::CallHierarchyOutgoingCalls::METHOD => symbols::outgoing_calls,
        request::TypeHierarchyPrepare::METHOD => symbols::types,
        request::TypeHierarchySupertypes::METHOD => symbols::supertypes,
        request::TypeHierarchySubtypes::METHOD => symbols::subtypes,
        request::PrepareRenameRequest::METHOD => rename::prepare,
        request::Rename::METHOD => rename::rename,
        request::CodeActionRequest::METHOD => actions::code_actions,
        request::CodeActionResolveRequest::METHOD => actions::resolve,
        request::Formatting::METHOD => actions::formatting,
        request::Completion::METHOD => typing::completion,
        request::SignatureHelpRequest::METHOD => typing::signature_help,
        request::DocumentDiagnosticRequest::METHOD => pull_diagnostics,
        _ => return None,
    })
}

/// The file and the line of a request that comes with each key, and so should not wait for a new snapshot.
pub fn typed_at(method: &str, params: &Value) -> Option<(FilePath, usize)> {
    if !matches!(method, request::Completion::METHOD | request::SignatureHelpRequest::METHOD) {
        return None;
    }
    let params = PositionParams::deserialize(params).ok()?;
    Some((params.text_document.path()?, params.position.line as usize))
}

pub struct Question<'a> {
    pub analysis: &'a Analysis<'a>,
    pub translator: Translator<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PositionParams {
    text_document: Identifier,
    position: Position,
}

fn path_of(document: &Identifier) -> Result<FilePath, Failure> {
    document.path().ok_or_else(|| Failure(Code::InvalidParams, format!("{} is not the URI of a file", document.uri)))
}

impl Question<'_> {
    fn file(&self, document: &Identifier) -> Result<SourceFile, Failure> {
        Ok(self.analysis.file(path_of(document)?.as_str())?)
    }

    fn place(&self, params: Value) -> Result<(SourceFile, u32), Failure> {
        let PositionParams { text_document, position } = parse(params)?;
        let file = match self.analysis.being_typed(&path_of(&text_document)?, position.line as usize) {
            Some(typed) => typed,
            None => self.file(&text_document)?,
        };
        let offset = self.translator.offset(&file, position);
        Ok((file, offset))
    }

    /// `None` where there is no name, or one whose meaning is not known.
    fn name(&self, params: Value) -> Result<Option<Name>, Failure> {
        let (file, offset) = self.place(params)?;
        Ok(self.analysis.name_at(&file, offset).filter(Name::is_known))
    }
}

fn pull_diagnostics(question: &Question, params: Value) -> Answer {
    let params: DocumentParams = parse(params)?;
    let items = diagnostics::of(question.analysis, &question.translator, &path_of(&params.text_document)?);
    Ok(json!({ "kind": "full", "items": items }))
}
