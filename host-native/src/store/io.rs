//! Every operation by which a commit changes a disk. Each is one step, at which a test can intervene.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::held::patiently;
use super::system;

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
        let mut file = system::create(path, like.as_ref().map(|(original, _)| *original))?;
        for half in bytes.chunks(bytes.len().div_ceil(2).max(1)) {
            self.step()?;
            file.write_all(half)?;
        }
        if let Some((original, metadata)) = like {
            self.step()?;
            system::copy_attributes(original, &metadata, &file)?;
        }
        self.step()?;
        system::sync(&file)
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
        patiently(|| fs::remove_file(path))
            .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
    }

    pub fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.step()?;
        fs::rename(from, to)
    }

    /// Fails with `AlreadyExists` rather than replace a file.
    pub fn rename_to_new(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.step()?;
        match system::rename_to_new(from, to) {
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
        system::exchange(a, b)
    }

    /// Makes the names in a folder durable, where the system allows that.
    pub fn sync_folder(&self, path: &Path) -> io::Result<()> {
        self.step()?;
        system::sync_folder(path)
    }
}
