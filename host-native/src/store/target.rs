//! One file of a commit, and the swap that takes it from one content to another without ever losing a third.

use std::collections::HashMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use sharpscope_core::host_tools::folded;

use super::held::patiently;
use super::io::Io;
use super::journal::{Content, Journal, Record};
use super::system;

pub struct Target<'a> {
    pub record: &'a Record,
    pub path: PathBuf,
    /// Beside it. It holds the content that is to come, and after the swap the one that was displaced.
    pub spare: PathBuf,
    root: &'a Path,
    /// Whether the commit has another file whose name differs only in letter case. On Windows and macOS, either name
    /// then opens whichever of the two exists.
    has_twin: bool,
}

pub enum Fault {
    /// Someone else has written it.
    Changed,
    /// It, or a folder above it, is a link or a special file.
    Link,
    ReadOnly,
    Io(io::Error),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Fault {
        Fault::Io(error)
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Of a regular file. No link is followed.
pub fn content_of(path: &Path) -> Result<Content, Fault> {
    match fs::symlink_metadata(path) {
        Ok(metadata) if metadata.is_file() => Ok(Some(fs::read(path)?.into())),
        Ok(metadata) if metadata.is_dir() => Err(Fault::Changed),
        Ok(_) => Err(Fault::Link),
        Err(error) if is_absent(&error) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

/// For each record, whether another has the same name but for its letter case.
pub fn twins(records: &[Record]) -> Vec<bool> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for record in records {
        *counts.entry(folded(&record.path)).or_default() += 1;
    }
    records.iter().map(|record| counts[&folded(&record.path)] > 1).collect()
}

/// Tries again while another program holds a file.
fn unless_held<T>(mut attempt: impl FnMut() -> Result<T, Fault>) -> Result<T, Fault> {
    patiently(|| match attempt() {
        Err(Fault::Io(error)) => Err(error),
        other => Ok(other),
    })?
}

impl<'a> Target<'a> {
    pub fn all(journal: &'a Journal) -> Vec<Target<'a>> {
        let twins = twins(&journal.files);
        let target = |(index, record): (usize, &'a Record)| {
            let path = journal.root.join(&record.path);
            let spare = path.with_file_name(format!(".sharpscope-{}-{index}.tmp", journal.id));
            Target { record, path, spare, root: &journal.root, has_twin: twins[index] }
        };
        journal.files.iter().enumerate().map(target).collect()
    }

    pub fn check_folders(&self) -> Result<(), Fault> {
        let mut folders = self.path.ancestors().skip(1).take_while(|folder| folder.starts_with(self.root));
        if folders.any(Path::is_symlink) { Err(Fault::Link) } else { Ok(()) }
    }

    pub fn content(&self) -> Result<Content, Fault> {
        unless_held(|| self.content_now())
    }

    fn content_now(&self) -> Result<Content, Fault> {
        self.check_folders()?;
        let content = content_of(&self.path)?;
        if self.has_twin && content.is_some() && !self.is_listed()? { Ok(None) } else { Ok(content) }
    }

    /// Whether its folder has exactly its name.
    fn is_listed(&self) -> io::Result<bool> {
        for entry in fs::read_dir(self.path.parent().unwrap_or(self.root))? {
            if Some(&*entry?.file_name()) == self.path.file_name() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn expect(&self, content: &Content) -> Result<(), Fault> {
        if self.content()? == *content { Ok(()) } else { Err(Fault::Changed) }
    }

    /// A rename would replace even a file that may not be written, so its own permissions are asked.
    pub fn check_writable(&self) -> Result<(), Fault> {
        match fs::symlink_metadata(&self.path) {
            Ok(metadata) if metadata.permissions().readonly() || !system::may_write(&self.path) => Err(Fault::ReadOnly),
            _ => Ok(()),
        }
    }

    /// Has the spare hold `content`. All that needs room on the disk happens here.
    pub fn prepare(&self, content: &Content, io: &Io) -> Result<(), Fault> {
        self.check_folders()?;
        if content_of(&self.spare)? != *content {
            io.remove(&self.spare)?;
            let like = self.record.moved_from.as_ref().map_or(self.path.clone(), |origin| self.root.join(origin));
            content.iter().try_for_each(|bytes| io.write(&self.spare, bytes, Some(&like)))?;
        }
        Ok(())
    }

    /// After [`Target::prepare`] for `to`. What is displaced is checked afterwards too, and put back if it is not `from`.
    pub fn swap(&self, from: &Content, to: &Content, io: &Io) -> Result<(), Fault> {
        // Whoever holds the file may be saving it, so each attempt checks it anew.
        unless_held(|| self.try_swap(from, to, io))
    }

    fn try_swap(&self, from: &Content, to: &Content, io: &Io) -> Result<(), Fault> {
        if self.content_now()? != *from {
            return Err(Fault::Changed);
        }
        let (path, spare) = (&self.path, &self.spare);
        let is_as_expected = || unless_held(|| content_of(spare)).is_ok_and(|displaced| displaced == *from);
        let undone = match (from, to) {
            (None, _) => return io.rename_to_new(spare, path).map_err(raced),
            (_, None) => match io.rename(path, spare).map_err(raced)? {
                () if is_as_expected() => return Ok(()),
                () => io.rename_to_new(spare, path),
            },
            _ => match io.exchange(spare, path) {
                Err(error) if error.kind() == ErrorKind::Unsupported => return Ok(io.rename(spare, path)?),
                Err(error) => return Err(raced(error)),
                Ok(()) if is_as_expected() => return Ok(()),
                Ok(()) => io.exchange(spare, path),
            },
        };
        Err(undone.map_or_else(Fault::Io, |()| Fault::Changed))
    }
}

/// A file that came or went since it was checked.
fn raced(error: io::Error) -> Fault {
    if is_absent(&error) || error.kind() == ErrorKind::AlreadyExists { Fault::Changed } else { Fault::Io(error) }
}

/// Syncs each folder whose names the journal's commit changes.
pub fn sync_folders(journal: &Journal, io: &Io) -> io::Result<()> {
    let paths = journal.files.iter().map(|file| &file.path).chain(&journal.folders).map(|path| journal.root.join(path));
    let folders = std::collections::BTreeSet::from_iter(paths.filter_map(|path| path.parent().map(Path::to_owned)));
    folders.iter().try_for_each(|folder| io.sync_folder(folder))
}
