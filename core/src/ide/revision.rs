//! The files of one git revision, and the solution as it was there.

use std::sync::Arc;

use crate::base::{FilePath, HashMap};
use crate::error::{Error, Halt, finish};
use crate::history::History;
use crate::vfs::{Entry, EntryKind, Need, Supply, Vfs};
use crate::workspace::{Load, View, Workspace, Workspaces};

/// Git seldom tracks them, and a load needs what a restore has put there.
const RESTORED_FOLDERS: [&str; 5] = ["obj", "bin", "artifacts", "packages", ".git"];

/// The id of each file of a revision, by its absolute path.
pub struct Listing {
    /// As it was asked for.
    pub revision: String,
    pub root: FilePath,
    pub ids: HashMap<FilePath, String>,
    submodules: Vec<FilePath>,
}

impl Listing {
    pub fn read(history: &dyn History, folder: &FilePath, revision: &str) -> Result<Listing, Error> {
        let found = history.files_at(folder.as_str(), revision)?;
        let root = folder.ancestors().nth(found.levels_up).unwrap_or_else(|| folder.clone());
        Ok(Listing {
            revision: revision.to_owned(),
            ids: found.files.into_iter().map(|file| (below(&root, &file.path), file.id)).collect(),
            submodules: found.submodules.iter().map(|path| below(&root, path)).collect(),
            root,
        })
    }

    /// Whether the revision has a say on the path.
    pub fn covers(&self, path: &FilePath) -> bool {
        path.is_within(&self.root) && !self.submodules.iter().any(|folder| path.is_within(folder))
    }

    /// The paths that the two have differently, or that only one has.
    pub fn differences(&self, other: &Listing) -> Vec<FilePath> {
        let paths = self.ids.keys().chain(other.ids.keys());
        let mut paths = Vec::from_iter(paths.filter(|path| self.ids.get(*path) != other.ids.get(*path)).cloned());
        paths.sort();
        paths.dedup();
        paths
    }
}

/// `path` is from the root, as git gives it.
pub fn below(root: &FilePath, path: &str) -> FilePath {
    FilePath::verbatim(&format!("{}/{path}", root.as_str().trim_end_matches('/')))
}

/// A revision as if it were checked out. Nothing is written: its files lie over the disk's.
pub struct Checkout<'a> {
    history: &'a dyn History,
    pub listing: Listing,
    /// By folder, the kind of each name in it.
    folders: HashMap<FilePath, HashMap<String, EntryKind>>,
}

impl<'a> Checkout<'a> {
    pub fn new(history: &'a dyn History, listing: Listing) -> Checkout<'a> {
        let mut folders: HashMap<FilePath, HashMap<String, EntryKind>> = HashMap::default();
        for file in listing.ids.keys() {
            let mut kind = EntryKind::File;
            for path in file.ancestors().take_while(|path| *path != listing.root) {
                if folders.entry(path.folder()).or_default().insert(path.name().to_owned(), kind).is_some() {
                    break;
                }
                kind = EntryKind::Folder;
            }
        }
        Checkout { history, listing, folders }
    }

    /// The same solution as `workspace`, with which it shares all that is the same.
    pub fn load(&self, workspace: &Workspace) -> Result<(Arc<Workspace>, View), Error> {
        let copy = Workspaces::with_copy_of(workspace).require_active()?;
        let mut load = Load::catching_up(&copy);
        let view = self.finish(|vfs| load.run(vfs))?;
        Ok((copy, view))
    }

    /// Runs `work` to its end, on the revision's files.
    pub fn finish<T>(&self, work: impl FnMut(&mut Vfs) -> Result<T, Halt>) -> Result<T, Error> {
        finish(|needs| self.supply(needs), work)
    }

    fn supply(&self, needs: &[Need]) -> Result<Vec<Supply>, Error> {
        let id_of = |need: &Need| match need {
            Need::Read(path) => self.listing.ids.get(&FilePath::verbatim(path)).map(String::as_str),
            Need::List(_) => None,
        };
        let ids = Vec::from_iter(needs.iter().filter_map(id_of));
        let mut blobs = self.history.read(self.listing.root.as_str(), &ids)?.into_iter();
        let others = Vec::from_iter(needs.iter().filter(|need| id_of(need).is_none()).cloned());
        let mut from_disk = self.history.supply(&others).into_iter();
        let mut supplies = Vec::new();
        for need in needs {
            supplies.push(match need {
                _ if id_of(need).is_some() => blobs.next().map_or(Supply::Absent, Supply::Bytes),
                Need::Read(_) => from_disk.next().unwrap_or(Supply::Absent),
                Need::List(folder) => self.list(&FilePath::verbatim(folder), from_disk.next()),
            });
        }
        Ok(supplies)
    }

    fn list(&self, folder: &FilePath, on_disk: Option<Supply>) -> Supply {
        let names = folder.under(&self.listing.root).unwrap_or_default();
        let is_restored = names.split('/').any(|name| RESTORED_FOLDERS.contains(&name));
        let tracked = self.folders.get(folder);
        let mut entries = match on_disk {
            Some(Supply::Entries(entries)) => entries,
            _ if tracked.is_some() => Vec::new(),
            other => return other.unwrap_or(Supply::Absent),
        };
        if self.listing.covers(folder) && !is_restored {
            // Git seldom tracks an assembly that a project names by its path.
            let is_assembly = |it: &Entry| folder.child(&it.name).has_extension(&["dll"]);
            let stays = |it: &Entry| it.link.is_some() || it.name == ".git" || is_assembly(it);
            entries.retain(|entry| entry.kind != EntryKind::File || stays(entry));
        }
        if let Some(tracked) = tracked {
            entries.retain(|entry| !tracked.contains_key(&entry.name));
            entries.extend(tracked.iter().map(|(name, &kind)| Entry { name: name.clone(), kind, link: None }));
        }
        Supply::Entries(entries)
    }
}
