//! `edit_file`.

use super::mutation::{Builds, StepReport, mutate};
use super::stage;
use crate::base::decode::decode;
use crate::base::{FilePath, SourceText, Span, TextEdit, TextEdits};
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::edit::layout::{line_end_of, with_line_ends};
use crate::ide::edit::{FileChange, Plan};
use crate::tools::call::Context;

pub fn edit_file(context: &mut Context) -> Result<StepReport, Halt> {
    mutate(context, plan)
}

/// Where an argument says that a file is to be.
pub fn destination(context: &mut Context, name: &str) -> Result<FilePath, Halt> {
    let path = context.view.base.join(context.arguments.filled(name)?.trim());
    let root = context.staging.require()?.root;
    match stage::writable(context, &root, &path)? {
        Some(found) => Ok(found.path),
        None => stage::new_path(context, &path),
    }
}

fn plan(context: &mut Context, _: &mut Builds) -> Result<Plan, Halt> {
    let (arguments, base) = (context.arguments, &context.view.base);
    let action = arguments.choice("action", &["create", "delete", "rename", "replace_text"])?.unwrap_or("");
    let takes: &[&str] = match action {
        "create" => &["content"],
        "rename" => &["newPath"],
        "replace_text" => &["oldText", "content"],
        _ => &[],
    };
    for name in ["content", "newPath", "oldText"] {
        let usage = format!("{action} takes path{}", takes.iter().map(|name| format!(", {name}")).collect::<String>());
        match (takes.contains(&name), arguments.text(name)) {
            (true, None) => return Err(Error::invalid(format!("{name} is required"), usage).into()),
            (false, Some(given)) if !given.is_empty() => {
                return Err(Error::invalid(format!("{name} would be ignored"), usage).into());
            }
            _ => {}
        }
    }
    let (path, content) = (destination(context, "path")?, arguments.text("content").unwrap_or(""));
    let shown = path.relative_to(base);
    if action != "create" {
        context.path_argument("path")?;
    }
    let unread = |destination| FileChange { path: path.clone(), old: None, edits: TextEdits::default(), destination };
    let (title, change) = match action {
        "create" => {
            let documents = context.model().documents.iter().filter(|document| !document.is_generated);
            let neighbour =
                documents.max_by_key(|it| path.ancestors().filter(|folder| it.path.is_within(folder)).count());
            let neighbour = neighbour
                .filter(|_| path.has_extension(&["cs", "fs", "fsi"]))
                .map(|it| line_end_of(it.summary.text.as_str()));
            let text = neighbour.map_or(content.to_owned(), |line_end| with_line_ends(content, line_end));
            (format!("create {shown}"), FileChange::creating(path.clone(), text))
        }
        "delete" => (format!("delete {shown}"), unread(None)),
        "rename" => {
            let to = destination(context, "newPath")?;
            if to == path {
                let next = "choose another path; to change letter case alone, commit a rename to a third name first";
                return Err(Error::new(ErrorCode::Conflict, format!("newPath is {shown} itself"), next).into());
            }
            (format!("rename {shown} to {}", to.relative_to(base)), unread(Some(to)))
        }
        _ => {
            let bytes = context.vfs.take(&path)?.map_err(|reason| stage::unreadable(&shown, &reason))?;
            let decoded = decode(bytes, context.workspace.config.code_page);
            let text = SourceText::new(
                decoded.map_err(|reason| Error::invalid(format!("{shown}: {reason}"), "pass a text file"))?.text,
            );
            let edits = replacement(&text, arguments.filled("oldText")?, content, &shown)?;
            (
                format!("replace text in {shown}"),
                FileChange { old: Some(text.into()), edits, ..unread(Some(path.clone())) },
            )
        }
    };
    Ok(Plan { title, changes: vec![change], ..Plan::default() })
}

/// Any line end in `old` matches any in the file, and those of `new` become the file's.
fn replacement(source: &SourceText, old: &str, new: &str, shown: &str) -> Result<TextEdits, Error> {
    let (text, old) = (source.as_str(), with_line_ends(old, "\n"));
    let flat = with_line_ends(text, "\n");
    // Where each pair stands in `flat`.
    let pairs = Vec::from_iter(text.match_indices("\r\n").enumerate().map(|(count, (at, _))| at - count));
    let in_text = |at: usize| (at + pairs.partition_point(|&pair| pair < at)) as u32;
    let step = old.chars().next().map_or(1, char::len_utf8);
    let find = |from: usize| flat[from..].find(&old).map(|at| from + at);
    let found = Vec::from_iter(std::iter::successors(find(0), |&at| find(at + step)).take(6));
    let [start] = found[..] else {
        let lines = Vec::from_iter(found.iter().take(5).map(|&at| source.line_of(in_text(at)).to_string()));
        return Err(match found.len() {
            0 => Error::new(
                ErrorCode::NotFound,
                format!("oldText is not in {shown}"),
                "copy it exactly, with its indentation",
            ),
            _ => Error::new(
                ErrorCode::Ambiguous,
                format!("oldText is in {shown} more than once, as in lines {}", lines.join(", ")),
                "add some of the text around it",
            ),
        });
    };
    // What both have at their ends keeps its bytes.
    let new = with_line_ends(new, "\n");
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| {
        pairs.take_while(|(a, b)| a == b).map(|it| it.0.len_utf8()).sum::<usize>()
    };
    let head = shared(&mut old.chars().zip(new.chars()));
    let tail = shared(&mut old[head..].chars().rev().zip(new[head..].chars().rev()));
    let span = Span::new(in_text(start + head), in_text(start + old.len() - tail));
    Ok(TextEdits::new(vec![TextEdit::new(span, with_line_ends(&new[head..new.len() - tail], line_end_of(text)))]))
}
