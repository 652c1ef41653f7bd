//! Compile errors: the real compiler where the host offers it, and the front ends for all that it leaves unjudged.

mod baseline;
mod built_in;
mod changed;
mod request;
mod snippet;
mod trusted;
pub mod warnings;

use std::sync::Arc;

pub use self::baseline::Baseline;
pub use self::built_in::{BuiltIn, Unjudged, Withheld};
pub use self::changed::Comparison;
pub use self::request::BuildInputs;
pub use self::snippet::{SNIPPET_NAME, Snippet};
pub use self::trusted::{Compiled, Compiler, NotCompiled, Obstacle};
use crate::base::{FilePath, SourceText, TextEdit};
use crate::ide::frameworks::{frameworks_if_they_differ, only_under};
use crate::ide::lint::editorconfigs;
use crate::ide::rules::EditorConfigs;
use crate::model::index::{AssemblyId, DocumentId};
use crate::model::{Model, Severity};
use crate::project::ProblemKind;
use crate::vfs::{Poll, Vfs};
use crate::workspace::Snapshot;

pub enum Subject {
    /// Without the projects that it leaves out of every build.
    Solution,
    Documents(Vec<DocumentId>),
    Snippet(Snippet),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// All that was asked about was judged, by the compiler or by the front ends.
    Clean,
    Errors,
    Unknown,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// A source file or a project file.
    File(FilePath),
    /// The name of a file that the build made.
    Generated(String),
    Snippet,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    pub origin: Origin,
    pub line: u32,
    pub column: u32,
    pub severity: Severity,
    pub id: String,
    pub message: String,
    pub fix: Option<String>,
    pub edit: Option<Replacement>,
}

/// Puts `text` in the place of what lies between two positions of a file. They count from 1, and the end is left out.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Replacement {
    line: u32,
    column: u32,
    end_line: u32,
    end_column: u32,
    text: String,
}

impl Replacement {
    fn of(edit: TextEdit, file: &SourceText) -> Replacement {
        let ((line, column), (end_line, end_column)) = (file.position(edit.span.start), file.position(edit.span.end));
        Replacement { line, column, end_line, end_column, text: edit.text }
    }
}

#[derive(Default)]
pub struct Report {
    /// In no order. One in a file that several projects compile may be repeated.
    pub diagnostics: Vec<Diagnostic>,
    /// What a real compiler judged, by language.
    pub compiled: Vec<Compiled>,
    pub not_compiled: Vec<NotCompiled>,
    /// The whole solution was to be judged, and some of its projects are not in the snapshot.
    pub misses_projects: bool,
    /// `None` if the compiler judged everything.
    pub built_in: Option<BuiltIn>,
    /// The names of the projects that were not checked, since the solution does not build them.
    pub unbuilt: Vec<String>,
    /// Set if only a change was judged.
    pub comparison: Option<Comparison>,
}

impl Report {
    pub fn verdict(&self) -> Verdict {
        if self.diagnostics.iter().any(|it| it.severity == Severity::Error) {
            Verdict::Errors
        } else if self.built_in.as_ref().is_some_and(|it| !it.is_conclusive())
            || self.comparison.as_ref().is_some_and(|it| it.old_errors > 0)
            || !self.not_compiled.is_empty()
            || self.misses_projects
        {
            Verdict::Unknown
        } else {
            Verdict::Clean
        }
    }
}

