//! The stages of a load. Each resumes where it stopped when the host has met its needs.

use std::mem::take;

use serde::{Deserialize, Serialize};

use super::libraries::{LibraryLoader, LibrarySet};
use super::snapshot::{Site, Snapshot};
use super::sources::SourceLoader;
use super::{Config, Previous, markup};
use crate::error::{Error, ErrorCode, Halt};
use crate::project::{Discovery, FileCache, Files, MarkupFinder, Problem, ProblemKind, ProjectLoader, ProjectSet, Target};
use crate::vfs::{Found, Reach, Vfs, all_ready};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Phase {
    /// Finding and reading the solution. A load that gets past this does not fail.
    Solution,
    Projects,
    Sources,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Progress {
    pub phase: Phase,
    /// Projects or files, within the phase.
    pub done: usize,
    pub total: usize,
}

enum Stage {
    Locating,
    Discovering(Site, Box<Discovery>),
    Opening(Site, Target),
    /// With whether the workspace is a folder that has no project file.
    Projects(Site, Box<ProjectLoader>, bool),
    Libraries(Site, ProjectSet, Box<LibraryLoader>),
    Markup(Site, ProjectSet, LibrarySet, MarkupFinder),
    Sources(Site, Box<SourceLoader>),
}

pub struct Loader {
    stage: Stage,
    cache: FileCache,
    previous: Option<Previous>,
}

impl Loader {
    pub fn new(previous: Option<Previous>) -> Loader {
        Loader { stage: Stage::Locating, cache: FileCache::default(), previous }
    }

    pub fn progress(&self) -> Progress {
        let (phase, (done, total)) = match &self.stage {
            Stage::Locating | Stage::Discovering(..) | Stage::Opening(..) => (Phase::Solution, (0, 1)),
            Stage::Projects(_, projects, _) => (Phase::Projects, projects.progress()),
            Stage::Libraries(_, set, _) | Stage::Markup(_, set, ..) => {
                (Phase::Projects, (set.projects.len(), set.projects.len()))
            }
            Stage::Sources(_, sources) => (Phase::Sources, sources.progress()),
        };
        Progress { phase, done, total }
    }

    pub(super) fn run(&mut self, config: &Config, vfs: &mut Vfs) -> Result<Snapshot, Halt> {
        loop {
            let (code_page, cache) = (config.code_page, &mut self.cache);
            self.stage = match &mut self.stage {
                Stage::Locating => locate(config, vfs)?,
                Stage::Discovering(site, discovery) => {
                    let (target, others) = discovery.run(vfs)?;
                    let path = if let Target::Solution(file) = &target { &file.path } else { &site.path };
                    let other_solutions = others.into_iter().map(|file| file.path).collect();
                    Stage::Opening(Site { path: path.clone(), other_solutions, ..site.clone() }, target)
                }
                Stage::Opening(site, target) => {
                    let mut files = Files { vfs, reach: &site.reach, code_page, cache };
                    let projects = ProjectLoader::new(&mut files, target, site.folder.clone(), &config.settings)?;
                    let projects = projects
                        .map_err(|cause| Error::invalid(cause, "repair the file, or open a project or a folder"))?;
                    Stage::Projects(site.clone(), projects.into(), matches!(target, Target::Sources(_)))
                }
                Stage::Projects(site, projects, is_loose) => {
                    let mut set = projects.run(&mut Files { vfs, reach: &site.reach, code_page, cache })?;
                    set.problems.extend(empty_folder_warning(site, &set).filter(|_| *is_loose));
                    let libraries = LibraryLoader::new(&set, &config.settings);
                    Stage::Libraries(site.clone(), set, libraries.into())
                }
                Stage::Libraries(site, set, libraries) => {
                    let mut files = Files { vfs, reach: &site.reach, code_page, cache };
                    let libraries = libraries.run(&mut files, set, &config.settings, self.previous.as_ref())?;
                    let finder = MarkupFinder::new(&set.projects);
                    Stage::Markup(site.clone(), take(set), libraries, finder)
                }
                Stage::Markup(site, set, libraries, finder) => {
                    let mut files = Files { vfs, reach: &site.reach, code_page, cache };
                    let markup = markup::load(&mut files, finder, set, self.previous.as_ref())?;
                    let sources = SourceLoader::new(take(set), take(libraries), markup, site, self.previous.take());
                    Stage::Sources(site.clone(), sources.into())
                }
                Stage::Sources(site, sources) => return Ok(sources.run(site, vfs, code_page)?),
            };
        }
    }
}

fn empty_folder_warning(site: &Site, set: &ProjectSet) -> Option<Problem> {
    let is_empty = set.problems.is_empty() && set.projects.iter().all(|project| project.sources.is_empty());
    let reason = "it holds no C# files; pass --workspace a solution, a project or a folder of sources";
    is_empty.then(|| Problem::new(ProblemKind::Warning, &site.folder, reason))
}

fn locate(config: &Config, vfs: &mut Vfs) -> Result<Stage, Halt> {
    let next = "pass --workspace a .sln, .slnx, .slnf, .csproj or a folder";
    let missing = || Error::new(ErrorCode::NotFound, format!("Solution file not found: {}", config.path), next);
    let found = vfs.find(&config.path)?.ok_or_else(missing)?;
    // From here on, a path differs from its real path only through a link inside the workspace.
    let found = Found { path: found.real.clone(), ..found };
    // Below a folder that cannot be listed, even a file passes for a folder.
    if found.is_folder()
        && let Err(reason) = vfs.list(&found.path)?
    {
        return Err(Error::invalid(format!("Solution file cannot be read: {}: {reason}", found.path), next).into());
    }
    let folder = if found.is_folder() { found.path.clone() } else { found.path.folder() };
    let mut root = folder.clone();
    for ancestor in folder.ancestors() {
        if vfs.list(&ancestor)?.is_ok_and(|entries| entries.iter().any(|entry| entry.name == ".git")) {
            root = ancestor;
            break;
        }
    }
    let mut allowed = Vec::new();
    for path in &config.allowed {
        let missing = || {
            Error::new(ErrorCode::NotFound, format!("Allowed folder not found: {path}"), "pass --allow-path a folder")
        };
        allowed.push(vfs.find_folder(path)?.ok_or_else(missing)?.real);
    }
    let packs = config.settings.dotnet_root.as_ref().map(|root| root.child("packs"));
    let libraries = all_ready(packs.iter().chain(&config.settings.package_cache).map(|path| vfs.find_folder(path)))?;
    let libraries = libraries.into_iter().flatten().map(|folder| folder.real).collect();
    let reach = Reach::new(root, allowed, libraries, config.is_confined);
    let site = Site { path: found.path.clone(), folder, reach, other_solutions: Vec::new() };
    if found.is_folder() {
        return Ok(Stage::Discovering(site, Discovery::new(found).into()));
    }
    let cause = format!("Solution file cannot be read: {}: it is not a .sln, .slnx, .slnf or project file", site.path);
    Ok(Stage::Opening(site, Target::of_file(found).ok_or_else(|| Error::invalid(cause, next))?))
}
