//! `check`: the real compiler where the host offers it, and the binder for all that it leaves unjudged.

mod built_in;
mod snippet;
mod trusted;
mod undefined;

use serde::Serialize;

use self::snippet::Snippet;
pub use self::trusted::build_request;
use super::arguments::{Parameter, Shape};
use super::call::Context;
use super::findings::{FindingLine, least_severity};
use super::hosting::ReportKind;
use super::paging::{CURSOR, LIMIT, Page};
use super::registry::{Tool, Toolset};
use super::render::Output;
use super::scope;
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::Severity;
use crate::model::index::DocumentId;

pub fn tool() -> Tool {
    Tool::new(
        Toolset::NAVIGATE,
        "check",
        "Reports compile errors. Use it after an edit. Only the compiler, under --trust, can say clean.",
        &[
            scope::PATH,
            scope::PROJECT,
            Parameter::optional("snippet", Shape::Text, "Code to check in the project."),
            Parameter::optional("language", Shape::Text, "fsharp, for a snippet with no project."),
            Parameter::optional("severity", Shape::Text, "The least: info, warning or error."),
            LIMIT,
            CURSOR,
        ],
        check,
    )
    .reporting(ReportKind::Check)
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Verdict {
    Clean,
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
    #[serde(skip)]
    is_trusted: bool,
}

impl Output for CheckReport {
    fn blocks(&self) -> Vec<String> {
        let verdict = match self.verdict {
            Verdict::Clean => "clean",
            Verdict::Errors => "errors",
            Verdict::Unknown => "unknown",
        };
        let header = format!("verdict : {verdict}\ndecided by : {}", self.decided_by);
        let lines = self.findings.entries.iter().map(FindingLine::to_string);
        std::iter::once(header).chain(lines).chain(self.findings.closing_blocks()).collect()
    }

    fn findings(&self) -> Option<&Page<FindingLine>> {
        Some(&self.findings)
    }

    fn is_inconclusive(&self) -> bool {
        self.is_trusted && self.verdict == Verdict::Unknown
    }
}

enum Subject {
    Documents(Vec<DocumentId>),
    Snippet(Snippet),
}

#[derive(Default)]
struct Judgement {
    deciders: Vec<String>,
    lines: Vec<FindingLine>,
    notes: Vec<String>,
}

fn check(context: &mut Context) -> Result<CheckReport, Halt> {
    let least = least_severity(context)?.unwrap_or(Severity::Warning);
    let mut subject = subject(context)?;
    let unbuilt = drop_unbuilt(context, &mut subject);
    let compiler = context.compiler.take();
    let is_trusted = compiler.is_some();
    let (mut judgement, mut is_compiled) = (Judgement::default(), false);
    if let Some(compile) = compiler {
        let unjudged;
        (judgement, unjudged) = trusted::judge(context, compile, &subject, least);
        if let Subject::Documents(documents) = &mut subject {
            documents.retain(|&id| unjudged.contains(&Some(context.model().document(id).assembly.index())));
        }
        judgement.notes.extend(trusted::left_out(context));
        is_compiled = unjudged.is_empty();
    }
    if !is_compiled {
        let Judgement { deciders, lines, notes } = built_in::judge(context, &subject);
        judgement.deciders.extend(deciders);
        judgement.lines.extend(lines.into_iter().filter(|line| line.severity >= least));
        judgement.notes.extend(notes);
    }
    let Judgement { mut deciders, mut lines, notes } = judgement;
    lines.sort();
    lines.dedup();
    let verdict = match lines.iter().any(|line| line.severity == Severity::Error) {
        true => Verdict::Errors,
        false if is_compiled && notes.is_empty() => Verdict::Clean,
        false => Verdict::Unknown,
    };
    if verdict == Verdict::Unknown && !is_trusted {
        deciders.push("only the compiler, under --trust, can say clean".to_owned());
    }
    let mut findings = Page::of(context, "findings", &Vec::from_iter(&lines), FindingLine::clone)?;
    findings.notes.extend(notes.into_iter().chain(unbuilt));
    Ok(CheckReport { verdict, decided_by: deciders.join("; "), findings, is_trusted })
}

fn is_whole_solution(context: &Context) -> bool {
    ["path", "project", "snippet"].iter().all(|name| context.arguments.given(name).is_none())
}

/// Such projects are often stale. Returns a note that names them.
fn drop_unbuilt(context: &Context, subject: &mut Subject) -> Option<String> {
    let projects = &context.view.snapshot.set.projects;
    let names = Vec::from_iter(projects.iter().filter(|it| !it.is_built).map(|it| it.name.as_str()));
    let Subject::Documents(documents) = subject else { return None };
    if !is_whole_solution(context) || names.is_empty() || names.len() == projects.len() {
        return None;
    }
    documents.retain(|&id| projects[context.model().document(id).assembly.index()].is_built);
    Some(format!("... [not checked, since the solution does not build them: {}]", names.join(", ")))
}

fn subject(context: &mut Context) -> Result<Subject, Halt> {
    let documents = scope::documents(context)?;
    match context.arguments.given("snippet") {
        Some(text) => Ok(Subject::Snippet(Snippet::new(context, &documents, text)?)),
        None if documents.is_empty() => {
            let next = "pass a source file that a project compiles, a folder of them, or a project";
            Err(Error::new(ErrorCode::NotFound, "there is no C# or F# file to check there", next).into())
        }
        None => Ok(Subject::Documents(documents)),
    }
}
