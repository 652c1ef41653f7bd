//! Watching: which folders have a watch, and which of their events matter.

use std::collections::{BTreeMap, HashMap, HashSet};

use sharpscope_core::Need;

use super::platform::{Change, Overflow, Queue, Refusal, WatchId};
use super::{Reason, child};

/// NFS, SMB, CIFS, SMB2, 9P, FUSE (which has virtiofs and sshfs), VirtualBox, Ceph and AFS: written from elsewhere too.
const SHARED_FILE_SYSTEMS: [u32; 9] =
    [0x6969, 0x517B, 0xFF53_4D42, 0xFE53_4D42, 0x0102_1997, 0x6573_5546, 0x786F_4256, 0x00C3_6400, 0x5346_414F];

struct Folder {
    watch: WatchId,
    /// The names that matter; `None` for all, once the folder has been listed.
    names: Option<HashSet<String>>,
}

pub struct Folders<Q> {
    queue: Q,
    /// Sorted, so that those below a folder lie together.
    by_path: BTreeMap<String, Folder>,
    /// A folder has two paths between its move and the event that tells of it.
    paths: HashMap<WatchId, Vec<String>>,
}

impl<Q: Queue> Folders<Q> {
    pub fn new(queue: Q) -> Folders<Q> {
        Folders { queue, by_path: BTreeMap::new(), paths: HashMap::new() }
    }

    pub fn watch(&mut self, need: &Need) -> Result<(), Reason> {
        match need {
            Need::Read(path) => self.watch_name(path)?,
            Need::List(path) => {
                if let Some(folder) = self.folder(path)? {
                    folder.names = None;
                }
            }
        }
        Ok(())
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
                Err(Refusal::CannotStart(cause)) => return Err(Reason::CannotStart(cause)),
            };
            if self.queue.file_system(path).is_some_and(|kind| SHARED_FILE_SYSTEMS.contains(&kind)) {
                return Err(Reason::Shared(path.to_owned()));
            }
            self.paths.entry(watch).or_default().push(path.to_owned());
            self.by_path.insert(path.to_owned(), Folder { watch, names: Some(HashSet::new()) });
        }
        Ok(self.by_path.get_mut(path))
    }

    /// The paths of the events that have come since the last time.
    pub fn changed(&mut self) -> Result<Vec<String>, Overflow> {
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

    fn matters(&self, folder: &str, name: &str) -> bool {
        self.by_path[folder].names.as_ref().is_none_or(|names| names.contains(name))
    }

    /// Whatever is there now will be listed again, and watched then.
    fn forget(&mut self, top: &str) {
        // `0` is the character after the slash.
        let below = self.by_path.range(format!("{top}/")..format!("{top}0")).map(|(path, _)| path.clone());
        let all: Vec<String> = below.chain([top.to_owned()]).collect();
        for path in all {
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
