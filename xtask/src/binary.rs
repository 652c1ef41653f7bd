//! Builds the `sharpscope` binary.

use std::path::PathBuf;

use anyhow::Result;

use crate::paths;
use crate::process::{Run, cargo};

pub fn debug() -> Result<PathBuf> {
    build("dev", "debug")
}

pub fn release() -> Result<PathBuf> {
    build("release", "release")
}

fn build(profile: &str, folder: &str) -> Result<PathBuf> {
    cargo().args(["build", "--package", "sharpscope", "--profile", profile]).run()?;
    Ok(paths::target().join(folder).join(format!("sharpscope{}", std::env::consts::EXE_SUFFIX)))
}
