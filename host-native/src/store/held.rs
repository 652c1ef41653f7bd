//! On Windows, a file that an editor, an indexer or a virus scanner has open can be neither replaced nor deleted. They
//! mostly let go within moments.

use std::io::{self, ErrorKind};
use std::time::Duration;

/// The pauses double from 1 ms, and come to two seconds.
const RETRIES: u32 = 11;

/// Windows also answers a rename onto an open file with "access denied".
pub fn is_held(error: &io::Error) -> bool {
    crate::disk::is_locked(error) || cfg!(windows) && error.kind() == ErrorKind::PermissionDenied
}

pub fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for retry in 0..RETRIES {
        match attempt() {
            Err(error) if is_held(&error) => std::thread::sleep(Duration::from_millis(1 << retry)),
            result => return result,
        }
    }
    attempt()
}
