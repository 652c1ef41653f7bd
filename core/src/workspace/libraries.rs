//! Reads the packs and assemblies of the compilations, and decides which of them each one is compiled against.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;

use super::assembly_files::{AssemblyFiles, ReadAssembly};
use super::class_libraries::{self, Pack, PackNeeds};
use super::{Previous, backports};
use crate::base::{FilePath, HashMap, Name, parallel};
use crate::metadata::Library;
use crate::project::packs::{NET, NET_FRAMEWORK, PackVersion};
use crate::project::{
    AssemblyFile, Dependencies, DependencyFinder, Files, Problem, ProblemKind, Project, ProjectSet, Settings, Version,
};
use crate::vfs::Poll;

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

/// These assemblies of ASP.NET Core are also packages for every framework.
const PORTABLE_ASSEMBLIES: &str = "Microsoft.Extensions.";

pub struct LoadedLibrary {
    pub library: Arc<Library>,
    pub is_class_library: bool,
    /// The real path of the assembly. `None` for one that is built in.
    pub real: Option<FilePath>,
    /// The real path of its XML file, if there is one that may be read.
    pub documentation: Option<FilePath>,
}

#[derive(Default)]
pub struct LibrarySet {
    /// Of two versions of one assembly, the newer comes first.
    pub all: Vec<LoadedLibrary>,
    /// By compilation.
    pub references: Vec<References>,
    /// By compilation, with those of the projects that it references. Absent assemblies count too.
    pub missing_packages: Vec<Vec<String>>,
    /// Also those that lost to another version, so that a refresh reads none again.
    pub(super) files: AssemblyFiles,
}

/// The libraries that one compilation is compiled against, as indices into [`LibrarySet::all`].
#[derive(Default, Hash)]
pub struct References {
    /// Those in its global namespace, ascending.
    pub visible: Vec<usize>,
    pub aliased: Vec<(String, usize)>,
    /// Whether its packs are those that the compiler sees, and not the nearest that we have.
    pub has_exact_packs: bool,
    /// It also sees assemblies that may or may not come with its missing packages.
    pub has_stand_ins: bool,
}

struct Plan {
    packs: IndexMap<PackVersion, Pack>,
    /// By compilation.
    needs: Vec<PackNeeds>,
    dependencies: Vec<Dependencies>,
    /// The compilation itself, and those that it references.
    families: Vec<Vec<usize>>,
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

    /// By project, once it has run.
    pub fn analyzers(&self) -> Vec<crate::project::RestoredAnalyzers> {
        self.finder.analyzers()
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
                let dependencies = self.finder.run(files, set)?;
                slot.insert(Plan::new(files, set, settings, dependencies)?)
            }
        };
        let packs = plan.packs.values().flat_map(|pack| &pack.installed);
        let wanted = packs.chain(plan.dependencies.iter().flat_map(|found| &found.assemblies));
        self.files.read(files, wanted, previous, &mut set.problems)?;
        self.finder.note_restores(files.vfs, set)?;
        let files = std::mem::take(&mut self.files);
        let mut libraries = Arranger::new(plan, &files).arrange(set);
        libraries.files = files;
        Ok(libraries)
    }
}

fn is_platform_package(name: &str) -> bool {
    let name = name.to_lowercase();
    PLATFORM_PACKAGES.iter().any(|start| name.starts_with(start))
}

fn names_assembly(dependencies: &Dependencies, name: &str) -> bool {
    dependencies.framework_assemblies.iter().any(|named| named.eq_ignore_ascii_case(name))
}

impl Plan {
    fn new(files: &mut Files, set: &ProjectSet, settings: &Settings, dependencies: Vec<Dependencies>) -> Poll<Plan> {
        let mut families = Vec::new();
        let mut needs = Vec::new();
        for (index, referenced) in set.visibility().into_iter().enumerate() {
            let family = Vec::from_iter(referenced.iter().map(|(other, _)| *other).chain([index]));
            let missing = family.iter().flat_map(|&member| &dependencies[member].missing);
            let missing = Vec::from_iter(missing.filter(|name| !is_platform_package(name)));
            needs.push(PackNeeds::of(&set.projects[index], &dependencies[index], &missing));
            families.push(family);
        }
        let mut packs = class_libraries::find(files.vfs, settings, &needs)?;
        // .NET Framework is large, and a project takes only the assemblies that it names.
        for (_, pack) in packs.iter_mut().filter(|(pack, _)| pack.name == NET_FRAMEWORK) {
            pack.installed.retain(|it| dependencies.iter().any(|named| names_assembly(named, it.file.path.stem())));
        }
        Ok(Plan { packs, needs, dependencies, families })
    }
}

