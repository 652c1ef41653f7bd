//! The stage of a load that reads all that generated code is made from, apart from the sources: analyzers, input files
//! and the last build's PDB.

use std::mem::take;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::record::{OutputFile, Record};
use super::{CustomGenerator, GeneratorCode};
use crate::base::decode::decode;
use crate::base::{FilePath, HashMap, HashSet, SourceText};
use crate::lang::csharp::{self, generators};
use crate::metadata::generator::{self, GeneratorAssembly};
use crate::metadata::pdb::{self, Guid, Pdb};
use crate::metadata::shape::TypeShapes;
use crate::model::summary::Summary;
use crate::project::{
    Files, GeneratorSetup, PackageAnalyzers, Problem, ProblemKind, Project, ProjectSet, RestoredAnalyzers, Settings,
};
use crate::vfs::{Found, Poll, all_ready};
use crate::workspace::Previous;

#[derive(Default)]
pub struct Materials {
    /// By project.
    pub(super) projects: Vec<ProjectMaterials>,
    caches: Caches,
}

#[derive(Default)]
pub(super) struct ProjectMaterials {
    /// Those in assemblies. Whether a project holds one shows only in its sources.
    pub custom: Vec<CustomGenerator>,
    pub analyzer_projects: Vec<usize>,
    pub has_unseen: bool,
    pub has_unrestored: bool,
    pub models: Vec<Modelled>,
    pub build: Option<LastBuild>,
    /// Why the PDB that is there cannot be read.
    pub fault: Option<String>,
    /// Of the assemblies that its last build wrote. Read only if a project with generated files references it.
    pub module_ids: Vec<Guid>,
    /// A hash of its build files and its `AdditionalFiles`, if it may have a custom generator.
    pub other_inputs: u64,
    /// By input. Emptied once the models are made.
    texts: Vec<Result<Arc<SourceText>, String>>,
}

/// What one of our models declares for an input file.
pub(super) struct Modelled {
    pub input: FilePath,
    pub text: Arc<SourceText>,
    pub path: FilePath,
    pub summary: Arc<Summary>,
    pub lines: Arc<[u32]>,
    pub replaced_files: Vec<String>,
}

#[derive(Clone)]
pub(super) struct LastBuild {
    pub record: Arc<Record>,
    /// By the position of their documents.
    pub outputs: HashMap<usize, OutputFile>,
    /// The types that someone had written. Read only if a custom generator left output.
    pub authored_types: Option<Arc<TypeShapes>>,
}

/// What was made of each file, by its real path, so that a later load reads only those that have changed.
#[derive(Default)]
struct Caches {
    analyzers: Cache<Option<Arc<GeneratorAssembly>>>,
    inputs: Cache<Arc<SourceText>>,
    records: Cache<Option<Arc<Record>>>,
    assemblies: Cache<Arc<[u8]>>,
    module_ids: Cache<Option<Guid>>,
    hashes: Cache<u64>,
}

type Cache<T> = HashMap<FilePath, Result<T, String>>;

pub struct MaterialLoader {
    restored: Vec<RestoredAnalyzers>,
    caches: Caches,
    /// By project.
    done: Vec<Option<ProjectMaterials>>,
}

impl MaterialLoader {
    /// `restored` goes by project.
    pub fn new(restored: Vec<RestoredAnalyzers>) -> MaterialLoader {
        MaterialLoader { done: restored.iter().map(|_| None).collect(), restored, caches: Caches::default() }
    }

    pub fn run(
        &mut self,
        files: &mut Files,
        set: &mut ProjectSet,
        settings: &Settings,
        previous: Option<&Previous>,
    ) -> Poll<Materials> {
        let mut reader = Reader { files, caches: &mut self.caches, previous };
        let projects = set.projects.iter().zip(&self.restored).zip(&mut self.done);
        all_ready(projects.map(|((project, restored), done)| {
            if done.is_none() {
                *done = Some(reader.project(set, project, restored, settings)?);
            }
            Ok(())
        }))?;
        let with_output = |at: &usize| {
            self.done[*at].as_ref().and_then(|it| it.build.as_ref()).is_some_and(|build| !build.outputs.is_empty())
        };
        let with_output: Vec<usize> = (0..set.projects.len()).filter(with_output).collect();
        let mut module_ids = Vec::new();
        if !with_output.is_empty() {
            let visibility = set.visibility();
            let referenced: HashSet<usize> =
                with_output.iter().flat_map(|&at| &visibility[at]).map(|it| it.0).collect();
            let in_order = (0..set.projects.len()).filter(|at| referenced.contains(at));
            module_ids = all_ready(in_order.map(|at| Ok((at, reader.module_ids(&set.projects[at])?))))?;
        }

        let mut projects: Vec<ProjectMaterials> = take(&mut self.done).into_iter().flatten().collect();
        for (at, ids) in module_ids {
            projects[at].module_ids = ids;
        }
        add_models(set, &mut projects);
        Ok(Materials { projects, caches: take(&mut self.caches) })
    }
}

