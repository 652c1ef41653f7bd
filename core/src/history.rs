//! What `check` and `review_change` ask of a host that can read git's objects.

use crate::error::Error;
use crate::vfs::{Need, Supply};

/// `folder` is any folder of the repository.
pub trait History: Send + Sync {
    /// The files at a revision such as `HEAD` or `main~2`.
    fn files_at(&self, folder: &str, revision: &str) -> Result<Revision, Error>;

    /// The bytes of each of those files, by their ids.
    fn read(&self, folder: &str, ids: &[&str]) -> Result<Vec<Vec<u8>>, Error>;

    /// True if the file of this id is that text in UTF-8. It is far cheaper than reading the file.
    fn is_id_of(&self, id: &str, text: &str) -> bool;

    /// The best common ancestor of two revisions.
    fn merge_base(&self, folder: &str, one: &str, other: &str) -> Result<String, Error>;

    /// The files that git tracks, and that the disk has otherwise than the revision. Paths are from the repository's root.
    fn changed_on_disk(&self, folder: &str, revision: &str) -> Result<Vec<String>, Error>;

    /// Meets the needs from the disk, in order.
    fn supply(&self, needs: &[Need]) -> Vec<Supply>;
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
