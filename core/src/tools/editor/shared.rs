//! The arguments that name a file and a place in it, and the header of a diff.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::{Error, ErrorCode, Halt};
use crate::ide::consult::{no_server, served};
use crate::ide::editor::{Cursor, ServedFile};
use crate::tools::call::Context;
use crate::tools::consult;

#[derive(Deserialize, JsonSchema)]
pub struct CursorArguments {
    /// An F# file.
    pub path: String,
    /// From 1.
    line: usize,
    /// From 1; the cursor stands before it.
    column: usize,
    /// Text to suppose typed at the position first, such as "order.".
    typed: Option<String>,
}

impl CursorArguments {
    pub fn cursor_in(&self, file: &ServedFile) -> Result<Cursor<'_>, Error> {
        Ok(Cursor { at: offset(file, self.line, Some(self.column))?, typed: self.typed.as_deref().unwrap_or("") })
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
pub fn offset(file: &ServedFile, line: usize, column: Option<usize>) -> Result<u32, Error> {
    let text = &file.document().summary.text;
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
