//! The tools: their names, arguments and answers.

mod breakpoints;
mod catalogue;
mod control;
mod inspect;
mod reports;
mod start;
mod tracing;

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use sharpscope_core::host_tools::Arguments;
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
    pub arguments: &'a Arguments,
    pub index: &'a Index<'a>,
    pub limit: &'a Limit,
}

fn invalid(cause: impl Into<String>, next: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidArgs, cause, next)
}

fn threads(adapter: &Adapter) -> Result<Vec<Thread>, Error> {
    adapter.ask("threads", json!({}), "threads")
}

impl Call<'_> {
    /// A limit on entries, where 0 means none.
    fn most(&self, name: &str, default: usize) -> usize {
        self.arguments.count(name).map_or(default, |count| if count == 0 { usize::MAX } else { count })
    }

    fn seconds(&self, name: &str, default: usize) -> Duration {
        Duration::from_secs(self.arguments.count(name).unwrap_or(default) as u64)
    }

    /// The one that `threadId` names, if it is given.
    fn named_thread(&self, adapter: &Adapter) -> Result<Option<i64>, Error> {
        let Some(id) = self.arguments.count("threadId").map(|id| id as i64) else { return Ok(None) };
        match threads(adapter)?.iter().any(|thread| thread.id == id) {
            true => Ok(Some(id)),
            false => Err(Error::new(ErrorCode::NotFound, format!("there is no thread {id}"), "call threads_list")),
        }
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
        let changed = frame.path().filter(|path| !lines.is_empty() && self.shared.state().run.is_older_than(path));
        lines.extend(changed.map(|path| format!("note : {} {CHANGED}", self.index.relative(path))));
        lines
    }

    /// The one that `frameId` names, else the innermost with source.
    fn frame(&self, stop: &Stop) -> Result<i64, Error> {
        let given = self.arguments.count("frameId").map(|id| id as i64);
        let known = given.or(frames::focus(&stop.stack).map(|frame| frame.id));
        known.filter(|id| self.shared.state().run.frames.contains(id)).ok_or_else(|| {
            let cause = given.map_or("the stopped thread has no frame".to_owned(), |id| {
                format!("there is no frame {id} at this stop; ids expire when the program continues")
            });
            Error::new(ErrorCode::NotFound, cause, "pass a frameId from stacktrace_get")
        })
    }
}
