//! `analyze_async`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::detect_antipatterns::{LintResult, lint};
use crate::error::Halt;
use crate::ide::rules::Group;
use crate::tools::call::Context;
use crate::tools::registry::{Tool, Toolset};
use crate::tools::scope::ScopeArguments;

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "analyze_async", run).paged()
}

/// Finds misused tasks: calls not awaited, blocking in async methods, async void lambdas, nested tasks and needless
/// async. Use it after writing async code, or to explain a hang or a lost exception.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    #[serde(flatten)]
    scope: ScopeArguments,
    /// The least: info (default), warning, error.
    severity: Option<String>,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<LintResult, Halt> {
    lint(context, &arguments.scope, &[Group::Async.name()], &arguments.severity)
}
