//! The two questions that `core` asks a host, and the answers it takes.

use serde::{Deserialize, Serialize};

/// A request to the host. Paths are absolute and use `/`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "kind", content = "path", rename_all = "camelCase")]
pub enum Need {
    /// The bytes of a file.
    Read(String),
    /// The entries of a folder.
    List(String),
}

/// The host's answer to a [`Need`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Supply {
    Bytes(Vec<u8>),
    Entries(Vec<Entry>),
    /// Nothing is there, or it is not the file or folder that was asked for.
    Absent,
    /// The file has this many bytes, which is more than [`crate::MAX_FILE_BYTES`].
    TooLarge(u64),
    /// It could not be read, for this reason.
    Failed(String),
}

/// One name in a folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// A link in a folder that cannot be listed may answer its own listing with one entry, `.`, that describes it.
    pub name: String,
    /// For a symbolic link, the kind of its target.
    pub kind: EntryKind,
    /// For a symbolic link, the absolute path that it finally leads to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum EntryKind {
    File,
    Folder,
    /// A device, a pipe or a broken link: never read.
    Other,
}

pub(super) const ABSENT: &str = "it does not exist";

impl Supply {
    pub(super) fn into_contents(self) -> Result<Vec<u8>, String> {
        match self {
            Supply::Bytes(bytes) if bytes.len() as u64 <= crate::MAX_FILE_BYTES => Ok(bytes),
            Supply::Bytes(bytes) => Supply::TooLarge(bytes.len() as u64).into_contents(),
            other => Err(other.into_reason()),
        }
    }

    pub(super) fn into_entries(self) -> Result<Vec<Entry>, String> {
        match self {
            Supply::Entries(entries) => Ok(entries),
            other => Err(other.into_reason()),
        }
    }

    fn into_reason(self) -> String {
        match self {
            Supply::Failed(reason) => reason,
            Supply::TooLarge(size) => {
                format!("it has {size} bytes, over the limit of {} MiB", crate::MAX_FILE_BYTES >> 20)
            }
            Supply::Absent | Supply::Bytes(_) | Supply::Entries(_) => ABSENT.to_owned(),
        }
    }
}
