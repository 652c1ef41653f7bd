//! Loading, and the immutable snapshots that it makes.

mod assembly_files;
mod libraries;
mod loader;
mod markup;
mod snapshot;
mod sources;

use std::sync::{Arc, PoisonError, RwLock};

pub use loader::{Loader, Phase, Progress};
pub use snapshot::Snapshot;

use crate::base::FilePath;
use crate::base::decode::CodePage;
use crate::error::{Error, ErrorCode, Halt};
use crate::project::Settings;
use crate::vfs::Vfs;

pub struct Config {
    pub path: FilePath,
    pub base: Option<FilePath>,
    pub allowed: Vec<FilePath>,
    pub is_confined: bool,
    pub code_page: Option<CodePage>,
    pub max_chars: Option<usize>,
    pub settings: Settings,
}

/// A snapshot whose files still hold, but for those at or under the changed paths.
pub struct Previous {
    pub snapshot: Arc<Snapshot>,
    pub changed: Vec<FilePath>,
}

impl Previous {
    fn still_holds(&self, path: &FilePath, real: &FilePath) -> bool {
        !self.changed.iter().any(|changed| path.is_within(changed) || real.is_within(changed))
    }
}

/// What one call sees from start to end.
#[derive(Clone)]
pub struct View {
    pub snapshot: Arc<Snapshot>,
    /// What paths are relative to.
    pub base: FilePath,
}

pub struct Workspace {
    pub config: Config,
    view: RwLock<Option<View>>,
}

impl Workspace {
    pub fn new(config: Config) -> Workspace {
        Workspace { config, view: RwLock::new(None) }
    }

    pub fn current(&self) -> Result<View, Error> {
        let view = self.view.read().unwrap_or_else(PoisonError::into_inner).clone();
        view.ok_or_else(|| Error::new(ErrorCode::NotReady, "the workspace is not loaded yet", "load it first"))
    }

    /// Until the loader is done, and if it fails, the snapshot before it goes on answering.
    pub fn load(&self, loader: &mut Loader, vfs: &mut Vfs) -> Result<View, Halt> {
        let snapshot = Arc::new(loader.run(&self.config, vfs)?);
        let mut slot = self.view.write().unwrap_or_else(PoisonError::into_inner);
        let base =
            slot.as_ref().map(|view| &view.base).or(self.config.base.as_ref()).unwrap_or(&snapshot.site.folder).clone();
        Ok(slot.insert(View { snapshot, base }).clone())
    }

    pub fn set_base(&self, base: FilePath) {
        if let Some(view) = &mut *self.view.write().unwrap_or_else(PoisonError::into_inner) {
            view.base = base;
        }
    }
}
