mod kqueue;
mod windows;

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;
use std::time::Duration;

use super::*;

const NOW: u64 = 100;
const NOTHING: [&str; 0] = [];

#[derive(Default)]
struct Kernel {
    statuses: HashMap<String, Status>,
    watches: BTreeMap<WatchId, String>,
    last_watch: WatchId,
    most_watches: Option<usize>,
    on_nfs: Option<&'static str>,
    events: Vec<Event>,
    has_overflowed: bool,
    warnings: Vec<String>,
}

#[derive(Clone, Default)]
struct Imagined(Rc<RefCell<Kernel>>);

struct ImaginedQueue(Rc<RefCell<Kernel>>);

impl Imagined {
    fn write(&self, path: &str, file: u64, second: u64) {
        let changed = Some(Duration::from_secs(second));
        let status = Status { identity: Identity { device: 1, file }, size: 1, changed };
        self.0.borrow_mut().statuses.insert(path.to_owned(), status);
    }

    fn send(&self, folder: &str, name: &str, change: Change) {
        let mut kernel = self.0.borrow_mut();
        let (&watch, _) = kernel.watches.iter().find(|(_, path)| *path == folder).expect("the folder is watched");
        kernel.events.push(Event { watch, name: Some(name.to_owned()), change });
    }

    fn watched(&self) -> Vec<String> {
        self.0.borrow().watches.values().cloned().collect()
    }
}

impl Platform for Imagined {
    type Watches = Folders<ImaginedQueue>;

    fn open_watches(&self) -> Result<Self::Watches, Reason> {
        Ok(Folders::new(ImaginedQueue(self.0.clone())))
    }

    fn status(&self, path: &str) -> Option<Status> {
        self.0.borrow().statuses.get(path).copied()
    }

    fn now(&self) -> Duration {
        Duration::from_secs(NOW)
    }

    fn warn(&self, line: &str) {
        self.0.borrow_mut().warnings.push(line.to_owned());
    }
}

impl Queue for ImaginedQueue {
    fn add(&mut self, folder: &str) -> Result<WatchId, Refusal> {
        let kernel = &mut *self.0.borrow_mut();
        if kernel.most_watches == Some(kernel.watches.len()) {
            return Err(Refusal::NoWatchLeft);
        }
        kernel.last_watch += 1;
        kernel.watches.insert(kernel.last_watch, folder.to_owned());
        Ok(kernel.last_watch)
    }

    fn remove(&mut self, watch: WatchId) {
        self.0.borrow_mut().watches.remove(&watch);
    }

    fn file_system(&self, folder: &str) -> Option<u32> {
        Some(if self.0.borrow().on_nfs == Some(folder) { 0x6969 } else { 0xEF53 })
    }

    fn drain(&mut self) -> Result<Vec<Event>, Overflow> {
        let mut kernel = self.0.borrow_mut();
        if std::mem::take(&mut kernel.has_overflowed) { Err(Overflow) } else { Ok(std::mem::take(&mut kernel.events)) }
    }
}

impl Drop for ImaginedQueue {
    fn drop(&mut self) {
        self.0.borrow_mut().watches.clear();
    }
}

fn start(freshness: Freshness) -> (Imagined, Watcher<Imagined>) {
    let system = Imagined::default();
    (system.clone(), Watcher::new(system, freshness))
}

fn read(path: &str) -> Need {
    Need::Read(path.to_owned())
}

fn changes(watcher: &Watcher<impl Platform>) -> Vec<String> {
    watcher.barrier(|changed| changed)
}

#[test]
fn only_names_that_a_load_could_see_are_reported() {
    let (system, watcher) = start(Freshness::Watch);
    watcher.before(&read("/r/a.cs"));
    watcher.before(&Need::List("/r/sub".to_owned()));
    for (folder, name) in [("/r", "private.txt"), ("/r/sub", "b.cs"), ("/r", "a.cs"), ("/r", "a.cs")] {
        system.send(folder, name, Change::Written);
    }
    assert_eq!(changes(&watcher), ["/r/a.cs", "/r/sub/b.cs"]);
    assert_eq!(changes(&watcher), NOTHING);
}

