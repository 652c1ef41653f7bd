//! The text that an editor holds and has not saved. Like a transaction, it lies over the host's files for every job.

use std::sync::{Arc, Mutex};

use super::live::ChangeLog;
use super::{Revision, StagedFile};
use crate::base::{FilePath, lock};
use crate::vfs::{Need, Supply};

pub struct Buffers {
    files: Mutex<Revision>,
    log: Arc<ChangeLog>,
}

impl Buffers {
    pub(super) fn new(log: Arc<ChangeLog>) -> Buffers {
        Buffers { files: Mutex::default(), log }
    }

    /// With no text, the file is the host's again. `is_loaded` says that the latest snapshot has it.
    pub fn set(&self, path: &FilePath, text: Option<&str>, is_loaded: bool) {
        // With a mark, since `--encoding` is about what is on disk.
        let bytes: Option<Arc<[u8]>> = text.map(|text| ["\u{FEFF}", text].concat().into_bytes().into());
        let mut files = lock(&self.files);
        let old = files.file(path.as_str()).and_then(|file| file.after.clone());
        if old == bytes {
            return;
        }
        let mut changed = vec![path.clone()];
        if (old.is_none() && !is_loaded) || bytes.is_none() {
            // It may not be on disk, and nor may its folders.
            changed.extend(path.ancestors().skip(1).map(|folder| folder.child("*")));
        }
        files.add(StagedFile::new(path.to_string(), None, bytes));
        self.log.report(&changed);
    }

    pub fn text(&self, path: &FilePath) -> Option<String> {
        let bytes = lock(&self.files).file(path.as_str())?.after.clone()?;
        Some(str::from_utf8(&bytes).ok()?.strip_prefix('\u{FEFF}')?.to_owned())
    }

    pub fn lay_over(&self, need: &Need, supply: Supply) -> Supply {
        lock(&self.files).lay_over(need, supply)
    }
}
