//! Regenerates the built-in surface of the class library.

use std::env;
use std::path::PathBuf;

use anyhow::Result;

use crate::process::{Run, cargo};
use crate::{conda, paths};

pub fn run() -> Result<()> {
    let dotnet_root = match env::var_os("DOTNET_ROOT") {
        Some(root) => PathBuf::from(root),
        None => conda::install("dotnet", &["dotnet-sdk=10"], "a .NET SDK (DOTNET_ROOT)")?.join("lib/dotnet"),
    };
    let example = ["run", "--package", "sharpscope-core", "--features", "surface", "--example", "surface"];
    cargo().args(example).arg(dotnet_root).arg(paths::root().join("core/data/surface.bin")).run()
}
