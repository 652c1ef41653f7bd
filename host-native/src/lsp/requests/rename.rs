//! The client applies the edits, so we write nothing.

use lsp_server::ErrorCode as Code;
use lsp_types::TextEdit;
use serde_json::{Map, Value, json};
use sharpscope_core::analysis::FileEdit;

use super::{Answer, Question};
use crate::lsp::{Failure, parse};

fn refuse(reason: String) -> Answer {
    Err(Failure(Code::RequestFailed, reason))
}

pub fn prepare(question: &Question, params: Value) -> Answer {
    let Some(name) = question.name(params)? else { return Ok(Value::Null) };
    if question.analysis.definitions(&name).is_empty() {
        return refuse("it is not declared in the solution's sources".to_owned());
    }
    Ok(json!(question.translator.range(&name.location.file, &name.location.range)))
}

pub fn rename(question: &Question, params: Value) -> Answer {
    let new_name: String = parse(params["newName"].clone())?;
    let Some(name) = question.name(params)? else {
        return refuse("there is no name here whose meaning is known".to_owned());
    };
    let translator = &question.translator;
    // By URI, with the version of each that is open.
    let mut changes = Vec::new();
    let mut moves = Vec::new();
    for FileEdit { file, edits, moves_to } in question.analysis.rename(&name, &new_name)? {
        let uri = translator.uri(&file.path);
        if let Some(destination) = moves_to {
            if !translator.client.moves_files {
                return refuse(format!("{} has to be renamed too, which this client cannot do", file.path.name()));
            }
            moves.push(json!({ "kind": "rename", "oldUri": uri, "newUri": translator.uri(&destination) }));
        }
        if edits.is_empty() {
            continue;
        }
        let open = translator.documents.all().get(&file.path);
        if open.is_some_and(|document| !document.reads_as(file.text())) {
            return refuse(format!("{} has changed on disk since the client read it; reload it", file.path.name()));
        }
        let edits = edits.into_iter().map(|(range, text)| TextEdit::new(translator.range(&file, &range), text));
        changes.push((uri, open.and_then(|document| document.version), json!(Vec::from_iter(edits))));
    }
    if moves.is_empty() {
        return Ok(json!({ "changes": Map::from_iter(changes.into_iter().map(|(uri, _, edits)| (uri, edits))) }));
    }
    let change = |(uri, version, edits)| json!({ "textDocument": { "uri": uri, "version": version }, "edits": edits });
    Ok(json!({ "documentChanges": Vec::from_iter(changes.into_iter().map(change).chain(moves)) }))
}
