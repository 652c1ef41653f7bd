//! Drives `core`'s jobs to their end on this machine.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use serde_json::Value;
use sharpscope_core::{Answer, CodeIndex, Error, ErrorCode, Job, Progress, Session, Step, ToolInfo};

use crate::cli::Flags;
use crate::disk;

/// `core` bounds its recursion, but a debug build's frames are large.
pub const STACK_BYTES: usize = 32 << 20;

pub fn configure_threads() {
    // Fails only if the pool exists already, and then that one serves.
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global().ok();
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
}

/// When a call has to give up.
#[derive(Clone, Default)]
pub struct Limit {
    pub timeout: Option<Duration>,
    pub is_cancelled: Arc<AtomicBool>,
}

impl Limit {
    pub fn timed_out(&self) -> Error {
        let seconds = self.timeout.unwrap_or_default().as_secs_f64();
        Error::new(
            ErrorCode::Timeout,
            format!("the call took longer than {seconds} s"),
            "ask for less at once, or raise --timeout",
        )
    }
}

/// Where `core` runs: in this process, or in the sandbox.
pub trait Analyzer: Send + Sync {
    /// Returns the lines for the log.
    fn load(&self, report: &mut dyn FnMut(Progress)) -> Result<Vec<String>, Error>;
    fn call(&self, tool: &str, arguments: &Value, format: Format, limit: &Limit) -> Result<Vec<String>, Error>;
    fn doctor(&self, format: Format) -> Result<Vec<String>, Error>;

    fn code_index(&self) -> Result<CodeIndex, Error> {
        Err(no_index_in_sandbox())
    }
}

pub fn no_index_in_sandbox() -> Error {
    Error::new(ErrorCode::Unavailable, "index does not run in the sandbox", "drop --sandbox")
}

impl Analyzer for Session {
    fn load(&self, report: &mut dyn FnMut(Progress)) -> Result<Vec<String>, Error> {
        contain_panic(|| Ok(drive(Session::load(self), &Limit::default(), report)?.blocks()))
    }

    fn call(&self, tool: &str, arguments: &Value, format: Format, limit: &Limit) -> Result<Vec<String>, Error> {
        contain_panic(|| Ok(render(&drive(Session::call(self, tool, arguments), limit, drop)?, format)))
    }

    fn doctor(&self, format: Format) -> Result<Vec<String>, Error> {
        contain_panic(|| Ok(render(&Session::doctor(self)?, format)))
    }

    fn code_index(&self) -> Result<CodeIndex, Error> {
        contain_panic(|| Session::code_index(self))
    }
}

pub const HOW_TO_GET_A_SANDBOX: &str = "use a release package, or build one with `cargo xtask dist` in a checkout";

pub struct Engine {
    pub tools: Vec<ToolInfo>,
    pub analyzer: Box<dyn Analyzer>,
}

impl Engine {
    pub fn new(flags: &Flags) -> Result<Engine, Error> {
        if flags.sets_up_unused_sandbox() {
            return Err(Error::new(
                ErrorCode::InvalidArgs,
                "--sandbox-memory and --sandbox-module need --sandbox",
                "add --sandbox",
            ));
        }
        let options = flags.options();
        let session = Session::new(&options)?;
        let tools = session.tools();
        let analyzer: Box<dyn Analyzer> = match flags.sandbox {
            false => Box::new(session),
            #[cfg(feature = "sandbox")]
            true => Box::new(crate::sandbox::Sandbox::new(flags, options)?),
            #[cfg(not(feature = "sandbox"))]
            true => {
                return Err(Error::new(
                    ErrorCode::Unavailable,
                    "this build of sharpscope has no sandbox",
                    HOW_TO_GET_A_SANDBOX,
                ));
            }
        };
        Ok(Engine { tools, analyzer })
    }
}

fn render(answer: &Answer, format: Format) -> Vec<String> {
    match format {
        Format::Text => answer.blocks(),
        Format::Json => vec![format!("{:#}", answer.to_json())],
    }
}

fn drive(mut job: Job, limit: &Limit, mut report: impl FnMut(Progress)) -> Result<Answer, Error> {
    let started = Instant::now();
    loop {
        let needs = match job.step(started.elapsed().as_millis() as u64) {
            Step::Done(result) => return result,
            Step::Needs(needs) => needs,
        };
        if limit.is_cancelled.load(Ordering::Relaxed)
            || limit.timeout.is_some_and(|timeout| started.elapsed() > timeout)
        {
            return Err(limit.timed_out());
        }
        job.progress().into_iter().for_each(&mut report);
        let supplies: Vec<_> = needs.par_iter().with_min_len(8).map(disk::supply).collect();
        needs.iter().zip(supplies).for_each(|(need, supply)| job.supply(need, supply));
    }
}

/// A fault in one call is that call's error. Snapshots are immutable, so the next call finds nothing half done.
fn contain_panic<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let cause = format!("sharpscope failed internally: {}", message.unwrap_or("no message"));
        Err(Error::new(ErrorCode::Unavailable, cause, "report this as a bug; other calls still work"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_a_worker_thread_becomes_the_calls_error() {
        let result = contain_panic(|| Ok((0..64).into_par_iter().map(|n| [n][n / 63]).sum::<usize>()));
        let error = result.unwrap_err();
        assert_eq!(error.code, ErrorCode::Unavailable);
        assert!(error.cause.contains("index out of bounds"), "{error}");
    }
}
