//! `edit_file`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::report::StepReport;
use super::shared::{Expected, destination};
use super::stage;
use crate::base::decode::decode;
use crate::base::{FilePath, SourceText};
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::edit::Plan;
use crate::ide::edit::file::{self, NotReplaced, Replacement};
use crate::tools::arguments::{filled, one_of};
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "edit_file", run).with_effect(Effect::Step)
}

/// Stages a change to any file but a project's or git's. Use it for what the other edit tools do not cover.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// The file.
    path: String,
    /// create, delete, rename or replace_text.
    action: String,
    /// For create, the text; for replace_text, what replaces oldText.
    content: Option<String>,
    /// For rename.
    new_path: Option<String>,
    /// For replace_text. It must occur exactly once.
    old_text: Option<String>,
    #[serde(flatten)]
    expected: Expected,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Action {
    Create,
    Delete,
    Rename,
    ReplaceText,
}

const ACTIONS: [(&str, Action); 4] = [
    ("create", Action::Create),
    ("delete", Action::Delete),
    ("rename", Action::Rename),
    ("replace_text", Action::ReplaceText),
];

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    mutate(context, &arguments.expected, |context, _| {
        let action = one_of("action", &arguments.action, &ACTIONS)?;
        arguments.check_fit(action)?;
        let path = destination(context, "path", &arguments.path)?;
        if action != Action::Create {
            context.find_path("path", &arguments.path)?;
        }
        let content = arguments.content.as_deref().unwrap_or("");
        match action {
            Action::Create => Ok(file::create(context.view, path, content)),
            Action::Delete => Ok(file::delete(context.view, path)),
            Action::Rename => rename(context, path, arguments.new_path.as_deref().unwrap_or("")),
            Action::ReplaceText => replace_text(context, path, arguments.old_text.as_deref().unwrap_or(""), content),
        }
    })
}

impl Arguments {
    /// Ignoring an argument that the action does not take would stage another edit than the one that was meant.
    fn check_fit(&self, action: Action) -> Result<(), Error> {
        let takes: &[&str] = match action {
            Action::Create => &["content"],
            Action::Delete => &[],
            Action::Rename => &["newPath"],
            Action::ReplaceText => &["oldText", "content"],
        };
        let usage =
            format!("{} takes {}", self.action.trim().to_ascii_lowercase(), [&["path"][..], takes].concat().join(", "));
        for (name, value) in [("content", &self.content), ("newPath", &self.new_path), ("oldText", &self.old_text)] {
            match value {
                None if takes.contains(&name) => return Err(Error::invalid(format!("{name} is required"), usage)),
                Some(value) if !value.is_empty() && !takes.contains(&name) => {
                    return Err(Error::invalid(format!("{name} would be ignored"), usage));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn rename(context: &mut Context, path: FilePath, new_path: &str) -> Result<Plan, Halt> {
    let mut to = destination(context, "newPath", new_path)?;
    if to == path {
        // Looking it up has corrected its letter case, which is the very thing to change.
        to = path.folder().child(context.view.base.join(new_path.trim()).name());
    }
    if to == path {
        let cause = format!("newPath is {} itself", path.relative_to(&context.view.base));
        let next = "choose another path; a folder's letter case cannot be changed";
        return Err(Error::new(ErrorCode::Conflict, cause, next).into());
    }
    Ok(file::rename(context.view, path, to))
}

fn replace_text(context: &mut Context, path: FilePath, old: &str, new: &str) -> Result<Plan, Halt> {
    let shown = path.relative_to(&context.view.base);
    let bytes = context.vfs.take(&path)?.map_err(|reason| stage::unreadable(&shown, &reason))?;
    let decoded = decode(bytes, context.workspace.config.code_page)
        .map_err(|reason| Error::invalid(format!("{shown}: {reason}"), "pass a text file"))?;
    let replacement = Replacement { old: filled("oldText", old)?, new };
    let error = match file::replace_text(context.view, path, SourceText::new(decoded.text), &replacement) {
        Ok(plan) => return Ok(plan),
        Err(NotReplaced::Absent) => Error::new(
            ErrorCode::NotFound,
            format!("oldText is not in {shown}"),
            "copy it exactly, with its indentation",
        ),
        Err(NotReplaced::Ambiguous(lines)) => {
            let lines: Vec<String> = lines.iter().map(u32::to_string).collect();
            let cause = format!("oldText is in {shown} more than once, as in lines {}", lines.join(", "));
            Error::new(ErrorCode::Ambiguous, cause, "add some of the text around it")
        }
    };
    Err(error.into())
}
