//! The `sharpscope` binary: an MCP server, a language server and a command line over `sharpscope-core`.

#[cfg(target_os = "linux")]
mod allocator;
mod commands;
mod compiler;
mod debug;
mod disk;
mod engine;
mod framing;
mod history;
mod hook;
mod in_process;
mod incidents;
mod init;
mod language_server;
mod limits;
mod line_index;
mod log_file;
mod lsp;
mod machine;
mod programs;
mod roots;
mod running;
#[cfg(feature = "sandbox")]
mod sandbox;
// The gate needs no wasmtime, so its tests run with all the others.
#[cfg(all(test, not(feature = "sandbox")))]
#[path = "sandbox/gate.rs"]
#[allow(dead_code, reason = "the rest of the sandbox is not built")]
mod sandbox_gate;
mod scip_file;
mod server;
mod store;
mod transport;
mod watch;
#[cfg(windows)]
mod win32;
mod workers;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;
use std::thread::JoinHandle;

use sharpscope_core::host_tools::incident_report;
use sharpscope_hosting::cli::{self, Exit, Invocation, Task, start_failure};

use crate::machine::ThisMachine;

fn main() -> ExitCode {
    #[cfg(unix)]
    if compiler::guard::serve_if_asked() {
        return ExitCode::SUCCESS;
    }
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    allocator::tune_large_heaps();
    let words = Vec::from_iter(std::env::args_os().skip(1));
    let is_hook = cli::is_hook(&words);
    let code = start(words);
    // No tool can be asked for them once the process has ended.
    for incident in incidents::all() {
        let report = incident_report(&incident, Some("native binary"));
        log(&format!("A report on {} that you may send; it has not been sent:\n{report}", incident.reference));
    }
    if is_hook && code != ExitCode::SUCCESS {
        hook::discard_event();
        return ExitCode::SUCCESS;
    }
    code
}

fn start(words: Vec<OsString>) -> ExitCode {
    let invocation = match cli::parse(words, &ThisMachine) {
        Ok(invocation) => invocation,
        Err(Exit::Usage(usage)) => {
            usage.print().ok();
            return ExitCode::from(usage.exit_code() as u8);
        }
        Err(Exit::Failed(error)) => {
            log(&error.to_string());
            return ExitCode::FAILURE;
        }
    };
    // The main thread's stack is whatever the platform gives, as little as 1 MB.
    let worker = std::thread::Builder::new().stack_size(workers::STACK_BYTES).spawn(move || run(invocation));
    match worker.map(JoinHandle::join) {
        Ok(Ok(Ok(code))) => return code,
        Ok(Ok(Err(message))) => log(&message),
        Ok(Err(_already_printed)) => {}
        Err(error) => log(&format!("cannot start: {error}")),
    }
    ExitCode::FAILURE
}

fn run(Invocation { task, flags }: Invocation) -> Result<ExitCode, String> {
    // `config` and `init` only pass the flag on.
    if let Some(destination) = flags.log_destination()
        && !matches!(task, Task::Config(_) | Task::Init(_))
    {
        log_file::start(destination, if flags.sandbox { "sandbox" } else { "native" }).map_err(start_failure)?;
    }
    let outcome = match task {
        Task::Serve => server::serve(&flags),
        Task::Lsp => return lsp::serve(&flags),
        Task::Hook => {
            hook::run(&flags);
            Ok(())
        }
        Task::Init(request) => init::run(&flags, &request),
        Task::Call { tool, arguments, json } => commands::call(&flags, &tool, &arguments, json),
        Task::Report { tool, arguments } => return commands::report(&flags, tool, &arguments),
        Task::Tools { json } => commands::tools(&flags, json),
        Task::Doctor { json } => commands::doctor(&flags, json),
        Task::Config(client) => commands::config(&flags, client),
        Task::Index { output } => commands::index(&flags, output.as_ref()),
        Task::Limits { passes } => commands::limits(&flags, &passes),
    };
    outcome.map(|()| ExitCode::SUCCESS)
}

/// Unlike `eprintln!`, survives a client that has closed the pipe.
fn log(line: &str) {
    writeln!(std::io::stderr(), "{line}").ok();
}
