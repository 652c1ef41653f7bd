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

/// The folder of fsautocomplete and Fantomas. They run on the SDK of `root`, so they get no .NET of their own.
pub fn fsharp_tools() -> Result<PathBuf> {
    let packages = ["--no-deps", "fsautocomplete=0.82", "fantomas=7"];
    Ok(conda::install("fsharp-tools", &packages, "fsautocomplete and Fantomas")?.join("bin"))
}
