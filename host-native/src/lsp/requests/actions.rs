//! Code actions and formatting.
//!
//! An editor asks for actions at every move of the cursor. So those for the whole file, which are slow, get their edits
//! only when the client resolves them, or asks for their kind by name.

use lsp_server::ErrorCode as Code;
use serde::Deserialize;
use serde_json::{Value, json};
use sharpscope_core::analysis::{CodeAction, SourceFile};
use sharpscope_core::compiler::Fixers;

use super::edits::{text_edits, workspace_edit};
use super::{Answer, Question};
use crate::lsp::documents::{DocumentParams, Identifier};
use crate::lsp::{Failure, parse};

const QUICK_FIX: &str = "quickfix";
const REFACTOR: &str = "refactor";
const FIX_ALL: &str = "source.fixAll";
/// Not under `source.fixAll`, which editors run on saving.
const SDK_FIXES: &str = "source.dotnetFormat";

pub const KINDS: [&str; 4] = [QUICK_FIX, REFACTOR, FIX_ALL, SDK_FIXES];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    text_document: Identifier,
    range: lsp_types::Range,
    #[serde(default)]
    context: Value,
}

impl Params {
    /// Kinds form a hierarchy: `source` stands for `source.fixAll` too.
    fn names(&self, kind: &str) -> bool {
        let mut named = self.context["only"].as_array().into_iter().flatten().filter_map(Value::as_str);
        named.any(|it| kind.strip_prefix(it).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
    }

    fn allows(&self, kind: &str) -> bool {
        self.context["only"].as_array().is_none_or(Vec::is_empty) || self.names(kind)
    }
}

pub fn code_actions(question: &Question, params: Value) -> Answer {
    let params: Params = parse(params)?;
    let (analysis, translator) = (question.analysis, &question.translator);
    let file = question.file(&params.text_document)?;
    let mut offers = Vec::new();
    if !analysis.has_code_actions(&file) {
        return Ok(offers.into());
    }
    if params.allows(QUICK_FIX) || params.allows(REFACTOR) {
        let range = translator.offset(&file, params.range.start)..translator.offset(&file, params.range.end);
        let actions = analysis.code_actions(&file, range)?;
        for (index, action) in actions.iter().enumerate() {
            let kind = if action.fixes.is_some() { QUICK_FIX } else { REFACTOR };
            if !params.allows(kind) {
                continue;
            }
            let is_best = !actions[..index].iter().any(|it| (it.at, it.fixes) == (action.at, action.fixes));
            offers.push(json!({
                "title": action.title,
                "kind": kind,
                "isPreferred": kind == QUICK_FIX && is_best && !action.adds_errors,
                "diagnostics": mended_by(question, &file, &params, action),
                "edit": workspace_edit(question, &action.edits)?,
            }));
        }
    }
    let mut of_file = vec![(FIX_ALL, "fix all in this file")];
    if analysis.can_format() {
        of_file.push((SDK_FIXES, "apply the fixes of dotnet format"));
    }
    for (kind, title) in of_file {
        let offer =
            json!({ "title": title, "kind": kind, "data": { "textDocument": { "uri": params.text_document.uri } } });
        if translator.client.resolves_actions && params.allows(kind) {
            offers.push(offer);
        } else if params.names(kind) {
            offers.push(resolve(question, offer)?);
        }
    }
    Ok(offers.into())
}

/// Those of the diagnostics that the client sent.
fn mended_by<'p>(question: &Question, file: &SourceFile, params: &'p Params, action: &CodeAction) -> Vec<&'p Value> {
    let start = json!(question.translator.range(file, &(action.at..action.at)).start);
    let sent = params.context["diagnostics"].as_array().into_iter().flatten();
    sent.filter(|it| action.fixes.is_some_and(|id| it["code"] == id) && it["range"]["start"] == start).collect()
}

pub fn resolve(question: &Question, mut action: Value) -> Answer {
    if action["edit"].is_object() {
        return Ok(action);
    }
    let data: DocumentParams = parse(action["data"].clone())?;
    let file = question.file(&data.text_document)?;
    let edits = match action["kind"].as_str() {
        Some(FIX_ALL) => question.analysis.fix_all(&file)?,
        Some(SDK_FIXES) => question.analysis.format(&file, Fixers::All)?,
        _ => return Err(Failure(Code::InvalidParams, "this is not an action that the server offered".to_owned())),
    };
    action["edit"] = workspace_edit(question, &edits)?;
    Ok(action)
}

/// `.editorconfig` decides, and not the options of the request.
pub fn formatting(question: &Question, params: Value) -> Answer {
    let params: DocumentParams = parse(params)?;
    match question.analysis.format(&question.file(&params.text_document)?, Fixers::Whitespace)?.first() {
        Some(edit) => text_edits(question, edit),
        None => Ok(Value::Null),
    }
}
