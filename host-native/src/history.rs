//! Reads git's objects and its index. No program is run, so a repository's configuration can start none.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;
use std::path::Path;

use gix::ObjectId;
use gix::index::entry::{Mode, Stat, stat};
use rayon::prelude::*;
use sharpscope_core::history::{History, Revision, VersionedFile};
use sharpscope_core::{Error, ErrorCode, Need, Supply};

use crate::disk;

pub struct Git;

fn open(folder: &str) -> Result<gix::Repository, Error> {
    let missing = |cause: &dyn Display| {
        let next = "put it under git, or call without changed or a revision";
        Error::new(ErrorCode::NotFound, format!("no git repository holds the solution: {cause}"), next)
    };
    let (path, _) = gix::discover::upwards(Path::new(folder)).map_err(|cause| missing(&cause))?;
    let (git_folder, _) = path.into_repository_and_work_tree_directories();
    gix::open_opts(git_folder, gix::open::Options::isolated()).map_err(|cause| missing(&cause))
}

fn unreadable(cause: impl Display) -> Error {
    Error::new(
        ErrorCode::Unavailable,
        format!("git's objects cannot be read: {cause}"),
        "fetch the revision whole, or call without changed or a revision",
    )
}

fn resolve<'a>(repository: &'a gix::Repository, revision: &str) -> Result<gix::Object<'a>, Error> {
    let Ok(id) = repository.rev_parse_single(revision) else {
        let next = "pass a commit, a branch or a tag; a shallow clone may have to be deepened first";
        return Err(Error::new(ErrorCode::NotFound, format!("git has no revision {revision}"), next));
    };
    id.object().map_err(unreadable)
}

/// Git may add carriage returns as it checks a file out.
fn has_id(id: &str, bytes: &[u8]) -> bool {
    let Ok(id) = ObjectId::from_hex(id.as_bytes()) else { return false };
    let is_it =
        |bytes: &[u8]| gix::objs::compute_hash(id.kind(), gix::objs::Kind::Blob, bytes).is_ok_and(|it| it == id);
    is_it(bytes) || (bytes.contains(&b'\r') && is_it(&gix::bstr::ByteSlice::replace(bytes, "\r\n", "\n")))
}

/// The id of the file, if the index shows that it has not been written since it was staged.
fn staged_id(index: &gix::index::State, entry: &gix::index::Entry, file: &Path) -> Option<String> {
    let options = stat::Options::default();
    // A sparse checkout leaves it out on purpose.
    if entry.flags.contains(gix::index::entry::Flags::SKIP_WORKTREE) {
        return Some(entry.id.to_string());
    }
    let now = Stat::from_fs(&gix::index::fs::Metadata::from_path_no_follow(file).ok()?).ok()?;
    let is_untouched = entry.stat.matches(&now, options) && !entry.stat.is_racy(index.timestamp(), options);
    is_untouched.then(|| entry.id.to_string())
}

impl History for Git {
    fn files_at(&self, folder: &str, revision: &str) -> Result<Revision, Error> {
        let repository = open(folder)?;
        let tree = resolve(&repository, revision)?.peel_to_tree().map_err(unreadable)?;
        let root = repository.workdir().map(disk::absolute).unwrap_or_default();
        let Some(levels_up) = Path::new(folder).ancestors().position(|it| disk::absolute(it) == root) else {
            return Err(unreadable("the solution is outside the repository's working tree"));
        };
        let mut found = Revision { levels_up, files: Vec::new(), submodules: Vec::new() };
        for entry in tree.traverse().breadthfirst.files().map_err(unreadable)? {
            let path = entry.filepath.to_string();
            if entry.mode.is_commit() {
                found.submodules.push(path);
            } else if entry.mode.is_blob() {
                found.files.push(VersionedFile { path, id: entry.oid.to_string() });
            }
        }
        Ok(found)
    }

    fn read(&self, folder: &str, ids: &[&str]) -> Result<Vec<Vec<u8>>, Error> {
        let repository = open(folder)?;
        let read = |id: &&str| {
            let id = ObjectId::from_hex(id.as_bytes()).map_err(unreadable)?;
            Ok(repository.find_blob(id).map_err(unreadable)?.take_data())
        };
        ids.iter().map(read).collect()
    }

    fn is_id_of(&self, id: &str, text: &str) -> bool {
        has_id(id, text.as_bytes()) || has_id(id, ["\u{FEFF}", text].concat().as_bytes())
    }

    fn merge_base(&self, folder: &str, one: &str, other: &str) -> Result<String, Error> {
        let repository = open(folder)?;
        let commit =
            |revision| Ok::<_, Error>(resolve(&repository, revision)?.peel_to_commit().map_err(unreadable)?.id);
        match repository.merge_base(commit(one)?, commit(other)?).map_err(unreadable)? {
            Some(base) => Ok(base.to_string()),
            None => Err(Error::new(
                ErrorCode::NotFound,
                format!("{one} and {other} have no commit in common"),
                "deepen a shallow clone, or compare them with two dots",
            )),
        }
    }

    fn changed_on_disk(&self, folder: &str, revision: &str) -> Result<Vec<String>, Error> {
        let repository = open(folder)?;
        let root = repository.workdir().unwrap_or(Path::new(folder)).to_owned();
        let committed = self.files_at(folder, revision)?.files;
        let committed: HashMap<String, String> = committed.into_iter().map(|it| (it.path, it.id)).collect();
        let index = repository.index_or_empty().map_err(unreadable)?;
        let index: &gix::index::State = &index;
        let files = index.entries().iter().filter(|it| it.mode == Mode::FILE || it.mode == Mode::FILE_EXECUTABLE);
        let staged: HashMap<String, _> = files.map(|entry| (entry.path(index).to_string(), entry)).collect();
        let has_changed = |path: &&String| {
            let file = root.join(path);
            let Some(id) = committed.get(*path) else { return file.exists() };
            if let Some(staged) = staged.get(*path).and_then(|entry| staged_id(index, entry, &file)) {
                return staged != *id;
            }
            // Opening a pipe would block for good.
            let need = Need::Read(file.to_string_lossy().into_owned());
            !file.is_file() || !matches!(disk::supply(&need), Supply::Bytes(bytes) if has_id(id, &bytes))
        };
        let paths = BTreeSet::from_iter(committed.keys().chain(staged.keys()));
        Ok(paths.into_par_iter().filter(has_changed).cloned().collect())
    }

    fn supply(&self, needs: &[Need]) -> Vec<Supply> {
        needs.iter().map(disk::supply).collect()
    }
}
