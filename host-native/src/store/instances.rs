//! Each server holds a lock on a file of its own. Unlike a process id, a lock cannot outlive its owner.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::overlap;
use super::state::StateFolder;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Instance {
    process: u32,
    version: String,
    folders: Vec<PathBuf>,
    can_edit: bool,
}

pub struct Presence {
    _lock: File,
}

impl Presence {
    pub fn announce(state: &StateFolder, folders: &[PathBuf], can_edit: bool) -> io::Result<Presence> {
        let folder = state.make("instances")?;
        live(state);
        let (process, version) = (std::process::id(), env!("CARGO_PKG_VERSION").to_owned());
        let instance = Instance { process, version, folders: folders.to_vec(), can_edit };
        // It gets its final name only once it is locked, so that nobody takes it for a dead server's. On Windows a
        // locked file cannot be read, so the description has a file of its own.
        let lock = tempfile::Builder::new().prefix(&format!("{process}-")).suffix(".new").tempfile_in(folder)?;
        lock.as_file().lock()?;
        let name = lock.path().with_extension("lock");
        fs::write(name.with_extension("json"), serde_json::to_vec(&instance)?)?;
        Ok(Presence { _lock: lock.persist(name)? })
    }
}

/// Also clears away the files of servers that have ended.
fn live(state: &StateFolder) -> Vec<Instance> {
    let read = |lock: PathBuf| {
        let description = lock.with_extension("json");
        if let Err(TryLockError::WouldBlock) = File::open(&lock).ok()?.try_lock_shared() {
            return serde_json::from_slice(&fs::read(description).ok()?).ok();
        }
        fs::remove_file(description).and(fs::remove_file(lock)).ok().and(None)
    };
    let locks = state.list("instances").into_iter().filter(|path| path.extension().is_some_and(|it| it == "lock"));
    locks.filter_map(read).collect()
}

pub fn others(state: &StateFolder, root: &Path) -> Vec<String> {
    let is_other =
        |it: &Instance| it.process != std::process::id() && it.folders.iter().any(|folder| overlap(folder, root));
    let describe = |it: Instance| {
        format!(
            "process {}, version {}, {}",
            it.process,
            it.version,
            if it.can_edit { "can edit" } else { "read-only" }
        )
    };
    live(state).into_iter().filter(is_other).map(describe).collect()
}
