//! Where the steps of a transaction can have caused errors. `ide::edit` works that out, and a revision keeps it.

use crate::base::{FilePath, Name};

#[derive(Clone, Default)]
pub struct Suspects {
    /// Any unit that has one of these words.
    pub names: Vec<Name>,
    /// All of these files, and the headers of whatever derives from their types.
    pub files: Vec<FilePath>,
    /// All that can see one of these files.
    pub roots: Vec<FilePath>,
    /// Each old name and its new one, in order.
    pub renames: Vec<(Name, Name)>,
}
