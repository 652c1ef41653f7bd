//! The guest's two exports. `docs/sandbox.md` describes the messages.
#![expect(unsafe_code, reason = "exports need fixed names")]

use std::cell::RefCell;

use serde::Deserialize;
use serde_json::Value;
use sharpscope_core::{Error, ErrorCode, HostFacts, Job, Need, Options, Session, Supply};

use crate::reply::Reply;

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    Open {
        options: Options,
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
    fn start(self, session: &Session, start: impl FnOnce() -> Job) -> (Job, bool) {
        session.invalidate(&self.changed);
        self.host.into_iter().for_each(|facts| session.describe_host(facts));
        (start(), self.typed)
    }
}

#[derive(Default)]
struct Guest {
    buffers: Vec<Vec<u8>>,
    reply: Vec<u8>,
    session: Option<Session>,
    /// The job that waits, and whether its result is to be typed.
    job: Option<(Job, bool)>,
    needs: Vec<Need>,
}

thread_local! {
    static GUEST: RefCell<Guest> = RefCell::default();
}

/// Makes room for the host to write `length` bytes.
#[unsafe(no_mangle)]
pub extern "C" fn sharpscope_buffer(length: u32) -> *mut u8 {
    GUEST.with_borrow_mut(|guest| guest.buffers.push_mut(vec![0; length as usize]).as_mut_ptr())
}

/// Handles the request in the last buffer. The reply's address is the high half of the result, its length the low.
#[unsafe(no_mangle)]
pub extern "C" fn sharpscope_request() -> u64 {
    GUEST.with_borrow_mut(|guest| {
        let reply = guest.handle().unwrap_or_else(|error| Reply::Failed { error });
        guest.needs = reply.needs();
        if !matches!(reply, Reply::Waiting { .. }) {
            guest.job = None;
        }
        guest.reply = serde_json::to_vec(&reply).unwrap_or_default();
        (guest.reply.as_ptr() as u64) << 32 | guest.reply.len() as u64
    })
}

fn misuse(cause: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidArgs, cause, "follow the guest protocol in docs/sandbox.md")
}

impl Guest {
    fn handle(&mut self) -> Result<Reply, Error> {
        let mut buffers = std::mem::take(&mut self.buffers);
        let request = serde_json::from_slice(&buffers.pop().unwrap_or_default());
        let request = request.map_err(|error| misuse(format!("the request cannot be read: {error}")))?;
        if let Request::Open { options } = &request {
            self.session = Some(Session::new(options)?);
        }
        let session = self.session.as_ref().ok_or_else(|| misuse("no workspace is open"))?;
        let ((job, is_typed), elapsed_ms) = match request {
            Request::Open { .. } => (self.job.insert((session.load(), false)), 0),
            Request::Call { tool, arguments, question } => {
                (self.job.insert(question.start(session, || session.call(&tool, &arguments))), 0)
            }
            Request::Doctor(question) => (self.job.insert(question.start(session, || session.doctor())), 0),
            Request::Resume { supplies, elapsed_ms } => {
                let waiting = self.job.as_mut().filter(|_| supplies.len() == self.needs.len());
                let waiting = waiting.ok_or_else(|| misuse("the supplies do not match the needs of a waiting job"))?;
                let mut buffers = buffers.into_iter().map(Supply::Bytes);
                for (need, supply) in self.needs.iter().zip(supplies) {
                    waiting
                        .0
                        .supply(need, supply.or_else(|| buffers.next()).ok_or_else(|| misuse("a buffer is missing"))?);
                }
                (waiting, elapsed_ms)
            }
        };
        Ok(Reply::step(session, job, elapsed_ms, *is_typed))
    }
}
