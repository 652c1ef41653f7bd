//! Everything known about a workspace at one moment.

use std::sync::Arc;

use super::fingerprint::Fingerprint;
use super::generated::Generated;
use super::libraries::LibrarySet;
use super::markup::Markup;
use super::source_file::SourceFiles;
use crate::base::{FilePath, Name, Recent, SharedVec, SourceText, parallel};
use crate::lang::{self, csharp};
use crate::model::frontend::Surroundings;
use crate::model::index::{self, Assembly, AssemblyId, Document, DocumentId};
use crate::model::summary::{Change, Summary};
use crate::model::{Bindings, Budget, Model, copies_of};
use crate::project::{Project, ProjectSet, Settings};
use crate::vfs::Reach;

/// Where the workspace is.
#[derive(Clone)]
pub struct Site {
    /// The solution, the project, or a folder that has no solution.
    pub path: FilePath,
    /// The default base directory.
    pub folder: FilePath,
    pub reach: Reach,
    /// Other paths of the workspace root, through a link above it. On macOS `/tmp` and `/var` are such links.
    pub root_aliases: Vec<FilePath>,
    /// Other folders, which letter case alone tells from the root or from a folder above it.
    pub root_twins: Vec<FilePath>,
    /// With the installation and the package folder that this workspace asks for.
    pub settings: Settings,
    /// Those that a search of the folder found beside the chosen one.
    pub other_solutions: Vec<FilePath>,
}

impl Site {
    /// Whether a project whose files have not changed comes out the same in both.
    pub(super) fn evaluates_like(&self, other: &Site) -> bool {
        self.reach == other.reach && self.settings == other.settings
    }
}

/// What a snapshot has besides its sources.
#[derive(Clone)]
pub struct Parts {
    pub site: Site,
    pub set: ProjectSet,
    pub libraries: Arc<LibrarySet>,
    pub markup: Arc<[Markup]>,
}

pub struct Snapshot {
    pub site: Site,
    /// A compilation's index is its assembly's.
    pub set: Arc<ProjectSet>,
    /// The first that Unity compiles.
    pub unity_project: Option<AssemblyId>,
    pub libraries: Arc<LibrarySet>,
    /// Sorted by path.
    pub markup: Arc<[Markup]>,
    pub model: Model,
    pub bindings: Bindings,
    pub generated: Arc<Generated>,
    /// What searches for references found in it, or in an earlier snapshot from which it differs only in bodies.
    pub searches: Recent,
    /// What tools have answered from this very snapshot, for a client that asks again.
    pub answers: Recent,
    /// The documents that were [edited](super::edits), in order. Its length tells such a search what it has missed.
    pub edits: Vec<DocumentId>,
    pub(super) files: SourceFiles,
    fingerprint: Fingerprint,
}

impl Snapshot {
    pub(super) fn new(
        Parts { site, mut set, libraries, markup }: Parts,
        generated: Generated,
        mut documents: Vec<Document>,
        files: SourceFiles,
        previous: Option<&Snapshot>,
        budget: &Arc<Budget>,
    ) -> Snapshot {
        set.problems.sort_by(|a, b| (&a.path, &a.reason).cmp(&(&b.path, &b.reason)));
        set.problems.dedup();
        for (index, project) in set.projects.iter().enumerate().filter(|(_, project)| !project.usings.is_empty()) {
            let text = project.usings.iter().map(|using| format!("global using {using};\n")).collect();
            documents.push(Document {
                path: project.path.child("GlobalUsings.g.cs"),
                assembly: AssemblyId::new(index),
                summary: csharp::summarize(SourceText::new(text).into(), &[]).into(),
                is_generated: true,
            });
        }
        lang::xaml::drop_generated_parts(&mut documents);
        documents.sort_by(|a, b| (&a.path, a.assembly).cmp(&(&b.path, b.assembly)));
        let documents = put_in_projects(&set, documents);
        let assemblies = assemblies(&set, &libraries, &generated);
        let has_same_friends = |previous: &&Snapshot| {
            previous.set.projects.iter().map(|project| &project.friends).eq(set.projects.iter().map(|p| &p.friends))
        };
        let (model, bindings) = model_of(assemblies, documents, previous.filter(has_same_friends), budget);
        Snapshot {
            fingerprint: Fingerprint::new(model.documents.len()),
            site,
            unity_project: set.main_projects().iter().position(Project::is_of_unity).map(AssemblyId::new),
            set: set.into(),
            libraries,
            markup,
            model,
            bindings,
            generated: generated.into(),
            searches: Recent::default(),
            answers: Recent::default(),
            edits: Vec::new(),
            files,
        }
    }

