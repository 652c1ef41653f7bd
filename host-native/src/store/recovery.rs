//! Finishes or undoes a commit from what its files hold now. Any step may be interrupted and repeated.

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use serde::{Deserialize, Serialize};

use super::held::is_held;
use super::io::Io;
use super::journal::{Content, Journal, Unreadable};
use super::overlap;
use super::state::StateFolder;
use super::target::{Fault, Target, content_of, sync_folders};

/// The extension of a journal that is still being written. Nothing else has been touched yet.
pub const UNFINISHED: &str = "part";
const CONFLICT_FILE: &str = "conflict.json";

pub struct Recovery<'a> {
    pub state: &'a StateFolder,
    pub journal: &'a Journal,
    /// The journal's.
    pub path: &'a Path,
    pub io: &'a Io,
}

/// Files that changed while a commit was unfinished. Its folder keeps the versions that they do not hold.
#[derive(Serialize, Deserialize)]
pub struct Conflict {
    root: PathBuf,
    files: Vec<String>,
    /// Whether the commit's other files are the new ones.
    committed: bool,
    #[serde(skip)]
    folder: PathBuf,
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (files, others) = (self.files.join(", "), if self.committed { "new" } else { "old" });
        write!(f, "{files} changed after a commit was interrupted, and stayed so; its other files are {others}")?;
        write!(f, "; the old and the new versions are in {}", self.folder.display())
    }
}

impl Conflict {
    pub fn all(state: &StateFolder, root: &Path) -> Vec<Conflict> {
        let read = |folder: PathBuf| {
            let conflict: Conflict = serde_json::from_slice(&fs::read(folder.join(CONFLICT_FILE)).ok()?).ok()?;
            overlap(&conflict.root, root).then_some(Conflict { folder, ..conflict })
        };
        state.list("conflicts").into_iter().filter_map(read).collect()
    }
}

/// Those that concern the workspace, or may.
fn journals(state: &StateFolder, root: &Path) -> Vec<(PathBuf, Result<Journal, Unreadable>)> {
    let read = |path: PathBuf| {
        let bytes = fs::read(&path).map_err(|error| Unreadable { reason: error.to_string(), root: None });
        let journal = bytes.and_then(|bytes| Journal::decode(&bytes));
        let own = journal.as_ref().map_or_else(|unreadable| unreadable.root.as_ref(), |journal| Some(&journal.root));
        own.is_none_or(|own| overlap(own, root)).then_some((path, journal))
    };
    state
        .journals()
        .into_iter()
        .filter(|path| path.extension().is_some_and(|it| it == "journal"))
        .filter_map(read)
        .collect()
}

/// Says what it did. The caller holds the lock, so every journal's own process has ended or given up.
pub fn run(state: &StateFolder, root: &Path, io: &Io) -> Vec<String> {
    for path in state.journals().iter().filter(|path| path.extension().is_some_and(|it| it == UNFINISHED)) {
        io.remove(path).ok();
    }
    let recover = |(path, journal): (PathBuf, Result<Journal, Unreadable>)| {
        let journal = journal.ok()?;
        let count = format!("{} file{}", journal.files.len(), if journal.files.len() == 1 { "" } else { "s" });
        Some(match (Recovery { state, journal: &journal, path: &path, io }).recover() {
            Ok(true) => format!("an interrupted commit of {count} was complete, and stands"),
            Ok(false) => format!("an interrupted commit of {count} was undone"),
            Err(error) => format!("an interrupted commit of {count} could not be undone: {error}"),
        })
    };
    journals(state, root).into_iter().filter_map(recover).collect()
}

/// The journals that [`run`] has had to leave.
pub fn unfinished(state: &StateFolder, root: &Path) -> Vec<String> {
    let describe = |(path, journal): (PathBuf, Result<Journal, Unreadable>)| match journal {
        Ok(_) => format!("an interrupted commit is not undone yet; its journal is {}", path.display()),
        Err(Unreadable { reason, .. }) => format!("the journal {} cannot be used: {reason}", path.display()),
    };
    journals(state, root).into_iter().map(describe).collect()
}

/// Puts aside all that holds up the workspace, and says where.
pub fn settle(state: &StateFolder, root: &Path) -> io::Result<Vec<String>> {
    let conflicts = Conflict::all(state, root).into_iter().map(|conflict| conflict.folder);
    let put_aside = |path: PathBuf| {
        let kept = state.make("kept")?.join(path.file_name().unwrap_or_default());
        fs::rename(&path, &kept).map(|()| kept.display().to_string())
    };
    conflicts.chain(journals(state, root).into_iter().map(|(path, _)| path)).map(put_aside).collect()
}

