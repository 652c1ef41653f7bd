//! Reference packs: which ones a compilation needs, and where an SDK, a restore or Visual Studio has put them.

use super::{assemblies_in, children, release_order};
use crate::base::FilePath;
use crate::project::framework::{Family, Framework, Version};
use crate::project::{Project, Settings};
use crate::vfs::{EntryKind, Found, Poll, Vfs, all_ready};

pub const NET: &str = "Microsoft.NETCore.App.Ref";
pub const NET_STANDARD: &str = "NETStandard.Library.Ref";
pub const NET_FRAMEWORK: &str = "Microsoft.NETFramework.ReferenceAssemblies";
pub const ASP_NET_CORE: &str = "Microsoft.AspNetCore.App.Ref";
pub const WINDOWS_DESKTOP: &str = "Microsoft.WindowsDesktop.App.Ref";

/// A pack for one version of its framework.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PackVersion {
    pub name: &'static str,
    pub version: Version,
}

pub struct ClassLibrary {
    pub pack: PackVersion,
    /// False where the framework has more than that pack, as `net8.0-android` has, or is one that we do not know.
    pub is_whole: bool,
}

pub fn class_library(project: &Project) -> ClassLibrary {
    let Framework { family, version, platform, platform_version } =
        Framework::parse(project.framework.as_deref().unwrap_or_default());
    // From Windows 10 on, the moniker adds the Windows Runtime.
    let adds_nothing =
        matches!(&*platform, "" | "browser") || platform == "windows" && platform_version < Some(Version::of(10, 0, 0));
    let (name, version, is_whole) = match family {
        Family::Core => (NET, version, adds_nothing),
        Family::Standard => (NET_STANDARD, version, true),
        Family::Framework => (NET_FRAMEWORK, version, true),
        Family::Other if project.framework.is_none() && project.has_project_file() => {
            (NET_FRAMEWORK, Version::of(4, 8, 0), false)
        }
        // Unity and Xamarin implement this one, and add to it.
        Family::Other => (NET_STANDARD, Version::of(2, 1, 0), false),
    };
    ClassLibrary { pack: PackVersion { name, version }, is_whole }
}

/// The pack for a `FrameworkReference`, such as `Microsoft.WindowsDesktop.App.WPF`.
pub fn of_shared_framework(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    let is_named = |pack: &&str| name.starts_with(&pack.trim_end_matches(".Ref").to_ascii_lowercase());
    [NET, NET_STANDARD, ASP_NET_CORE, WINDOWS_DESKTOP].into_iter().find(is_named)
}

/// Each version's folder holds a release of the pack, and is named for it.
fn homes(settings: &Settings, pack: PackVersion) -> Vec<FilePath> {
    let package = match pack.name {
        NET_FRAMEWORK => format!("{NET_FRAMEWORK}.net{}", pack.version.show(2, "")),
        NET_STANDARD if pack.version < Version::of(2, 1, 0) => "NETStandard.Library".to_owned(),
        name => name.to_owned(),
    };
    let installed = settings.dotnet_root.iter().map(|root| root.child("packs").child(&package));
    let restored = settings.package_cache.iter().map(|cache| cache.child(&package.to_ascii_lowercase()));
    installed.chain(restored).collect()
}

/// The folder of the assemblies, within a release.
fn inner_folder(pack: PackVersion) -> String {
    let version = pack.version.show(2, ".");
    match pack.name {
        NET_FRAMEWORK => format!("build/.NETFramework/v{version}"),
        NET_STANDARD if pack.version < Version::of(2, 1, 0) => format!("build/netstandard{version}/ref"),
        NET_STANDARD => format!("ref/netstandard{version}"),
        _ if pack.version < Version::of(5, 0, 0) => format!("ref/netcoreapp{version}"),
        _ => format!("ref/net{version}"),
    }
}

/// Newest first.
fn releases(vfs: &mut Vfs, settings: &Settings, pack: PackVersion) -> Poll<Vec<(Version, FilePath)>> {
    let folders = all_ready(homes(settings, pack).iter().map(|home| children(vfs, home, EntryKind::Folder)))?;
    let with_order = |folder: Found| Some((release_order(folder.path.name())?, folder.path));
    let mut releases = Vec::from_iter(folders.into_iter().flatten().filter_map(with_order));
    releases.sort_by(|a, b| b.0.cmp(&a.0));
    Ok(releases.into_iter().map(|((version, ..), folder)| (version, folder)).collect())
}

fn framework_of(Version([major, minor, ..]): Version) -> Version {
    Version::of(major, minor, 0)
}

/// The assemblies of its newest release that has any. Empty if it is not on this machine.
pub fn installed(vfs: &mut Vfs, settings: &Settings, pack: PackVersion) -> Poll<Vec<Found>> {
    let mut folders = Vec::new();
    for (release, folder) in releases(vfs, settings, pack)? {
        // The packages for .NET Framework have versions of their own.
        if pack.name == NET_FRAMEWORK || framework_of(release) == pack.version {
            folders.push(folder.join(&inner_folder(pack)));
        }
    }
    if pack.name == NET_FRAMEWORK
        && let Some(root) = &settings.framework_assemblies
    {
        folders.push(root.child(&format!("v{}", pack.version.show(2, "."))));
    }
    for folder in folders {
        let assemblies = assemblies_in(vfs, &folder)?;
        if !assemblies.is_empty() {
            return Ok(assemblies);
        }
    }
    Ok(Vec::new())
}

/// The other versions of a framework for which this machine may have the pack.
pub fn installed_versions(vfs: &mut Vfs, settings: &Settings, pack: PackVersion) -> Poll<Vec<Version>> {
    if pack.name == NET_FRAMEWORK {
        return Ok(Vec::new());
    }
    Ok(releases(vfs, settings, pack)?.into_iter().map(|(release, _)| framework_of(release)).collect())
}

/// The XML files of the newest version of the pack that this machine has.
pub fn newest_documentation(vfs: &mut Vfs, settings: &Settings, pack: PackVersion) -> Poll<Vec<Found>> {
    let Some((release, folder)) = releases(vfs, settings, pack)?.into_iter().next() else { return Ok(Vec::new()) };
    let inner = inner_folder(PackVersion { version: framework_of(release), ..pack });
    let mut files = children(vfs, &folder.join(&inner), EntryKind::File)?;
    files.retain(|file| file.path.has_extension(&["xml"]));
    Ok(files)
}
