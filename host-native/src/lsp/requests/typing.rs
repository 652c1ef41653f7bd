//! Help while typing.

use lsp_types::{
    CompletionItem, CompletionList, Documentation, ParameterInformation, ParameterLabel, SignatureHelp,
    SignatureInformation,
};
use serde_json::{Value, json};
use sharpscope_core::language_server::Overload;

use super::{Answer, Question};
use crate::lsp::kinds;

/// With more, the list says that it is incomplete, and the client asks again at the next letter.
const MOST_COMPLETIONS: usize = 200;

pub fn completion(question: &Question, params: Value) -> Answer {
    let (file, at) = question.place(params)?;
    let completions = question.analysis.completions(&file, at, MOST_COMPLETIONS + 1)?;
    let mut list = CompletionList { is_incomplete: completions.len() > MOST_COMPLETIONS, items: Vec::new() };
    for (rank, completion) in completions.into_iter().take(MOST_COMPLETIONS).enumerate() {
        list.items.push(CompletionItem {
            label: completion.name,
            kind: Some(kinds::of_completion(&completion.kind)),
            detail: completion.full_name,
            sort_text: Some(format!("{rank:03}")),
            ..CompletionItem::default()
        });
    }
    Ok(json!(list))
}

pub fn signature_help(question: &Question, params: Value) -> Answer {
    let (file, at) = question.place(params)?;
    let overloads = question.analysis.overloads(&file, at)?;
    let best = overloads.iter().position(|it| it.fits_best).unwrap_or(0);
    let signatures = Vec::from_iter(overloads.into_iter().map(signature));
    let Some(active_parameter) = signatures.get(best).map(|it| it.active_parameter) else { return Ok(Value::Null) };
    Ok(json!(SignatureHelp { signatures, active_signature: Some(best as u32), active_parameter }))
}

fn signature(overload: Overload) -> SignatureInformation {
    let active = overload.parameters.iter().position(|it| Some(it) == overload.parameter.as_ref());
    let parameter = |label| ParameterInformation { label: ParameterLabel::Simple(label), documentation: None };
    SignatureInformation {
        label: overload.signature,
        documentation: Some(overload.documentation).filter(|text| !text.is_empty()).map(Documentation::String),
        parameters: Some(overload.parameters.into_iter().map(parameter).collect()),
        active_parameter: active.map(|at| at as u32),
    }
}
