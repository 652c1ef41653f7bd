//! What the calls of the Windows API have in common.
#![expect(unsafe_code, reason = "a raw handle has to be given an owner")]

use std::io;
use std::os::windows::io::{FromRawHandle, OwnedHandle};
use std::path::Path;

use windows_sys::Win32::Foundation::{
    ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION, ERROR_USER_MAPPED_FILE, HANDLE, INVALID_HANDLE_VALUE,
};
use windows_sys::core::BOOL;

pub fn check(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// # Safety
///
/// `handle` is what a call has just returned, and nothing else will close it.
pub unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: it is valid, and the caller vouches for the rest.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

pub fn has_code(error: &io::Error, codes: &[u32]) -> bool {
    error.raw_os_error().is_some_and(|code| codes.contains(&(code as u32)))
}

pub fn is_sharing_violation(error: &io::Error) -> bool {
    has_code(error, &[ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION, ERROR_USER_MAPPED_FILE])
}

/// In the `\\?\` form, which may be of any length, and with a zero at its end.
pub fn wide_path(path: &Path) -> io::Result<Vec<u16>> {
    let plain = crate::disk::plain(&std::path::absolute(path)?).to_string_lossy().into_owned();
    let verbatim = match plain.strip_prefix(r"\\") {
        Some(share) => format!(r"\\?\UNC\{share}"),
        None => format!(r"\\?\{plain}"),
    };
    Ok(verbatim.encode_utf16().chain([0]).collect())
}
