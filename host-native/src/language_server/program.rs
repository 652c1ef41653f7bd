//! Finds fsautocomplete.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use sharpscope_core::{Error, ErrorCode};

const NAME: &str = "fsautocomplete";
const HOW_TO_GET_IT: &str = "install it with `dotnet tool install --global fsautocomplete` or from conda-forge, \
    and put it on PATH or name it with --fsac-command";

pub struct Program {
    /// A name to look for on `PATH`, or a path.
    command: PathBuf,
    /// As a shell would split them.
    arguments: String,
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}

impl Program {
    pub fn new(command: Option<&Path>, arguments: Option<&str>) -> Program {
        let command = command.map(Path::to_owned).or_else(|| variable("FSAC_COMMAND").map(Into::into));
        let arguments = arguments.map(str::to_owned).or_else(|| variable("FSAC_ARGS"));
        Program { command: command.unwrap_or_else(|| NAME.into()), arguments: arguments.unwrap_or_default() }
    }

    /// Looked for each time, so that it may be installed while we run. Never in a folder that is relative, which could
    /// be the repository's.
    pub fn find(&self) -> Result<PathBuf, Error> {
        let is_name = self.command.parent() == Some(Path::new(""));
        let candidates = match is_name {
            true => env::split_paths(&env::var_os("PATH").unwrap_or_default())
                .filter(|folder| folder.is_absolute())
                .map(|folder| folder.join(&self.command))
                .collect(),
            false => Vec::from_iter(std::path::absolute(&self.command)),
        };
        let extensions: &[&str] = if cfg!(windows) { &["exe", "cmd", ""] } else { &[""] };
        let mut files = candidates.iter().flat_map(|path| extensions.iter().map(|it| path.with_added_extension(it)));
        let place = if is_name {
            format!("{} is not on PATH", self.command.display())
        } else {
            format!("{} does not exist", self.command.display())
        };
        let absent = || Error::new(ErrorCode::Unavailable, format!("{NAME} is not found: {place}"), HOW_TO_GET_IT);
        files.find(|file| file.is_file()).ok_or_else(absent)
    }

    pub fn describe(&self) -> String {
        match self.find() {
            Ok(path) => format!("{NAME}, at {}", path.display()),
            Err(Error { cause, next, .. }) => format!("{cause}; {next}"),
        }
    }

    /// `state` is a folder for its own files.
    pub fn command(&self, state: &Path) -> Result<Command, Error> {
        // A backslash separates folders on Windows.
        let escaped = if cfg!(windows) { self.arguments.replace('\\', "\\\\") } else { self.arguments.clone() };
        let unpaired = || Error::new(ErrorCode::InvalidArgs, "--fsac-args has an unclosed quote", "close it");
        let (path, arguments) = (self.find()?, shlex::split(&escaped).ok_or_else(unpaired)?);
        let mut command = Command::new(&path);
        command.args(&arguments);
        if !arguments.iter().any(|argument| argument.starts_with("--state-directory")) {
            command.arg("--state-directory").arg(state);
        }
        // The launcher from conda-forge finds the program through this variable, which only an active environment has.
        let real = dunce::canonicalize(&path).unwrap_or(path);
        command
            .envs(real.ancestors().nth(2).filter(|it| it.join("conda-meta").is_dir()).map(|it| ("CONDA_PREFIX", it)));
        Ok(command)
    }
}