struct Reader<'a, 'f> {
    files: &'a mut Files<'f>,
    caches: &'a mut Caches,
    previous: Option<&'a Previous>,
}

/// Picks one of the caches.
struct Slot<T>(fn(&Caches) -> &Cache<T>, fn(&mut Caches) -> &mut Cache<T>);

macro_rules! slot {
    ($field:ident) => {
        Slot(|caches| &caches.$field, |caches| &mut caches.$field)
    };
}

impl Reader<'_, '_> {
    /// The error is why the file cannot be used.
    fn read<T: Clone>(
        &mut self,
        Slot(cache, cache_mut): Slot<T>,
        file: &Found,
        parse: impl FnOnce(Vec<u8>) -> Result<T, String>,
    ) -> Poll<Result<T, String>> {
        if let Err(reason) = self.files.reach.may_load(file) {
            return Ok(Err(reason.to_owned()));
        }
        let previous = self.previous.filter(|previous| !previous.outdated.contains(&file.real));
        let earlier = previous.and_then(|it| cache(&it.snapshot.generated.materials.caches).get(&file.real));
        let made = match cache(self.caches).get(&file.real).or(earlier) {
            Some(known) => known.clone(),
            None => self.files.vfs.read(&file.real)?.and_then(parse),
        };
        self.files.vfs.depend_on(&file.real);
        cache_mut(self.caches).insert(file.real.clone(), made.clone());
        Ok(made)
    }

    fn project(
        &mut self,
        set: &ProjectSet,
        project: &Project,
        restored: &RestoredAnalyzers,
        settings: &Settings,
    ) -> Poll<ProjectMaterials> {
        let mut materials = ProjectMaterials::default();
        let Some(setup) = project.generators.as_deref() else { return Ok(materials) };
        // All three ask for their files before the first of them waits.
        let analyzers = self.analyzers(project, setup, restored, settings, &mut materials);
        let texts = all_ready(setup.inputs.iter().map(|input| self.input(&input.path)));
        let record = self.record(project, setup);
        let record = analyzers.and(record)?;
        materials.texts = texts?;
        materials.has_unseen |= !setup.generating_targets.is_empty();
        for path in &setup.analyzer_projects {
            let is_it = |other: &Project| other.path.as_str().eq_ignore_ascii_case(path.as_str());
            materials.analyzer_projects.extend(set.projects.iter().position(is_it));
        }
        if !materials.custom.is_empty() || !materials.analyzer_projects.is_empty() {
            let mut paths: Vec<&FilePath> = setup.additional_files.iter().chain(&project.build_files).collect();
            paths.sort();
            let hashes = all_ready(paths.into_iter().map(|path| self.hash_of(path)))?;
            materials.other_inputs = hashes.into_iter().fold(0, |sum, hash| sum.rotate_left(7) ^ hash);
        }
        match record {
            Ok(None) => materials.build = self.build_of_sibling(project),
            Ok(Some(record)) => materials.build = Some(self.last_build(set, project, setup, record, &materials)?),
            Err(reason) => materials.fault = Some(reason),
        }
        Ok(materials)
    }

    /// Few people ever build `Release`. The build of another configuration serves, as far as its symbols switch on the
    /// same code.
    fn build_of_sibling(&self, project: &Project) -> Option<LastBuild> {
        let sibling = &self.previous.filter(|previous| previous.is_sibling)?.snapshot;
        let is_it = |other: &Project| other.path == project.path && other.framework == project.framework;
        let at = sibling.set.projects.iter().position(is_it)?;
        sibling.generated.materials.projects[at].build.clone()
    }

