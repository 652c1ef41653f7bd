//! Finds the assemblies that each project is compiled against. It reads none of them.

mod assets;
mod cache;
mod named;
pub mod packs;
pub mod releases;
pub(super) mod unity;

pub(super) use named::named_by;

use self::assets::Restored;
use self::cache::PackageCache;
use super::framework::{Framework, Version};
use super::{Files, Package, Project, ProjectSet, Settings};
use crate::base::{FilePath, HashMap, HashSet};
use crate::vfs::{EntryKind, Found, Poll, Vfs, all_ready};

#[derive(Clone, Debug)]
pub struct AssemblyFile {
    pub file: Found,
    /// Of its package. Releases often share an assembly version.
    pub release: Version,
    /// Nothing says that it is a .NET assembly, so it is no problem if it is not.
    pub may_be_native: bool,
    /// Names for `extern alias`. If it has some and `global` is not among them, its types are reached only that way.
    pub aliases: Vec<String>,
}

impl AssemblyFile {
    pub fn new(file: Found) -> AssemblyFile {
        AssemblyFile { file, release: Version::default(), may_be_native: false, aliases: Vec::new() }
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
    /// The assemblies that it takes from .NET Framework, if that is its framework.
    pub framework_assemblies: Vec<String>,
    /// Such as `Microsoft.AspNetCore.App`.
    pub shared_frameworks: Vec<String>,
    /// By a package's name in lower case.
    package_aliases: HashMap<String, Vec<String>>,
}

impl Dependencies {
    fn add(&mut self, other: Dependencies) {
        self.assemblies.extend(other.assemblies);
        self.missing.extend(other.missing);
        self.framework_assemblies.extend(other.framework_assemblies);
        self.shared_frameworks.extend(other.shared_frameworks);
    }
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

    /// By project, once it has run.
    pub fn analyzers(&self) -> Vec<super::RestoredAnalyzers> {
        let of_project = |restored: &Restored| super::RestoredAnalyzers {
            packages: restored.names().map(str::to_owned).collect(),
            folders: restored.folders().to_vec(),
            assemblies: restored.packages().iter().flat_map(|package| package.analyzers.clone()).collect(),
        };
        self.restored.iter().flatten().map(of_project).collect()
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

    let located = restored.locate(files.vfs, cache.folder());
    let cached = cache.closure(files, project, &own, &inherited.collect::<Vec<_>>(), settled);
    let mut all = project.assemblies.clone();
    all.add(located?);
    all.add(cached?);
    for other in referenced {
        all.shared_frameworks.extend(other.assemblies.shared_frameworks.iter().cloned());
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
