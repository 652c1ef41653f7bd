//! The system calls of Windows.
#![expect(unsafe_code, reason = "the standard library has neither change events nor a file's identity")]

pub mod events;
pub mod files;
