//! The watcher of macOS, against a model of the events that kqueue(2) documents for `EVFILT_VNODE`.
//!
//! The model sends nothing else: `NOTE_WRITE` to a file that is written and to a folder whose entries change,
//! `NOTE_DELETE` to what is unlinked, and `NOTE_RENAME` to what is renamed. A node's events merge into one.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::super::*;
use super::{NOTHING, changes, read};

type Inode = u64;

#[derive(Default)]
struct Kernel {
    names: BTreeMap<String, Inode>,
    /// When each inode was last written, which stands for its contents.
    written: BTreeMap<Inode, u64>,
    clock: u64,
    open: BTreeMap<WatchId, Inode>,
    most_open: usize,
    pending: BTreeMap<WatchId, Change>,
    is_remote: bool,
}

fn folder_of(path: &str) -> &str {
    &path[..path.rfind('/').unwrap().max(1)]
}

fn is_file(path: &str) -> bool {
    path.ends_with(".cs")
}

impl Kernel {
    fn post(&mut self, inode: Inode, change: Change) {
        if change == Change::Written {
            self.clock += 1;
            self.written.insert(inode, self.clock);
        }
        for (watch, _) in self.open.iter().filter(|(_, open)| **open == inode) {
            let merged = self.pending.entry(*watch).or_insert(change);
            if change == Change::Replaced {
                *merged = change;
            }
        }
    }

    fn entries(&self, folder: &str) -> Vec<String> {
        self.names.keys().filter(|path| *path != "/" && folder_of(path) == folder).cloned().collect()
    }

    fn name(&mut self, path: &str, inode: Inode) {
        self.names.insert(path.to_owned(), inode);
        self.post(self.names[folder_of(path)], Change::Written);
    }

    fn unname(&mut self, path: &str) {
        let inode = self.names.remove(path).unwrap();
        self.post(inode, Change::Replaced);
        self.post(self.names[folder_of(path)], Change::Written);
    }

    /// Makes it, and the folders above it, if they are missing.
    fn write(&mut self, path: &str) {
        if !self.names.contains_key(path) {
            if !self.names.contains_key(folder_of(path)) {
                self.write(folder_of(path));
            }
            self.clock += 1;
            self.name(path, self.clock);
        }
        self.post(self.names[path], Change::Written);
    }

    fn apply(&mut self, step: &Step) {
        let can_move = |from: &str, to: &str| {
            let is_apart = !to.starts_with(from) && is_file(from) == is_file(to);
            is_apart
                && self.names.contains_key(from)
                && self.names.contains_key(folder_of(to))
                && self.entries(to).is_empty()
        };
        match step {
            Step::Write(path) => self.write(path),
            Step::Unlink(path) if self.names.contains_key(path) && self.entries(path).is_empty() => self.unname(path),
            Step::Link(from, to) if is_file(from) && can_move(from, to) && !self.names.contains_key(to) => {
                self.name(to, self.names[from]);
            }
            Step::Rename(from, to) if can_move(from, to) => {
                // Neither what lies below a folder nor what is renamed over hears of it.
                for below in paths_within(&self.names, from).iter().filter(|path| *path != from) {
                    let inode = self.names.remove(below).unwrap();
                    self.names.insert(below.replacen(from, to, 1), inode);
                }
                self.name(to, self.names[from]);
                self.unname(from);
            }
            _ => {}
        }
    }
}

#[derive(Clone)]
struct Mac(Rc<RefCell<Kernel>>);

impl Mac {
    fn new(most_open: usize) -> Mac {
        let names = BTreeMap::from([("/".to_owned(), 0)]);
        let mut kernel = Kernel { names, most_open, ..Kernel::default() };
        for path in ["/a/a/a.cs", "/a/b.cs", "/b/a.cs"] {
            kernel.write(path);
        }
        Mac(Rc::new(RefCell::new(kernel)))
    }

    /// What the host would give for a need.
    fn supply(&self, need: &Need) -> String {
        let kernel = self.0.borrow();
        match need {
            Need::Read(path) => format!("{:?}", kernel.names.get(path).map(|inode| kernel.written[inode])),
            Need::List(path) => format!("{} {:?}", kernel.names.contains_key(path), kernel.entries(path)),
        }
    }
}

impl Platform for Mac {
    type Watches = Nodes<Mac>;

    fn open_watches(&self) -> Result<Nodes<Mac>, Reason> {
        Ok(Nodes::new(self.clone()))
    }

