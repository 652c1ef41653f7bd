//! Code that is in no file.

use std::sync::Arc;

use crate::base::{FilePath, SourceText};
use crate::lang;
use crate::model::index::DocumentId;
use crate::model::summary::Summary;
use crate::model::{Frontend, Model};
use crate::workspace::Snapshot;

pub const SNIPPET_NAME: &str = "(snippet)";

pub struct Snippet {
    /// `None` for one that stands alone.
    pub(super) project: Option<usize>,
    pub(super) summary: Arc<Summary>,
}

impl Snippet {
    /// In the project's language, and with its preprocessor symbols.
    pub fn in_project(snapshot: &Snapshot, project: usize, text: &str) -> Snippet {
        let host = &snapshot.set.projects[project];
        let frontend = lang::frontend_of(&host.path).unwrap_or(lang::DEFAULT);
        Snippet { project: Some(project), summary: summarize(frontend, text, &host.symbols_and_options()) }
    }

    /// `None` if the language's compiler needs a project.
    pub fn alone(frontend: &dyn Frontend, text: &str) -> Option<Snippet> {
        if !frontend.language().compiles_snippets_alone {
            return None;
        }
        Some(Snippet { project: None, summary: summarize(frontend, text, &[]) })
    }

    /// A model in which it is a project's last file.
    pub(super) fn added_to(&self, snapshot: &Snapshot, project: usize) -> (Model, DocumentId) {
        snapshot.with_snippet(project, snapshot.site.folder.child(SNIPPET_NAME), self.summary.clone())
    }
}

fn summarize(frontend: &dyn Frontend, text: &str, defines: &[String]) -> Arc<Summary> {
    // A compiler may name what the file declares after the file.
    let path = FilePath::verbatim(&format!("Snippet.{}", frontend.language().source_extensions[0]));
    frontend.summarize(&path, SourceText::new(text.to_owned()).into(), defines).into()
}
