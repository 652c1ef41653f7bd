//! Watching on Windows, where `ReadDirectoryChangesW` tells of a whole tree.
//!
//! A handle keeps every folder above it from being renamed, so a watch on each folder would be in the user's way. Only
//! the tops of a few trees are opened: the repository, the package cache, the packs. The folders above them are polled.
//!
//! An event names a path below the top, in any letter case, and perhaps by a short name such as `LONGNA~1.CS`.

use std::collections::HashMap;

use sharpscope_core::Need;
use sharpscope_core::host_tools::{FilePath, folded};

use super::entries_of;
use super::platform::{Change, Coverage, Overflow, Reason, Watches};

pub trait TreeQueue: Sized {
    /// `None` if it is absent or unreadable.
    fn open(top: &str) -> Result<Option<Self>, Reason>;
    /// Every event of a write that has finished.
    fn drain(&mut self) -> Result<Vec<TreeEvent>, Lost>;
}

pub struct TreeEvent {
    /// From the top, with either separator.
    pub path: String,
    pub change: Change,
}

pub enum Lost {
    Overflow,
    /// The top has been deleted or moved.
    Top,
}

/// A path that was read or listed, or a folder above one.
struct Known {
    path: FilePath,
    is_folder: bool,
}

struct Tree<Q> {
    top: FilePath,
    queue: Q,
    /// By folded path. A folder can be made case-sensitive, and then holds several spellings.
    known: HashMap<String, Vec<Known>>,
}

pub struct Trees<Q> {
    /// The top of the tree to watch for a path, if there is one.
    top_of: TopOf,
    trees: Vec<Tree<Q>>,
}

type TopOf = Box<dyn Fn(&FilePath) -> Option<FilePath> + Send>;

impl<Q> Trees<Q> {
    pub fn new(top_of: impl Fn(&FilePath) -> Option<FilePath> + Send + 'static) -> Trees<Q> {
        Trees { top_of: Box::new(top_of), trees: Vec::new() }
    }
}

impl<Q: TreeQueue> Watches for Trees<Q> {
    fn watch(&mut self, need: &Need) -> Result<Coverage, Reason> {
        let (Need::Read(path) | Need::List(path)) = need;
        let known = Known { path: FilePath::verbatim(path), is_folder: matches!(need, Need::List(_)) };
        if let Some(tree) = self.trees.iter_mut().find(|tree| known.path.is_within(&tree.top)) {
            tree.note(known);
            return Ok(Coverage::Watched);
        }
        let Some(top) = (self.top_of)(&known.path) else { return Ok(Coverage::Unwatched) };
        let Some(queue) = Q::open(top.as_str())? else { return Ok(Coverage::Unwatched) };
        let mut tree = Tree { top, queue, known: HashMap::new() };
        tree.note(known);
        self.trees.push(tree);
        Ok(Coverage::Watched)
    }

    fn changed(&mut self) -> Result<Vec<String>, Overflow> {
        let mut changed = Vec::new();
        for mut tree in std::mem::take(&mut self.trees) {
            match tree.queue.drain() {
                Ok(events) => {
                    for event in events {
                        tree.report(&event, &mut changed);
                    }
                    self.trees.push(tree);
                }
                Err(Lost::Top) => changed.push(tree.top.to_string()),
                Err(Lost::Overflow) => return Err(Overflow),
            }
        }
        Ok(changed)
    }
}

impl<Q> Tree<Q> {
    /// With the folders above it, since moving any of them takes it away.
    fn note(&mut self, mut known: Known) {
        loop {
            let spellings = self.known.entry(folded(known.path.as_str())).or_default();
            if let Some(earlier) = spellings.iter_mut().find(|earlier| earlier.path == known.path) {
                earlier.is_folder = known.is_folder;
                return;
            }
            let above = if known.path == self.top { None } else { known.path.parent() };
            spellings.push(known);
            let Some(path) = above else { return };
            known = Known { path, is_folder: true };
        }
    }

    fn spellings(&self, path: &FilePath) -> &[Known] {
        self.known.get(&folded(path.as_str())).map_or(&[], Vec::as_slice)
    }

    fn report(&self, event: &TreeEvent, changed: &mut Vec<String>) {
        let path = self.top.join(&event.path);
        for known in self.spellings(&path) {
            // A folder counts as written whenever one of its entries comes or goes.
            if known.is_folder && event.change == Change::Written {
                changed.push(entries_of(known.path.as_str()));
            } else {
                changed.push(known.path.to_string());
            }
        }
        if event.change == Change::Replaced {
            for folder in self.spellings(&path.folder()) {
                changed.push(folder.path.child(path.name()).to_string());
            }
        }
        // What a short name stood for cannot be asked once it is gone, so it may be anything in its folder.
        for level in path.ancestors().take_while(|level| *level != self.top) {
            if is_short_name(level.name()) && self.spellings(&level).is_empty() {
                changed.extend(self.spellings(&level.folder()).iter().map(|folder| folder.path.to_string()));
            }
        }
    }
}

/// At most eight characters that end in `~` and a number, and an extension of at most three.
fn is_short_name(name: &str) -> bool {
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let Some((_, number)) = stem.rsplit_once('~') else { return false };
    stem.chars().count() <= 8 && extension.chars().count() <= 3 && number.parse::<u32>().is_ok()
}
