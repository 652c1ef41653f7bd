//! What `check` asks of a host that may run the real compiler, and what it hears back.

use std::fmt;

use crate::lang;
pub use crate::model::Severity;

/// Gives one outcome for each of the request's projects, or one for a snippet that has none.
pub type Compile = Box<dyn FnMut(&Request) -> Vec<Compiled> + Send>;

pub type Compiled = Result<Vec<Diagnostic>, Failure>;

/// Runs the source generators of the request's projects. Gives one outcome for each.
pub type Generate = Box<dyn FnMut(&Request) -> Vec<Result<Vec<GeneratedFile>, Failure>> + Send>;

/// Gives the C# that a decompiler makes of one type, or a clause that says why there is none.
pub type Decompile = Box<dyn Fn(&CompiledType) -> Result<String, String> + Send>;

pub struct CompiledType {
    /// An absolute path.
    pub assembly: String,
    /// Of an outermost type, as metadata has it: ``System.Collections.Generic.List`1``.
    pub name: String,
    /// Where the assemblies lie that it may reference.
    pub reference_folders: Vec<String>,
}

/// Runs `dotnet format` on copies. Gives the new bytes of each of the request's files.
pub type Format = Box<dyn Fn(&FormatRequest) -> Result<Vec<Vec<u8>>, Failure> + Send + Sync>;

pub struct FormatRequest {
    /// Of one project. Each of `files` is among its staged sources.
    pub build: Request,
    pub files: Vec<String>,
    pub fixers: Fixers,
    /// If there are any, only these diagnostics are fixed, however mild they are.
    pub ids: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fixers {
    Whitespace,
    Style,
    Analyzers,
    All,
}

pub struct GeneratedFile {
    /// `{assembly}/{generator's type}/{name}`
    pub name: String,
    pub bytes: Vec<u8>,
}

/// All paths are absolute.
#[derive(Clone)]
pub struct Request {
    /// The solution's.
    pub folder: String,
    /// Global MSBuild properties.
    pub properties: Vec<(String, String)>,
    pub projects: Vec<Project>,
    /// Compiled against the one project, instead of it. With no project, it stands alone.
    pub snippet: Option<Snippet>,
    pub wants_info: bool,
    /// Of every project of the solution, as are the next two.
    pub project_folders: Vec<String>,
    /// Project files and their imports.
    pub build_files: Vec<String>,
    /// A hash of the paths of the source files.
    pub sources: u64,
    pub staged: Vec<StagedSource>,
}

#[derive(Clone)]
pub struct Project {
    pub path: String,
    /// `None` if it has only one.
    pub framework: Option<String>,
}

/// A file that the transaction changes. The compiler gets this instead of what is on disk.
#[derive(Clone)]
pub struct StagedSource {
    pub path: String,
    /// `None` if it is deleted.
    pub bytes: Option<std::sync::Arc<[u8]>>,
    /// For a new file, the projects that take it.
    pub joins: Vec<Join>,
}

#[derive(Clone)]
pub struct Join {
    pub project: String,
    /// The files that must be compiled after the new one.
    pub later: Vec<String>,
}

#[derive(Clone)]
pub struct Snippet {
    pub text: String,
    /// For C#, the project's global usings.
    pub usings: String,
    pub has_statements: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    File(String),
    /// The name of a file that the build made.
    Generated(String),
    Snippet,
    Project,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub origin: Origin,
    pub line: u32,
    pub column: u32,
    pub severity: Severity,
    pub id: String,
    pub message: String,
}

/// Why the compiler has no verdict on a project.
#[derive(Clone, Debug)]
pub enum Failure {
    NoSdk,
    TimedOut,
    Restore(String),
    /// MSBuild cannot say how it is compiled.
    Project(String),
    /// The name of a project that it references, and the first error there.
    Reference {
        project: String,
        error: Diagnostic,
    },
    /// The name of a project that it references.
    OtherLanguage(String),
    Broken(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::NoSdk => write!(f, "no .NET SDK is in DOTNET_ROOT or on PATH, or --no-sdk is given"),
            Failure::TimedOut => write!(f, "the compiler timed out; check less at once, or raise --timeout"),
            Failure::Restore(message) => write!(f, "the restore failed: {message}"),
            Failure::Project(message) => write!(f, "MSBuild failed: {message}"),
            Failure::Reference { project, error } => {
                write!(f, "it references {project}, which does not compile: {}: {}", error.id, error.message)
            }
            Failure::OtherLanguage(project) => {
                write!(f, "it references {project}, which is not in {}", lang::names())
            }
            Failure::Broken(message) => write!(f, "the compiler failed: {message}"),
        }
    }
}
