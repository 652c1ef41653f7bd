//! The files that a project's source generators made while it was compiled.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sharpscope_core::compiler::{Diagnostic, Failure, GeneratedFile, Severity};

use super::dotnet::broken;
use super::invocation::Invocation;

pub fn folder(invocation: &Invocation) -> PathBuf {
    invocation.assembly.with_extension("generated")
}

/// The compiler needs the folder to exist, and removes nothing from it.
pub fn clear(invocation: &Invocation) -> io::Result<()> {
    let folder = folder(invocation);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(folder)
}

/// `diagnostics` are those of the compilation. Most errors come after the generators have run, and do not matter.
pub fn read(invocation: &Invocation, diagnostics: &[Diagnostic]) -> Result<Vec<GeneratedFile>, Failure> {
    let mut files = Vec::new();
    collect(&folder(invocation), "", &mut files).map_err(broken)?;
    files.sort_by(|a, b| a.name.cmp(&b.name));
    match diagnostics.iter().find(|found| found.severity == Severity::Error) {
        Some(error) if files.is_empty() => Err(Failure::Broken(format!("{}: {}", error.id, error.message))),
        _ => Ok(files),
    }
}

fn collect(folder: &Path, prefix: &str, files: &mut Vec<GeneratedFile>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            collect(&entry.path(), &format!("{name}/"), files)?;
        } else {
            files.push(GeneratedFile { name, bytes: fs::read(entry.path())? });
        }
    }
    Ok(())
}
