//! Decompiles one type with ILSpy's command-line tool, if the user has installed it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use sharpscope_core::compiler::{CompiledType, Failure};

use super::dotnet::Finished;
use super::{Compiler, Deadline, State};
use crate::engine::Limit;
use crate::programs;

const NAME: &str = "ilspycmd";

/// Looked for each time, so that it may be installed while we run. A client's `PATH` often lacks .NET's global tools.
fn find() -> Option<PathBuf> {
    let among_global_tools = || programs::at(&std::env::home_dir()?.join(".dotnet/tools").join(NAME));
    programs::on_path(Path::new(NAME)).or_else(among_global_tools)
}

impl Compiler {
    pub fn decompile(&self, ty: &CompiledType, limit: &Limit) -> Result<String, String> {
        let Some(program) = find() else {
            return Err(format!("{NAME} is not on PATH; install it with `dotnet tool install --global {NAME}`"));
        };
        // The name comes from the assembly, and must not pass for an option or a response file.
        if ty.name.starts_with(['-', '@']) {
            return Err(format!("{NAME} cannot be given the name {}", ty.name));
        }
        match self.run_decompiler(&program, ty, &Deadline::within(limit)) {
            Ok(Finished { has_succeeded: true, output }) => Ok(output),
            Ok(Finished { output, .. }) => {
                let message = output.lines().map(str::trim).find(|line| !line.is_empty());
                Err(format!("{NAME} failed: {}", message.unwrap_or("it gave no reason")))
            }
            Err(Failure::TimedOut) => Err(format!("{NAME} timed out; raise --timeout")),
            Err(Failure::Broken(message)) => Err(message),
            Err(failure) => Err(format!("{NAME} cannot start: {failure}")),
        }
    }

    fn run_decompiler(&self, program: &Path, ty: &CompiledType, deadline: &Deadline) -> Result<Finished, Failure> {
        let root = self.root.as_deref().ok_or(Failure::NoSdk)?;
        let mut slot = self.turn(deadline)?;
        let dotnet = &mut State::usable(&mut slot, root)?.dotnet;
        // Left to itself, it asks nuget.org for a newer version.
        let mut arguments = vec!["--disable-updatecheck", "--type", &ty.name];
        for folder in &ty.reference_folders {
            arguments.extend(["--referencepath", folder]);
        }
        arguments.push(&ty.assembly);
        let scratch = dotnet.scratch().to_owned();
        dotnet.run_tool(program, &scratch, &Vec::from_iter(arguments.into_iter().map(OsStr::new)), deadline)
    }
}
