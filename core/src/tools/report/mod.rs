//! The output of `sharpscope check`, `lint` and `review`: a tool's answer, asked for with the undeclared `format`.

mod sarif;

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use super::registry::Tool;
use super::render::{Answer, Output};
use crate::error::Error;
use crate::workspace::View;

#[derive(Clone, Copy)]
pub enum Format {
    Text,
    Markdown,
    Json,
    Sarif,
}

/// A host prints the text, and exits with 1 unless it has passed.
#[derive(Serialize)]
struct Report {
    text: String,
    passed: bool,
}

impl Output for Report {
    fn blocks(&self) -> Vec<String> {
        vec![self.text.clone()]
    }
}

/// The format that a call asks for, and its other arguments.
pub fn split_format<'a>(tool: &Tool, given: &'a Value) -> Result<(Option<Format>, Cow<'a, Value>), Error> {
    let Some(name) = given.get("format").filter(|_| tool.reports.is_some()) else {
        return Ok((None, Cow::Borrowed(given)));
    };
    let format = match name.as_str() {
        Some("text") => Format::Text,
        Some("markdown") => Format::Markdown,
        Some("json") => Format::Json,
        Some("sarif") => Format::Sarif,
        _ => return Err(Error::invalid(format!("format {name} is not known"), "use text, json or sarif")),
    };
    let mut others = given.clone();
    others.as_object_mut().and_then(|arguments| arguments.remove("format"));
    Ok((Some(format), Cow::Owned(others)))
}

pub fn render(answer: Answer, format: Option<Format>, view: &View) -> Answer {
    let Some((format, findings)) = format.zip(answer.findings()) else { return answer };
    let text = match format {
        Format::Text => answer.blocks().join("\n"),
        Format::Markdown => answer.markdown().unwrap_or_else(|| answer.blocks().join("\n")),
        Format::Json => format!("{:#}", answer.to_json()),
        Format::Sarif => format!("{:#}", sarif::log(findings, &answer.remarks(), view)),
    };
    Answer::new(Report { text, passed: answer.has_passed() })
}
