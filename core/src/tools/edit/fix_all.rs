//! `fix_all`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::report::StepReport;
use super::shared::{Expected, csharp_documents};
use crate::error::{Error, Halt};
use crate::ide::edit::actions::{self, Workbench};
use crate::ide::lint::editorconfigs;
use crate::tools::arguments::items;
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::scope::ScopeArguments;

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "fix_all", run).with_effect(Effect::Step)
}

/// Stages every fix of check and of the rules that needs no choice and adds no error, in a file, a project or the
/// solution. Use it after a change that breaks many places.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    #[serde(flatten)]
    scope: ScopeArguments,
    /// Only these: ids such as CS0535, or the ids or names of rules. Default: all that are on.
    #[serde(default)]
    ids: Vec<String>,
    #[serde(flatten)]
    expected: Expected,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    let ids: Vec<&str> = items(&arguments.ids).map(str::trim).filter(|id| !id.is_empty()).collect();
    if let Some(unknown) = ids.iter().find(|id| !actions::is_fixable(id)) {
        let next = "pass what check or detect_antipatterns reports; format_code takes the ids of analyzers";
        return Err(Error::invalid(format!("\"{unknown}\" is no id of the compiler, and no rule"), next).into());
    }
    mutate(context, &arguments.expected, |context, _| {
        let scope = arguments.scope.read(context)?;
        let documents = csharp_documents(context, &scope)?;
        let configs = editorconfigs::read(context.snapshot(), context.vfs, &documents)?.configs;
        let bench = Workbench { snapshot: &context.view.snapshot, configs: &configs, base: &context.view.base };
        Ok(actions::fix_all(bench, &documents, &ids))
    })
}
