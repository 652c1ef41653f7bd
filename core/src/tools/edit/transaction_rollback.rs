//! `transaction_rollback`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::stepping;
use super::report::StepReport;
use crate::base::counted;
use crate::error::Halt;
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "transaction_rollback", run).with_effect(Effect::Destructive)
}

/// Drops all the staged changes, and closes the transaction. Use it to start over.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// Accept the files that an interrupted commit left, as server_status lists them.
    #[serde(default)]
    settle: bool,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<StepReport, Halt> {
    stepping(context, |context| {
        if arguments.settle {
            let root = context.view.snapshot.site.reach.root().as_str();
            let kept = context.store.map_or(Ok(Vec::new()), |store| store.settle(root))?;
            let summary = format!("settled : {}", counted(kept.len(), "interrupted commit"));
            let notes = kept.iter().map(|folder| format!("the other versions stay in {folder}")).collect();
            return Ok(StepReport { summary, notes, ..StepReport::default() });
        }
        if !context.staging.is_open_or_lost() {
            context.staging.require()?;
        }
        let steps = context.staging.transaction().map_or(0, |open| open.current);
        context.staging.advance(context.epoch, &mut || Ok(None))?;
        Ok(StepReport { summary: format!("rolled back : {}", counted(steps, "step")), ..StepReport::default() })
    })
}
