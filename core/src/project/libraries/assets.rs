//! `project.assets.json`, in which a restore records the packages of a project and the files to compile against.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{AssemblyFile, Dependencies};
use crate::base::{FilePath, parallel};
use crate::project::framework::{Framework, Version};
use crate::project::{Files, Project};
use crate::vfs::{Pending, Poll, Vfs, all_ready};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct AssetsFile {
    /// By framework, then by `Name/Version`.
    targets: BTreeMap<String, BTreeMap<String, Target>>,
    libraries: BTreeMap<String, Location>,
    package_folders: serde_json::Map<String, serde_json::Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Target {
    r#type: String,
    compile: BTreeMap<String, IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Location {
    path: Option<String>,
}

/// Empty for a project that was not restored for its framework.
#[derive(Default)]
pub struct Restored {
    folders: Vec<FilePath>,
    packages: Vec<RestoredPackage>,
}

struct RestoredPackage {
    name: String,
    release: Version,
    /// From a package folder.
    assemblies: Vec<String>,
}

/// By project. A file that cannot be read counts as no restore, which a half-written one is.
pub fn read_all(files: &mut Files, projects: &[Project]) -> Poll<Vec<Restored>> {
    let found = all_ready(projects.iter().map(|project| {
        let file = project.assets_file.as_ref().map(|path| files.vfs.find_file(path)).transpose()?.flatten();
        Ok(file.filter(|file| files.reach.may_load(file).is_ok()).map(|file| file.real))
    }))?;
    if !files.vfs.has_all(found.iter().flatten()) {
        return Err(Pending);
    }
    // Projects in one folder share the file.
    let mut contents = BTreeMap::new();
    for real in found.iter().flatten() {
        if !contents.contains_key(real) {
            contents.insert(real, files.vfs.read(real)?.unwrap_or_default());
        }
    }
    Ok(parallel::map(projects.iter().zip(&found).collect(), |(project, real)| {
        real.as_ref().and_then(|real| parse(&contents[real], project)).unwrap_or_default()
    }))
}

fn parse(json: &[u8], project: &Project) -> Option<Restored> {
    let file: AssetsFile = serde_json::from_slice(json.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(json)).ok()?;
    let moniker = project.framework.as_deref()?;
    // Older files spell a framework in full, and a key with a slash is for one runtime.
    let identity = |moniker: &str| {
        let Framework { family, version, platform, .. } = Framework::parse(moniker);
        (family, version, platform)
    };
    let mut alike = file.targets.iter().filter(|(key, _)| !key.contains('/') && identity(key) == identity(moniker));
    let targets = file.targets.get(moniker).or_else(|| Some(alike.next()?.1))?;
    let packages = targets.iter().filter(|(_, target)| target.r#type == "package").filter_map(|(key, target)| {
        let (name, version) = key.split_once('/')?;
        let folder = file.libraries.get(key).and_then(|at| at.path.clone()).unwrap_or_else(|| key.to_lowercase());
        // `_._` stands for "nothing".
        let assemblies = target.compile.keys().filter(|path| !path.ends_with("_._"));
        Some(RestoredPackage {
            name: name.to_owned(),
            release: Version::parse(version).unwrap_or_default(),
            assemblies: assemblies.map(|path| format!("{folder}/{path}")).collect(),
        })
    });
    let folders = file.package_folders.keys().map(|folder| project.path.folder().join(folder));
    Some(Restored { folders: folders.collect(), packages: packages.collect() })
}

impl Restored {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.packages.iter().map(|package| package.name.as_str())
    }

    /// The restore may have run on another machine, so our own `cache` is tried too.
    pub fn locate(&self, vfs: &mut Vfs, cache: Option<&FilePath>) -> Poll<Dependencies> {
        let wanted =
            self.packages.iter().flat_map(|package| package.assemblies.iter().map(move |path| (package, path)));
        let found = all_ready(wanted.map(|(package, path)| {
            for folder in self.folders.iter().chain(cache) {
                if let Some(file) = vfs.find_file(&folder.join(path))? {
                    return Ok((package, Some(file)));
                }
            }
            Ok((package, None))
        }))?;
        let mut located = Dependencies::default();
        for (package, file) in found {
            match file {
                Some(file) => {
                    located.assemblies.push(AssemblyFile { release: package.release, ..AssemblyFile::new(file) })
                }
                None => located.missing.push(package.name.clone()),
            }
        }
        Ok(located)
    }
}