    /// The same, but for `changes` to some bodies and members.
    pub(super) fn edited(
        &self,
        files: SourceFiles,
        documents: SharedVec<Document>,
        changes: &[(DocumentId, Change)],
    ) -> Snapshot {
        let (model, edit) = self.model.edited(documents, changes);
        let mut fingerprint = self.fingerprint.clone();
        let mut edits = self.edits.clone();
        for &(document, _) in changes {
            fingerprint.forget(document);
            edits.push(document);
        }
        Snapshot {
            site: self.site.clone(),
            set: self.set.clone(),
            unity_project: self.unity_project,
            libraries: self.libraries.clone(),
            markup: self.markup.clone(),
            bindings: self.bindings.after(&model, &edit),
            model,
            generated: self.generated.clone(),
            searches: if edit.reshaping.is_none() { self.searches.clone() } else { Recent::default() },
            answers: Recent::default(),
            edits,
            files,
            fingerprint,
        }
    }

    /// Each project goes by the id of its main compilation's assembly.
    pub fn project_ids(&self) -> impl Iterator<Item = AssemblyId> + use<> {
        (0..self.set.main_projects().len()).map(AssemblyId::new)
    }

    pub fn project(&self, id: AssemblyId) -> &Project {
        &self.set.projects[id.index()]
    }

    /// Those that compile a source, or those of a project file.
    pub fn compilations_of(&self, path: &FilePath) -> Vec<AssemblyId> {
        let copies = copies_of(&self.model, path);
        let mut compilations = Vec::from_iter(copies.map(|id| self.model.document(id).assembly));
        if compilations.is_empty() {
            let all = (0..self.set.projects.len()).map(AssemblyId::new);
            compilations.extend(all.filter(|&id| self.project(id).path == *path));
        }
        compilations
    }

    /// Of a text as one project would compile it.
    pub fn summary_in(&self, project: usize, path: &FilePath, text: Arc<SourceText>) -> Arc<Summary> {
        let alone = lang::summarize(path, text, &self.set.projects[project].symbols_and_options());
        in_project(&self.set, &self.model.documents, AssemblyId::new(project), &alone).unwrap_or_else(|| alone.into())
    }

    fn assemblies(&self) -> Vec<Assembly> {
        assemblies(&self.set, &self.libraries, &self.generated)
    }

    /// The same projects with other documents.
    pub(super) fn with_documents(&self, documents: Vec<Document>) -> (Model, Bindings) {
        model_of(self.assemblies(), put_in_projects(&self.set, documents), Some(self), self.bindings.budget())
    }

    /// A model in which a project has one more file.
    pub fn with_snippet(&self, project: usize, path: FilePath, summary: Arc<Summary>) -> (Model, DocumentId) {
        let snippet = Document { path, assembly: AssemblyId::new(project), summary, is_generated: false };
        let documents = self.model.documents.iter().cloned().chain([snippet]).collect();
        (Model::new(self.assemblies(), documents), DocumentId::new(self.model.documents.len()))
    }

    /// Names this snapshot to a client.
    pub fn token(&self) -> String {
        format!("{:012x}", self.fingerprint() >> 16)
    }

    /// The same for the same code, whichever host loaded it and through whichever edits.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint.of(self)
    }
}

/// Gives each markup file the summary that its place in the project calls for. The documents are sorted.
fn put_in_projects(set: &ProjectSet, documents: Vec<Document>) -> SharedVec<Document> {
    let mut documents = SharedVec::from_iter(documents);
    let markup = (0..documents.len()).filter(|&at| documents[at].summary.language().embeds.is_some());
    let summaries = parallel::map(markup.collect(), |at| {
        (at, in_project(set, &documents, documents[at].assembly, &documents[at].summary))
    });
    for (at, summary) in summaries {
        if let Some(summary) = summary {
            documents.set(at, Document { summary, ..documents[at].clone() });
        }
    }
    documents
}

