//! `replace_pattern`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::mutate;
use super::report::StepReport;
use super::shared::Expected;
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::edit::replace::{self, Replacement};
use crate::tools::call::Context;
use crate::tools::pattern::PatternArguments;
use crate::tools::registry::{Effect, Tool, Toolset};

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "replace_pattern", run).with_effect(Effect::Step)
}

/// Stages replacing all C# of one shape, keeping comments and adding parentheses and usings. Use it for a migration
/// across many files, after find_pattern.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    #[serde(flatten)]
    search: PatternArguments,
    /// C# with the pattern's placeholders. Empty deletes statements.
    replacement: String,
    #[serde(flatten)]
    expected: Expected,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    mutate(context, &arguments.expected, |context, _| {
        let pattern = arguments.search.read(context)?;
        let replacement = Replacement::new(&pattern.template, &arguments.replacement)?;
        let found = arguments.search.search(context, &pattern)?;
        if found.matches.is_empty() {
            let cause = [vec!["nothing matches the pattern".to_owned()], found.notes].concat().join("\n");
            return Err(Error::new(ErrorCode::NotFound, cause, "try a smaller pattern, or fewer constraints").into());
        }
        let mut plan = replace::plan(context.view, &found.matches, &replacement);
        plan.notes.extend(found.notes);
        Ok(plan)
    })
}
