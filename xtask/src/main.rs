//! Development commands. Each sets up what it needs under `target/`; `docs/testing.md` is the manual.

mod bench;
mod binary;
mod conda;
mod node;
mod oracle;
mod paths;
mod process;
mod python;
mod score;
mod scratch;
mod test;
mod wasm;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Run every check and test
    Test(test::Args),
    /// Compare the answers on a solution with Roslyn's
    Score(score::Args),
    /// Time sharpscope beside Roslyn on a solution
    Bench(bench::Args),
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Test(args) => test::run(&args),
        Task::Score(args) => score::run(&args),
        Task::Bench(args) => bench::run(&args),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
