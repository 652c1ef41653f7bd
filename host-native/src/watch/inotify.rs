//! Linux's change events.

use std::collections::HashSet;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::PathBuf;

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, Reader, WatchFlags};
use rustix::io::Errno;
use sharpscope_hosting::watch::{Change, Event, Folders, Overflow, Queue, Reason, Refusal, WatchId};

const WRITES: WatchFlags = WatchFlags::MODIFY.union(WatchFlags::CLOSE_WRITE).union(WatchFlags::ATTRIB);
const RENAMES: ReadFlags =
    ReadFlags::CREATE.union(ReadFlags::DELETE).union(ReadFlags::MOVED_FROM).union(ReadFlags::MOVED_TO);
const WATCH_ENDED: ReadFlags = ReadFlags::IGNORED.union(ReadFlags::UNMOUNT);

pub type Watches = Folders<Events>;

/// A package manager may have linked every assembly of the SDK, which are some hundreds. But folders need watches more.
const MOST_FILE_WATCHES: usize = 1024;

pub struct Events {
    queue: OwnedFd,
    file_watches: HashSet<WatchId>,
}

pub fn open(_tops: &[PathBuf]) -> Result<Watches, Reason> {
    let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK);
    let queue = queue.map_err(|error| Reason::NoInotify(error.to_string()))?;
    Ok(Folders::new(Events { queue, file_watches: HashSet::new() }))
}

impl Queue for Events {
    fn add(&mut self, folder: &str) -> Result<WatchId, Refusal> {
        let events = WRITES | WatchFlags::from_bits_retain(RENAMES.bits()) | WatchFlags::ONLYDIR;
        inotify::add_watch(&self.queue, folder, events).map_err(|error| match error {
            Errno::NOSPC | Errno::NOMEM => Refusal::NoWatchLeft,
            _ => Refusal::AbsentOrUnreadable,
        })
    }

    fn add_file(&mut self, file: &str) -> Option<WatchId> {
        if self.file_watches.len() >= MOST_FILE_WATCHES {
            return None;
        }
        // If a folder has taken the file's place meanwhile, its own watch must keep its events.
        let watch = inotify::add_watch(&self.queue, file, WRITES | WatchFlags::MASK_ADD).ok()?;
        self.file_watches.insert(watch);
        Some(watch)
    }

    fn remove(&mut self, watch: WatchId) {
        self.file_watches.remove(&watch);
        // It fails for a deleted folder, whose watch is gone already.
        inotify::remove_watch(&self.queue, watch).ok();
    }

    fn file_system(&self, folder: &str) -> Option<u32> {
        rustix::fs::statfs(folder).ok().map(|system| system.f_type as u32)
    }

    fn drain(&mut self) -> Result<Vec<Event>, Overflow> {
        let mut buffer = [MaybeUninit::uninit(); 16 << 10];
        let mut reader = Reader::new(&self.queue, &mut buffer);
        let mut events = Vec::new();
        loop {
            let event = match reader.next() {
                Ok(event) if !event.events().contains(ReadFlags::QUEUE_OVERFLOW) => event,
                Err(Errno::AGAIN) => return Ok(events),
                Err(Errno::INTR) => continue,
                _ => return Err(Overflow),
            };
            let name = event.file_name().map(|name| name.to_string_lossy().into_owned());
            let is_of_file = self.file_watches.contains(&event.wd());
            let change = if is_of_file || event.events().intersects(RENAMES | WATCH_ENDED) {
                Change::Replaced
            } else if name.is_some() {
                Change::Written
            } else {
                // The folder's own attributes, which its parent reports too.
                continue;
            };
            events.push(Event { watch: event.wd(), name, change });
        }
    }
}
