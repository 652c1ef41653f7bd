//! Builds the `sharpscope` binary.

use std::path::PathBuf;

use anyhow::Result;

use crate::paths;
use crate::process::{Run, cargo};

pub fn debug() -> Result<PathBuf> {
    // This selection gives every crate the features that it has in `cargo test --workspace`, so one compilation serves.
    cargo().args(["build", "--workspace", "--bin", "sharpscope", "--example", "typescript"]).run()?;
    Ok(built_in("debug"))
}

pub fn release() -> Result<PathBuf> {
    cargo().args(["build", "--package", "sharpscope", "--release"]).run()?;
    Ok(built_in("release"))
}

pub fn built_in(folder: &str) -> PathBuf {
    paths::target().join(folder).join(format!("sharpscope{}", std::env::consts::EXE_SUFFIX))
}