/// What one tier is to judge.
#[derive(Clone, Copy)]
enum Scope<'a> {
    Documents(&'a [DocumentId]),
    Snippet(&'a Snippet),
}

/// The `.editorconfig` files that may say how severe a warning in the subject is.
pub fn read_configs(snapshot: &Snapshot, vfs: &mut Vfs, subject: &Subject) -> Poll<EditorConfigs> {
    Ok(editorconfigs::read(snapshot, vfs, &documents_of(snapshot, subject, &mut Vec::new()))?.configs)
}

/// Leaves out what is less severe than `least`.
pub fn check(
    snapshot: &Snapshot,
    configs: &EditorConfigs,
    subject: &Subject,
    least: Severity,
    compiler: Option<Compiler>,
) -> Report {
    let mut report = Report::default();
    let mut documents = documents_of(snapshot, subject, &mut report.unbuilt);
    report.misses_projects = misses_projects(snapshot, subject);
    let mut is_compiled = false;
    if let Some(compiler) = compiler {
        trusted::judge(snapshot, compiler, Scope::of(subject, &documents), least, &mut report);
        is_compiled = report.not_compiled.is_empty();
        documents.retain(|&id| {
            let project = snapshot.model.document(id).assembly.index();
            report.not_compiled.iter().any(|it| it.project == Some(project))
        });
    }
    if !is_compiled {
        report.built_in =
            Some(built_in::judge(snapshot, configs, Scope::of(subject, &documents), &mut report.diagnostics));
    }
    report.diagnostics.retain(|it| it.severity >= least);
    report
}

/// What is new since the baseline, within the subject. The front ends judge it, since no compiler has the revision.
pub fn check_change(
    snapshot: &Arc<Snapshot>,
    configs: &EditorConfigs,
    subject: &Subject,
    least: Severity,
    baseline: &Baseline,
) -> Report {
    let mut report = Report::default();
    let within = documents_of(snapshot, subject, &mut report.unbuilt).into_iter().collect();
    let (built_in, comparison) = changed::judge(snapshot, configs, baseline, &within, &mut report.diagnostics);
    report.diagnostics.retain(|it| it.severity >= least);
    Report {
        built_in: Some(built_in),
        comparison: Some(comparison),
        misses_projects: misses_projects(snapshot, subject),
        ..report
    }
}

fn documents_of(snapshot: &Snapshot, subject: &Subject, unbuilt: &mut Vec<String>) -> Vec<DocumentId> {
    match subject {
        Subject::Solution => built_documents(snapshot, unbuilt),
        Subject::Documents(documents) => documents.clone(),
        Subject::Snippet(_) => Vec::new(),
    }
}

fn misses_projects(snapshot: &Snapshot, subject: &Subject) -> bool {
    let is_missing = |kind| matches!(kind, ProblemKind::ProjectFailed | ProblemKind::ProjectSkipped);
    matches!(subject, Subject::Solution) && snapshot.set.problems.iter().any(|it| is_missing(it.kind))
}

impl<'a> Scope<'a> {
    fn of(subject: &'a Subject, documents: &'a [DocumentId]) -> Scope<'a> {
        match subject {
            Subject::Snippet(snippet) => Scope::Snippet(snippet),
            _ => Scope::Documents(documents),
        }
    }
}

/// Projects that the solution does not build are often stale, so they are left out and named, unless it builds none.
fn built_documents(snapshot: &Snapshot, unbuilt: &mut Vec<String>) -> Vec<DocumentId> {
    let projects = &snapshot.set.projects;
    let builds_none = projects.iter().all(|project| !project.is_built);
    if !builds_none {
        unbuilt.extend(snapshot.set.main_projects().iter().filter(|it| !it.is_built).map(|it| it.name.clone()));
    }
    let is_checked = |&id: &DocumentId| {
        let document = snapshot.model.document(id);
        !document.is_generated && (builds_none || projects[document.assembly.index()].is_built)
    };
    (0..snapshot.model.documents.len()).map(DocumentId::new).filter(is_checked).collect()
}

/// Takes each diagnostic with the compilation that has it. One that only some of a project's frameworks have names them.
fn one_for_all_frameworks(model: &Model, mut found: Vec<(Diagnostic, AssemblyId)>) -> Vec<Diagnostic> {
    fn key((it, _): &(Diagnostic, AssemblyId)) -> (&Origin, u32, u32, &str, &str) {
        (&it.origin, it.line, it.column, &it.id, &it.message)
    }
    found.sort_by(|a, b| (key(a), a.1).cmp(&(key(b), b.1)));
    let mut diagnostics = Vec::new();
    for alike in found.chunk_by(|a, b| key(a) == key(b)) {
        let mut diagnostic = alike[0].0.clone();
        // A snippet is compiled under the main framework alone.
        if diagnostic.origin != Origin::Snippet {
            diagnostic.message += &only_under(&frameworks_if_they_differ(model, alike.iter().map(|it| it.1)));
        }
        diagnostics.push(diagnostic);
    }
    diagnostics
}
