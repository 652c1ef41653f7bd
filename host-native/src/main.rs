//! The `sharpscope` binary: a stdio MCP server and a command line over `sharpscope-core`.

mod cli;
mod commands;
mod config;
mod disk;
mod engine;
mod server;
mod transport;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;

use crate::cli::{Cli, Command};

fn main() -> ExitCode {
    let Cli { command, flags } = Cli::parse();
    engine::configure_threads();
    let outcome = match command {
        None => server::serve(&flags),
        Some(Command::Call { tool, arguments, json }) => commands::call(&flags, &tool, arguments.as_deref(), json),
        Some(Command::Tools { json }) => commands::tools(&flags, json),
        Some(Command::Doctor { json }) => commands::doctor(&flags, json),
        Some(Command::Config { client }) => config::print(&flags, client),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            log(&message);
            ExitCode::FAILURE
        }
    }
}

/// Unlike `eprintln!`, survives a client that has closed the pipe.
fn log(line: &str) {
    writeln!(std::io::stderr(), "{line}").ok();
}
