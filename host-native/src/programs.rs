//! Finds the outside programs that `--trust` starts.

use std::env;
use std::path::{Path, PathBuf};

/// The file that `path` stands for. On Windows its extension may be left out, and installers leave a shell script
/// under the bare name, beside the batch file.
pub fn at(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let extensions: &[&str] = if cfg!(windows) { &["exe", "cmd", "bat", ""] } else { &[""] };
    extensions.iter().map(|extension| path.with_added_extension(extension)).find(|file| file.is_file())
}

/// Never in a folder that is relative, which could be the repository's.
pub fn on_path(name: &Path) -> Option<PathBuf> {
    let folders = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&folders).filter(|folder| folder.is_absolute()).find_map(|folder| at(&folder.join(name)))
}
