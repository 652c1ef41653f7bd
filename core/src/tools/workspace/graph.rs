//! `get_project_graph`.

use std::fmt;

use indexmap::IndexSet;
use serde::Serialize;

use crate::base::{FilePath, HashMap};
use crate::error::{Error, Halt};
use crate::project::{Package, Project};
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::project::chosen_projects;
use crate::tools::render::Output;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ProjectNode {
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

impl Entry for ProjectNode {}

impl fmt::Display for ProjectNode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} ({})", self.name, self.path)?;
        self.framework.iter().try_for_each(|chosen| write!(f, ": {chosen}"))?;
        if self.frameworks.len() > 1 {
            write!(f, " of {}", self.frameworks.join(";"))?;
        }
        let package =
            |p: &Package| p.version.as_ref().map_or(p.name.clone(), |version| format!("{} {version}", p.name));
        let packages = self.packages.iter().map(package).collect();
        let lists = [("references", &self.references), ("referenced by", &self.referenced_by), ("packages", &packages)];
        let mut lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
        lists.try_for_each(|(label, list)| write!(f, "\n  {label} : {}", list.join(", ")))
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ProjectGraph {
    projects: Page<ProjectNode>,
    /// With `format: mermaid`. It is never cut, and has no packages.
    mermaid: Option<String>,
}

impl Output for ProjectGraph {
    fn blocks(&self) -> Vec<String> {
        match &self.mermaid {
            Some(diagram) => [diagram.clone()].into_iter().chain(self.projects.notes.iter().cloned()).collect(),
            None => self.projects.blocks(),
        }
    }
}

/// Anything but letters and digits is written as an entity, so that no name can end its label.
pub fn mermaid_label(text: &str) -> String {
    let escape =
        |c: char| if c.is_alphanumeric() || " .-".contains(c) { c.to_string() } else { format!("#{};", u32::from(c)) };
    text.chars().map(escape).collect()
}

pub fn get(context: &mut Context) -> Result<ProjectGraph, Halt> {
    let is_mermaid = match context.arguments.text("format").unwrap_or("").trim().to_ascii_lowercase().as_str() {
        "" | "text" => false,
        "mermaid" => true,
        other => return Err(Error::invalid(format!("format \"{other}\" is not known"), "use text or mermaid").into()),
    };
    let (projects, base) = (&context.view.snapshot.set.projects, &context.view.base);
    let by_path: HashMap<&FilePath, usize> = projects.iter().enumerate().map(|(at, p)| (&p.path, at)).collect();
    let loaded = |project: &Project| -> Vec<usize> {
        project.references.iter().filter_map(|reference| by_path.get(&reference.path).copied()).collect()
    };
    let mut users = vec![Vec::new(); projects.len()];
    for project in projects {
        loaded(project).into_iter().for_each(|used| users[used].push(project.name.clone()));
    }
    // A project comes with all that it depends on.
    let (mut shown, mut next) = (IndexSet::<usize>::from_iter(chosen_projects(context)?), 0);
    while let Some(&at) = shown.get_index(next) {
        shown.extend(loaded(&projects[at]));
        next += 1;
    }
    let mermaid = is_mermaid.then(|| {
        let nodes = shown.iter().map(|&at| format!("\n  p{at}[\"{}\"]", mermaid_label(&projects[at].name)));
        let edges = shown
            .iter()
            .flat_map(|&at| loaded(&projects[at]).into_iter().map(move |to| format!("\n  p{at} --> p{to}")));
        nodes.chain(edges).fold("graph TD".to_owned(), |diagram, line| diagram + &line)
    });
    let name_of = |path| {
        by_path.get(path).map_or_else(
            || format!("{} (not loaded)", FilePath::relative_to(path, base)),
            |&at| projects[at].name.clone(),
        )
    };
    let page = Page::of(context, "projects", &Vec::from_iter(shown.iter().copied()), |at| {
        let project = &projects[at];
        ProjectNode {
            name: project.name.clone(),
            path: project.path.relative_to(base),
            framework: project.framework.clone(),
            frameworks: project.frameworks.clone(),
            references: project.references.iter().map(|reference| name_of(&reference.path)).collect(),
            referenced_by: users[at].clone(),
            packages: project.packages.clone(),
        }
    })?;
    Ok(ProjectGraph { projects: page, mermaid })
}