    fn status(&self, path: &str) -> Option<Status> {
        let kernel = self.0.borrow();
        let file = *kernel.names.get(path)?;
        let changed = Some(Duration::from_secs(kernel.written[&file]));
        Some(Status { identity: Identity { device: 1, file }, size: 0, changed })
    }

    fn now(&self) -> Duration {
        Duration::MAX
    }

    fn warn(&self, _: &str) {}
}

impl NodeQueue for Mac {
    fn add(&mut self, path: &str) -> Option<WatchId> {
        let mut kernel = self.0.borrow_mut();
        let inode = *kernel.names.get(path)?;
        // The lowest free number, as with descriptors.
        let watch = (0..kernel.most_open as WatchId).find(|watch| !kernel.open.contains_key(watch))?;
        kernel.open.insert(watch, inode);
        Some(watch)
    }

    fn remove(&mut self, watch: WatchId) {
        let mut kernel = self.0.borrow_mut();
        kernel.open.remove(&watch);
        kernel.pending.remove(&watch);
    }

    fn is_at(&self, watch: WatchId, path: &str) -> bool {
        let kernel = self.0.borrow();
        kernel.names.get(path) == Some(&kernel.open[&watch])
    }

    fn is_shared(&self, _: WatchId) -> bool {
        self.0.borrow().is_remote
    }

    fn drain(&mut self) -> Result<Vec<NodeEvent>, Overflow> {
        let pending = std::mem::take(&mut self.0.borrow_mut().pending);
        Ok(pending.into_iter().map(|(watch, change)| NodeEvent { watch, change }).collect())
    }
}

#[derive(Clone, Debug)]
enum Step {
    Write(String),
    Unlink(String),
    Link(String, String),
    Rename(String, String),
    Load(String),
    Call,
}

fn step() -> impl Strategy<Value = Step> {
    const PATH: &str = r"(/[ab]){1,2}(\.cs|/a\.cs)?";
    prop_oneof![
        2 => PATH.prop_map(Step::Write),
        1 => PATH.prop_map(Step::Unlink),
        1 => (PATH, PATH).prop_map(|(from, to)| Step::Link(from, to)),
        4 => (PATH, PATH).prop_map(|(from, to)| Step::Rename(from, to)),
        4 => PATH.prop_map(Step::Load),
        2 => Just(Step::Call),
    ]
}

/// As `core` takes a reported path: for all that lies below it, and for its folder's entries.
fn outdates(reported: &str, path: &str) -> bool {
    path == reported || path.starts_with(&child(reported, "")) || folder_of(reported) == path
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn after_any_writes_a_call_keeps_nothing_stale(
        steps in prop::collection::vec(step(), 0..60),
        most_open in prop_oneof![Just(4), Just(100)],
    ) {
        let mac = Mac::new(most_open);
        let watcher = Watcher::new(mac.clone(), Freshness::Watch);
        let need_of = |path: &String| if is_file(path) { read(path) } else { Need::List(path.clone()) };
        let mut loaded = BTreeMap::new();
        for step in steps.iter().chain([&Step::Call]) {
            match step {
                Step::Load(path) if !loaded.contains_key(path) => {
                    watcher.before(&need_of(path));
                    loaded.insert(path.clone(), mac.supply(&need_of(path)));
                }
                Step::Call => {
                    let reported = changes(&watcher);
                    loaded.retain(|path, _| !reported.iter().any(|reported| outdates(reported, path)));
                    for (path, supply) in &loaded {
                        prop_assert_eq!(supply, &mac.supply(&need_of(path)), "{} after {:?}", path, reported);
                    }
                    prop_assert_eq!(changes(&watcher), NOTHING);
                }
                write => mac.0.borrow_mut().apply(write),
            }
        }
    }
}

#[test]
fn a_save_by_renaming_has_only_that_file_read_again() {
    let mac = Mac::new(100);
    let watcher = Watcher::new(mac.clone(), Freshness::Watch);
    for path in ["/a/b.cs", "/a/a/a.cs"] {
        watcher.before(&read(path));
    }
    for step in [Step::Write("/a/tmp.cs".into()), Step::Rename("/a/tmp.cs".into(), "/a/b.cs".into())] {
        mac.0.borrow_mut().apply(&step);
    }
    assert_eq!(changes(&watcher), ["/a/*", "/a/b.cs"]);
    assert_eq!(mac.0.borrow().open.len(), 4);
}

#[test]
fn a_network_volume_is_polled() {
    let mac = Mac::new(100);
    mac.0.borrow_mut().is_remote = true;
    let watcher = Watcher::new(mac, Freshness::Watch);
    watcher.before(&read("/a/b.cs"));
    assert!(watcher.describe().contains("is on a shared file system"));
}
