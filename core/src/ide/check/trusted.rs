//! The tier under `--trust`: what the real compiler's answer says about the subject.

use std::collections::BTreeSet;

use super::request::{BuildInputs, describe_snippet};
use super::{Diagnostic, Origin, Report, Scope, one_for_all_frameworks};
use crate::base::{FilePath, HashSet};
use crate::compiler::{self, Compile, Failure};
use crate::ide::edit::copies_of;
use crate::lang;
use crate::model::frontend::CompilerError;
use crate::model::index::AssemblyId;
use crate::model::{Frontend, Language, Severity};
use crate::workspace::Snapshot;

/// The host's real compilers.
pub struct Compiler<'a> {
    pub compile: &'a mut Compile,
    pub inputs: BuildInputs<'a>,
}

/// What one language's compiler judged.
pub struct Compiled {
    pub language: &'static Language,
    /// 0 for a snippet that stands alone.
    pub projects: usize,
}

pub struct NotCompiled {
    /// `None` for a snippet that stands alone.
    pub project: Option<usize>,
    pub obstacle: Obstacle,
}

pub enum Obstacle {
    NoProjectFile,
    Failure(Failure),
    /// These lie outside the subject, and may have stopped the compiler before it got there.
    ErrorsElsewhere(Vec<Diagnostic>),
}

/// One run of a compiler.
#[derive(Clone, Copy)]
struct Compilation {
    /// `None` for a snippet that stands alone.
    project: Option<usize>,
    frontend: &'static dyn Frontend,
}

pub(super) fn judge(snapshot: &Snapshot, compiler: Compiler, scope: Scope, least: Severity, report: &mut Report) {
    let compilations = compilations(snapshot, scope, &mut report.not_compiled);
    if compilations.is_empty() {
        return;
    }
    let projects: Vec<usize> = compilations.iter().filter_map(|it| it.project).collect();
    let mut request = compiler.inputs.request(snapshot, &projects);
    request.wants_info = least == Severity::Info;
    if let Scope::Snippet(snippet) = scope {
        request.snippet = Some(describe_snippet(snapshot, snippet));
    }
    let mut judged = Vec::new();
    let mut all = Vec::new();
    for (compilation, outcome) in compilations.into_iter().zip((compiler.compile)(&request)) {
        let project = compilation.project;
        match outcome.map_err(Obstacle::Failure).and_then(|found| within_scope(snapshot, scope, project, found)) {
            Ok(mut diagnostics) => {
                add_fixes(snapshot, scope, compilation, &mut diagnostics);
                let assembly = AssemblyId::new(project.unwrap_or(0));
                all.extend(diagnostics.into_iter().map(|diagnostic| (diagnostic, assembly)));
                judged.push(compilation);
            }
            Err(obstacle) => report.not_compiled.push(NotCompiled { project, obstacle }),
        }
    }
    report.diagnostics.extend(one_for_all_frameworks(&snapshot.model, all));
    for language in lang::languages() {
        let own: Vec<_> = judged.iter().filter(|it| it.frontend.language() == language).collect();
        if !own.is_empty() {
            let projects = BTreeSet::from_iter(own.iter().filter_map(|it| Some(snapshot.set.main_of(it.project?))));
            report.compiled.push(Compiled { language, projects: projects.len() });
        }
    }
}

fn compilations(snapshot: &Snapshot, scope: Scope, not_compiled: &mut Vec<NotCompiled>) -> Vec<Compilation> {
    let projects: BTreeSet<usize> = match scope {
        Scope::Documents(documents) => {
            documents.iter().map(|&id| snapshot.model.document(id).assembly.index()).collect()
        }
        Scope::Snippet(snippet) => match snippet.project {
            Some(project) => BTreeSet::from([project]),
            None => return vec![Compilation { project: None, frontend: snippet.summary.frontend }],
        },
    };
    let mut compilations = Vec::new();
    for at in projects {
        let project = &snapshot.set.projects[at];
        if project.original.is_some() {
            continue;
        }
        match lang::frontend_of(&project.path) {
            Some(frontend) if !project.is_file_based() => {
                compilations.push(Compilation { project: Some(at), frontend })
            }
            _ => not_compiled.push(NotCompiled { project: Some(at), obstacle: Obstacle::NoProjectFile }),
        }
    }
    compilations
}

