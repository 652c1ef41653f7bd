//! Tells what has changed among the files that loads were given. Nothing runs in the background: each call asks.

#[cfg(target_os = "linux")]
mod inotify;
mod stamps;

use std::sync::{Mutex, MutexGuard, PoisonError};

use sharpscope_core::{EntryKind, Need, Supply};

#[cfg(target_os = "linux")]
use self::inotify::Inotify;
use self::stamps::{Stamps, Subject};
use crate::disk;

/// Stands for every path.
#[cfg(target_os = "linux")]
const EVERYTHING: &str = "/";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Freshness {
    Watch,
    Poll,
    Fixed,
}

enum Mode {
    Fixed,
    /// With the reason.
    Polling(String),
    #[cfg(target_os = "linux")]
    Watching(Inotify),
}

struct State {
    mode: Mode,
    /// While watching, only what events can miss: links, and files with several names.
    stamps: Stamps,
    unreported: Vec<String>,
    overflows: usize,
}

pub struct Watcher(Mutex<State>);

impl Watcher {
    pub fn new(freshness: Freshness) -> Watcher {
        let mode = match freshness {
            Freshness::Fixed => Mode::Fixed,
            Freshness::Poll => Mode::Polling("--poll was given".to_owned()),
            #[cfg(target_os = "linux")]
            Freshness::Watch => Inotify::new().map_or_else(fall_back, Mode::Watching),
            #[cfg(not(target_os = "linux"))]
            Freshness::Watch => Mode::Polling("this system's change events can come late".to_owned()),
        };
        Watcher(Mutex::new(State { mode, stamps: Stamps::default(), unreported: Vec::new(), overflows: 0 }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Watches first and reads second, so that no write falls between the two.
    pub fn supply(&self, need: &Need) -> Supply {
        let Some(is_polling) = self.state().watch(need) else { return disk::supply(need) };
        let stamp = |subject, path: &str| {
            let stamp = stamps::take(subject, path);
            self.state().stamps.keep(subject, path, stamp);
        };
        let supply = match need {
            Need::List(path) if is_polling => {
                stamp(Subject::Folder, path);
                disk::supply(need)
            }
            Need::Read(path) if is_polling => {
                stamp(Subject::File, path);
                disk::supply(need)
            }
            Need::List(_) => disk::supply(need),
            Need::Read(path) => disk::read_noting(path, |metadata| {
                if stamps::has_other_names(metadata) {
                    stamp(Subject::File, path);
                }
            }),
        };
        if let (Need::List(folder), Supply::Entries(entries)) = (need, &supply) {
            for entry in entries.iter().filter(|entry| entry.link.is_some() || entry.kind == EntryKind::Other) {
                stamp(Subject::Link, &stamps::child(folder, &entry.name));
            }
        }
        supply
    }

    /// Hands over every change that finished before now. No other barrier passes until `report` returns.
    pub fn barrier<T>(&self, report: impl FnOnce(Vec<String>) -> T) -> T {
        let mut state = self.state();
        state.drain_events();
        let mut changed = std::mem::take(&mut state.unreported);
        changed.extend(state.stamps.changed());
        changed.sort_unstable();
        changed.dedup();
        report(changed)
    }

    pub fn describe(&self) -> String {
        let state = self.state();
        let described = match &state.mode {
            Mode::Fixed => "fixed until reload_solution (--no-watch)".to_owned(),
            Mode::Polling(reason) => format!("polling at each call, because {reason}"),
            #[cfg(target_os = "linux")]
            Mode::Watching(_) => "watching".to_owned(),
        };
        match state.overflows {
            0 => described,
            count => format!("{described}; after each overflow of the event queue ({count}), every file was compared"),
        }
    }
}

#[cfg(target_os = "linux")]
fn fall_back(reason: String) -> Mode {
    crate::log(&format!("sharpscope polls for changes at each call, because {reason}"));
    Mode::Polling(reason)
}

impl State {
    /// Whether the need has to be polled; `None` if nothing is watched.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    fn watch(&mut self, need: &Need) -> Option<bool> {
        match &mut self.mode {
            Mode::Fixed => None,
            Mode::Polling(_) => Some(true),
            #[cfg(target_os = "linux")]
            Mode::Watching(inotify) => {
                Some(inotify.watch(need).map_err(|reason| self.restart(fall_back(reason))).is_err())
            }
        }
    }

    fn drain_events(&mut self) {
        #[cfg(target_os = "linux")]
        if let Mode::Watching(inotify) = &mut self.mode
            && inotify.drain(&mut self.unreported).is_err()
        {
            self.overflows += 1;
            // The old watches go first, since they count against the same limit.
            self.mode = Mode::Fixed;
            self.restart(Inotify::new().map_or_else(fall_back, Mode::Watching));
        }
    }

    /// Reading everything again also puts all of it under the new mode's watch.
    #[cfg(target_os = "linux")]
    fn restart(&mut self, mode: Mode) {
        (self.mode, self.unreported) = (mode, vec![EVERYTHING.to_owned()]);
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs;

    use super::*;

    fn watched(freshness: Freshness) -> (tempfile::TempDir, String, Watcher) {
        let folder = tempfile::tempdir().unwrap();
        let root = disk::absolute(folder.path());
        fs::create_dir(format!("{root}/sub")).unwrap();
        fs::write(format!("{root}/sub/a.cs"), "one").unwrap();
        (folder, root, Watcher::new(freshness))
    }

    #[test]
    fn running_out_of_watches_falls_back_to_polling_and_says_so() {
        let (_folder, root, watcher) = watched(Freshness::Watch);
        let file = Need::Read(format!("{root}/sub/a.cs"));
        watcher.supply(&Need::List(root.clone()));
        if let Mode::Watching(inotify) = &mut watcher.state().mode {
            inotify.spare_watches = 0;
        }
        watcher.supply(&file);
        assert!(watcher.describe().starts_with("polling at each call, because no inotify watch is left"));
        assert!(watcher.barrier(|changed| changed).contains(&EVERYTHING.to_owned()));
        watcher.supply(&file);
        fs::write(format!("{root}/sub/a.cs"), "two").unwrap();
        assert_eq!(watcher.barrier(|changed| changed), [format!("{root}/sub/a.cs")]);
    }

    #[test]
    fn only_names_that_a_load_could_see_are_reported() {
        let (_folder, root, watcher) = watched(Freshness::Watch);
        watcher.supply(&Need::List(format!("{root}/sub")));
        fs::write(format!("{root}/private.txt"), "").unwrap();
        fs::write(format!("{root}/sub/b.cs"), "").unwrap();
        assert_eq!(watcher.barrier(|changed| changed), [format!("{root}/sub/b.cs")]);
        fs::rename(format!("{root}/sub"), format!("{root}/moved")).unwrap();
        assert_eq!(watcher.barrier(|changed| changed), [format!("{root}/sub")]);
        assert_eq!(watcher.barrier(|changed| changed), [""; 0]);
    }
}
