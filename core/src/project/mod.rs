//! Solutions and projects, evaluated without running anything. No other module has heard of MSBuild.

mod compilations;
mod csproj;
mod discover;
mod file_based;
mod files;
mod framework;
mod gaps;
mod generated;
mod glob;
mod global_json;
mod libraries;
mod loader;
mod loose;
mod markup;
mod msbuild;
mod nuget_config;
mod options;
mod other_kinds;
mod restore_command;
mod retarget;
mod search;
mod set;
mod solution;
mod visual_basic;
mod xml;

pub use discover::{Discovery, Target, is_never_source};
pub use files::{FileCache, Files};
pub use framework::{Version, nearest as nearest_framework};
pub use generated::{GeneratorSetup, PackageAnalyzers, RestoredAnalyzers, is_boilerplate};
pub use global_json::choose_sdk;
pub use libraries::{AssemblyFile, Dependencies, DependencyFinder, packs, releases};
pub use loader::{Evaluations, ProjectLoader};
pub use markup::MarkupFinder;
pub use nuget_config::{PackageFolder, package_folder};
pub use options::CompilerOptions;
pub use restore_command::restore_advice;
pub use search::Search;
pub use set::ProjectSet;

use serde::Serialize;

use crate::base::FilePath;
use crate::vfs::Found;

/// What the user chose about how projects are evaluated.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub framework: Option<String>,
    /// Global properties, `Configuration` among them.
    pub properties: Vec<(String, String)>,
    /// `windows`, `macos` or `linux`.
    pub os: String,
    /// An installed .NET, if there is one that we may use.
    pub dotnet_root: Option<FilePath>,
    /// NuGet's global packages folder, likewise.
    pub package_cache: Option<FilePath>,
    /// The reference assemblies of .NET Framework, with a folder such as `v4.8` for each version.
    pub framework_assemblies: Option<FilePath>,
    /// Where the SDK restores file-based apps.
    pub app_artifacts: Option<FilePath>,
    /// Further installations, for a `global.json` that the first does not satisfy.
    pub other_dotnet_roots: Vec<FilePath>,
    /// Whether `sdk.paths` in a `global.json` may name an installation.
    pub follows_global_json: bool,
    /// Whether a `nuget.config` may name another package folder.
    pub follows_nuget_config: bool,
    /// The SDK in `dotnet_root` that a build would use. It is chosen once the workspace is found.
    pub sdk_version: Option<String>,
}

impl Settings {
    pub fn configuration(&self) -> &str {
        self.properties.iter().rfind(|(name, _)| name.eq_ignore_ascii_case("Configuration")).map_or("Debug", |it| &it.1)
    }

    /// Sets a global property.
    pub fn set(&mut self, name: &str, value: &str) {
        // As a global property it would force the framework on projects that do not have it.
        if name.eq_ignore_ascii_case("TargetFramework") {
            self.framework = Some(value.to_owned());
        } else {
            self.properties.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
            self.properties.push((name.to_owned(), value.to_owned()));
        }
    }
}

/// One compilation: a project under one of its frameworks.
#[derive(Clone, Debug)]
pub struct Project {
    pub name: String,
    /// The project file, the `.asmdef`, or the folder of loose sources.
    pub path: FilePath,
    pub assembly_name: String,
    pub framework: Option<String>,
    /// Whether that is the framework under which the project is listed.
    pub is_main: bool,
    /// For a [retargeted](retarget) copy, the index of the compilation that is really built.
    pub original: Option<usize>,
    /// Pairs of indices: a compilation that its references lead to, and the one that it sees instead.
    substitutes: Vec<(usize, usize)>,
    pub frameworks: Vec<String>,
    /// Whether it names them in `TargetFrameworks`, even if there is one.
    pub is_multi_targeted: bool,
    /// Those that its `Configurations` property names.
    pub configurations: Vec<String>,
    pub defines: Vec<String>,
    /// For Visual Basic, the compiler's options that change what a file declares or names.
    file_options: Vec<String>,
    pub options: CompilerOptions,
    /// The major version of C#.
    pub language_version: u8,
    /// For F#: as before version 8, too little indentation is only a warning.
    pub has_loose_layout: bool,
    pub sources: Vec<Found>,
    /// What Razor compiles into it, and the XAML and Web Forms under its folder.
    pub markup: Vec<Found>,
    /// Further sources, which an earlier build left. Sorted by path.
    pub generated: Vec<Found>,
    /// What adds code to it during a build. `None` if it has no project file.
    pub generators: Option<std::sync::Arc<GeneratorSetup>>,
    /// Where its markup lies.
    folder: Option<Found>,
    pub references: Vec<ProjectReference>,
    /// Whether the references of referenced projects are visible too.
    pub sees_transitively: bool,
    pub packages: Vec<Package>,
    /// Whether it names a rule set or a global analyzer configuration, which we do not read.
    has_rule_set: bool,
    /// Whether the SDK's analyzers run in its builds.
    has_sdk_analyzers: bool,
    /// Whether a restore may have seen other packages than we do: a target adds some, or an import is missing.
    has_unseen_packages: bool,
    /// Whether it lists its packages in the old way.
    has_packages_config: bool,
    /// Where a restore would have recorded them.
    assets_file: Option<FilePath>,
    /// What its project file names, apart from packages and projects.
    assemblies: Dependencies,
    /// The directives after `global using`: `System`, `static System.Math` or `Id = System.Guid`.
    pub usings: Vec<String>,
    /// Assemblies that may see its internals.
    pub friends: Vec<String>,
    /// False if its solution leaves it out of every build.
    pub is_built: bool,
    /// What its evaluation read.
    pub build_files: Vec<FilePath>,
    /// What its evaluation met.
    pub problems: Vec<Problem>,
}

