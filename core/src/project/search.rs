//! Looks for something to open when nothing was named.

use super::discover::{PROJECT_EXTENSIONS, is_never_source, rank_solutions};
use super::{Target, loose};
use crate::base::FilePath;
use crate::vfs::{EntryKind, Found, Links, Poll, Vfs, Walk, all_ready};

const PARENTS: usize = 3;

pub fn is_solution(file: &Found) -> bool {
    file.kind == EntryKind::File && file.path.has_extension(&["sln", "slnx"])
}

/// Solutions in the folders, breadth first; then in their parents; then projects; then plain sources.
pub struct Search {
    folders: Vec<Found>,
    walk: Walk,
}

impl Search {
    pub fn new(folders: Vec<Found>) -> Search {
        Search { walk: Walk::over(folders.clone()), folders }
    }

    /// The file or folder that stands for the workspace, what it consists of, and the other solutions as near.
    pub fn run(
        &mut self,
        vfs: &mut Vfs,
        is_too_wide: impl Fn(&FilePath) -> bool,
    ) -> Poll<Option<(Found, Target, Vec<Found>)>> {
        let is_unity = all_ready(self.folders.iter().map(|folder| loose::is_unity_project(vfs, folder)))?;
        let games: Vec<&Found> = self.folders.iter().zip(is_unity).filter_map(|(f, is)| is.then_some(f)).collect();
        let wanted = |found: &Found| match found.kind {
            // Packages that Unity caches or imports bring project files that say nothing about the game.
            EntryKind::Folder => !is_never_source(found) && !games.iter().any(|game| found.path.is_within(&game.path)),
            _ => {
                is_solution(found) || found.path.has_extension(PROJECT_EXTENSIONS) || found.path.has_extension(&["cs"])
            }
        };
        while !self.walk.files.iter().any(is_solution) && self.walk.descend(vfs, Links::Skip, wanted)? {}
        let mut solutions: Vec<Found> = self.walk.files.iter().filter(|file| is_solution(file)).cloned().collect();
        for folder in &self.folders {
            if solutions.is_empty() {
                solutions = in_parents(vfs, &folder.path, &is_too_wide)?;
            }
        }
        if let Some((chosen, others)) = rank_solutions(solutions) {
            return Ok(Some((chosen.clone(), Target::Solution(chosen), others)));
        }
        let under = |folder: &Found, extensions: &[&str]| -> Vec<Found> {
            let is_wanted = |file: &&Found| file.path.is_within(&folder.path) && file.path.has_extension(extensions);
            self.walk.files.iter().filter(is_wanted).cloned().collect()
        };
        let with_projects = self.folders.iter().find_map(|folder| {
            let projects = under(folder, PROJECT_EXTENSIONS);
            if projects.is_empty() { None } else { Some((folder, Target::Projects(projects))) }
        });
        let has_sources = |folder: &&Found| !under(folder, &["cs"]).is_empty();
        let loose = games.first().copied().or(self.folders.iter().find(has_sources));
        let found = with_projects.or(loose.map(|folder| (folder, Target::Sources(folder.clone()))));
        Ok(found.map(|(folder, target)| (folder.clone(), target, Vec::new())))
    }
}

/// Those of the nearest parent that has any. What lies above a repository is not about it.
fn in_parents(vfs: &mut Vfs, folder: &FilePath, is_too_wide: impl Fn(&FilePath) -> bool) -> Poll<Vec<Found>> {
    for (below, parent) in folder.ancestors().zip(folder.ancestors().skip(1)).take(PARENTS) {
        if is_too_wide(&parent) || vfs.has_entry(&below, ".git")? {
            break;
        }
        let found = Found { path: parent.clone(), real: parent, kind: EntryKind::Folder };
        let entries = vfs.list(&found.real)?.unwrap_or_default();
        let solutions: Vec<Found> = entries.iter().map(|entry| found.child(entry)).filter(is_solution).collect();
        if !solutions.is_empty() {
            return Ok(solutions);
        }
    }
    Ok(Vec::new())
}
