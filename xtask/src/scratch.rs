//! A throwaway copy of a checkout, for programs that write into what they open.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

/// `global.json` would pin an SDK other than the one installed.
const LEFT_OUT: &[&str] = &[".git", "node_modules", "global.json"];

pub struct Scratch {
    pub workspace: PathBuf,
    _folder: TempDir,
}

impl Scratch {
    /// Copies the whole checkout around `workspace`, since projects import files from above themselves.
    pub fn of(workspace: &Path) -> Result<Scratch> {
        let checkout = checkout_of(workspace);
        let folder = tempfile::tempdir()?;
        let copy = folder.path().join(checkout.file_name().context("refusing to copy the whole file system")?);
        copy_folder(checkout, &copy)?;
        Ok(Scratch { workspace: copy.join(workspace.strip_prefix(checkout)?), _folder: folder })
    }
}

/// The git repository; without one, the outermost folder with a solution or shared build settings.
fn checkout_of(workspace: &Path) -> &Path {
    let folders: Vec<&Path> =
        workspace.ancestors().filter(|path| path.is_dir()).take_while(|folder| !is_cache(folder)).collect();
    let repository = folders.iter().find(|folder| folder.join(".git").exists());
    let outermost = || folders.iter().rfind(|folder| has_build_files(folder));
    repository.or_else(outermost).or(folders.first()).copied().unwrap_or(workspace)
}

fn has_build_files(folder: &Path) -> bool {
    fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        name.starts_with("Directory.Build.") || name.ends_with(".sln") || name.ends_with(".slnx")
    })
}

fn is_cache(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists()
}

fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (source, copy) = (entry.path(), to.join(entry.file_name()));
        if LEFT_OUT.iter().any(|name| entry.file_name() == *name) {
            continue;
        }
        if entry.file_type()?.is_dir() && !is_cache(&source) {
            copy_folder(&source, &copy)?;
        } else if source.is_file() {
            fs::copy(&source, copy).with_context(|| format!("cannot copy {}", source.display()))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(files: &[&str]) -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        for file in files {
            let path = folder.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, "").unwrap();
        }
        folder
    }

    #[test]
    fn copies_the_repository_without_its_sdk_pin_or_caches() {
        let folder = folder_with(&[".git/HEAD", "global.json", "eng/A.props", "src/A.csproj", "target/CACHEDIR.TAG"]);
        let scratch = Scratch::of(&folder.path().join("src/A.csproj")).unwrap();
        let copy = scratch.workspace.ancestors().nth(2).unwrap();
        assert_ne!(copy, folder.path());
        let present = ["eng/A.props", "src/A.csproj", ".git", "global.json", "target"].map(|f| copy.join(f).exists());
        assert_eq!(present, [true, true, false, false, false]);
    }

    #[test]
    fn sources_unpacked_in_a_cache_are_their_own_checkout() {
        let folder = folder_with(&[".git/HEAD", "target/CACHEDIR.TAG", "target/x/X.sln", "target/x/src/A.csproj"]);
        assert_eq!(checkout_of(&folder.path().join("target/x/src/A.csproj")), folder.path().join("target/x"));
    }
}
