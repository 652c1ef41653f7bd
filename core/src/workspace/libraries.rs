//! Reads the class library and the projects' assemblies, and decides which copy of each is used and who sees it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Previous;
use super::assembly_files::AssemblyFiles;
use crate::base::{FilePath, HashMap, HashSet, Name};
use crate::metadata::{Library, surface};
use crate::project::{
    AssemblyFile, Dependencies, DependencyFinder, Files, Problem, ProblemKind, ProjectSet, Settings, installed_pack,
};
use crate::vfs::{Poll, Vfs, all_ready};

const DESKTOP_PACK: &str = "Microsoft.WindowsDesktop.App.Ref";
/// Packages that stand for the class library, or hold nothing to compile against.
const PLATFORM_PACKAGES: [&str; 7] = [
    "microsoft.aspnetcore.app",
    "microsoft.netcore.",
    "microsoft.netframework.referenceassemblies",
    "microsoft.sourcelink.",
    "netstandard.library",
    "runtime.",
    "system.private.",
];

pub struct LoadedLibrary {
    pub library: Arc<Library>,
    pub is_class_library: bool,
    /// The real path of its XML file, if there is one that may be read.
    pub documentation: Option<FilePath>,
}

#[derive(Default)]
pub struct LibrarySet {
    pub all: Vec<LoadedLibrary>,
    /// By project, ascending indices into `all`.
    pub visible: Vec<Vec<usize>>,
    /// By project, with those of the projects that it references. Absent assemblies count too.
    pub missing_packages: Vec<Vec<String>>,
    /// Also the copies that lost, so that a refresh reads none again.
    pub(super) files: AssemblyFiles,
}

/// One part of the class library.
#[derive(Default)]
struct Pack {
    built_in: &'static [Arc<Library>],
    installed: Vec<AssemblyFile>,
}

struct Plan {
    common: Vec<Pack>,
    desktop: Pack,
    /// By project.
    dependencies: Vec<Dependencies>,
}

pub struct LibraryLoader {
    finder: DependencyFinder,
    plan: Option<Plan>,
    files: AssemblyFiles,
}

impl LibraryLoader {
    pub fn new(set: &ProjectSet, settings: &Settings) -> LibraryLoader {
        LibraryLoader { finder: DependencyFinder::new(set, settings), plan: None, files: AssemblyFiles::default() }
    }

    pub fn run(
        &mut self,
        files: &mut Files,
        set: &mut ProjectSet,
        settings: &Settings,
        previous: Option<&Previous>,
    ) -> Poll<LibrarySet> {
        let plan = match &mut self.plan {
            Some(plan) => plan,
            slot => {
                let packs = find_packs(files.vfs, set, settings);
                let (dependencies, (common, desktop)) = (self.finder.run(files, set)?, packs?);
                slot.insert(Plan { common, desktop, dependencies })
            }
        };
        let packs = plan.common.iter().chain([&plan.desktop]).flat_map(|pack| &pack.installed);
        let wanted = packs.chain(plan.dependencies.iter().flat_map(|found| &found.assemblies));
        self.files.read(files, wanted, previous, &mut set.problems)?;
        let mut libraries = LibrarySet { files: std::mem::take(&mut self.files), ..LibrarySet::default() };
        libraries.arrange(plan, set);
        Ok(libraries)
    }
}

fn find_packs(vfs: &mut Vfs, set: &ProjectSet, settings: &Settings) -> Poll<(Vec<Pack>, Pack)> {
    let mut installed = |name: &str, least: &str| {
        let pack = settings.dotnet_root.as_ref().map(|root| installed_pack(vfs, root, name)).transpose()?.flatten();
        let files = pack.filter(|pack| !pack.is_older_than(least)).map(|pack| pack.assemblies);
        Ok(files.map(|files| Pack { built_in: &[], installed: files.into_iter().map(AssemblyFile::new).collect() }))
    };
    let uses_desktop = set.projects.iter().any(|project| project.uses_desktop);
    let desktop = if uses_desktop { installed(DESKTOP_PACK, "0") } else { Ok(None) };
    let common = all_ready(surface::PACKS.iter().enumerate().map(|(index, (name, version))| {
        let built_in = || &Library::built_in()[surface::built_in().packs[index].clone()];
        Ok(installed(name, version)?.unwrap_or_else(|| Pack { built_in: built_in(), installed: Vec::new() }))
    }));
    Ok((common?, desktop?.unwrap_or_default()))
}

