//! Chooses where `core` runs, and what both places have in common.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;
use sharpscope_core::host_tools::hosting_of;
use sharpscope_core::{CodeIndex, Error, ErrorCode, HostFacts, Options, Progress, Session, ToolInfo};
use sharpscope_hosting::cli::Flags;
use sharpscope_hosting::watch::Freshness;
use tokio::sync::watch;

use crate::compiler::Compiler;
use crate::debug::{self, Debugger};
use crate::in_process::InProcess;
use crate::language_server::{Fsac, Program};
use crate::store::DiskStore;
use crate::watch::{Disk, Watcher};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
}

/// When a call has to give up.
#[derive(Clone, Default)]
pub struct Limit {
    pub timeout: Option<Duration>,
    pub began: Began,
    pub is_cancelled: Arc<AtomicBool>,
    /// Set by the call while it waits for a load.
    pub loading: watch::Sender<Option<Progress>>,
}

#[derive(Clone, Copy)]
pub struct Began(pub Instant);

impl Default for Began {
    fn default() -> Began {
        Began(Instant::now())
    }
}

impl Limit {
    pub fn is_over(&self, started: Instant) -> bool {
        self.is_cancelled.load(Ordering::Relaxed) || self.timeout.is_some_and(|timeout| started.elapsed() > timeout)
    }

    pub fn timed_out(&self) -> Error {
        let seconds = self.timeout.unwrap_or_default().as_secs_f64();
        Error::new(
            ErrorCode::Timeout,
            format!("the call took longer than {seconds} s"),
            "ask for less at once, or raise --timeout",
        )
    }
}

pub type Report<'a> = &'a mut (dyn FnMut(Progress) + Send);

/// Where `core` runs: in this process, or in the sandbox.
pub trait Analyzer: Send + Sync {
    /// Returns the lines for the log.
    fn load(&self, report: Report) -> Result<Vec<String>, Error>;
    fn call(&self, tool: &str, arguments: &Value, format: Format, limit: &Limit) -> Result<Vec<String>, Error>;
    fn doctor(&self, format: Format) -> Result<Vec<String>, Error>;

    fn code_index(&self) -> Result<CodeIndex, Error> {
        Err(no_index_in_sandbox())
    }

    /// `None` in the sandbox, whose guest answers only tools.
    fn in_process(&self) -> Option<&InProcess> {
        None
    }

    /// Lets go of a program that is being debugged, more gently than the end of this process would.
    fn close(&self) {}

    /// Whether a call during the first load returns at once, with an answer or with `not_ready`.
    fn answers_while_loading(&self) -> bool {
        false
    }
}

pub fn no_index_in_sandbox() -> Error {
    Error::new(ErrorCode::Unavailable, "index does not run in the sandbox", "drop --sandbox")
}

/// For a tool that declares that it wants them, since finding them out has a cost.
pub fn host_facts(host: &str, watcher: &Watcher) -> HostFacts {
    let mut facts = HostFacts::default();
    facts.name = Some(host.to_owned());
    facts.freshness = Some(watcher.describe());
    facts.memory_bytes = memory_stats::memory_stats().map(|usage| usage.physical_mem as u64);
    facts.incidents = crate::incidents::all();
    facts
}

pub const HOW_TO_GET_A_SANDBOX: &str = "use a release package, or build one with `cargo xtask dist` in a checkout";

/// The tools on offer. Their schemas are derived only when they are listed, which keeps that out of the handshake.
#[derive(Clone)]
pub struct Catalogue {
    session: Session,
    has_debugger: bool,
    is_trusted: bool,
}

impl Catalogue {
    pub fn tools(&self) -> Vec<ToolInfo> {
        let mut tools = self.session.tools();
        for tool in &mut tools {
            if self.is_trusted && hosting_of(&tool.name).builds {
                tool.annotations.insert("readOnlyHint".to_owned(), Value::Bool(false));
            }
        }
        if self.has_debugger {
            tools.extend(debug::catalogue());
        }
        tools
    }

    pub fn instructions(&self) -> &'static str {
        self.session.instructions()
    }

    pub fn can_commit(&self) -> bool {
        self.session.can_commit()
    }
}

pub struct Engine {
    pub catalogue: Catalogue,
    pub analyzer: Box<dyn Analyzer>,
    pub store: Arc<DiskStore>,
    pub fsac: Arc<Fsac>,
}

impl Engine {
    pub fn new(flags: &Flags, options: Options, freshness: Freshness) -> Result<Engine, Error> {
        flags.check()?;
        let program = Program::new(flags.fsac_command.as_deref().map(Path::new), flags.fsac_args.as_deref());
        let fsac = Arc::new(Fsac::new(program, options.dotnet_root.as_deref(), flags.trust));
        let compiler = flags.trust.then(|| Arc::new(Compiler::new(options.dotnet_root.as_deref())));
        let session = Session::new(&options)?;
        // Before anything is read, so that no answer comes from half a commit.
        let store = Arc::new(DiskStore::open(&options));
        let watcher = Watcher::new(Disk::new(&options), freshness);
        let debugger = (flags.trust && session.wants_debugger()).then(|| Debugger::new(&options));
        let catalogue =
            Catalogue { session: session.clone(), has_debugger: debugger.is_some(), is_trusted: flags.trust };
        let analyzer: Box<dyn Analyzer> = match flags.sandbox {
            false => Box::new(InProcess::new(session, watcher, compiler, fsac.clone(), store.clone(), debugger)),
            #[cfg(feature = "sandbox")]
            true => Box::new(crate::sandbox::Sandbox::new(flags, options, watcher)?),
            #[cfg(not(feature = "sandbox"))]
            true => {
                return Err(Error::new(
                    ErrorCode::Unavailable,
                    "this build of sharpscope has no sandbox",
                    HOW_TO_GET_A_SANDBOX,
                ));
            }
        };
        Ok(Engine { catalogue, analyzer, store, fsac })
    }
}
