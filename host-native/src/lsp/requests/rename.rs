//! Renames.

use serde_json::{Value, json};
use sharpscope_core::analysis::Name;

use super::edits::{refuse, workspace_edit};
use super::{Answer, Question};
use crate::lsp::{Failure, parse};

fn renamable(question: &Question, params: Value) -> Result<Option<Name>, Failure> {
    let (file, offset) = question.place(params)?;
    Ok(question.analysis.name_at(&file, offset).filter(|name| name.is_known() || question.analysis.is_minor(name)))
}

pub fn prepare(question: &Question, params: Value) -> Answer {
    let Some(name) = renamable(question, params)? else { return Ok(Value::Null) };
    if question.analysis.definitions(&name).is_empty() && !question.analysis.is_minor(&name) {
        return refuse("it is not declared in the solution's sources".to_owned());
    }
    Ok(json!(question.translator.range(&name.location.file, &name.location.range)))
}

pub fn rename(question: &Question, params: Value) -> Answer {
    let new_name: String = parse(params["newName"].clone())?;
    let Some(name) = renamable(question, params)? else {
        return refuse("there is no name here whose meaning is known".to_owned());
    };
    workspace_edit(question, &question.analysis.rename(&name, &new_name)?)
}
