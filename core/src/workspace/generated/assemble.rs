//! Chooses the generated documents of each project, and makes the snapshot with them.

use std::sync::{Arc, OnceLock};

use super::contradiction::{self, Suspect};
use super::freshness::Comparer;
use super::implied;
use super::materials::{Materials, Modelled, ProjectMaterials};
use super::record::OutputFile;
use super::runs::{self, Run, Runs};
use super::{CustomGenerator, Generated, Generation, GeneratorCode, Maker, Output};
use crate::base::{FilePath, HashMap, HashSet, Name};
use crate::decl::Modifiers;
use crate::lang::csharp::{generators, syntax};
use crate::metadata::shape::TypeShapes;
use crate::model::index::{AssemblyId, Document};
use crate::model::summary::Summary;
use crate::project::{Problem, ProblemKind, Project};
use crate::workspace::Config;
use crate::workspace::snapshot::{Parts, Snapshot};
use crate::workspace::source_file::SourceFiles;

const BUILD: &str = "run dotnet build; until then, uses that pass through generated code may be marked ?";

/// `documents` are the projects' sources, and what builds left on disk.
pub fn snapshot_with(
    materials: &Arc<Materials>,
    mut parts: Parts,
    mut documents: Vec<Document>,
    files: SourceFiles,
    previous: Option<&Snapshot>,
    config: &Config,
) -> Snapshot {
    let budget = &config.budget;
    let own_changes = materials.projects.iter().map(|_| OnceLock::new()).collect();
    let comparer = Comparer {
        materials,
        parts: &parts,
        documents: &documents,
        files: &files,
        visibility: OnceLock::new(),
        own_changes,
    };
    let mut choice = Choice::default();
    let mut by_project = vec![Vec::new(); parts.set.projects.len()];
    documents.iter().for_each(|document| by_project[document.assembly.index()].push(document));
    for at in 0..by_project.len() {
        choice.add_project(&comparer, &config.runs, &by_project, at);
    }
    let Choice { added, replaced, suspects, problems, projects, makers } = choice;
    if !replaced.is_empty() {
        documents.retain(|document| !replaced.contains(&(document.path.clone(), document.assembly)));
    }
    documents.extend(added);
    parts.set.problems.extend(problems);
    let mut generated = Generated { materials: materials.clone(), projects, makers, trial: None };

    if suspects.is_empty() {
        return Snapshot::new(parts, generated, documents, files, previous, budget);
    }
    let earlier_trial = previous.map(|previous| previous.generated.trial.as_deref().unwrap_or(previous));
    let mut trial = Snapshot::new(parts.clone(), generated.clone(), documents.clone(), files, earlier_trial, budget);
    let contradicted = contradiction::find(&trial, &suspects);
    if contradicted.is_empty() {
        return trial;
    }
    let original = |id: AssemblyId| trial.project(id).original.map_or(id, AssemblyId::new);
    documents.retain(|document| !contradicted.contains(&(document.path.clone(), original(document.assembly))));
    let files = std::mem::take(&mut trial.files);
    generated.trial = Some(trial.into());
    Snapshot::new(parts, generated, documents, files, previous, budget)
}

#[derive(Default)]
struct Choice {
    added: Vec<Document>,
    /// Files that a build left on disk, and that something better stands for.
    replaced: HashSet<(FilePath, AssemblyId)>,
    suspects: Vec<Suspect>,
    problems: Vec<Problem>,
    projects: Vec<Generation>,
    makers: HashMap<FilePath, Maker>,
}

/// What one project's source generators made at some time, as far as code could name it.
struct Source {
    files: Vec<(OutputFile, Arc<Summary>)>,
    state: Output,
    /// As in [`Suspect`], and so is the next.
    changed: Option<Vec<FilePath>>,
    authored_types: Option<Arc<TypeShapes>>,
}

