//! The solutions that a session has open.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::buffers::Buffers;
use super::live::ChangeLog;
use super::{Config, Staging, Workspace};
use crate::base::{FilePath, lock};
use crate::error::{Error, ErrorCode};

/// What only the host knows, for `server_status`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct HostFacts {
    pub name: Option<String>,
    /// How the host learns of changes.
    pub freshness: Option<String>,
    pub memory_bytes: Option<u64>,
    /// The outside programs that it may start under `--trust`, each with where it is. `None` without it.
    pub programs: Option<Vec<String>>,
    /// Its latest internal errors, oldest first.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub incidents: Vec<crate::error::Incident>,
}

/// Which solutions are open, so that a host that loses its session can make an equal one. Its content may change.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedState {
    open: Vec<SavedWorkspace>,
    /// The staged text itself is too large to hand over after every call.
    has_transaction: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedWorkspace {
    path: Option<String>,
    properties: Vec<(String, String)>,
    base: Option<String>,
}

pub struct Workspaces {
    /// As the session was started.
    pub config: Config,
    pub host: Mutex<HostFacts>,
    pub staging: Staging,
    pub buffers: Buffers,
    log: Arc<ChangeLog>,
    /// The active one comes first.
    open: Mutex<Vec<Arc<Workspace>>>,
}

impl Workspaces {
    pub fn new(config: Config, base: Option<String>, saved: Option<SavedState>) -> Workspaces {
        let first =
            SavedWorkspace { path: config.path.as_ref().map(FilePath::to_string), properties: Vec::new(), base };
        let log = Arc::<ChangeLog>::default();
        let staging = Staging::new(log.clone(), saved.as_ref().is_some_and(|saved| saved.has_transaction));
        let buffers = Buffers::new(log.clone());
        let workspaces = Workspaces { config, host: Mutex::default(), staging, buffers, log, open: Mutex::default() };
        for SavedWorkspace { path, properties, base } in saved.map_or_else(|| vec![first], |saved| saved.open) {
            let workspace = workspaces.prepare(path.as_deref().map(FilePath::new), properties);
            workspace.set_base(base.as_deref().map(FilePath::new));
            lock(&workspaces.open).push(workspace);
        }
        workspaces.active().iter().for_each(|active| active.await_first_load());
        workspaces
    }

    /// A set of its own, with a transaction of its own, in which only a copy of `workspace` is open.
    pub fn with_copy_of(workspace: &Workspace) -> Workspaces {
        let workspaces = Workspaces::new(workspace.config.clone(), None, None);
        workspaces.activate(workspace.copy(workspaces.log.clone()).into(), false);
        workspaces
    }

    pub fn save(&self) -> SavedState {
        let save = |workspace: &Arc<Workspace>| SavedWorkspace {
            path: workspace.config.path.as_ref().map(FilePath::to_string),
            properties: workspace.overrides.clone(),
            base: workspace.moved_base().as_ref().map(FilePath::to_string),
        };
        SavedState { open: self.all().iter().map(save).collect(), has_transaction: self.staging.is_open_or_lost() }
    }

    /// A workspace that is neither loaded nor open yet.
    pub fn prepare(&self, path: Option<FilePath>, overrides: Vec<(String, String)>) -> Arc<Workspace> {
        Workspace::new(Config { path, ..self.config.clone() }, overrides, self.log.clone()).into()
    }

    pub fn all(&self) -> Vec<Arc<Workspace>> {
        lock(&self.open).clone()
    }

    pub fn active(&self) -> Option<Arc<Workspace>> {
        lock(&self.open).first().cloned()
    }

    pub fn require_active(&self) -> Result<Arc<Workspace>, Error> {
        let next = "call switch_solution with the path of one";
        self.active().ok_or_else(|| Error::new(ErrorCode::NotFound, "no solution is open", next))
    }

    /// What paths are relative to, even with no solution loaded.
    pub fn base(&self) -> FilePath {
        let start = self
            .config
            .path
            .as_ref()
            .map(|path| if path.extension().is_empty() { path.clone() } else { path.folder() });
        let active = self.active().and_then(|active| active.last_view()).map(|view| view.base);
        active.or(start).or(self.config.search.first().cloned()).unwrap_or_else(|| FilePath::new("/"))
    }

    /// The open one whose path, file name or bare name is the value of an argument.
    pub fn named(&self, argument: &str, value: &str) -> Result<Arc<Workspace>, Error> {
        let (name, wanted) = (value.trim(), self.base().join(value.trim()));
        let open: Vec<_> =
            self.all().into_iter().filter_map(|workspace| Some((workspace.path()?, workspace))).collect();
        let is_at = |(path, workspace): &&(FilePath, Arc<Workspace>)| {
            *path == wanted || workspace.config.path.as_ref() == Some(&wanted)
        };
        let is_called =
            |(path, _): &&(FilePath, _)| [path.name(), path.stem()].iter().any(|n| n.eq_ignore_ascii_case(name));
        let matches: Vec<_> =
            open.iter().find(is_at).map_or_else(|| open.iter().filter(is_called).collect(), |it| vec![it]);
        let (code, fault) = match matches[..] {
            [(_, workspace)] => return Ok(workspace.clone()),
            [] => (ErrorCode::NotFound, "is not an open solution"),
            _ => (ErrorCode::Ambiguous, "is the name of several open solutions"),
        };
        let paths: Vec<_> = open.iter().map(|(path, _)| path.as_str()).collect();
        let next = match paths[..] {
            [] => "open one with switch_solution".to_owned(),
            _ => format!("pass one of {}; or open another with switch_solution", paths.join(", ")),
        };
        Err(Error::new(code, format!("{argument} \"{value}\" {fault}"), next))
    }

    /// It replaces any other copy of its solution, and the active one unless that is kept.
    pub fn activate(&self, workspace: Arc<Workspace>, keeps_active: bool) {
        let (path, mut open) = (workspace.path(), lock(&self.open));
        let others = open.drain(..).skip(usize::from(!keeps_active));
        let others: Vec<_> = others.filter(|other| other.path().is_some() && other.path() != path).collect();
        open.extend([workspace].into_iter().chain(others));
    }

    pub fn close(&self, workspace: &Arc<Workspace>) {
        lock(&self.open).retain(|other| !Arc::ptr_eq(other, workspace));
    }

    pub fn report_changes(&self, paths: &[FilePath]) {
        self.log.report(paths);
    }

    /// Makes room in a cache that is nearly full, by dropping what has not been used lately.
    pub fn trim_caches(&self) {
        let budget = &self.config.budget;
        if budget.used() > budget.limit / 8 * 7 {
            self.all().iter().filter_map(|open| open.last_view()).for_each(|view| view.snapshot.bindings.age());
        }
    }
}
