//! `check`.

use serde::Serialize;

use super::arguments::{Parameter, Shape};
use super::call::Context;
use super::findings::{self, FindingLine, least_severity};
use super::paging::{CURSOR, LIMIT, Page};
use super::project::chosen_projects;
use super::registry::{Tool, Toolset};
use super::render::Output;
use super::scope;
use crate::analysis::check::{Checked, Checker, Gaps};
use crate::base::counted;
use crate::bind::Bindings;
use crate::error::{Error, ErrorCode, Halt};
use crate::index::DocumentId;
use crate::types::Model;

const UNREAD_SHOWN: usize = 3;

pub fn tool() -> Tool {
    Tool::new(
        Toolset::NAVIGATE,
        "check",
        "Reports compile errors. Use it after an edit. Only the real compiler, under --trust, can say clean.",
        &[
            scope::PATH,
            scope::PROJECT,
            Parameter::optional("snippet", Shape::Text, "C# to check in the project instead."),
            Parameter::optional("severity", Shape::Text, "The least: info, warning or error."),
            LIMIT,
            CURSOR,
        ],
        check,
    )
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Verdict {
    Errors,
    Unknown,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CheckReport {
    pub verdict: Verdict,
    pub decided_by: String,
    pub findings: Page<FindingLine>,
}

impl Output for CheckReport {
    fn blocks(&self) -> Vec<String> {
        let verdict = match self.verdict {
            Verdict::Errors => "errors",
            Verdict::Unknown => "unknown",
        };
        let header = format!("verdict : {verdict}\ndecided by : {}", self.decided_by);
        let lines = self.findings.entries.iter().map(FindingLine::to_string);
        std::iter::once(header).chain(lines).chain(self.findings.closing_blocks()).collect()
    }
}

fn check(context: &mut Context) -> Result<CheckReport, Halt> {
    // All that this tier reports are errors.
    least_severity(context)?;
    let (snapshot, documents) = (&context.view.snapshot, scope::documents(context)?);
    let mut gaps = snapshot.gaps();
    let Some(snippet) = context.arguments.text("snippet").filter(|snippet| !snippet.trim().is_empty()) else {
        if documents.is_empty() {
            let next = "pass a C# file that a project compiles, a folder of them, or a project";
            return Err(Error::new(ErrorCode::NotFound, "there is no C# file to check there", next).into());
        }
        return Ok(report(
            context,
            Checker { model: &snapshot.model, bindings: &snapshot.bindings, gaps: &gaps },
            &documents,
        )?);
    };
    let project = project_of_snippet(context, &documents)?;
    let (model, document) = snapshot.with_snippet(project, context.view.base.child("(snippet)"), snippet);
    // It may well restate a type of the project.
    gaps[project].files = true;
    let bindings = Bindings::new(&model, context.workspace.config.budget.clone());
    Ok(report(context, Checker { model: &model, bindings: &bindings, gaps: &gaps }, &[document])?)
}

fn project_of_snippet(context: &Context, documents: &[DocumentId]) -> Result<usize, Error> {
    let mut projects = chosen_projects(context)?;
    if context.arguments.text("path").is_some_and(|path| !path.trim().is_empty()) {
        projects
            .retain(|&project| documents.iter().any(|&id| context.model().document(id).assembly.index() == project));
    }
    let names = projects.iter().take(10).map(|&at| context.view.snapshot.set.projects[at].name.as_str());
    match projects[..] {
        [only] => Ok(only),
        _ => Err(Error::invalid(
            "a snippet needs one project",
            format!("pass project, such as {}", names.collect::<Vec<_>>().join(", ")),
        )),
    }
}

fn report(context: &Context, checker: Checker, documents: &[DocumentId]) -> Result<CheckReport, Error> {
    let (model, checked) = (checker.model, checker.check(documents));
    let files = documents.chunk_by(|a, b| model.document(*a).path == model.document(*b).path).count();
    let notes =
        notes(context, model, &checked, documents.iter().map(|&id| &checker.gaps[model.document(id).assembly.index()]));
    let mut findings = findings::page_in(context, model, checked.findings)?;
    findings.notes.extend(notes);
    let (verdict, outcome) = match findings.total {
        0 => (Verdict::Unknown, "no error; only the compiler, under --trust, can say clean".to_owned()),
        count => (Verdict::Errors, counted(count, "error")),
    };
    Ok(CheckReport {
        verdict,
        decided_by: format!("the built-in binder, which in {} proved {outcome}", counted(files, "file")),
        findings,
    })
}

fn notes<'a>(
    context: &Context,
    model: &Model,
    checked: &Checked,
    mut gaps: impl Iterator<Item = &'a Gaps>,
) -> Vec<String> {
    let withheld = (checked.withheld > 0).then(|| {
        let reason = gaps.find_map(|gaps| gaps.names).unwrap_or("generators may add members");
        format!("... [not judged: {} that may be no errors, since {reason}]", counted(checked.withheld, "place"))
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
