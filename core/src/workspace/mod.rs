//! Loading, the immutable snapshots that it makes, and the solutions that are open.

mod assembly_files;
mod backports;
mod buffers;
mod class_libraries;
mod edits;
mod fingerprint;
mod gaps;
pub mod generated;
mod installed;
mod libraries;
mod live;
mod loader;
mod locate;
mod markup;
mod open;
mod promise;
mod snapshot;
mod source_file;
mod sources;
mod staging;
mod step;
mod suspects;
mod variants;

use std::sync::Arc;

pub use live::{Load, State, Workspace};
pub use loader::{Phase, Progress};
pub use locate::reach_around;
pub use open::{HostFacts, SavedState, Workspaces};
pub use promise::Promise;
pub use snapshot::Snapshot;
pub use staging::{Revision, StagedFile, Staging, Transaction};
pub use step::{Digest, StepRecord};
pub use suspects::Suspects;
pub use variants::{Build, NewText, Variant, Variants};

use crate::base::decode::CodePage;
use crate::base::{FilePath, HashSet, folded};
use crate::model::Budget;
use crate::project::Settings;
use crate::vfs::PathSet;

#[derive(Clone)]
pub struct Config {
    /// `None` to look for a solution in `search`.
    pub path: Option<FilePath>,
    pub search: Vec<FilePath>,
    pub home: Option<FilePath>,
    pub allowed: Vec<FilePath>,
    pub is_confined: bool,
    pub code_page: Option<CodePage>,
    pub max_chars: Option<usize>,
    pub settings: Settings,
    pub budget: Arc<Budget>,
    pub runs: Arc<generated::Runs>,
}

impl Config {
    /// A folder that holds far more than someone's code.
    pub fn is_too_wide(&self, folder: &FilePath) -> bool {
        folder.parent().is_none() || self.home.as_ref().is_some_and(|home| home.is_within(folder))
    }
}

/// A snapshot whose files still hold, but for some.
#[derive(Clone)]
pub struct Previous {
    snapshot: Arc<Snapshot>,
    /// Sources at or under these are read again.
    changed: PathSet,
    /// The other files whose bytes differ.
    outdated: HashSet<FilePath>,
    /// Whether it is of the same moment, under other settings.
    is_sibling: bool,
}

impl Previous {
    fn has_changed(&self, path: &FilePath, real: &FilePath) -> bool {
        self.changed.covers(real.as_str()) || path != real && self.changed.covers(path.as_str())
    }
}

/// What one call sees from start to end.
#[derive(Clone)]
pub struct View {
    pub snapshot: Arc<Snapshot>,
    /// What paths are relative to.
    pub base: FilePath,
}

impl View {
    /// The path that an argument gives, with the workspace root spelled as we do.
    pub fn path_of(&self, given: &str) -> FilePath {
        let path = self.base.join(given);
        let site = &self.snapshot.site;
        let root = site.reach.root();
        if path.is_within(root) || site.root_twins.iter().any(|twin| path.is_within(twin)) {
            return path;
        }
        let spellings: Vec<String> =
            [root].into_iter().chain(&site.root_aliases).map(|it| folded(it.as_str())).collect();
        let top = path.ancestors().find(|folder| spellings.contains(&folded(folder.as_str())));
        match top.and_then(|top| path.under(&top)) {
            Some(rest) => root.join(rest),
            None => path,
        }
    }
}
