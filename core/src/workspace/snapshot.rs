//! Everything known about a workspace at one moment.

use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::Xxh3;

use super::libraries::LibrarySet;
use super::markup::Markup;
use crate::base::decode::CodePage;
use crate::base::{FilePath, HashMap, Name, SourceText, parallel};
use crate::lang::{self, csharp};
use crate::model::index::{Assembly, AssemblyId, Document, DocumentId};
use crate::model::summary::Summary;
use crate::model::{Bindings, Budget, Model};
use crate::project::{Project, ProjectSet};
use crate::vfs::Reach;

/// Where the workspace is.
#[derive(Clone)]
pub struct Site {
    /// The solution, the project, or a folder that has no solution.
    pub path: FilePath,
    /// The default base directory.
    pub folder: FilePath,
    pub reach: Reach,
    /// Those that a search of the folder found beside the chosen one.
    pub other_solutions: Vec<FilePath>,
}

#[derive(Clone)]
pub struct SourceFile {
    pub text: Arc<SourceText>,
    pub guessed_encoding: Option<CodePage>,
    /// One for each set of preprocessor symbols that makes a difference.
    summaries: Vec<(Arc<[String]>, Arc<Summary>)>,
}

impl SourceFile {
    pub fn new(text: SourceText, guessed_encoding: Option<CodePage>) -> SourceFile {
        SourceFile { text: text.into(), guessed_encoding, summaries: Vec::new() }
    }

    /// One summary for each set of symbols. Those that no set asks for any more are dropped.
    pub fn summaries_for<'a>(
        &mut self,
        path: &FilePath,
        symbols: impl Iterator<Item = &'a Arc<[String]>>,
    ) -> Vec<Arc<Summary>> {
        let earlier = std::mem::take(&mut self.summaries);
        for defines in symbols {
            let known =
                self.summaries.iter().chain(&earlier).find(|(other, it)| !it.has_conditionals || other == defines);
            let summary =
                known.map_or_else(|| lang::summarize(path, self.text.clone(), defines).into(), |it| it.1.clone());
            self.summaries.push((defines.clone(), summary));
        }
        self.summaries.iter().map(|(_, summary)| summary.clone()).collect()
    }
}

/// What a snapshot has besides its sources.
pub struct Parts {
    pub site: Site,
    pub set: ProjectSet,
    pub libraries: Arc<LibrarySet>,
    pub markup: Arc<[Markup]>,
}

pub struct Snapshot {
    pub site: Site,
    /// A project's index is its assembly's.
    pub set: ProjectSet,
    pub libraries: Arc<LibrarySet>,
    /// Sorted by path.
    pub markup: Arc<[Markup]>,
    pub model: Model,
    pub bindings: Bindings,
    /// By real path.
    pub(super) files: HashMap<FilePath, SourceFile>,
    fingerprint: OnceLock<u64>,
}

impl Snapshot {
    pub(super) fn new(
        Parts { site, mut set, libraries, markup }: Parts,
        mut documents: Vec<Document>,
        files: HashMap<FilePath, SourceFile>,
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
        documents.sort_by(|a, b| (&a.path, a.assembly).cmp(&(&b.path, b.assembly)));
        let assemblies = assemblies(&set, &libraries);
        let has_same_friends = |previous: &&Snapshot| {
            previous.set.projects.iter().map(|project| &project.friends).eq(set.projects.iter().map(|p| &p.friends))
        };
        let (model, bindings) = model_of(assemblies, documents, previous.filter(has_same_friends), budget);
        Snapshot { bindings, model, site, set, libraries, markup, files, fingerprint: OnceLock::new() }
    }

    /// Each project goes by the id of its assembly.
    pub fn project_ids(&self) -> impl Iterator<Item = AssemblyId> + use<> {
        (0..self.set.projects.len()).map(AssemblyId::new)
    }

    pub fn project(&self, id: AssemblyId) -> &Project {
        &self.set.projects[id.index()]
    }

    /// Of a text as one project would compile it.
    pub fn summary_in(&self, project: usize, path: &FilePath, text: Arc<SourceText>) -> Summary {
        lang::summarize(path, text, &self.set.projects[project].defines)
    }

