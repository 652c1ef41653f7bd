//! Every operation by which a commit changes a disk. Each is one step, at which a test can intervene.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

#[derive(Default)]
pub struct Io {
    /// Runs before each step, and fails it by returning an error.
    #[cfg(test)]
    pub before_step: Option<Box<dyn Fn() -> io::Result<()> + Send + Sync>>,
    /// Behaves as on a file system that cannot exchange two names.
    #[cfg(test)]
    pub lacks_exchange: bool,
}

impl Io {
    fn step(&self) -> io::Result<()> {
        #[cfg(test)]
        self.before_step.iter().try_for_each(|hook| hook())?;
        Ok(())
    }

    /// A new, synced file that has the owner and the permissions of `like`. It never follows a link.
    pub fn write(&self, path: &Path, bytes: &[u8], like: Option<&Path>) -> io::Result<()> {
        self.step()?;
        let like = like.and_then(|path| Some((path, fs::symlink_metadata(path).ok().filter(Metadata::is_file)?)));
        let mut options = File::options();
        // Until it has the original's permissions, nobody else may open it.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, if like.is_some() { 0o600 } else { 0o666 });
        let mut file = options.write(true).create_new(true).open(path)?;
        for half in bytes.chunks(bytes.len().div_ceil(2).max(1)) {
            self.step()?;
            file.write_all(half)?;
        }
        if let Some((original, metadata)) = like {
            self.step()?;
            copy_attributes(original, &metadata, &file)?;
        }
        self.step()?;
        file.sync_all()
    }

    pub fn make_folder(&self, path: &Path) -> io::Result<()> {
        self.step()?;
        fs::create_dir(path).or_else(|error| if error.kind() == ErrorKind::AlreadyExists { Ok(()) } else { Err(error) })
    }

    /// It stays if anything is in it.
    pub fn remove_folder(&self, path: &Path) -> io::Result<()> {
        self.step().map(|()| drop(fs::remove_dir(path)))
    }

    pub fn remove(&self, path: &Path) -> io::Result<()> {
        self.step()?;
        fs::remove_file(path).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
    }

    pub fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.step()?;
        fs::rename(from, to)
    }

    /// Fails with `AlreadyExists` rather than replace a file.
    pub fn rename_to_new(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.step()?;
        match atomically(from, to, false) {
            Err(error) if error.kind() == ErrorKind::Unsupported => match to.symlink_metadata() {
                Ok(_) => Err(ErrorKind::AlreadyExists.into()),
                Err(_) => fs::rename(from, to),
            },
            result => result,
        }
    }

    /// Each file gets the other's name. Fails with `Unsupported` where that cannot be done at once.
    pub fn exchange(&self, a: &Path, b: &Path) -> io::Result<()> {
        #[cfg(test)]
        if self.lacks_exchange {
            return Err(ErrorKind::Unsupported.into());
        }
        self.step()?;
        atomically(a, b, true)
    }

    /// Makes the names in a folder durable, where the system allows that.
    pub fn sync_folder(&self, path: &Path) -> io::Result<()> {
        self.step()?;
        match File::open(path).and_then(|folder| folder.sync_all()) {
            Err(error)
                if cfg!(unix)
                    && !matches!(
                        error.kind(),
                        ErrorKind::NotFound | ErrorKind::InvalidInput | ErrorKind::Unsupported
                    ) =>
            {
                Err(error)
            }
            _ => Ok(()),
        }
    }
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn atomically(from: &Path, to: &Path, exchanges: bool) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    use rustix::io::Errno;
    match renameat_with(CWD, from, CWD, to, if exchanges { RenameFlags::EXCHANGE } else { RenameFlags::NOREPLACE }) {
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => Err(ErrorKind::Unsupported.into()),
        result => Ok(result?),
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn atomically(_: &Path, _: &Path, _: bool) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

/// The owner and extended attributes, access lists among them, are kept as far as the user may set them.
#[cfg(unix)]
fn copy_attributes(original: &Path, metadata: &Metadata, file: &File) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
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

#[cfg(not(unix))]
fn copy_attributes(_: &Path, metadata: &Metadata, file: &File) -> io::Result<()> {
    file.set_permissions(metadata.permissions())
}
