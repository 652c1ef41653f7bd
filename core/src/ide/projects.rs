//! Projects by name, and the references between them. A project goes by the id of its assembly.

use indexmap::IndexSet;

use crate::base::{FilePath, HashMap};
use crate::model::index::AssemblyId;
use crate::project::Project;
use crate::workspace::{Snapshot, View};

/// The projects with this name, file name or path. Letter case does not matter.
pub fn projects_named(view: &View, text: &str) -> Vec<AssemblyId> {
    let text = text.trim();
    let path = view.path_of(text);
    let fits = |&id: &AssemblyId| {
        let project = view.snapshot.project(id);
        project.name.eq_ignore_ascii_case(text)
            || project.path.name().eq_ignore_ascii_case(text)
            || project.path.as_str().eq_ignore_ascii_case(path.as_str())
    };
    view.snapshot.project_ids().filter(fits).collect()
}

/// The project with this name or path, or in this folder, if a build could make a program of it.
pub fn project_to_run<'a>(view: &'a View, text: &str) -> Option<&'a Project> {
    let folder = view.path_of(text.trim());
    let project = match projects_named(view, text).first() {
        Some(&id) => view.snapshot.project(id),
        None => view.snapshot.set.projects.iter().find(|project| project.path.folder() == folder)?,
    };
    if project.has_project_file() { Some(project) } else { None }
}

/// The names of all projects, those most like `text` first.
pub fn project_names_like<'a>(snapshot: &'a Snapshot, text: &str) -> Vec<&'a str> {
    let mut names: Vec<&str> = snapshot.set.main_projects().iter().map(|project| project.name.as_str()).collect();
    names.sort_by_cached_key(|name| (strsim::osa_distance(name, text), *name));
    names
}

#[derive(Clone)]
pub struct GraphNode<'a> {
    pub id: AssemblyId,
    /// Those that its own project file names.
    pub references: Vec<ProjectReference<'a>>,
    pub referenced_by: Vec<AssemblyId>,
}

#[derive(Clone, Copy)]
pub enum ProjectReference<'a> {
    Loaded(AssemblyId),
    NotLoaded(&'a FilePath),
}

impl GraphNode<'_> {
    /// The references that are loaded.
    pub fn dependencies(&self) -> impl Iterator<Item = AssemblyId> {
        self.references.iter().filter_map(|reference| match reference {
            ProjectReference::Loaded(id) => Some(*id),
            ProjectReference::NotLoaded(_) => None,
        })
    }
}

/// The roots, then all that they depend on. Without roots, every project.
pub fn project_graph<'a>(snapshot: &'a Snapshot, roots: Option<&[AssemblyId]>) -> Vec<GraphNode<'a>> {
    let nodes = all_nodes(snapshot);
    let Some(roots) = roots else { return nodes };
    let mut reached: IndexSet<AssemblyId> = roots.iter().copied().collect();
    let mut next = 0;
    while let Some(id) = reached.get_index(next) {
        reached.extend(nodes[id.index()].dependencies());
        next += 1;
    }
    reached.iter().map(|id| nodes[id.index()].clone()).collect()
}

fn all_nodes(snapshot: &Snapshot) -> Vec<GraphNode<'_>> {
    let by_path: HashMap<&FilePath, AssemblyId> =
        snapshot.project_ids().map(|id| (&snapshot.project(id).path, id)).collect();
    let empty = |id| GraphNode { id, references: Vec::new(), referenced_by: Vec::new() };
    let mut nodes: Vec<GraphNode> = snapshot.project_ids().map(empty).collect();
    for id in snapshot.project_ids() {
        for reference in &snapshot.project(id).references {
            let Some(&used) = by_path.get(&reference.path) else {
                nodes[id.index()].references.push(ProjectReference::NotLoaded(&reference.path));
                continue;
            };
            nodes[id.index()].references.push(ProjectReference::Loaded(used));
            nodes[used.index()].referenced_by.push(id);
        }
    }
    nodes
}
