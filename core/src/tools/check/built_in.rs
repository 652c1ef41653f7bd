//! The tier that every host has: the errors that the binder can prove.

use super::snippet::Snippet;
use super::{Judgement, Subject};
use crate::base::counted;
use crate::decl::Language;
use crate::ide::Severity;
use crate::ide::check::{Checked, Checker, Gaps};
use crate::model::index::DocumentId;
use crate::model::{Bindings, Model};
use crate::tools::call::Context;
use crate::tools::findings::FindingLine;

const UNREAD_SHOWN: usize = 3;
const SYNTAX_ONLY: &str = "in F# it proves only syntax errors";
/// The expected outputs of snapshot tests, which the test package's own build files take out of the project.
const SNAPSHOT_SUFFIXES: [&str; 2] = [".verified.cs", ".received.cs"];

pub fn judge(context: &Context, subject: &Subject) -> Judgement {
    let snapshot = &context.view.snapshot;
    let mut gaps = snapshot.gaps();
    match *subject {
        Subject::Documents(ref documents) => {
            run(context, Checker { model: &snapshot.model, bindings: &snapshot.bindings, gaps: &gaps }, documents)
        }
        Subject::Snippet(ref snippet @ Snippet { project: None, .. }) => {
            let lines = Vec::from_iter(snippet.syntax_error());
            Judgement {
                deciders: vec![decider(&counted(1, "file"), &lines), SYNTAX_ONLY.to_owned()],
                lines,
                notes: Vec::new(),
            }
        }
        Subject::Snippet(ref snippet @ Snippet { project: Some(project), .. }) => {
            let (model, document) = snippet.in_project(context, project);
            // It may well restate a type of the project.
            gaps[project].files = true;
            let bindings = Bindings::new(&model, context.workspace.config.budget.clone());
            run(context, Checker { model: &model, bindings: &bindings, gaps: &gaps }, &[document])
        }
    }
}

fn run(context: &Context, checker: Checker, documents: &[DocumentId]) -> Judgement {
    let model = checker.model;
    let path = |id: &DocumentId| &model.document(*id).path;
    let files = |ids: &[DocumentId]| counted(ids.chunk_by(|a, b| path(a) == path(b)).count(), "file");
    let (snapshots, documents): (Vec<_>, Vec<_>) =
        documents.iter().partition(|id| SNAPSHOT_SUFFIXES.iter().any(|end| path(id).name().ends_with(end)));
    let checked = checker.check(&documents);
    let gaps = documents.iter().map(|&id| &checker.gaps[model.document(id).assembly.index()]);
    let mut lines = Vec::from_iter(checked.findings.iter().map(|it| FindingLine::of(model, &context.view.base, it)));
    lines.sort();
    lines.dedup();
    let mut notes = notes(context, model, &checked, gaps);
    if !snapshots.is_empty() {
        notes.push(format!("... [not judged: {} of snapshot tests' output]", files(&snapshots)));
    }
    let has_fsharp = documents.iter().any(|&id| model.document(id).summary.language() == Language::FSharp);
    let limit = has_fsharp.then(|| SYNTAX_ONLY.to_owned());
    Judgement { deciders: [decider(&files(&documents), &lines)].into_iter().chain(limit).collect(), lines, notes }
}

fn decider(files: &str, lines: &[FindingLine]) -> String {
    let errors = lines.iter().filter(|line| line.severity == Severity::Error).count();
    let outcome = if errors == 0 { "no error".to_owned() } else { counted(errors, "error") };
    format!("the built-in binder, which in {files} proved {outcome}")
}

fn notes<'a>(
    context: &Context,
    model: &Model,
    checked: &Checked,
    mut gaps: impl Iterator<Item = &'a Gaps>,
) -> Vec<String> {
    let has_fsharp = model.documents.iter().any(|document| document.summary.language() == Language::FSharp);
    let withheld = (!checked.withheld.is_empty()).then(|| {
        let reason = gaps.find_map(|gaps| gaps.names).unwrap_or(if has_fsharp {
            "generators or the F# compiler may add members"
        } else {
            "generators may add members"
        });
        format!("... [not judged: {} that may be no errors, since {reason}]", counted(checked.withheld.len(), "place"))
    });
    let place = |&(id, at): &(DocumentId, u32)| {
        format!(
            "{} L{}",
            model.document(id).path.relative_to(&context.view.base),
            model.document(id).summary.text.line_of(at)
        )
    };
    let unread = (!checked.unread.is_empty()).then(|| {
        let places: Vec<String> = checked.unread.iter().take(UNREAD_SHOWN).map(place).collect();
        format!(
            "... [not judged: {} that our parser cannot read, as at {}]",
            counted(checked.unread.len(), "member"),
            places.join(", ")
        )
    });
    withheld.into_iter().chain(unread).collect()
}
