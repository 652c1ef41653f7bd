//! Profile-guided optimisation: builds a binary that counts its branches, trains it, and builds again by those counts.
//!
//! `RUSTFLAGS` would have every dependency compiled twice more, wasmtime among them. So xtask stands in as cargo's wrapper
//! for the workspace's own crates, and gives the flag to those alone.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::Result;

use crate::oracle::{quoted, score_command};
use crate::platform::Platform;
use crate::process::{Run, cargo, command, rustup_add};
use crate::{binary, cross, paths, python};

const FLAG: &str = "SHARPSCOPE_RUSTC_FLAG";
const GENERATE: &str = "-Cprofile-generate=";

/// `None` unless cargo has started this program in place of rustc.
pub fn wrap_rustc() -> Option<ExitCode> {
    let flag = env::var_os(FLAG)?;
    let mut words = env::args_os().skip(1);
    let mut rustc = Command::new(words.next()?);
    rustc.args(words).arg(&flag);
    // Zig cannot link the counters. That binary runs only here, so this machine's linker will do.
    if cfg!(target_os = "linux") && flag.to_string_lossy().starts_with(GENERATE) {
        rustc.arg("-Clinker=cc");
    }
    let status = rustc.status();
    Some(if status.is_ok_and(|status| status.success()) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// `build` makes a release binary that this machine can run: a cross build for `platform`, or else its own.
pub fn optimise(build: &mut Command, platform: Option<Platform>) -> Result<()> {
    rustup_add("component", "llvm-tools")?;
    let folder = tempfile::tempdir()?;
    let (counts, profile) = (folder.path().join("counts"), folder.path().join("sharpscope.profdata"));
    build_with(build, platform, GENERATE, &counts)?;
    train(&match platform {
        Some(platform) => cross::output_folder(platform, "release").join(platform.program()),
        None => binary::built_in("release"),
    })?;
    command(llvm_profdata()?).arg("merge").arg("--output").arg(&profile).arg(&counts).run()?;
    build_with(build, platform, "-Cprofile-use=", &profile)
}

fn build_with(build: &mut Command, platform: Option<Platform>, option: &str, path: &Path) -> Result<()> {
    // Cargo does not see the flag, and would take the crates of the other build for fresh.
    let packages = ["sharpscope", "sharpscope-core", "sharpscope-hosting"].map(|name| format!("--package={name}"));
    let target = platform.map(|platform| format!("--target={}", platform.triple()));
    cargo().args(["clean", "--release"]).args(packages).args(target).run()?;
    let flag = [OsStr::new(option), path.as_os_str()].join(OsStr::new(""));
    build.env("RUSTC_WORKSPACE_WRAPPER", env::current_exe()?).env(FLAG, flag).run()
}

/// What never runs here is optimised for size, so each language has its turn.
fn train(binary: &Path) -> Result<()> {
    let fixtures = paths::root().join("tests/fixtures");
    let mut workspaces = vec![python::pythonnet()?.join("pythonnet.sln"), paths::root().join("examples/shop")];
    workspaces.extend(["binder", "razor", "fsharp", "visual-basic"].map(|name| fixtures.join(name)));
    for workspace in workspaces {
        score_command("train", &quoted(binary))?.arg(workspace).run()?;
    }
    Ok(())
}

fn llvm_profdata() -> Result<PathBuf> {
    let libraries = command("rustc").args(["--print", "target-libdir"]).read()?;
    Ok(Path::new(libraries.trim()).with_file_name("bin").join("llvm-profdata"))
}
