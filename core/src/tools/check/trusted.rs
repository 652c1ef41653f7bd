//! The tier under `--trust`: what to ask the real compiler, and what its answer says about the subject.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::Xxh3;

use super::{Judgement, SNIPPET_NAME, Subject};
use crate::analysis::Severity;
use crate::base::{FilePath, HashSet, counted};
use crate::compiler::{self, Compile, Diagnostic, Origin, Request, Snippet, StagedSource};
use crate::project::{ProblemKind, Project};
use crate::summary::Summary;
use crate::tools::call::Context;
use crate::tools::findings::FindingLine;
use crate::workspace::{Snapshot, StagedFile};

const REASONS_SHOWN: usize = 5;

/// Also returns the projects on which the compiler has no verdict.
pub fn judge(context: &Context, compile: &mut Compile, subject: &Subject, least: Severity) -> (Judgement, Vec<usize>) {
    let snapshot = &context.view.snapshot;
    let has_file = |at: &usize| snapshot.set.projects[*at].path.has_extension(&["csproj"]);
    let (projects, loose): (Vec<_>, Vec<_>) = projects_of(snapshot, subject).into_iter().partition(has_file);
    let mut unjudged = Vec::from_iter(loose.into_iter().map(|at| (at, "it has no project file".to_owned())));
    let outcomes = if projects.is_empty() { Vec::new() } else { compile(&request(context, subject, &projects, least)) };
    let (mut judgement, mut judged) = (Judgement::default(), 0);
    for (&at, outcome) in projects.iter().zip(outcomes) {
        match outcome.map_err(|failure| failure.to_string()).and_then(|found| lines(context, subject, at, found)) {
            Ok(lines) => {
                judged += 1;
                judgement.lines.extend(lines.into_iter().filter(|line| line.severity >= least));
            }
            Err(reason) => unjudged.push((at, reason)),
        }
    }
    judgement.deciders.extend((judged > 0).then(|| format!("the C# compiler, on {}", counted(judged, "project"))));
    let note =
        |(at, reason): &(usize, String)| format!("... [not compiled: {}: {reason}]", snapshot.set.projects[*at].name);
    judgement.notes.extend(unjudged.iter().take(REASONS_SHOWN).map(note));
    let more = unjudged.len().saturating_sub(REASONS_SHOWN);
    judgement.notes.extend((more > 0).then(|| format!("... [not compiled: {}]", counted(more, "more project"))));
    (judgement, unjudged.into_iter().map(|(at, _)| at).collect())
}

/// A note, if the whole solution is asked about and some of its projects are not in the snapshot.
pub fn left_out(context: &Context) -> Option<String> {
    let counts = context.count_problems(&[ProblemKind::ProjectFailed, ProblemKind::ProjectSkipped]);
    (super::is_whole_solution(context) && !counts.is_empty())
        .then(|| format!("... [not compiled: {}; project_health says why]", counts.join(", ")))
}

fn projects_of(snapshot: &Snapshot, subject: &Subject) -> BTreeSet<usize> {
    match subject {
        Subject::Documents(documents) => {
            documents.iter().map(|&id| snapshot.model.document(id).assembly.index()).collect()
        }
        Subject::Snippet { project, .. } => BTreeSet::from([*project]),
    }
}

