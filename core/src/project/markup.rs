//! Finds the markup files, which use C# symbols without being C#.

use super::discover::is_never_source;
use super::{Files, Project};
use crate::base::HashSet;
use crate::vfs::{Found, Links, MARKUP_EXTENSIONS, Poll, Walk};

/// A resumable search under each project's folder, short of the projects below it.
pub struct MarkupFinder {
    walks: Vec<Walk>,
}

impl MarkupFinder {
    pub fn new(projects: &[Project]) -> MarkupFinder {
        let walks = projects.iter().map(|project| project.folder.clone().map_or_else(Walk::default, Walk::new));
        MarkupFinder { walks: walks.map(|walk| walk.for_extensions(MARKUP_EXTENSIONS)).collect() }
    }

    /// Each file with its project, sorted by path.
    pub fn run(&mut self, files: &mut Files, projects: &[Project]) -> Poll<Vec<(Found, usize)>> {
        let homes: HashSet<_> = projects.iter().flat_map(|project| &project.folder).map(|home| &home.path).collect();
        let wanted = |found: &Found| !found.is_folder() || !is_never_source(found) && !homes.contains(&found.path);
        crate::vfs::all_ready(
            self.walks.iter_mut().map(|walk| walk.finish(files.vfs, Links::Follow(files.reach), wanted)),
        )?;
        let by_project = self.walks.iter().enumerate();
        let mut found: Vec<_> =
            by_project.flat_map(|(at, walk)| walk.files.iter().map(move |f| (f.clone(), at))).collect();
        found.sort_by(|a, b| (&a.0.path, a.1).cmp(&(&b.0.path, b.1)));
        Ok(found)
    }
}
