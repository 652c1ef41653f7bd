//! The tier under `--trust`: what to ask the real compiler, and what its answer says about the subject.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::Xxh3;

use super::snippet::{self, SNIPPET_NAME};
use super::{Judgement, Subject, undefined};
use crate::base::{FilePath, HashSet, counted};
use crate::compiler::{self, Compile, Diagnostic, Join, Origin, Request, Snippet, StagedSource};
use crate::decl::Language;
use crate::ide::Severity;
use crate::model::summary::Summary;
use crate::project::{ProblemKind, Project};
use crate::tools::call::Context;
use crate::tools::findings::FindingLine;
use crate::workspace::{Snapshot, StagedFile};

const REASONS_SHOWN: usize = 5;

/// Also returns the projects on which the compiler has no verdict. `None` stands for a snippet that has no project.
pub fn judge(
    context: &Context,
    compile: &mut Compile,
    subject: &Subject,
    least: Severity,
) -> (Judgement, Vec<Option<usize>>) {
    let snapshot = &context.view.snapshot;
    let language =
        |at: Option<usize>| at.map_or(Some(Language::FSharp), |at| Language::of(&snapshot.set.projects[at].path));
    let (projects, loose): (Vec<_>, Vec<_>) =
        projects_of(snapshot, subject).into_iter().partition(|&at| language(at).is_some());
    let mut unjudged = Vec::from_iter(loose.into_iter().map(|at| (at, "it has no project file".to_owned())));
    let outcomes = if projects.is_empty() { Vec::new() } else { compile(&request(context, subject, &projects, least)) };
    let (mut judgement, mut judged) = (Judgement::default(), Vec::new());
    for (&at, outcome) in projects.iter().zip(outcomes) {
        match outcome.map_err(|failure| failure.to_string()).and_then(|found| lines(context, subject, at, found)) {
            Ok(mut lines) => {
                judged.push(at);
                undefined::add_fixes(context, subject, at, &mut lines);
                judgement.lines.extend(lines.into_iter().filter(|line| line.severity >= least));
            }
            Err(reason) => unjudged.push((at, reason)),
        }
    }
    for (compiled, name) in [(Language::CSharp, "C#"), (Language::FSharp, "F#")] {
        let count = judged.iter().filter(|&&at| language(at) == Some(compiled)).count();
        let what = if judged == [None] { "the snippet alone".to_owned() } else { counted(count, "project") };
        judgement.deciders.extend((count > 0).then(|| format!("the {name} compiler, on {what}")));
    }
    let note = |(at, reason): &(Option<usize>, String)| {
        format!("... [not compiled: {}: {reason}]", at.map_or(SNIPPET_NAME, |at| &snapshot.set.projects[at].name))
    };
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

fn projects_of(snapshot: &Snapshot, subject: &Subject) -> BTreeSet<Option<usize>> {
    match subject {
        Subject::Documents(documents) => {
            documents.iter().map(|&id| Some(snapshot.model.document(id).assembly.index())).collect()
        }
        Subject::Snippet(snippet) => BTreeSet::from([snippet.project]),
    }
}

fn request(context: &Context, subject: &Subject, projects: &[Option<usize>], least: Severity) -> Request {
    let snapshot = &context.view.snapshot;
    let all = &snapshot.set.projects;
    let describe = |project: &Project| compiler::Project {
        path: project.path.to_string(),
        framework: project.framework.clone().filter(|_| project.is_multi_targeted),
    };
    let stage = |file: &StagedFile| {
        let join = |project: &Project| {
            let at = project.sources.iter().position(|it| it.path.as_str() == file.path)?;
            let is_ordered = Language::of(&project.path) == Some(Language::FSharp);
            let later = project.sources[at + 1..].iter().filter(|_| is_ordered).map(|it| it.path.to_string());
            Some(Join { project: project.path.to_string(), later: later.collect() })
        };
        let joins = all.iter().filter(|_| file.before.is_none()).filter_map(join).collect();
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
        projects: projects.iter().flatten().map(|&at| describe(&all[at])).collect(),
        snippet: match subject {
            Subject::Snippet(asked) => Some(snippet(snapshot, asked)),
            Subject::Documents(_) => None,
        },
        wants_info: least == Severity::Info,
        project_folders: all.iter().map(|project| project.path.folder().to_string()).collect(),
        build_files: all.iter().flat_map(|project| &project.build_files).map(FilePath::to_string).collect(),
        sources: sources.digest(),
        staged: context.staging.revision().iter().flat_map(|revision| &revision.files).map(stage).collect(),
    }
}

/// To build whole projects.
pub fn build_request(context: &Context, projects: &[usize]) -> Request {
    request(
        context,
        &Subject::Documents(Vec::new()),
        &Vec::from_iter(projects.iter().copied().map(Some)),
        Severity::Error,
    )
}

fn snippet(snapshot: &Snapshot, asked: &snippet::Snippet) -> Snippet {
    fn global_usings(summary: &Summary) -> impl Iterator<Item = &str> {
        let usings = summary.namespaces.iter().flat_map(|namespace| &namespace.usings);
        usings.filter(|using| using.is_global).map(|using| using.span.of(summary.text.as_str()))
    }
    let own = snapshot.model.documents.iter().filter(|document| Some(document.assembly.index()) == asked.project);
    let usings = BTreeSet::from_iter(own.flat_map(|document| global_usings(&document.summary)));
    Snippet {
        text: asked.summary.text.as_str().to_owned(),
        usings: Vec::from_iter(usings).join("\n"),
        has_statements: asked.summary.statements.is_some(),
    }
}

/// Errors elsewhere can stop the compiler before it reaches the subject, so they leave it unjudged.
fn lines(
    context: &Context,
    subject: &Subject,
    at: Option<usize>,
    found: Vec<Diagnostic>,
) -> Result<Vec<FindingLine>, String> {
    let (model, base) = (context.model(), &context.view.base);
    let project = at.map(|at| &context.view.snapshot.set.projects[at]);
    let asked: Option<HashSet<&str>> = match subject {
        Subject::Documents(documents) => {
            let own = documents.iter().map(|&id| model.document(id)).filter(|it| Some(it.assembly.index()) == at);
            let all = model.documents.iter().filter(|it| Some(it.assembly.index()) == at && !it.is_generated);
            Some(own.clone().map(|it| it.path.as_str()).collect()).filter(|_| own.count() < all.count())
        }
        Subject::Snippet(_) => None,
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
            Origin::Project => project.map_or(SNIPPET_NAME.to_owned(), |it| it.path.relative_to(base)),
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
