//! What a piece of a load looked at, and whether a change on disk touches it.

use super::{Pending, Poll, Vfs};
use crate::base::{FilePath, HashSet, folded};

#[derive(Default)]
pub struct Trace {
    /// Paths that were looked up by name, found or not. Folded, since lookups ignore letter case.
    looked_up: HashSet<Box<str>>,
    pub(super) listed: HashSet<FilePath>,
    pub read: HashSet<FilePath>,
}

impl Trace {
    pub(super) fn look_up(&mut self, path: &FilePath) {
        self.looked_up.insert(folded(path.as_str()).into());
    }

    pub fn is_touched_by(&self, differences: &Differences) -> bool {
        !self.read.is_disjoint(&differences.contents)
            || !self.listed.is_disjoint(&differences.listings)
            || !differences.entries.is_empty() && self.looked_up.iter().any(|path| differences.entries.covers(path))
    }
}

/// Paths that each stand for everything under them, too. `/` stands for every drive and share as well.
#[derive(Clone, Default)]
pub struct PathSet(HashSet<Box<str>>);

impl PathSet {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In no order.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|path| &**path)
    }

    pub fn is_only(&self, path: &str) -> bool {
        self.0.len() == 1 && self.0.contains(path)
    }

    pub fn insert(&mut self, path: &str) {
        // Then a root is a prefix that ends before a slash, like any other folder.
        self.0.insert(path.trim_end_matches('/').into());
    }

    pub fn covers(&self, path: &str) -> bool {
        if !path.starts_with('/') && self.0.contains("") {
            return true;
        }
        // Comparing with a few is quicker than hashing every level.
        if self.0.len() <= 8 {
            let is_above = |above: &str| path.strip_prefix(above).is_some_and(|r| r.is_empty() || r.starts_with('/'));
            return self.0.iter().any(|above| is_above(above));
        }
        self.0.contains(path) || path.match_indices('/').any(|(at, _)| self.0.contains(&path[..at]))
    }
}

/// How the files really differ from what a load was told. Sources are left out: their text is compared instead.
#[derive(Default)]
pub struct Differences {
    /// Names that came, went or changed their kind, folded.
    entries: PathSet,
    listings: HashSet<FilePath>,
    pub contents: HashSet<FilePath>,
}

impl Differences {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.listings.is_empty() && self.contents.is_empty()
    }
}

/// Asks again for what the changed paths may have outdated.
pub struct Recheck {
    listings: Vec<(FilePath, super::Listing)>,
    files: Vec<FilePath>,
}

impl Recheck {
    pub fn new(vfs: &mut Vfs, changed: &PathSet) -> Recheck {
        let parents: HashSet<_> = changed.0.iter().filter_map(|path| FilePath::verbatim(path).parent()).collect();
        let is_outdated = |folder: &FilePath| parents.contains(folder) || changed.covers(folder.as_str());
        let mut listings: Vec<_> = vfs.known.listings.extract_if(|folder, _| is_outdated(folder)).collect();
        let mut files: Vec<_> = vfs.known.hashes.keys().filter(|file| changed.covers(file.as_str())).cloned().collect();
        listings.sort_by(|a, b| a.0.cmp(&b.0));
        files.sort();
        Recheck { listings, files }
    }

    pub fn run(&self, vfs: &mut Vfs) -> Poll<Differences> {
        let listings = super::all_ready(self.listings.iter().map(|(folder, _)| vfs.listing(folder)))?;
        let mut differences = Differences::default();
        for ((folder, before), now) in self.listings.iter().zip(listings).filter(|((_, before), now)| before != now) {
            differences.listings.insert(folder.clone());
            let mut differs = |path: FilePath| differences.entries.insert(&folded(path.as_str()));
            let (Ok(before), Ok(now)) = (before, &now) else {
                differs(folder.clone());
                continue;
            };
            for (these, those) in [(before, now), (now, before)] {
                let is_in_both = |entry| super::exact_entry(those, entry) == Some(entry);
                these.iter().filter(|&entry| !is_in_both(entry)).for_each(|entry| differs(folder.child(&entry.name)));
            }
        }
        // What has become a pipe must not be opened, and whoever needs a file that came or went will read it.
        let (replaced, kept): (Vec<_>, Vec<_>) =
            self.files.iter().partition(|file| differences.entries.covers(&folded(file.as_str())));
        if !vfs.has_all(kept.iter().copied()) {
            return Err(Pending);
        }
        for file in replaced {
            vfs.known.hashes.remove(file);
            differences.contents.insert(file.clone());
        }
        for file in kept {
            let hash = super::hash_of(&vfs.contents[file]);
            if vfs.known.hashes.insert(file.clone(), hash) != Some(hash) {
                differences.contents.insert(file.clone());
            }
        }
        Ok(differences)
    }
}
