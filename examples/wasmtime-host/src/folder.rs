//! Shows the guest one folder as its whole file system, with `/` at the top.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::{Value, json};

pub struct Folder(PathBuf);

impl Folder {
    pub fn new(path: &Path) -> io::Result<Folder> {
        path.canonicalize().map(Folder)
    }

    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        fs::read(self.locate(path).filter(|path| path.is_file())?).ok()
    }

    /// Symbolic links are left out.
    pub fn list(&self, path: &str) -> Option<Vec<Value>> {
        let describe = |entry: fs::DirEntry| {
            let kind = entry.file_type().ok().filter(|kind| kind.is_file() || kind.is_dir())?;
            Some(json!({ "name": entry.file_name().to_str()?, "kind": if kind.is_dir() { "folder" } else { "file" } }))
        };
        Some(fs::read_dir(self.locate(path)?).ok()?.flatten().filter_map(describe).collect())
    }

    /// The guest's paths are not trusted, so the real one must still lie inside.
    fn locate(&self, path: &str) -> Option<PathBuf> {
        self.0.join(path.trim_start_matches('/')).canonicalize().ok().filter(|real| real.starts_with(&self.0))
    }
}
