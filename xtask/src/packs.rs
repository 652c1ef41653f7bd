//! A package cache with real reference assemblies, so that a build and sharpscope see the same ones without a feed.
//!
//! This module fetches the SDKs and the Debian package that hold them; `tests/roslyn/packs.py` lays them out.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{Missing, Run, command, find};
use crate::{conda, dotnet, paths, python};

const OLDER_SDKS: [&str; 3] = ["6", "8", "9"];

/// .NET Standard 2.0 and a few backports, which all come from the SDK in use. Nothing more is downloaded.
pub fn from_the_sdk() -> Result<PathBuf> {
    lay_out()?.run()?;
    Ok(folder())
}

/// Also .NET 6, 8 and 9, .NET Standard 2.1 and .NET Framework. The oracle names each framework that lacks its pack.
pub fn all() -> Result<PathBuf> {
    let mut layout = lay_out()?;
    for version in OLDER_SDKS {
        if let Some(root) = unless_missing(older_sdk(version))? {
            layout.arg("--older").arg(root);
        }
    }
    if let Some(mono) = unless_missing(mono())? {
        layout.arg("--mono").arg(mono);
    }
    layout.run()?;
    Ok(folder())
}

fn folder() -> PathBuf {
    paths::tool("packs")
}

fn lay_out() -> Result<Command> {
    let mut python = command(python::interpreter()?);
    python.arg("tests/roslyn/packs.py").arg(folder()).arg("--dotnet").arg(dotnet::root()?);
    Ok(python)
}

fn unless_missing(source: Result<PathBuf>) -> Result<Option<PathBuf>> {
    match source {
        Err(error) if error.is::<Missing>() => {
            eprintln!("SKIPPED some packs: {error}");
            Ok(None)
        }
        other => other.map(Some),
    }
}

pub fn older_sdk(version: &str) -> Result<PathBuf> {
    let package = format!("dotnet-sdk={version}");
    let prefix = conda::install(&format!("dotnet{version}"), &["--no-deps", &package], &format!(".NET SDK {version}"))?;
    Ok(prefix.join("lib/dotnet"))
}

/// The folder of Mono's `*-api` folders. The package is unpacked, not installed.
pub fn mono() -> Result<PathBuf> {
    let unpacked = paths::tool("mono");
    if !unpacked.exists() {
        if find("apt-get").is_none() {
            return Err(Missing("apt-get, to download Debian's mono-devel".to_owned()).into());
        }
        fs::create_dir_all(paths::tool(""))?;
        let stage = tempfile::tempdir_in(paths::tool(""))?;
        let download = || command("apt-get").args(["download", "-qq", "mono-devel"]).current_dir(&stage).run();
        // A fresh machine has no package lists yet.
        if download().is_err() {
            command("apt-get").args(["update", "-qq"]).run()?;
            download()?;
        }
        let package = fs::read_dir(&stage)?.next().context("apt-get downloaded nothing")??.path();
        let files = stage.path().join("files");
        command("dpkg-deb").arg("--extract").arg(package).arg(&files).run()?;
        fs::rename(files, &unpacked)?;
    }
    Ok(unpacked.join("usr/lib/mono"))
}
