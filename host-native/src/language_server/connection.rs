//! JSON-RPC with a child process. Threads do the reading and the writing, so a child that hangs blocks no caller.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

use serde_json::{Value, json};
use sharpscope_core::{Error, ErrorCode};

use crate::compiler::Deadline;
use crate::compiler::guard::Guard;
use crate::framing;

const POLL: Duration = Duration::from_millis(20);
const LAST_WORDS_CHARS: usize = 300;

pub fn unavailable(cause: impl Into<String>, next: &str) -> Error {
    Error::new(ErrorCode::Unavailable, cause, next)
}

pub fn timed_out() -> Error {
    let next = "call again, or raise --timeout; reload_solution starts it anew";
    Error::new(ErrorCode::Timeout, "fsautocomplete did not answer in time", next)
}

pub struct Connection {
    child: Child,
    outgoing: Sender<Value>,
    incoming: Receiver<io::Result<Value>>,
    last_id: u64,
    has_ended: bool,
    log: PathBuf,
    span: tracing::Span,
    /// Dropping it ends the child, and all that the child started.
    _guard: Guard,
}

impl Connection {
    pub fn start(mut command: Command, guard: Guard) -> io::Result<Connection> {
        let log = guard.scratch().join("stderr.log");
        guard.lend_scratch(&mut command);
        let span = tracing::info_span!(parent: None, "child", program = ?command.get_program());
        let mut child =
            guard.spawn(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(File::create(&log)?))?;
        let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let ((outgoing, to_write), (was_read, incoming)) = (channel(), channel());
        std::thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|it| framing::write(&mut stdin, &it)))?;
        let (replies, mut stdout) = (outgoing.clone(), BufReader::new(stdout));
        std::thread::Builder::new().spawn(move || {
            while let Some(message) = framing::read(&mut stdout).transpose() {
                let is_broken = message.is_err();
                match message {
                    // Its own requests are offers, such as to install a tool, and all are declined.
                    Ok(request) if request.get("method").is_some() && request.get("id").is_some() => {
                        replies.send(json!({ "jsonrpc": "2.0", "id": request["id"], "result": null })).ok();
                    }
                    other => _ = was_read.send(other),
                }
                if is_broken {
                    break;
                }
            }
        })?;
        Ok(Connection { child, outgoing, incoming, last_id: 0, has_ended: false, log, span, _guard: guard })
    }

    pub fn is_alive(&mut self) -> bool {
        !self.has_ended && matches!(self.child.try_wait(), Ok(None))
    }

    pub fn notify(&self, method: &str, parameters: Value) {
        self.outgoing.send(json!({ "jsonrpc": "2.0", "method": method, "params": parameters })).ok();
    }

    /// Returns the id that its response will have.
    pub fn send(&mut self, method: &str, parameters: Value) -> u64 {
        self.last_id += 1;
        tracing::info!(parent: &self.span, method, id = self.last_id, "request");
        self.outgoing
            .send(json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": parameters }))
            .ok();
        self.last_id
    }

    /// A response or a notification, if one comes within a moment.
    pub fn receive(&mut self, deadline: &Deadline) -> Result<Option<Value>, Error> {
        deadline.check().map_err(|_| timed_out())?;
        let fault = match self.incoming.recv_timeout(POLL) {
            Ok(Ok(message)) => {
                if let Some(id) = message["id"].as_u64() {
                    tracing::info!(parent: &self.span, id, failed = message.get("error").is_some(), "response");
                }
                return Ok(Some(message));
            }
            // What it started may keep the pipe open after it has ended.
            Err(RecvTimeoutError::Timeout) if self.is_alive() => return Ok(None),
            Ok(Err(error)) if error.kind() == io::ErrorKind::InvalidData => format!("does not speak LSP: {error}"),
            _ => self.how_it_ended(),
        };
        self.has_ended = true;
        tracing::warn!(parent: &self.span, "lost");
        Err(unavailable(format!("fsautocomplete {fault}"), "call again, which starts it anew"))
    }

    fn how_it_ended(&mut self) -> String {
        // Its pipe closes a moment before its status is known.
        std::thread::sleep(POLL);
        let status = self.child.try_wait().ok().flatten().map(|status| format!(" ({status})")).unwrap_or_default();
        let log = String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()).into_owned();
        // Lines of its running log start with a bracket, and those of a stack trace with spaces.
        let lines = log.lines().filter(|line| !line.is_empty() && !line.starts_with(['[', ' ']));
        let words = Vec::from_iter(lines.take(3)).join(" ");
        format!("has ended{status}{}{words:.LAST_WORDS_CHARS$}", if words.is_empty() { "" } else { ": " })
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
