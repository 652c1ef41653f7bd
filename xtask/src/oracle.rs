//! Runs the programs of `tests/roslyn/`: Roslyn on a copy of a workspace, and the scorer on a server.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use crate::process::{Run, command, find};
use crate::scratch::Scratch;
use crate::{dotnet, paths, python};

#[derive(clap::Args, Clone)]
pub struct Subject {
    /// A solution, project or folder. Roslyn runs its build logic, so it must be code you trust
    #[arg(value_parser = existing_path)]
    pub workspace: PathBuf,
    /// The same workspace in a copy that Roslyn may write to [default: a temporary copy]
    #[arg(long, value_name = "COPY", value_parser = existing_path)]
    roslyn_workspace: Option<PathBuf>,
    /// What both the build and the server get as DOTNET_ROOT and NUGET_PACKAGES
    #[arg(skip)]
    environment: Vec<(&'static str, PathBuf)>,
}

pub fn existing_path(text: &str) -> Result<PathBuf> {
    Path::new(text).canonicalize().context("no such file or folder")
}

impl Subject {
    pub fn copied(workspace: PathBuf) -> Subject {
        Subject { workspace, roslyn_workspace: None, environment: Vec::new() }
    }

    /// For a copy that is made already, and for a plain folder, into which Roslyn writes nothing.
    pub fn in_place(workspace: PathBuf) -> Subject {
        Subject { roslyn_workspace: Some(workspace.clone()), workspace, environment: Vec::new() }
    }

    /// Has the build and the server see the same SDK and the same package cache.
    pub fn with_packages(self, cache: PathBuf) -> Result<Subject> {
        Ok(Subject { environment: vec![("DOTNET_ROOT", dotnet::root()?), ("NUGET_PACKAGES", cache)], ..self })
    }

    pub fn dump(&self, options: &[&str]) -> Result<NamedTempFile> {
        let file = NamedTempFile::new()?;
        std::fs::write(&file, self.ask_roslyn("dump", options)?)?;
        Ok(file)
    }

    /// The output of `oracle/run VERB WORKSPACE OPTIONS...`.
    pub fn ask_roslyn(&self, verb: &str, options: &[&str]) -> Result<String> {
        let mut oracle = oracle("tests/roslyn/oracle/run")?;
        let scratch;
        let workspace = match &self.roslyn_workspace {
            Some(copy) => copy,
            None => {
                scratch = Scratch::of(&self.workspace)?;
                &scratch.workspace
            }
        };
        oracle.envs(self.environment.clone()).arg(verb).arg(workspace).args(options).read()
    }

    /// `score/run VERB WORKSPACE --server SERVER`, ready for the dump or type.
    pub fn scorer(&self, verb: &str, server: &str) -> Result<Command> {
        let mut scorer = score_command(verb, server)?;
        if !has_sdk()
            && let Some(root) = dotnet::installed()
        {
            scorer.env("DOTNET_ROOT", root);
        }
        scorer.envs(self.environment.clone()).arg(&self.workspace);
        Ok(scorer)
    }
}

/// `score/run VERB --server SERVER`, ready for the verb's arguments.
pub fn score_command(verb: &str, server: &str) -> Result<Command> {
    let mut scorer = Command::new(python::interpreter()?);
    scorer.arg(paths::root().join("tests/roslyn/score/run")).arg(format!("--server={server}")).arg(verb);
    Ok(scorer)
}

/// A script of the repository that needs an SDK.
pub fn oracle(script: &str) -> Result<Command> {
    let mut oracle = command(paths::root().join(script));
    if !has_sdk() {
        oracle.env("DOTNET_ROOT", dotnet::install()?);
    }
    Ok(oracle)
}

/// A path as one word of a `--server` command.
pub fn quoted(path: &Path) -> String {
    format!("'{}'", path.to_string_lossy().replace('\'', r"'\''"))
}

/// Looks where `oracle/run` looks.
fn has_sdk() -> bool {
    let in_root = env::var_os("DOTNET_ROOT").map(|root| Path::new(&root).join("dotnet")).filter(|path| path.is_file());
    let sdks = in_root.or_else(|| find("dotnet")).and_then(|dotnet| command(dotnet).arg("--list-sdks").probe());
    sdks.unwrap_or_default().lines().filter_map(|sdk| sdk.split('.').next()?.parse::<u32>().ok()).any(|v| v >= 10)
}
