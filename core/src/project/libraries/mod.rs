//! Finds the assemblies that each project is compiled against. It reads none of them.

mod assets;
mod cache;
mod packs;
pub(super) mod unity;

pub use packs::installed_pack;

use self::assets::Restored;
use self::cache::PackageCache;
use super::framework::{self, Framework, Version};
use super::{Files, Package, Project, ProjectSet, Settings};
use crate::base::{FilePath, HashSet};
use crate::vfs::{EntryKind, Found, Poll, Vfs, all_ready};

#[derive(Clone, Debug)]
pub struct AssemblyFile {
    pub file: Found,
    /// Of its package. Releases often share an assembly version.
    pub release: Version,
    /// Nothing says that it is a .NET assembly, so it is no problem if it is not.
    pub may_be_native: bool,
}

impl AssemblyFile {
    pub fn new(file: Found) -> AssemblyFile {
        AssemblyFile { file, release: Version::default(), may_be_native: false }
    }

    /// What its folder in a package says that it was built for. A newer framework's build has more in it.
    pub fn framework(&self) -> impl Ord + use<> {
        let Framework { family, version, .. } = Framework::parse(self.file.path.folder().name());
        (family, version)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Dependencies {
    pub assemblies: Vec<AssemblyFile>,
    /// The packages and assemblies that were not found.
    pub missing: Vec<String>,
}

pub struct DependencyFinder {
    cache: PackageCache,
    /// By project.
    restored: Option<Vec<Restored>>,
    found: Vec<Option<Dependencies>>,
}

impl DependencyFinder {
    pub fn new(set: &ProjectSet, settings: &Settings) -> DependencyFinder {
        let cache = PackageCache::new(settings.package_cache.clone());
        DependencyFinder { cache, restored: None, found: vec![None; set.projects.len()] }
    }

    /// By project.
    pub fn run(&mut self, files: &mut Files, set: &ProjectSet) -> Poll<Vec<Dependencies>> {
        let restored = match &mut self.restored {
            Some(restored) => restored,
            slot => slot.insert(assets::read_all(files, &set.projects)?),
        };
        let projects = set.projects.iter().zip(set.visibility()).zip(restored).zip(&mut self.found);
        all_ready(projects.map(|(((project, visible), restored), found)| {
            if found.is_none() {
                let referenced: Vec<_> = visible.iter().map(|(other, _)| &set.projects[*other]).collect();
                *found = Some(find(files, &mut self.cache, project, &referenced, restored)?);
            }
            Ok(())
        }))?;
        Ok(self.found.iter().flatten().cloned().collect())
    }
}

fn find(
    files: &mut Files,
    cache: &mut PackageCache,
    project: &Project,
    referenced: &[&Project],
    restored: &Restored,
) -> Poll<Dependencies> {
    let own: Vec<&Package> = project.packages.iter().filter(|package| package.is_compiled_against).collect();
    let inherited = referenced.iter().flat_map(|other| &other.packages);
    let inherited = inherited.filter(|package| package.is_compiled_against && !package.is_private);
    // A project stands in for a package of its name.
    let projects = referenced.iter().chain([&project]).map(|project| project.assembly_name.as_str());
    let settled: HashSet<String> = projects.chain(restored.names()).map(str::to_ascii_lowercase).collect();

    let mut target = Framework::parse(project.framework.as_deref().unwrap_or(framework::NEWEST));
    target.platform_version.get_or_insert(Version([u32::MAX; 4]));
    let located = restored.locate(files.vfs, cache.folder());
    let cached = cache.closure(files, &target, &own, &inherited.collect::<Vec<_>>(), settled);
    let mut all = project.assemblies.clone();
    for part in [located?, cached?] {
        all.assemblies.extend(part.assemblies);
        all.missing.extend(part.missing);
    }
    Ok(all)
}

/// Those directly in the folder.
fn assemblies_in(vfs: &mut Vfs, folder: &FilePath) -> Poll<Vec<Found>> {
    let mut files = children(vfs, folder, EntryKind::File)?;
    files.retain(|file| file.path.has_extension(&["dll"]) && !file.path.name().ends_with(".resources.dll"));
    Ok(files)
}

fn children(vfs: &mut Vfs, folder: &FilePath, kind: EntryKind) -> Poll<Vec<Found>> {
    let Some(folder) = vfs.find_folder(folder)? else { return Ok(Vec::new()) };
    let entries = vfs.list(&folder.real)?.unwrap_or_default();
    Ok(entries.iter().filter(|entry| entry.kind == kind).map(|entry| folder.child(entry)).collect())
}

/// Orders versions as NuGet does, but for prereleases among themselves, which go by their text.
fn release_order(version: &str) -> Option<(Version, bool, String)> {
    let prerelease = version.split('+').next()?.split_once('-').map(|(_, label)| label.trim().to_ascii_lowercase());
    Some((Version::parse(version)?, prerelease.is_none(), prerelease.unwrap_or_default()))
}
