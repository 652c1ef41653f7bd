//! What the watcher needs of a host: the status of paths, and the kernel's change events.

use std::fmt;
use std::time::Duration;

use serde::Deserialize;
use sharpscope_core::Need;

pub trait Platform {
    type Watches: Watches;

    fn open_watches(&self) -> Result<Self::Watches, Reason>;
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
    /// The time of the last change, which unlike that of modification is not set back by a copy. `None` if it is not known.
    pub changed: Option<Duration>,
}

/// Differs once another file has taken the path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Identity {
    pub device: u64,
    pub file: u64,
}

/// One system's way to hear of changes. Dropping it ends all its watches.
pub trait Watches {
    /// From now on, a change to what `need` asks for is reported.
    fn watch(&mut self, need: &Need) -> Result<Coverage, Reason>;
    /// From now on, a write to the file is reported, whichever of its hard links it goes through.
    fn watch_contents(&mut self, _file: &str) -> Coverage {
        Coverage::Unwatched
    }
    /// The paths of every write that has finished since the last time.
    fn changed(&mut self) -> Result<Vec<String>, Overflow>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    Watched,
    /// This one path has to be polled.
    Unwatched,
}

/// Why the watcher polls everything.
pub enum Reason {
    Asked,
    /// Node has no way to read the kernel's queue dry, except on Linux.
    EventsComeLate,
    /// With the system's words.
    NoInotify(String),
    NoKqueue(String),
    NoWatchLeft,
    Shared(String),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Reason::Asked => write!(f, "--poll was given"),
            Reason::EventsComeLate => write!(f, "this system's change events can come late"),
            Reason::NoInotify(cause) => {
                write!(f, "inotify cannot start ({cause}); raise fs.inotify.max_user_instances")
            }
            Reason::NoKqueue(cause) => write!(f, "kqueue cannot start ({cause})"),
            Reason::NoWatchLeft => write!(f, "no inotify watch is left; raise fs.inotify.max_user_watches"),
            Reason::Shared(folder) => {
                write!(f, "{folder} is on a shared file system, which sends no events for remote writes")
            }
        }
    }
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

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    Written,
    /// Created, deleted or moved, so the name no longer stands for what it did.
    Replaced,
}
