//! Where things are.

use std::env;
use std::path::{Path, PathBuf};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies inside the repository")
}

pub fn target() -> PathBuf {
    let chosen = env::var_os("CARGO_TARGET_DIR").and_then(|folder| std::path::absolute(folder).ok());
    chosen.unwrap_or_else(|| root().join("target"))
}

/// The folder of a program that we install ourselves.
pub fn tool(name: &str) -> PathBuf {
    target().join("tools").join(name)
}

/// False where either is missing.
pub fn is_newer(output: &Path, input: &Path) -> bool {
    let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
    modified(output).zip(modified(input)).is_some_and(|(output, input)| output >= input)
}
