//! Where evaluation meets NuGet: the files that a restore writes beside the assets file, and MSBuild SDKs.
//!
//! A restore writes `App.csproj.nuget.g.props` and `.targets`, which import the build files of each package and list
//! its content files. Their paths are those of the machine that restored. A package has the same layout in every
//! package folder, so what is not where they say is looked for in ours.

use super::expand::Expander;
use super::{Evaluated, Stop};
use crate::base::FilePath;
use crate::project::{Files, Problem, global_json};
use crate::vfs::{EntryKind, Found, Poll};

/// The folders of a package that a restore refers to.
const ASSET_FOLDERS: [&str; 5] =
    ["build", "buildTransitive", "buildMultiTargeting", "buildCrossTargeting", "contentFiles"];

/// Who wrote a build file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The repository's authors, or we.
    Own,
    Restore,
    /// A package that a restore's file imports. A restore itself does not see it.
    Package,
    /// An MSBuild SDK from the package cache.
    Sdk,
}

pub fn is_written_by_restore(file: &FilePath) -> bool {
    file.stem().ends_with(".nuget.g")
}

/// The end of a path into a package folder: `name/1.0.0/build/Name.props`.
fn place_in_package_folder(path: &FilePath) -> Option<String> {
    let names: Vec<&str> = path.as_str().split('/').collect();
    let is_package = |window: &[&str]| {
        window[1].starts_with(|c: char| c.is_ascii_digit())
            && ASSET_FOLDERS.iter().any(|folder| folder.eq_ignore_ascii_case(window[2]))
    };
    Some(names[names.windows(3).position(is_package)?..].join("/"))
}

fn find_visible(files: &mut Files, path: &FilePath) -> Poll<Option<Found>> {
    Ok(files.vfs.find(path)?.filter(|found| !files.reach.hides(found)))
}

/// Finds a file that a restore names. If its package is nowhere, that is reported.
pub fn locate(expander: &mut Expander, path: &FilePath) -> Poll<Option<Found>> {
    let is_file = |found: &Found| found.kind == EntryKind::File;
    if let Some(found) = find_visible(expander.files, path)?.filter(is_file) {
        return Ok(Some(found));
    }
    let Some(place) = place_in_package_folder(path) else { return Ok(None) };
    if let Some(cache) = &expander.state.package_cache
        && let Some(found) = find_visible(expander.files, &cache.join(&place))?.filter(is_file)
    {
        return Ok(Some(found));
    }
    let package = place.split('/').take(2).collect::<Vec<_>>().join(" ");
    let reason = format!("the package {package} was not found, so what it adds to the build is missing");
    expander.state.warn(&expander.state.project_file.clone(), reason, Problem::RESTORE);
    Ok(None)
}

/// What a property that a restore sets should be on this machine; `None` if it is right as it is. Projects use these
/// properties to reach into packages by hand.
pub fn relocated_property(expander: &mut Expander, name: &str, value: &str) -> Poll<Option<String>> {
    let Some(cache) = expander.state.package_cache.clone() else { return Ok(None) };
    let recorded = expander.file.folder().join(value);
    let own = match name {
        "NuGetPackageRoot" => format!("{cache}/"),
        _ if name.starts_with("Pkg") => cache.child(recorded.folder().name()).child(recorded.name()).to_string(),
        _ => return Ok(None),
    };
    Ok(if find_visible(expander.files, &recorded)?.is_some() { None } else { Some(own) })
}

/// The `Sdk` folder of an MSBuild SDK in the package cache. Without a version of its own, `global.json` gives one.
pub fn sdk_folder(
    files: &mut Files,
    state: &Evaluated,
    name: &str,
    version: Option<&str>,
) -> Result<Option<FilePath>, Stop> {
    let Some(cache) = &state.package_cache else { return Ok(None) };
    let version = match version {
        Some(version) => Some(version.to_owned()),
        None => global_json::msbuild_sdk_version(files, &state.project.folder(), name)?,
    };
    let Some(version) = version else { return Ok(None) };
    // NuGet names the folder of version 1.2 `1.2.0`.
    let padding = if version.contains('-') { 0 } else { 2usize.saturating_sub(version.matches('.').count()) };
    let folder = cache.child(name).child(&(version + &".0".repeat(padding)));
    let props = files.vfs.find_file(&folder.join("Sdk/Sdk.props"))?;
    Ok(props.map(|props| props.path.folder()))
}
