//! Watching on macOS, where kqueue tells of one open file or folder: a node.
//!
//! FSEvents would need no open files, but its events pass through a daemon and can arrive after any flush or marker
//! file. kqueue's are queued by the call that writes, and cannot overflow, since each node has only one.
//!
//! An event names no entry, and follows its node wherever that is moved. So every folder above a path is watched too,
//! and when a folder's entries change, each node in it is asked whether it still has its name.

use std::collections::{BTreeMap, HashMap};

use sharpscope_core::Need;
use sharpscope_core::host_tools::FilePath;

use super::platform::{Change, Coverage, Overflow, Reason, WatchId, Watches};
use super::{entries_of, paths_within};

/// The change events of some nodes. Dropping it ends all its watches.
pub trait NodeQueue {
    /// `None` if it is absent or unreadable, or no more files may be open.
    fn add(&mut self, path: &str) -> Option<WatchId>;
    fn remove(&mut self, watch: WatchId);
    /// Whether `path` leads to the watched node.
    fn is_at(&self, watch: WatchId, path: &str) -> bool;
    /// Whether other machines write to its file system.
    fn is_shared(&self, watch: WatchId) -> bool;
    /// Every event of a write that has finished.
    fn drain(&mut self) -> Result<Vec<NodeEvent>, Overflow>;
}

pub struct NodeEvent {
    pub watch: WatchId,
    pub change: Change,
}

struct Node {
    watch: WatchId,
    is_folder: bool,
}

pub struct Nodes<Q> {
    queue: Q,
    /// Sorted, so that those below a folder lie together.
    by_path: BTreeMap<String, Node>,
    paths: HashMap<WatchId, String>,
}

impl<Q: NodeQueue> Nodes<Q> {
    pub fn new(queue: Q) -> Nodes<Q> {
        Nodes { queue, by_path: BTreeMap::new(), paths: HashMap::new() }
    }

    fn watch_node(&mut self, path: &FilePath, is_folder: bool) -> Result<Coverage, Reason> {
        if self.by_path.contains_key(path.as_str()) {
            return Ok(Coverage::Watched);
        }
        if let Some(folder) = path.parent()
            && self.watch_node(&folder, true)? == Coverage::Unwatched
        {
            return Ok(Coverage::Unwatched);
        }
        // Should it be replaced while it is opened, its folder's watch tells.
        let Some(watch) = self.queue.add(path.as_str()) else { return Ok(Coverage::Unwatched) };
        if is_folder && self.queue.is_shared(watch) {
            return Err(Reason::Shared(path.to_string()));
        }
        self.by_path.insert(path.to_string(), Node { watch, is_folder });
        self.paths.insert(watch, path.to_string());
        Ok(Coverage::Watched)
    }

    /// Its entries that now name another node. A file that is renamed over gets no documented event of its own.
    fn displaced_in(&self, folder: &str) -> Vec<String> {
        let prefix = format!("{}/", folder.trim_end_matches('/'));
        let mut displaced = Vec::new();
        for (path, node) in self.by_path.range(prefix.clone()..) {
            let Some(name) = path.strip_prefix(&prefix) else { break };
            if !name.contains('/') && !self.queue.is_at(node.watch, path) {
                displaced.push(path.clone());
            }
        }
        displaced
    }

    /// Whatever is there now will be read again, and watched then.
    fn forget(&mut self, top: &str) {
        for path in paths_within(&self.by_path, top) {
            if let Some(node) = self.by_path.remove(&path) {
                self.paths.remove(&node.watch);
                self.queue.remove(node.watch);
            }
        }
    }
}

impl<Q: NodeQueue> Watches for Nodes<Q> {
    fn watch(&mut self, need: &Need) -> Result<Coverage, Reason> {
        let (Need::Read(path) | Need::List(path)) = need;
        self.watch_node(&FilePath::verbatim(path), matches!(need, Need::List(_)))
    }

    fn changed(&mut self) -> Result<Vec<String>, Overflow> {
        let mut changed = Vec::new();
        let mut replaced = Vec::new();
        for event in self.queue.drain()? {
            let Some(path) = self.paths.get(&event.watch) else { continue };
            if event.change == Change::Replaced {
                replaced.push(path.clone());
            } else if self.by_path[path].is_folder {
                changed.push(entries_of(path));
                replaced.extend(self.displaced_in(path));
            } else {
                changed.push(path.clone());
            }
        }
        for path in &replaced {
            self.forget(path);
        }
        changed.append(&mut replaced);
        Ok(changed)
    }
}
