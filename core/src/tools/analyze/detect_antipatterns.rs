//! `detect_antipatterns`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::counted;
use crate::error::{Error, Halt};
use crate::ide::lint::{LintOptions, UnknownRule, choose_rules};
use crate::ide::{self, Severity, rules};
use crate::tools::arguments::items;
use crate::tools::call::Context;
use crate::tools::findings::{FindingLine, least_severity};
use crate::tools::hosting::ReportKind;
use crate::tools::notes;
use crate::tools::paging::Page;
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::Output;
use crate::tools::scope::ScopeArguments;

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "detect_antipatterns", run).paged().reporting(ReportKind::Lint)
}

/// Finds code that compiles but is likely wrong, such as async void, swallowed exceptions, secrets and SQL built from
/// strings, each with its fix. Use it to review a file, a project or the solution.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    #[serde(flatten)]
    scope: ScopeArguments,
    /// Ids, names, or the groups standard, async, opt-in and all. Default: standard and async.
    #[serde(default)]
    rules: Vec<String>,
    /// The least: info (default), warning, error.
    severity: Option<String>,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<LintResult, Halt> {
    let rules: Vec<&str> = items(&arguments.rules).map(str::trim).filter(|word| !word.is_empty()).collect();
    lint(context, &arguments.scope, &rules, &arguments.severity)
}

pub fn lint(
    context: &mut Context,
    scope: &ScopeArguments,
    rules: &[&str],
    severity: &Option<String>,
) -> Result<LintResult, Halt> {
    let options = LintOptions {
        rules: &choose_rules(rules).map_err(unknown_rule)?,
        least: least_severity(severity)?.unwrap_or(Severity::Info),
    };
    let scope = scope.read(context)?;

    let found = ide::lint(context.snapshot(), context.vfs, &scope, &options)?;

    let model = context.model();
    let base = &context.view.base;
    let mut findings = Page::new(context, "findings", &found.findings, |it| FindingLine::of(model, base, it))?;
    findings.notes.extend(notes::left_out(context.tool, &found.left_out));
    for unread in &found.unread_configs {
        findings.notes.push(format!("... [not read: {}: {}]", unread.path.relative_to(base), unread.reason));
    }
    if found.unparsed > 0 {
        let count = counted(found.unparsed, "declaration");
        findings.notes.push(format!("... [not analysed: {count} with syntax errors]"));
    }
    Ok(LintResult { findings })
}

fn unknown_rule(UnknownRule(word): UnknownRule) -> Error {
    let names: Vec<&str> = rules::all().map(|rule| rule.about().name).collect();
    let next = format!("use standard, async, opt-in, all, an id, or some of {}", names.join(", "));
    Error::invalid(format!("there is no rule \"{word}\""), next)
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
