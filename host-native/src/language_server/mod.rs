//! Compiler-true answers for F# under `--trust`, from fsautocomplete as a child process over LSP.

mod client;
mod connection;
mod launch;
mod positions;
mod program;
mod questions;
mod slot;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::{Duration, Instant};

use sharpscope_core::language_server::{Conversation, LanguageServer, Solution};
use sharpscope_core::{Error, ErrorCode};

use self::connection::timed_out;
use self::launch::{Launcher, no_sdk};
pub use self::program::Program;
use self::questions::Questions;
use self::slot::{Slot, key_of};
use crate::compiler::{Compiler, Deadline};
use crate::engine::Limit;

/// How long a caller that does not wait still does, for a running server whose references are being built again.
const GRACE: Duration = Duration::from_secs(3);

/// Nothing is started or made before the first question.
pub struct Fsac {
    launcher: Arc<Launcher>,
    is_trusted: bool,
    /// Set in a process that answers once, where a load in the background would serve nobody.
    always_waits: AtomicBool,
    /// By the solution's folder.
    servers: Mutex<HashMap<String, Arc<Server>>>,
}

#[derive(Default)]
struct Server {
    slot: Mutex<Slot>,
    /// Set while the call that holds the slot waits for a load, so that others need not queue behind it.
    is_awaited: AtomicBool,
    /// Cancels a load.
    is_dropped: Arc<AtomicBool>,
}

impl Drop for Server {
    fn drop(&mut self) {
        self.is_dropped.store(true, Ordering::Relaxed);
    }
}

struct Call {
    fsac: Arc<Fsac>,
    limit: Limit,
    server: OnceCell<Arc<Server>>,
}

impl Fsac {
    pub fn new(program: Program, dotnet_root: Option<&str>, is_trusted: bool) -> Fsac {
        let launcher =
            Launcher { program, dotnet_root: dotnet_root.map(Into::into), compiler: Compiler::new(dotnet_root) };
        Fsac { launcher: launcher.into(), is_trusted, always_waits: false.into(), servers: Mutex::default() }
    }

    pub fn always_wait(&self) {
        self.always_waits.store(true, Ordering::Relaxed);
    }

    pub fn describe(&self) -> String {
        self.launcher.program.describe()
    }

    pub fn for_call(self: &Arc<Fsac>, limit: &Limit) -> Box<dyn LanguageServer> {
        Box::new(Call { fsac: self.clone(), limit: limit.clone(), server: OnceCell::new() })
    }

    /// Each ends once no call uses it. The next question starts another.
    pub fn end_servers(&self) {
        let ended = std::mem::take(&mut *self.servers.lock().unwrap_or_else(PoisonError::into_inner));
        drop(ended);
    }
}

fn still_loading() -> Error {
    Error::new(ErrorCode::NotReady, "fsautocomplete is still loading", "call again in a moment")
}

impl Server {
    fn turn(&self, waits: bool, deadline: &Deadline) -> Result<MutexGuard<'_, Slot>, Error> {
        loop {
            match self.slot.try_lock() {
                Ok(slot) => return Ok(slot),
                Err(TryLockError::Poisoned(slot)) => return Ok(slot.into_inner()),
                Err(_) if !waits && self.is_awaited.load(Ordering::Relaxed) => return Err(still_loading()),
                Err(TryLockError::WouldBlock) => deadline.pause().map_err(|_| timed_out())?,
            }
        }
    }
}

impl Call {
    /// Returns the gaps of the files.
    fn bring_up(
        &self,
        server: &Server,
        slot: &mut Slot,
        solution: &Solution,
        waits: bool,
    ) -> Result<Vec<Option<Error>>, Error> {
        let (key, deadline, started) = (key_of(solution), Deadline::within(&self.limit), Instant::now());
        let (mut has_begun, mut grace) = (false, Duration::ZERO);
        loop {
            if !slot.is_loading() {
                let is_running = slot.is_running();
                if let Some(loaded) = slot.loaded_for(key) {
                    return Ok(loaded.gaps(solution));
                } else if has_begun {
                    return Err(slot.failure.clone().unwrap_or_else(slot::stopped));
                }
                let limit = Limit { is_cancelled: server.is_dropped.clone(), ..Limit::default() };
                slot.begin_load(self.fsac.launcher.clone(), solution.clone(), key, !waits, limit);
                (has_begun, grace) = (true, if is_running { GRACE } else { Duration::ZERO });
            }
            if !waits && started.elapsed() >= grace {
                return Err(slot.failure.clone().unwrap_or_else(still_loading));
            }
            server.is_awaited.store(true, Ordering::Relaxed);
            let next = "call again, since it goes on loading, or raise --timeout";
            deadline.pause().map_err(|_| Error::new(ErrorCode::Timeout, still_loading().cause, next))?;
        }
    }
}

impl LanguageServer for Call {
    fn describe(&self) -> String {
        self.fsac.describe()
    }

    fn converse(&self, solution: Solution, waits: bool) -> Result<Box<dyn Conversation + '_>, Error> {
        let Fsac { launcher, is_trusted, always_waits, servers } = &*self.fsac;
        if !is_trusted {
            let cause = "this needs fsautocomplete, which runs the repository's build logic";
            return Err(Error::new(ErrorCode::Untrusted, cause, "start sharpscope with --trust"));
        }
        launcher.program.find()?;
        launcher.dotnet_root.as_ref().ok_or_else(no_sdk)?;
        let (waits, deadline) = (waits || always_waits.load(Ordering::Relaxed), Deadline::within(&self.limit));
        let server = self.server.get_or_init(|| {
            servers
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .entry(solution.build.folder.clone())
                .or_default()
                .clone()
        });
        let mut slot = server.turn(waits, &deadline)?;
        let gaps = self.bring_up(server, &mut slot, &solution, waits);
        server.is_awaited.store(false, Ordering::Relaxed);
        let mut questions = Questions { slot, solution, gaps: gaps?, deadline };
        questions.synchronize()?;
        Ok(Box::new(questions))
    }
}
