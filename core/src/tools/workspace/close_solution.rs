//! `close_solution`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Halt;
use crate::tools::arguments::filled;
use crate::tools::call::SessionContext;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::render::Output;

pub fn tool() -> Tool {
    Tool::session(Toolset::WORKSPACE, "close_solution", run).reopening().with_effect(Effect::Setting)
}

/// Closes an open solution. Use it to free its memory.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// Its path or name.
    path: String,
}

fn run(context: &mut SessionContext, arguments: Arguments) -> Result<Closed, Halt> {
    context.check_first_load_is_over()?;
    let workspace = context.workspaces.named("path", filled("path", &arguments.path)?)?;
    context.workspaces.close(&workspace);
    let active = context.workspaces.active().and_then(|active| active.path());
    Ok(Closed {
        closed: workspace.path().map(|path| path.to_string()).unwrap_or_default(),
        active: active.map(|path| path.to_string()),
    })
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Closed {
    closed: String,
    /// The solution that answers now, if any is open.
    active: Option<String>,
}

impl Output for Closed {
    fn blocks(&self) -> Vec<String> {
        let active = self.active.as_deref().unwrap_or("none; call switch_solution to open one");
        vec![format!("closed : {}\nactive : {active}", self.closed)]
    }
}
