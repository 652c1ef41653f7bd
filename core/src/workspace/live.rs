//! One open solution: its latest snapshot, and the changes that it has yet to see.

use std::sync::{Arc, Mutex, Weak};

use tracing::{Span, info_span};

use super::loader::{Loaded, Loader};
use super::{Config, Progress, Snapshot, View};
use crate::base::{FilePath, HashMap, interrupt, lock};
use crate::error::{Error, Halt};
use crate::vfs::{PathSet, Vfs};

/// One for each load, running or installed: whatever is reported after a load starts may have come too late for it.
type Unseen = Arc<Mutex<PathSet>>;

#[derive(Default)]
pub struct ChangeLog(Mutex<Vec<Weak<Mutex<PathSet>>>>);

impl ChangeLog {
    pub fn report(&self, paths: &[FilePath]) {
        for unseen in lock(&self.0).iter().filter_map(Weak::upgrade) {
            let mut unseen = lock(&unseen);
            paths.iter().for_each(|path| unseen.insert(path.as_str()));
        }
    }

    fn listen(&self) -> Unseen {
        let (unseen, mut listeners) = (Unseen::default(), lock(&self.0));
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(Arc::downgrade(&unseen));
        unseen
    }
}

pub enum State {
    /// Its first load has not ended.
    Awaited,
    Fresh(View),
    /// It has to be loaded, or to catch up, before it answers.
    Behind,
}

#[derive(Default)]
struct Inner {
    installed: Option<(Arc<Loaded>, Unseen)>,
    base: Option<FilePath>,
    is_awaited: bool,
    progress: Weak<Mutex<Progress>>,
}

pub struct Workspace {
    pub config: Config,
    /// The properties that it was opened with, beyond the command line's.
    pub overrides: Vec<(String, String)>,
    /// By the id of a file in git, the hashes of its text with either kind of line end.
    pub versioned_hashes: Mutex<HashMap<String, [u64; 2]>>,
    log: Arc<ChangeLog>,
    inner: Mutex<Inner>,
}

impl Workspace {
    pub(super) fn new(mut config: Config, overrides: Vec<(String, String)>, log: Arc<ChangeLog>) -> Workspace {
        overrides.iter().for_each(|(name, value)| config.settings.set(name, value));
        Workspace { config, overrides, versioned_hashes: Mutex::default(), log, inner: Mutex::default() }
    }

    /// A copy that hears of changes from `log` alone. Its first load reads every file again, and shares with this one
    /// whatever turns out the same.
    pub(super) fn copy(&self, log: Arc<ChangeLog>) -> Workspace {
        let unseen = log.listen();
        lock(&unseen).insert("/");
        let installed = lock(&self.inner).installed.as_ref().map(|(loaded, _)| (loaded.clone(), unseen));
        let inner = Mutex::new(Inner { installed, base: self.moved_base(), ..Inner::default() });
        Workspace {
            config: self.config.clone(),
            overrides: self.overrides.clone(),
            versioned_hashes: Mutex::default(),
            log,
            inner,
        }
    }

    pub(super) fn await_first_load(&self) {
        lock(&self.inner).is_awaited = true;
    }

    pub fn state(&self) -> State {
        let inner = lock(&self.inner);
        match &inner.installed {
            Some((loaded, unseen)) if lock(unseen).is_empty() => State::Fresh(inner.view_of(loaded)),
            None if inner.is_awaited => State::Awaited,
            _ => State::Behind,
        }
    }

    /// Whether its latest snapshot has missed a change to this file, and no other.
    pub fn lacks_only(&self, path: &FilePath) -> bool {
        lock(&self.inner).installed.as_ref().is_some_and(|(_, unseen)| lock(unseen).is_only(path.as_str()))
    }

    /// The latest snapshot, whatever has changed since.
    pub fn last_view(&self) -> Option<View> {
        let inner = lock(&self.inner);
        inner.installed.as_ref().map(|(loaded, _)| inner.view_of(loaded))
    }

    /// The solution, the project or the folder. `None` until a search has found one.
    pub fn path(&self) -> Option<FilePath> {
        self.last_view().map(|view| view.snapshot.site.path.clone()).or(self.config.path.clone())
    }

