//! Chooses the reference packs of each compilation: those on this machine, else those that are built in.

use std::sync::Arc;

use indexmap::IndexMap;

use super::backports;
use crate::metadata::{Library, surface};
use crate::project::packs::{self, ASP_NET_CORE, NET, NET_FRAMEWORK, NET_STANDARD, PackVersion};
use crate::project::{AssemblyFile, Dependencies, Project, Settings, Version};
use crate::vfs::{Found, Poll, Vfs, all_ready};

/// Before this version, the built-in .NET Framework is only a likeness of Microsoft's.
const FIRST_EXACT_NET_FRAMEWORK: Version = Version::of(4, 5, 0);

/// The packs that one compilation needs.
pub struct PackNeeds {
    pub class_library: PackVersion,
    /// ASP.NET Core and Windows Desktop, if it references them.
    pub shared_frameworks: Vec<PackVersion>,
    /// False if it has a framework for which we know no pack.
    pub is_whole: bool,
    /// A pack whose assemblies stand in for packages that are missing. Most of `Microsoft.Extensions` is in ASP.NET
    /// Core's, and any missing package may bring that whole framework.
    pub stand_in: Option<PackVersion>,
    /// The assemblies of [`backports::PACK`] that stand in for their packages.
    pub backports: Vec<&'static str>,
}

impl PackNeeds {
    /// `missing` has the packages that it and its references lack.
    pub fn of(project: &Project, dependencies: &Dependencies, missing: &[&String]) -> PackNeeds {
        let packs::ClassLibrary { pack, is_whole } = packs::class_library(project);
        let mut needs = PackNeeds {
            class_library: pack,
            shared_frameworks: Vec::new(),
            is_whole,
            stand_in: None,
            backports: Vec::new(),
        };
        let mut lacks_packages = false;
        for package in missing {
            let assemblies = backports::standing_in_for(package, pack);
            lacks_packages |= assemblies.is_empty();
            needs.backports.extend(assemblies);
        }
        if pack.name == NET {
            for name in &dependencies.shared_frameworks {
                match packs::of_shared_framework(name) {
                    Some(NET | NET_STANDARD) => {}
                    Some(name) => needs.shared_frameworks.push(PackVersion { name, ..pack }),
                    None => needs.is_whole = false,
                }
            }
            needs.shared_frameworks.sort_by_key(|pack| pack.name);
            needs.shared_frameworks.dedup();
        }
        // Nothing says what a folder of sources references.
        let may_have_more = lacks_packages || pack.name == NET && !project.has_project_file();
        if may_have_more && needs.shared_frameworks.iter().all(|pack| pack.name != ASP_NET_CORE) {
            let newest = built_in_versions(ASP_NET_CORE).max().unwrap_or_default();
            let version = if pack.name == NET { pack.version } else { newest };
            needs.stand_in = Some(PackVersion { name: ASP_NET_CORE, version });
        }
        needs
    }

    fn all(&self) -> impl Iterator<Item = PackVersion> {
        let own = std::iter::once(self.class_library).chain(self.shared_frameworks.iter().copied());
        own.chain(self.stand_in).chain(self.backports.first().map(|_| backports::PACK))
    }
}

/// What serves for a pack. It is empty if nothing does.
#[derive(Default)]
pub struct Pack {
    pub built_in: &'static [Arc<Library>],
    pub installed: Vec<AssemblyFile>,
    /// The built-in packs have no documentation, so they borrow the XML files of an installed version, if there is one.
    pub borrowed_documentation: Vec<Found>,
    /// If not, it is of another version, and has more or less than the compiler sees.
    pub is_exact: bool,
}

/// The newest framework comes first, so that its editions of types do.
pub fn find(vfs: &mut Vfs, settings: &Settings, needs: &[PackNeeds]) -> Poll<IndexMap<PackVersion, Pack>> {
    let mut wanted = Vec::from_iter(needs.iter().flat_map(PackNeeds::all));
    wanted.sort_by_key(|pack| {
        let family = [NET_STANDARD, NET_FRAMEWORK, backports::PACK.name].iter().position(|name| *name == pack.name);
        (family, std::cmp::Reverse(pack.version), pack.name != NET, pack.name)
    });
    wanted.dedup();
    let found = all_ready(wanted.iter().map(|&pack| choose(vfs, settings, pack)))?;
    Ok(wanted.into_iter().zip(found).collect())
}

fn choose(vfs: &mut Vfs, settings: &Settings, wanted: PackVersion) -> Poll<Pack> {
    if let Some(pack) = exactly(vfs, settings, wanted)? {
        return Ok(pack);
    }
    // The nearest later version has nearly all of it. Failing that, the latest has the most.
    let mut versions = packs::installed_versions(vfs, settings, wanted)?;
    versions.extend(built_in_versions(wanted.name));
    versions.sort();
    let (earlier, later) = versions.split_at(versions.partition_point(|&version| version < wanted.version));
    for &version in later.iter().chain(earlier.iter().rev()) {
        if let Some(pack) = exactly(vfs, settings, PackVersion { version, ..wanted })? {
            return Ok(Pack { is_exact: false, ..pack });
        }
    }
    Ok(Pack::default())
}

fn exactly(vfs: &mut Vfs, settings: &Settings, wanted: PackVersion) -> Poll<Option<Pack>> {
    let installed = Vec::from_iter(packs::installed(vfs, settings, wanted)?.into_iter().map(AssemblyFile::new));
    if !installed.is_empty() {
        return Ok(Some(Pack { installed, is_exact: true, ..Pack::default() }));
    }
    let is_it =
        |pack: &&surface::Pack| pack.name == wanted.name && Version::parse(&pack.version) == Some(wanted.version);
    let Some(built_in) = surface::packs().iter().find(is_it) else { return Ok(None) };
    let is_exact = wanted.name != NET_FRAMEWORK || wanted.version >= FIRST_EXACT_NET_FRAMEWORK;
    let borrowed_documentation = packs::newest_documentation(vfs, settings, wanted)?;
    Ok(Some(Pack { built_in: built_in.libraries(), installed: Vec::new(), borrowed_documentation, is_exact }))
}

fn built_in_versions(name: &str) -> impl Iterator<Item = Version> {
    surface::packs().iter().filter(move |pack| pack.name == name).filter_map(|pack| Version::parse(&pack.version))
}
