//! Development commands. Each sets up what it needs under `target/`; `docs/testing.md` is the manual.

mod agreement;
mod apt;
mod bench;
mod binary;
mod conda;
mod cross;
mod dist;
mod dotnet;
mod fcs;
mod figures;
mod instructions;
mod load;
mod modules;
mod node;
mod npm;
mod nuget;
mod oracle;
mod packs;
mod paths;
mod pgo;
mod platform;
mod process;
mod python;
mod restored;
mod score;
mod scratch;
mod surface;
mod tables;
mod test;
mod visual_basic;
mod wasm;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {
    /// Run every check and test
    Test(test::Args),
    /// Run the end-to-end suites that need only Node, on any system
    Portable,
    /// Compare the answers on a solution with Roslyn's
    Score(score::Args),
    /// Lay out real reference assemblies as a package cache, and print its folder
    Packs,
    /// Time sharpscope beside Roslyn on a solution
    Bench(bench::Args),
    /// Measure growth on a generated solution, and stress the server
    Load(load::Args),
    /// Count the instructions of a fixed workload, against the recorded counts
    Instructions(instructions::Args),
    /// Write the binary and the packages for npm and dotnet tool to dist/
    Dist(dist::Args),
    /// Build the npm package in place, for the examples
    Npm,
    /// Regenerate the built-in class library surface from the reference packs
    Surface,
}

fn main() -> ExitCode {
    if let Some(code) = pgo::wrap_rustc() {
        return code;
    }
    let outcome = match Task::parse() {
        Task::Test(args) => test::run(&args),
        Task::Portable => test::portable(),
        Task::Score(args) => score::run(&args),
        Task::Packs => packs::all().map(|folder| println!("{}", folder.display())),
        Task::Load(args) => load::run(&args),
        Task::Instructions(args) => instructions::run(&args),
        Task::Dist(args) => dist::run(&args),
        Task::Npm => npm::build().map(drop),
        Task::Surface => surface::run(),
        Task::Bench(args) => bench::run(&args),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
