//! MSBuild's evaluation phase: properties and imports, then items. Targets never run.

mod condition;
mod expand;
mod file_functions;
mod friends;
mod functions;
mod imports;
mod item;
mod item_functions;
mod items;
mod packages;
mod properties;
mod string_methods;
mod targets;
mod toolset;
pub mod usual_imports;

use std::sync::Arc;

pub use expand::escape;
pub use imports::{evaluate, matching_files};
pub use item::Item;
pub use items::Items;

use self::packages::Origin;
use self::properties::Properties;
use super::xml::Element;
use super::{Problem, ProblemKind, Settings};
use crate::base::{FilePath, HashMap};
use crate::vfs::{Found, Pending};

/// How far back a warning is compared with others. A package that is absent is met once for each of its files.
const RECENT_PROBLEMS: usize = 64;

/// Why evaluation did not finish.
pub enum Stop {
    Pending,
    Failed(String),
}

impl From<Pending> for Stop {
    fn from(_: Pending) -> Stop {
        Stop::Pending
    }
}

/// An `ItemGroup` or `ItemDefinitionGroup`, with the file that holds it.
type Group = (Arc<Element>, FilePath);

/// A project after the property pass.
pub struct Evaluated {
    /// The path that MSBuild knows it by. For a file-based app, no such file exists.
    project: FilePath,
    /// The file that was opened.
    project_file: FilePath,
    os: String,
    package_cache: Option<FilePath>,
    properties: Properties,
    groups: Vec<Group>,
    /// Of the imports that are not the repository's own.
    origins: HashMap<FilePath, Origin>,
    /// Sources that exist, and that a target would add.
    pub added_by_targets: Vec<Found>,
    /// The build files with a target that may add sources which we do not have before it runs.
    pub generating_files: Vec<FilePath>,
    /// Whether a restore may have seen other package references than we do.
    pub has_unseen_packages: bool,
    problems: Vec<Problem>,
    expanded_bytes: usize,
}

impl Evaluated {
    fn new(project: &FilePath, settings: &Settings) -> Evaluated {
        Evaluated {
            project: project.clone(),
            project_file: project.clone(),
            os: settings.os.clone(),
            package_cache: settings.package_cache.clone(),
            properties: Properties::default(),
            groups: Vec::new(),
            origins: HashMap::default(),
            added_by_targets: Vec::new(),
            generating_files: Vec::new(),
            has_unseen_packages: false,
            problems: Vec::new(),
            expanded_bytes: 0,
        }
    }

    fn origin_of(&self, file: &FilePath) -> Origin {
        self.origins.get(file).copied().unwrap_or(Origin::Own)
    }

    /// Where a restore records the project's packages.
    pub fn assets_file(&self) -> FilePath {
        let folder = self.project.folder();
        match (&*self.property("ProjectAssetsFile"), &*self.property("MSBuildProjectExtensionsPath")) {
            ("", "") => folder.join("obj/project.assets.json"),
            ("", extensions) => folder.join(extensions).child("project.assets.json"),
            (chosen, _) => folder.join(chosen),
        }
    }

    pub fn property(&self, name: &str) -> String {
        expand::known_part(&expand::unescape(self.properties.get(name))).trim().to_owned()
    }

    pub fn is_true(&self, name: &str) -> bool {
        condition::truth(&self.property(name)) == Some(true)
    }

    /// A property that decides what is compiled, so that a gap in its value deserves a warning.
    pub fn consume(&mut self, name: &str) -> String {
        if let Some(expression) = expand::unknown_part(self.properties.get(name)).map(expand::unescape) {
            let reason = format!("{name} depends on $({expression}), which is not evaluated");
            self.warn(&self.project_file.clone(), reason, Problem::SET_PROPERTY);
        }
        self.property(name)
    }

    pub fn uses_sdk(&self) -> bool {
        self.is_true("UsingMicrosoftNETSdk")
    }

    pub fn warn(&mut self, file: &FilePath, reason: String, remedy: &'static str) {
        // Our stand-ins are no files that a user could open.
        let file = if toolset::holds(file) { &self.project_file } else { file };
        let problem = Problem::new(ProblemKind::Warning, file, reason).with_remedy(remedy);
        if !self.problems.iter().rev().take(RECENT_PROBLEMS).any(|known| *known == problem) {
            self.problems.push(problem);
        }
    }

    pub fn take_problems(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.problems)
    }
}
