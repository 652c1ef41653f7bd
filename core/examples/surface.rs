//! Writes the built-in surface from the reference packs of a .NET installation. `cargo xtask surface` runs it.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "a development tool, not part of the library")]

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use sharpscope_core::{PackFiles, write_surface};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [dotnet_root, output] = &arguments[..] else { return Err("usage: surface DOTNET_ROOT OUTPUT".into()) };
    let packs = ["Microsoft.NETCore.App.Ref", "Microsoft.AspNetCore.App.Ref"];
    let packs = packs.iter().map(|name| newest(Path::new(dotnet_root), name)).collect::<Result<_>>()?;
    Ok(fs::write(output, write_surface(packs)?)?)
}

fn newest(dotnet_root: &Path, name: &str) -> Result<PackFiles> {
    let folder = dotnet_root.join("packs").join(name);
    let versions = fs::read_dir(&folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let releases = versions.filter_map(|entry| {
        let entry = entry.ok()?;
        let parts = entry.file_name().to_str()?.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<_>>>()?;
        Some((<[u32; 3]>::try_from(parts).ok()?, entry.path()))
    });
    let ([major, minor, _], path) = releases.max().ok_or(format!("no release of {name} is installed"))?;
    let version = format!("{major}.{minor}");
    let mut assemblies = Vec::new();
    for entry in fs::read_dir(path.join(format!("ref/net{version}")))? {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "dll") {
            assemblies.push(fs::read(path)?);
        }
    }
    Ok(PackFiles { name: name.into(), version, assemblies })
}
