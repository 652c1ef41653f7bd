//! The guest's two exports. `docs/sandbox.md` describes the messages.
#![expect(unsafe_code, reason = "exports need fixed names")]

use std::cell::RefCell;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use sharpscope_core::{Error, ErrorCode, HostFacts, Job, Need, Options, Session, Supply};
use sharpscope_hosting::log::{self, Sink};

use crate::panics;
use crate::reply::Reply;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    Open {
        options: Box<Options>,
        #[serde(default)]
        log: bool,
    },
    Call {
        tool: String,
        #[serde(default)]
        arguments: Value,
        #[serde(flatten)]
        question: Question,
    },
    Doctor(Question),
    /// One supply for each need, in order. `null` stands for the next buffer.
    Resume {
        supplies: Vec<Option<Supply>>,
        #[serde(default)]
        elapsed_ms: u64,
    },
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Question {
    typed: bool,
    /// The paths that have changed since the last request.
    changed: Vec<String>,
    host: Option<HostFacts>,
}

impl Question {
    fn start(self, session: &Session, start: impl FnOnce() -> Job) -> Running {
        session.invalidate(&self.changed);
        if let Some(facts) = self.host {
            session.describe_host(facts);
        }
        Running { job: start(), is_typed: self.typed, needs: Vec::new() }
    }
}

#[derive(Serialize)]
struct Message {
    #[serde(flatten)]
    reply: Reply,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    log: Vec<String>,
}

struct Running {
    job: Job,
    is_typed: bool,
    /// Those of its last step.
    needs: Vec<Need>,
}

#[derive(Default)]
struct Guest {
    buffers: Vec<Vec<u8>>,
    reply: Vec<u8>,
    session: Option<Session>,
    waiting: Option<Running>,
}

thread_local! {
    static GUEST: RefCell<Guest> = RefCell::default();
    /// The lines since the last reply.
    static LOG: RefCell<Vec<String>> = RefCell::default();
}

struct WithNextReply;

impl Sink for WithNextReply {
    fn now(&self) -> Option<Duration> {
        None
    }

    fn write(&self, line: &str) {
        LOG.with_borrow_mut(|lines| lines.push(line.to_owned()));
    }
}

/// Makes room for the host to write `length` bytes.
#[unsafe(no_mangle)]
pub extern "C" fn sharpscope_buffer(length: u32) -> *mut u8 {
    GUEST.with_borrow_mut(|guest| guest.buffers.push_mut(vec![0; length as usize]).as_mut_ptr())
}

/// Handles the request in the last buffer. The reply's address is the high half of the result, its length the low.
#[unsafe(no_mangle)]
pub extern "C" fn sharpscope_request() -> u64 {
    // The instance has trapped, and is good for nothing else.
    if let Some(panic) = panics::take() {
        let panic = panic.leak();
        return (panic.as_ptr() as u64) << 32 | panic.len() as u64;
    }
    GUEST.with_borrow_mut(|guest| {
        let reply = guest.handle().unwrap_or_else(|error| Reply::Failed { error });
        guest.reply = serde_json::to_vec(&Message { reply, log: LOG.take() }).unwrap_or_default();
        (guest.reply.as_ptr() as u64) << 32 | guest.reply.len() as u64
    })
}

fn misuse(cause: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidArgs, cause, "follow the guest protocol in docs/sandbox.md")
}

impl Guest {
    fn handle(&mut self) -> Result<Reply, Error> {
        // Any request but the one that resumes it cancels the job that waits.
        let waiting = self.waiting.take();
        let mut buffers = std::mem::take(&mut self.buffers);
        let request = serde_json::from_slice(&buffers.pop().unwrap_or_default());
        let request = request.map_err(|error| misuse(format!("the request cannot be read: {error}")))?;
        if let Request::Open { options, log } = &request {
            panics::watch();
            if *log {
                log::start("guest", WithNextReply);
            }
            self.session = Some(Session::new(options)?);
        }
        let session = self.session.as_ref().ok_or_else(|| misuse("no workspace is open"))?;
        let mut age_ms = 0;
        let mut running = match request {
            Request::Open { .. } => Running { job: session.load(), is_typed: false, needs: Vec::new() },
            Request::Call { tool, arguments, question } => question.start(session, || session.call(&tool, &arguments)),
            Request::Doctor(question) => question.start(session, || session.doctor()),
            Request::Resume { supplies, elapsed_ms } => {
                age_ms = elapsed_ms;
                resume(waiting, supplies, buffers)?
            }
        };
        let reply = Reply::step(session, &mut running.job, age_ms, running.is_typed);
        if let Reply::Waiting { needs, .. } = &reply {
            running.needs = needs.clone();
            self.waiting = Some(running);
        }
        Ok(reply)
    }
}

fn resume(waiting: Option<Running>, supplies: Vec<Option<Supply>>, buffers: Vec<Vec<u8>>) -> Result<Running, Error> {
    let mut running = match waiting {
        Some(running) if running.needs.len() == supplies.len() => running,
        _ => return Err(misuse("the supplies do not match the needs of a waiting job")),
    };
    let mut buffers = buffers.into_iter().map(Supply::Bytes);
    for (need, supply) in running.needs.iter().zip(supplies) {
        let supply = supply.or_else(|| buffers.next()).ok_or_else(|| misuse("a buffer is missing"))?;
        running.job.supply(need, supply);
    }
    Ok(running)
}
