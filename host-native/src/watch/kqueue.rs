//! The change events of macOS.
#![expect(unsafe_code, reason = "kevent takes descriptors by number")]

use std::collections::HashMap;
use std::fs::{self, File};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::PathBuf;
use std::ptr;
use std::time::Duration;

use rustix::buffer::spare_capacity;
use rustix::event::kqueue::{Event, EventFilter, EventFlags, VnodeEvents, kevent, kqueue};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use sharpscope_hosting::watch::{Change, NodeEvent, NodeQueue, Nodes, Overflow, Reason, WatchId};

use super::unix::identity;

const WRITES: VnodeEvents = VnodeEvents::WRITE.union(VnodeEvents::EXTEND).union(VnodeEvents::ATTRIBUTES);
const RENAMES: VnodeEvents = VnodeEvents::DELETE.union(VnodeEvents::RENAME).union(VnodeEvents::REVOKE);
/// `OPEN_MAX`. A Mac may accept a higher limit without granting it, and `posix_spawn` takes no descriptor beyond this.
const MOST_DESCRIPTORS: u64 = 10_240;
/// For reading files and talking to children.
const RESERVED_DESCRIPTORS: u64 = 512;

pub type Watches = Nodes<Events>;

pub struct Events {
    queue: OwnedFd,
    /// By descriptor. Closing one ends its watch and drops its event.
    nodes: HashMap<WatchId, File>,
    /// A higher one would leave too few for other work, however many watchers this process has.
    highest_descriptor: u64,
}

pub fn open(_tops: &[PathBuf]) -> Result<Watches, Reason> {
    let queue = kqueue().map_err(|error| Reason::NoKqueue(error.to_string()))?;
    let highest_descriptor = raise_limit().saturating_sub(RESERVED_DESCRIPTORS);
    Ok(Nodes::new(Events { queue, nodes: HashMap::new(), highest_descriptor }))
}

/// How many files may be open. A process starts with 256.
fn raise_limit() -> u64 {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let current = current.unwrap_or(u64::MAX);
    let wanted = MOST_DESCRIPTORS.min(maximum.unwrap_or(u64::MAX));
    if current >= wanted || setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum }).is_ok() {
        return wanted;
    }
    current
}

impl NodeQueue for Events {
    fn add(&mut self, path: &str) -> Option<WatchId> {
        // Open for events only, it keeps no volume from being ejected.
        let flags = OFlags::from_bits_retain(libc::O_EVTONLY as u32) | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let node = File::from(rustix::fs::open(path, flags, Mode::empty()).ok()?);
        let vnode = node.as_raw_fd();
        if vnode as u64 > self.highest_descriptor {
            return None;
        }
        let filter = EventFilter::Vnode { vnode, flags: WRITES | RENAMES };
        let change = Event::new(filter, EventFlags::ADD | EventFlags::CLEAR, ptr::null_mut());
        let no_events: &mut [Event] = &mut [];
        // SAFETY: the descriptor is open, and the kernel forgets it when it is closed.
        unsafe { kevent(&self.queue, &[change], no_events, Some(Duration::ZERO)) }.ok()?;
        self.nodes.insert(vnode, node);
        Some(vnode)
    }

    fn remove(&mut self, watch: WatchId) {
        self.nodes.remove(&watch);
    }

    fn is_at(&self, watch: WatchId, path: &str) -> bool {
        match (self.nodes[&watch].metadata(), fs::metadata(path)) {
            (Ok(watched), Ok(present)) => identity(&watched) == identity(&present),
            _ => false,
        }
    }

    fn is_shared(&self, watch: WatchId) -> bool {
        let Ok(system) = rustix::fs::fstatfs(&self.nodes[&watch]) else { return true };
        // The folder that a virtual machine shares with its host counts as local.
        let name: Vec<u8> = system.f_fstypename.iter().map(|&letter| letter as u8).collect();
        system.f_flags & libc::MNT_LOCAL as u32 == 0
            || name.starts_with(b"AppleVirtIOFS")
            || name.starts_with(b"macfuse")
    }

    fn drain(&mut self) -> Result<Vec<NodeEvent>, Overflow> {
        const BATCH: usize = 1024;
        let mut events = Vec::new();
        loop {
            let mut batch: Vec<Event> = Vec::with_capacity(BATCH);
            // SAFETY: no descriptor is passed.
            match unsafe { kevent(&self.queue, &[], spare_capacity(&mut batch), Some(Duration::ZERO)) } {
                Ok(_) => {}
                Err(Errno::INTR) => continue,
                Err(_) => return Err(Overflow),
            }
            for event in &batch {
                if let EventFilter::Vnode { vnode, flags } = event.filter() {
                    let change = if flags.intersects(RENAMES) { Change::Replaced } else { Change::Written };
                    events.push(NodeEvent { watch: vnode, change });
                }
            }
            if batch.len() < BATCH {
                return Ok(events);
            }
        }
    }
}
