//! Installs the programs that neither conda-forge nor their makers' registries have.

use std::path::PathBuf;

use anyhow::Result;

use crate::process::{Missing, Run, command, find};

/// Where `program` is, after installing `packages` if it was not on `PATH`.
pub fn install(program: &str, packages: &[&str]) -> Result<PathBuf> {
    let is_root = || command("id").arg("-u").probe().is_some_and(|id| id.trim() == "0");
    if find(program).is_none() && find("apt-get").is_some() && is_root() {
        command("apt-get").args(["update", "-qq"]).run()?;
        command("apt-get")
            .args(["install", "-qq", "--yes", "--no-install-recommends"])
            .args(packages)
            .env("DEBIAN_FRONTEND", "noninteractive")
            .run()?;
    }
    Ok(find(program).ok_or_else(|| Missing(format!("`{program}` on PATH")))?)
}