impl Recovery<'_> {
    /// Whether the commit stands, which it does only if no file is still old.
    fn recover(&self) -> io::Result<bool> {
        let targets = Target::all(self.journal);
        // A file that cannot be read just now must not pass for one that was changed.
        for target in &targets {
            if let Err(Fault::Io(error)) = target.content()
                && is_held(&error)
            {
                return Err(at(target, &error));
            }
        }
        let holds = |target: &Target, content| target.expect(content).is_ok();
        let stands =
            !targets.iter().any(|it| holds(it, &it.record.old)) && targets.iter().any(|it| holds(it, &it.record.new));
        if !stands {
            self.undo(&targets)?;
        }
        let wanted = |target: &Target| if stands { target.record.new.clone() } else { target.record.old.clone() };
        let changed =
            Vec::from_iter(targets.iter().filter(|it| it.expect(&wanted(it)).is_err() || displaced(it).is_some()));
        self.keep(&changed, stands)?;
        self.close(!stands).map(|()| stands)
    }

    /// Undoes a commit of this process that has failed after it swapped so many targets. Its caller still has the
    /// transaction, so an outside edit needs no decision, and the result is false only if one stood in the way.
    pub fn abandon(&self, swapped: usize) -> io::Result<bool> {
        let targets = Target::all(self.journal);
        self.undo(&targets)?;
        let mut changed = Vec::new();
        for (index, target) in targets.iter().enumerate() {
            // An edit that came after the swap was made to the new text, so the old one is worth keeping.
            let old = &target.record.old;
            let is_edited_since = index < swapped && old.is_some() && target.expect(old).is_err();
            if is_edited_since || displaced(target).is_some() {
                changed.push(target);
            }
        }
        self.keep(&changed, false)?;
        self.close(true).map(|()| changed.is_empty())
    }

    /// A file that resists does not keep the others from being put back.
    fn undo(&self, targets: &[Target]) -> io::Result<()> {
        let mut outcome = Ok(());
        for target in targets.iter().rev() {
            if let Err(Fault::Io(error)) = self.put_back(target) {
                outcome = outcome.and(Err(at(target, &error)));
            }
        }
        outcome.and_then(|()| sync_folders(self.journal, self.io))
    }

    /// Where the swap left the old file in the spare, this needs no room on the disk.
    fn put_back(&self, target: &Target) -> Result<(), Fault> {
        let (old, new) = (&target.record.old, &target.record.new);
        match target.expect(new) {
            Ok(()) => {}
            Err(Fault::Io(error)) if is_held(&error) => {
                let awaits_swap = content_of(&target.spare).is_ok_and(|spare| spare == *new);
                return if awaits_swap { Ok(()) } else { Err(error.into()) };
            }
            Err(_) => return Ok(()),
        }
        match displaced(target) {
            outside @ Some(_) => target.swap(new, &outside, self.io),
            None => target.prepare(old, self.io).and_then(|()| target.swap(new, old, self.io)),
        }
    }

    fn keep(&self, changed: &[&Target], committed: bool) -> io::Result<()> {
        if changed.is_empty() {
            return Ok(());
        }
        let (name, io) = (format!("conflicts/{}", self.journal.id), self.io);
        let write = |relative: &str, bytes: &[u8]| {
            let path = Path::new(&name).join(relative);
            let folder = self.state.make(&path.parent().unwrap_or(&path).to_string_lossy())?;
            let path = self.state.0.join(path);
            io.remove(&path).and_then(|()| io.write(&path, bytes, None)).and_then(|()| io.sync_folder(&folder))
        };
        for target in changed {
            for (side, content) in
                [("old", &target.record.old), ("new", &target.record.new), ("displaced", &displaced(target))]
            {
                content.iter().try_for_each(|bytes| write(&format!("{side}/{}", target.record.path), bytes))?;
            }
        }
        let files = changed.iter().map(|target| target.record.path.clone()).collect();
        let conflict = Conflict { root: self.journal.root.clone(), files, committed, folder: PathBuf::new() };
        write(CONFLICT_FILE, &serde_json::to_vec_pretty(&conflict)?)
    }

    /// Removes the spares, and last the journal.
    pub fn close(&self, is_undone: bool) -> io::Result<()> {
        let targets = Target::all(self.journal);
        targets.iter().filter(|it| it.check_folders().is_ok()).try_for_each(|it| self.io.remove(&it.spare))?;
        let is_safe = |folder: &&String| {
            targets.iter().all(|it| !it.record.path.starts_with(*folder) || it.check_folders().is_ok())
        };
        for folder in self.journal.folders.iter().rev().filter(|_| is_undone).filter(is_safe) {
            self.io.remove_folder(&self.journal.root.join(folder))?;
        }
        sync_folders(self.journal, self.io)?;
        self.io.remove(self.path)?;
        self.io.sync_folder(&self.state.0.join("journals"))
    }
}

fn at(target: &Target, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", target.record.path))
}

/// An outside edit that a swap took for the old file, and that the spare still holds. The start of either version is
/// only a write that was cut short.
fn displaced(target: &Target) -> Content {
    let spare = target.check_folders().and_then(|()| content_of(&target.spare)).ok()??;
    let is_own = [&target.record.old, &target.record.new].into_iter().flatten().any(|own| own.starts_with(&spare));
    // After a power cut, a file that was never synced may hold zeros.
    (!is_own && spare.iter().any(|&byte| byte != 0)).then_some(spare)
}
