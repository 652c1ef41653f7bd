//! The edits of a refactoring while it is being planned, and the files that they come to.

use super::snippet::{Origin, Snippet, snippet};
use crate::base::{FilePath, Name, SourceText, Span, TextEdit, TextEdits};
use crate::ide::edit::{FileChange, NewText};
use crate::model::index::{Document, TypeId};
use crate::model::{Model, Symbol};

#[derive(Clone)]
pub struct Edit<'a> {
    pub span: Span,
    pub text: Snippet<'a>,
}

/// Edits may nest. An inner one is made first, and takes effect through the [copy](Draft::copy) that the outer one takes.
#[derive(Default)]
pub struct Draft<'a> {
    edits: Vec<(&'a Document, Edit<'a>)>,
    /// Those that are created, moved or deleted.
    pub files: Vec<File<'a>>,
    /// The names through which code that does not change could come to mean something else.
    pub words: Vec<Name>,
    /// Likewise, the texts that a nameless use needs.
    pub signs: Vec<&'static str>,
    pub moved: Option<Moved<'a>>,
    /// It makes declarations public as they are, so the repair may excuse those that have no documentation.
    pub may_publish: bool,
    pub notes: Vec<String>,
    pub doubts: Vec<String>,
}

/// A member that goes to another type. The repair then spells its uses with that type.
pub struct Moved<'a> {
    pub model: &'a Model,
    pub member: Symbol,
    pub to: TypeId,
}

pub struct File<'a> {
    /// `None` for a new one.
    pub old: Option<&'a Document>,
    /// `None` deletes it.
    pub destination: Option<FilePath>,
    /// At a new path, it joins the projects that compile this file.
    pub like: &'a FilePath,
    pub text: Snippet<'a>,
}

/// `span` of `text` with the edits made. Repeats are dropped, and so is whatever lies within an earlier edit.
pub fn apply<'a>(text: &dyn Fn(Span) -> Snippet<'a>, span: Span, mut edits: Vec<&Edit<'a>>) -> Snippet<'a> {
    // Of two with the same span, the later one has taken its copy from the earlier.
    let order = |(index, edit): &(usize, &Edit)| {
        let is_insertion = edit.span.len() == 0;
        (edit.span.start, !is_insertion, u32::MAX - edit.span.end, if is_insertion { *index } else { !*index })
    };
    let mut numbered = Vec::from_iter(edits.drain(..).enumerate());
    numbered.sort_by_cached_key(order);
    numbered.dedup_by(|(_, a), (_, b)| a.span == b.span && a.text.text() == b.text.text());
    let mut result = Snippet::default();
    let mut reached = span.start;
    for (_, edit) in numbered {
        if edit.span.start >= reached {
            result.push(&text(Span::new(reached, edit.span.start)));
            result.push(&edit.text);
            reached = edit.span.end;
        } else if edit.text.is_empty() {
            // Two removals may both claim the blank line between them.
            reached = reached.max(edit.span.end);
        }
    }
    result.push(&text(Span::new(reached, span.end)));
    result
}

impl<'a> Draft<'a> {
    pub fn about(words: Vec<Name>) -> Draft<'a> {
        Draft { words, ..Draft::default() }
    }

    pub fn replace(&mut self, document: &'a Document, span: Span, text: Snippet<'a>) {
        self.edits.push((document, Edit { span, text }));
    }

    pub fn insert(&mut self, document: &'a Document, at: u32, text: Snippet<'a>) {
        self.replace(document, Span::new(at, at), text);
    }

    pub fn remove(&mut self, document: &'a Document, span: Span) {
        self.replace(document, span, Snippet::default());
    }

    /// Makes edits that someone else has laid out. Where one holds `code`, that keeps its origins.
    pub fn add_edits(&mut self, document: &'a Document, edits: Vec<TextEdit>, code: &Snippet<'a>) {
        for edit in edits {
            let holds_code = edit.text.trim().len() > 1;
            let text = if holds_code { code.laid_out_as(&edit.text) } else { snippet![edit.text] };
            self.replace(document, edit.span, text);
        }
    }

    pub fn doubt(&mut self, doubt: String) {
        if !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    fn edits_of(&self, path: &FilePath) -> Vec<&Edit<'a>> {
        self.edits.iter().filter(|(document, _)| document.path == *path).map(|(_, edit)| edit).collect()
    }

    /// The text of `span` with the edits that lie in it. An insertion at either end lies outside.
    pub fn copy(&self, document: &'a Document, span: Span) -> Snippet<'a> {
        let mut edits = self.edits_of(&document.path);
        edits.retain(|edit| span.start <= edit.span.start && edit.span.end <= span.end);
        edits.retain(|edit| edit.span.end > span.start && edit.span.start < span.end);
        apply(&|part| Snippet::of(document, part), span, edits)
    }

    /// Every file that changes, sorted by path.
    pub fn take_files(&mut self) -> Vec<File<'a>> {
        let mut files = std::mem::take(&mut self.files);
        for (document, _) in &self.edits {
            if !files.iter().any(|file| *file.path() == document.path) {
                files.push(File::at(document, Some(document.path.clone())));
            }
        }
        for file in &mut files {
            let Some(old) = file.old else { continue };
            let whole = Span::new(0, old.summary.text.as_str().len() as u32);
            file.text = apply(&|part| Snippet::of_source(old, part, true), whole, self.edits_of(&old.path));
        }
        files.sort_by_cached_key(|file| file.path().clone());
        files
    }
}

impl<'a> File<'a> {
    /// One that exists. Its text comes from the draft's edits.
    pub fn at(document: &'a Document, destination: Option<FilePath>) -> File<'a> {
        File { old: Some(document), destination, like: &document.path, text: Snippet::default() }
    }

    /// Where it is now, or for a new one where it will be.
    pub fn path(&self) -> &FilePath {
        match (self.old, &self.destination) {
            (Some(old), _) => &old.path,
            (None, destination) => destination.as_ref().unwrap_or(self.like),
        }
    }

    pub fn add_new_texts(&self, texts: &mut Vec<NewText>) {
        let mut add = |path: &FilePath, text| {
            texts.push(NewText { path: path.clone(), text, like: self.like.clone(), renamed_to: None });
        };
        if self.destination.as_ref() != Some(self.path()) {
            add(self.path(), None);
        }
        if let Some(destination) = &self.destination {
            add(destination, Some(SourceText::new(self.text.text().to_owned()).into()));
        }
    }

    /// Its edits are all that lies between the runs that were kept.
    pub fn change(&self) -> FileChange {
        let Some(old) = self.old else { return FileChange::creating(self.path().clone(), self.text.text().to_owned()) };
        let mut edits = Vec::new();
        let (mut old_end, mut new_end) = (0, 0);
        let mut add = |old: Span, new: Span| {
            if old.len() > 0 || new.len() > 0 {
                edits.push(TextEdit::new(old, new.of(self.text.text())));
            }
        };
        for run in self.text.runs_in(Span::new(0, self.text.len())) {
            if let Origin::Source { at, is_kept: true, .. } = run.origin {
                add(Span::new(old_end, at), Span::new(new_end, run.span.start));
                (old_end, new_end) = (at + run.span.len(), run.span.end);
            }
        }
        add(Span::new(old_end, old.summary.text.as_str().len() as u32), Span::new(new_end, self.text.len()));
        let edits = TextEdits::new(edits);
        FileChange { edits, destination: self.destination.clone(), ..FileChange::editing(old, Vec::new()) }
    }
}
