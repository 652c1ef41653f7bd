//! The server of one solution, which loads in the background.

use std::sync::Arc;
use std::thread::JoinHandle;

use sharpscope_core::Error;
use sharpscope_core::language_server::Solution;

use super::client::Client;
use super::connection::unavailable;
use super::launch::{Launcher, Loaded};
use crate::compiler::inputs;
use crate::engine::Limit;

#[derive(Default)]
pub struct Slot {
    /// Of the solution that `loaded` or `loading` is for.
    key: u64,
    loaded: Option<Loaded>,
    loading: Option<JoinHandle<Result<Loaded, Error>>>,
    /// Of the last load. A caller that does not wait for the next one is told this instead.
    pub failure: Option<Error>,
}

/// Changes with whatever may call for a restore, a build of a reference or a new server.
pub fn key_of(solution: &Solution) -> u64 {
    let projects = Vec::from_iter(solution.build.projects.iter().map(|project| (&project.path, &project.framework)));
    inputs::hash((
        inputs::of_solution(&solution.build),
        &solution.build.properties,
        projects,
        solution.compiled_sources,
    ))
}

pub fn stopped() -> Error {
    unavailable("fsautocomplete has stopped loading", "call again")
}

impl Slot {
    pub fn client(&mut self) -> Result<&mut Client, Error> {
        self.loaded.as_mut().map(|loaded| &mut loaded.client).ok_or_else(stopped)
    }

    /// Takes in a load that has finished.
    pub fn is_loading(&mut self) -> bool {
        if let Some(finished) = self.loading.take_if(|loading| loading.is_finished()) {
            let outcome = finished.join().unwrap_or_else(|_| Err(stopped()));
            (self.failure, self.loaded) = (outcome.as_ref().err().cloned(), outcome.ok());
        }
        self.loading.is_some()
    }

    /// Whatever it has loaded.
    pub fn is_running(&mut self) -> bool {
        self.loaded.take_if(|loaded| !loaded.client.connection.is_alive());
        self.loaded.is_some()
    }

    pub fn loaded_for(&self, key: u64) -> Option<&Loaded> {
        self.loaded.as_ref().filter(|_| self.key == key)
    }

    /// `limit` has no timeout: later calls need the load even if this one gives up.
    pub fn begin_load(&mut self, launcher: Arc<Launcher>, solution: Solution, key: u64, warms_up: bool, limit: Limit) {
        let earlier = self.loaded.take();
        self.key = key;
        match std::thread::Builder::new().spawn(move || launcher.load(&solution, earlier, warms_up, &limit)) {
            Ok(loading) => self.loading = Some(loading),
            Err(error) => {
                self.failure = Some(unavailable(format!("fsautocomplete cannot start: {error}"), "call again"))
            }
        }
    }
}
