//! Says which projects' restores are absent, broken or outdated.
//!
//! Without a restore, assemblies come from the package cache, which is nearly always right. But what a package's build
//! files add stays out, so a project with such a package counts as evaluated in part.

use super::{Restored, problem};
use crate::base::{FilePath, counted};
use crate::project::libraries::{DependencyFinder, children};
use crate::project::{Problem, Project, ProjectSet};
use crate::vfs::{EntryKind, Poll, Vfs, all_ready};

const BUILD_FOLDERS: [&str; 3] = ["build", "buildTransitive", "contentFiles"];

impl DependencyFinder {
    /// Call it once, after [`DependencyFinder::run`].
    pub fn note_restores(&self, vfs: &mut Vfs, set: &mut ProjectSet) -> Poll<()> {
        let restores = self.restored.as_deref().unwrap_or_default();
        let projects = set.projects.iter().zip(restores);
        let problems =
            all_ready(projects.map(|(project, restored)| problems_of(vfs, self.cache.folder(), project, restored)))?;

        let mut from_cache: Vec<FilePath> = Vec::new();
        for (index, problems) in problems.into_iter().enumerate() {
            let project = &mut set.projects[index];
            // Packages that are nowhere have a warning of their own.
            let lacks_packages = self.found[index].as_ref().is_some_and(|found| !found.missing.is_empty());
            let is_unreported = problems.is_empty() && !lacks_packages && !restores[index].exists;
            let has_assemblies = self.found[index]
                .iter()
                .flat_map(|found| &found.assemblies)
                .any(|assembly| self.cache.folder().is_some_and(|cache| assembly.file.path.is_within(cache)));
            if is_unreported && has_assemblies && !project.packages.is_empty() && !from_cache.contains(&project.path) {
                from_cache.push(project.path.clone());
            }
            set.problems.extend(problems.iter().cloned());
            project.problems.extend(problems);
        }
        if let Some((first, others)) = from_cache.split_first() {
            let mut reason = "it is not restored, so the package cache decides the versions of its packages".to_owned();
            if !others.is_empty() {
                reason += &format!("; likewise for {}", counted(others.len(), "more project"));
            }
            set.problems.push(problem(first, &reason));
        }
        Ok(())
    }
}

fn problems_of(vfs: &mut Vfs, cache: Option<&FilePath>, project: &Project, restored: &Restored) -> Poll<Vec<Problem>> {
    let mut problems = restored.problems.clone();
    let Some(cache) = cache else { return Ok(problems) };
    if restored.exists || !problems.is_empty() {
        return Ok(problems);
    }
    let names = project.packages.iter().map(|package| package.name.as_str());
    let checked = all_ready(names.map(|name| Ok((name, may_have_build_files(vfs, cache, name)?))))?;
    let names: Vec<&str> = checked.into_iter().filter(|(_, may_have)| *may_have).map(|(name, _)| name).collect();
    if !names.is_empty() {
        let reason = format!("it is not restored, so what these add to its build is missing: {}", names.join(", "));
        problems.push(problem(&project.path, &reason));
    }
    Ok(problems)
}

/// In any version that the cache has.
fn may_have_build_files(vfs: &mut Vfs, cache: &FilePath, name: &str) -> Poll<bool> {
    if name.starts_with('.') || name.contains(['/', '\\', ':']) {
        return Ok(false);
    }
    let versions = children(vfs, &cache.child(&name.to_ascii_lowercase()), EntryKind::Folder)?;
    let folders = all_ready(versions.iter().map(|version| children(vfs, &version.path, EntryKind::Folder)))?;
    let is_for_builds = |name: &str| BUILD_FOLDERS.iter().any(|known| known.eq_ignore_ascii_case(name));
    Ok(folders.iter().flatten().any(|folder| is_for_builds(folder.path.name())))
}
