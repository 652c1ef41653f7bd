//! Installs programs that the machine lacks from conda-forge.

use std::path::PathBuf;

use anyhow::Result;

use crate::paths;
use crate::process::{Missing, Run, command, find};

/// The prefix that holds `packages`. `need` tells a user without micromamba what to install instead.
pub fn install(name: &str, packages: &[&str], need: &str) -> Result<PathBuf> {
    let prefix = paths::tool(name);
    let stamp = prefix.join("installed");
    if std::fs::read_to_string(&stamp).is_ok_and(|installed| installed == packages.join(" ")) {
        return Ok(prefix);
    }
    let micromamba = find("micromamba").ok_or_else(|| Missing(format!("{need}, or micromamba to install it")))?;
    if prefix.exists() {
        std::fs::remove_dir_all(&prefix)?;
    }
    command(micromamba)
        .args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"])
        .arg(&prefix)
        .args(packages)
        .stdout(std::io::stderr())
        .run()?;
    std::fs::write(stamp, packages.join(" "))?;
    Ok(prefix)
}
