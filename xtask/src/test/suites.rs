//! The suites that `node:test` runs, and what they run on.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::node::Node;
use crate::process::{Run, cargo};
use crate::python::{self, Venv};
use crate::{apt, binary, conda, dist, dotnet, paths};

/// Selecting both packages gives wasmtime the features it has in `dist`, so that one compilation serves.
const WITH_WASMTIME: [&str; 3] =
    ["--package=sharpscope", "--package=wasmtime-host", "--features=sharpscope/sandbox,wasmtime-host/wasmtime"];

/// The suites that need neither .NET nor what only Unix has.
pub const PORTABLE: &[&str] = &[
    "hosts/crash",
    "hosts/live",
    "hosts/transcripts",
    "e2e/arguments",
    "e2e/catalogue",
    "e2e/class-documentation",
    "e2e/commit",
    "e2e/encodings",
    "e2e/frameworks",
    "e2e/inheritance",
    "e2e/listing",
    "e2e/method",
    "e2e/msbuild",
    "e2e/overrides",
    "e2e/paging",
    "e2e/protocol",
    "e2e/search",
    "e2e/session",
    "e2e/shop",
    "e2e/solutions",
    "e2e/syntax",
];

/// Runs suites, named as in [`PORTABLE`], on a binary alone.
pub fn on_binary(node: &mut Command, binary: &Path, names: &[&str]) -> Result<()> {
    let suites = Vec::from_iter(names.iter().map(|name| paths::root().join(format!("tests/{name}.test.mjs"))));
    run(node.env("SHARPSCOPE_BINARY", binary).env("SHARPSCOPE_ONLY_NATIVE", "1"), &suites)
}

/// What a real Windows or Mac can run with Rust and Node alone.
pub fn portable() -> Result<()> {
    on_binary(&mut Node::set_up()?.command("node")?, &binary::debug()?, PORTABLE)
}

pub fn end_to_end(binary: &Path) -> Result<()> {
    let mut node = Node::set_up()?.command("node")?;
    let outside = [
        ("DOTNET_ROOT", dotnet::root()),
        ("PYTHONNET_SOURCES", python::pythonnet()),
        ("FSHARP_TOOLS", dotnet::fsharp_tools()),
        ("NEOVIM", set_up_neovim()),
        ("DEBUGPY_PYTHON", Venv::set_up().map(|venv| venv.python)),
    ];
    for (variable, path) in outside {
        match path {
            Ok(path) => _ = node.env(variable, path),
            // The suite that needs it reports the gap, and the others still run.
            Err(error) => eprintln!("cannot set up {variable}: {error:#}"),
        }
    }
    let mut suites = suites_in("e2e")?;
    suites.extend(["coverage", "editor", "native"].map(released));
    run(node.env("SHARPSCOPE_BINARY", binary), &suites)
}

/// `dist`, the two examples that embed it, and a binary that has no sandbox.
pub fn build_packages() -> Result<()> {
    binary::debug()?;
    dist::build()?;
    build_example("node-host")?;
    cargo().args(["build", "--release", "--bin=wasmtime-host"]).args(WITH_WASMTIME).run()
}

/// After [`build_packages`].
pub fn hosts() -> Result<()> {
    let mut suites = suites_in("hosts")?;
    suites.push(released("packages"));
    let mut node = Node::set_up()?.command("node")?;
    match dotnet::root() {
        Ok(root) => _ = node.env("DOTNET_ROOT", root),
        Err(error) => eprintln!("cannot set up DOTNET_ROOT: {error:#}"),
    }
    node.env("SHARPSCOPE_DIST", dist::folder())
        .env("SHARPSCOPE_BINARY", binary::built_in("debug"))
        .env("WASMTIME_HOST", paths::target().join(format!("release/wasmtime-host{EXE_SUFFIX}")));
    run(&mut node, &suites)
}

/// The npm package has been built.
pub fn browser() -> Result<()> {
    build_example("browser")?;
    set_up_chromium()?;
    run(&mut Node::set_up()?.command("node")?, &suites_in("browser")?)
}

/// Debian's is too old to agree on an encoding, or to pull diagnostics.
pub fn set_up_neovim() -> Result<PathBuf> {
    Ok(conda::install("neovim", &["nvim>=0.11"], "Neovim 0.11")?.join("bin/nvim"))
}

pub fn set_up_chromium() -> Result<()> {
    apt::install("chromium", &["chromium"]).map(drop)
}

fn build_example(name: &str) -> Result<()> {
    let node = Node::set_up()?;
    let folder = paths::root().join("examples").join(name);
    node.install(&folder)?;
    node.command("npm")?.current_dir(folder).args(["run", "build"]).run()
}

fn released(name: &str) -> PathBuf {
    paths::root().join(format!("tests/released/{name}.test.mjs"))
}

fn suites_in(folder: &str) -> Result<Vec<PathBuf>> {
    let mut suites = Vec::new();
    for entry in fs::read_dir(paths::root().join("tests").join(folder))? {
        let path = entry?.path();
        if path.to_string_lossy().ends_with(".test.mjs") {
            suites.push(path);
        }
    }
    ensure!(!suites.is_empty(), "tests/{folder} holds no suite");
    suites.sort();
    Ok(suites)
}

fn run(node: &mut Command, suites: &[PathBuf]) -> Result<()> {
    // Node would leave one core free, which on two means one suite at a time.
    let cores = std::thread::available_parallelism()?;
    node.args(["--test", "--test-reporter=spec", &format!("--test-concurrency={cores}")]).args(suites).run()
}
