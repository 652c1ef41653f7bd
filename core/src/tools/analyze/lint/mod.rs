//! `detect_antipatterns` and `analyze_async`.

mod editorconfigs;

use serde::Serialize;

use crate::base::counted;
use crate::error::{Error, Halt};
use crate::ide::Severity;
use crate::ide::rules::{self, Choice, Group, Linter};
use crate::tools::arguments::{Parameter, Shape};
use crate::tools::call::Context;
use crate::tools::findings::{self, FindingLine};
use crate::tools::hosting::ReportKind;
use crate::tools::paging::{CURSOR, LIMIT, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::Output;
use crate::tools::scope::{self, PATH, PROJECT};

const RULES: Parameter = Parameter::optional(
    "rules",
    Shape::List,
    "Ids, names, or the groups standard, async, opt-in and all. Default: standard and async.",
);
const SEVERITY: Parameter = Parameter::optional("severity", Shape::Text, "The least: info (default), warning, error.");

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new(
            Toolset::ANALYZE,
            "detect_antipatterns",
            "Finds code that compiles but is likely wrong, such as async void, swallowed exceptions, secrets and SQL \
             built from strings, each with its fix. Use it to review a file, a project or the solution.",
            &[PATH, PROJECT, RULES, SEVERITY, LIMIT, CURSOR],
            |context| lint(context, &chosen_rules(context.arguments.list("rules").unwrap_or_default())?),
        )
        .reporting(ReportKind::Lint),
        Tool::new(
            Toolset::ANALYZE,
            "analyze_async",
            "Finds misused tasks: calls not awaited, blocking in async methods, async void lambdas, nested tasks and \
             needless async. Use it after writing async code, or to explain a hang or a lost exception.",
            &[PATH, PROJECT, SEVERITY, LIMIT, CURSOR],
            |context| lint(context, &chosen_rules(vec![Group::Async.name()])?),
        ),
    ]
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LintResult {
    findings: Page<FindingLine>,
}

impl Output for LintResult {
    fn blocks(&self) -> Vec<String> {
        self.findings.blocks()
    }

    fn findings(&self) -> Option<&Page<FindingLine>> {
        Some(&self.findings)
    }
}

fn chosen_rules(given: Vec<&str>) -> Result<Vec<Choice>, Error> {
    let wanted: Vec<&str> =
        given.iter().flat_map(|it| it.split(',')).map(str::trim).filter(|it| !it.is_empty()).collect();
    let (mut choices, mut unknown) = (Vec::new(), wanted.clone());
    for group in Group::ALL {
        for &rule in group.rules() {
            let names = [rule.about().id, rule.about().name, group.name(), "all"];
            let selects = |word: &&str| names.iter().any(|name| name.eq_ignore_ascii_case(word));
            unknown.retain(|word| !selects(word));
            if wanted.is_empty() || wanted.iter().any(selects) {
                choices.push(Choice { rule, is_on: !wanted.is_empty() || group != Group::OptIn });
            }
        }
    }
    let Some(word) = unknown.first() else { return Ok(choices) };
    let names: Vec<&str> = rules::all().map(|rule| rule.about().name).collect();
    let next = format!("use standard, async, opt-in, all, an id, or some of {}", names.join(", "));
    Err(Error::invalid(format!("there is no rule \"{word}\""), next))
}

fn lint(context: &mut Context, choices: &[Choice]) -> Result<LintResult, Halt> {
    let least = findings::least_severity(context)?.unwrap_or(Severity::Info);
    let documents = scope::csharp_documents(context)?;
    let (configs, unread) = editorconfigs::read(context, &documents)?;
    let snapshot = &context.view.snapshot;
    let (model, bindings, projects) = (&snapshot.model, &snapshot.bindings, &snapshot.set.projects);
    let outcome = Linter { model, bindings, projects, configs: &configs, choices, least }.run(documents);
    let mut findings = findings::page(context, outcome.findings)?;
    findings.notes.extend(unread.iter().map(|reason| format!("... [not read: {reason}]")));
    if outcome.unreadable > 0 {
        let count = counted(outcome.unreadable, "declaration");
        findings.notes.push(format!("... [not analysed: {count} with syntax errors]"));
    }
    Ok(LintResult { findings })
}
