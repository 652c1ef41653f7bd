//! What the `edit` toolset asks of a host that can write files.

use crate::{Error, StagedFile};

/// `root` is the absolute path of a workspace root.
pub trait Store: Send + Sync {
    /// Writes all the files or none.
    fn commit(&self, root: &str, files: &[StagedFile]) -> Result<(), Error>;

    /// Fails while what an interrupted commit left needs a decision.
    fn check_settled(&self, root: &str) -> Result<(), Error>;

    /// Accepts the files as they are now. Returns the folders that keep the other versions.
    fn settle(&self, root: &str) -> Result<Vec<String>, Error>;

    /// One line for each thing that recovery did or left open.
    fn recoveries(&self, root: &str) -> Vec<String>;

    /// One line for each other server that is running on the workspace.
    fn instances(&self, root: &str) -> Vec<String>;
}
