//! Polling: what each file and folder looked like just before it was read.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::time::{Duration, SystemTime};

use rayon::prelude::*;

/// The coarsest clock of a file system, FAT's. Within it, a second write may leave the stamp as it was.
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
    Seen {
        identity: (u64, u64),
        contents: Option<(u64, SystemTime)>,
    },
}

#[cfg(unix)]
fn identity_and_time(metadata: &Metadata) -> ((u64, u64), Option<SystemTime>) {
    use std::os::unix::fs::MetadataExt;
    // Unlike the time of modification, no program can set this one back.
    let changed = u64::try_from(metadata.ctime()).map(|seconds| Duration::new(seconds, metadata.ctime_nsec() as u32));
    ((metadata.dev(), metadata.ino()), changed.ok().map(|changed| SystemTime::UNIX_EPOCH + changed))
}

#[cfg(not(unix))]
fn identity_and_time(metadata: &Metadata) -> ((u64, u64), Option<SystemTime>) {
    let created = metadata.created().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    ((0, created.unwrap_or_default().as_nanos() as u64), metadata.modified().ok())
}

/// A write through a hard link in another folder sends ours no event.
pub fn has_other_names(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::nlink(metadata) > 1;
    #[cfg(not(unix))]
    return metadata.is_symlink();
}

pub fn child(folder: &str, name: &str) -> String {
    format!("{}/{name}", folder.trim_end_matches('/'))
}

pub fn take(subject: Subject, path: &str) -> Stamp {
    let Ok(metadata) = fs::metadata(path) else { return Stamp::Absent };
    match identity_and_time(&metadata) {
        (identity, _) if subject == Subject::Link => Stamp::Seen { identity, contents: None },
        (identity, Some(time)) if time.elapsed().is_ok_and(|age| age > CLOCK_TICK) => {
            Stamp::Seen { identity, contents: Some((metadata.len(), time)) }
        }
        _ => Stamp::Unsettled,
    }
}

#[derive(Default)]
pub struct Stamps(HashMap<(Subject, String), Stamp>);

impl Stamps {
    /// An older stamp stays: whoever read the file then has yet to hear of a change.
    pub fn keep(&mut self, subject: Subject, path: &str, stamp: Stamp) {
        self.0.entry((subject, path.to_owned())).or_insert(stamp);
    }

    /// Their stamps are dropped, to be taken again if they are read again.
    pub fn changed(&mut self) -> Vec<String> {
        let all: Vec<_> = self.0.iter().collect();
        let outdated = all
            .into_par_iter()
            .with_min_len(256)
            .filter(|((subject, path), stamp)| **stamp == Stamp::Unsettled || **stamp != take(*subject, path));
        let outdated: Vec<_> = outdated.map(|(key, _)| key.clone()).collect();
        outdated.iter().for_each(|key| _ = self.0.remove(key));
        let path =
            |(subject, path): (Subject, String)| if subject == Subject::Folder { child(&path, "*") } else { path };
        outdated.into_iter().map(path).collect()
    }
}
