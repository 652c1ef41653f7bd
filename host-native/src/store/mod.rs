//! Commits a transaction to disk so that a crash at any moment leaves a way to all the old files or all the new.
//! `docs/commits.md` has the protocol and the journal's format.

mod commit;
mod held;
mod instances;
mod io;
mod journal;
mod locked;
mod recovery;
mod state;
mod target;
#[cfg(test)]
mod tests;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use sharpscope_core::store::{Commit, Store};
use sharpscope_core::{Error, ErrorCode, Options};

use self::instances::Presence;
use self::io::Io;
use self::locked::LockedCommit;
use self::recovery::Conflict;
use self::state::StateFolder;
#[cfg(unix)]
use self::unix as system;
#[cfg(windows)]
use self::windows as system;

pub struct DiskStore {
    /// `None` if the user has no home.
    state: Option<StateFolder>,
    /// The folders that the server was started on.
    places: Vec<PathBuf>,
    io: Io,
    /// What recovery has done since this process began, each line with its workspace root.
    log: Mutex<Vec<(PathBuf, String)>>,
    presence: Mutex<Option<Presence>>,
}

/// Whether work on one folder can touch the files of the other.
fn overlap(a: &Path, b: &Path) -> bool {
    a.starts_with(b) || b.starts_with(a)
}

impl DiskStore {
    /// Recovers whatever commits to this workspace were interrupted.
    pub fn open(options: &Options) -> DiskStore {
        let store = DiskStore::new(StateFolder::of_user(), crate::disk::workspace_roots(options), Io::default());
        for place in &store.places {
            if let Err(error) = store.recover(place) {
                store.note(place, error.cause);
            }
        }
        store
    }

    fn new(state: Option<StateFolder>, places: Vec<PathBuf>, io: Io) -> DiskStore {
        DiskStore { state, places, io, log: Mutex::default(), presence: Mutex::default() }
    }

    /// Makes this process known to the other servers, for as long as it lives.
    pub fn announce(&self, can_edit: bool) {
        // A server that was started in the home folder or above it has no workspace yet.
        let is_narrow = |place: &&PathBuf| {
            place.parent().is_some() && !std::env::home_dir().is_some_and(|home| home.starts_with(place))
        };
        let places = Vec::from_iter(self.places.iter().filter(is_narrow).cloned());
        let state = self.state.as_ref().filter(|state| !places.iter().any(|place| state.is_within(place)));
        let presence = state.and_then(|state| Presence::announce(state, &places, can_edit).ok());
        *self.presence.lock().unwrap_or_else(PoisonError::into_inner) = presence;
    }

    fn note(&self, root: &Path, line: String) {
        tracing::warn!(line, "recovery");
        crate::log(&format!("[Recovery] {line}"));
        self.log.lock().unwrap_or_else(PoisonError::into_inner).push((root.to_owned(), line));
    }

    /// Whatever lies within a workspace may have come with it, and so is never believed.
    fn state_outside(&self, root: &Path) -> Result<&StateFolder, Error> {
        let next = "set XDG_STATE_HOME to a folder outside the workspace";
        match &self.state {
            Some(state) if !state.is_within(root) => Ok(state),
            Some(_) => Err(Error::new(ErrorCode::Unavailable, "the journal would lie inside the workspace", next)),
            None => Err(Error::new(ErrorCode::Unavailable, "there is no home folder to keep the journal in", next)),
        }
    }

    fn recover(&self, root: &Path) -> Result<(), Error> {
        // The lock is not worth waiting for, or making a folder for, unless there is a journal.
        match self.state_outside(root).ok().filter(|state| !state.journals().is_empty()) {
            Some(state) => state.lock(root).map(|_lock| self.recover_locked(state, root)),
            None => Ok(()),
        }
    }

    fn recover_locked(&self, state: &StateFolder, root: &Path) {
        recovery::run(state, root, &self.io).into_iter().for_each(|line| self.note(root, line));
    }

    fn unsettled(&self, root: &Path) -> Vec<String> {
        let Ok(state) = self.state_outside(root) else { return Vec::new() };
        let conflicts = Conflict::all(state, root).into_iter().map(|conflict| conflict.to_string());
        conflicts.chain(recovery::unfinished(state, root)).collect()
    }

    fn refuse_if_unsettled(&self, root: &Path) -> Result<(), Error> {
        let next = "compare those files, mend them by other means, then call transaction_rollback with settle: true";
        match self.unsettled(root).join("\n") {
            cause if cause.is_empty() => Ok(()),
            cause => Err(Error::new(ErrorCode::Conflict, cause, next)),
        }
    }
}

impl Store for DiskStore {
    fn begin_commit(&self, root: &str) -> Result<Box<dyn Commit + '_>, Error> {
        let root = Path::new(root);
        let state = self.state_outside(root)?;
        let lock = state.lock(root)?;
        tracing::info!("locked");
        self.recover_locked(state, root);
        self.refuse_if_unsettled(root)?;
        Ok(Box::new(LockedCommit { state, root: root.to_owned(), io: &self.io, _lock: lock }))
    }

    fn check_settled(&self, root: &str) -> Result<(), Error> {
        let root = Path::new(root);
        let Ok(state) = self.state_outside(root) else { return Ok(()) };
        if state.journals().is_empty() && Conflict::all(state, root).is_empty() {
            return Ok(());
        }
        // Without the lock, a journal may be that of a commit which is still running.
        let _lock = state.lock(root)?;
        self.recover_locked(state, root);
        self.refuse_if_unsettled(root)
    }

    fn settle(&self, root: &str) -> Result<Vec<String>, Error> {
        let root = Path::new(root);
        let state = self.state_outside(root)?;
        let _lock = state.lock(root)?;
        self.recover_locked(state, root);
        recovery::settle(state, root).map_err(|error| state.failure(&error))
    }

    fn recoveries(&self, root: &str) -> Vec<String> {
        let root = Path::new(root);
        let unsettled = self.check_settled(&root.to_string_lossy()).err();
        let unsettled = unsettled
            .iter()
            .flat_map(|error| error.cause.lines().map(|line| format!("{line}; edits wait: {}", error.next)));
        let log = self.log.lock().unwrap_or_else(PoisonError::into_inner);
        log.iter().filter(|(own, _)| overlap(own, root)).map(|(_, line)| line.clone()).chain(unsettled).collect()
    }

    fn instances(&self, root: &str) -> Vec<String> {
        let root = Path::new(root);
        self.state_outside(root).map(|state| instances::others(state, root)).unwrap_or_default()
    }
}
