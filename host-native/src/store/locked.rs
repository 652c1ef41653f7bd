//! A commit from the moment that it holds the lock. No other server writes until it is dropped.

use std::path::PathBuf;

use rayon::prelude::*;
use sharpscope_core::store::Commit;
use sharpscope_core::{Error, Need, StagedFile, Supply};

use super::commit;
use super::io::Io;
use super::state::{Lock, StateFolder};
use crate::disk;

pub struct LockedCommit<'a> {
    pub state: &'a StateFolder,
    pub root: PathBuf,
    pub io: &'a Io,
    pub _lock: Lock,
}

impl Commit for LockedCommit<'_> {
    fn verify(&self, files: &[StagedFile]) -> Result<(), Error> {
        commit::verify(&self.root, files).map(drop)
    }

    fn supply(&self, needs: &[Need]) -> Vec<Supply> {
        needs.par_iter().with_min_len(8).map(disk::supply).collect()
    }

    fn write(&self, files: &[StagedFile]) -> Result<(), Error> {
        let _span = tracing::info_span!("commit", root = %self.root.display(), files = files.len()).entered();
        commit::run(self.state, &self.root, files, self.io)
    }
}
