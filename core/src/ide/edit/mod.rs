//! Works out edits as plain data, and proves that those which must keep the meaning of the code do.

pub mod actions;
pub mod diagnostics;
pub mod diff;
pub mod file;
pub mod layout;
mod meaning;
pub mod member;
pub mod move_type;
pub mod refactor;
pub mod rename;
pub mod replace;
pub mod sdk_format;
pub mod staged;
mod supposed;
mod suspects;
pub mod target;
pub mod trial;
pub mod usings;

use std::sync::Arc;

use crate::base::{FilePath, Name, SourceText, Span, TextEdit, TextEdits};
pub use crate::model::copies_of;
use crate::model::index::{AssemblyId, Document};
use crate::model::{Model, is_compiled};
pub use crate::workspace::{Build, NewText, Promise, Suspects};

#[derive(Clone, Copy)]
pub struct Solution<'a> {
    /// The first is the one in which symbols are selected.
    pub builds: &'a [&'a dyn Build],
    /// What paths in messages are relative to.
    pub base: &'a FilePath,
}

/// What becomes of one file.
#[derive(Clone)]
pub struct FileChange {
    pub path: FilePath,
    /// The text that the edits are for. `None` for a new file, whose edits apply to an empty text.
    pub old: Option<Arc<SourceText>>,
    pub edits: TextEdits,
    /// Where it ends up. `None` deletes it.
    pub destination: Option<FilePath>,
}

#[derive(Default)]
pub struct Plan {
    pub title: String,
    pub changes: Vec<FileChange>,
    pub notes: Vec<String>,
    /// Those of the notes that say what became of names which are also data. The preview repeats them.
    pub consequences: Vec<String>,
    /// Where a planner knows better than a comparison of the declarations.
    pub suspects: Option<Suspects>,
    pub promise: Promise,
}

impl FileChange {
    pub fn editing(document: &Document, edits: Vec<TextEdit>) -> FileChange {
        let (path, old) = (document.path.clone(), Some(document.summary.text.clone()));
        FileChange { destination: Some(path.clone()), path, old, edits: TextEdits::new(edits) }
    }

    pub fn creating(path: FilePath, text: String) -> FileChange {
        FileChange {
            destination: Some(path.clone()),
            path,
            old: None,
            edits: TextEdits::new(vec![TextEdit::insert(0, text)]),
        }
    }

    /// Of the same file, with no edits.
    fn undone(&self) -> FileChange {
        FileChange { edits: TextEdits::default(), ..self.clone() }
    }

    pub fn text(&self) -> String {
        self.edits.apply(self.old.as_ref().map_or("", |old| old.as_str()))
    }
}

/// New files join the projects that compile `like`.
pub fn new_texts(changes: &[FileChange], like: &FilePath) -> Vec<NewText> {
    let mut texts = Vec::new();
    for change in changes {
        let like = if change.old.is_some() { &change.path } else { like };
        if change.destination.as_ref() != Some(&change.path) {
            texts.push(NewText { path: change.path.clone(), text: None, like: like.clone(), renamed_to: None });
        }
        let text = || Some(SourceText::new(change.text()).into());
        texts.extend(change.destination.clone().map(|path| NewText {
            path,
            text: text(),
            like: like.clone(),
            renamed_to: None,
        }));
    }
    texts
}

/// Edits that are gathered across files and builds.
#[derive(Clone, Default)]
struct Gathered<'a>(Vec<(&'a Document, TextEdit)>);

impl<'a> Gathered<'a> {
    fn add(&mut self, document: &'a Document, span: Span, text: impl Into<String>) {
        self.0.push((document, TextEdit::new(span, text)));
    }

    /// Renames the use at `at`, if markup has its own way to write it.
    fn add_in_markup(&mut self, document: &'a Document, at: u32, old: Name, new: Name) -> bool {
        let Some(edits) = document.summary.frontend.respell(&document.summary, at, old, new) else { return false };
        self.0.extend(edits.into_iter().map(|edit| (document, edit)));
        true
    }

    /// Sorted by path.
    fn into_changes(mut self) -> Vec<FileChange> {
        self.0.sort_by(|a, b| a.0.path.cmp(&b.0.path));
        let files = self.0.chunk_by(|a, b| a.0.path == b.0.path);
        files.map(|edits| FileChange::editing(edits[0].0, edits.iter().map(|it| it.1.clone()).collect())).collect()
    }
}

impl Solution<'_> {
    fn model(&self) -> &Model {
        self.builds[0].model()
    }

    /// Whether any build compiles the code at that place.
    fn compiles(&self, path: &FilePath, at: u32) -> bool {
        self.builds.iter().any(|build| is_compiled(build.model(), path, at))
    }

    /// `path L3:5`
    fn place(&self, document: &Document, at: u32) -> String {
        let (line, column) = document.summary.text.position(at);
        format!("{} L{line}:{column}", document.path.relative_to(self.base))
    }
}

/// ` (under net48 Release)`, with only the parts that tell the compilation from others.
fn under_framework(build: &dyn Build, compilation: AssemblyId) -> String {
    let index = &build.model().index;
    if index.built_frameworks_of(compilation).count() == 1 {
        return under(build);
    }
    format!(" (under {})", format!("{} {}", index.assembly(compilation).framework, build.label()).trim_end())
}

/// ` (under Release)`, or nothing for the main build.
fn under(build: &dyn Build) -> String {
    if build.label().is_empty() { String::new() } else { format!(" (under {})", build.label()) }
}
