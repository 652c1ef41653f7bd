//! What a commit asks of Unix.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::Path;

use rustix::io::Errno;

/// A new file, which is to be given the attributes of `like`.
pub fn create(path: &Path, like: Option<&Path>) -> io::Result<File> {
    // Until it has the original's permissions, nobody else may open it.
    File::options().mode(if like.is_some() { 0o600 } else { 0o666 }).write(true).create_new(true).open(path)
}

/// The owner and extended attributes are kept as far as the user may set them. On Linux, access lists are among those.
pub fn copy_attributes(original: &Path, metadata: &Metadata, file: &File) -> io::Result<()> {
    fchown(file, Some(metadata.uid()), Some(metadata.gid())).or_else(|_| fchown(file, None, Some(metadata.gid()))).ok();
    for name in xattr::list(original).into_iter().flatten() {
        if let Ok(Some(value)) = xattr::get(original, &name) {
            xattr::FileExt::set_xattr(file, name, &value).ok();
        }
    }
    // Some mounts fix the permissions, and refuse even those that a file already has.
    if file.metadata()?.permissions() == metadata.permissions() {
        Ok(())
    } else {
        file.set_permissions(metadata.permissions())
    }
}

pub fn may_write(path: &Path) -> bool {
    rustix::fs::access(path, rustix::fs::Access::WRITE_OK).is_ok()
}

pub fn rename_to_new(from: &Path, to: &Path) -> io::Result<()> {
    atomically(from, to, false)
}

pub fn exchange(a: &Path, b: &Path) -> io::Result<()> {
    atomically(a, b, true)
}

pub fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // On macOS that also flushes the drive's cache, which a share refuses.
        Err(error) if matches!(Errno::from_io_error(&error), Some(Errno::NOTSUP | Errno::INVAL | Errno::NOTTY)) => {
            Ok(rustix::fs::fsync(file)?)
        }
        result => result,
    }
}

pub fn sync_folder(path: &Path) -> io::Result<()> {
    match File::open(path).and_then(|folder| sync(&folder)) {
        Err(error)
            if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidInput | ErrorKind::Unsupported) =>
        {
            Ok(())
        }
        result => result,
    }
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn atomically(from: &Path, to: &Path, exchanges: bool) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    match renameat_with(CWD, from, CWD, to, if exchanges { RenameFlags::EXCHANGE } else { RenameFlags::NOREPLACE }) {
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => Err(ErrorKind::Unsupported.into()),
        result => Ok(result?),
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn atomically(_: &Path, _: &Path, _: bool) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}
