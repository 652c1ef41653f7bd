//! The one setting of `nuget.config` that we read: where packages are unpacked. The files may hold credentials, so
//! nothing else of them is kept, and no error quotes them.

use super::xml;
use crate::base::FilePath;
use crate::base::decode::decode;
use crate::vfs::{Poll, Reach, Vfs};

/// What one file says. NuGet takes the nearest that says anything.
#[derive(Debug, PartialEq, Eq)]
pub enum PackageFolder {
    Unspecified,
    /// It clears what farther files say.
    Default,
    /// With its variables filled in. It may be relative to the file.
    At(String),
}

impl PackageFolder {
    pub fn in_config(bytes: Vec<u8>, variable: &dyn Fn(&str) -> Option<String>) -> PackageFolder {
        let mut folder = PackageFolder::Unspecified;
        let Some(root) = decode(bytes, None).ok().and_then(|file| xml::parse(&file.text).ok()) else { return folder };
        for setting in root.children.iter().filter(|section| section.is("config")).flat_map(|it| &it.children) {
            let is_wanted =
                setting.attribute("key").is_some_and(|key| key.eq_ignore_ascii_case("globalPackagesFolder"));
            if setting.is("clear") {
                folder = PackageFolder::Default;
            } else if is_wanted && let Some(value) = setting.attribute("value").filter(|value| !value.is_empty()) {
                folder = PackageFolder::At(with_variables(value, variable));
            }
        }
        folder
    }
}

/// They are written `%NAME%` on every system. One that is not set stays as it is.
fn with_variables(mut text: &str, variable: &dyn Fn(&str) -> Option<String>) -> String {
    let mut filled = String::new();
    while let Some((before, after)) = text.split_once('%') {
        filled.push_str(before);
        match after.split_once('%').and_then(|(name, rest)| Some((variable(name)?, rest))) {
            Some((value, rest)) => {
                filled.push_str(&value);
                text = rest;
            }
            None => {
                filled.push('%');
                text = after;
            }
        }
    }
    filled + text
}

/// The package folder that a `nuget.config` in or above `folder` names. Of the environment, `core` knows only the home
/// folder.
pub fn package_folder(
    vfs: &mut Vfs,
    reach: &Reach,
    folder: &FilePath,
    home: Option<&FilePath>,
) -> Poll<Option<FilePath>> {
    let variable = |name: &str| match &*name.to_ascii_uppercase() {
        "HOME" | "USERPROFILE" => home.map(FilePath::to_string),
        _ => None,
    };
    let mut configs = Vec::new();
    for ancestor in folder.ancestors() {
        let file = vfs.find_file(&ancestor.child("nuget.config"))?;
        configs.extend(file.filter(|file| !reach.hides(file) && !reach.leads_out(file)));
    }
    if !vfs.has_all(configs.iter().map(|file| &file.real)) {
        return Err(crate::vfs::Pending);
    }
    configs.dedup_by(|a, b| a.real == b.real);
    for file in configs {
        match PackageFolder::in_config(vfs.read(&file.real)?.unwrap_or_default(), &variable) {
            PackageFolder::Unspecified => {}
            PackageFolder::At(path) if !path.contains('%') => return Ok(Some(file.path.folder().join(&path))),
            PackageFolder::At(_) | PackageFolder::Default => break,
        }
    }
    Ok(None)
}
