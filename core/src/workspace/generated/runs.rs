//! What the real generators made when the host last ran them, which it does only under `--trust`.

use std::collections::VecDeque;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex};

use xxhash_rust::xxh3::Xxh3;

use super::GeneratorCode;
use super::freshness::Comparer;
use super::record::OutputFile;
use crate::base::decode::decode;
use crate::base::{FilePath, HashMap, SourceText, lock};
use crate::lang::csharp;
use crate::metadata::shape::TypeShapes;
use crate::model::index::Document;
use crate::model::summary::Summary;
use crate::project::Project;
use crate::workspace::Snapshot;

/// A commit goes through the states of its transaction again, and must find in each what was generated for it.
const RUNS_KEPT: usize = 64;

/// A project's file, and one of its frameworks.
type Compilation = (FilePath, Option<String>);

/// The latest first.
#[derive(Default)]
pub struct Runs(Mutex<HashMap<Compilation, VecDeque<Arc<Run>>>>);

pub(super) struct Run {
    /// See [`inputs_of`].
    pub inputs: u64,
    /// The error is why the generators did not run.
    pub files: Result<Vec<(OutputFile, Arc<Summary>)>, String>,
    /// The types that someone had written, by their names alone.
    pub authored_types: Arc<TypeShapes>,
}

/// A file that a generator made.
pub struct MadeFile {
    /// `{assembly}/{generator's type}/{name}`
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Runs {
    pub(super) fn of(&self, project: &Project) -> Vec<Arc<Run>> {
        lock(&self.0).get(&(project.path.clone(), project.framework.clone())).into_iter().flatten().cloned().collect()
    }

    /// Keeps the outcome for one of the projects that `snapshot` wants run.
    pub fn add(&self, snapshot: &Snapshot, at: usize, outcome: Result<Vec<MadeFile>, String>) {
        let project = &snapshot.set.projects[at];
        let (Some(inputs), Some(setup)) = (snapshot.generated.of(at).wanted_run, &project.generators) else { return };
        let earlier = self.of(project);
        let earlier = earlier.iter().find_map(|run| run.files.as_ref().ok());
        let earlier: HashMap<_, _> =
            earlier.into_iter().flatten().map(|(file, summary)| (&file.path, summary)).collect();
        let summarize = |made: MadeFile| {
            let file = OutputFile::named(&made.name, &setup.intermediate_folder).filter(OutputFile::is_wanted)?;
            let text = decode(made.bytes, None).ok()?.text;
            let summary = match earlier.get(&file.path) {
                Some(&same) if same.text.as_str() == text => same.clone(),
                _ => csharp::summarize(SourceText::new(text).into(), &project.defines).into(),
            };
            Some((file, summary))
        };
        let files = outcome.map(|made| made.into_iter().filter_map(summarize).collect());
        let authored = snapshot.model.documents.iter().filter(|it| it.assembly.index() == at && !it.is_generated);
        let names = authored.flat_map(|it| &it.summary.types).map(|ty| ty.decl.name.to_string());
        let authored_types = Arc::new(names.map(|name| (name, Vec::new())).collect());

        let mut all = lock(&self.0);
        let runs = all.entry((project.path.clone(), project.framework.clone())).or_default();
        runs.push_front(Run { inputs, files, authored_types }.into());
        runs.truncate(RUNS_KEPT);
    }
}

/// A hash of all that a project's generators can read. `documents` go by project.
pub(super) fn inputs_of(comparer: &Comparer, documents: &[Vec<&Document>], at: usize) -> u64 {
    let own = &comparer.materials.projects[at];
    let mut hasher = Xxh3::new();
    let mut projects = vec![at];
    projects.extend(&own.analyzer_projects);
    for project in projects.clone() {
        projects.extend(comparer.visible(project));
    }
    for project in projects {
        comparer.parts.set.projects[project].defines.hash(&mut hasher);
        for document in documents[project].iter().filter(|document| !document.is_generated) {
            (&document.path, document.summary.text.hash()).hash(&mut hasher);
        }
    }
    // A load shares the assemblies whose bytes have not changed, so their addresses tell them apart.
    for generator in &own.custom {
        if let GeneratorCode::Assembly(assembly) = &generator.code {
            Arc::as_ptr(assembly).hash(&mut hasher);
        }
    }
    own.other_inputs.hash(&mut hasher);
    own.models.iter().for_each(|model| model.text.hash().hash(&mut hasher));
    hasher.finish()
}
