//! What a host has told us about its files, and what we still need to ask.

mod protocol;
mod reach;
mod trace;
mod walk;

use std::sync::Arc;

use indexmap::IndexSet;
pub use protocol::{Entry, EntryKind, Need, Supply};
pub use reach::{MARKUP_EXTENSIONS, Reach, is_library_file};
pub use trace::{Differences, PathSet, Recheck, Trace};
pub use walk::{Links, Walk};

use crate::base::{FilePath, HashMap, folded};

/// The answer depends on a need that the host has not met yet. Ask again once it has.
#[derive(Debug)]
pub struct Pending;

pub type Poll<T> = Result<T, Pending>;

/// Unlike `collect`, goes on past the first that is pending, so that the host hears of all their needs in one round.
pub fn all_ready<T>(polls: impl IntoIterator<Item = Poll<T>>) -> Poll<Vec<T>> {
    polls.into_iter().collect::<Vec<_>>().into_iter().collect()
}

/// Something that exists.
#[derive(Clone, Debug)]
pub struct Found {
    /// In the letter case that it has on disk.
    pub path: FilePath,
    /// With symbolic links resolved.
    pub real: FilePath,
    pub kind: EntryKind,
}

impl Found {
    pub fn is_folder(&self) -> bool {
        self.kind == EntryKind::Folder
    }

    pub fn child(&self, entry: &Entry) -> Found {
        let path = self.path.child(&entry.name);
        let real = match &entry.link {
            Some(target) => FilePath::new(target),
            None if self.real == self.path => path.clone(),
            None => self.real.child(&entry.name),
        };
        Found { path, real, kind: entry.kind }
    }
}

/// Entries sorted by name, or the reason why the folder could not be listed.
pub type Listing = Result<Arc<[Entry]>, Arc<str>>;

/// What outlives a load, so that the next can tell what has changed.
#[derive(Clone, Default)]
pub struct Known {
    listings: HashMap<FilePath, Listing>,
    /// Of the files that [`Vfs::read`] gave.
    hashes: HashMap<FilePath, u64>,
}

#[derive(Default)]
pub struct Vfs {
    known: Known,
    pub trace: Trace,
    /// A remembered lookup leaves only its own path in the trace, which is not enough behind a link.
    has_followed_link: bool,
    contents: HashMap<FilePath, Result<Vec<u8>, String>>,
    folders: HashMap<FilePath, Option<Found>>,
    needs: IndexSet<Need>,
}

impl Vfs {
    pub fn start_over(&mut self, known: Known) {
        *self = Vfs { known, ..Vfs::default() };
    }

    pub fn take_known(&mut self) -> Known {
        std::mem::take(&mut self.known)
    }

    /// One for another thread, which knows what this one does. [`Vfs::join`] takes it back.
    pub fn fork(&self) -> Vfs {
        Vfs {
            known: self.known.clone(),
            has_followed_link: self.has_followed_link,
            contents: self.contents.clone(),
            folders: self.folders.clone(),
            ..Vfs::default()
        }
    }

    /// Goes on as if what was asked of the fork had been asked here. Its trace is its user's to keep.
    pub fn join(&mut self, fork: Vfs) {
        for (file, _) in self.contents.extract_if(|file, _| !fork.contents.contains_key(file)) {
            self.known.hashes.extend(fork.known.hashes.get(&file).map(|&hash| (file, hash)));
        }
        self.has_followed_link |= fork.has_followed_link;
        self.folders.extend(fork.folders);
        self.needs.extend(fork.needs);
    }

    pub fn need_count(&self) -> usize {
        self.needs.len()
    }

    pub fn take_needs(&mut self) -> Vec<Need> {
        self.needs.drain(..).collect()
    }

    pub fn supply(&mut self, need: &Need, supply: Supply) {
        match need {
            Need::Read(path) => {
                self.contents.insert(FilePath::verbatim(path), supply.into_contents());
            }
            Need::List(path) => {
                let listing = supply.into_entries().map(|mut entries| {
                    entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
                    entries.into()
                });
                self.known.listings.insert(FilePath::verbatim(path), listing.map_err(Arc::from));
            }
        }
    }

    pub fn list(&mut self, folder: &FilePath) -> Poll<Listing> {
        self.trace.listed.insert(folder.clone());
        self.listing(folder)
    }

    /// Whether the folder has exactly this name in it.
    pub fn has_entry(&mut self, folder: &FilePath, name: &str) -> Poll<bool> {
        self.trace.look_up(&folder.child(name));
        Ok(self.listing(folder)?.is_ok_and(|entries| entries.iter().any(|entry| entry.name == name)))
    }

    fn listing(&mut self, folder: &FilePath) -> Poll<Listing> {
        if let Some(listing) = self.known.listings.get(folder) {
            return Ok(listing.clone());
        }
        self.needs.insert(Need::List(folder.to_string()));
        Err(Pending)
    }

    /// Hands the bytes over, so that a file is in memory once. A second call asks the host again.
    pub fn take(&mut self, file: &FilePath) -> Poll<Result<Vec<u8>, String>> {
        self.contents.remove(file).ok_or_else(|| {
            self.needs.insert(Need::Read(file.to_string()));
            Pending
        })
    }

    /// Like [`Vfs::take`], for a file that decides what a workspace consists of.
    pub fn read(&mut self, file: &FilePath) -> Poll<Result<Vec<u8>, String>> {
        let contents = self.take(file)?;
        self.known.hashes.insert(file.clone(), hash_of(&contents));
        self.depend_on(file);
        Ok(contents)
    }

    /// Notes the use of a file that was read earlier.
    pub fn depend_on(&mut self, file: &FilePath) {
        self.trace.read.insert(file.clone());
    }

