//! Reads git's objects for `check` with `changed`. No program is run, so a repository's configuration can start none.

use std::fmt::Display;
use std::path::Path;

use sharpscope_core::history::{History, Revision, VersionedFile};
use sharpscope_core::{Error, ErrorCode};

pub struct Git;

fn open(folder: &str) -> Result<gix::Repository, Error> {
    let missing = |cause: &dyn Display| {
        Error::new(ErrorCode::NotFound, format!("no git repository holds the solution: {cause}"), "leave out changed")
    };
    let (path, _) = gix::discover::upwards(Path::new(folder)).map_err(|cause| missing(&cause))?;
    let (git_folder, _) = path.into_repository_and_work_tree_directories();
    gix::open_opts(git_folder, gix::open::Options::isolated()).map_err(|cause| missing(&cause))
}

fn unreadable(cause: impl Display) -> Error {
    Error::new(
        ErrorCode::Unavailable,
        format!("git's objects cannot be read: {cause}"),
        "fetch the revision whole, or leave out changed",
    )
}

impl History for Git {
    fn files_at(&self, folder: &str, revision: &str) -> Result<Revision, Error> {
        let repository = open(folder)?;
        let Ok(id) = repository.rev_parse_single(revision) else {
            return Err(Error::new(
                ErrorCode::NotFound,
                format!("git has no revision {revision}"),
                "pass a commit, a branch or a tag as since",
            ));
        };
        let tree = id.object().map_err(unreadable)?.peel_to_tree().map_err(unreadable)?;
        let root = repository.workdir().map(crate::disk::absolute).unwrap_or_default();
        let Some(levels_up) = Path::new(folder).ancestors().position(|it| crate::disk::absolute(it) == root) else {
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
            let id = gix::ObjectId::from_hex(id.as_bytes()).map_err(unreadable)?;
            Ok(repository.find_blob(id).map_err(unreadable)?.take_data())
        };
        ids.iter().map(read).collect()
    }
}
