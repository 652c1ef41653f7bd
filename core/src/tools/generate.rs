//! Under `--trust`, has the host run the source generators whose present output we lack, before a tool binds code.

use super::registry::{Tool, Toolset};
use crate::compiler::Generate;
use crate::ide::check::BuildInputs;
use crate::workspace::generated::MadeFile;
use crate::workspace::{Snapshot, Staging, Workspace};

/// The others only list what someone wrote, or ask the compiler themselves.
const BINDING_TOOLSETS: [Toolset; 3] = [Toolset::NAVIGATE, Toolset::ANALYZE, Toolset::EDIT];

/// True if the workspace has to catch up with the outcome.
pub fn run(tool: &Tool, workspace: &Workspace, staging: &Staging, snapshot: &Snapshot, mut generate: Generate) -> bool {
    let projects = snapshot.generated.wanting_run();
    if projects.is_empty() || !BINDING_TOOLSETS.contains(&tool.toolset) {
        return false;
    }
    let inputs = BuildInputs { properties: &workspace.config.settings.properties, revision: staging.revision() };
    for (&at, outcome) in projects.iter().zip(generate(&inputs.request(snapshot, &projects))) {
        let outcome = match outcome {
            Ok(files) => Ok(files.into_iter().map(|file| MadeFile { name: file.name, bytes: file.bytes }).collect()),
            Err(failure) => Err(failure.to_string()),
        };
        workspace.config.runs.add(snapshot, at, outcome);
        workspace.note_run(&snapshot.set.projects[at]);
    }
    true
}
