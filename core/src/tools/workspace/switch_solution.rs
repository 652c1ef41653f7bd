//! `switch_solution`.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::{Error, ErrorCode, Halt};
use crate::ide::solutions;
use crate::tools::arguments::{filled, given};
use crate::tools::call::{SessionContext, within_reach};
use crate::tools::registry::{Effect, Tool, Toolset};
use crate::tools::workspace_state::WorkspaceState;
use crate::vfs::Reach;
use crate::workspace::Load;

pub fn tool() -> Tool {
    Tool::session(Toolset::WORKSPACE, "switch_solution", run).reopening().with_effect(Effect::Setting)
}

/// Opens a solution, project or folder and makes it active. Use it to change the solution or its build properties.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// A .sln, .slnx, .slnf, project or folder.
    path: String,
    /// MSBuild properties.
    #[serde(default)]
    properties: Properties,
    /// Keep the one that was active open too.
    #[serde(default)]
    keep_open: bool,
}

// Any other property could make a project import a file of the caller's choice.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Properties {
    configuration: Option<String>,
    platform: Option<String>,
    target_framework: Option<String>,
    runtime_identifier: Option<String>,
    artifacts_path: Option<String>,
}

fn run(context: &mut SessionContext, arguments: Arguments) -> Result<WorkspaceState, Halt> {
    context.check_first_load_is_over()?;
    let (workspace, view) = context.load(|context| {
        let given = filled("path", &arguments.path)?;
        let reaches = solutions::reaches(&context.workspaces.config, context.vfs)?;
        let path = context.workspaces.base().join(given.trim());
        let Some(found) = within_reach(context.vfs, &reaches, "path", given, &path)? else {
            let next = "list_solutions names those within reach";
            return Err(Error::new(ErrorCode::NotFound, format!("Solution file not found: {path}"), next).into());
        };
        let properties = arguments.properties.checked(context, &reaches)?;
        Ok(Load::catching_up(&solutions::open_or_prepare(context.workspaces, found.real, properties)))
    })?;
    context.workspaces.activate(workspace, arguments.keep_open);
    Ok(WorkspaceState::of(&view, None))
}

impl Properties {
    /// Each name with its value, sorted. A value must be a plain name, or for `artifactsPath` a folder within reach.
    fn checked(&self, context: &mut SessionContext, reaches: &[Reach]) -> Result<Vec<(String, String)>, Halt> {
        let mut properties = Vec::new();
        if let Some(folder) = given(&self.artifacts_path).map(str::trim) {
            let path = context.workspaces.base().join(folder);
            within_reach(context.vfs, reaches, "artifactsPath", folder, &path)?;
            properties.push(("artifactsPath".to_owned(), path.to_string()));
        }
        let named = [
            ("configuration", &self.configuration),
            ("platform", &self.platform),
            ("runtimeIdentifier", &self.runtime_identifier),
            ("targetFramework", &self.target_framework),
        ];
        for (name, value) in named {
            let Some(value) = given(value).map(str::trim) else { continue };
            let is_plain = value.chars().all(|c| c.is_alphanumeric() || " ._+-".contains(c)) && !value.contains("..");
            if !is_plain {
                let next = "use letters, digits, spaces and . _ + -";
                return Err(Error::invalid(format!("properties.{name} \"{value}\" is not a plain name"), next).into());
            }
            properties.push((name.to_owned(), value.to_owned()));
        }
        Ok(properties)
    }
}
