//! What an editor asks at a cursor, as the language server of `--trust` answers it.

use super::consult::{Consultant, Server};
use super::edit::diff;
use super::edit::layout::line_end_of;
use super::position::documents_at;
use crate::base::{FilePath, SourceText, Span, TextEdit, TextEdits};
use crate::error::Error;
use crate::language_server::{CompileError, Completion, Conversation, Edit, Overload, Place};
use crate::model::index::Document;
use crate::workspace::Snapshot;

/// One of the language server's files.
pub struct ServedFile<'a> {
    consultant: Consultant<'a>,
    file: usize,
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub at: u32,
    /// Text to suppose typed there. The cursor then stands after it.
    pub typed: &'a str,
}

pub struct CodeAction {
    pub title: String,
    pub diffs: Vec<FileDiff>,
}

pub struct FileDiff {
    pub path: FilePath,
    /// Each from its `@@` line on.
    pub hunks: Vec<String>,
}

impl<'a> ServedFile<'a> {
    /// `None` if no project that the server loads compiles it.
    pub fn at(snapshot: &'a Snapshot, server: &Server<'a>, path: &FilePath) -> Option<ServedFile<'a>> {
        let model = &snapshot.model;
        let consultant = Consultant::new(snapshot, server);
        let file = documents_at(model, path).into_iter().find_map(|id| consultant.file(&model.document(id).path))?;
        Some(ServedFile { consultant, file })
    }

    pub fn document(&self) -> &'a Document {
        self.consultant.document(self.file)
    }

    /// Those that start as the word before the cursor does.
    pub fn completions(&self, cursor: Cursor) -> Result<Vec<Completion>, Error> {
        let mut completions = self.suppose_typed(cursor)?.completions(self.place_after(cursor))?;
        // The protocol leaves it to the client to narrow the list down.
        let before = self.text_before(cursor);
        let begun = before[before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len()..].to_lowercase();
        let words = self.document().summary.frontend.words();
        completions.retain(|it| {
            let name = words.map_or(it.name.as_str(), |words| words.unquoted(&it.name));
            name.to_lowercase().starts_with(&begun)
        });
        Ok(completions)
    }

    /// Of the call around the cursor. The one that fits best comes first.
    pub fn overloads(&self, cursor: Cursor) -> Result<Vec<Overload>, Error> {
        let mut overloads = self.suppose_typed(cursor)?.overloads(self.place_after(cursor))?;
        overloads.sort_by_key(|overload| !overload.fits_best);
        Ok(overloads)
    }

    /// For the place, and for the diagnostics of its line.
    pub fn code_actions(&self, at: u32) -> Result<Vec<CodeAction>, Error> {
        let mut actions = Vec::new();
        for action in self.consultant.converse(true)?.code_actions(Place { file: self.file, at })? {
            let mut files: Vec<usize> = action.edits.iter().map(|edit| edit.file).collect();
            files.sort();
            files.dedup();
            let diffs = files.into_iter().map(|file| self.diff(file, &action.edits)).collect();
            actions.push(CodeAction { title: action.title, diffs });
        }
        Ok(actions)
    }

    pub fn errors(&self) -> Result<Vec<CompileError>, Error> {
        self.consultant.converse(true)?.errors(self.file)
    }

    /// It has no hunk if the file is formatted already.
    pub fn formatting(&self) -> Result<FileDiff, Error> {
        let edits = self.consultant.converse(true)?.format(self.file)?;
        Ok(self.diff(self.file, &edits))
    }

    fn text_before(&self, cursor: Cursor) -> String {
        format!("{}{}", &self.document().summary.text.as_str()[..cursor.at as usize], cursor.typed)
    }

    fn place_after(&self, cursor: Cursor) -> Place {
        Place { file: self.file, at: cursor.at + cursor.typed.len() as u32 }
    }

    fn suppose_typed(&self, cursor: Cursor) -> Result<Box<dyn Conversation + 'a>, Error> {
        let document = self.document();
        let text = self.text_before(cursor) + &document.summary.text.as_str()[cursor.at as usize..];
        self.consultant.suppose(&[(document.path.clone(), SourceText::new(text).into())])
    }

    /// What the edits do to one file. New text takes that file's line ends.
    fn diff(&self, file: usize, edits: &[Edit]) -> FileDiff {
        let document = self.consultant.document(file);
        let old = document.summary.text.as_str();
        let edit = |it: &Edit| {
            let text = it.text.replace("\r\n", "\n").replace('\n', line_end_of(old));
            TextEdit::new(Span::new(it.range.start, it.range.end), text)
        };
        let new = TextEdits::new(edits.iter().filter(|it| it.file == file).map(edit).collect()).apply(old);
        let hunks = diff::hunks(old, &new).into_iter().map(|hunk| hunk.text).collect();
        FileDiff { path: document.path.clone(), hunks }
    }
}