/// The paths that are asked about, if they are not all that the project compiles.
fn asked_files<'a>(snapshot: &'a Snapshot, scope: Scope, project: Option<usize>) -> Option<HashSet<&'a FilePath>> {
    let Scope::Documents(documents) = scope else { return None };
    let model = &snapshot.model;
    let all = model.documents.iter().filter(|it| Some(it.assembly.index()) == project && !it.is_generated);
    let asked: Vec<_> =
        documents.iter().map(|&id| model.document(id)).filter(|it| Some(it.assembly.index()) == project).collect();
    if asked.len() < all.count() { Some(asked.into_iter().map(|it| &it.path).collect()) } else { None }
}

fn within_scope(
    snapshot: &Snapshot,
    scope: Scope,
    project: Option<usize>,
    found: Vec<compiler::Diagnostic>,
) -> Result<Vec<Diagnostic>, Obstacle> {
    let asked = asked_files(snapshot, scope, project);
    let mut inside = Vec::new();
    let mut errors_elsewhere = Vec::new();
    for compiler::Diagnostic { origin, line, column, severity, id, message } in found {
        let origin = match (origin, project) {
            (compiler::Origin::File(path), _) => Origin::File(FilePath::new(&path)),
            (compiler::Origin::Generated(name), _) => Origin::Generated(name),
            (compiler::Origin::Project, Some(at)) => Origin::File(snapshot.set.projects[at].path.clone()),
            (compiler::Origin::Project | compiler::Origin::Snippet, _) => Origin::Snippet,
        };
        let is_asked = asked.as_ref().is_none_or(|files| matches!(&origin, Origin::File(path) if files.contains(path)));
        let diagnostic = Diagnostic { origin, line, column, severity, id, message, fix: None, edit: None };
        if is_asked {
            inside.push(diagnostic);
        } else if severity == Severity::Error {
            errors_elsewhere.push(diagnostic);
        }
    }
    if errors_elsewhere.is_empty() || inside.iter().any(|it| it.severity == Severity::Error) {
        Ok(inside)
    } else {
        Err(Obstacle::ErrorsElsewhere(errors_elsewhere))
    }
}

/// A compiler may say only that a name is not defined, where its front end knows what would bring the name into scope.
fn add_fixes(snapshot: &Snapshot, scope: Scope, compilation: Compilation, diagnostics: &mut [Diagnostic]) {
    let Some(id) = compilation.frontend.undefined_name_id() else { return };
    if snapshot.set.projects.is_empty() || diagnostics.iter().all(|it| it.id != id) {
        return;
    }
    // For a snippet that stands alone, any project can tell where the class library has a name.
    let host = compilation.project.unwrap_or(0);
    let with_snippet = match scope {
        Scope::Snippet(snippet) => Some(snippet.added_to(snapshot, host)),
        Scope::Documents(_) => None,
    };
    let model = with_snippet.as_ref().map_or(&snapshot.model, |(model, _)| model);
    let document_of = |origin: &Origin| match (origin, &with_snippet) {
        (Origin::Snippet, Some((_, document))) => Some(*document),
        (Origin::File(path), None) => copies_of(model, path).find(|&id| model.document(id).assembly.index() == host),
        _ => None,
    };
    let mut errors = Vec::new();
    let mut fixes = Vec::new();
    for Diagnostic { origin, line, column, message, fix, .. } in diagnostics.iter_mut().filter(|it| it.id == id) {
        let Some(document) = document_of(origin) else { continue };
        let Some(at) = model.document(document).summary.text.offset(*line, *column) else { continue };
        errors.push(CompilerError { document, at, message, is_alone: compilation.project.is_none() });
        fixes.push(fix);
    }
    for (fix, found) in fixes.into_iter().zip(compilation.frontend.fixes_for_undefined(model, &errors)) {
        *fix = found;
    }
}
