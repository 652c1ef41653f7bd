//! Where the program stands, and what each kind of call needs of that.

use std::collections::HashSet;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use sharpscope_core::{Error, ErrorCode};

use super::adapter::{Adapter, START_AGAIN};
use super::breakpoints::Breakpoints;
use super::lock;
use super::output::Output;
use super::protocol::{Exception, Frame};
use super::sites::Sites;
use super::symbols::Symbols;
use super::trace::Trace;
use crate::engine::Limit;

/// How often a wait looks whether its caller has given up.
const TICK: Duration = Duration::from_millis(50);

#[derive(Clone, Default)]
pub struct Stop {
    pub reason: String,
    pub thread: i64,
    pub stack: Vec<Frame>,
    pub exception: Option<Exception>,
    pub notes: Vec<String>,
}

#[derive(Clone, Default)]
pub enum Phase {
    #[default]
    Idle,
    Running,
    Stopped(Arc<Stop>),
    Exited,
    /// The adapter has ended by itself, for this reason.
    Lost(String),
}

/// What belongs to one run of a program.
#[derive(Default)]
pub struct Run {
    pub adapter: Option<Arc<Adapter>>,
    /// Such as `launched bin/App.dll`.
    pub origin: String,
    pub is_attached: bool,
    /// The program was built no later than this.
    pub built: Option<SystemTime>,
    pub process: Option<i64>,
    pub exit_code: Option<i64>,
    /// The adapter takes breakpoints now.
    pub is_initialized: bool,
    pub sites: Sites,
    pub symbols: Symbols,
    pub output: Output,
    pub is_stepping: bool,
    /// The next stop stays, even if it is one that would be passed over.
    pub wants_pause: bool,
    /// The ids that have been shown since the program stopped.
    pub frames: HashSet<i64>,
}

impl Run {
    /// netcoredbg binds and reports lines without looking whether the file is the one that was compiled.
    pub fn is_older_than(&self, source: &str) -> bool {
        let saved = || std::fs::metadata(source).and_then(|file| file.modified()).ok();
        self.built.is_some_and(|built| saved().is_some_and(|saved| saved > built))
    }
}

#[derive(Default)]
pub struct State {
    pub phase: Phase,
    pub run: Run,
    pub breakpoints: Breakpoints,
    pub trace: Trace,
}

#[derive(Default)]
pub struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    /// Held while requests go to the adapter, so that a call and the handling of a stop never interleave.
    turn: Mutex<()>,
}

impl Shared {
    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    pub fn turn(&self) -> MutexGuard<'_, ()> {
        lock(&self.turn)
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state());
        self.changed.notify_all();
        result
    }

    /// Whether it came to hold in time.
    pub fn wait(&self, most: Duration, limit: &Limit, mut holds: impl FnMut(&State) -> bool) -> bool {
        let (started, mut state) = (Instant::now(), self.state());
        // Ending before the call's own limit leaves time to say what happened.
        let most = limit.timeout.map_or(most, |all| most.min(all.mul_f32(0.9).saturating_sub(limit.began.0.elapsed())));
        while !holds(&state) {
            let left = most.saturating_sub(started.elapsed());
            if left.is_zero() || limit.is_cancelled.load(Ordering::Relaxed) {
                return false;
            }
            state = self.changed.wait_timeout(state, left.min(TICK)).unwrap_or_else(PoisonError::into_inner).0;
        }
        true
    }
}

impl State {
    pub fn is_running(&self) -> bool {
        matches!(self.phase, Phase::Running)
    }

    pub fn is_live(&self) -> bool {
        matches!(self.phase, Phase::Running | Phase::Stopped(_))
    }

    /// An adapter that has been replaced may still be heard.
    pub fn is_driven_by(&self, adapter: &Arc<Adapter>) -> bool {
        self.run.adapter.as_ref().is_some_and(|own| Arc::ptr_eq(own, adapter))
    }

    pub fn live(&self) -> Result<Arc<Adapter>, Error> {
        let not_ready = |cause: &str, next| Err(Error::new(ErrorCode::NotReady, cause, next));
        match (&self.phase, &self.run.adapter) {
            (Phase::Running | Phase::Stopped(_), Some(adapter)) => Ok(adapter.clone()),
            (Phase::Lost(cause), _) => Err(Error::new(ErrorCode::Unavailable, cause, START_AGAIN)),
            (Phase::Exited, _) => {
                not_ready("the program has exited", "call process_read_output, or debug_launch again")
            }
            _ => not_ready("no program is being debugged", "call debug_launch or debug_attach"),
        }
    }

    pub fn stopped(&self) -> Result<(Arc<Adapter>, Arc<Stop>), Error> {
        match (self.live()?, &self.phase) {
            (adapter, Phase::Stopped(stop)) => Ok((adapter, stop.clone())),
            _ => {
                let next = "call breakpoint_wait until it stops, or debug_pause";
                Err(Error::new(ErrorCode::NotReady, "the program is running", next))
            }
        }
    }
}
