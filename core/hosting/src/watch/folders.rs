//! Watching on Linux, where inotify tells of the entries of one folder: which folders have a watch, and which of their
//! events matter.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Deserialize;
use sharpscope_core::Need;

use super::platform::{Change, Coverage, Overflow, Reason, Refusal, WatchId, Watches};
use super::{child, paths_within};

/// The magic numbers of the file systems that are written from elsewhere too, with no event here.
const SHARED_FILE_SYSTEMS: &[u32] = &[
    0x6969,      // NFS
    0x517B,      // SMB
    0xFF53_4D42, // CIFS
    0xFE53_4D42, // SMB2
    0x0102_1997, // 9P: `/mnt/c` under WSL 2, and the mounts of gVisor, Lima and Podman
    0x5346_4846, // WSL 1
    0x6573_5546, // FUSE: sshfs, virtiofs and Docker Desktop's gRPC FUSE
    0x6A65_6A63, // Docker Desktop's layer over virtiofs
    0x786F_4256, // VirtualBox
    0xBACB_ACBC, // VMware
    0x7C7C_6673, // Parallels
    0x00C3_6400, // Ceph
    0x5346_414F, // OpenAFS
    0x6B41_4653, // The kernel's AFS
    0x0BD0_0BD0, // Lustre
];

/// The change events of some folders. Dropping it ends all its watches.
pub trait Queue {
    /// Watches the entries of one folder. Two paths of the same folder may get the same id.
    fn add(&mut self, folder: &str) -> Result<WatchId, Refusal>;
    /// Watches a file itself. Each write is then told as its replacement. `None` if it has to be polled.
    fn add_file(&mut self, _file: &str) -> Option<WatchId> {
        None
    }
    fn remove(&mut self, watch: WatchId);
    /// The magic number that `statfs` gives.
    fn file_system(&self, folder: &str) -> Option<u32>;
    /// Every event of a write that has finished.
    fn drain(&mut self) -> Result<Vec<Event>, Overflow>;
}

#[derive(Deserialize)]
pub struct Event {
    pub watch: WatchId,
    /// `None` for the folder itself.
    pub name: Option<String>,
    pub change: Change,
}

struct Folder {
    watch: WatchId,
    /// The names that matter; `None` for all, once the folder has been listed.
    names: Option<HashSet<String>>,
}

pub struct Folders<Q> {
    queue: Q,
    /// Sorted, so that those below a folder lie together. A file with a watch of its own is one with no names.
    by_path: BTreeMap<String, Folder>,
    /// A folder has two paths between its move and the event that tells of it.
    paths: HashMap<WatchId, Vec<String>>,
}

impl<Q: Queue> Folders<Q> {
    pub fn new(queue: Q) -> Folders<Q> {
        Folders { queue, by_path: BTreeMap::new(), paths: HashMap::new() }
    }

    /// Up to the root, since moving any folder above a file takes the file away.
    fn watch_name(&mut self, path: &str) -> Result<(), Reason> {
        let Some((parent, name)) = path.rsplit_once('/') else { return Ok(()) };
        if name.is_empty() {
            return Ok(());
        }
        let parent = if parent.is_empty() { "/" } else { parent };
        if let Some(Folder { names: Some(names), .. }) = self.folder(parent)? {
            names.insert(name.to_owned());
        }
        Ok(())
    }

    /// `None` if it is absent or unreadable, which its parent will report the end of.
    fn folder(&mut self, path: &str) -> Result<Option<&mut Folder>, Reason> {
        if !self.by_path.contains_key(path) {
            self.watch_name(path)?;
            let watch = match self.queue.add(path) {
                Ok(watch) => watch,
                Err(Refusal::AbsentOrUnreadable) => return Ok(None),
                Err(Refusal::NoWatchLeft) => return Err(Reason::NoWatchLeft),
                Err(Refusal::CannotStart(cause)) => return Err(Reason::NoInotify(cause)),
            };
            if self.queue.file_system(path).is_some_and(|kind| SHARED_FILE_SYSTEMS.contains(&kind)) {
                return Err(Reason::Shared(path.to_owned()));
            }
            self.keep(path, watch);
        }
        Ok(self.by_path.get_mut(path))
    }

    fn keep(&mut self, path: &str, watch: WatchId) {
        self.paths.entry(watch).or_default().push(path.to_owned());
        self.by_path.insert(path.to_owned(), Folder { watch, names: Some(HashSet::new()) });
    }

    fn matters(&self, folder: &str, name: &str) -> bool {
        self.by_path[folder].names.as_ref().is_none_or(|names| names.contains(name))
    }

    /// Whatever is there now will be listed again, and watched then.
    fn forget(&mut self, top: &str) {
        for path in paths_within(&self.by_path, top) {
            let Some(Folder { watch, .. }) = self.by_path.remove(&path) else { continue };
            let paths = self.paths.entry(watch).or_default();
            paths.retain(|other| *other != path);
            if paths.is_empty() {
                self.paths.remove(&watch);
                self.queue.remove(watch);
            }
        }
    }
}

impl<Q: Queue> Watches for Folders<Q> {
    fn watch(&mut self, need: &Need) -> Result<Coverage, Reason> {
        match need {
            Need::Read(path) => self.watch_name(path)?,
            Need::List(path) => {
                if let Some(folder) = self.folder(path)? {
                    folder.names = None;
                }
            }
        }
        Ok(Coverage::Watched)
    }

    fn watch_contents(&mut self, file: &str) -> Coverage {
        if !self.by_path.contains_key(file) {
            let Some(watch) = self.queue.add_file(file) else { return Coverage::Unwatched };
            self.keep(file, watch);
        }
        Coverage::Watched
    }

    fn changed(&mut self) -> Result<Vec<String>, Overflow> {
        let mut changed = Vec::new();
        let mut replaced = Vec::new();
        for event in self.queue.drain()? {
            for folder in self.paths.get(&event.watch).into_iter().flatten() {
                let path = match &event.name {
                    Some(name) if self.matters(folder, name) => child(folder, name),
                    Some(_) => continue,
                    None => folder.clone(),
                };
                match event.change {
                    Change::Written => changed.push(path),
                    Change::Replaced => replaced.push(path),
                }
            }
        }
        for path in &replaced {
            self.forget(path);
        }
        changed.append(&mut replaced);
        Ok(changed)
    }
}
