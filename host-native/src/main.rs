//! The `sharpscope` binary: a stdio MCP server and a command line over `sharpscope-core`.

mod cli;
mod commands;
mod compiler;
mod config;
mod debug;
mod disk;
mod engine;
mod framing;
mod in_process;
mod language_server;
mod roots;
mod running;
#[cfg(feature = "sandbox")]
mod sandbox;
mod scip_file;
mod server;
mod store;
mod transport;
mod watch;
mod workers;

use std::io::Write;
use std::process::ExitCode;
use std::thread::JoinHandle;

use clap::Parser;

use crate::cli::{Cli, Command, Flags, IndexFormat};

fn main() -> ExitCode {
    #[cfg(unix)]
    if compiler::guard::serve_if_asked() {
        return ExitCode::SUCCESS;
    }
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    workers::limit_heaps();
    let Cli { command, flags } = Cli::parse();
    // The main thread's stack is whatever the platform gives, as little as 1 MB.
    let worker = std::thread::Builder::new().stack_size(workers::STACK_BYTES).spawn(move || run(command, &flags));
    match worker.map(JoinHandle::join) {
        Ok(Ok(Ok(code))) => return code,
        Ok(Ok(Err(message))) => log(&message),
        Ok(Err(_already_printed)) => {}
        Err(error) => log(&format!("cannot start: {error}")),
    }
    ExitCode::FAILURE
}

fn run(command: Option<Command>, flags: &Flags) -> Result<ExitCode, String> {
    let outcome = match command {
        None => server::serve(flags),
        Some(Command::Call { tool, arguments, json }) => commands::call(flags, &tool, arguments.as_deref(), json),
        Some(Command::Tools { json }) => commands::tools(flags, json),
        Some(Command::Doctor { json }) => commands::doctor(flags, json),
        Some(Command::Check(given)) => return commands::check(flags, &given),
        Some(Command::Lint { report, rules }) => return commands::lint(flags, &report, &rules),
        Some(Command::Config { client }) => config::print(flags, client),
        Some(Command::Index { format: IndexFormat::Scip, output }) => commands::index(flags, &output),
    };
    outcome.map(|()| ExitCode::SUCCESS)
}

/// Unlike `eprintln!`, survives a client that has closed the pipe.
fn log(line: &str) {
    writeln!(std::io::stderr(), "{line}").ok();
}
