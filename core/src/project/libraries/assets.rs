//! `project.assets.json`, in which a restore records the packages of a project and the files to compile against.

mod file;
mod notes;
mod staleness;

use std::collections::BTreeMap;

use self::file::{AssetsFile, Target};
use super::{AssemblyFile, Dependencies};
use crate::base::{FilePath, parallel};
use crate::project::framework::Version;
use crate::project::{Files, Problem, ProblemKind, Project};
use crate::vfs::{Found, Pending, Poll, Vfs, all_ready};

/// Has no packages for a project that was not restored for its framework.
#[derive(Default)]
pub struct Restored {
    /// Whether there is a restore that could be used, even one of no packages.
    exists: bool,
    folders: Vec<FilePath>,
    packages: Vec<RestoredPackage>,
    /// What is wrong with the restore.
    problems: Vec<Problem>,
}

#[allow(dead_code, reason = "not all of it is read yet")]
pub struct RestoredPackage {
    pub name: String,
    pub release: Version,
    /// To compile against, each from a package folder.
    pub assemblies: Vec<String>,
    /// The analyzers and source generators for C#, each from a package folder.
    pub analyzers: Vec<String>,
    /// Names for `extern alias`. Without `global` among them, its types are reached only that way.
    pub aliases: Vec<String>,
    /// The assemblies of .NET Framework that it brings in, such as `System.Numerics`.
    pub framework_assemblies: Vec<String>,
    /// The shared frameworks that it brings in, such as `Microsoft.AspNetCore.App`.
    pub framework_references: Vec<String>,
}

/// By project. Each file is parsed once, however many compilations share it.
pub fn read_all(files: &mut Files, projects: &[Project]) -> Poll<Vec<Restored>> {
    let found = all_ready(projects.iter().map(|project| {
        let file = project.assets_file.as_ref().map(|path| files.vfs.find_file(path)).transpose()?.flatten();
        Ok(file.filter(|file| files.reach.may_load(file).is_ok()).map(|file| file.real))
    }))?;
    if !files.vfs.has_all(found.iter().flatten()) {
        return Err(Pending);
    }
    let mut contents = BTreeMap::new();
    for real in found.iter().flatten() {
        if !contents.contains_key(real) {
            contents.insert(real, files.vfs.read(real)?);
        }
    }
    let parsed =
        parallel::map(contents.into_iter().collect(), |(real, bytes)| (real, bytes.and_then(AssetsFile::parse)));
    let parsed: BTreeMap<_, _> = parsed.into_iter().collect();
    Ok(parallel::map(projects.iter().zip(&found).collect(), |(project, real)| match real {
        None => Restored::default(),
        Some(real) => match &parsed[real] {
            Ok(file) => Restored::new(file, project, projects),
            Err(reason) => Restored::unusable(project, &format!("its project.assets.json cannot be read: {reason}")),
        },
    }))
}

fn problem(project: &FilePath, reason: &str) -> Problem {
    Problem::new(ProblemKind::Warning, project, reason).with_remedy(Problem::RESTORE)
}

impl Restored {
    fn unusable(project: &Project, reason: &str) -> Restored {
        // With no packages to record, the file says nothing that we need.
        let problems = if project.packages.is_empty() { Vec::new() } else { vec![problem(&project.path, reason)] };
        Restored { problems, ..Restored::default() }
    }

    fn new(file: &AssetsFile, project: &Project, all: &[Project]) -> Restored {
        let moniker = project.framework.as_deref().unwrap_or_default();
        if !file.is_for(&project.path) {
            return Restored::unusable(project, "the project.assets.json in its place is that of another project");
        }
        let Some(targets) = file.targets_of(moniker) else {
            return Restored::unusable(project, &format!("it was last restored without {moniker}"));
        };
        let changes = staleness::Changes::since(file, targets, project, all);
        let mut restored = Restored { exists: true, ..Restored::default() };
        restored.folders.extend(file.package_folders.keys().map(|folder| project.path.folder().join(folder)));
        let mut not_imported = Vec::new();
        for (key, target) in changes.still_valid(targets) {
            let Some((name, version)) = key.split_once('/') else { continue };
            let package = RestoredPackage::new(file, key, name, version, target);
            if !staleness::is_imported(&file.folder_of(key), target, project) {
                not_imported.push(name);
            }
            restored.packages.push(package);
        }
        if !changes.names.is_empty() {
            let names = Vec::from_iter(changes.names.iter().map(String::as_str)).join(", ");
            let reason = format!("its references to these packages have changed since it was restored: {names}");
            restored.problems.push(problem(&project.path, &reason));
        }
        // Evaluation has said so already where it met a broken file or an absent package.
        if !not_imported.is_empty() && project.problems.iter().all(|known| known.remedy != Problem::RESTORE) {
            let names = not_imported.join(", ");
            let reason = format!("the build files or sources of these packages are not part of it: {names}");
            restored.problems.push(problem(&project.path, &reason));
        }
        restored
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.packages.iter().map(|package| package.name.as_str())
    }

    pub fn packages(&self) -> &[RestoredPackage] {
        &self.packages
    }

    /// Where the restore put its packages, in order of preference.
    pub fn folders(&self) -> &[FilePath] {
        &self.folders
    }

    /// Finds one of a package's files. The restore may have run on another machine, so our own `cache` is tried too.
    pub fn find(&self, vfs: &mut Vfs, cache: Option<&FilePath>, path: &str) -> Poll<Option<Found>> {
        for folder in self.folders().iter().chain(cache) {
            if let Some(file) = vfs.find_file(&folder.join(path))? {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }

    pub fn locate(&self, vfs: &mut Vfs, cache: Option<&FilePath>) -> Poll<Dependencies> {
        let wanted =
            self.packages().iter().flat_map(|package| package.assemblies.iter().map(move |path| (package, path)));
        let found = all_ready(wanted.map(|(package, path)| Ok((package, self.find(vfs, cache, path)?))))?;
        let mut located = Dependencies::default();
        for package in self.packages() {
            located.framework_assemblies.extend(package.framework_assemblies.iter().cloned());
            located.shared_frameworks.extend(package.framework_references.iter().cloned());
        }
        for (package, file) in found {
            match file {
                Some(file) => {
                    let aliases = package.aliases.clone();
                    located.assemblies.push(AssemblyFile {
                        release: package.release,
                        aliases,
                        ..AssemblyFile::new(file)
                    })
                }
                None => located.missing.push(package.name.clone()),
            }
        }
        Ok(located)
    }
}

impl RestoredPackage {
    fn new(file: &AssetsFile, key: &str, name: &str, version: &str, target: &Target) -> RestoredPackage {
        let folder = file.folder_of(key);
        let in_folder = |path: &str| format!("{folder}/{path}");
        // Each of its assemblies has the same aliases.
        let aliases = target.compile.values().find_map(|asset| asset.aliases.as_deref()).unwrap_or_default();
        let aliases = aliases.split([',', ';']).map(str::trim).filter(|alias| !alias.is_empty());
        RestoredPackage {
            name: name.to_owned(),
            release: Version::parse(version).unwrap_or_default(),
            assemblies: target.compile.keys().filter(|path| file::is_asset(path)).map(|path| in_folder(path)).collect(),
            analyzers: file.analyzers_of(key).into_iter().map(in_folder).collect(),
            aliases: aliases.map(str::to_owned).collect(),
            framework_assemblies: target.framework_assemblies.clone(),
            framework_references: target.framework_references.clone(),
        }
    }
}
