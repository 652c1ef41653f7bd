//! The one transaction: revisions of files in memory, which lie over the host's files for every job.

use std::sync::{Arc, Mutex};

use super::live::ChangeLog;
use super::{StepRecord, Suspects};
use crate::base::{FilePath, lock};
use crate::error::{Error, ErrorCode};
use crate::vfs::{Entry, EntryKind, Need, Supply};

/// What a transaction does to one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StagedFile {
    /// Absolute.
    pub path: String,
    /// The bytes that it was staged from. `None` for a new file.
    pub before: Option<Arc<[u8]>>,
    /// `None` for a file that is deleted or moved away.
    pub after: Option<Arc<[u8]>>,
    /// The path that it had before the transaction, if that was another.
    pub moved_from: Option<String>,
}

impl StagedFile {
    pub fn new(path: String, before: Option<Arc<[u8]>>, after: Option<Arc<[u8]>>) -> StagedFile {
        StagedFile { path, before, after, moved_from: None }
    }
}

/// All that the steps up to one have changed.
#[derive(Clone, Default)]
pub struct Revision {
    pub title: String,
    /// Sorted by path.
    pub files: Vec<StagedFile>,
    pub suspects: Suspects,
    /// What became of the renamed names that are also data.
    pub consequences: Vec<String>,
    /// The last of those steps. `None` before the first.
    pub step: Option<Arc<StepRecord>>,
}

#[derive(Clone)]
pub struct Transaction {
    /// Of the workspace in which it began. Nothing outside is written.
    pub root: FilePath,
    /// The first is empty.
    pub revisions: Vec<Arc<Revision>>,
    pub current: usize,
}

impl Transaction {
    pub fn revision(&self) -> &Arc<Revision> {
        &self.revisions[self.current]
    }

    /// Those that are not undone, each with its number, which is the index of the revision that it leads to.
    pub fn steps(&self) -> impl Iterator<Item = (usize, &StepRecord)> {
        let revisions = self.revisions[..=self.current].iter().enumerate();
        revisions.filter_map(|(number, revision)| Some((number, revision.step.as_deref()?)))
    }
}

#[derive(Default)]
struct State {
    transaction: Option<Transaction>,
    /// An earlier instance of the analyzer had one open.
    is_lost: bool,
    epoch: u64,
}

pub struct Staging {
    state: Mutex<State>,
    log: Arc<ChangeLog>,
}

impl Revision {
    fn position(&self, path: &str) -> Result<usize, usize> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path))
    }

    pub fn file(&self, path: &str) -> Option<&StagedFile> {
        self.position(path).ok().map(|at| &self.files[at])
    }

    /// The sorted paths of the files that the two leave differently.
    pub fn differences<'a>(&'a self, other: &'a Revision) -> Vec<&'a str> {
        let mut paths = Vec::from_iter(self.files.iter().chain(&other.files).map(|file| file.path.as_str()));
        paths.retain(|path| self.file(path) != other.file(path));
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    /// `step.before` is what this revision holds, or else the host.
    pub fn add(&mut self, mut step: StagedFile) {
        let at = self.position(&step.path).inspect(|&at| {
            let earlier = self.files.remove(at);
            step.before = earlier.before;
            step.moved_from = step.moved_from.take().or(earlier.moved_from);
        });
        step.moved_from.take_if(|origin| step.after.is_none() || *origin == step.path);
        if step.before != step.after {
            self.files.insert(at.unwrap_or_else(|at| at), step);
        }
    }

    pub(super) fn lay_over(&self, need: &Need, supply: Supply) -> Supply {
        let folder = match need {
            Need::List(folder) => FilePath::verbatim(folder),
            Need::Read(path) => {
                let staged =
                    |file: &StagedFile| file.after.as_ref().map_or(Supply::Absent, |it| Supply::Bytes(it.to_vec()));
                return self.file(path).map_or(supply, staged);
            }
        };
        let mut supply = supply;
        for file in &self.files {
            let path = FilePath::verbatim(&file.path);
            let Some(rest) = path.under(&folder).filter(|rest| !rest.is_empty()) else { continue };
            let (name, kind) = rest.split_once('/').map_or((rest, EntryKind::File), |it| (it.0, EntryKind::Folder));
            if file.after.is_some() && matches!(supply, Supply::Absent) {
                supply = Supply::Entries(Vec::new());
            }
            let Supply::Entries(entries) = &mut supply else { continue };
            match (entries.iter().position(|entry| entry.name == name), &file.after) {
                (None, Some(_)) => entries.push(Entry { name: name.to_owned(), kind, link: None }),
                (Some(at), None) if kind == EntryKind::File => drop(entries.swap_remove(at)),
                _ => {}
            }
        }
        supply
    }
}

impl Staging {
    pub(super) fn new(log: Arc<ChangeLog>, is_lost: bool) -> Staging {
        Staging { state: Mutex::new(State { is_lost, ..State::default() }), log }
    }

    /// Grows with every step, so that work on an older one is known as such.
    pub fn epoch(&self) -> u64 {
        lock(&self.state).epoch
    }

    pub fn transaction(&self) -> Option<Transaction> {
        lock(&self.state).transaction.clone()
    }

    pub fn revision(&self) -> Option<Arc<Revision>> {
        lock(&self.state).transaction.as_ref().map(|transaction| transaction.revision().clone())
    }

    pub fn is_open_or_lost(&self) -> bool {
        let state = lock(&self.state);
        state.transaction.is_some() || state.is_lost
    }

    pub fn require(&self) -> Result<Transaction, Error> {
        let cause = match &*lock(&self.state) {
            State { transaction: Some(transaction), .. } => return Ok(transaction.clone()),
            State { is_lost: true, .. } => "the transaction was lost when the analyzer restarted; no file was written",
            _ => "no transaction is open",
        };
        Err(Error::invalid(cause, "call transaction_start"))
    }

    /// What the host supplied, as the transaction has changed it.
    pub fn lay_over(&self, need: &Need, supply: Supply) -> Supply {
        match self.revision() {
            Some(revision) => revision.lay_over(need, supply),
            None => supply,
        }
    }

    /// Installs what `step` returns, unless another step has come since `epoch`. No other can come while it runs.
    pub fn advance(
        &self,
        epoch: u64,
        step: &mut dyn FnMut() -> Result<Option<Transaction>, Error>,
    ) -> Result<(), Error> {
        let mut state = lock(&self.state);
        if state.epoch != epoch {
            let next = "see transaction_history, then call again";
            return Err(Error::new(
                ErrorCode::StaleSnapshot,
                "another call has changed the transaction meanwhile",
                next,
            ));
        }
        let next = step()?;
        let revision_of = |transaction: &Option<Transaction>| match transaction {
            Some(transaction) => transaction.revision().clone(),
            None => Arc::default(),
        };
        let old = revision_of(&state.transaction);
        let new = revision_of(&next);
        let mut changed = Vec::new();
        for path in old.differences(&new) {
            let is_created = old.file(path).into_iter().chain(new.file(path)).any(|file| file.before.is_none());
            let path = FilePath::verbatim(path);
            if is_created {
                // A new file may bring new folders.
                changed.extend(path.ancestors().skip(1).map(|folder| folder.child("*")));
            }
            changed.push(path);
        }
        *state = State { transaction: next, is_lost: false, epoch: epoch + 1 };
        self.log.report(&changed);
        Ok(())
    }
}