impl Source {
    /// Takes the run that had these inputs. Failing that, the latest one is still newer than any build.
    fn prefer_runs(&mut self, runs: &[Arc<Run>], inputs: u64) {
        let exact = runs.iter().find(|run| run.inputs == inputs);
        let cause = match exact.map(|run| &run.files) {
            Some(Ok(files)) => {
                self.files = files.clone();
                self.state = Output::Fresh;
                return;
            }
            _ if self.state == Output::Fresh => return,
            Some(Err(failure)) => Some(format!("the generators could not be run: {failure}")),
            None => None,
        };
        if let Some((run, files)) = runs.iter().find_map(|run| Some((run, run.files.as_ref().ok()?))) {
            let state = Output::Stale("the code has changed since they ran".to_owned());
            *self =
                Source { files: files.clone(), state, changed: None, authored_types: Some(run.authored_types.clone()) };
        }
        if let (Output::Stale(known) | Output::Absent(known), Some(cause)) = (&mut self.state, cause) {
            *known = cause;
        }
    }
}

impl Choice {
    /// `documents` go by project.
    fn add_project(&mut self, comparer: &Comparer, runs: &Runs, documents: &[Vec<&Document>], at: usize) {
        let projects = &comparer.parts.set.projects;
        let project = &projects[at];
        let own = &comparer.materials.projects[at];
        let assembly = AssemblyId::new(at);
        // A retargeted copy has what was generated for its original.
        let built = project.original.unwrap_or(at);
        let mut generation = Generation {
            custom: own.custom.clone(),
            output: None,
            has_unseen: own.has_unseen,
            has_unrestored: own.has_unrestored,
            wanted_run: None,
        };
        for &other in own.analyzer_projects.iter().filter(|&&other| declares_generator(&documents[other])) {
            let name = projects[other].assembly_name.clone();
            generation.custom.push(CustomGenerator { name, code: GeneratorCode::Project(other) });
        }
        let modelled = self.add_models(&own.models, &documents[at], assembly);
        let mut source = self.last_build(project, own, &documents[at]);
        for (file, _) in source.files.iter().filter(|(file, _)| generators::of_assembly(&file.generator).is_none()) {
            if generation.custom.iter().all(|known| known.name != file.generator) {
                generation.custom.push(CustomGenerator { name: file.generator.clone(), code: GeneratorCode::Unknown });
            }
        }
        let matters = !source.files.is_empty() || !generation.custom.is_empty() || own.has_unseen || own.has_unrestored;
        if matters && source.state == Output::Fresh {
            let changes = comparer.changes(built);
            source.changed = Some(changes.sources);
            source.state = changes.cause.map_or(Output::Fresh, Output::Stale);
        }
        // A PDB does not record the other files that generators read.
        let reads_more = project.generators.as_ref().is_some_and(|setup| !setup.additional_files.is_empty());
        if !generation.custom.is_empty() && (source.state != Output::Fresh || reads_more) {
            let inputs = runs::inputs_of(comparer, documents, built);
            let runs = runs.of(project);
            if built == at && runs.iter().all(|run| run.inputs != inputs) {
                generation.wanted_run = Some(inputs);
            }
            source.prefer_runs(&runs, inputs);
        }
        source.files.retain(|(_, summary)| !declares_any(summary, &modelled));
        generation.output = matters.then(|| source.state.clone());
        let earlier = self.added.len();
        self.add_output(source, assembly);
        self.added.extend(implied::documents(project, &documents[at], &self.added[earlier..]));
        self.problems.extend(problem(project, &generation));
        self.projects.push(generation);
    }

    fn add_output(&mut self, Source { files, state, changed, authored_types }: Source, assembly: AssemblyId) {
        let is_fresh = state == Output::Fresh;
        let mut outdated = Vec::new();
        for (OutputFile { generator, path }, summary) in files {
            let is_known = generators::of_assembly(&generator).is_some();
            if is_known && !is_fresh {
                continue;
            }
            if !is_fresh {
                outdated.push(path.clone());
            }
            self.makers.insert(path.clone(), if is_known { Maker::Known(generator) } else { Maker::Custom(generator) });
            self.added.push(Document { path, assembly, summary, is_generated: true });
        }
        if !outdated.is_empty() {
            self.suspects.push(Suspect { assembly, files: outdated, changed, authored_types });
        }
    }

