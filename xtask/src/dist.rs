//! `cargo xtask dist`: the binary with its sandbox, the guest, and the packages for npm and `dotnet tool`.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::platform::Platform;
use crate::process::{Run, cargo, command};
use crate::{cross, modules, npm, nuget, paths, pgo};

#[derive(clap::Args)]
pub struct Args {
    /// Cross-compile only this platform's binary and packages, as in `linux-arm64-musl`; may be repeated
    #[arg(long = "platform", value_name = "NAME", value_parser = Platform::named)]
    platforms: Vec<Platform>,
    /// Optimise the binary by a profile of its own work, for which it is compiled twice
    #[arg(long)]
    pgo: bool,
}

pub fn run(args: &Args) -> Result<()> {
    if args.platforms.is_empty() {
        build_with(|build| if args.pgo { pgo::optimise(build, None) } else { build.run() })?;
    }
    for &platform in &args.platforms {
        ensure!(!args.pgo || platform.is_like_this(), "--pgo needs a machine that can run {}", platform.name());
        build_for(platform, args.pgo)?;
    }
    Ok(())
}

pub fn folder() -> PathBuf {
    paths::root().join("dist")
}

/// Returns the `dist` folder.
pub fn build() -> Result<PathBuf> {
    build_with(Run::run)
}

fn build_with(compile: impl FnOnce(&mut Command) -> Result<()>) -> Result<PathBuf> {
    let dist = folder();
    let platform = Platform::this()?;
    let guest = modules::build()?.join(modules::GUEST);
    let precompiled = precompile(&guest)?;
    compile(with_sandbox(cargo().arg("build"), &precompiled).args(["--bin", "sharpscope"]))?;
    pack(platform, &paths::target().join("release"), &dist)?;
    // The same guest twice, since scripts fetch it by either name.
    for name in ["sharpscope-guest.wasm", "sharpscope-guest-fsharp.wasm"] {
        fs::copy(&guest, dist.join(name))?;
    }
    npm::pack_main(&dist)?;
    nuget::pack_main(&dist)?;
    Ok(dist)
}

fn build_for(platform: Platform, is_profiled: bool) -> Result<()> {
    let mut build = cross::cargo_command("zigbuild", platform)?;
    // The guest becomes machine code for the kernel and the processor on which wasmtime runs.
    if platform.is_like_this() {
        with_sandbox(&mut build, &precompile(&modules::build()?.join(modules::GUEST))?);
    } else {
        eprintln!("{} gets no sandbox: only a machine of that kind can build one", platform.name());
        build.args(["--release", "--package", "sharpscope"]);
    }
    build.args(["--bin", "sharpscope"]);
    if is_profiled {
        pgo::optimise(&mut build, Some(platform))?;
    } else {
        build.run()?;
    }
    pack(platform, &cross::output_folder(platform, "release"), &folder().join(platform.name()))
}

/// One environment for every such build, or each would undo the other's build script.
fn with_sandbox<'a>(build: &'a mut Command, precompiled: &Path) -> &'a mut Command {
    build.args(["--release", "--package", "sharpscope", "--features", "sandbox"]);
    build.env("SHARPSCOPE_EMBED_GUEST", precompiled)
}

fn precompile(guest: &Path) -> Result<PathBuf> {
    let precompiled = guest.with_extension("cwasm");
    with_sandbox(cargo().arg("build"), &precompiled).args(["--example", "precompile"]).run()?;
    let program = paths::target().join(format!("release/examples/precompile{EXE_SUFFIX}"));
    if !paths::is_newer(&precompiled, guest) || !paths::is_newer(&precompiled, &program) {
        command(&program).arg(guest).arg(&precompiled).run()?;
    }
    Ok(precompiled)
}

/// Copies the binary from `built` to `place`, and writes its packages to `dist`.
fn pack(platform: Platform, built: &Path, place: &Path) -> Result<()> {
    fs::create_dir_all(place)?;
    let binary = place.join(platform.program());
    // A running server keeps its file busy, but not its name.
    fs::remove_file(&binary).ok();
    fs::copy(built.join(platform.program()), &binary)?;
    npm::pack_platform(&folder(), platform, &binary)?;
    nuget::pack_platform(&folder(), platform, &binary)
}
