//! The user's own folder for journals, and the lock that commits and recoveries take turns with.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sharpscope_core::{Error, ErrorCode};

const LOCK_PATIENCE: Duration = Duration::from_secs(20);

pub struct StateFolder(pub PathBuf);

/// The system releases it when the process ends, however that happens.
pub struct Lock {
    _files: Vec<File>,
}

impl StateFolder {
    pub fn of_user() -> Option<StateFolder> {
        let named = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let home = || std::env::home_dir().filter(|path| path.is_absolute());
        let parent = named("XDG_STATE_HOME").or_else(|| match std::env::consts::OS {
            // A client may start us without that variable.
            "windows" => named("LOCALAPPDATA").or_else(|| Some(home()?.join(r"AppData\Local"))),
            "macos" => Some(home()?.join("Library/Application Support")),
            _ => Some(home()?.join(".local/state")),
        });
        Some(StateFolder(crate::disk::plain(&parent?).join("sharpscope")))
    }

    pub fn is_within(&self, root: &Path) -> bool {
        let real = self.0.ancestors().find_map(|folder| crate::disk::real_path(folder).ok());
        self.0.starts_with(root) || real.is_some_and(|real| real.starts_with(root))
    }

    /// Makes one of its subfolders. They hold copies of source, so only the user may enter.
    pub fn make(&self, name: &str) -> io::Result<PathBuf> {
        let (mut builder, folder) = (DirBuilder::new(), self.0.join(name));
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder).map(|()| folder)
    }

    /// Sorted.
    pub fn list(&self, name: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.0.join(name)).into_iter().flatten().flatten();
        let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
        paths.sort();
        paths
    }

    pub fn journals(&self) -> Vec<PathBuf> {
        self.list("journals")
    }

    pub fn failure(&self, error: &io::Error) -> Error {
        let cause = format!("the journal cannot be kept in {}: {error}; no file was changed", self.0.display());
        Error::new(
            ErrorCode::Unavailable,
            cause,
            "make room or permission there, or set XDG_STATE_HOME, and commit again",
        )
    }

    /// One for all of the user's workspaces, since they can nest. Where a folder can be locked, the root is too, which
    /// holds back servers that have another state folder.
    pub fn lock(&self, root: &Path) -> Result<Lock, Error> {
        // Windows cannot lock a file that is open only for appending.
        let open = || File::options().create(true).write(true).truncate(false).open(self.make("")?.join("lock"));
        let own = open().map_err(|error| self.failure(&error))?;
        let (mut files, deadline) = (Vec::new(), Instant::now() + LOCK_PATIENCE);
        for (file, is_required) in [(Some(own), true), (File::open(root).ok(), false)] {
            let Some(file) = file else { continue };
            loop {
                match file.try_lock() {
                    Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                        std::thread::sleep(Duration::from_millis(5))
                    }
                    Err(TryLockError::WouldBlock) => {
                        let cause = "another process has been committing for too long; no file was changed";
                        return Err(Error::new(
                            ErrorCode::Conflict,
                            cause,
                            "see the other instances in server_status, and call again",
                        ));
                    }
                    Err(TryLockError::Error(error)) if is_required => return Err(self.failure(&error)),
                    _ => break,
                }
            }
            files.push(file);
        }
        Ok(Lock { _files: files })
    }
}