fn request(context: &Context, subject: &Subject, projects: &[usize], least: Severity) -> Request {
    let snapshot = &context.view.snapshot;
    let all = &snapshot.set.projects;
    let describe = |project: &Project| compiler::Project {
        path: project.path.to_string(),
        framework: project.framework.clone().filter(|_| project.is_multi_targeted),
    };
    let stage = |file: &StagedFile| {
        let takes = |project: &&Project| {
            file.before.is_none() && project.sources.iter().any(|it| it.path.as_str() == file.path)
        };
        let joins = all.iter().filter(takes).map(|project| project.path.to_string()).collect();
        StagedSource { path: file.path.clone(), bytes: file.after.clone(), joins }
    };
    let mut sources = Xxh3::new();
    all.iter().flat_map(|project| &project.sources).for_each(|file| sources.update(file.path.as_str().as_bytes()));
    // MSBuild sees the disk, where a commit changes the list of files without changing ours.
    sources.update(
        &context
            .staging
            .revision()
            .map_or(0, |it| it.files.iter().filter(|file| file.before.is_none() || file.after.is_none()).count() as u64)
            .to_le_bytes(),
    );
    Request {
        folder: snapshot.site.folder.to_string(),
        properties: context.workspace.config.settings.properties.clone(),
        projects: projects.iter().map(|&at| describe(&all[at])).collect(),
        snippet: match *subject {
            Subject::Snippet { project, text } => Some(snippet(snapshot, project, text)),
            Subject::Documents(_) => None,
        },
        wants_info: least == Severity::Info,
        project_folders: all.iter().map(|project| project.path.folder().to_string()).collect(),
        build_files: all.iter().flat_map(|project| &project.build_files).map(FilePath::to_string).collect(),
        sources: sources.digest(),
        staged: context.staging.revision().iter().flat_map(|revision| &revision.files).map(stage).collect(),
    }
}

fn snippet(snapshot: &Snapshot, project: usize, text: &str) -> Snippet {
    fn global_usings(summary: &Summary) -> impl Iterator<Item = &str> {
        let usings = summary.namespaces.iter().flat_map(|namespace| &namespace.usings);
        usings.filter(|using| using.is_global).map(|using| using.span.of(summary.text.as_str()))
    }
    let own = snapshot.model.documents.iter().filter(|document| document.assembly.index() == project);
    let usings = BTreeSet::from_iter(own.flat_map(|document| global_usings(&document.summary)));
    Snippet {
        text: text.to_owned(),
        usings: Vec::from_iter(usings).join("\n"),
        has_statements: snapshot.summary_of_snippet(project, text).statements.is_some(),
    }
}

/// Errors elsewhere can stop the compiler before it reaches the subject, so they leave it unjudged.
fn lines(context: &Context, subject: &Subject, at: usize, found: Vec<Diagnostic>) -> Result<Vec<FindingLine>, String> {
    let (model, base, project) = (context.model(), &context.view.base, &context.view.snapshot.set.projects[at]);
    let asked: Option<HashSet<&str>> = match subject {
        Subject::Documents(documents) => {
            let own = documents.iter().map(|&id| model.document(id)).filter(|it| it.assembly.index() == at);
            let all = model.documents.iter().filter(|it| it.assembly.index() == at && !it.is_generated);
            Some(own.clone().map(|it| it.path.as_str()).collect()).filter(|_| own.count() < all.count())
        }
        Subject::Snippet { .. } => None,
    };
    let is_asked = |found: &Diagnostic| match (&asked, &found.origin) {
        (Some(files), Origin::File(path)) => files.contains(FilePath::new(path).as_str()),
        (asked, _) => asked.is_none(),
    };
    let line = |Diagnostic { origin, line, column, severity, id, message }| {
        let path = match origin {
            Origin::File(path) => FilePath::new(&path).relative_to(base),
            Origin::Generated(name) => format!("(generated) {name}"),
            Origin::Snippet => SNIPPET_NAME.to_owned(),
            Origin::Project => project.path.relative_to(base),
        };
        FindingLine { path, line, column, severity, id, message, fix: None }
    };
    let is_error = |found: &Diagnostic| found.severity == Severity::Error;
    let (inside, mut outside): (Vec<_>, Vec<_>) = found.into_iter().partition(is_asked);
    outside.retain(is_error);
    let count = outside.len();
    match outside.into_iter().map(line).min().filter(|_| !inside.iter().any(is_error)) {
        Some(first) => Err(format!("it has {} elsewhere, first {first}", counted(count, "error"))),
        None => Ok(inside.into_iter().map(line).collect()),
    }
}
