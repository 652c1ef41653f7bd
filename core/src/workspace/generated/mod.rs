//! The code that a build adds to a project, had without running that build. `docs/generated.md` tells it for users.
//!
//! There are two sources. Our models (`lang/csharp/generators`) follow every edit, but cover only the common
//! generators. The last build's PDB has the output of them all, but only as it was then. So each file of that output is
//! used while its project is unchanged. After a change, a model takes over where there is one; the other files stay
//! until the code contradicts them, and the project has a gap. Under `--trust` the host then runs the real generators.

mod assemble;
mod contradiction;
mod freshness;
mod implied;
mod materials;
mod record;
mod reshaped;
mod runs;

use std::sync::Arc;

pub(super) use assemble::snapshot_with;
pub use freshness::SavedForm;
pub(super) use materials::{MaterialLoader, Materials};
pub use runs::{MadeFile, Runs};

use super::Snapshot;
use crate::base::{FilePath, HashMap, SourceText};
use crate::metadata::generator::GeneratorAssembly;

#[derive(Clone)]
pub struct Generated {
    pub(super) materials: Arc<Materials>,
    /// By project.
    projects: Vec<Generation>,
    makers: HashMap<FilePath, Maker>,
    /// The snapshot in which outdated files were found to be contradicted. The next edit starts from it again.
    trial: Option<Arc<Snapshot>>,
}

/// What made a generated document.
#[derive(Clone)]
pub enum Maker {
    /// One of our models, from a file that is not C#.
    Model {
        input: FilePath,
        text: Arc<SourceText>,
        /// For each line of the document, the line of the input that it comes from.
        lines: Arc<[u32]>,
    },
    /// A source generator that we have a model of, by the name of its assembly.
    Known(String),
    /// Any other source generator, likewise.
    Custom(String),
}

/// One project's generators.
#[derive(Clone, Default)]
pub struct Generation {
    /// Those that we have no model of.
    pub custom: Vec<CustomGenerator>,
    /// `None` if nothing depends on it.
    pub output: Option<Output>,
    /// Something else may add types: a target, an input that cannot be read, or a package that we cannot look into.
    has_unseen: bool,
    has_unrestored: bool,
    /// The hash of its generators' inputs, if running them on those would tell us something.
    wanted_run: Option<u64>,
}

#[derive(Clone)]
pub struct CustomGenerator {
    /// Of its assembly.
    pub name: String,
    pub code: GeneratorCode,
}

#[derive(Clone)]
pub enum GeneratorCode {
    Assembly(Arc<GeneratorAssembly>),
    Project(usize),
    /// Only its output shows that it exists.
    Unknown,
}

/// How what a project's last build generated stands to the project as it is.
#[derive(Clone, PartialEq, Eq)]
pub enum Output {
    Fresh,
    /// With the first difference.
    Stale(String),
    /// With why there is none.
    Absent(String),
}

impl Generated {
    /// `None` for a document that someone wrote, and for what a build's targets left on disk.
    pub fn maker(&self, path: &FilePath) -> Option<&Maker> {
        self.makers.get(path)
    }

    /// Whether the document is a source generator's output, which the next build makes anew from the code.
    pub fn is_made_from_code(&self, path: &FilePath) -> bool {
        matches!(self.maker(path), Some(Maker::Known(_) | Maker::Custom(_)))
    }

    pub fn of(&self, project: usize) -> &Generation {
        &self.projects[project]
    }

    pub fn is_fresh(&self, project: usize) -> bool {
        self.of(project).output == Some(Output::Fresh)
    }

    pub fn may_lack_types(&self, project: usize) -> bool {
        let generation = self.of(project);
        (generation.has_unseen || !generation.custom.is_empty()) && !self.is_fresh(project)
    }

    pub fn may_lack_members(&self, project: usize) -> bool {
        self.may_lack_types(project) || self.of(project).has_unrestored && !self.is_fresh(project)
    }

    /// The projects in which an edit, or one in a project that they see, may change what counts as generated.
    pub(super) fn watching_sources(&self) -> impl Iterator<Item = usize> {
        let watches = |&project: &usize| {
            let generation = self.of(project);
            !generation.custom.is_empty()
                || generation.output.as_ref().is_some_and(|it| !matches!(it, Output::Absent(_)))
        };
        let with_generators =
            |project: usize| self.materials.projects[project].analyzer_projects.iter().copied().chain([project]);
        (0..self.projects.len()).filter(watches).flat_map(with_generators)
    }

    /// The projects whose generators are worth running.
    pub fn wanting_run(&self) -> Vec<usize> {
        (0..self.projects.len()).filter(|&project| self.of(project).wanted_run.is_some()).collect()
    }

    /// The projects with a source generator whose present output we do not have.
    pub fn outdated(&self) -> impl Iterator<Item = usize> {
        (0..self.projects.len()).filter(|&project| !self.of(project).custom.is_empty() && !self.is_fresh(project))
    }
}
