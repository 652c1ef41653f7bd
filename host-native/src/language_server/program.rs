//! Finds fsautocomplete.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use sharpscope_core::{Error, ErrorCode};

use crate::programs;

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

    /// Looked for each time, so that it may be installed while we run.
    pub fn find(&self) -> Result<PathBuf, Error> {
        let is_name = self.command.parent() == Some(Path::new(""));
        let (found, fault) = match is_name {
            true => (programs::on_path(&self.command), "is not on PATH"),
            false => (programs::at(&self.command), "does not exist"),
        };
        let cause = format!("{NAME} is not found: {} {fault}", self.command.display());
        found.ok_or_else(|| Error::new(ErrorCode::Unavailable, cause, HOW_TO_GET_IT))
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
        let real = crate::disk::real_path(&path).unwrap_or(path);
        command
            .envs(real.ancestors().nth(2).filter(|it| it.join("conda-meta").is_dir()).map(|it| ("CONDA_PREFIX", it)));
        Ok(command)
    }
}