    /// Of a load that is running.
    pub fn progress(&self) -> Option<Progress> {
        lock(&self.inner).progress.upgrade().map(|progress| *lock(&progress))
    }

    pub(super) fn loader_like(&self, snapshot: &Arc<Snapshot>) -> Loader {
        Loader::like(snapshot.clone(), lock(&self.inner).installed.as_ref().map(|(loaded, _)| loaded.clone()))
    }

    /// Has the next call see what was added to the runs of generators.
    pub fn note_run(&self, project: &crate::project::Project) {
        // A change to a source makes the snapshot anew, and keeps all that is the same.
        self.log.report(&Vec::from_iter(project.sources.first().map(|file| file.real.clone())));
    }

    pub fn set_base(&self, base: Option<FilePath>) {
        lock(&self.inner).base = base;
    }

    pub(super) fn moved_base(&self) -> Option<FilePath> {
        lock(&self.inner).base.clone()
    }
}

impl Inner {
    fn view_of(&self, loaded: &Loaded) -> View {
        let snapshot = loaded.snapshot.clone();
        View { base: self.base.as_ref().unwrap_or(&snapshot.site.folder).clone(), snapshot }
    }
}

/// Until it is done, and if it fails, the snapshot before it stays installed.
pub struct Load {
    pub workspace: Arc<Workspace>,
    loader: Box<Loader>,
    unseen: Unseen,
    progress: Arc<Mutex<Progress>>,
    span: Span,
}

impl Load {
    /// Reads everything.
    pub fn whole(workspace: &Arc<Workspace>) -> Load {
        Load::new(workspace, workspace.log.listen(), Loader::whole(), info_span!("load"))
    }

    /// Reads what has changed.
    pub fn catching_up(workspace: &Arc<Workspace>) -> Load {
        // In this order, so that no report falls between the two.
        let unseen = workspace.log.listen();
        let installed = lock(&workspace.inner).installed.clone();
        let loader =
            installed.map_or_else(Loader::whole, |(loaded, since)| Loader::after(loaded, lock(&since).clone()));
        Load::new(workspace, unseen, loader, info_span!("catch_up"))
    }

    fn new(workspace: &Arc<Workspace>, unseen: Unseen, loader: Loader, span: Span) -> Load {
        let progress = Arc::new(Mutex::new(loader.progress()));
        lock(&workspace.inner).progress = Arc::downgrade(&progress);
        Load { workspace: workspace.clone(), loader: loader.into(), unseen, progress, span }
    }

    pub fn progress(&self) -> Progress {
        self.loader.progress()
    }

    pub fn run(&mut self, vfs: &mut Vfs) -> Result<View, Halt> {
        let _entered = self.span.enter();
        // Later calls need the result even if the one that began it has given up.
        let result = interrupt::under(None, || self.loader.run(&self.workspace.config, vfs));
        *lock(&self.progress) = self.loader.progress();
        let result: Result<Loaded, Error> = match result {
            Err(Halt::Pending) => return Err(Halt::Pending),
            Err(Halt::Failed(error)) => Err(error),
            Ok(loaded) => Ok(loaded),
        };
        vfs.start_over(Default::default());
        let mut inner = lock(&self.workspace.inner);
        (inner.is_awaited, inner.progress) = (false, Weak::new());
        let loaded = Arc::new(result?);
        let view = inner.view_of(&loaded);
        let replaced = inner.installed.replace((loaded, self.unseen.clone()));
        // Freeing a snapshot takes a while, and others wait for the lock.
        drop(inner);
        drop(replaced);
        log_loaded(&view.snapshot);
        Ok(view)
    }
}

/// A wrong answer most often comes of code that was not loaded. The reasons stay out, since they may quote a project file.
fn log_loaded(snapshot: &Snapshot) {
    let set = &snapshot.set;
    tracing::info!(
        path = %snapshot.site.path,
        snapshot = snapshot.token(),
        projects = set.main_projects().len(),
        sources = snapshot.model.documents.len(),
        problems = set.problems.len(),
        "loaded"
    );
}
