//! Formatters, linters and type checkers.

use std::path::PathBuf;

use anyhow::Result;

use super::emulated;
use crate::node::Node;
use crate::platform::{Cpu, Os, Platform};
use crate::process::{Run, cargo, command, find, rustup_add};
use crate::python::Venv;
use crate::{apt, conda, cross, paths, wasm};

const STRICT: [&str; 3] = ["--", "-D", "warnings"];
/// Between them and this machine, they compile every line.
pub const CROSS_LINTED: [Platform; 3] =
    [emulated::WINDOWS, Platform { os: Os::Mac, cpu: Cpu::Arm64 }, Platform { os: Os::Mac, cpu: Cpu::X64 }];

pub fn format() -> Result<()> {
    rustup_add("component", "rustfmt")?;
    cargo().args(["fmt", "--all", "--check"]).run()
}

/// Every feature is on in the first pass, and the code for its absence is in the second or in [`cross_clippy`]. Each
/// pass has the profile of the build that needs the same dependencies, since build scripts, and with them the grammars'
/// C code and wasmtime's generated code, are shared only within a profile.
pub fn clippy() -> Result<()> {
    rustup_add("component", "clippy")?;
    cargo().args(["clippy", "--release", "--workspace", "--all-targets", "--all-features"]).args(STRICT).run()?;
    wasm::cargo_command("clippy", "sharpscope-wasm")?.args(["--profile", "wasm"]).args(STRICT).run()
}

/// Only the native host has code for one system.
pub fn cross_clippy() -> Result<()> {
    rustup_add("component", "clippy")?;
    for platform in CROSS_LINTED {
        let mut clippy = cross::cargo_command("clippy", platform)?;
        clippy
            .args(["--package=sharpscope", "--package=wine-random", "--all-targets", "--no-deps"])
            .args(STRICT)
            .run()?;
    }
    Ok(())
}

pub fn workflows() -> Result<()> {
    let actionlint = match find("actionlint") {
        Some(program) => program,
        None => conda::install("actionlint", &["actionlint"], "actionlint")?.join("bin/actionlint"),
    };
    command(actionlint).run()
}

pub fn javascript() -> Result<()> {
    let node = Node::set_up()?;
    node.command("npx")?.args(["--no", "--", "biome", "ci", "--error-on-warnings", ".."]).run()?;
    node.command("npx")?.args(["--no", "--", "tsc"]).run()
}

pub fn python() -> Result<()> {
    let venv = Venv::set_up()?;
    let folder = paths::root().join("tests/roslyn");
    venv.module("ruff").current_dir(&folder).args(["check", "--no-cache"]).run()?;
    venv.module("ruff").current_dir(&folder).args(["format", "--check", "--no-cache"]).run()?;
    venv.module("mypy").current_dir(&folder).arg("--cache-dir").arg(paths::tool("mypy-cache")).run()
}

pub fn set_up_luacheck() -> Result<PathBuf> {
    apt::install("luacheck", &["lua-check"])
}

/// The tests drive Neovim with it.
pub fn lua() -> Result<()> {
    let scripts = paths::root().join("tests/e2e/support");
    command(set_up_luacheck()?).arg(scripts).args(["--std", "luajit", "--globals", "vim"]).run()
}