    /// Whether [`Vfs::take`] is ready for every one of the files. Asks for those that it lacks.
    pub fn has_all<'a>(&mut self, files: impl Iterator<Item = &'a FilePath>) -> bool {
        let lacking: Vec<_> = files.filter(|file| !self.contents.contains_key(file)).collect();
        self.needs.extend(lacking.iter().map(|file| Need::Read(file.to_string())));
        lacking.is_empty()
    }

    /// Finds a path whose letter case may be wrong, as Windows would.
    pub fn find(&mut self, path: &FilePath) -> Poll<Option<Found>> {
        if path.as_str().len() > LONGEST_PATH {
            return Ok(None);
        }
        let Some(parent) = path.parent() else { return self.find_folder(path) };
        let Some(folder) = self.find_folder(&parent)? else { return Ok(None) };
        let found = match self.listing(&folder.real)? {
            Ok(entries) => entry_named(&entries, path.name()).map(|entry| folder.child(entry)),
            Err(_) => self.find_in_unlistable(&folder, path.name())?,
        };
        self.trace.look_up(&folder.real.child(path.name()));
        self.has_followed_link |= found.as_ref().is_some_and(|found| found.path != found.real);
        Ok(found)
    }

    pub fn find_file(&mut self, path: &FilePath) -> Poll<Option<Found>> {
        Ok(self.find(path)?.filter(|found| found.kind == EntryKind::File))
    }

    /// The nearest file of this name in `start` or a folder above it.
    pub fn find_above(&mut self, start: &FilePath, name: &str) -> Poll<Option<Found>> {
        let mut candidates = start.ancestors().map(|folder| folder.join(name));
        while let Some(candidate) = candidates.next() {
            match self.find_file(&candidate) {
                Ok(Some(found)) => return Ok(Some(found)),
                Ok(None) => {}
                Err(Pending) => {
                    // Each round starts a project's evaluation over, so the levels above are asked for in this one.
                    for above in candidates.by_ref() {
                        self.find_file(&above).ok();
                    }
                    return Err(Pending);
                }
            }
        }
        Ok(None)
    }

    pub fn find_folder(&mut self, path: &FilePath) -> Poll<Option<Found>> {
        if !self.has_followed_link
            && let Some(known) = self.folders.get(path)
        {
            self.trace.look_up(path);
            return Ok(known.clone());
        }
        let found = match path.parent() {
            None => Some(Found { path: path.clone(), real: path.clone(), kind: EntryKind::Folder }),
            Some(parent) => {
                // Most paths are spelled right, so asking for every level at once saves a round for each.
                let found = self.find(path).inspect_err(|_| drop(self.listing(&parent)));
                found?.filter(Found::is_folder)
            }
        };
        self.folders.insert(path.clone(), found.clone());
        Ok(found)
    }

    /// The other paths of a folder that the links in the folders above it make, as far as those have been listed.
    pub fn aliases_of(&self, folder: &FilePath) -> Vec<FilePath> {
        let mut aliases = Vec::new();
        for above in folder.ancestors().skip(1) {
            let Some(Ok(entries)) = self.known.listings.get(&above) else { continue };
            for entry in entries.iter() {
                if let Some(target) = &entry.link
                    && let Some(rest) = folder.under(&FilePath::new(target))
                {
                    aliases.push(above.child(&entry.name).join(rest));
                }
            }
        }
        aliases
    }

    /// What lies beside a folder, or beside one above it, and differs from that only in letter case. Only a disk that
    /// tells case apart has any.
    pub fn twins_of(&self, folder: &FilePath) -> Vec<FilePath> {
        let mut twins = Vec::new();
        for level in folder.ancestors() {
            let Some(parent) = level.parent() else { break };
            let Some(Ok(entries)) = self.known.listings.get(&parent) else { continue };
            let wanted = folded(level.name());
            for entry in entries.iter() {
                if entry.name != level.name() && folded(&entry.name) == wanted {
                    twins.push(parent.child(&entry.name));
                }
            }
        }
        twins
    }

    /// A folder that may be entered but not listed, such as one above a sandbox's reach: trust the spelling.
    fn find_in_unlistable(&mut self, folder: &Found, name: &str) -> Poll<Option<Found>> {
        let child = folder.child(&Entry { name: name.to_owned(), kind: EntryKind::Folder, link: None });
        Ok(match self.listing(&child.real)?.as_deref() {
            Err(reason) if &**reason == protocol::ABSENT => None,
            Ok([itself]) if itself.name == "." => {
                Some(folder.child(&Entry { name: name.to_owned(), ..itself.clone() }))
            }
            _ => Some(child),
        })
    }
}

/// Bounds the recursion over a path's levels.
const LONGEST_PATH: usize = 4096;

fn hash_of(contents: &Result<Vec<u8>, String>) -> u64 {
    xxhash_rust::xxh3::xxh3_64(contents.as_deref().unwrap_or_else(|reason| reason.as_bytes()))
}

fn exact_entry<'a>(entries: &'a [Entry], like: &Entry) -> Option<&'a Entry> {
    entries.binary_search_by(|entry| entry.name.cmp(&like.name)).ok().map(|at| &entries[at])
}

fn entry_named<'a>(entries: &'a [Entry], name: &str) -> Option<&'a Entry> {
    if let Ok(at) = entries.binary_search_by(|entry| entry.name.as_str().cmp(name)) {
        return Some(&entries[at]);
    }
    if name.is_ascii() {
        return entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(name));
    }
    let wanted = folded(name);
    entries.iter().find(|entry| folded(&entry.name) == wanted)
}
