//! `list_code_actions` and `apply_code_action`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::mutation::mutate;
use super::report::StepReport;
use super::shared::{Expected, csharp_documents};
use crate::base::{SourceText, Span};
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::Scope;
use crate::ide::edit::Plan;
use crate::ide::edit::actions::{self, Action, ActionKind, Site, Workbench};
use crate::ide::lint::editorconfigs;
use crate::tools::arguments::{filled, given};
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::render::Output;

const TITLES_SHOWN: usize = 10;

pub fn list_tool() -> Tool {
    Tool::query(Toolset::EDIT, "list_code_actions", list).paged()
}

pub fn apply_tool() -> Tool {
    Tool::query(Toolset::EDIT, "apply_code_action", apply).with_effect(Effect::Step)
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Place {
    /// A C# file.
    path: String,
    /// From 1. Default: the whole file.
    line: Option<u32>,
    /// From 1. Default: the whole line.
    column: Option<u32>,
    /// The last line of a selection.
    end_line: Option<u32>,
    /// The column after a selection.
    end_column: Option<u32>,
}

/// Lists the fixes and refactorings on offer at a place in C#, best first: a using, a near name, missing members, await,
/// switch cases. Use it after check or detect_antipatterns.
#[derive(Deserialize, JsonSchema)]
struct ListArguments {
    #[serde(flatten)]
    place: Place,
}

/// Stages one of the actions that list_code_actions gives for a place. Use it to mend an error without writing the code.
#[derive(Deserialize, JsonSchema)]
struct ApplyArguments {
    #[serde(flatten)]
    place: Place,
    /// As it was listed. Default: the first, which needs expectedSnapshot.
    title: Option<String>,
    #[serde(flatten)]
    expected: Expected,
}

fn list(context: &mut Context, arguments: ListArguments) -> Result<ActionList, Halt> {
    let (text, actions) = arguments.place.actions(context)?;
    let actions = Page::new(context, "actions", &actions, |action| ActionLine::of(text, action))?;
    Ok(ActionList { actions, snapshot: context.snapshot().token() })
}

fn apply(context: &mut Context, arguments: ApplyArguments) -> Result<StepReport, Halt> {
    mutate(context, &arguments.expected, |context, _| {
        let title = given(&arguments.title).map(str::trim);
        if title.is_none() && !arguments.expected.is_given() {
            let cause = "the first action at a place needs expectedSnapshot, since it holds only for one text";
            return Err(Error::invalid(cause, "pass the title, or the snapshot line of the last answer").into());
        }
        let (text, mut actions) = arguments.place.actions(context)?;
        let Some(chosen) = actions.iter().position(|action| title.is_none_or(|title| title == action.title)) else {
            return Err(not_on_offer(text, title, &actions).into());
        };
        let Action { title, changes, new_errors, .. } = actions.swap_remove(chosen);
        let notes = new_errors.iter().map(|error| format!("the file now has {error}")).collect();
        Ok(Plan { title, changes, notes, ..Plan::default() })
    })
}

fn not_on_offer(text: &SourceText, title: Option<&str>, actions: &[Action]) -> Error {
    let Some(title) = title.filter(|_| !actions.is_empty()) else {
        let next = "call list_code_actions with the path alone, for all that the file has";
        return Error::new(ErrorCode::NotFound, "no code action is on offer there", next);
    };
    let mut cause = format!("no code action there is titled \"{title}\"; on offer are:");
    for action in actions.iter().take(TITLES_SHOWN) {
        cause += &format!("\n{}", ActionLine::of(text, action));
    }
    Error::new(ErrorCode::NotFound, cause, "pass one of these titles, which follow the colon")
}

impl Place {
    fn actions<'a>(&self, context: &mut Context<'a>) -> Result<(&'a SourceText, Vec<Action>), Halt> {
        let found = context.find_path("path", filled("path", &self.path)?)?;
        let documents = csharp_documents(context, &Scope { under: Some(found.clone().into()), projects: None })?;
        let document = context.model().document(documents[0]);
        if document.path != found.path && document.path != found.real {
            let cause = format!("path \"{}\" is not a C# file", self.path);
            return Err(Error::invalid(cause, "pass one file; fix_all takes a folder or a project").into());
        }
        let span = self.span(&document.summary.text)?;
        let configs = editorconfigs::read(context.snapshot(), context.vfs, &documents)?.configs;
        let bench = Workbench { snapshot: &context.view.snapshot, configs: &configs, base: &context.view.base };
        Ok((&document.summary.text, actions::at(&Site { bench, path: &document.path, span })))
    }

    fn span(&self, text: &SourceText) -> Result<Span, Error> {
        let Some(line) = self.line else {
            if self.column.or(self.end_line).or(self.end_column).is_some() {
                return Err(Error::invalid("a column or an end is given without line", "pass line too"));
            }
            return Ok(Span::new(0, text.as_str().len() as u32));
        };
        // A column may be the one after the line's last letter, where a missing semicolon is reported.
        let span_of = |line: u32, column: Option<u32>| {
            let missing = |what: String| Error::invalid(format!("{} has no {what}", self.path), "count from 1");
            let whole = text.line_span(line).ok_or_else(|| missing(format!("line {line}")))?;
            let Some(column) = column else { return Ok(whole) };
            if column == 0 || column > text.position(whole.end).1 {
                return Err(missing(format!("column {column} on line {line}")));
            }
            let at = text.offset(line, column).unwrap_or(whole.end);
            Ok(Span::new(at, at))
        };
        let first = span_of(line, self.column)?;
        let has_end = self.end_line.is_some() || self.end_column.is_some();
        let last = if has_end { span_of(self.end_line.unwrap_or(line), self.end_column)? } else { first };
        if last.end < first.start {
            return Err(Error::invalid("the selection ends before it starts", "pass a later endLine or endColumn"));
        }
        Ok(Span::new(first.start, last.end))
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ActionList {
    actions: Page<ActionLine>,
    snapshot: String,
}

impl Output for ActionList {
    fn blocks(&self) -> Vec<String> {
        let mut blocks = self.actions.blocks();
        blocks.push(format!("snapshot : {}", self.snapshot));
        blocks
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ActionLine {
    line: u32,
    column: u32,
    /// The id of the finding that it mends. A refactoring has none.
    fixes: Option<&'static str>,
    title: String,
    /// The errors that the file has only after it.
    new_errors: Vec<String>,
}

impl ActionLine {
    fn of(text: &SourceText, action: &Action) -> ActionLine {
        let (line, column) = text.position(action.at);
        let fixes = match action.kind {
            ActionKind::Fix(id) => Some(id),
            ActionKind::Refactoring => None,
        };
        ActionLine { line, column, fixes, title: action.title.clone(), new_errors: action.new_errors.clone() }
    }
}

impl Entry for ActionLine {}

impl fmt::Display for ActionLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "L{}:{} {}: {}", self.line, self.column, self.fixes.unwrap_or("refactor"), self.title)?;
        self.new_errors.iter().try_for_each(|error| write!(f, "\n  then: {error}"))
    }
}
