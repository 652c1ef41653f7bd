//! The four answers.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use crate::base::{SourceText, Span, TextEdit, TextEdits};
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::edit::diff;
use crate::ide::edit::layout::line_end_of;
use crate::ide::position::documents_at;
use crate::language_server::{self, Conversation, Edit, Place};
use crate::tools::call::Context;
use crate::tools::consult::{Consultant, no_server};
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

fn file_argument<'a>(context: &mut Context<'a>) -> Result<(Consultant<'a>, usize), Halt> {
    let consultant = Consultant::of(context).ok_or_else(no_server)?;
    let (path, model) = (context.path_argument("path")?.path, context.model());
    let file = documents_at(model, &path).into_iter().find_map(|id| consultant.file(&model.document(id).path));
    let cause = format!("{} is not an F# file that any project compiles", path.relative_to(&context.view.base));
    Ok((consultant, file.ok_or_else(|| Error::invalid(cause, "pass a .fs or .fsi file that a project lists"))?))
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

/// Also gives the text before the cursor, which has moved past what is `typed`.
fn at_cursor<'a>(context: &mut Context<'a>) -> Result<(Box<dyn Conversation + 'a>, Place, String), Halt> {
    let (consultant, file) = file_argument(context)?;
    let document = consultant.document(file);
    let (before, after) =
        document.summary.text.as_str().split_at(offset_argument(context, &document.summary.text)? as usize);
    let before = format!("{before}{}", context.arguments.text("typed").unwrap_or(""));
    let conversation =
        consultant.suppose(&[(document.path.clone(), SourceText::new(before.clone() + after).into())])?;
    Ok((conversation, Place { file, at: before.len() as u32 }, before))
}

pub fn completions(context: &mut Context) -> Result<Page<Completion>, Halt> {
    let (mut conversation, place, before) = at_cursor(context)?;
    // The protocol leaves it to the client to narrow the list down.
    let begun = before[before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len()..].to_lowercase();
    let all = conversation.completions(place)?;
    let fitting =
        Vec::from_iter(all.iter().filter(|it| it.name.trim_start_matches('`').to_lowercase().starts_with(&begun)));
    let describe = |it: &language_server::Completion| Completion {
        name: it.name.clone(),
        kind: it.kind.clone(),
        full_name: it.full_name.clone().filter(|full_name| *full_name != it.name),
    };
    Ok(Page::of(context, "completions", &fitting, describe)?)
}

pub fn signature_help(context: &mut Context) -> Result<Page<Overload>, Halt> {
    let (mut conversation, place, _) = at_cursor(context)?;
    let mut overloads = conversation.overloads(place)?;
    overloads.sort_by_cached_key(|overload| !overload.fits_best);
    let describe = |it: &language_server::Overload| Overload {
        signature: it.signature.clone(),
        fits_best: it.fits_best && overloads.len() > 1,
        parameter: it.parameter.clone(),
        documentation: cut(it.documentation.trim().to_owned(), DOCUMENTATION_CHARS),
    };
    Ok(Page::of(context, "overloads", &Vec::from_iter(&overloads), describe)?)
}

/// What the edits do to one file. New text takes that file's line ends.
fn hunks(consultant: &Consultant, file: usize, edits: &[Edit]) -> Vec<String> {
    let old = consultant.document(file).summary.text.as_str();
    let edit = |it: &Edit| {
        let text = it.text.replace("\r\n", "\n").replace('\n', line_end_of(old));
        TextEdit::new(Span::new(it.range.start, it.range.end), text)
    };
    let new = TextEdits::new(edits.iter().filter(|it| it.file == file).map(edit).collect()).apply(old);
    diff::hunks(old, &new).into_iter().map(|hunk| hunk.text).collect()
}

pub fn code_actions(context: &mut Context) -> Result<Page<CodeAction>, Halt> {
    let (consultant, file) = file_argument(context)?;
    let at = offset_argument(context, &consultant.document(file).summary.text)?;
    let mut actions = Vec::new();
    for language_server::CodeAction { title, edits } in consultant.converse(true)?.code_actions(Place { file, at })? {
        let mut files = Vec::from_iter(edits.iter().map(|edit| edit.file));
        files.sort();
        files.dedup();
        let of_file = |file| {
            let header = diff_header(&consultant.document(file).path.relative_to(&context.view.base));
            [vec![header], hunks(&consultant, file, &edits)].concat().join("\n")
        };
        actions.push((title, Vec::from_iter(files.into_iter().map(of_file)).join("\n")));
    }
    let describe = |(title, diff): &(String, String)| CodeAction { title: title.clone(), diff: diff.clone() };
    Ok(Page::of(context, "actions", &Vec::from_iter(&actions), describe)?)
}

pub fn format(context: &mut Context) -> Result<Formatting, Halt> {
    let (consultant, file) = file_argument(context)?;
    let hunks = hunks(&consultant, file, &consultant.converse(true)?.format(file)?);
    let diff = Page::of(context, "hunks", &Vec::from_iter(&hunks), |hunk| FormatHunk(hunk.clone()))?;
    Ok(Formatting { path: consultant.document(file).path.relative_to(&context.view.base), diff })
}
