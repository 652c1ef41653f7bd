//! What `check` asks of a host that can read git's objects.

use crate::error::Error;

pub trait History: Send + Sync {
    /// The files of the repository that holds `folder`, at a revision such as `HEAD` or `main~2`.
    fn files_at(&self, folder: &str, revision: &str) -> Result<Revision, Error>;

    /// The bytes of each of those files, by their ids.
    fn read(&self, folder: &str, ids: &[&str]) -> Result<Vec<Vec<u8>>, Error>;
}

pub struct Revision {
    /// How many levels above the folder the repository starts.
    pub levels_up: usize,
    pub files: Vec<VersionedFile>,
    /// From the repository's root. The revision says nothing of the files within them.
    pub submodules: Vec<String>,
}

pub struct VersionedFile {
    /// From the repository's root, with `/`.
    pub path: String,
    /// The same for the same bytes.
    pub id: String,
}