    fn analyzers(
        &mut self,
        project: &Project,
        setup: &GeneratorSetup,
        restored: &RestoredAnalyzers,
        settings: &Settings,
        materials: &mut ProjectMaterials,
    ) -> Poll<()> {
        let named = all_ready(setup.analyzers.iter().map(|path| self.files.vfs.find_file(path)));
        let packages = PackageAnalyzers::find(self.files.vfs, project, restored, settings.package_cache.as_ref())?;
        let named = named?;
        materials.has_unrestored = packages.has_unrestored;
        materials.has_unseen = !packages.unseen.is_empty() || named.iter().any(Option::is_none);

        let mut assemblies: Vec<&Found> = packages.assemblies.iter().chain(named.iter().flatten()).collect();
        assemblies.retain(|file| generators::of_assembly(file.path.stem()).is_none());
        let parse = |bytes: Vec<u8>| Ok(generator::read(&bytes)?.map(Arc::new));
        let contents = all_ready(assemblies.iter().map(|file| self.read(slot!(analyzers), file, parse)))?;
        for (file, content) in assemblies.into_iter().zip(contents) {
            match content {
                Ok(Some(assembly)) => {
                    let name = file.path.stem().to_owned();
                    materials.custom.push(CustomGenerator { name, code: GeneratorCode::Assembly(assembly) });
                }
                Ok(None) => {}
                Err(_) => materials.has_unseen = true,
            }
        }
        Ok(())
    }

    fn input(&mut self, path: &FilePath) -> Poll<Result<Arc<SourceText>, String>> {
        let Some(file) = self.files.vfs.find_file(path)? else { return Ok(Err("it does not exist".to_owned())) };
        let code_page = self.files.code_page;
        self.read(slot!(inputs), &file, |bytes| Ok(SourceText::new(decode(bytes, code_page)?.text).into()))
    }

    fn hash_of(&mut self, path: &FilePath) -> Poll<u64> {
        let Some(file) = self.files.vfs.find_file(path)? else { return Ok(0) };
        Ok(self.read(slot!(hashes), &file, |bytes| Ok(xxh3_64(&bytes)))?.unwrap_or(0))
    }

    /// One of the project's outputs: where the compiler wrote it, else where the build copied it.
    fn output(&mut self, project: &Project, setup: &GeneratorSetup, extensions: &[&str]) -> Poll<Option<Found>> {
        for folder in [&setup.intermediate_folder, &setup.output_folder] {
            for extension in extensions {
                let path = folder.join(&format!("{}.{extension}", project.assembly_name));
                if let Some(file) = self.files.vfs.find_file(&path)? {
                    return Ok(Some(file));
                }
            }
        }
        Ok(None)
    }

    fn record(&mut self, project: &Project, setup: &GeneratorSetup) -> Poll<Result<Option<Arc<Record>>, String>> {
        if !project.path.has_extension(&[csharp::LANGUAGE.project_extension]) {
            return Ok(Ok(None));
        }
        let extensions: &[&str] = if setup.embeds_pdb { &["dll", "exe"] } else { &["pdb"] };
        let Some(file) = self.output(project, setup, extensions)? else { return Ok(Ok(None)) };
        let record = self.read(slot!(records), &file, |bytes| {
            let pdb = if setup.embeds_pdb { Pdb::read_embedded(&bytes)? } else { Some(Pdb::read(&bytes)?) };
            Ok(pdb.map(|pdb| Arc::new(Record::new(pdb))))
        })?;
        Ok(record.map_err(|reason| format!("{} cannot be read: {reason}", file.path.name())))
    }

