//! The solutions that a session could open. Nothing here needs a snapshot.

use std::sync::Arc;

use crate::base::FilePath;
use crate::error::Halt;
use crate::project::is_never_source;
use crate::vfs::{Found, Links, Reach, Vfs, Walk};
use crate::workspace::{Config, Workspace, Workspaces, reach_around};

pub struct Solution {
    pub path: FilePath,
    pub is_open: bool,
    pub is_active: bool,
}

pub struct Discovered {
    /// By path.
    pub solutions: Vec<Solution>,
    /// Folders that hold far more than someone's code.
    pub not_searched: Vec<FilePath>,
}

/// That of each folder that the session started in. Switching solutions neither widens nor narrows it.
pub fn reaches(config: &Config, vfs: &mut Vfs) -> Result<Vec<Reach>, Halt> {
    let starts = if config.path.is_some() { config.path.as_slice() } else { &config.search };
    let mut reaches = Vec::new();
    for start in starts {
        let folder = match vfs.find(start)? {
            Some(found) if found.is_folder() => found.real,
            Some(found) => found.real.folder(),
            None => start.folder(),
        };
        reaches.push(reach_around(config, &folder, vfs)?);
    }
    Ok(reaches)
}

/// The solution files within reach, and whatever else is open.
pub fn discover(workspaces: &Workspaces, vfs: &mut Vfs) -> Result<Discovered, Halt> {
    let mut folders = Vec::new();
    let mut not_searched = Vec::new();
    for reach in reaches(&workspaces.config, vfs)? {
        if workspaces.config.is_too_wide(reach.root()) {
            not_searched.push(reach.root().clone());
        } else {
            folders.extend(vfs.find_folder(reach.root())?);
        }
    }
    let mut walk = Walk::over(folders);
    walk.finish(vfs, Links::Skip, |found: &Found| {
        if found.is_folder() { !is_never_source(found) } else { found.path.has_extension(&["sln", "slnx", "slnf"]) }
    })?;

    let open: Vec<FilePath> = workspaces.all().iter().filter_map(|workspace| workspace.path()).collect();
    let active = workspaces.active().and_then(|active| active.path());
    let mut paths: Vec<FilePath> = walk.files.into_iter().map(|file| file.path).chain(open.clone()).collect();
    paths.sort();
    paths.dedup();
    let solution = |path| Solution { is_open: open.contains(&path), is_active: active.as_ref() == Some(&path), path };
    Ok(Discovered { solutions: paths.into_iter().map(solution).collect(), not_searched })
}

/// The workspace that is open at `path`, unless other properties are asked for; else one that is yet to be loaded.
pub fn open_or_prepare(workspaces: &Workspaces, path: FilePath, properties: Vec<(String, String)>) -> Arc<Workspace> {
    for open in workspaces.all() {
        let is_at_path = open.path().as_ref() == Some(&path) || open.config.path.as_ref() == Some(&path);
        if is_at_path && (properties.is_empty() || open.overrides == properties) {
            return open;
        }
    }
    workspaces.prepare(Some(path), properties)
}
