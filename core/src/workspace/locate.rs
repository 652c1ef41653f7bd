//! Works out where a workspace is, what it consists of, and how far its reach goes.

use super::Config;
use super::installed::Chooser;
use super::snapshot::Site;
use crate::base::FilePath;
use crate::error::{Error, ErrorCode, Halt};
use crate::project::{Discovery, Search, Target};
use crate::vfs::{Found, Poll, Reach, Vfs, all_ready};

const NEXT: &str = "pass --workspace a .sln, .slnx, .slnf, .csproj or a folder";

#[derive(Default)]
pub struct Locator {
    discovery: Option<Discovery>,
    search: Option<Search>,
    chooser: Chooser,
}

impl Locator {
    pub fn run(&mut self, config: &Config, vfs: &mut Vfs) -> Result<(Site, Target), Halt> {
        let (start, target, others) = match &config.path {
            Some(path) => self.open(path, vfs)?,
            None => self.search(config, vfs)?,
        };
        let folder = if start.is_folder() { start.path.clone() } else { start.path.folder() };
        let path = if let Target::Solution(file) = &target { file.path.clone() } else { start.path };
        let mut reach = reach_around(config, &folder, vfs)?;
        let settings = self.chooser.run(config, &folder, &mut reach, vfs)?;
        let other_solutions = others.into_iter().map(|file| file.path).collect();
        let root_aliases = vfs.aliases_of(reach.root());
        let root_twins = vfs.twins_of(reach.root());
        Ok((Site { path, folder, reach, root_aliases, root_twins, settings, other_solutions }, target))
    }

    fn open(&mut self, path: &FilePath, vfs: &mut Vfs) -> Result<(Found, Target, Vec<Found>), Halt> {
        let missing = || Error::new(ErrorCode::NotFound, format!("Solution file not found: {path}"), NEXT);
        let found = resolved(vfs.find(path)?.ok_or_else(missing)?);
        let unreadable =
            |reason: &str| Error::invalid(format!("Solution file cannot be read: {}: {reason}", found.path), NEXT);
        if !found.is_folder() {
            let target = Target::of_file(found.clone());
            return Ok((
                found.clone(),
                target.ok_or_else(|| unreadable("it is not a .sln, .slnx, .slnf or project file, nor a C# file"))?,
                Vec::new(),
            ));
        }
        // Below a folder that cannot be listed, even a file passes for a folder.
        vfs.list(&found.path)?.map_err(|reason| unreadable(&reason))?;
        let (target, others) = self.discovery.get_or_insert_with(|| Discovery::new(found.clone())).run(vfs)?;
        Ok((found, target, others))
    }

    fn search(&mut self, config: &Config, vfs: &mut Vfs) -> Result<(Found, Target, Vec<Found>), Halt> {
        let search = match &mut self.search {
            Some(search) => search,
            slot => {
                let folders = all_ready(config.search.iter().map(|folder| vfs.find_folder(folder)))?;
                let folders = folders.into_iter().flatten().map(resolved);
                slot.insert(Search::new(folders.filter(|folder| !config.is_too_wide(&folder.path)).collect()))
            }
        };
        search.run(vfs, |folder| config.is_too_wide(folder))?.ok_or_else(|| nothing_found(config).into())
    }
}

/// From here on, a path differs from its real path only through a link inside the workspace.
fn resolved(found: Found) -> Found {
    Found { path: found.real.clone(), ..found }
}

fn nothing_found(config: &Config) -> Error {
    let place = |folder: &FilePath| match config.is_too_wide(folder) {
        true => format!("{folder} is a home folder or a file-system root, so it was not searched"),
        false => format!("{folder} holds no solution, project or C# file"),
    };
    let places: Vec<_> = config.search.iter().map(place).collect();
    let cause = format!(
        "no solution is open: {}",
        if places.is_empty() { "no folder was named".to_owned() } else { places.join("; ") }
    );
    Error::new(ErrorCode::NotFound, cause, "call switch_solution with the path of one, or start with --workspace")
}

/// The git repository that holds the folder, else the folder itself; and what the user allowed.
pub fn reach_around(config: &Config, folder: &FilePath, vfs: &mut Vfs) -> Result<Reach, Halt> {
    let root = repository_of(folder, vfs)?.unwrap_or_else(|| folder.clone());
    let mut allowed = Vec::new();
    for path in &config.allowed {
        let missing = || {
            Error::new(ErrorCode::NotFound, format!("Allowed folder not found: {path}"), "pass --allow-path a folder")
        };
        allowed.push(vfs.find_folder(path)?.ok_or_else(missing)?.real);
    }
    let settings = &config.settings;
    let packs = settings.dotnet_root.iter().chain(&settings.other_dotnet_roots).map(|root| root.child("packs"));
    let others = [&settings.package_cache, &settings.framework_assemblies, &settings.app_artifacts];
    let libraries = packs.chain(others.into_iter().flatten().cloned());
    let libraries = all_ready(libraries.map(|path| vfs.find_folder(&path)))?;
    let libraries = libraries.into_iter().flatten().map(|folder| folder.real).collect();
    Ok(Reach::new(root, allowed, libraries, config.is_confined))
}

fn repository_of(folder: &FilePath, vfs: &mut Vfs) -> Poll<Option<FilePath>> {
    for ancestor in folder.ancestors() {
        if vfs.has_entry(&ancestor, ".git")? {
            return Ok(Some(ancestor));
        }
    }
    Ok(None)
}