/// The extensions of the project files that are evaluated. Others are skipped. A file-based app is its own.
const READ_PROJECTS: &[&str] = &["csproj", "fsproj", "vbproj", "cs"];

/// The start of a package's name, and the framework that it shows.
const TEST_FRAMEWORKS: [(&str, &str); 5] =
    [("xunit", "xUnit"), ("nunit", "NUnit"), ("mstest", "MSTest"), ("tunit", "TUnit"), ("expecto", "Expecto")];

impl Project {
    /// False for the stand-in that holds source files which are in no project.
    pub fn has_project_file(&self) -> bool {
        self.path.has_extension(READ_PROJECTS)
    }

    pub fn is_of_unity(&self) -> bool {
        self.defines.iter().any(|symbol| symbol.starts_with("UNITY_"))
    }

    /// Whether its project is one that the SDK makes in memory, and that MSBuild cannot be given.
    pub fn is_file_based(&self) -> bool {
        file_based::is_app(&self.path)
    }

    /// Every file that becomes one of its documents.
    pub fn files(&self) -> impl Iterator<Item = &Found> {
        self.sources.iter().chain(&self.markup).chain(&self.generated)
    }

    /// What a front end is given with each of its files.
    pub fn symbols_and_options(&self) -> Vec<String> {
        [&self.defines[..], &self.file_options].concat()
    }

    /// Whether each of its files sees only those before it, as in F#.
    pub fn has_ordered_sources(&self) -> bool {
        self.path.has_extension(&["fsproj"])
    }

    pub fn test_framework(&self) -> Option<&'static str> {
        let uses = |start| self.packages.iter().any(|package| package.name.to_ascii_lowercase().starts_with(start));
        TEST_FRAMEWORKS.into_iter().find(|&(start, _)| uses(start)).map(|(_, name)| name)
    }

    /// Whether its build may judge the compiler's warnings otherwise than its properties and `.editorconfig` say. The
    /// analyzers of these test frameworks silence some about null.
    pub fn may_change_severities(&self) -> bool {
        self.has_rule_set || matches!(self.test_framework(), Some("NUnit" | "MSTest" | "TUnit"))
    }

    pub fn has_analyzers(&self) -> bool {
        self.has_sdk_analyzers
            || self.packages.iter().any(|package| package.name.to_ascii_lowercase().contains("analyzer"))
    }

    fn new(name: &str, path: FilePath) -> Project {
        Project {
            name: name.to_owned(),
            path,
            assembly_name: name.to_owned(),
            framework: None,
            is_main: true,
            original: None,
            substitutes: Vec::new(),
            frameworks: Vec::new(),
            is_multi_targeted: false,
            is_built: true,
            build_files: Vec::new(),
            configurations: Vec::new(),
            defines: Vec::new(),
            file_options: Vec::new(),
            options: CompilerOptions { assembly_name: name.to_owned(), ..CompilerOptions::default() },
            language_version: framework::NEWEST_LANGUAGE,
            has_loose_layout: false,
            sources: Vec::new(),
            markup: Vec::new(),
            generated: Vec::new(),
            generators: None,
            folder: None,
            references: Vec::new(),
            sees_transitively: true,
            packages: Vec::new(),
            has_rule_set: false,
            has_sdk_analyzers: false,
            has_unseen_packages: false,
            has_packages_config: false,
            assets_file: None,
            assemblies: Dependencies::default(),
            usings: Vec::new(),
            friends: Vec::new(),
            problems: Vec::new(),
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
    /// What `SetTargetFramework` chooses instead of the nearest one.
    framework: Option<String>,
}

impl ProjectReference {
    fn to(path: FilePath) -> ProjectReference {
        ProjectReference { path, is_visible: true, is_private: false, aliases: Vec::new(), framework: None }
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Package {
    pub name: String,
    pub version: Option<String>,
    /// False for an analyzer or a build tool.
    #[serde(skip)]
    is_compiled_against: bool,
    /// Hidden from the projects that reference this one.
    #[serde(skip)]
    is_private: bool,
}

impl Package {
    /// Under lists of the kinds of asset to include and to exclude. Including none includes all.
    fn has_compile_assets(included: &str, excluded: &str) -> bool {
        (included.trim().is_empty() || names_compile_assets(included)) && !names_compile_assets(excluded)
    }
}

fn names_compile_assets(kinds: &str) -> bool {
    kinds.split([';', ',']).any(|kind| ["all", "compile"].iter().any(|name| kind.trim().eq_ignore_ascii_case(name)))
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
    pub remedy: &'static str,
}

impl Problem {
    /// Answers do not repeat it for each problem: they end with [`restore_advice`].
    pub const RESTORE: &str = "restore the packages";
    const SET_PROPERTY: &str = "give the property its value with --property NAME=VALUE";
    const REPAIR: &str = "repair the file; it is read again as soon as it changes";

    pub fn new(kind: ProblemKind, path: &FilePath, reason: impl Into<String>) -> Problem {
        let remedy = match kind {
            ProblemKind::Warning | ProblemKind::ProjectFailed => Problem::REPAIR,
            ProblemKind::ProjectSkipped => "none of its code is searched; use search_regex for it, if it exists",
            ProblemKind::FileSkipped => "make it readable and within the limits; until then its code is not searched",
        };
        Problem { kind, path: path.clone(), reason: reason.into(), remedy }
    }

    pub fn with_remedy(self, remedy: &'static str) -> Problem {
        Problem { remedy, ..self }
    }
}
