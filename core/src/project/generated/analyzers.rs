//! Finds the analyzers that a project's packages bring. Any of them may hold a source generator.

use crate::base::FilePath;
use crate::project::Project;
use crate::vfs::{EntryKind, Found, Poll, Vfs, all_ready};

/// What a restore recorded for one project.
#[derive(Default)]
pub struct RestoredAnalyzers {
    pub packages: Vec<String>,
    /// Where the restore put them.
    pub folders: Vec<FilePath>,
    /// Each from one of the folders.
    pub assemblies: Vec<String>,
}

#[derive(Default)]
pub struct PackageAnalyzers {
    pub assemblies: Vec<Found>,
    /// The packages and assemblies that may be generators, and that we cannot look into.
    pub unseen: Vec<String>,
    /// Without a restore, we do not know what the dependencies of its packages bring.
    pub has_unrestored: bool,
}

impl PackageAnalyzers {
    /// `cache` is NuGet's global packages folder.
    pub fn find(
        vfs: &mut Vfs,
        project: &Project,
        restored: &RestoredAnalyzers,
        cache: Option<&FilePath>,
    ) -> Poll<PackageAnalyzers> {
        let located = all_ready(restored.assemblies.iter().map(|path| {
            for folder in restored.folders.iter().chain(cache) {
                if let Some(file) = vfs.find_file(&folder.join(path))? {
                    return Ok(Ok(file));
                }
            }
            Ok(Err(path.split('/').next().unwrap_or(path)))
        }));
        let is_restored = |name: &str| restored.packages.iter().any(|other| other.eq_ignore_ascii_case(name));
        let names = project.packages.iter().map(|package| package.name.as_str());
        let unrestored: Vec<&str> =
            names.filter(|name| !is_restored(name) && project.may_get_names_from(name)).collect();
        let are_plain = all_ready(unrestored.iter().map(|name| is_plain_library(vfs, cache, name)))?;

        let mut found = PackageAnalyzers { has_unrestored: !unrestored.is_empty(), ..PackageAnalyzers::default() };
        for assembly in located? {
            match assembly {
                Ok(file) => found.assemblies.push(file),
                Err(package) if project.may_get_names_from(package) => found.unseen.push(package.to_owned()),
                Err(_) => {}
            }
        }
        for (name, is_plain) in unrestored.into_iter().zip(are_plain) {
            if !is_plain {
                found.unseen.push(name.to_owned());
            }
        }
        Ok(found)
    }
}

/// Whether an earlier restore left the package in the cache, and no version of it has analyzers or build files.
fn is_plain_library(vfs: &mut Vfs, cache: Option<&FilePath>, name: &str) -> Poll<bool> {
    let is_name = !name.starts_with('.') && !name.contains(['/', '\\', ':']);
    let (Some(cache), true) = (cache, is_name) else { return Ok(false) };
    let Some(package) = vfs.find_folder(&cache.child(&name.to_ascii_lowercase()))? else { return Ok(false) };
    let versions = vfs.list(&package.real)?.unwrap_or_default();
    let versions = versions.iter().filter(|entry| entry.kind == EntryKind::Folder);
    let listings = all_ready(versions.map(|version| vfs.list(&package.child(version).real)))?;
    let mut entries = listings.iter().flatten().flat_map(|listing| listing.iter());
    Ok(!listings.is_empty() && !entries.any(|entry| matches!(&*entry.name, "analyzers" | "build" | "contentFiles")))
}