    fn last_build(
        &mut self,
        set: &ProjectSet,
        project: &Project,
        setup: &GeneratorSetup,
        record: Arc<Record>,
        materials: &ProjectMaterials,
    ) -> Poll<LastBuild> {
        let is_generator = |name: &str| {
            generators::of_assembly(name).is_some()
                || materials.custom.iter().any(|custom| custom.name == name)
                || materials.analyzer_projects.iter().any(|&at| set.projects[at].assembly_name == name)
        };
        // A PDB may embed these too.
        let on_disk = || {
            let left = project.generated.iter();
            let left = left.filter(|file| OutputFile::emitted(&file.path, &setup.intermediate_folder).is_none());
            project.sources.iter().chain(left)
        };
        let mut by_name: HashMap<&str, Vec<&FilePath>> = HashMap::default();
        let mut outputs = HashMap::default();
        for (at, document) in record.documents.iter().enumerate().filter(|(_, it)| it.is_embedded()) {
            let Some(output) = OutputFile::at(&document.path, &setup.intermediate_folder, &is_generator) else {
                continue;
            };
            if by_name.is_empty() {
                on_disk().for_each(|file| by_name.entry(file.path.name()).or_default().push(&file.path));
            }
            let end = output.path.as_str().rsplitn(4, '/').take(3);
            let mut namesakes = by_name.get(output.path.name()).into_iter().flatten();
            if !namesakes.any(|path| path.as_str().rsplit('/').take(3).eq(end.clone())) {
                outputs.insert(at, output);
            }
        }

        let mut authored_types = None;
        let is_custom =
            |output: &OutputFile| !output.is_razor() && generators::of_assembly(&output.generator).is_none();
        if outputs.values().any(is_custom)
            && let Some(file) = self.output(project, setup, &["dll", "exe"])?
            && let Ok(assembly) = self.read(slot!(assemblies), &file, |bytes| Ok(bytes.into()))?
        {
            authored_types = record.types_declared_in(&assembly, |at| !outputs.contains_key(&at)).map(Arc::new);
        }
        Ok(LastBuild { record, outputs, authored_types })
    }

    /// Other projects are compiled against its reference assembly, if it has one.
    fn module_ids(&mut self, project: &Project) -> Poll<Vec<Guid>> {
        let Some(setup) = &project.generators else { return Ok(Vec::new()) };
        for folder in [setup.intermediate_folder.child("ref"), setup.intermediate_folder.clone()] {
            if let Some(file) = self.files.vfs.find_file(&folder.join(&format!("{}.dll", project.assembly_name)))? {
                let id = self.read(slot!(module_ids), &file, |bytes| Ok(pdb::module_id(&bytes)))?;
                return Ok(id.into_iter().flatten().collect());
            }
        }
        Ok(Vec::new())
    }
}

/// Has each model declare what it makes of its input files.
fn add_models(set: &mut ProjectSet, materials: &mut [ProjectMaterials]) {
    let texts: Vec<_> = materials.iter_mut().map(|it| take(&mut it.texts)).collect();
    let mut problems = Vec::new();
    let mut unreadable = |materials: &mut ProjectMaterials, path: &FilePath, reason: &str| {
        materials.has_unseen = true;
        let reason = format!("what a build generates from it is unknown, since {reason}");
        problems.push(Problem::new(ProblemKind::Warning, path, reason));
    };
    for generator in generators::ALL {
        let mut inputs = Vec::new();
        for (at, project) in set.projects.iter().enumerate() {
            let Some(setup) = project.generators.as_deref() else { continue };
            let own = setup.inputs.iter().zip(&texts[at]).filter(|it| Some(it.0.item_type) == generator.item_type());
            for (input, text) in own {
                match text {
                    Ok(text) => inputs.push(generators::Input {
                        project: at,
                        path: &input.path,
                        text,
                        root_namespace: &setup.root_namespace,
                        logical_path: &input.logical_path,
                        metadata: &input.metadata,
                    }),
                    Err(reason) => unreadable(&mut materials[at], &input.path, reason),
                }
            }
        }
        for (input, outcome) in inputs.iter().zip(generator.declare(&inputs)) {
            let own = &mut materials[input.project];
            // Like `GlobalUsings.g.cs`, it lies below the project file, where no real file can.
            let path =
                set.projects[input.project].path.child(&format!("{}.g.cs", input.logical_path.replace('/', ".")));
            match outcome {
                Ok(_) if own.models.iter().any(|known| known.input == *input.path) => {}
                Ok(declarations) => own.models.push(Modelled {
                    input: input.path.clone(),
                    text: input.text.clone(),
                    path,
                    summary: csharp::summarize(SourceText::new(declarations.text).into(), &[]).into(),
                    lines: declarations.origins.into(),
                    replaced_files: declarations.replaced_files,
                }),
                Err(reason) => unreadable(own, input.path, &reason),
            }
        }
    }
    set.problems.extend(problems);
}
