//! Solutions and projects, evaluated without running anything. No other module has heard of MSBuild.

mod csproj;
mod discover;
mod files;
mod framework;
mod glob;
mod global_json;
mod loader;
mod loose;
mod msbuild;
mod solution;
mod xml;

pub use discover::{Discovery, Target};
pub use files::{FileCache, Files};
pub use loader::{ProjectLoader, ProjectSet};

use serde::Serialize;

use crate::base::FilePath;
use crate::vfs::Found;

/// What the user chose about how projects are evaluated.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub framework: Option<String>,
    /// Global properties, `Configuration` among them.
    pub properties: Vec<(String, String)>,
    /// `windows`, `macos` or `linux`.
    pub os: String,
    /// An installed .NET, if there is one that we may use.
    pub dotnet_root: Option<FilePath>,
}

/// One compilation.
#[derive(Clone, Debug)]
pub struct Project {
    pub name: String,
    /// The project file, the `.asmdef`, or the folder of loose sources.
    pub path: FilePath,
    pub assembly_name: String,
    /// The one it is analysed under.
    pub framework: Option<String>,
    pub frameworks: Vec<String>,
    pub defines: Vec<String>,
    pub sources: Vec<Found>,
    pub references: Vec<ProjectReference>,
    /// Whether the references of referenced projects are visible too.
    pub sees_transitively: bool,
    pub packages: Vec<Package>,
    /// The directives after `global using`: `System`, `static System.Math` or `Id = System.Guid`.
    pub usings: Vec<String>,
    /// Assemblies that may see its internals.
    pub friends: Vec<String>,
}

impl Project {
    fn new(name: &str, path: FilePath) -> Project {
        Project {
            name: name.to_owned(),
            path,
            assembly_name: name.to_owned(),
            framework: None,
            frameworks: Vec::new(),
            defines: Vec::new(),
            sources: Vec::new(),
            references: Vec::new(),
            sees_transitively: true,
            packages: Vec::new(),
            usings: Vec::new(),
            friends: Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct ProjectReference {
    pub path: FilePath,
    /// False for an analyzer or a build-order dependency: it is loaded, but its types are not visible.
    pub is_visible: bool,
    /// Hidden from the projects that reference this one.
    pub is_private: bool,
    /// Names for `extern alias`. Without `global` among them, its types are reached only that way.
    pub aliases: Vec<String>,
}

impl ProjectReference {
    fn to(path: FilePath) -> ProjectReference {
        ProjectReference { path, is_visible: true, is_private: false, aliases: Vec::new() }
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Package {
    pub name: String,
    pub version: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum ProblemKind {
    /// Loading went on without something that may not matter.
    Warning,
    /// A project that is named but absent, or in a language that we do not read.
    ProjectSkipped,
    /// A C# project that is there but could not be evaluated.
    ProjectFailed,
    /// A source file or a folder that is not indexed.
    FileSkipped,
}

/// Something that kept loading from being complete.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub kind: ProblemKind,
    pub path: FilePath,
    pub reason: String,
}

impl Problem {
    pub fn new(kind: ProblemKind, path: &FilePath, reason: impl Into<String>) -> Problem {
        Problem { kind, path: path.clone(), reason: reason.into() }
    }
}
