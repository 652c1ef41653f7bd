//! The four answers.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use crate::base::SourceText;
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::consult::{no_server, served};
use crate::ide::editor::{self, Cursor, FileDiff, ServedFile};
use crate::language_server;
use crate::tools::call::Context;
use crate::tools::consult;
use crate::tools::paging::{Entry, Page};
use crate::tools::render::{Output, cut};

const DOCUMENTATION_CHARS: usize = 600;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Completion {
    name: String,
    kind: String,
    full_name: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Overload {
    signature: String,
    fits_best: bool,
    /// The one whose argument holds the position.
    parameter: Option<String>,
    documentation: String,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CodeAction {
    title: String,
    diff: String,
}

/// From its `@@` line on.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FormatHunk(String);

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Formatting {
    path: String,
    /// Empty if the file is formatted already.
    diff: Page<FormatHunk>,
}

impl Entry for Completion {}
impl Entry for Overload {}
impl Entry for CodeAction {}
impl Entry for FormatHunk {}

impl Display for Completion {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.name)?;
        self.full_name.iter().try_for_each(|full_name| write!(f, ": {full_name}"))
    }
}

impl Display for Overload {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}{}", self.signature, if self.fits_best { "  // fits best" } else { "" })?;
        self.parameter.iter().try_for_each(|name| write!(f, "\nparameter : {name}"))?;
        if self.documentation.is_empty() { Ok(()) } else { write!(f, "\ndesc :\n{}", self.documentation) }
    }
}

impl Display for CodeAction {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}\n{}", self.title, self.diff)
    }
}

impl Display for FormatHunk {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Output for Formatting {
    fn blocks(&self) -> Vec<String> {
        match self.diff.total {
            0 => vec![format!("{} needs no change", self.path)],
            _ => [vec![diff_header(&self.path)], self.diff.blocks()].concat(),
        }
    }
}

fn diff_header(path: &str) -> String {
    format!("--- a/{path}\n+++ b/{path}")
}

fn file_argument<'a>(context: &mut Context<'a>) -> Result<ServedFile<'a>, Halt> {
    let server = consult::server(context).ok_or_else(no_server)?;
    let path = context.path_argument("path")?.path;
    if let Some(file) = ServedFile::at(&context.view.snapshot, &server, &path) {
        return Ok(file);
    }
    let language = served().language;
    let path = path.relative_to(&context.view.base);
    let cause = format!("{path} is not {} file that any project compiles", language.name_with_article());
    let next = format!("pass a .{} file that a project lists", language.source_extensions.join(" or ."));
    Err(Error::invalid(cause, next).into())
}

/// A cursor may stand after a line's last character.
fn offset_argument(context: &Context, text: &SourceText) -> Result<u32, Error> {
    let number = |name| context.arguments.count(name).map(|number| u32::try_from(number).unwrap_or(u32::MAX));
    let outside = |cause| Error::new(ErrorCode::NotFound, cause, "lines and columns count from 1");
    let line = number("line").unwrap_or(0);
    let span = text.line_span(line).ok_or_else(|| outside(format!("the file has no line {line}")))?;
    let last = text.position(span.end).1;
    match number("column") {
        None => Ok(span.end - span.of(text.as_str()).trim_start().len() as u32),
        Some(column) if (1..=last).contains(&column) => Ok(text.offset(line, column).unwrap_or(span.end)),
        Some(column) => Err(outside(format!("line {line} has no column {column}; it ends at {last}"))),
    }
}

fn cursor_argument<'a>(context: &Context<'a>, file: &ServedFile) -> Result<Cursor<'a>, Error> {
    let at = offset_argument(context, &file.document().summary.text)?;
    Ok(Cursor { at, typed: context.arguments.text("typed").unwrap_or("") })
}

pub fn completions(context: &mut Context) -> Result<Page<Completion>, Halt> {
    let file = file_argument(context)?;
    let completions = file.completions(cursor_argument(context, &file)?)?;
    let describe = |it: &language_server::Completion| Completion {
        name: it.name.clone(),
        kind: it.kind.clone(),
        full_name: it.full_name.clone().filter(|full_name| *full_name != it.name),
    };
    Ok(Page::of(context, "completions", &Vec::from_iter(&completions), describe)?)
}

pub fn signature_help(context: &mut Context) -> Result<Page<Overload>, Halt> {
    let file = file_argument(context)?;
    let overloads = file.overloads(cursor_argument(context, &file)?)?;
    let describe = |it: &language_server::Overload| Overload {
        signature: it.signature.clone(),
        fits_best: it.fits_best && overloads.len() > 1,
        parameter: it.parameter.clone(),
        documentation: cut(it.documentation.trim().to_owned(), DOCUMENTATION_CHARS),
    };
    Ok(Page::of(context, "overloads", &Vec::from_iter(&overloads), describe)?)
}

pub fn code_actions(context: &mut Context) -> Result<Page<CodeAction>, Halt> {
    let file = file_argument(context)?;
    let actions = file.code_actions(offset_argument(context, &file.document().summary.text)?)?;
    let describe = |action: &editor::CodeAction| {
        let mut blocks = Vec::new();
        for FileDiff { path, hunks } in &action.diffs {
            blocks.push(diff_header(&path.relative_to(&context.view.base)));
            blocks.extend(hunks.iter().cloned());
        }
        CodeAction { title: action.title.clone(), diff: blocks.join("\n") }
    };
    Ok(Page::of(context, "actions", &Vec::from_iter(&actions), describe)?)
}

pub fn format(context: &mut Context) -> Result<Formatting, Halt> {
    let FileDiff { path, hunks } = file_argument(context)?.formatting()?;
    let diff = Page::of(context, "hunks", &Vec::from_iter(&hunks), |hunk| FormatHunk(hunk.clone()))?;
    Ok(Formatting { path: path.relative_to(&context.view.base), diff })
}