    /// The same projects with other documents.
    pub(super) fn with_documents(&self, documents: Vec<Document>) -> (Model, Bindings) {
        model_of(assemblies(&self.set, &self.libraries), documents, Some(self), self.bindings.budget())
    }

    /// A model in which a project has one more file.
    pub fn with_snippet(&self, project: usize, path: FilePath, summary: Arc<Summary>) -> (Model, DocumentId) {
        let snippet = Document { path, assembly: AssemblyId::new(project), summary, is_generated: false };
        let documents = self.model.documents.iter().cloned().chain([snippet]).collect();
        (Model::new(assemblies(&self.set, &self.libraries), documents), DocumentId::new(self.model.documents.len()))
    }

    /// Names this snapshot to a client.
    pub fn token(&self) -> String {
        format!("{:012x}", self.fingerprint() >> 16)
    }

    /// The same for the same code, whichever host loaded it and through whichever edits.
    pub fn fingerprint(&self) -> u64 {
        if let Some(&known) = self.fingerprint.get() {
            return known;
        }
        let documents = &self.model.documents;
        let texts = parallel::map(documents.iter().collect(), |document| document.summary.text.hash());
        let mut hasher = Xxh3::new();
        for (document, text) in documents.iter().zip(texts) {
            hasher.update(document.path.under(&self.site.folder).unwrap_or(document.path.name()).as_bytes());
            hasher.update(&text.to_le_bytes());
        }
        for markup in self.markup.iter() {
            hasher.update(markup.path.under(&self.site.folder).unwrap_or(markup.path.name()).as_bytes());
            hasher.update(&markup.text.hash().to_le_bytes());
        }
        for loaded in self.libraries.all.iter().filter(|loaded| !loaded.is_class_library) {
            hasher.update(format!("{} {:?}", loaded.library.name, loaded.library.version()).as_bytes());
        }
        for project in &self.set.projects {
            let references = project.references.iter().map(|reference| reference.path.name());
            project
                .defines
                .iter()
                .map(String::as_str)
                .chain(references)
                .for_each(|text| hasher.update(text.as_bytes()));
        }
        *self.fingerprint.get_or_init(|| hasher.digest())
    }
}

/// It shares with `previous` whatever still holds.
fn model_of(
    assemblies: Vec<Assembly>,
    documents: Vec<Document>,
    previous: Option<&Snapshot>,
    budget: &Arc<Budget>,
) -> (Model, Bindings) {
    let edited = match previous {
        Some(previous) => {
            let edited = previous.model.edited(&assemblies, documents);
            edited.map(|(model, holds)| (model, previous.bindings.keeping(&holds)))
        }
        None => Err(documents),
    };
    edited.unwrap_or_else(|documents| {
        let model = Model::new(assemblies, documents);
        let bindings = Bindings::new(&model, budget.clone());
        (model, bindings)
    })
}

/// The projects, then the libraries.
fn assemblies(set: &ProjectSet, libraries: &LibrarySet) -> Vec<Assembly> {
    let build = |(index, visible): (usize, Vec<(usize, &[String])>)| {
        let project = &set.projects[index];
        let (mut sees, mut extern_aliases) = (vec![false; set.projects.len() + libraries.all.len()], Vec::new());
        sees[index] = true;
        libraries.visible[index].iter().for_each(|library| sees[set.projects.len() + library] = true);
        for (other, aliases) in visible {
            sees[other] = aliases.is_empty() || aliases.iter().any(|alias| alias == "global");
            extern_aliases.extend(aliases.iter().map(|alias| (Name::new(alias), AssemblyId::new(other))));
        }
        let friends = project.friends.iter().map(|friend| Name::new(friend)).collect();
        let (name, language_version) = (Name::new(&project.assembly_name), project.language_version);
        let mut compile_order = Vec::new();
        if project.has_ordered_sources() {
            compile_order.extend(project.sources.iter().map(|file| file.path.clone()));
        }
        Assembly { name, language_version, sees, extern_aliases, friends, compile_order, ..Assembly::default() }
    };
    let libraries = libraries.all.iter().map(|loaded| &loaded.library).map(|library| Assembly {
        name: library.name,
        friends: library.friends.clone(),
        library: Some(library.clone()),
        ..Assembly::default()
    });
    set.visibility().into_iter().enumerate().map(build).chain(libraries).collect()
}
