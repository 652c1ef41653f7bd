//! Linux's change events.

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

pub struct Events(OwnedFd);

pub fn open(_tops: &[PathBuf]) -> Result<Watches, Reason> {
    let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK);
    Ok(Folders::new(Events(queue.map_err(|error| Reason::NoInotify(error.to_string()))?)))
}

impl Queue for Events {
    fn add(&mut self, folder: &str) -> Result<WatchId, Refusal> {
        let events = WRITES | WatchFlags::from_bits_retain(RENAMES.bits()) | WatchFlags::ONLYDIR;
        inotify::add_watch(&self.0, folder, events).map_err(|error| match error {
            Errno::NOSPC | Errno::NOMEM => Refusal::NoWatchLeft,
            _ => Refusal::AbsentOrUnreadable,
        })
    }

    fn remove(&mut self, watch: WatchId) {
        // It fails for a deleted folder, whose watch is gone already.
        inotify::remove_watch(&self.0, watch).ok();
    }

    fn file_system(&self, folder: &str) -> Option<u32> {
        rustix::fs::statfs(folder).ok().map(|system| system.f_type as u32)
    }

    fn drain(&mut self) -> Result<Vec<Event>, Overflow> {
        let mut buffer = [MaybeUninit::uninit(); 16 << 10];
        let mut reader = Reader::new(&self.0, &mut buffer);
        let mut events = Vec::new();
        loop {
            let event = match reader.next() {
                Ok(event) if !event.events().contains(ReadFlags::QUEUE_OVERFLOW) => event,
                Err(Errno::AGAIN) => return Ok(events),
                Err(Errno::INTR) => continue,
                _ => return Err(Overflow),
            };
            let name = event.file_name().map(|name| name.to_string_lossy().into_owned());
            let change = if event.events().intersects(RENAMES | WATCH_ENDED) {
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
