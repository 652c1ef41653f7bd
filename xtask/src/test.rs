//! `cargo xtask test`: every check, each run even when an earlier one fails.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;

use crate::node::Node;
use crate::process::{Missing, Run, cargo, command, find, rustup_add};
use crate::python::{self, Venv};
use crate::{agreement, binary, dist, dotnet, npm, paths, wasm};

/// Selecting both packages gives wasmtime the features it has in `dist`, so that one compilation serves.
const WITH_WASMTIME: [&str; 3] =
    ["--package=sharpscope", "--package=wasmtime-host", "--features=sharpscope/sandbox,wasmtime-host/wasmtime"];

#[derive(clap::Args)]
pub struct Args {
    /// Run only these steps
    steps: Vec<Step>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Step {
    /// rustfmt
    Format,
    /// clippy, with warnings as errors
    Clippy,
    /// cargo test
    Unit,
    /// Build the core for wasm32-unknown-unknown
    Wasm,
    /// Biome
    Javascript,
    /// ruff and mypy
    Python,
    /// Drive the built binary
    E2e,
    /// Have Roslyn confirm the binder's fixtures, and score references and renames against it
    Roslyn,
    /// Score F# declarations and references against the F# compiler service
    Fcs,
    /// Build dist, and drive it natively, in Node and in the sandbox
    Hosts,
    /// The unit tests that need wasmtime
    Sandbox,
    /// Build the page, and drive it in Chromium
    Browser,
}

pub fn run(args: &Args) -> Result<()> {
    let steps = if args.steps.is_empty() { Step::value_variants() } else { &args.steps };
    let may_skip = !std::env::var("CI").is_ok_and(|value| value == "true");
    let mut summary = Vec::new();
    let mut failures = 0;
    for step in steps {
        let name = step.name();
        eprintln!("\n== {name}");
        summary.push(match step.run() {
            Ok(()) => format!("ok       {name}"),
            Err(error) if may_skip && error.is::<Missing>() => format!("SKIPPED  {name}: {error}"),
            Err(error) => {
                failures += 1;
                format!("FAILED   {name}: {error:#}")
            }
        });
    }
    eprintln!("\n{}", summary.join("\n"));
    if failures > 0 {
        bail!("{failures} of {} steps failed", steps.len());
    }
    Ok(())
}

impl Step {
    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    fn run(self) -> Result<()> {
        match self {
            Step::Format => {
                rustup_add("component", "rustfmt")?;
                cargo().args(["fmt", "--all", "--check"]).run()
            }
            Step::Clippy => clippy(),
            Step::Unit => unit(),
            Step::Wasm => wasm::build_command("sharpscope-core")?.run(),
            Step::Javascript => {
                Node::set_up()?.command("npx")?.args(["--no", "--", "biome", "ci", "--error-on-warnings", ".."]).run()
            }
            Step::Python => lint_python(),
            Step::E2e => end_to_end(),
            Step::Roslyn => agreement::run(),
            Step::Fcs => crate::fcs::run(),
            Step::Hosts => hosts(),
            // In release, where `dist` has compiled wasmtime already.
            Step::Sandbox => cargo()
                .args(["test", "--release", "--package=sharpscope", "--features=sandbox", "--bins", "sandbox::"])
                .run(),
            Step::Browser => browser(),
        }
    }
}

fn unit() -> Result<()> {
    with_sdk(cargo()).args(["test", "--workspace", "--no-fail-fast"]).run()
}

fn with_sdk(mut tests: Command) -> Command {
    match dotnet::root() {
        Ok(root) => _ = tests.env("DOTNET_ROOT", root),
        // The tests that need it report the gap, and the others still run.
        Err(error) => eprintln!("cannot get a .NET SDK: {error:#}"),
    }
    tests
}

fn clippy() -> Result<()> {
    const STRICT: [&str; 3] = ["--", "-D", "warnings"];
    rustup_add("component", "clippy")?;
    cargo().args(["clippy", "--workspace", "--all-targets"]).args(STRICT).run()?;
    cargo().args(["clippy", "--all-targets"]).args(WITH_WASMTIME).args(STRICT).run()?;
    let extras = "--features=sharpscope/measure,sharpscope-fuzz/libfuzzer";
    cargo()
        .args(["clippy", "--all-targets", "--package=sharpscope", "--package=sharpscope-fuzz", extras])
        .args(STRICT)
        .run()?;
    wasm::cargo_command("clippy", "sharpscope-wasm")?.args(STRICT).run()?;
    wasm::cargo_command("clippy", "sharpscope-wasm")?.arg("--no-default-features").args(STRICT).run()
}

fn lint_python() -> Result<()> {
    let venv = Venv::set_up()?;
    let folder = paths::root().join("tests/roslyn");
    venv.module("ruff").current_dir(&folder).args(["check", "--no-cache"]).run()?;
    venv.module("ruff").current_dir(&folder).args(["format", "--check", "--no-cache"]).run()?;
    venv.module("mypy").current_dir(&folder).arg("--cache-dir").arg(paths::tool("mypy-cache")).run()
}

fn end_to_end() -> Result<()> {
    let mut node = with_sdk(Node::set_up()?.command("node")?);
    match python::pythonnet() {
        Ok(folder) => _ = node.env("PYTHONNET_SOURCES", folder),
        // The suite that needs it reports the gap, and the others still run.
        Err(error) => eprintln!("cannot get pythonnet's sources: {error:#}"),
    }
    match dotnet::fsharp_tools() {
        Ok(folder) => _ = node.env("FSHARP_TOOLS", folder),
        Err(error) => eprintln!("cannot get fsautocomplete: {error:#}"),
    }
    match Venv::set_up() {
        Ok(venv) => _ = node.env("DEBUGPY_PYTHON", venv.python),
        Err(error) => eprintln!("cannot get debugpy: {error:#}"),
    }
    run_suites(node.env("SHARPSCOPE_BINARY", binary::debug()?), "e2e")
}

fn hosts() -> Result<()> {
    let (node, dist) = (Node::set_up()?, dist::build()?);
    build_example(&node, "node-host")?;
    cargo().args(["build", "--release", "--bin=wasmtime-host"]).args(WITH_WASMTIME).run()?;
    run_suites(
        node.command("node")?
            .env("SHARPSCOPE_DIST", dist)
            .env("SHARPSCOPE_BINARY", binary::debug()?)
            .env("WASMTIME_HOST", paths::target().join(format!("release/wasmtime-host{EXE_SUFFIX}"))),
        "hosts",
    )
}

fn browser() -> Result<()> {
    let node = Node::set_up()?;
    npm::build()?;
    build_example(&node, "browser")?;
    set_up_chromium()?;
    run_suites(&mut node.command("node")?, "browser")
}

fn set_up_chromium() -> Result<()> {
    if find("chromium").is_some() {
        return Ok(());
    }
    let is_root = command("id").arg("-u").probe().is_some_and(|id| id.trim() == "0");
    if !is_root || find("apt-get").is_none() {
        return Err(Missing("`chromium` on PATH".to_owned()).into());
    }
    command("apt-get").args(["update", "-qq"]).run()?;
    command("apt-get")
        .args(["install", "-qq", "--yes", "--no-install-recommends", "chromium"])
        .env("DEBIAN_FRONTEND", "noninteractive")
        .run()
}

fn build_example(node: &Node, name: &str) -> Result<()> {
    let folder = paths::root().join("examples").join(name);
    node.install(&folder)?;
    node.command("npm")?.current_dir(folder).args(["run", "build"]).run()
}

fn run_suites(node: &mut Command, folder: &str) -> Result<()> {
    let mut suites = Vec::new();
    for entry in fs::read_dir(paths::root().join("tests").join(folder))? {
        let path = entry?.path();
        if path.to_string_lossy().ends_with(".test.mjs") {
            suites.push(path);
        }
    }
    ensure!(!suites.is_empty(), "tests/{folder} holds no suite");
    suites.sort();
    node.args(["--test", "--test-reporter=spec"]).args(suites).run()
}