#[test]
fn a_replaced_folder_loses_its_watches_and_its_neighbours_keep_theirs() {
    let (system, watcher) = start(Freshness::Watch);
    for path in ["/r/sub/deep/a.cs", "/r/sub.x/a.cs", "/r/sub0/a.cs"] {
        watcher.before(&read(path));
    }
    system.send("/r", "sub", Change::Replaced);
    assert_eq!(changes(&watcher), ["/r/sub"]);
    assert_eq!(system.watched(), ["/", "/r", "/r/sub.x", "/r/sub0"]);
}

#[test]
fn running_out_of_watches_falls_back_to_polling_and_says_so() {
    let (system, watcher) = start(Freshness::Watch);
    system.0.borrow_mut().most_watches = Some(2);
    system.write("/r/sub/a.cs", 1, 10);
    watcher.before(&read("/r/sub/a.cs"));
    assert!(watcher.describe().starts_with("polling at each call, because no inotify watch is left"));
    assert_eq!(system.0.borrow().warnings.len(), 1);
    assert_eq!(system.watched(), NOTHING);
    assert_eq!(changes(&watcher), [EVERYTHING]);
    system.write("/r/sub/a.cs", 1, 11);
    assert_eq!(changes(&watcher), ["/r/sub/a.cs"]);
}

#[test]
fn a_shared_file_system_is_polled() {
    let (system, watcher) = start(Freshness::Watch);
    system.0.borrow_mut().on_nfs = Some("/r");
    watcher.before(&read("/r/a.cs"));
    assert!(watcher.describe().contains("because /r is on a shared file system"));
}

#[test]
fn after_an_overflow_everything_is_compared_once_and_watched_anew() {
    let (system, watcher) = start(Freshness::Watch);
    watcher.before(&read("/r/a.cs"));
    system.0.borrow_mut().has_overflowed = true;
    assert_eq!(changes(&watcher), [EVERYTHING]);
    watcher.before(&read("/r/a.cs"));
    system.send("/r", "a.cs", Change::Written);
    assert_eq!(changes(&watcher), ["/r/a.cs"]);
    assert!(watcher.describe().starts_with("watching; after each overflow of the event queue (1)"));
}

#[test]
fn polling_distrusts_a_recent_stamp_and_keeps_the_oldest() {
    let (system, watcher) = start(Freshness::Poll);
    for (path, second) in [("/r", 10), ("/r/old.cs", 10), ("/r/same.cs", 10), ("/r/recent.cs", NOW - 1)] {
        system.write(path, 1, second);
        watcher.before(&if path == "/r" { Need::List(path.to_owned()) } else { read(path) });
    }
    system.write("/r", 1, 20);
    system.write("/r/old.cs", 1, 20);
    watcher.before(&read("/r/old.cs"));
    assert_eq!(changes(&watcher), ["/r/*", "/r/old.cs", "/r/recent.cs"]);
}

#[test]
fn what_events_miss_is_polled_unless_nothing_is_watched() {
    for (freshness, expected) in [(Freshness::Watch, &["/r/hard.cs", "/r/link"][..]), (Freshness::Fixed, &[])] {
        let (system, watcher) = start(freshness);
        system.write("/r/link", 1, 10);
        system.write("/r/hard.cs", 2, 10);
        let link = Entry { name: "link".to_owned(), kind: EntryKind::Folder, link: Some("/one".to_owned()) };
        watcher.listed("/r", &[link]);
        watcher.has_other_names("/r/hard.cs");
        // A write in the link's target is the business of that target's own watch.
        system.write("/r/link", 1, 20);
        assert_eq!(changes(&watcher), NOTHING);
        system.write("/r/link", 3, 20);
        system.write("/r/hard.cs", 2, 20);
        assert_eq!(changes(&watcher), expected);
    }
}

#[test]
fn a_file_that_was_held_is_read_again_once() {
    let (_, watcher) = start(Freshness::Watch);
    watcher.before(&read("/r/a.cs"));
    watcher.read_again("/r/a.cs");
    assert_eq!(changes(&watcher), ["/r/a.cs"]);
    assert_eq!(changes(&watcher), NOTHING);
}
