//! The tier that every host has: the errors that the binder can prove.

use super::{Judgement, SNIPPET_NAME, Subject};
use crate::analysis::check::{Checked, Checker, Gaps};
use crate::base::{Order, counted};
use crate::bind::Bindings;
use crate::index::DocumentId;
use crate::tools::call::Context;
use crate::tools::findings::FindingLine;
use crate::types::Model;

const UNREAD_SHOWN: usize = 3;
/// The expected outputs of snapshot tests, which the test package's own build files take out of the project.
const SNAPSHOT_SUFFIXES: [&str; 2] = [".verified.cs", ".received.cs"];

pub fn judge(context: &Context, subject: &Subject) -> Judgement {
    let snapshot = &context.view.snapshot;
    let mut gaps = snapshot.gaps();
    match *subject {
        Subject::Documents(ref documents) => {
            run(context, Checker { model: &snapshot.model, bindings: &snapshot.bindings, gaps: &gaps }, documents)
        }
        Subject::Snippet { project, text } => {
            let (model, document) = snapshot.with_snippet(project, context.view.base.child(SNIPPET_NAME), text);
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
    lines.order();
    lines.dedup();
    let outcome = if lines.is_empty() { "no error".to_owned() } else { counted(lines.len(), "error") };
    let mut notes = notes(context, model, &checked, gaps);
    if !snapshots.is_empty() {
        notes.push(format!("... [not judged: {} of snapshot tests' output]", files(&snapshots)));
    }
    Judgement {
        deciders: vec![format!("the built-in binder, which in {} proved {outcome}", files(&documents))],
        lines,
        notes,
    }
}

fn notes<'a>(
    context: &Context,
    model: &Model,
    checked: &Checked,
    mut gaps: impl Iterator<Item = &'a Gaps>,
) -> Vec<String> {
    let withheld = (!checked.withheld.is_empty()).then(|| {
        let reason = gaps.find_map(|gaps| gaps.names).unwrap_or("generators may add members");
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
