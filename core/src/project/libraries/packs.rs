//! The reference packs of an installed .NET.

use super::{assemblies_in, children, release_order};
use crate::base::FilePath;
use crate::project::framework::Version;
use crate::vfs::{EntryKind, Found, Poll, Vfs};

pub struct InstalledPack {
    version: Version,
    pub assemblies: Vec<Found>,
}

impl InstalledPack {
    pub fn is_older_than(&self, version: &str) -> bool {
        Some(self.version) < Version::parse(version)
    }
}

/// The newest version that holds any assembly.
pub fn installed_pack(vfs: &mut Vfs, dotnet_root: &FilePath, name: &str) -> Poll<Option<InstalledPack>> {
    let versions = children(vfs, &dotnet_root.child("packs").child(name), EntryKind::Folder)?;
    let mut versions: Vec<_> = versions.iter().filter_map(|f| Some((release_order(f.path.name())?, &f.path))).collect();
    versions.sort();
    for ((version, ..), folder) in versions.into_iter().rev() {
        let Some(framework) = children(vfs, &folder.child("ref"), EntryKind::Folder)?.pop() else { continue };
        let assemblies = assemblies_in(vfs, &framework.path)?;
        if !assemblies.is_empty() {
            return Ok(Some(InstalledPack { version, assemblies }));
        }
    }
    Ok(None)
}
