//! Formatters, linters and type checkers.

use anyhow::Result;

use super::suites::WITH_WASMTIME;
use crate::node::Node;
use crate::process::{Run, cargo, rustup_add};
use crate::python::Venv;
use crate::{paths, wasm};

pub fn format() -> Result<()> {
    rustup_add("component", "rustfmt")?;
    cargo().args(["fmt", "--all", "--check"]).run()
}

/// Each feature is on in one pass and off in another. Each pass has the profile of the build that needs the same
/// dependencies, since build scripts, and with them the grammars' C code and wasmtime's generated code, are shared
/// only within a profile.
pub fn clippy() -> Result<()> {
    const STRICT: [&str; 3] = ["--", "-D", "warnings"];
    rustup_add("component", "clippy")?;
    let for_development = "--features=sharpscope-core/surface,sharpscope-fuzz/libfuzzer";
    cargo().args(["clippy", "--workspace", "--all-targets", for_development]).args(STRICT).run()?;
    cargo()
        .args(["clippy", "--release", "--all-targets", "--features=sharpscope/measure"])
        .args(WITH_WASMTIME)
        .args(STRICT)
        .run()?;
    wasm::cargo_command("clippy", "sharpscope-wasm")?.args(["--profile", "wasm"]).args(STRICT).run()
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
