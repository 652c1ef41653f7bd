//! The system calls under the watcher, whose policy is in `sharpscope_hosting::watch`.

#[cfg(target_os = "linux")]
mod inotify;
#[cfg(target_os = "macos")]
mod kqueue;
#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
mod no_events;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use sharpscope_core::{Need, Options, Supply};
use sharpscope_hosting::watch::{Platform, Reason, Status};

#[cfg(target_os = "linux")]
use self::inotify as events;
#[cfg(target_os = "macos")]
use self::kqueue as events;
#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
use self::no_events as events;
#[cfg(unix)]
use self::unix as files;
#[cfg(windows)]
use self::windows::{events, files};
use crate::disk;

pub type Watcher = sharpscope_hosting::watch::Watcher<Disk>;

/// Meets a need of a load, and keeps what it reads under watch.
pub fn supply(watcher: &Watcher, need: &Need) -> Supply {
    watcher.before(need);
    match need {
        Need::Read(path) => {
            let supply = disk::read_noting(path, |file, metadata| {
                if files::has_other_names(file, metadata) {
                    watcher.has_other_names(path);
                }
            });
            if matches!(&supply, Supply::Failed(reason) if reason == disk::HELD) {
                watcher.read_again(path);
            }
            supply
        }
        Need::List(folder) => {
            let supply = disk::supply(need);
            if let Supply::Entries(entries) = &supply {
                watcher.listed(folder, entries);
            }
            supply
        }
    }
}

pub struct Disk {
    /// The folders below which most of what is read lies.
    tops: Vec<PathBuf>,
}

impl Disk {
    pub fn new(options: &Options) -> Disk {
        let mut tops = disk::workspace_roots(options);
        let libraries = [&options.dotnet_root, &options.package_cache, &options.framework_assemblies];
        let others = libraries.into_iter().flatten().chain(&options.other_dotnet_roots).chain(&options.allow_paths);
        tops.extend(others.map(PathBuf::from));
        Disk { tops }
    }
}

impl Platform for Disk {
    type Watches = events::Watches;

    fn open_watches(&self) -> Result<events::Watches, Reason> {
        events::open(&self.tops)
    }

    fn status(&self, path: &str) -> Option<Status> {
        files::status(path)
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

#[cfg(test)]
mod tests {
    use std::fs;

    use sharpscope_core::host_tools::FilePath;
    use sharpscope_hosting::watch::Freshness;

    use super::*;

    #[test]
    fn a_write_is_reported_as_soon_as_it_has_returned() {
        let folder = tempfile::tempdir().unwrap();
        let root = FilePath::new(&disk::absolute(folder.path())).to_string();
        let file = format!("{root}/sub/b.cs");
        fs::create_dir(format!("{root}/sub")).unwrap();
        fs::write(&file, "").unwrap();
        let watcher = Watcher::new(Disk { tops: vec![root.clone().into()] }, Freshness::Watch);
        // Other tests write beside this folder.
        let changes = || Vec::from_iter(watcher.barrier(|all| all).into_iter().filter(|it| it.starts_with(&root)));
        supply(&watcher, &Need::List(format!("{root}/sub")));
        supply(&watcher, &Need::Read(file.clone()));
        fs::write(&file, "class B { }").unwrap();
        assert!(changes().contains(&file));
        fs::rename(format!("{root}/sub"), format!("{root}/moved")).unwrap();
        assert!(changes().contains(&format!("{root}/sub")));
        assert_eq!(changes(), [""; 0]);
        assert_eq!(watcher.describe(), "watching");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn each_write_through_another_hard_link_is_reported() {
        let [ours, theirs] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let root = disk::absolute(ours.path());
        let (file, other_name) = (format!("{root}/a.cs"), theirs.path().join("b.cs"));
        fs::write(&file, "").unwrap();
        fs::hard_link(&file, &other_name).unwrap();
        let watcher = Watcher::new(Disk { tops: Vec::new() }, Freshness::Watch);
        for text in ["class A { }", "class B { }"] {
            supply(&watcher, &Need::Read(file.clone()));
            assert!(!watcher.barrier(|all| all).contains(&file));
            fs::write(&other_name, text).unwrap();
            assert!(watcher.barrier(|all| all).contains(&file));
        }
    }
}
