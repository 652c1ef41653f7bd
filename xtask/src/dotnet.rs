//! A .NET SDK, for the tasks that read its reference packs.

use std::env;
use std::path::PathBuf;

use anyhow::Result;

use crate::conda;

pub fn root() -> Result<PathBuf> {
    match env::var_os("DOTNET_ROOT") {
        Some(root) => Ok(root.into()),
        None => Ok(conda::install("dotnet", &["dotnet-sdk=10"], "a .NET SDK 10 (DOTNET_ROOT)")?.join("lib/dotnet")),
    }
}
