//! Builds for another platform. Zig is the C compiler and the linker of them all, so no system's SDK is needed.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::paths;
use crate::platform::{Os, Platform};
use crate::process::{cargo_like, path_folders, rustup_add};
use crate::python::Venv;

/// The oldest that Rust supports.
const GLIBC: &str = "2.17";

/// The folder of `cargo-zigbuild`, and of the Python through which it starts Zig.
pub fn set_up() -> Result<PathBuf> {
    let venv = Venv::with("zig", &paths::root().join("xtask/cross-requirements.txt"))?;
    Ok(venv.python.parent().context("Python lies in a folder")?.to_owned())
}

/// `subcommand` is `zigbuild`, `test` or `clippy`.
pub fn cargo_command(subcommand: &str, platform: Platform) -> Result<Command> {
    let triple = platform.triple();
    rustup_add("target", &triple)?;
    let tools = set_up()?;
    let target = if platform.os == Os::Linux { format!("{triple}.{GLIBC}") } else { triple };
    let mut command = cargo_like(tools.join("cargo-zigbuild"));
    command
        .args([subcommand, "--target", &target])
        .env("PATH", env::join_paths([tools].into_iter().chain(path_folders()))?)
        .env("CARGO_ZIGBUILD_CACHE_DIR", paths::tool("zig-wrappers"))
        .env("ZIG_GLOBAL_CACHE_DIR", paths::tool("zig-cache"))
        .env("ZIG_LOCAL_CACHE_DIR", paths::tool("zig-cache"));
    Ok(command)
}

/// `profile` is `debug` or `release`.
pub fn output_folder(platform: Platform, profile: &str) -> PathBuf {
    paths::target().join(platform.triple()).join(profile)
}