    /// Returns the types that they declare.
    fn add_models(&mut self, models: &[Modelled], documents: &[&Document], assembly: AssemblyId) -> HashSet<TypeName> {
        let mut declared = HashSet::default();
        if models.is_empty() {
            return declared;
        }
        // An editor may have generated the class already, as a file among the sources.
        let mut authored = HashSet::default();
        for document in documents.iter().filter(|document| !document.is_generated) {
            let summary = &document.summary;
            let whole = summary.types.iter().filter(|ty| !ty.decl.modifiers.flags.contains(Modifiers::PARTIAL));
            authored.extend(whole.map(|ty| (summary.namespaces[ty.namespace as usize].full_name, ty.decl.name)));
        }
        for model in models.iter().filter(|model| !model.lines.is_empty() && !declares_any(&model.summary, &authored)) {
            declared.extend(outermost_types(&model.summary));
            let maker =
                Maker::Model { input: model.input.clone(), text: model.text.clone(), lines: model.lines.clone() };
            self.makers.insert(model.path.clone(), maker);
            self.added.push(Document {
                path: model.path.clone(),
                assembly,
                summary: model.summary.clone(),
                is_generated: true,
            });
        }
        let replaced_files: HashSet<&str> =
            models.iter().flat_map(|it| &it.replaced_files).map(String::as_str).collect();
        for document in documents.iter().filter(|document| document.is_generated) {
            if replaced_files.contains(document.path.name()) || declares_any(&document.summary, &declared) {
                self.replaced.insert((document.path.clone(), assembly));
            }
        }
        declared
    }

    /// It counts as fresh if there is a PDB, which has yet to be compared with the project.
    fn last_build(&mut self, project: &Project, own: &ProjectMaterials, documents: &[&Document]) -> Source {
        let absent = own.fault.clone().unwrap_or_else(|| "no build has left a portable PDB".to_owned());
        let mut source =
            Source { files: Vec::new(), state: Output::Absent(absent), changed: None, authored_types: None };
        let Some(setup) = &project.generators else { return source };
        // Nothing removes an emitted file that its generator no longer makes, so the PDB's list is the better one.
        for document in documents.iter().filter(|document| document.is_generated) {
            if let Some(file) = OutputFile::emitted(&document.path, &setup.intermediate_folder)
                && !file.is_razor()
            {
                self.replaced.insert((document.path.clone(), document.assembly));
                if file.is_wanted() {
                    source.files.push((file, document.summary.clone()));
                }
            }
        }
        let Some(build) = &own.build else { return source };
        let mut positions: Vec<usize> =
            build.outputs.keys().copied().filter(|at| build.outputs[at].is_wanted()).collect();
        positions.sort_unstable();
        match build.record.summaries(&positions, &project.defines) {
            Ok(summaries) => {
                source.files = positions.iter().map(|at| build.outputs[at].clone()).zip(summaries).collect();
                source.state = Output::Fresh;
                source.authored_types = build.authored_types.clone();
            }
            Err(reason) => source.state = Output::Absent(format!("its PDB cannot be read: {reason}")),
        }
        source
    }
}

/// A namespace and a name.
type TypeName = (Name, Name);

fn outermost_types(summary: &Summary) -> impl Iterator<Item = TypeName> {
    let outermost = summary.types.iter().filter(|ty| ty.parent.is_none());
    outermost.map(|ty| (summary.namespaces[ty.namespace as usize].full_name, ty.decl.name))
}

fn declares_any(summary: &Summary, types: &HashSet<TypeName>) -> bool {
    outermost_types(summary).any(|name| types.contains(&name))
}

fn declares_generator(documents: &[&Document]) -> bool {
    documents.iter().any(|document| {
        let summary = &document.summary;
        let mut attributes = summary.types.iter().flat_map(|ty| syntax::attributes(summary.code(), &ty.extent));
        attributes.any(|(name, _)| name == "Generator")
    })
}

fn problem(project: &Project, generation: &Generation) -> Option<Problem> {
    let mut names: Vec<&str> = generation.custom.iter().map(|custom| custom.name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    let generators = names.join(", ");
    let reason = match generation.output.as_ref()? {
        _ if names.is_empty() => return None,
        Output::Fresh => return None,
        Output::Stale(cause) => format!("what {generators} generated for it is older than its inputs: {cause}"),
        Output::Absent(cause) => format!("what {generators} generates for it is unknown: {cause}"),
    };
    Some(Problem::new(ProblemKind::Warning, &project.path, reason).with_remedy(BUILD))
}
