//! `check`.

mod report;

pub use self::report::CheckReport;
use super::arguments::{Parameter, Shape};
use super::call::Context;
use super::findings::least_severity;
use super::hosting::ReportKind;
use super::paging::{CURSOR, LIMIT};
use super::project::chosen_projects;
use super::registry::{Tool, Toolset};
use super::{consult, scope};
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::Severity;
use crate::ide::check::{self, Compiler, Snippet, Subject};
use crate::lang;
use crate::model::Frontend;
use crate::model::index::DocumentId;

const PROJECTS_SHOWN: usize = 10;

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

fn check(context: &mut Context) -> Result<CheckReport, Halt> {
    let least = least_severity(context)?.unwrap_or(Severity::Warning);
    let subject = subject(context)?;
    let inputs = consult::build_inputs(context);
    let compiler = context.compiler.take().map(|compile| Compiler { compile, inputs });
    let is_trusted = compiler.is_some();
    let report = check::check(&context.view.snapshot, &subject, least, compiler);
    Ok(CheckReport::of(context, &report, is_trusted)?)
}

fn is_placed(context: &Context) -> bool {
    context.arguments.given("path").is_some() || context.arguments.given("project").is_some()
}

fn subject(context: &mut Context) -> Result<Subject, Halt> {
    let documents = scope::documents(context)?;
    if let Some(text) = context.arguments.given("snippet") {
        return Ok(Subject::Snippet(snippet(context, &documents, text)?));
    }
    if documents.is_empty() {
        let cause = format!("there is no {} file to check there", lang::names(" or "));
        let next = "pass a source file that a project compiles, a folder of them, or a project";
        return Err(Error::new(ErrorCode::NotFound, cause, next).into());
    }
    Ok(if is_placed(context) { Subject::Documents(documents) } else { Subject::Solution })
}

/// `documents` are those that `path` and `project` choose.
fn snippet(context: &Context, documents: &[DocumentId], text: &str) -> Result<Snippet, Error> {
    let snapshot = &context.view.snapshot;
    let asked = context.arguments.given("language").map(frontend_named).transpose()?;
    if !is_placed(context)
        && let Some(snippet) = asked.and_then(|frontend| Snippet::alone(frontend, text))
    {
        return Ok(snippet);
    }
    let all = &snapshot.set.projects;
    let mut projects = chosen_projects(context)?;
    if context.arguments.given("path").is_some() {
        projects.retain(|&at| documents.iter().any(|&id| snapshot.model.document(id).assembly.index() == at));
    }
    let had_any = !projects.is_empty();
    if let Some(asked) = asked {
        projects.retain(|&at| lang::frontend_of(&all[at].path).unwrap_or(lang::DEFAULT).language() == asked.language());
    }
    match projects[..] {
        [only] => Ok(Snippet::in_project(snapshot, only, text)),
        [] if had_any => Err(Error::invalid("a snippet needs a project in its own language", "pass another project")),
        _ => {
            let names: Vec<&str> = projects.iter().take(PROJECTS_SHOWN).map(|&at| all[at].name.as_str()).collect();
            Err(Error::invalid("a snippet needs one project", format!("pass project, such as {}", names.join(", "))))
        }
    }
}

fn frontend_named(given: &str) -> Result<&'static dyn Frontend, Error> {
    for &frontend in lang::ALL {
        let language = frontend.language();
        if language.id.eq_ignore_ascii_case(given.trim()) || language.name.eq_ignore_ascii_case(given.trim()) {
            return Ok(frontend);
        }
    }
    let ids: Vec<&str> = lang::languages().map(|language| language.id).collect();
    Err(Error::invalid(format!("language has the unknown value \"{given}\""), format!("use {}", ids.join(" or "))))
}
