//! How much of a solution was loaded, and so how far its answers can be trusted.

use std::collections::BTreeSet;

use super::{declared_types, distinct_types};
use crate::base::{FilePath, HashSet};
use crate::model::index::{AssemblyId, Document};
use crate::project::{Problem, ProblemKind};
use crate::vfs::MARKUP_EXTENSIONS;
use crate::workspace::Snapshot;

pub struct Health<'a> {
    /// Under any of its frameworks, with those of the projects that it references.
    pub missing_packages: Vec<String>,
    /// All but the missing packages.
    pub problems: Vec<&'a Problem>,
}

pub enum Verdict {
    Complete,
    Warnings,
    TypesMissing,
    CodeMissing,
}

impl Health<'_> {
    pub fn verdict(&self) -> Verdict {
        if self.problems.iter().any(|problem| problem.kind != ProblemKind::Warning) {
            Verdict::CodeMissing
        } else if !self.missing_packages.is_empty() {
            Verdict::TypesMissing
        } else if !self.problems.is_empty() {
            Verdict::Warnings
        } else {
            Verdict::Complete
        }
    }
}

pub fn of_project(snapshot: &Snapshot, id: AssemblyId) -> Health<'_> {
    let project = snapshot.project(id);
    let sources: HashSet<&FilePath> = project.sources.iter().map(|file| &file.path).collect();
    let is_its = |problem: &&Problem| project.problems.contains(problem) || sources.contains(&problem.path);
    let frameworks = snapshot.model.index.frameworks_of(id);
    let missing = BTreeSet::from_iter(frameworks.flat_map(|it| &snapshot.libraries.missing_packages[it.index()]));
    Health {
        missing_packages: missing.into_iter().cloned().collect(),
        problems: snapshot.set.problems.iter().filter(is_its).collect(),
    }
}

/// The problems that belong to no loaded project, if there are any.
pub fn of_solution(snapshot: &Snapshot) -> Option<Health<'_>> {
    let claimed: HashSet<&Problem> = snapshot.project_ids().flat_map(|id| of_project(snapshot, id).problems).collect();
    let is_unclaimed = |problem: &&Problem| !claimed.contains(problem) && problem.remedy != Problem::RESTORE;
    let problems: Vec<&Problem> = snapshot.set.problems.iter().filter(is_unclaimed).collect();
    if problems.is_empty() { None } else { Some(Health { missing_packages: Vec::new(), problems }) }
}

/// Of what someone wrote.
pub struct ProjectSize {
    pub files: usize,
    pub types: usize,
    pub members: usize,
}

pub fn project_size(snapshot: &Snapshot, id: AssemblyId) -> ProjectSize {
    let model = &snapshot.model;
    let types = declared_types(model).filter(|&ty| model.index.ty(ty).assembly == id).count();
    let mut size = ProjectSize { files: 0, types, members: 0 };
    for document in model.documents.iter().filter(|document| document.assembly == id && !document.is_generated) {
        size.files += 1;
        size.members += document.summary.types.iter().map(|ty| ty.members.len()).sum::<usize>();
    }
    size
}

/// Of what someone wrote. A file that several projects compile counts once.
pub struct SolutionSize {
    pub projects: usize,
    pub files: usize,
    pub types: usize,
}

pub fn solution_size(snapshot: &Snapshot) -> SolutionSize {
    let model = &snapshot.model;
    let is_listed = |document: &Document| !document.is_generated && model.index.is_main(document.assembly);
    let documents = Vec::from_iter(model.documents.iter());
    let files = documents.chunk_by(|a, b| a.path == b.path).filter(|copies| copies.iter().copied().any(is_listed));
    SolutionSize {
        projects: snapshot.set.main_projects().len(),
        files: files.count(),
        types: distinct_types(model, declared_types(model)).len(),
    }
}

/// What one project is compiled from.
#[derive(Clone, Default)]
pub struct Inputs<'a> {
    /// Its `Compile` items, without build output.
    pub files: Vec<&'a FilePath>,
    pub markup: Vec<&'a FilePath>,
    /// Only what its project file names.
    pub build_output: Vec<&'a FilePath>,
    /// The projects that it sees, directly or through others.
    pub visible: Vec<AssemblyId>,
}

/// By compilation.
pub fn inputs(snapshot: &Snapshot) -> Vec<Inputs<'_>> {
    let mut all = vec![Inputs::default(); snapshot.set.projects.len()];
    for document in snapshot.model.documents.iter() {
        let inputs = &mut all[document.assembly.index()];
        if !document.is_generated {
            let is_markup = document.path.has_extension(MARKUP_EXTENSIONS);
            let list = if is_markup { &mut inputs.markup } else { &mut inputs.files };
            list.push(&document.path);
        } else if snapshot.project(document.assembly).sources.iter().any(|file| file.path == document.path) {
            inputs.build_output.push(&document.path);
        }
    }
    for (inputs, visible) in all.iter_mut().zip(snapshot.set.visibility()) {
        inputs.visible = visible.iter().map(|(other, _)| AssemblyId::new(snapshot.set.main_of(*other))).collect();
    }
    all
}
