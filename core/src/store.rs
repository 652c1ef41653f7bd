//! What the `edit` toolset asks of a host that can write files.

use crate::{Error, Need, StagedFile, Supply};

/// `root` is the absolute path of a workspace root.
pub trait Store: Send + Sync {
    /// Waits until no other server is committing, and holds them back until the result is dropped.
    fn begin_commit(&self, root: &str) -> Result<Box<dyn Commit + '_>, Error>;

    /// Fails while what an interrupted commit left needs a decision.
    fn check_settled(&self, root: &str) -> Result<(), Error>;

    /// Accepts the files as they are now. Returns the folders that keep the other versions.
    fn settle(&self, root: &str) -> Result<Vec<String>, Error>;

    /// One line for each thing that recovery did or left open.
    fn recoveries(&self, root: &str) -> Vec<String>;

    /// One line for each other server that is running on the workspace.
    fn instances(&self, root: &str) -> Vec<String>;
}

/// A commit that holds the lock.
pub trait Commit {
    /// Fails if a file cannot be written, or no longer has the bytes that it was staged from.
    fn verify(&self, files: &[StagedFile]) -> Result<(), Error>;

    /// What is on disk now, in the order of the needs.
    fn supply(&self, needs: &[Need]) -> Vec<Supply>;

    /// Writes all the files or none.
    fn write(&self, files: &[StagedFile]) -> Result<(), Error>;
}
