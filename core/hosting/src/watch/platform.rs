//! What the watcher needs of a host: the status of paths, and the kernel's change events.

use std::time::Duration;

use serde::Deserialize;

pub trait Platform {
    type Queue: Queue;

    fn open_queue(&self) -> Result<Self::Queue, NoQueue>;
    /// With links followed. `None` if nothing is there.
    fn status(&self, path: &str) -> Option<Status>;
    /// A host overrides this where many at once cost less.
    fn statuses(&self, paths: &[&str]) -> Vec<Option<Status>> {
        paths.iter().map(|path| self.status(path)).collect()
    }
    /// Since 1970, like [`Status::changed`].
    fn now(&self) -> Duration;
    /// Tells the user, on stderr.
    fn warn(&self, line: &str);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Status {
    pub identity: Identity,
    pub size: u64,
    /// Unix's `ctime`, which no program can set back, else the time of modification. `None` if it is not known.
    pub changed: Option<Duration>,
}

/// Differs once another file has taken the path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Identity {
    pub device: u64,
    pub file: u64,
}

pub enum NoQueue {
    /// Only Linux queues an event before the write that causes it returns.
    EventsComeLate,
    /// With the system's words.
    CannotStart(String),
}

/// The change events of some folders. Dropping it ends all its watches.
pub trait Queue {
    /// Watches the entries of one folder. Two paths of the same folder may get the same id.
    fn add(&mut self, folder: &str) -> Result<WatchId, Refusal>;
    fn remove(&mut self, watch: WatchId);
    /// The magic number that `statfs` gives.
    fn file_system(&self, folder: &str) -> Option<u32>;
    /// Every event of a write that has finished.
    fn drain(&mut self) -> Result<Vec<Event>, Overflow>;
}

pub type WatchId = i32;

pub enum Refusal {
    AbsentOrUnreadable,
    NoWatchLeft,
    /// For a host that starts its queue only with the first watch.
    CannotStart(String),
}

/// Events were lost.
pub struct Overflow;

#[derive(Deserialize)]
pub struct Event {
    pub watch: WatchId,
    /// `None` for the folder itself.
    pub name: Option<String>,
    pub change: Change,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    Written,
    /// Created, deleted or moved, so the name no longer stands for what it did.
    Replaced,
}
