//! Edits of whole files and of plain text. They promise nothing about what the code means.

use super::layout::{line_end_of, with_line_ends};
use super::{FileChange, Plan};
use crate::base::{FilePath, SourceText, Span, TextEdit, TextEdits};
use crate::lang;
use crate::workspace::View;

/// How many lines of an ambiguous text are reported.
const MOST_OCCURRENCES: usize = 5;

/// A source file gets the line ends of its nearest neighbour.
pub fn create(view: &View, path: FilePath, content: &str) -> Plan {
    let mut text = content.to_owned();
    if lang::languages().any(|language| path.has_extension(language.source_extensions)) {
        let documents = view.snapshot.model.documents.iter().filter(|document| !document.is_generated);
        let shared_folders = |other: &FilePath| path.ancestors().filter(|folder| other.is_within(folder)).count();
        if let Some(neighbour) = documents.max_by_key(|document| shared_folders(&document.path)) {
            text = with_line_ends(content, line_end_of(neighbour.summary.text.as_str()));
        }
    }
    plan(format!("create {}", path.relative_to(&view.base)), FileChange::creating(path, text))
}

pub fn delete(view: &View, path: FilePath) -> Plan {
    let title = format!("delete {}", path.relative_to(&view.base));
    plan(title, FileChange { path, old: None, edits: TextEdits::default(), destination: None })
}

pub fn rename(view: &View, path: FilePath, to: FilePath) -> Plan {
    let title = format!("rename {} to {}", path.relative_to(&view.base), to.relative_to(&view.base));
    plan(title, FileChange { path, old: None, edits: TextEdits::default(), destination: Some(to) })
}

pub struct Replacement<'a> {
    /// Not empty. Any line end in it matches any in the file.
    pub old: &'a str,
    /// Its line ends become the file's.
    pub new: &'a str,
}

pub enum NotReplaced {
    Absent,
    /// With the lines of the first few occurrences.
    Ambiguous(Vec<u32>),
}

pub fn replace_text(
    view: &View,
    path: FilePath,
    text: SourceText,
    replacement: &Replacement,
) -> Result<Plan, NotReplaced> {
    let edits = TextEdits::new(vec![edit_for(&text, replacement)?]);
    let title = format!("replace text in {}", path.relative_to(&view.base));
    Ok(plan(title, FileChange { destination: Some(path.clone()), path, old: Some(text.into()), edits }))
}

fn plan(title: String, change: FileChange) -> Plan {
    Plan { title, changes: vec![change], ..Plan::default() }
}

/// It searches a copy of the text in which each line ends in `\n`, and maps what it finds back.
fn edit_for(source: &SourceText, replacement: &Replacement) -> Result<TextEdit, NotReplaced> {
    let text = source.as_str();
    let flat = with_line_ends(text, "\n");
    let old = with_line_ends(replacement.old, "\n");
    let new = with_line_ends(replacement.new, "\n");
    // Where each `\r\n` of the text stands in `flat`.
    let pairs: Vec<usize> = text.match_indices("\r\n").enumerate().map(|(count, (at, _))| at - count).collect();
    let in_text = |at: usize| (at + pairs.partition_point(|&pair| pair < at)) as u32;

    // Occurrences may overlap, as those of `aa` in `aaa` do, so the search goes on one character later.
    let step = old.chars().next().map_or(1, char::len_utf8);
    let find = |from: usize| flat[from..].find(&old).map(|at| from + at);
    let found: Vec<usize> = std::iter::successors(find(0), |&at| find(at + step)).take(MOST_OCCURRENCES).collect();
    let start = match found[..] {
        [] => return Err(NotReplaced::Absent),
        [only] => only,
        _ => return Err(NotReplaced::Ambiguous(found.iter().map(|&at| source.line_of(in_text(at))).collect())),
    };

    // What both have at their ends keeps its bytes.
    let head = shared_bytes(old.chars(), new.chars());
    let tail = shared_bytes(old[head..].chars().rev(), new[head..].chars().rev());
    let span = Span::new(in_text(start + head), in_text(start + old.len() - tail));
    Ok(TextEdit::new(span, with_line_ends(&new[head..new.len() - tail], line_end_of(text))))
}

fn shared_bytes(these: impl Iterator<Item = char>, those: impl Iterator<Item = char>) -> usize {
    these.zip(those).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}
