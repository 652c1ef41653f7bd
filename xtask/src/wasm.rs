//! Builds for wasm32-unknown-unknown, for which tree-sitter's C code needs clang and a workaround.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process::{Run, cargo, command, path_folders, rustup_add};
use crate::{conda, paths};

pub const TARGET: &str = "wasm32-unknown-unknown";

/// Vector instructions speed up the byte scans. The stack has room for the deepest nesting that `core` allows.
const FLAGS: &str = r#"["-Ctarget-feature=+simd128", "-Clink-arg=-zstack-size=4194304"]"#;

/// Code that is optimised for size inlines next to nothing, not even an iterator's `next`. This makes a search take a
/// quarter less time, and the module a twentieth larger. It is for the link alone, where the packages that are optimised
/// for speed have had their own, higher threshold already.
const INLINING: &str = "-Cllvm-args=--inline-threshold=40";

pub fn module_command() -> Result<Command> {
    let mut build = cargo_command("rustc", "sharpscope-wasm")?;
    build.args(["--profile", "wasm", "--", INLINING]);
    Ok(build)
}

/// A cargo command for one package on wasm, ready for more arguments.
///
/// The C# grammar compiles three libc stubs that tree-sitter-language points it to, and those hold `#error`. So that
/// crate's build script is switched off, and the grammar is given its headers and three empty files.
pub fn cargo_command(subcommand: &str, package: &str) -> Result<Command> {
    rustup_add("target", TARGET)?;
    let compiler = Compiler::set_up()?;
    let folder = paths::tool("wasm-stubs");
    fs::create_dir_all(&folder)?;
    for stub in ["stdio.c", "stdlib.c", "string.c"] {
        write_if_changed(&folder.join(stub), "")?;
    }
    let config = folder.join("override.toml");
    write_if_changed(
        &config,
        &format!("[target.{TARGET}]\nrustflags = {FLAGS}\n[target.{TARGET}.tree-sitter-language]\n"),
    )?;

    let (mut build, headers) = (cargo(), libc_headers()?);
    build
        .args([subcommand, "--package", package, "--target", TARGET, "--config"])
        .arg(config)
        .env("DEP_TREE_SITTER_LANGUAGE_WASM_HEADERS", headers)
        .env("DEP_TREE_SITTER_LANGUAGE_WASM_SRC", folder)
        .env("CC_wasm32_unknown_unknown", compiler.clang)
        .env("AR_wasm32_unknown_unknown", compiler.archiver);
    Ok(build)
}

/// A new modification time would make cargo compile the grammar again.
fn write_if_changed(path: &Path, text: &str) -> Result<()> {
    if !fs::read_to_string(path).is_ok_and(|present| present == text) {
        fs::write(path, text)?;
    }
    Ok(())
}

fn libc_headers() -> Result<PathBuf> {
    let metadata = cargo().args(["metadata", "--format-version", "1", "--filter-platform", TARGET]).read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let manifest = metadata["packages"]
        .as_array()
        .and_then(|packages| packages.iter().find(|package| package["name"] == "tree-sitter-language"))
        .and_then(|package| package["manifest_path"].as_str())
        .context("tree-sitter-language is not among the dependencies")?;
    Ok(Path::new(manifest).with_file_name("wasm").join("include"))
}

struct Compiler {
    clang: PathBuf,
    archiver: PathBuf,
}

impl Compiler {
    fn set_up() -> Result<Compiler> {
        if let Some(compiler) = Compiler::find_in(&path_folders()) {
            return Ok(compiler);
        }
        let need = "a clang with the wasm32 target and llvm-ar on PATH";
        let folder = conda::install("clang", &["clang-19", "llvm-tools-19"], need)?.join("bin");
        Compiler::find_in(&[folder]).context("clang was installed, but it has no wasm32 target or no llvm-ar")
    }

    fn find_in(folders: &[PathBuf]) -> Option<Compiler> {
        let targets_wasm = |clang: &PathBuf| {
            command(clang).arg("--print-targets").probe().is_some_and(|targets| targets.contains("wasm32"))
        };
        let clang = versions_of("clang", folders).find(targets_wasm)?;
        Some(Compiler { clang, archiver: versions_of("llvm-ar", folders).next()? })
    }
}

/// `name-N`, newest first, then plain `name`.
fn versions_of(name: &str, folders: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let suffixes = (14..=40).rev().map(|version| format!("-{version}")).chain([String::new()]);
    suffixes
        .map(move |suffix| format!("{name}{suffix}{}", std::env::consts::EXE_SUFFIX))
        .flat_map(move |file| folders.iter().map(move |folder| folder.join(&file)))
        .filter(|path| path.is_file())
}
