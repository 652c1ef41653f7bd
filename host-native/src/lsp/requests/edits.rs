//! The client applies the edits, so we write nothing.

use lsp_server::ErrorCode as Code;
use lsp_types::TextEdit;
use serde_json::{Map, Value, json};
use sharpscope_core::analysis::FileEdit;

use super::{Answer, Question};
use crate::lsp::Failure;

pub fn refuse(reason: String) -> Answer {
    Err(Failure(Code::RequestFailed, reason))
}

pub fn text_edits(question: &Question, FileEdit { file, edits, .. }: &FileEdit) -> Answer {
    let translator = &question.translator;
    if translator.documents.all().get(&file.path).is_some_and(|document| !document.reads_as(file.text())) {
        return refuse(format!("{} has changed on disk since the client read it; reload it", file.path.name()));
    }
    let edits = edits.iter().map(|(range, text)| TextEdit::new(translator.range(file, range), text.clone()));
    Ok(json!(Vec::from_iter(edits)))
}

pub fn workspace_edit(question: &Question, files: &[FileEdit]) -> Answer {
    let translator = &question.translator;
    // By URI, with the version of each that is open.
    let mut changes = Vec::new();
    let mut moves = Vec::new();
    for edit in files {
        let path = &edit.file.path;
        let uri = translator.uri(path);
        if let Some(destination) = &edit.moves_to {
            if !translator.client.moves_files {
                return refuse(format!("{} has to be renamed too, which this client cannot do", path.name()));
            }
            moves.push(json!({ "kind": "rename", "oldUri": uri, "newUri": translator.uri(destination) }));
        }
        if !edit.edits.is_empty() {
            let version = translator.documents.all().get(path).and_then(|document| document.version);
            changes.push((uri, version, text_edits(question, edit)?));
        }
    }
    if moves.is_empty() {
        return Ok(json!({ "changes": Map::from_iter(changes.into_iter().map(|(uri, _, edits)| (uri, edits))) }));
    }
    let change = |(uri, version, edits): (_, _, Value)| json!({ "textDocument": { "uri": uri, "version": version }, "edits": edits });
    Ok(json!({ "documentChanges": Vec::from_iter(changes.into_iter().map(change).chain(moves)) }))
}
