//! The suites that `node:test` runs, and what they run on.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::node::Node;
use crate::process::{Missing, Run, cargo, command, find};
use crate::python::{self, Venv};
use crate::{binary, dist, dotnet, paths};

/// Selecting both packages gives wasmtime the features it has in `dist`, so that one compilation serves.
pub const WITH_WASMTIME: [&str; 3] =
    ["--package=sharpscope", "--package=wasmtime-host", "--features=sharpscope/sandbox,wasmtime-host/wasmtime"];

pub fn end_to_end() -> Result<()> {
    let mut node = Node::set_up()?.command("node")?;
    let outside = [
        ("DOTNET_ROOT", dotnet::root()),
        ("PYTHONNET_SOURCES", python::pythonnet()),
        ("FSHARP_TOOLS", dotnet::fsharp_tools()),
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
    run(node.env("SHARPSCOPE_BINARY", binary::debug()?), &suites)
}

/// `dist`, and the two examples that embed it. Returns the `dist` folder.
pub fn build_packages() -> Result<PathBuf> {
    let dist = dist::build()?;
    build_example("node-host")?;
    cargo().args(["build", "--release", "--bin=wasmtime-host"]).args(WITH_WASMTIME).run()?;
    Ok(dist)
}

pub fn hosts(dist: &Path) -> Result<()> {
    let mut suites = suites_in("hosts")?;
    suites.push(released("packages"));
    let mut node = Node::set_up()?.command("node")?;
    node.env("SHARPSCOPE_DIST", dist)
        .env("SHARPSCOPE_BINARY", binary::debug()?)
        .env("WASMTIME_HOST", paths::target().join(format!("release/wasmtime-host{EXE_SUFFIX}")));
    run(&mut node, &suites)
}

/// The npm package has been built.
pub fn browser() -> Result<()> {
    build_example("browser")?;
    set_up_chromium()?;
    run(&mut Node::set_up()?.command("node")?, &suites_in("browser")?)
}

/// The one system package: neither conda-forge nor its makers' registries have Chromium.
pub fn set_up_chromium() -> Result<()> {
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
