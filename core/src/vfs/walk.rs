//! Breadth-first listing of a tree, one batch of needs a level.

use super::{Entry, EntryKind, Found, Pending, Poll, Reach, Vfs};
use crate::base::{FilePath, HashSet, limits};

#[derive(Clone, Copy)]
pub enum Links<'a> {
    Skip,
    /// Follows each linked folder once, unless it leads out of the reach or back above itself.
    Follow(&'a Reach),
}

/// A walk that can be resumed when listings arrive.
#[derive(Default)]
pub struct Walk {
    frontier: Vec<Found>,
    followed: HashSet<FilePath>,
    visited: usize,
    /// If set, a file with another extension is passed over before its path is made.
    extensions: Option<&'static [&'static str]>,
    pub files: Vec<Found>,
    /// Folders that were not entered, with the reason.
    pub skipped: Vec<(FilePath, String)>,
}

impl Walk {
    pub fn new(root: Found) -> Walk {
        Walk::over(vec![root])
    }

    pub fn over(roots: Vec<Found>) -> Walk {
        Walk { frontier: roots, ..Walk::default() }
    }

    pub fn for_extensions(self, extensions: &'static [&'static str]) -> Walk {
        Walk { extensions: Some(extensions), ..self }
    }

    fn passes_over(&self, entry: &Entry) -> bool {
        let Some(extensions) = self.extensions else { return false };
        let own = entry.name.rsplit_once('.').map_or("", |(_, extension)| extension);
        entry.kind != EntryKind::Folder && !extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
    }

    /// Gathers the files and enters the folders that `wanted` accepts, until none is left.
    pub fn finish(&mut self, vfs: &mut Vfs, links: Links, wanted: impl Fn(&Found) -> bool) -> Poll<()> {
        while self.descend(vfs, links, &wanted)? {}
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(())
    }

    /// Goes one level down. False when there is no further level.
    pub fn descend(&mut self, vfs: &mut Vfs, links: Links, wanted: impl Fn(&Found) -> bool) -> Poll<bool> {
        if self.frontier.iter().filter(|folder| vfs.list(&folder.real).is_err()).count() > 0 {
            return Err(Pending);
        }
        for folder in std::mem::take(&mut self.frontier) {
            let entries = match vfs.list(&folder.real)? {
                Ok(entries) => entries,
                Err(reason) => {
                    self.skipped.push((folder.path, reason.to_string()));
                    continue;
                }
            };
            for entry in entries.iter() {
                if self.passes_over(entry) {
                    continue;
                }
                let child = folder.child(entry);
                if !wanted(&child) {
                    continue;
                }
                if entry.kind != EntryKind::Folder {
                    self.files.push(child);
                } else if entry.link.is_none() || self.may_follow(&folder, &child, links) {
                    self.frontier.push(child);
                }
            }
        }
        self.visited += self.frontier.len();
        if self.visited > limits::WALKED_FOLDERS {
            let reason = format!("the tree has over {} folders", limits::WALKED_FOLDERS);
            self.skipped.extend(self.frontier.drain(..).take(1).map(|folder| (folder.path, reason.clone())));
        }
        Ok(!self.frontier.is_empty())
    }

    fn may_follow(&mut self, folder: &Found, link: &Found, links: Links) -> bool {
        let Links::Follow(reach) = links else { return false };
        if reach.leads_out(link) {
            let reason = "a symbolic link leads out of the workspace; pass --allow-path to read it";
            self.skipped.push((link.path.clone(), reason.to_owned()));
            return false;
        }
        !folder.real.is_within(&link.real) && self.followed.insert(link.real.clone())
    }
}
