//! Tells what has changed among the files that loads were given. Nothing runs in the background: each call asks.
//!
//! Linux queues an event before the write that causes it returns, so reading the queue dry is a barrier, with no marker
//! file, thread or delay. Where events cannot be trusted, the watcher compares each path's status instead.
//!
//! While a load runs, a host calls [`Watcher::before`] for each need and only then reads, so that no write falls between
//! the two. Before each call, it passes what [`Watcher::barrier`] reports to `Session::invalidate`.

mod folders;
mod platform;
mod stamps;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use sharpscope_core::{Entry, EntryKind, Need};

use self::folders::Folders;
pub use self::platform::{Change, Event, Identity, NoQueue, Overflow, Platform, Queue, Refusal, Status, WatchId};
use self::stamps::{Stamp, Stamps, Subject};

/// Stands for every path. Reading everything again also puts all of it under a new mode's watch.
const EVERYTHING: &str = "/";
/// A switch of branches changes thousands.
const MOST_LOGGED_PATHS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Freshness {
    Watch,
    Poll,
    Fixed,
}

/// Why the watcher polls.
enum Reason {
    Asked,
    EventsComeLate,
    CannotStart(String),
    NoWatchLeft,
    Shared(String),
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Reason::Asked => write!(f, "--poll was given"),
            Reason::EventsComeLate => write!(f, "this system's change events can come late"),
            Reason::CannotStart(cause) => {
                write!(f, "inotify cannot start ({cause}); raise fs.inotify.max_user_instances")
            }
            Reason::NoWatchLeft => write!(f, "no inotify watch is left; raise fs.inotify.max_user_watches"),
            Reason::Shared(folder) => {
                write!(f, "{folder} is on a shared file system, which sends no events for remote writes")
            }
        }
    }
}

enum Mode<Q> {
    Fixed,
    Polling(Reason),
    Watching(Folders<Q>),
}

struct State<Q> {
    mode: Mode<Q>,
    /// While watching, only what events can miss: links, and files with several names.
    stamps: Stamps,
    /// Set when watches were lost, until the next barrier.
    must_compare_all: bool,
    overflows: usize,
}

pub struct Watcher<P: Platform> {
    platform: P,
    state: Mutex<State<P::Queue>>,
}

impl<P: Platform> Watcher<P> {
    pub fn new(platform: P, freshness: Freshness) -> Watcher<P> {
        let mode = match freshness {
            Freshness::Fixed => Mode::Fixed,
            Freshness::Poll => Mode::Polling(Reason::Asked),
            Freshness::Watch => start_watching(&platform),
        };
        let state = State { mode, stamps: Stamps::default(), must_compare_all: false, overflows: 0 };
        let watcher = Watcher { platform, state: Mutex::new(state) };
        tracing::info!(mode = watcher.describe(), "watcher");
        watcher
    }

    pub fn before(&self, need: &Need) {
        let mut state = self.state();
        match &mut state.mode {
            Mode::Fixed => return,
            Mode::Polling(_) => {}
            Mode::Watching(folders) => {
                let Err(reason) = folders.watch(need) else { return };
                state.mode = fall_back(&self.platform, reason);
                state.must_compare_all = true;
            }
        }
        drop(state);
        match need {
            Need::Read(path) => self.stamp(Subject::File, path),
            Need::List(path) => self.stamp(Subject::Folder, path),
        }
    }

    /// For a file that is about to be read and has several hard links. A write through one in another folder sends ours no
    /// event.
    pub fn has_other_names(&self, path: &str) {
        self.stamp(Subject::File, path);
    }

    /// A link can come to lead elsewhere with no event in its own folder.
    pub fn listed(&self, folder: &str, entries: &[Entry]) {
        for entry in entries {
            if entry.link.is_some() || entry.kind == EntryKind::Other {
                self.stamp(Subject::Link, &child(folder, &entry.name));
            }
        }
    }

    /// Hands over every change that finished before now. No other barrier passes until `report` returns.
    pub fn barrier<T>(&self, report: impl FnOnce(Vec<String>) -> T) -> T {
        let mut state = self.state();
        let mut changed = self.drain_events(&mut state);
        if std::mem::take(&mut state.must_compare_all) {
            changed = vec![EVERYTHING.to_owned()];
        }
        changed.extend(state.stamps.changed(&self.platform));
        changed.sort_unstable();
        changed.dedup();
        if !changed.is_empty() {
            let first = &changed[..changed.len().min(MOST_LOGGED_PATHS)];
            tracing::info!(count = changed.len(), paths = ?first, "changed");
        }
        report(changed)
    }

    /// For `server_status`.
    pub fn describe(&self) -> String {
        let state = self.state();
        let described = match &state.mode {
            Mode::Fixed => "fixed until reload_solution (--no-watch)".to_owned(),
            Mode::Polling(reason) => format!("polling at each call, because {reason}"),
            Mode::Watching(_) => "watching".to_owned(),
        };
        match state.overflows {
            0 => described,
            count => format!("{described}; after each overflow of the event queue ({count}), every file was compared"),
        }
    }

    fn state(&self) -> MutexGuard<'_, State<P::Queue>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stamp(&self, subject: Subject, path: &str) {
        if matches!(self.state().mode, Mode::Fixed) {
            return;
        }
        // Outside the lock, since many threads read at once.
        let now = self.platform.now();
        let stamp = Stamp::of(subject, self.platform.status(path), now);
        self.state().stamps.keep(subject, path, stamp);
    }

    fn drain_events(&self, state: &mut State<P::Queue>) -> Vec<String> {
        let Mode::Watching(folders) = &mut state.mode else { return Vec::new() };
        if let Ok(changed) = folders.changed() {
            return changed;
        }
        tracing::warn!("the event queue has overflowed");
        state.overflows += 1;
        state.must_compare_all = true;
        // The old watches go first, since they count against the same limit.
        state.mode = Mode::Fixed;
        state.mode = start_watching(&self.platform);
        Vec::new()
    }
}

fn start_watching<P: Platform>(platform: &P) -> Mode<P::Queue> {
    match platform.open_queue() {
        Ok(queue) => Mode::Watching(Folders::new(queue)),
        Err(NoQueue::EventsComeLate) => Mode::Polling(Reason::EventsComeLate),
        Err(NoQueue::CannotStart(cause)) => fall_back(platform, Reason::CannotStart(cause)),
    }
}

fn fall_back<P: Platform>(platform: &P, reason: Reason) -> Mode<P::Queue> {
    tracing::warn!(%reason, "polling");
    platform.warn(&format!("sharpscope polls for changes at each call, because {reason}"));
    Mode::Polling(reason)
}

fn child(folder: &str, name: &str) -> String {
    format!("{}/{name}", folder.trim_end_matches('/'))
}
