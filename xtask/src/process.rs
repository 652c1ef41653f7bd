//! Finds and runs outside programs.

use std::cell::OnceCell;
use std::env;
use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::paths;

/// An outside program that is absent and that we cannot install.
#[derive(Debug)]
pub struct Missing(pub String);

impl fmt::Display for Missing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "this needs {}", self.0)
    }
}

impl std::error::Error for Missing {}

thread_local! {
    static LOG: OnceCell<File> = const { OnceCell::new() };
}

/// From now on, the programs that this thread runs show their output there.
pub fn log_this_thread_to(file: File) {
    LOG.with(|log| _ = log.set(file));
}

fn log() -> Result<Option<File>> {
    Ok(LOG.with(|log| log.get().map(File::try_clone)).transpose()?)
}

pub trait Run {
    /// Shows the output; fails unless the exit status is 0.
    fn run(&mut self) -> Result<()>;
    /// Like `run`, but returns stdout.
    fn read(&mut self) -> Result<String>;
    /// Stdout, or nothing where the program is absent or fails. Shows no output.
    fn probe(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        if let Some(log) = log()? {
            self.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log);
        }
        let status = self.status().with_context(|| format!("cannot start `{}`", shown(self)))?;
        ensure!(status.success(), "`{}` failed ({status})", shown(self));
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stderr(log()?.map_or_else(Stdio::inherit, Stdio::from)).output();
        let output = output.with_context(|| format!("cannot start `{}`", shown(self)))?;
        ensure!(output.status.success(), "`{}` failed ({})", shown(self), output.status);
        Ok(String::from_utf8(output.stdout)?)
    }

    fn probe(&mut self) -> Option<String> {
        let output = self.output().ok().filter(|output| output.status.success())?;
        String::from_utf8(output.stdout).ok()
    }
}

/// Enough of a command to recognise it.
fn shown(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args().take(2));
    words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}

/// A command that runs in the repository's root.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(paths::root());
    command
}

pub fn cargo() -> Command {
    cargo_like(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// A command for cargo, or for a program that starts it.
pub fn cargo_like(program: impl AsRef<OsStr>) -> Command {
    let mut cargo = command(program);
    // `cargo run` describes xtask in these. Build scripts that watch them would rerun after each plain `cargo build`.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")) {
            cargo.env_remove(name);
        }
    }
    cargo
}

pub fn path_folders() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}

pub fn find(program: &str) -> Option<PathBuf> {
    let file = format!("{program}{}", env::consts::EXE_SUFFIX);
    path_folders().into_iter().map(|folder| folder.join(&file)).find(|path| path.is_file())
}

/// Adds a part of the Rust toolchain. Without rustup, the toolchain must already have it.
pub fn rustup_add(kind: &str, name: &str) -> Result<()> {
    let Some(installed) = command("rustup").args([kind, "list", "--installed"]).probe() else { return Ok(()) };
    if installed.lines().any(|line| line.starts_with(name)) {
        return Ok(());
    }
    command("rustup").args([kind, "add", name]).run()
}
