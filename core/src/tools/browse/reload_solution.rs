//! `reload_solution`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::Halt;
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::workspace_state::WorkspaceState;

pub fn tool() -> Tool {
    Tool::query(Toolset::BROWSE, "reload_solution", run).reopening().with_effect(Effect::Setting)
}

/// Reads the solution and its files again. Use it only under --no-watch.
#[derive(Deserialize, JsonSchema)]
struct Arguments {}

fn run(context: &mut Context, _: Arguments) -> Result<WorkspaceState, Halt> {
    let view = context.reload()?;
    Ok(WorkspaceState::of(&view, Some(context.elapsed_ms as u32)))
}
