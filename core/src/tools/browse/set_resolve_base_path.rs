//! `set_resolve_base_path`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::Halt;
use crate::tools::arguments::given;
use crate::tools::call::Context;
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::workspace_state::WorkspaceState;
use crate::workspace::View;

pub fn tool() -> Tool {
    Tool::query(Toolset::BROWSE, "set_resolve_base_path", run).with_effect(Effect::Setting)
}

/// Moves the base directory that paths are relative to. Use it to shorten paths.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// Absolute, or relative to the current base. Empty restores the default.
    base_path: Option<String>,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<WorkspaceState, Halt> {
    let base = match given(&arguments.base_path) {
        Some(path) => Some(context.find_folder("basePath", path)?.path),
        None => None,
    };
    context.workspace.set_base(base.clone());
    let base = base.unwrap_or_else(|| context.snapshot().site.folder.clone());
    Ok(WorkspaceState::of(&View { base, ..context.view.clone() }, None))
}
