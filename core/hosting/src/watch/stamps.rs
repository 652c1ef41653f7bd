//! Polling: what each file and folder looked like just before it was read.

use std::collections::HashMap;
use std::time::Duration;

use super::entries_of;
use super::platform::{Identity, Platform, Status};

/// The coarsest clock of a file system, FAT's. Within it, a second write may leave the status as it was.
const CLOCK_TICK: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    File,
    /// Its entries.
    Folder,
    /// Where it leads.
    Link,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stamp {
    Absent,
    /// Written so lately that it proves nothing.
    Unsettled,
    Target(Identity),
    Contents(Status),
}

impl Stamp {
    pub fn of(subject: Subject, status: Option<Status>, now: Duration) -> Stamp {
        let Some(status) = status else { return Stamp::Absent };
        if subject == Subject::Link {
            return Stamp::Target(status.identity);
        }
        match status.changed {
            Some(changed) if now.saturating_sub(changed) > CLOCK_TICK => Stamp::Contents(status),
            _ => Stamp::Unsettled,
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    subject: Subject,
    path: String,
}

#[derive(Default)]
pub struct Stamps(HashMap<Key, Stamp>);

impl Stamps {
    /// An older stamp stays: whoever read the file then has yet to hear of a change.
    pub fn keep(&mut self, subject: Subject, path: &str, stamp: Stamp) {
        self.0.entry(Key { subject, path: path.to_owned() }).or_insert(stamp);
    }

    /// Has the file count as changed, once.
    pub fn unsettle(&mut self, path: &str) {
        self.0.insert(Key { subject: Subject::File, path: path.to_owned() }, Stamp::Unsettled);
    }

    /// Their stamps are dropped, to be taken again if they are read again.
    pub fn changed(&mut self, platform: &impl Platform) -> Vec<String> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let now = platform.now();
        let paths: Vec<&str> = self.0.keys().map(|key| key.path.as_str()).collect();
        let mut outdated = Vec::new();
        for ((key, stamp), status) in self.0.iter().zip(platform.statuses(&paths)) {
            if *stamp == Stamp::Unsettled || *stamp != Stamp::of(key.subject, status, now) {
                outdated.push(key.clone());
            }
        }
        let mut changed = Vec::new();
        for key in outdated {
            self.0.remove(&key);
            changed.push(if key.subject == Subject::Folder { entries_of(&key.path) } else { key.path });
        }
        changed
    }
}
