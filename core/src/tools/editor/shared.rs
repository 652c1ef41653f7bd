//! The arguments that name a file and a place in it, and the header of a diff.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::{Error, ErrorCode, Halt};
use crate::ide::consult::{is_served, no_server, served};
use crate::ide::editor::{Cursor, ServedFile};
use crate::ide::position::{compiling, documents_at};
use crate::model::index::{Document, DocumentId};
use crate::tools::call::Context;
use crate::tools::consult;

#[derive(Deserialize, JsonSchema)]
pub struct CursorArguments {
    /// A C#, Razor or F# file.
    pub path: String,
    /// From 1.
    line: usize,
    /// From 1; the cursor stands before it.
    column: usize,
    /// Text to suppose typed at the position first, such as "order.".
    typed: Option<String>,
}

impl CursorArguments {
    pub fn cursor_in(&self, file: &Document) -> Result<Cursor<'_>, Error> {
        Ok(Cursor { at: offset(file, self.line, Some(self.column))?, typed: self.typed.as_deref().unwrap_or("") })
    }

    /// `None` unless our own binder answers for the file.
    pub fn in_own_file(&self, context: &mut Context) -> Result<Option<(DocumentId, Cursor<'_>)>, Halt> {
        let model = context.model();
        let documents = documents_at(model, &context.find_path("path", &self.path)?.path);
        let Some(first) = documents.first().map(|&id| model.document(id)) else { return Ok(None) };
        if is_served(first) || first.summary.frontend.completing().is_none() {
            return Ok(None);
        }
        let cursor = self.cursor_in(first)?;
        Ok(compiling(model, &documents, cursor.at).map(|document| (document, cursor)))
    }
}

pub fn served_file<'a>(context: &mut Context<'a>, path: &str) -> Result<ServedFile<'a>, Halt> {
    let server = consult::server(context).ok_or_else(no_server)?;
    let path = context.find_path("path", path)?.path;
    if let Some(file) = ServedFile::at(&context.view.snapshot, &server, &path) {
        return Ok(file);
    }
    let language = served().language;
    let path = path.relative_to(&context.view.base);
    let cause = format!("{path} is not {} file that any project compiles", language.name_with_article());
    let next = format!("pass a .{} file that a project lists", language.source_extensions.join(" or ."));
    Err(Error::invalid(cause, next).into())
}

/// A cursor may stand after a line's last character. With no column, it stands before the line's first word.
pub fn offset(file: &Document, line: usize, column: Option<usize>) -> Result<u32, Error> {
    let text = &file.summary.text;
    let outside = |cause| Error::new(ErrorCode::NotFound, cause, "lines and columns count from 1");
    let line = u32::try_from(line).unwrap_or(u32::MAX);
    let span = text.line_span(line).ok_or_else(|| outside(format!("the file has no line {line}")))?;
    let Some(column) = column else { return Ok(span.end - span.of(text.as_str()).trim_start().len() as u32) };
    let column = u32::try_from(column).unwrap_or(u32::MAX);
    let (_, last) = text.position(span.end);
    if !(1..=last).contains(&column) {
        return Err(outside(format!("line {line} has no column {column}; it ends at {last}")));
    }
    Ok(text.offset(line, column).unwrap_or(span.end))
}

pub fn diff_header(path: &str) -> String {
    format!("--- a/{path}\n+++ b/{path}")
}
