//! Linux queues an event before the write that causes it returns. So reading the queue dry is a barrier, and needs no
//! marker file, no thread and no delay.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, Reader, WatchFlags};
use rustix::io::Errno;
use sharpscope_core::Need;

use super::stamps::child;

/// NFS, SMB, CIFS, SMB2, 9P, FUSE (which has virtiofs and sshfs), VirtualBox, Ceph and AFS: written from elsewhere too.
const SHARED_FILE_SYSTEMS: [u32; 9] =
    [0x6969, 0x517B, 0xFF53_4D42, 0xFE53_4D42, 0x0102_1997, 0x6573_5546, 0x786F_4256, 0x00C3_6400, 0x5346_414F];
const RENAMES: ReadFlags =
    ReadFlags::CREATE.union(ReadFlags::DELETE).union(ReadFlags::MOVED_FROM).union(ReadFlags::MOVED_TO);

/// Events were lost.
pub struct Overflow;

struct Folder {
    descriptor: i32,
    /// The names that matter; `None` for all, once the folder has been listed.
    names: Option<HashSet<String>>,
}

pub struct Inotify {
    queue: OwnedFd,
    folders: BTreeMap<String, Folder>,
    /// A folder has two paths between its move and the event that tells of it.
    paths: HashMap<i32, Vec<String>>,
    /// The kernel's limit comes long before; a test lowers this one.
    pub(super) spare_watches: usize,
}

fn split(path: &str) -> Option<(&str, &str)> {
    let (parent, name) = path.rsplit_once('/').filter(|(_, name)| !name.is_empty())?;
    Some((if parent.is_empty() { "/" } else { parent }, name))
}

/// Each error is the reason to poll instead.
impl Inotify {
    pub fn new() -> Result<Inotify, String> {
        let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)
            .map_err(|error| format!("inotify cannot start ({error}); raise fs.inotify.max_user_instances"))?;
        Ok(Inotify { queue, folders: BTreeMap::new(), paths: HashMap::new(), spare_watches: usize::MAX })
    }

    pub fn watch(&mut self, need: &Need) -> Result<(), String> {
        match need {
            Need::Read(path) => self.watch_name(path),
            Need::List(path) => self.folder(path).map(|folder| folder.into_iter().for_each(|it| it.names = None)),
        }
    }

    /// Up to the root, since moving any folder above a file takes the file away.
    fn watch_name(&mut self, path: &str) -> Result<(), String> {
        let Some((parent, name)) = split(path) else { return Ok(()) };
        if let Some(Folder { names: Some(names), .. }) = self.folder(parent)? {
            names.insert(name.to_owned());
        }
        Ok(())
    }

    /// `None` if it is absent or unreadable, which its parent will report the end of.
    fn folder(&mut self, path: &str) -> Result<Option<&mut Folder>, String> {
        if !self.folders.contains_key(path) {
            self.watch_name(path)?;
            let changes = WatchFlags::MODIFY | WatchFlags::CLOSE_WRITE | WatchFlags::ATTRIB;
            let events = changes | WatchFlags::from_bits_retain(RENAMES.bits()) | WatchFlags::ONLYDIR;
            let added =
                if self.spare_watches == 0 { Err(Errno::NOSPC) } else { inotify::add_watch(&self.queue, path, events) };
            let descriptor = match added {
                Ok(descriptor) => descriptor,
                Err(Errno::NOSPC | Errno::NOMEM) => {
                    return Err("no inotify watch is left; raise fs.inotify.max_user_watches".to_owned());
                }
                Err(_) => return Ok(None),
            };
            if rustix::fs::statfs(path).is_ok_and(|system| SHARED_FILE_SYSTEMS.contains(&(system.f_type as u32))) {
                return Err(format!("{path} is on a shared file system, which sends no events for remote writes"));
            }
            self.spare_watches -= 1;
            self.paths.entry(descriptor).or_default().push(path.to_owned());
            self.folders.insert(path.to_owned(), Folder { descriptor, names: Some(HashSet::new()) });
        }
        Ok(self.folders.get_mut(path))
    }

    pub fn drain(&mut self, changed: &mut Vec<String>) -> Result<(), Overflow> {
        let mut buffer = [MaybeUninit::uninit(); 16 << 10];
        let (mut reader, mut gone) = (Reader::new(&self.queue, &mut buffer), Vec::new());
        loop {
            let event = match reader.next() {
                Ok(event) if !event.events().contains(ReadFlags::QUEUE_OVERFLOW) => event,
                Err(Errno::AGAIN) => break,
                Err(Errno::INTR) => continue,
                _ => return Err(Overflow),
            };
            for folder in self.paths.get(&event.wd()).into_iter().flatten() {
                let matters = |name: &str| self.folders[folder].names.as_ref().is_none_or(|names| names.contains(name));
                match event.file_name().map(|name| name.to_string_lossy()) {
                    Some(name) if !matters(&name) => {}
                    Some(name) if event.events().intersects(RENAMES) => gone.push(child(folder, &name)),
                    Some(name) => changed.push(child(folder, &name)),
                    None if event.events().intersects(ReadFlags::IGNORED | ReadFlags::UNMOUNT) => {
                        gone.push(folder.clone())
                    }
                    None => {}
                }
            }
        }
        gone.iter().for_each(|path| self.forget(path));
        changed.append(&mut gone);
        Ok(())
    }

    /// Whatever is there now will be listed again, and watched then.
    fn forget(&mut self, top: &str) {
        // `0` is the character after the slash.
        let below = self.folders.range(format!("{top}/")..format!("{top}0")).map(|(path, _)| path.clone());
        for path in below.chain([top.to_owned()]).collect::<Vec<_>>() {
            let Some(Folder { descriptor, .. }) = self.folders.remove(&path) else { continue };
            let paths = self.paths.entry(descriptor).or_default();
            paths.retain(|other| *other != path);
            if paths.is_empty() {
                self.paths.remove(&descriptor);
                // It fails for a deleted folder, whose watch is gone already.
                inotify::remove_watch(&self.queue, descriptor).ok();
            }
        }
    }
}
