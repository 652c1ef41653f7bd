//! From a name to places, and what it means.

use lsp_types::{HoverContents, MarkupContent, MarkupKind};
use serde_json::{Value, json};
use sharpscope_core::analysis::{Hover, Location};
use sharpscope_core::host_tools::markdown;

use super::{Answer, Question};

fn locations(question: &Question, locations: &[Location]) -> Answer {
    Ok(locations.iter().map(|it| question.translator.location(it)).collect())
}

pub fn definition(question: &Question, params: Value) -> Answer {
    let Some(name) = question.name(params)? else { return Ok(Value::Null) };
    locations(question, &question.analysis.definitions(&name))
}

pub fn type_definition(question: &Question, params: Value) -> Answer {
    let Some(name) = question.name(params)? else { return Ok(Value::Null) };
    locations(question, &question.analysis.type_definitions(&name))
}

pub fn implementation(question: &Question, params: Value) -> Answer {
    let Some(name) = question.name(params)? else { return Ok(Value::Null) };
    locations(question, &question.analysis.implementations(&name))
}

pub fn references(question: &Question, params: Value) -> Answer {
    let wants_declarations = params["context"]["includeDeclaration"] == true;
    let Some(name) = question.name(params)? else { return Ok(Value::Null) };
    let mut found = if wants_declarations { question.analysis.definitions(&name) } else { Vec::new() };
    found.extend(question.analysis.references(&name)?);
    locations(question, &found)
}

pub fn hover(question: &Question, params: Value) -> Answer {
    let Some(name) = question.name(params)? else { return Ok(Value::Null) };
    let Some(Hover { signatures, language, paragraphs }) = question.analysis.hover(&name)? else {
        return Ok(Value::Null);
    };
    let code = signatures.join("\n");
    let (kind, blocks) = if question.translator.client.reads_markdown {
        let mut blocks = vec![markdown::code_block(language, &code)];
        blocks.extend(paragraphs.iter().map(|it| markdown::text(it)));
        (MarkupKind::Markdown, blocks)
    } else {
        (MarkupKind::PlainText, [vec![code], paragraphs].concat())
    };
    Ok(json!(lsp_types::Hover {
        contents: HoverContents::Markup(MarkupContent { kind, value: blocks.join("\n\n") }),
        range: Some(question.translator.range(&name.location.file, &name.location.range)),
    }))
}
