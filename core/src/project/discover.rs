//! Decides what a workspace path stands for.

use super::{file_based, solution};
use crate::vfs::{EntryKind, Found, Links, Poll, Vfs, Walk};

pub const PROJECT_EXTENSIONS: &[&str] = &["csproj", "fsproj", "vbproj"];

#[derive(Clone, Debug)]
pub enum Target {
    Solution(Found),
    Projects(Vec<Found>),
    /// A folder with no project file.
    Sources(Found),
}

impl Target {
    /// `None` for a kind of file that cannot be opened.
    pub fn of_file(file: Found) -> Option<Target> {
        if file.path.has_extension(solution::EXTENSIONS) {
            Some(Target::Solution(file))
        } else if file.path.has_extension(PROJECT_EXTENSIONS) || file_based::is_app(&file.path) {
            Some(Target::Projects(vec![file]))
        } else {
            None
        }
    }
}

/// Folders that hold output, dependencies or tool state, never a project's own sources.
pub fn is_never_source(folder: &Found) -> bool {
    let name = folder.path.name();
    name.starts_with('.') || ["bin", "obj", "node_modules"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Of solutions that are equally near, the likeliest to be the main one, and the others.
pub fn rank_solutions(mut solutions: Vec<Found>) -> Option<(Found, Vec<Found>)> {
    solutions.sort_by_cached_key(|file| {
        let is_namesake = file.path.stem().eq_ignore_ascii_case(file.path.folder().name());
        (!is_namesake, file.path.stem().len(), !file.path.has_extension(&["slnx"]))
    });
    if solutions.is_empty() { None } else { Some((solutions.remove(0), solutions)) }
}

/// Searches a folder breadth first: the shallowest solution, else every project, else plain sources.
pub struct Discovery {
    folder: Found,
    walk: Walk,
}

impl Discovery {
    pub fn new(folder: Found) -> Discovery {
        Discovery { walk: Walk::new(folder.clone()), folder }
    }

    /// The target, and the other solutions that were as near.
    pub fn run(&mut self, vfs: &mut Vfs) -> Poll<(Target, Vec<Found>)> {
        let is_unity = super::loose::is_unity_project(vfs, &self.folder)?;
        let wanted = |found: &Found| match found.kind {
            // Packages that Unity caches or imports bring project files that say nothing about the game.
            EntryKind::Folder => !is_unity && !is_never_source(found),
            _ => found.path.has_extension(&["sln", "slnx"]) || found.path.has_extension(PROJECT_EXTENSIONS),
        };
        loop {
            let deeper = self.walk.descend(vfs, Links::Skip, wanted)?;
            let (solutions, projects): (Vec<_>, Vec<_>) =
                self.walk.files.iter().cloned().partition(|file| file.path.has_extension(solution::EXTENSIONS));
            // A project in the folder itself is what the user meant, whatever lies below it.
            let is_project_folder = projects.iter().any(|project| project.path.folder() == self.folder.path);
            if let Some((chosen, others)) = rank_solutions(solutions) {
                return Ok((Target::Solution(chosen), others));
            }
            if !deeper || is_project_folder {
                let target =
                    if projects.is_empty() { Target::Sources(self.folder.clone()) } else { Target::Projects(projects) };
                return Ok((target, Vec::new()));
            }
        }
    }
}
