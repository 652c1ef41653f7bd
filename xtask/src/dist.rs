//! `cargo xtask dist`: the binary with its sandbox, the guest, and the npm packages.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::process::{Run, cargo, command};
use crate::{modules, npm, paths};

/// Returns the `dist` folder.
pub fn build() -> Result<PathBuf> {
    let dist = paths::root().join("dist");
    let release = paths::target().join("release");
    let guest = modules::build()?.join(modules::GUEST);
    let precompiled = guest.with_extension("cwasm");
    // One environment for both builds, or each would undo the other's build script.
    let native = |target: [&str; 2]| -> Command {
        let mut build = cargo();
        build.args(["build", "--release", "--package", "sharpscope", "--features", "sandbox"]).args(target);
        build.env("SHARPSCOPE_EMBED_GUEST", &precompiled);
        build
    };
    native(["--example", "precompile"]).run()?;
    let precompile = release.join(format!("examples/precompile{EXE_SUFFIX}"));
    if !paths::is_newer(&precompiled, &guest) || !paths::is_newer(&precompiled, &precompile) {
        command(&precompile).arg(&guest).arg(&precompiled).run()?;
    }
    native(["--bin", "sharpscope"]).run()?;

    fs::create_dir_all(&dist)?;
    let binary = dist.join(format!("sharpscope{EXE_SUFFIX}"));
    // A running server keeps its file busy, but not its name.
    fs::remove_file(&binary).ok();
    fs::copy(release.join(format!("sharpscope{EXE_SUFFIX}")), &binary)?;
    // The same guest twice, since scripts fetch it by either name.
    for name in ["sharpscope-guest.wasm", "sharpscope-guest-fsharp.wasm"] {
        fs::copy(&guest, dist.join(name))?;
    }
    npm::pack_main(&dist)?;
    npm::pack_platform(&dist, &binary)?;
    Ok(dist)
}