fn in_project(
    set: &ProjectSet,
    documents: &SharedVec<Document>,
    assembly: AssemblyId,
    summary: &Summary,
) -> Option<Arc<Summary>> {
    let project = &set.projects[assembly.index()];
    let (folder, root_namespace) = (&project.path.folder(), &project.options.root_namespace);
    summary.frontend.in_project(summary, &Surroundings { folder, root_namespace, assembly, documents })
}

/// It shares with `previous` whatever still holds.
fn model_of(
    assemblies: Vec<Assembly>,
    documents: SharedVec<Document>,
    previous: Option<&Snapshot>,
    budget: &Arc<Budget>,
) -> (Model, Bindings) {
    if let Some(previous) = previous
        && let Some(changes) = previous.model.changes(&assemblies, &documents)
    {
        let (model, edit) = previous.model.edited(documents, &changes);
        let bindings = previous.bindings.after(&model, &edit);
        return (model, bindings);
    }
    let model = Model::new(assemblies, documents);
    let bindings = Bindings::new(&model, budget.clone());
    (model, bindings)
}

fn settings(project: &Project) -> index::Settings {
    let options = &project.options;
    let is_known = project.has_project_file() && !project.is_evaluated_in_part();
    // The build files of a test framework turn a library into a program, and generate its `Main`.
    let is_on_its_own = is_known && project.packages.is_empty();
    index::Settings {
        forbids_unsafe: is_known && !options.allow_unsafe_blocks,
        has_nullable_annotations: matches!(options.nullable.as_str(), "enable" | "annotations"),
        has_nullable_warnings: matches!(options.nullable.as_str(), "enable" | "warnings"),
        checks_documentation: options.generate_documentation_file,
        needs_entry_point: is_on_its_own
            && options.output_type.ends_with("exe")
            && options.startup_object.is_empty()
            && project.markup.is_empty(),
        is_program: options.output_type.ends_with("exe"),
        is_library: is_on_its_own && options.output_type == "library",
    }
}

/// The compilations, then the libraries.
fn assemblies(set: &ProjectSet, libraries: &LibrarySet, generated: &Generated) -> Vec<Assembly> {
    let build = |(index, visible): (usize, Vec<(usize, &[String])>)| {
        let project = &set.projects[index];
        let first_library = set.projects.len();
        let mut assembly = Assembly {
            name: Name::new(&project.assembly_name),
            framework: Name::new(project.framework.as_deref().unwrap_or_default()),
            main: if project.is_main { None } else { Some(AssemblyId::new(set.main_of(index))) },
            is_retargeted: project.original.is_some(),
            lacks_generated_code: generated.may_lack_types(index),
            language_version: project.language_version,
            settings: settings(project),
            sees: vec![false; first_library + libraries.all.len()],
            friends: project.friends.iter().map(|friend| Name::new(friend)).collect(),
            ..Assembly::default()
        };
        assembly.sees[index] = true;
        for library in &libraries.references[index].visible {
            assembly.sees[first_library + library] = true;
        }
        for (alias, library) in &libraries.references[index].aliased {
            assembly.extern_aliases.push((Name::new(alias), AssemblyId::new(first_library + library)));
        }
        for (other, aliases) in visible {
            assembly.sees[other] = aliases.is_empty() || aliases.iter().any(|alias| alias == "global");
            assembly.extern_aliases.extend(aliases.iter().map(|alias| (Name::new(alias), AssemblyId::new(other))));
        }
        if project.has_ordered_sources() {
            assembly.compile_order.extend(project.sources.iter().map(|file| file.path.clone()));
        }
        assembly
    };
    let libraries = libraries.all.iter().map(|loaded| &loaded.library).map(|library| Assembly {
        name: library.name,
        friends: library.friends.clone(),
        library: Some(library.clone()),
        ..Assembly::default()
    });
    let mut all: Vec<Assembly> = set.visibility().into_iter().enumerate().map(build).chain(libraries).collect();
    for further in set.main_projects().len()..set.projects.len() {
        all[set.main_of(further)].further.push(AssemblyId::new(further));
    }
    all
}
