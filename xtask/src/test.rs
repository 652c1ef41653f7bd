//! `cargo xtask test`: every check, each run even when an earlier one fails.

use std::fs;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;

use crate::node::Node;
use crate::process::{Missing, Run, cargo, rustup_add};
use crate::python::{self, Venv};
use crate::{binary, dotnet, paths, wasm};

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
            Step::Clippy => {
                rustup_add("component", "clippy")?;
                cargo().args(["clippy", "--workspace", "--all-targets", "--", "-D", "warnings"]).run()
            }
            Step::Unit => unit(),
            Step::Wasm => wasm::build_command("sharpscope-core")?.run(),
            Step::Javascript => {
                Node::set_up()?.command("npx")?.args(["--no", "--", "biome", "ci", "--error-on-warnings"]).run()
            }
            Step::Python => lint_python(),
            Step::E2e => end_to_end(),
        }
    }
}

fn unit() -> Result<()> {
    let mut tests = cargo();
    match dotnet::root() {
        Ok(root) => _ = tests.env("DOTNET_ROOT", root),
        // The tests that need it report the gap, and the others still run.
        Err(error) => eprintln!("cannot get a .NET SDK: {error:#}"),
    }
    tests.args(["test", "--workspace", "--no-fail-fast"]).run()
}

fn lint_python() -> Result<()> {
    let venv = Venv::set_up()?;
    let folder = paths::root().join("tests/roslyn");
    venv.module("ruff").current_dir(&folder).args(["check", "--no-cache"]).run()?;
    venv.module("ruff").current_dir(&folder).args(["format", "--check", "--no-cache"]).run()?;
    venv.module("mypy").current_dir(&folder).arg("--cache-dir").arg(paths::tool("mypy-cache")).run()
}

fn end_to_end() -> Result<()> {
    let mut node = Node::set_up()?.command("node")?;
    match python::pythonnet() {
        Ok(folder) => _ = node.env("PYTHONNET_SOURCES", folder),
        // The suite that needs it reports the gap, and the others still run.
        Err(error) => eprintln!("cannot get pythonnet's sources: {error:#}"),
    }
    let mut suites = Vec::new();
    for entry in fs::read_dir(paths::root().join("tests/e2e"))? {
        let path = entry?.path();
        if path.to_string_lossy().ends_with(".test.mjs") {
            suites.push(path);
        }
    }
    ensure!(!suites.is_empty(), "tests/e2e holds no suite");
    suites.sort();
    node.env("SHARPSCOPE_BINARY", binary::debug()?).args(["--test", "--test-reporter=spec"]).args(suites).run()
}
