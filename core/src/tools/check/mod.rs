//! `check`.

mod report;

use schemars::JsonSchema;
use serde::Deserialize;

pub use self::report::{CheckReport, Verdict, errors_first, notes};
use super::arguments::given;
use super::call::Context;
use super::consult;
use super::findings::least_severity;
use super::hosting::ReportKind;
use super::registry::{Tool, Toolset};
use super::scope::ScopeArguments;
use super::unloaded;
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::check::{self, Baseline, Compiler, Snippet, Subject};
use crate::ide::revision::Listing;
use crate::ide::{Scope, Severity};
use crate::lang;
use crate::model::Frontend;
use crate::workspace::View;

const PROJECTS_SHOWN: usize = 10;

pub fn tool() -> Tool {
    Tool::query(Toolset::NAVIGATE, "check", run).paged().reporting(ReportKind::Check).building()
}

/// Reports compile errors. Use it after an edit. Clean means that it compiles.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    #[serde(flatten)]
    scope: ScopeArguments,
    /// Code to check in the project.
    snippet: Option<String>,
    /// fsharp, for a snippet with no project.
    language: Option<String>,
    /// The least: info, warning or error.
    severity: Option<String>,
    /// Only what is new in git.
    changed: Option<bool>,
    /// That revision; HEAD.
    since: Option<String>,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<CheckReport, Halt> {
    let least = least_severity(&arguments.severity)?.unwrap_or(Severity::Warning);
    let scope = arguments.scope.read(context)?;
    let subject = match given(&arguments.snippet) {
        Some(text) => {
            let language = given(&arguments.language).map(frontend_named).transpose()?;
            Subject::Snippet(snippet(context.view, &scope, language, text)?)
        }
        None => files(context.view, &scope)?,
    };
    let configs = check::read_configs(&context.view.snapshot, context.vfs, &subject)?;
    if arguments.changed.unwrap_or(arguments.since.is_some()) {
        let baseline = baseline(context, &subject, given(&arguments.since).unwrap_or("HEAD"))?;
        let report = check::check_change(&context.view.snapshot, &configs, &subject, least, &baseline);
        return Ok(CheckReport::of(context, &report, false)?);
    }
    let inputs = consult::build_inputs(context);
    let compiler = context.compiler.take().map(|compile| Compiler { compile, inputs });
    let is_trusted = compiler.is_some();
    let report = check::check(&context.view.snapshot, &configs, &subject, least, compiler);
    Ok(CheckReport::of(context, &report, is_trusted)?)
}

fn baseline(context: &mut Context, subject: &Subject, revision: &str) -> Result<Baseline, Halt> {
    if matches!(subject, Subject::Snippet(_)) {
        return Err(Error::invalid("a snippet is in no revision", "pass either snippet or changed").into());
    }
    let history = context.history("leave out changed, or use")?;
    let snapshot = &context.view.snapshot;
    let listing = Listing::read(history, &snapshot.site.folder, revision)?;
    Ok(Baseline::read(snapshot, context.workspace, context.vfs, history, &listing)??)
}

fn files(view: &View, scope: &Scope) -> Result<Subject, Error> {
    let documents = scope.documents_of_all_frameworks(&view.snapshot);
    if documents.is_empty() {
        let cause = format!("there is no {} file to check there", lang::names());
        let next = "pass a source file that a project compiles, a folder of them, or a project";
        return Err(unloaded::under(view, scope.under.as_ref()).unwrap_or(Error::new(
            ErrorCode::NotFound,
            cause,
            next,
        )));
    }
    Ok(if scope.is_whole() { Subject::Solution } else { Subject::Documents(documents) })
}

fn snippet(view: &View, scope: &Scope, asked: Option<&'static dyn Frontend>, text: &str) -> Result<Snippet, Error> {
    if scope.is_whole()
        && let Some(snippet) = asked.and_then(|frontend| Snippet::alone(frontend, text))
    {
        return Ok(snippet);
    }
    let snapshot = &view.snapshot;
    let mut projects = scope.project_ids(snapshot);
    let had_any = !projects.is_empty();
    if !had_any && let Some(error) = unloaded::under(view, scope.under.as_ref()) {
        return Err(error);
    }
    if let Some(asked) = asked {
        let language_of = |id| lang::frontend_of(&snapshot.project(id).path).unwrap_or(lang::DEFAULT).language();
        projects.retain(|&id| language_of(id) == asked.language());
    }
    match projects[..] {
        [only] => Ok(Snippet::in_project(snapshot, only.index(), text)),
        [] if had_any => Err(Error::invalid("a snippet needs a project in its own language", "pass another project")),
        _ => {
            let names: Vec<&str> =
                projects.iter().take(PROJECTS_SHOWN).map(|&id| &*snapshot.project(id).name).collect();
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
    let ids = lang::either(|language| language.id);
    Err(Error::invalid(format!("language has the unknown value \"{given}\""), format!("use {ids}")))
}
