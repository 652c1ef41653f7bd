//! Code that is in no file: its project, and so its language.

use std::sync::Arc;

use crate::base::{FilePath, SourceText};
use crate::decl::Language;
use crate::error::Error;
use crate::ide::Severity;
use crate::lang::fsharp::syntax::{Rules, first_error};
use crate::model::Model;
use crate::model::index::DocumentId;
use crate::model::summary::Summary;
use crate::tools::call::Context;
use crate::tools::findings::FindingLine;
use crate::tools::project::chosen_projects;

pub const SNIPPET_NAME: &str = "(snippet)";

pub struct Snippet {
    /// `None` for F# that stands alone.
    pub project: Option<usize>,
    pub summary: Arc<Summary>,
}

impl Snippet {
    /// `documents` are those that `path` and `project` choose.
    pub fn new(context: &Context, documents: &[DocumentId], text: &str) -> Result<Snippet, Error> {
        let (projects, asked) = (&context.view.snapshot.set.projects, asked_language(context)?);
        let is_placed = ["path", "project"].iter().any(|name| context.arguments.given(name).is_some());
        let is_alone = asked == Some(Language::FSharp) && !is_placed;
        let project = (!is_alone).then(|| project_of(context, documents, asked)).transpose()?;
        // The compiler names the module of a file that declares none after the file.
        let name = match project.map_or(Language::FSharp, |at| language_of(context, at)) {
            Language::CSharp => "Snippet.cs",
            Language::FSharp => "Snippet.fs",
        };
        let defines = project.map_or(&[][..], |at| &projects[at].defines);
        let summary = Summary::of(&FilePath::verbatim(name), SourceText::new(text.to_owned()).into(), defines);
        Ok(Snippet { project, summary: summary.into() })
    }

    /// A model in which it is a project's last file.
    pub fn in_project(&self, context: &Context, project: usize) -> (Model, DocumentId) {
        context.view.snapshot.with_snippet(project, context.view.base.child(SNIPPET_NAME), self.summary.clone())
    }

    /// For F# that stands alone.
    pub fn syntax_error(&self) -> Option<FindingLine> {
        self.summary.fsharp()?;
        let error = first_error(self.summary.code(), Rules { is_layout_strict: true, needs_header: false })?;
        let ((line, column), path) = (self.summary.text.position(error.at), SNIPPET_NAME.to_owned());
        let (id, message) = (error.id.to_owned(), error.message);
        Some(FindingLine { path, line, column, severity: Severity::Error, id, message, fix: None })
    }
}

fn language_of(context: &Context, project: usize) -> Language {
    Language::of(&context.view.snapshot.set.projects[project].path).unwrap_or_default()
}

fn asked_language(context: &Context) -> Result<Option<Language>, Error> {
    let Some(given) = context.arguments.given("language") else { return Ok(None) };
    match given.trim().to_ascii_lowercase().as_str() {
        "csharp" | "c#" => Ok(Some(Language::CSharp)),
        "fsharp" | "f#" => Ok(Some(Language::FSharp)),
        _ => Err(Error::invalid(format!("language has the unknown value \"{given}\""), "use csharp or fsharp")),
    }
}

fn project_of(context: &Context, documents: &[DocumentId], language: Option<Language>) -> Result<usize, Error> {
    let mut projects = chosen_projects(context)?;
    if context.arguments.given("path").is_some() {
        projects
            .retain(|&project| documents.iter().any(|&id| context.model().document(id).assembly.index() == project));
    }
    let had_any = !projects.is_empty();
    projects.retain(|&at| language.is_none_or(|it| it == language_of(context, at)));
    let names = projects.iter().take(10).map(|&at| context.view.snapshot.set.projects[at].name.as_str());
    match projects[..] {
        [only] => Ok(only),
        [] if had_any => Err(Error::invalid("a snippet needs a project in its own language", "pass another project")),
        _ => Err(Error::invalid(
            "a snippet needs one project",
            format!("pass project, such as {}", names.collect::<Vec<_>>().join(", ")),
        )),
    }
}
