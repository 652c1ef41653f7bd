//! `transaction_start`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::mutation::{check_settled, stepping};
use super::report::StepReport;
use crate::base::counted;
use crate::error::{Error, ErrorCode, Halt};
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::workspace::Transaction;

pub fn tool() -> Tool {
    Tool::query(Toolset::EDIT, "transaction_start", run).with_effect(Effect::Step)
}

/// Opens the transaction that every edit needs. Edits stay in memory, where all tools see them, until
/// transaction_commit.
#[derive(Deserialize, JsonSchema)]
struct Arguments {}

fn run(context: &mut Context, _: Arguments) -> Result<StepReport, Halt> {
    stepping(context, |context| {
        check_settled(context)?;
        if let Some(open) = context.staging.transaction() {
            let cause = format!("a transaction is open already, with {}", counted(open.current, "step"));
            return Err(Error::new(
                ErrorCode::Conflict,
                cause,
                "go on with it, or end it with transaction_commit or transaction_rollback",
            ));
        }
        let root = context.view.snapshot.site.reach.root();
        let transaction = Transaction { root: root.clone(), revisions: vec![Default::default()], current: 0 };
        context.staging.advance(context.epoch, &mut || Ok(Some(transaction.clone())))?;
        Ok(StepReport { summary: "transaction : open".to_owned(), ..StepReport::default() })
    })
}
