//! From a solution to a server that has loaded it.

use std::fs;
use std::path::{Path, PathBuf};

use sharpscope_core::Error;
use sharpscope_core::compiler::Failure;
use sharpscope_core::language_server::Solution;

use super::client::Client;
use super::connection::{Connection, unavailable};
use super::program::Program;
use crate::compiler::guard::Guard;
use crate::compiler::{Compiler, Deadline, Prepared, escaped, inputs, use_dotnet};
use crate::engine::Limit;

/// The property that names a file for MSBuild to import before each project.
const EARLY_IMPORT: &str = "CustomAfterDirectoryBuildProps";

pub struct Launcher {
    pub program: Program,
    /// The folder of an installed .NET.
    pub dotnet_root: Option<PathBuf>,
    /// Not the one of `check`, so that neither waits for the other.
    pub compiler: Compiler,
}

pub struct Loaded {
    pub client: Client,
    /// By project, why it was not offered to the server.
    failures: Vec<Option<Failure>>,
    /// Of what the server read once, and would not read again in time.
    fingerprint: u64,
}

pub fn no_sdk() -> Error {
    unavailable(
        format!("fsautocomplete cannot start: {}", Failure::NoSdk),
        "install a .NET SDK, and set DOTNET_ROOT or PATH",
    )
}

/// The server would load the first of a project's frameworks.
fn choose_frameworks(solution: &Solution, properties: &mut [(String, String)], file: &Path) -> std::io::Result<()> {
    let Some((_, import)) = properties.iter_mut().find(|(name, _)| name == EARLY_IMPORT) else { return Ok(()) };
    let choices = String::from_iter(solution.build.projects.iter().filter_map(|project| {
        let (path, framework) =
            (escaped(&std::path::absolute(&project.path).ok()?.to_string_lossy()), project.framework.as_ref()?);
        let condition = format!("'$(MSBuildProjectFullPath)' == '{path}'");
        Some(format!("<TargetFramework Condition=\"{condition}\">{}</TargetFramework>", escaped(framework)))
    }));
    let earlier = escaped(&std::mem::replace(import, file.to_string_lossy().into_owned()));
    fs::write(
        file,
        format!("<Project><Import Project=\"{earlier}\" /><PropertyGroup>{choices}</PropertyGroup></Project>"),
    )
}

impl Launcher {
    /// Keeps the `earlier` server if all that it read is as it was. `warms_up` has it check every project, so that no
    /// later question has to wait for that.
    pub fn load(
        &self,
        solution: &Solution,
        earlier: Option<Loaded>,
        warms_up: bool,
        limit: &Limit,
    ) -> Result<Loaded, Error> {
        let (build, deadline) = (&solution.build, Deadline::within(limit));
        let cannot_start =
            |cause: String| unavailable(format!("fsautocomplete cannot start: {cause}"), "mend that, and call again");
        let prepared = self.compiler.prepare(build, &solution.compiled_references, limit);
        let Prepared { failures, mut properties, assemblies } = prepared.map_err(|it| cannot_start(it.to_string()))?;
        let sound = build.projects.iter().zip(&failures).filter(|(_, failure)| failure.is_none());
        let projects = Vec::from_iter(sound.map(|(project, _)| project.path.as_str()));
        let settings = Vec::from_iter(build.build_files.iter().map(|file| inputs::of_content(file.as_ref())));
        let files = Vec::from_iter(solution.files.iter().map(|file| &file.path));
        let frameworks = Vec::from_iter(build.projects.iter().map(|project| &project.framework));
        let fingerprint = inputs::hash((&projects, frameworks, settings, files, &properties, assemblies));
        if let Some(earlier) = earlier.filter(|earlier| earlier.fingerprint == fingerprint) {
            return Ok(Loaded { failures, ..earlier });
        }
        let guard = Guard::start().map_err(|error| cannot_start(error.to_string()))?;
        let mut command = self.program.command(guard.scratch())?;
        choose_frameworks(solution, &mut properties, &guard.scratch().join("frameworks.props"))
            .map_err(|error| cannot_start(error.to_string()))?;
        // MSBuild takes variables as properties. The working folder decides which `global.json` chooses the SDK.
        command.envs(properties).current_dir(&build.folder);
        use_dotnet(&mut command, self.dotnet_root.as_deref().ok_or_else(no_sdk)?);
        let program = command.get_program().display().to_string();
        let connection =
            Connection::start(command, guard).map_err(|error| cannot_start(format!("{program}: {error}")))?;
        let client = Client::load(connection, &build.folder, &projects, &deadline)?;
        let mut loaded = Loaded { client, failures, fingerprint };
        let (gaps, files) = (loaded.gaps(solution), &solution.files);
        let is_last = |&at: &usize| files.get(at + 1).is_none_or(|next| next.projects != files[at].projects);
        for at in (0..files.len()).filter(is_last).filter(|&at| warms_up && gaps[at].is_none()) {
            // A failure shows when the file is asked about.
            loaded.client.check(&files[at], &deadline).ok();
        }
        Ok(loaded)
    }
}

impl Loaded {
    /// For each file, why the server knows nothing of it, in one of the projects that compile it.
    pub fn gaps(&self, solution: &Solution) -> Vec<Option<Error>> {
        let gap = |file: &str, at: usize| {
            let project = &solution.build.projects[at].path;
            let reason = match &self.failures[at] {
                Some(failure) => failure.to_string(),
                None if self.client.has_loaded(project, file) => return None,
                None => format!("it gave no reason, and does not list {}", Path::new(file).file_name()?.display()),
            };
            let cause =
                format!("fsautocomplete could not load {}: {reason}", Path::new(project).file_stem()?.display());
            Some(unavailable(cause, "make `dotnet build` of it work, and call reload_solution"))
        };
        solution.files.iter().map(|file| file.projects.iter().find_map(|&at| gap(&file.path, at))).collect()
    }
}
