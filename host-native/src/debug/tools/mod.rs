//! The tools: their names, arguments and answers.

mod breakpoints;
mod catalogue;
mod control;
mod inspect;
mod reports;
mod start;
mod tracing;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use sharpscope_core::{Error, ErrorCode};

pub use self::catalogue::TOOLS;
use super::adapter::Adapter;
use super::index::Index;
use super::protocol::{Frame, Thread};
use super::state::{Shared, Stop};
use super::{Debugger, frames, stops};
use crate::engine::Limit;

const CHANGED: &str = "was saved after the program was built, so its lines may be off";

/// The lines of one text block.
type Lines = Result<Vec<String>, Error>;

pub struct Call<'a> {
    pub debugger: &'a Debugger,
    pub shared: &'a Arc<Shared>,
    pub index: &'a Index<'a>,
    pub limit: &'a Limit,
}

fn invalid(cause: impl Into<String>, next: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidArgs, cause, next)
}

fn threads(adapter: &Adapter) -> Result<Vec<Thread>, Error> {
    adapter.ask("threads", json!({}), "threads")
}

/// Default: the thread that stopped.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
struct ThreadId(u32);

/// From this stop. Default: the innermost frame with source.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
struct FrameId(u32);

/// The id of the thread that `threadId` names, if it is given.
fn named_thread(adapter: &Adapter, given: Option<ThreadId>) -> Result<Option<i64>, Error> {
    let Some(ThreadId(id)) = given else { return Ok(None) };
    if !threads(adapter)?.iter().any(|thread| thread.id == i64::from(id)) {
        return Err(Error::new(ErrorCode::NotFound, format!("there is no thread {id}"), "call threads_list"));
    }
    Ok(Some(id.into()))
}

/// A limit on entries, where 0 means none.
fn most(given: Option<usize>, default: usize) -> usize {
    match given {
        None => default,
        Some(0) => usize::MAX,
        Some(count) => count,
    }
}

/// How much of a log one read takes.
struct PageSize {
    entries: usize,
    chars: usize,
}

impl Call<'_> {
    /// A limit that is given replaces the page's.
    fn page_size(&self, limit: Option<usize>) -> PageSize {
        let chars = if limit.is_some() { usize::MAX } else { self.debugger.page_chars };
        PageSize { entries: most(limit, usize::MAX), chars }
    }

    /// Its frames' ids can be passed to other tools from now on.
    fn stack_of(&self, adapter: &Adapter, stop: &Stop, thread: i64) -> Result<Vec<Frame>, Error> {
        let stack = if thread == stop.thread { stop.stack.clone() } else { stops::stack_of(adapter, thread)? };
        self.shared.state().run.frames.extend(stack.iter().map(|frame| frame.id));
        Ok(stack)
    }

    /// The lines around the frame's, and a warning if they may not be what runs.
    fn source(&self, frame: &Frame) -> Vec<String> {
        let mut lines = frames::source(self.index, frame);
        if let Some(path) = frame.path()
            && !lines.is_empty()
            && self.shared.state().run.is_older_than(path)
        {
            lines.push(format!("note : {} {CHANGED}", self.index.relative(path)));
        }
        lines
    }

    /// The one that `frameId` names, else the innermost with source.
    fn frame(&self, stop: &Stop, given: Option<FrameId>) -> Result<i64, Error> {
        let given = given.map(|FrameId(id)| i64::from(id));
        let known = given.or(frames::focus(&stop.stack).map(|frame| frame.id));
        known.filter(|id| self.shared.state().run.frames.contains(id)).ok_or_else(|| {
            let cause = given.map_or("the stopped thread has no frame".to_owned(), |id| {
                format!("there is no frame {id} at this stop; ids expire when the program continues")
            });
            Error::new(ErrorCode::NotFound, cause, "pass a frameId from stacktrace_get")
        })
    }
}
