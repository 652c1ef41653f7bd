//! `get_project_graph`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Halt};
use crate::ide::{self, GraphNode, ProjectReference};
use crate::project::Package;
use crate::tools::arguments::lower_case;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::{Output, mermaid_label};
use crate::tools::scope;
use crate::workspace::{Snapshot, View};

pub fn tool() -> Tool {
    Tool::query(Toolset::WORKSPACE, "get_project_graph", run).paged()
}

/// Lists projects with their frameworks, project references and packages. Use it to learn a solution's layers.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// A project's name or path. Default: all.
    project: Option<String>,
    /// text (default) or mermaid.
    format: Option<String>,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<ProjectGraph, Halt> {
    let is_mermaid = match lower_case(&arguments.format).as_str() {
        "" | "text" => false,
        "mermaid" => true,
        other => return Err(Error::invalid(format!("format \"{other}\" is not known"), "use text or mermaid").into()),
    };
    let roots = scope::projects(context, &arguments.project)?;

    let nodes = ide::project_graph(context.snapshot(), roots.as_deref());

    let view = context.view;
    Ok(ProjectGraph {
        projects: Page::new(context, "projects", &nodes, |node| ProjectNode::new(view, node))?,
        mermaid: if is_mermaid { Some(diagram(&view.snapshot, &nodes)) } else { None },
    })
}

fn diagram(snapshot: &Snapshot, nodes: &[GraphNode]) -> String {
    let mut lines = vec!["graph TD".to_owned()];
    for node in nodes {
        lines.push(format!("  p{}[\"{}\"]", node.id.index(), mermaid_label(&snapshot.project(node.id).name)));
    }
    for node in nodes {
        lines.extend(node.dependencies().map(|to| format!("  p{} --> p{}", node.id.index(), to.index())));
    }
    lines.join("\n")
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ProjectGraph {
    projects: Page<ProjectNode>,
    /// With `format: mermaid`. It is never cut, and has no packages.
    mermaid: Option<String>,
}

impl Output for ProjectGraph {
    fn blocks(&self) -> Vec<String> {
        match &self.mermaid {
            Some(diagram) => [diagram].into_iter().chain(&self.projects.notes).cloned().collect(),
            None => self.projects.blocks(),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ProjectNode {
    name: String,
    path: String,
    /// The one it is analysed under.
    framework: Option<String>,
    frameworks: Vec<String>,
    /// The projects that it names itself. One that is not loaded goes by its path.
    references: Vec<String>,
    referenced_by: Vec<String>,
    packages: Vec<Package>,
}

impl ProjectNode {
    fn new(View { snapshot, base }: &View, node: &GraphNode) -> ProjectNode {
        let project = snapshot.project(node.id);
        let name_of = |reference: &ProjectReference| match reference {
            ProjectReference::Loaded(id) => snapshot.project(*id).name.clone(),
            ProjectReference::NotLoaded(path) => format!("{} (not loaded)", path.relative_to(base)),
        };
        ProjectNode {
            name: project.name.clone(),
            path: project.path.relative_to(base),
            framework: project.framework.clone(),
            frameworks: project.frameworks.clone(),
            references: node.references.iter().map(name_of).collect(),
            referenced_by: node.referenced_by.iter().map(|&id| snapshot.project(id).name.clone()).collect(),
            packages: project.packages.clone(),
        }
    }
}

impl Entry for ProjectNode {}

impl fmt::Display for ProjectNode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.path)?;
        if let Some(chosen) = &self.framework {
            write!(f, ": {chosen}")?;
        }
        if self.frameworks.len() > 1 {
            write!(f, " of {}", self.frameworks.join(";"))?;
        }
        let with_version = |package: &Package| match &package.version {
            Some(version) => format!("{} {version}", package.name),
            None => package.name.clone(),
        };
        let packages = self.packages.iter().map(with_version).collect();
        let lists = [("references", &self.references), ("referenced by", &self.referenced_by), ("packages", &packages)];
        for (label, list) in lists {
            if !list.is_empty() {
                write!(f, "\n  {label} : {}", list.join(", "))?;
            }
        }
        Ok(())
    }
}