impl LibrarySet {
    fn arrange(&mut self, plan: &Plan, set: &mut ProjectSet) {
        plan.common.iter().for_each(|pack| self.add_pack(pack));
        let common = 0..self.all.len();
        self.add_pack(&plan.desktop);
        let desktop = common.end..self.all.len();
        let provided: HashSet<String> = self.all.iter().map(|loaded| loaded.library.name.to_lowercase()).collect();
        let by_name = self.add_best_copies(&plan.dependencies);

        let missing = set.projects.iter().zip(&plan.dependencies).map(|(project, found)| {
            let unreadable = found.assemblies.iter().filter(|a| !a.may_be_native && self.files.get(&a.file).is_none());
            let names = found.missing.iter().map(String::as_str).chain(unreadable.map(|a| a.file.path.stem()));
            let names = names.filter(|name| {
                let name = name.to_lowercase();
                !provided.contains(&name) && !PLATFORM_PACKAGES.iter().any(|start| name.starts_with(start))
            });
            names.chain((project.uses_desktop && desktop.is_empty()).then_some(DESKTOP_PACK)).collect()
        });
        let missing: Vec<BTreeSet<&str>> = missing.collect();

        for (index, referenced) in set.visibility().into_iter().enumerate() {
            let family: Vec<usize> = referenced.iter().map(|(other, _)| *other).chain([index]).collect();
            // A stale build of a project would declare each of its types again.
            let is_source = |name: Name| family.iter().any(|member| name == &*set.projects[*member].assembly_name);
            let own = plan.dependencies[index].assemblies.iter().filter_map(|assembly| self.files.get(&assembly.file));
            let own = own.filter(|loaded| !is_source(loaded.library.name)).map(|loaded| by_name[&loaded.library.name]);
            let uses_desktop = family.iter().any(|member| set.projects[*member].uses_desktop);
            let mut visible: Vec<_> =
                common.clone().chain(desktop.clone().filter(|_| uses_desktop)).chain(own).collect();
            visible.sort();
            visible.dedup();
            self.visible.push(visible);
            let names: BTreeSet<_> = family.iter().flat_map(|member| &missing[*member]).collect();
            self.missing_packages.push(names.into_iter().map(|name| name.to_string()).collect());
        }
        for (project, names) in set.projects.iter().zip(missing).filter(|(_, names)| !names.is_empty()) {
            let names = Vec::from_iter(names).join(", ");
            let reason = format!("these packages or assemblies were not found, so their types are unknown: {names}");
            set.problems.push(Problem::new(ProblemKind::Warning, &project.path, reason).with_remedy(Problem::RESTORE));
        }
    }

    /// In one order, whether it is installed or built in.
    fn add_pack(&mut self, pack: &Pack) {
        let built_in = pack.built_in.iter().map(|library| (library.clone(), None));
        let installed = pack.installed.iter().filter_map(|assembly| self.files.get(&assembly.file));
        let installed = installed.map(|read| (read.library.clone(), read.documentation.clone()));
        let mut members: Vec<_> = built_in.chain(installed).collect();
        members.sort_by_cached_key(|(library, _)| library.name.as_str());
        let loaded = |(library, documentation)| LoadedLibrary { library, is_class_library: true, documentation };
        self.all.extend(members.into_iter().map(loaded));
    }

    /// Adds the highest version of each assembly that the class library lacks. Returns the index of every name.
    fn add_best_copies(&mut self, dependencies: &[Dependencies]) -> HashMap<Name, usize> {
        let mut by_name: HashMap<_, _> = self.all.iter().enumerate().map(|(at, l)| (l.library.name, at)).collect();
        let mut seen = HashSet::default();
        let copies = dependencies.iter().flat_map(|found| &found.assemblies).filter(|a| seen.insert(&a.file.real));
        let mut copies: Vec<_> = copies.filter_map(|a| Some((self.files.get(&a.file)?, a))).collect();
        copies.sort_by_cached_key(|(read, assembly)| {
            let rank = (read.library.version(), assembly.release, assembly.framework());
            (read.library.name.as_str(), std::cmp::Reverse(rank), &assembly.file.real)
        });
        for (read, _) in copies {
            by_name.entry(read.library.name).or_insert_with(|| {
                let (library, documentation) = (read.library.clone(), read.documentation.clone());
                self.all.push(LoadedLibrary { library, is_class_library: false, documentation });
                self.all.len() - 1
            });
        }
        by_name
    }
}
