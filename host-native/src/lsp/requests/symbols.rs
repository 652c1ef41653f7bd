//! Lists and trees of declarations.

use std::iter::Peekable;

use serde_json::{Value, json};
use sharpscope_core::analysis::{Calls, Item, Name};

use super::{Answer, Question};
use crate::lsp::documents::DocumentParams;
use crate::lsp::{Failure, parse};

const MOST_WORKSPACE_SYMBOLS: usize = 200;

pub fn of_document(question: &Question, params: Value) -> Answer {
    let params: DocumentParams = parse(params)?;
    let declarations = question.analysis.declarations_in(&question.file(&params.text_document)?);
    if !question.translator.client.nests_symbols {
        return Ok(declarations.iter().map(|(_, item)| question.translator.symbol_information(item)).collect());
    }
    Ok(deeper_than(0, &mut declarations.iter().peekable(), question).into())
}

fn deeper_than<'a>(
    depth: usize,
    declarations: &mut Peekable<impl Iterator<Item = &'a (usize, Item)>>,
    question: &Question,
) -> Vec<Value> {
    let mut symbols = Vec::new();
    while let Some((own_depth, item)) = declarations.next_if(|(own_depth, _)| *own_depth > depth) {
        let mut symbol = question.translator.symbol(item);
        symbol["children"] = deeper_than(*own_depth, declarations, question).into();
        symbols.push(symbol);
    }
    symbols
}

pub fn of_workspace(question: &Question, params: Value) -> Answer {
    let found = question.analysis.search(params["query"].as_str().unwrap_or_default(), MOST_WORKSPACE_SYMBOLS);
    Ok(found.iter().map(|item| question.translator.symbol_information(item)).collect())
}

fn items(question: &Question, items: &[Item]) -> Answer {
    Ok(items.iter().map(|item| question.translator.hierarchy_item(item)).collect())
}

/// An item that the client sends back is found again by the place of its name.
fn name_of_item(question: &Question, params: &Value) -> Result<Option<Name>, Failure> {
    let item = &params["item"];
    question.name(json!({ "textDocument": { "uri": item["uri"] }, "position": item["selectionRange"]["start"] }))
}

/// `side` is `from` or `to`.
fn calls(question: &Question, side: &str, calls: &[Calls]) -> Answer {
    let translator = &question.translator;
    let call = |Calls { other, places }: &Calls| {
        let ranges = Vec::from_iter(places.iter().map(|place| translator.range(&place.file, &place.range)));
        json!({ side: translator.hierarchy_item(other), "fromRanges": ranges })
    };
    Ok(calls.iter().map(call).collect())
}

pub fn callables(question: &Question, params: Value) -> Answer {
    let Some(name) = question.name(params)? else { return Ok(Value::Null) };
    items(question, &question.analysis.callables(&name))
}

pub fn incoming_calls(question: &Question, params: Value) -> Answer {
    let Some(name) = name_of_item(question, &params)? else { return Ok(Value::Null) };
    calls(question, "from", &question.analysis.calls_to(&name))
}

pub fn outgoing_calls(question: &Question, params: Value) -> Answer {
    let Some(name) = name_of_item(question, &params)? else { return Ok(Value::Null) };
    calls(question, "to", &question.analysis.calls_from(&name))
}

pub fn types(question: &Question, params: Value) -> Answer {
    let Some(name) = question.name(params)? else { return Ok(Value::Null) };
    items(question, &question.analysis.types(&name))
}

pub fn supertypes(question: &Question, params: Value) -> Answer {
    let Some(name) = name_of_item(question, &params)? else { return Ok(Value::Null) };
    items(question, &question.analysis.supertypes(&name))
}

pub fn subtypes(question: &Question, params: Value) -> Answer {
    let Some(name) = name_of_item(question, &params)? else { return Ok(Value::Null) };
    items(question, &question.analysis.subtypes(&name))
}
