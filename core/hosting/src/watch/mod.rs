//! Tells what has changed among the files that loads were given. Nothing runs in the background: each call asks.
//!
//! The kernel queues an event before the write that causes it returns, so reading the queue dry is a barrier, with no
//! marker file, thread or delay. Each system has one interface of which that is true, and each watches something else:
//! [`Folders`] on Linux, [`Trees`] on Windows and [`Nodes`] on macOS. Whatever they cannot cover, the watcher polls: it
//! compares each path's status.
//!
//! While a load runs, a host calls [`Watcher::before`] for each need and only then reads, so that no write falls between
//! the two. Before each call, it passes what [`Watcher::barrier`] reports to `Session::invalidate`.

mod folders;
mod nodes;
mod platform;
mod stamps;
#[cfg(test)]
mod tests;
mod trees;

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use sharpscope_core::{Entry, EntryKind, Need};

pub use self::folders::{Event, Folders, Queue};
pub use self::nodes::{NodeEvent, NodeQueue, Nodes};
pub use self::platform::{Change, Coverage, Identity, Overflow, Platform, Reason, Refusal, Status, WatchId, Watches};
use self::stamps::{Stamp, Stamps, Subject};
pub use self::trees::{Lost, TreeEvent, TreeQueue, Trees};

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

enum Mode<W> {
    Fixed,
    Polling(Reason),
    Watching(W),
}

struct State<W> {
    mode: Mode<W>,
    /// While watching, only what events can miss: links, files with several names, and what no watch covers.
    stamps: Stamps,
    /// Set when watches were lost, until the next barrier.
    must_compare_all: bool,
    overflows: usize,
}

pub struct Watcher<P: Platform> {
    platform: P,
    state: Mutex<State<P::Watches>>,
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
            Mode::Watching(watches) => match watches.watch(need) {
                Ok(Coverage::Watched) => return,
                Ok(Coverage::Unwatched) => {}
                Err(reason) => {
                    state.mode = fall_back(&self.platform, reason);
                    state.must_compare_all = true;
                }
            },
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
        if let Mode::Watching(watches) = &mut self.state().mode
            && watches.watch_contents(path) == Coverage::Watched
        {
            return;
        }
        self.stamp(Subject::File, path);
    }

    /// For a file that another program kept us from reading. No event tells when that program lets go.
    pub fn read_again(&self, path: &str) {
        let mut state = self.state();
        if !matches!(state.mode, Mode::Fixed) {
            state.stamps.unsettle(path);
        }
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

    fn state(&self) -> MutexGuard<'_, State<P::Watches>> {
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

    fn drain_events(&self, state: &mut State<P::Watches>) -> Vec<String> {
        let Mode::Watching(watches) = &mut state.mode else { return Vec::new() };
        if let Ok(changed) = watches.changed() {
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

fn start_watching<P: Platform>(platform: &P) -> Mode<P::Watches> {
    match platform.open_watches() {
        Ok(watches) => Mode::Watching(watches),
        // The user can do nothing about it, so it is not worth a warning.
        Err(Reason::EventsComeLate) => Mode::Polling(Reason::EventsComeLate),
        Err(reason) => fall_back(platform, reason),
    }
}

fn fall_back<P: Platform>(platform: &P, reason: Reason) -> Mode<P::Watches> {
    tracing::warn!(%reason, "polling");
    platform.warn(&format!("sharpscope polls for changes at each call, because {reason}"));
    Mode::Polling(reason)
}

fn child(folder: &str, name: &str) -> String {
    format!("{}/{name}", folder.trim_end_matches('/'))
}

/// A path that names nothing. It has only the folder's entries read again, not all that is below it.
fn entries_of(folder: &str) -> String {
    child(folder, "*")
}

/// `top`, and those of the paths that lie below it.
fn paths_within<T>(by_path: &BTreeMap<String, T>, top: &str) -> Vec<String> {
    // `0` is the character after the slash.
    let below = by_path.range(format!("{top}/")..format!("{top}0")).map(|(path, _)| path.clone());
    below.chain([top.to_owned()]).collect()
}
