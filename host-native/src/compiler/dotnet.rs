//! Runs `dotnet` under the guard, until it ends or the time is up.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::Ordering;
use std::time::Duration;

use sharpscope_core::compiler::Failure;

use super::guard::Guard;
use crate::engine::Limit;

const POLL: Duration = Duration::from_millis(5);
const MOST_RESERVED: Duration = Duration::from_secs(10);

const ENVIRONMENT: [(&str, &str); 9] = [
    ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
    ("DOTNET_CLI_UI_LANGUAGE", "en"),
    ("DOTNET_CLI_USE_MSBUILD_SERVER", "0"),
    ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "true"),
    ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false"),
    ("DOTNET_NOLOGO", "1"),
    // A killed runtime would leave its debugging pipes behind.
    ("DOTNET_EnableDiagnostics", "0"),
    // It works without ICU, yet a generator may name a culture.
    ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
    ("DOTNET_SYSTEM_GLOBALIZATION_PREDEFINED_CULTURES_ONLY", "0"),
];

/// Earlier than the call's, which leaves time to answer with the built-in tier.
pub struct Deadline<'a> {
    limit: &'a Limit,
    allowed: Option<Duration>,
}

impl Deadline<'_> {
    pub fn within(limit: &Limit) -> Deadline<'_> {
        Deadline { limit, allowed: limit.timeout.map(|timeout| timeout - (timeout / 4).min(MOST_RESERVED)) }
    }

    pub fn check(&self) -> Result<(), Failure> {
        let is_late = self.allowed.is_some_and(|allowed| self.limit.began.0.elapsed() > allowed);
        if is_late || self.limit.is_cancelled.load(Ordering::Relaxed) { Err(Failure::TimedOut) } else { Ok(()) }
    }

    pub fn pause(&self) -> Result<(), Failure> {
        self.check().map(|()| std::thread::sleep(POLL))
    }
}

pub fn broken(error: io::Error) -> Failure {
    Failure::Broken(error.to_string())
}

fn program_in(root: &Path) -> PathBuf {
    root.join("dotnet").with_extension(std::env::consts::EXE_EXTENSION)
}

/// Has the command, and all that it starts, use the .NET in `root`.
pub fn use_dotnet(command: &mut Command, root: &Path) {
    command.envs(ENVIRONMENT).env("DOTNET_ROOT", root).env("DOTNET_HOST_PATH", program_in(root));
}

pub struct Dotnet {
    root: PathBuf,
    guard: Guard,
}

pub struct Finished {
    pub has_succeeded: bool,
    /// Both of its streams.
    pub output: String,
}

impl Dotnet {
    pub fn start(root: &Path) -> Result<Dotnet, Failure> {
        Ok(Dotnet { root: root.to_owned(), guard: Guard::start().map_err(broken)? })
    }

    /// Someone may have ended the guard, or cleaned the temporary folder.
    pub fn is_usable(&mut self) -> bool {
        self.guard.is_alive() && self.scratch().is_dir()
    }

    /// A private folder that goes when this process does.
    pub fn scratch(&self) -> &Path {
        self.guard.scratch()
    }

    pub fn run(&mut self, folder: &Path, arguments: &[&OsStr], deadline: &Deadline) -> Result<Finished, Failure> {
        self.run_tool(&program_in(&self.root), folder, arguments, deadline)
    }

    /// For any program that runs on this .NET.
    pub fn run_tool(
        &mut self,
        program: &Path,
        folder: &Path,
        arguments: &[&OsStr],
        deadline: &Deadline,
    ) -> Result<Finished, Failure> {
        deadline.check()?;
        // A pipe would stay open for as long as any server that the program starts.
        let log = tempfile::NamedTempFile::new_in(self.scratch()).map_err(broken)?;
        let stream = || log.as_file().try_clone().map(|file: File| Stdio::from(file)).map_err(broken);
        let mut command = Command::new(program);
        command.args(arguments).current_dir(folder).stdin(Stdio::null()).stdout(stream()?).stderr(stream()?);
        use_dotnet(&mut command, &self.root);
        self.guard.lend_scratch(&mut command);
        let cannot_start = |error| Failure::Broken(format!("cannot start {}: {error}", program.display()));
        // Only the verb, since a property's value may be a secret.
        let _span = tracing::info_span!("child", ?program, verb = ?arguments.first(), ?folder).entered();
        let mut child = self.guard.spawn(&mut command).map_err(cannot_start)?;
        loop {
            if let Some(status) = child.try_wait().map_err(broken)? {
                tracing::info!(%status, "exited");
                let output = String::from_utf8_lossy(&fs::read(log.path()).map_err(broken)?).into_owned();
                return Ok(Finished { has_succeeded: status.success(), output });
            }
            if let Err(failure) = deadline.pause() {
                tracing::warn!("killed");
                child.kill().and_then(|()| child.wait()).ok();
                self.guard.end_programs().ok();
                return Err(failure);
            }
        }
    }
}
