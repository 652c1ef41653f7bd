//! The answer of the tools that change what later calls see.

use serde::Serialize;

use super::render::Output;
use crate::workspace::View;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct WorkspaceState {
    solution: String,
    resolve_base_directory: String,
    projects: usize,
    /// How long the reload took, after one.
    reloaded_ms: Option<u32>,
}

impl WorkspaceState {
    pub fn of(view: &View, reloaded_ms: Option<u32>) -> WorkspaceState {
        WorkspaceState {
            solution: view.snapshot.site.path.to_string(),
            resolve_base_directory: view.base.to_string(),
            projects: view.snapshot.set.main_projects().len(),
            reloaded_ms,
        }
    }
}

impl Output for WorkspaceState {
    fn blocks(&self) -> Vec<String> {
        let WorkspaceState { solution, resolve_base_directory, projects, reloaded_ms } = self;
        let reloaded = reloaded_ms.map(|ms| format!("\nreloaded : true ({ms} ms)")).unwrap_or_default();
        vec![format!(
            "solution : {solution}\nresolveBaseDirectory : {resolve_base_directory}\nprojects : {projects}{reloaded}"
        )]
    }
}
