//! Writes the built-in surface from folders of reference assemblies. `cargo xtask surface` runs it.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "a development tool, not part of the library")]

use std::error::Error;
use std::{env, fs};

use sharpscope_core::{PackFiles, write_surface};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let usage = "usage: surface OUTPUT [PACK VERSION FOLDER]...";
    let (output, rest) = arguments.split_first().ok_or(usage)?;
    let (triples, []) = rest.as_chunks() else { return Err(usage.into()) };
    let mut packs = Vec::new();
    for [name, version, folder] in triples {
        let mut assemblies = Vec::new();
        for entry in fs::read_dir(folder).map_err(|error| format!("{folder}: {error}"))? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "dll") {
                assemblies.push(fs::read(path)?);
            }
        }
        packs.push(PackFiles { name: name.clone(), version: version.clone(), assemblies });
    }
    Ok(fs::write(output, write_surface(packs)?)?)
}
