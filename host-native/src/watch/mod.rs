//! The system calls under the watcher, whose policy is in `sharpscope_hosting::watch`.

#[cfg(target_os = "linux")]
mod inotify;
#[cfg(not(target_os = "linux"))]
mod no_events;

use std::fs::{self, Metadata};
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use sharpscope_core::{Need, Supply};
use sharpscope_hosting::watch::{Identity, NoQueue, Platform, Status};

#[cfg(target_os = "linux")]
use self::inotify::Events;
#[cfg(not(target_os = "linux"))]
use self::no_events::Events;
use crate::disk;

pub type Watcher = sharpscope_hosting::watch::Watcher<Disk>;

/// Meets a need of a load, and keeps what it reads under watch.
pub fn supply(watcher: &Watcher, need: &Need) -> Supply {
    watcher.before(need);
    match need {
        Need::Read(path) => disk::read_noting(path, |metadata| {
            if has_other_names(metadata) {
                watcher.has_other_names(path);
            }
        }),
        Need::List(folder) => {
            let supply = disk::supply(need);
            if let Supply::Entries(entries) = &supply {
                watcher.listed(folder, entries);
            }
            supply
        }
    }
}

pub struct Disk;

impl Platform for Disk {
    type Queue = Events;

    fn open_queue(&self) -> Result<Events, NoQueue> {
        Events::open()
    }

    fn status(&self, path: &str) -> Option<Status> {
        fs::metadata(path).ok().as_ref().map(status_of)
    }

    fn statuses(&self, paths: &[&str]) -> Vec<Option<Status>> {
        paths.par_iter().with_min_len(256).map(|path| self.status(path)).collect()
    }

    fn now(&self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    fn warn(&self, line: &str) {
        crate::log(line);
    }
}

#[cfg(unix)]
fn status_of(metadata: &Metadata) -> Status {
    use std::os::unix::fs::MetadataExt;
    let changed = u64::try_from(metadata.ctime()).map(|seconds| Duration::new(seconds, metadata.ctime_nsec() as u32));
    let identity = Identity { device: metadata.dev(), file: metadata.ino() };
    Status { identity, size: metadata.len(), changed: changed.ok() }
}

/// The standard library does not tell a file's index there, so its time of creation stands in.
#[cfg(not(unix))]
fn status_of(metadata: &Metadata) -> Status {
    let since_1970 = |time: std::io::Result<SystemTime>| time.ok()?.duration_since(SystemTime::UNIX_EPOCH).ok();
    let identity = Identity { device: 0, file: since_1970(metadata.created()).unwrap_or_default().as_nanos() as u64 };
    Status { identity, size: metadata.len(), changed: since_1970(metadata.modified()) }
}

fn has_other_names(metadata: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::nlink(metadata) > 1;
    #[cfg(not(unix))]
    return metadata.is_symlink();
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use sharpscope_hosting::watch::Freshness;

    use super::*;

    #[test]
    fn a_write_is_reported_as_soon_as_it_has_returned() {
        let folder = tempfile::tempdir().unwrap();
        let root = disk::absolute(folder.path());
        fs::create_dir(format!("{root}/sub")).unwrap();
        let watcher = Watcher::new(Disk, Freshness::Watch);
        supply(&watcher, &Need::List(format!("{root}/sub")));
        fs::write(format!("{root}/private.txt"), "").unwrap();
        fs::write(format!("{root}/sub/b.cs"), "").unwrap();
        assert_eq!(watcher.barrier(|changed| changed), [format!("{root}/sub/b.cs")]);
        fs::rename(format!("{root}/sub"), format!("{root}/moved")).unwrap();
        assert_eq!(watcher.barrier(|changed| changed), [format!("{root}/sub")]);
        assert_eq!(watcher.barrier(|changed| changed), [""; 0]);
    }
}
