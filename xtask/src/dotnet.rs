//! A .NET SDK, for the tasks that read its reference packs.

use std::env;
use std::path::PathBuf;

use anyhow::Result;

use crate::{conda, paths};

pub fn root() -> Result<PathBuf> {
    match env::var_os("DOTNET_ROOT") {
        Some(root) => Ok(root.into()),
        None => install(),
    }
}

pub fn install() -> Result<PathBuf> {
    Ok(conda::install("dotnet", &["dotnet-sdk=10"], "a .NET SDK 10 (DOTNET_ROOT)")?.join("lib/dotnet"))
}

/// What an earlier `install` left.
pub fn installed() -> Option<PathBuf> {
    Some(paths::tool("dotnet").join("lib/dotnet")).filter(|root| root.is_dir())
}
