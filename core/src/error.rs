//! The errors that reach a client.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::vfs::{Need, Pending, Supply, Vfs};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum ErrorCode {
    InvalidArgs,
    NotFound,
    Ambiguous,
    NotReady,
    StaleSnapshot,
    Conflict,
    Untrusted,
    Unavailable,
    OutsideWorkspace,
    TooLarge,
    Timeout,
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// Displays as the text of a failed tool call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Error {
    pub code: ErrorCode,
    pub cause: String,
    /// What the caller can do about it.
    pub next: String,
}

impl Error {
    pub fn new(code: ErrorCode, cause: impl Into<String>, next: impl Into<String>) -> Error {
        Error { code, cause: cause.into(), next: next.into() }
    }

    pub(crate) fn invalid(cause: impl Into<String>, next: impl Into<String>) -> Error {
        Error::new(ErrorCode::InvalidArgs, cause, next)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}\nnext: {}", self.code, self.cause, self.next)
    }
}

impl std::error::Error for Error {}

/// Why a job has no answer yet, or will have none.
pub enum Halt {
    Pending,
    Failed(Error),
}

impl From<Pending> for Halt {
    fn from(_: Pending) -> Halt {
        Halt::Pending
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error)
    }
}

/// A needs loop of its own, for a host that can meet needs at once. `supply` answers each of them, in order.
pub fn finish<T>(
    supply: impl Fn(&[Need]) -> Result<Vec<Supply>, Error>,
    mut work: impl FnMut(&mut Vfs) -> Result<T, Halt>,
) -> Result<T, Error> {
    let mut vfs = Vfs::default();
    loop {
        match work(&mut vfs) {
            Ok(result) => return Ok(result),
            Err(Halt::Failed(error)) => return Err(error),
            Err(Halt::Pending) => {
                let needs = vfs.take_needs();
                for (need, supply) in needs.iter().zip(supply(&needs)?) {
                    vfs.supply(need, supply);
                }
            }
        }
    }
}

/// A fault of ours: a panic or a trap. The host keeps these, since a trap takes the session with it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Incident {
    /// Such as `E1`.
    pub reference: String,
    /// Empty outside the call of a tool.
    pub tool: String,
    /// Their names.
    pub arguments: Vec<String>,
    /// It may quote source text.
    pub message: String,
    /// `file:line:column` in our own source.
    pub place: Option<String>,
}
