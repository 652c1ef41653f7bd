//! The status of a file on Unix.

use std::fs::{self, File, Metadata};
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use sharpscope_hosting::watch::{Identity, Status};

pub fn status(path: &str) -> Option<Status> {
    let metadata = fs::metadata(path).ok()?;
    let changed = u64::try_from(metadata.ctime()).map(|seconds| Duration::new(seconds, metadata.ctime_nsec() as u32));
    Some(Status { identity: identity(&metadata), size: metadata.len(), changed: changed.ok() })
}

pub fn identity(metadata: &Metadata) -> Identity {
    Identity { device: metadata.dev(), file: metadata.ino() }
}

pub fn has_other_names(_: &File, metadata: &Metadata) -> bool {
    metadata.nlink() > 1
}