/// An assembly that a compilation would reference, unless another of its name is better.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    library: &'a Arc<Library>,
    real: Option<&'a FilePath>,
    documentation: Option<&'a FilePath>,
    /// `None` for one of a pack.
    file: Option<&'a AssemblyFile>,
}

impl<'a> Candidate<'a> {
    fn read(read: &'a ReadAssembly, file: Option<&'a AssemblyFile>) -> Candidate<'a> {
        Candidate { library: &read.library, real: Some(&read.real), documentation: read.documentation.as_ref(), file }
    }

    /// As the SDK settles a conflict: the higher version wins, and then the framework.
    fn rank(&self) -> impl Ord + use<> {
        (self.library.version(), self.file.is_none(), self.file.map(|file| (file.release, file.framework())))
    }

    fn key(&self) -> *const Library {
        Arc::as_ptr(self.library)
    }
}

/// What one compilation references, by the assemblies' names.
type Chosen<'a> = HashMap<Name, Candidate<'a>>;

struct Arranger<'a> {
    plan: &'a Plan,
    files: &'a AssemblyFiles,
    /// Each in one order, whether it is installed or built in.
    packs: IndexMap<PackVersion, Vec<Candidate<'a>>>,
}

impl<'a> Arranger<'a> {
    fn new(plan: &'a Plan, files: &'a AssemblyFiles) -> Arranger<'a> {
        let mut packs = IndexMap::new();
        for (&version, pack) in &plan.packs {
            let built_in = pack.built_in.iter().map(|library| {
                let xml = pack.borrowed_documentation.iter().find(|file| library.name == file.path.stem());
                Candidate { library, real: None, documentation: xml.map(|file| &file.real), file: None }
            });
            let installed = pack.installed.iter().filter_map(|it| Some(Candidate::read(files.get(&it.file)?, None)));
            let mut members = Vec::from_iter(built_in.chain(installed));
            members.sort_by_cached_key(|member| member.library.name.as_str());
            packs.insert(version, members);
        }
        Arranger { plan, files, packs }
    }

    fn arrange(&self, set: &mut ProjectSet) -> LibrarySet {
        let chosen = parallel::map((0..set.projects.len()).collect(), |index| self.choose(set, index));
        let used = self.in_order(&chosen);
        let mut libraries = LibrarySet::default();
        for candidate in used.values() {
            libraries.all.push(LoadedLibrary {
                library: candidate.library.clone(),
                is_class_library: candidate.file.is_none(),
                real: candidate.real.cloned(),
                documentation: candidate.documentation.cloned(),
            });
        }
        let missing = parallel::map((0..chosen.len()).collect(), |at| self.missing(&set.projects[at], at, &chosen[at]));
        for (index, chosen) in chosen.iter().enumerate() {
            libraries.references.push(self.references(index, chosen, &used));
            let names = BTreeSet::from_iter(self.plan.families[index].iter().flat_map(|&member| &missing[member]));
            libraries.missing_packages.push(names.into_iter().map(|name| name.to_string()).collect());
        }
        report_missing(set, &missing);
        libraries
    }

    fn choose(&self, set: &ProjectSet, index: usize) -> Chosen<'a> {
        let needs = &self.plan.needs[index];
        let dependencies = &self.plan.dependencies[index];
        let mut candidates = self.packs[&needs.class_library].clone();
        if needs.class_library.name == NET_FRAMEWORK {
            candidates.retain(|candidate| names_assembly(dependencies, &candidate.library.name));
        }
        candidates.extend(needs.shared_frameworks.iter().flat_map(|pack| &self.packs[pack]));
        for assembly in &dependencies.assemblies {
            let Some(read) = self.files.get(&assembly.file) else { continue };
            // A stale build of a project would declare each of its types again.
            let mut family = self.plan.families[index].iter();
            if !family.any(|&member| read.library.name == &*set.projects[member].assembly_name) {
                candidates.push(Candidate::read(read, Some(assembly)));
            }
        }
        let mut chosen = Chosen::default();
        for candidate in candidates {
            let best = chosen.entry(candidate.library.name).or_insert(candidate);
            if candidate.rank() > best.rank() {
                *best = candidate;
            }
        }
        for candidate in needs.stand_in.iter().flat_map(|pack| &self.packs[pack]) {
            if needs.class_library.name == NET || candidate.library.name.starts_with(PORTABLE_ASSEMBLIES) {
                chosen.entry(candidate.library.name).or_insert(*candidate);
            }
        }
        for candidate in self.packs.get(&backports::PACK).into_iter().flatten() {
            if needs.backports.contains(&candidate.library.name.as_str()) {
                chosen.entry(candidate.library.name).or_insert(*candidate);
            }
        }
        chosen
    }

    /// All that some compilation references: the packs, then the other assemblies by name, each newest first.
    fn in_order(&self, chosen: &[Chosen<'a>]) -> IndexMap<*const Library, Candidate<'a>> {
        let used: HashMap<_, _> = chosen.iter().flat_map(Chosen::values).map(|it| (it.key(), *it)).collect();
        let of_packs = self.packs.values().flatten().filter(|it| used.contains_key(&it.key()));
        let mut others = Vec::from_iter(used.values().filter(|it| it.file.is_some()));
        others.sort_by_cached_key(|it| {
            (it.library.name.as_str(), std::cmp::Reverse(it.rank()), it.file.map(|assembly| &assembly.file.real))
        });
        of_packs.chain(others).map(|it| (it.key(), *it)).collect()
    }

    fn references(&self, index: usize, chosen: &Chosen, used: &IndexMap<*const Library, Candidate>) -> References {
        let needs = &self.plan.needs[index];
        let mut packs = std::iter::once(&needs.class_library).chain(&needs.shared_frameworks);
        let mut references = References {
            has_exact_packs: needs.is_whole && packs.all(|pack| self.plan.packs[pack].is_exact),
            has_stand_ins: needs.stand_in.is_some() || !needs.backports.is_empty(),
            ..References::default()
        };
        for candidate in chosen.values() {
            let Some(at) = used.get_index_of(&candidate.key()) else { continue };
            let aliases = candidate.file.map_or(&[][..], |file| &file.aliases);
            if aliases.is_empty() || aliases.iter().any(|alias| alias == "global") {
                references.visible.push(at);
            }
            references.aliased.extend(aliases.iter().map(|alias| (alias.clone(), at)));
        }
        references.visible.sort();
        references.aliased.sort();
        references
    }

    /// The packages, assemblies and packs that the compilation names and does not have.
    fn missing(&self, project: &Project, index: usize, chosen: &Chosen) -> BTreeSet<&'a str> {
        let needs = &self.plan.needs[index];
        let dependencies = &self.plan.dependencies[index];
        let mut names = Vec::from_iter(dependencies.missing.iter().map(String::as_str));
        for assembly in dependencies.assemblies.iter().filter(|it| !it.may_be_native) {
            if self.files.get(&assembly.file).is_none() {
                names.push(assembly.file.path.stem());
            }
        }
        if needs.class_library.name == NET_FRAMEWORK {
            names.extend(dependencies.framework_assemblies.iter().map(String::as_str));
        }
        let mut missing = BTreeSet::new();
        for name in names.into_iter().filter(|name| !is_platform_package(name)) {
            let namesake = chosen.values().find(|candidate| candidate.library.name.eq_ignore_ascii_case(name));
            if namesake.is_none_or(|it| u32::from(it.library.version()[0]) < least_major_version(project, name)) {
                missing.insert(name);
            }
        }
        missing
            .extend(needs.shared_frameworks.iter().filter(|pack| self.packs[*pack].is_empty()).map(|pack| pack.name));
        missing
    }
}

/// The framework's own `System.Text.Json` stands in for that package only if it is as new.
fn least_major_version(project: &Project, package: &str) -> u32 {
    let package = project.packages.iter().find(|it| it.name.eq_ignore_ascii_case(package));
    let range = package.and_then(|package| package.version.as_deref()).unwrap_or_default();
    let major = range.trim_start_matches(['[', '(']).split(['.', ',']).next();
    major.and_then(Version::parse).map_or(0, |version| version.0[0])
}

/// One warning for each project, whichever of its frameworks lack something.
fn report_missing(set: &mut ProjectSet, missing: &[BTreeSet<&str>]) {
    let mut by_project = vec![BTreeSet::<&str>::new(); set.main_projects().len()];
    for (index, names) in missing.iter().enumerate() {
        by_project[set.main_of(index)].extend(names);
    }
    for (project, names) in set.projects.iter().zip(by_project).filter(|(_, names)| !names.is_empty()) {
        let names = Vec::from_iter(names).join(", ");
        let reason = format!("these packages or assemblies were not found, so their types are unknown: {names}");
        set.problems.push(Problem::new(ProblemKind::Warning, &project.path, reason).with_remedy(Problem::RESTORE));
    }
}
