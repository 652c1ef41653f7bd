//! The versions of one package that this machine has, and the assemblies of each. Nothing is downloaded.

use super::{assemblies_in, children, release_order};
use crate::base::FilePath;
use crate::project::Settings;
use crate::project::framework::{self, nearest};
use crate::vfs::{EntryKind, Found, Poll, Vfs, all_ready};

/// The assemblies that a version has for one framework.
pub struct Build {
    /// Empty where they lie directly in `lib`.
    pub framework: String,
    pub assemblies: Vec<Found>,
}

/// The folder of each version, the oldest first. A reference pack counts as a package, wherever it is installed.
pub fn versions(vfs: &mut Vfs, settings: &Settings, package: &str) -> Poll<Vec<Found>> {
    let is_name = package.starts_with(|c| c != '.') && !package.contains(['/', '\\', ':']);
    if !is_name {
        return Ok(Vec::new());
    }
    let packs = settings.dotnet_root.iter().map(|root| root.child("packs"));
    let homes = Vec::from_iter(settings.package_cache.iter().cloned().chain(packs));
    let mut versions =
        all_ready(homes.iter().map(|home| children(vfs, &home.child(package), EntryKind::Folder)))?.concat();
    versions.retain(|folder| release_order(folder.path.name()).is_some());
    versions.sort_by_cached_key(|folder| release_order(folder.path.name()));
    versions.dedup_by(|a, b| a.path.name() == b.path.name());
    Ok(versions)
}

/// `1.2` is `1.2.0`, as it is to NuGet.
pub fn is_same_version(one: &str, other: &str) -> bool {
    release_order(one).is_some() && release_order(one) == release_order(other)
}

/// Those that code is compiled against: of `ref` where it has the framework, and else of `lib`.
pub fn builds(vfs: &mut Vfs, version: &FilePath) -> Poll<Vec<Build>> {
    let folders =
        all_ready(["ref", "lib"].map(|kind| children(vfs, &version.child(kind), EntryKind::Folder)))?.concat();
    let contents = all_ready(folders.iter().map(|folder| assemblies_in(vfs, &folder.path)))?;
    let mut builds: Vec<Build> = Vec::new();
    for (folder, assemblies) in folders.iter().zip(contents) {
        let framework = folder.path.name().to_ascii_lowercase();
        if !assemblies.is_empty() && !builds.iter().any(|known| known.framework == framework) {
            builds.push(Build { framework, assemblies });
        }
    }
    if builds.is_empty() {
        let assemblies = assemblies_in(vfs, &version.child("lib"))?;
        builds.extend((!assemblies.is_empty()).then_some(Build { framework: String::new(), assemblies }));
    }
    Ok(builds)
}

/// The one that a project for the framework would get.
pub fn build_for<'a>(builds: &'a [Build], target: &str) -> Option<&'a Build> {
    let exact = builds.iter().find(|it| it.framework.is_empty() || it.framework.eq_ignore_ascii_case(target));
    exact.or_else(|| nearest(target, builds.iter().map(|build| (build.framework.as_str(), build))))
}

/// The one for the newest framework.
pub fn newest_build(builds: &[Build]) -> Option<&Build> {
    let monikers = Vec::from_iter(builds.iter().map(|build| build.framework.clone()));
    build_for(builds, framework::choose(&monikers, None)?)
}

/// For `{version}/ref/{framework}/X.dll`, which has no code, the `X.dll` in `lib` that runs in its place.
pub fn implementation_of(vfs: &mut Vfs, reference: &FilePath) -> Poll<Option<Found>> {
    let folder = reference.folder();
    if !folder.folder().name().eq_ignore_ascii_case("ref") {
        return Ok(None);
    }
    let frameworks = children(vfs, &folder.folder().folder().child("lib"), EntryKind::Folder)?;
    match nearest(folder.name(), frameworks.iter().map(|it| (it.path.name(), &it.path))) {
        Some(chosen) => vfs.find_file(&chosen.child(reference.name())),
        None => Ok(None),
    }
}

/// The folders of the installed runtimes that could run code for a framework, the likeliest first.
pub fn runtime_folders(vfs: &mut Vfs, settings: &Settings, target: &str) -> Poll<Vec<FilePath>> {
    let Some(root) = &settings.dotnet_root else { return Ok(Vec::new()) };
    let wanted = framework::Framework::parse(target).version.0[0];
    let mut folders = Vec::new();
    for runtime in children(vfs, &root.child("shared"), EntryKind::Folder)? {
        let versions = children(vfs, &runtime.path, EntryKind::Folder)?;
        let rank = |it: &Found| release_order(it.path.name()).map(|order| (order.0.0[0] == wanted, order));
        folders.extend(versions.into_iter().max_by_key(rank).map(|it| it.path));
    }
    // ASP.NET Core and Windows Desktop replace a few of the base runtime's assemblies.
    folders.sort_by_key(|folder| folder.folder().name() == "Microsoft.NETCore.App");
    Ok(folders)
}
