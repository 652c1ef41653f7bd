//! Compile errors: the real compiler where the host offers it, and the front ends for all that it leaves unjudged.

mod built_in;
mod request;
mod snippet;
mod trusted;

pub use self::built_in::{BuiltIn, Withheld};
pub use self::request::BuildInputs;
pub use self::snippet::{SNIPPET_NAME, Snippet};
pub use self::trusted::{Compiled, Compiler, NotCompiled, Obstacle};
use crate::base::FilePath;
use crate::ide::frameworks::{frameworks_if_they_differ, only_under};
use crate::model::index::{AssemblyId, DocumentId};
use crate::model::{Model, Severity};
use crate::project::ProblemKind;
use crate::workspace::Snapshot;

pub enum Subject {
    /// Without the projects that it leaves out of every build.
    Solution,
    Documents(Vec<DocumentId>),
    Snippet(Snippet),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// Only the compiler can say so, and only if it saw all that was asked about.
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
}

#[derive(Default)]
pub struct Report {
    /// In no order. One in a file that several projects compile may be repeated.
    pub diagnostics: Vec<Diagnostic>,
    /// What a real compiler judged, by language.
    pub compiled: Vec<Compiled>,
    pub not_compiled: Vec<NotCompiled>,
    /// The compiler was to judge the whole solution, and some of its projects are not in the snapshot.
    pub misses_projects: bool,
    /// `None` if the compiler judged everything.
    pub built_in: Option<BuiltIn>,
    /// The names of the projects that were not checked, since the solution does not build them.
    pub unbuilt: Vec<String>,
}

impl Report {
    pub fn verdict(&self) -> Verdict {
        if self.diagnostics.iter().any(|it| it.severity == Severity::Error) {
            Verdict::Errors
        } else if self.built_in.is_some() || self.misses_projects {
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

/// Leaves out what is less severe than `least`.
pub fn check(snapshot: &Snapshot, subject: &Subject, least: Severity, compiler: Option<Compiler>) -> Report {
    let mut report = Report::default();
    let mut documents = match subject {
        Subject::Solution => built_documents(snapshot, &mut report.unbuilt),
        Subject::Documents(documents) => documents.clone(),
        Subject::Snippet(_) => Vec::new(),
    };
    let mut is_compiled = false;
    if let Some(compiler) = compiler {
        trusted::judge(snapshot, compiler, Scope::of(subject, &documents), least, &mut report);
        let is_missing = |kind| matches!(kind, ProblemKind::ProjectFailed | ProblemKind::ProjectSkipped);
        report.misses_projects =
            matches!(subject, Subject::Solution) && snapshot.set.problems.iter().any(|it| is_missing(it.kind));
        is_compiled = report.not_compiled.is_empty();
        documents.retain(|&id| {
            let project = snapshot.model.document(id).assembly.index();
            report.not_compiled.iter().any(|it| it.project == Some(project))
        });
    }
    if !is_compiled {
        report.built_in = Some(built_in::judge(snapshot, Scope::of(subject, &documents), &mut report.diagnostics));
    }
    report.diagnostics.retain(|it| it.severity >= least);
    report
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
