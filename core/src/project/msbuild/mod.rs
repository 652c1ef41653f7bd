//! MSBuild's evaluation phase: properties and imports, then items. Targets never run.

mod condition;
mod expand;
mod friends;
mod functions;
mod imports;
mod items;
mod properties;
mod string_methods;
mod toolset;

use std::sync::Arc;

pub use imports::evaluate;
pub use items::{Item, Items};

use self::properties::Properties;
use super::xml::Element;
use super::{Problem, ProblemKind};
use crate::base::FilePath;
use crate::vfs::Pending;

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
    project: FilePath,
    os: String,
    properties: Properties,
    groups: Vec<Group>,
    problems: Vec<Problem>,
    expanded_bytes: usize,
}

impl Evaluated {
    pub fn property(&self, name: &str) -> String {
        expand::known_part(&expand::unescape(self.properties.get(name))).trim().to_owned()
    }

    pub fn is_true(&self, name: &str) -> bool {
        self.property(name).eq_ignore_ascii_case("true")
    }

    /// A property that decides what is compiled, so that a gap in its value deserves a warning.
    pub fn consume(&mut self, name: &str) -> String {
        if let Some(expression) = expand::unknown_part(self.properties.get(name)) {
            let reason = format!("{name} depends on $({expression}), which is not evaluated");
            self.warn(&self.project.clone(), reason, Problem::SET_PROPERTY);
        }
        self.property(name)
    }

    pub fn uses_sdk(&self) -> bool {
        self.is_true("UsingMicrosoftNETSdk")
    }

    pub fn warn(&mut self, file: &FilePath, reason: String, remedy: &'static str) {
        self.problems.push(Problem::new(ProblemKind::Warning, file, reason).with_remedy(remedy));
    }

    pub fn take_problems(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.problems)
    }
}
