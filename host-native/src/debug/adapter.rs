//! The adapter's process, and requests to it.

use std::collections::HashMap;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sharpscope_core::{Error, ErrorCode};

use super::lock;
use crate::compiler::guard::Guard;
use crate::framing;

/// How long it may take to leave once it has been told to.
const FAREWELL: Duration = Duration::from_secs(3);
const HEARTBEAT: Duration = Duration::from_millis(250);
const ENDED: &str = "the debug adapter has ended";
const KEPT_STDERR_BYTES: usize = 600;
pub const START_AGAIN: &str = "call debug_launch or debug_attach again; breakpoints are kept";

pub struct Adapter {
    process: Mutex<Child>,
    /// A thread of its own writes, so that an adapter that does not read costs a time-out and no more.
    outbox: Mutex<Option<Sender<Value>>>,
    /// `None` once nothing more can come.
    waiting: Mutex<Option<HashMap<i64, Sender<Value>>>>,
    last_sequence: AtomicI64,
    stderr: Arc<Mutex<Vec<u8>>>,
    patience: Duration,
    span: tracing::Span,
    /// Only for a program that we launch, which must not outlive us.
    guard: Mutex<Option<Guard>>,
}

pub struct Pending {
    command: &'static str,
    sequence: i64,
    response: Receiver<Value>,
}

fn write_all(mut stdin: ChildStdin, messages: Receiver<Value>) {
    messages.into_iter().try_for_each(|message| framing::write(&mut stdin, &message)).ok();
}

fn keep_tail(mut stream: impl Read, tail: &Mutex<Vec<u8>>) {
    let mut chunk = [0; 4096];
    while let Ok(length @ 1..) = stream.read(&mut chunk) {
        let mut tail = lock(tail);
        tail.extend(&chunk[..length]);
        let excess = tail.len().saturating_sub(KEPT_STDERR_BYTES);
        tail.drain(..excess);
    }
}

impl Adapter {
    /// An adapter that attaches is never killed with us: it detaches when its input closes, and the program runs on.
    pub fn start(mut command: Command, launches: bool, patience: Duration) -> io::Result<(Adapter, ChildStdout)> {
        let guard = launches.then(Guard::start).transpose()?;
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let span = tracing::info_span!(parent: None, "child", program = ?command.get_program());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = match &guard {
            Some(guard) => guard.spawn(&mut command)?,
            None => command.spawn()?,
        };
        let streams = process.stdin.take().zip(process.stdout.take()).zip(process.stderr.take());
        let ((stdin, stdout), stderr) = streams.ok_or(io::ErrorKind::BrokenPipe)?;
        let ((outbox, messages), tail) = (channel(), Arc::<Mutex<Vec<u8>>>::default());
        std::thread::Builder::new().spawn(move || write_all(stdin, messages))?;
        let kept = tail.clone();
        std::thread::Builder::new().spawn(move || keep_tail(stderr, &kept))?;
        let adapter = Adapter {
            process: process.into(),
            outbox: Some(outbox).into(),
            waiting: Some(HashMap::new()).into(),
            last_sequence: 0.into(),
            stderr: tail,
            patience,
            span,
            guard: guard.into(),
        };
        Ok((adapter, stdout))
    }

    /// Hands out responses and events until the stream ends, and then says why it did.
    pub fn listen(&self, stdout: ChildStdout, mut on_event: impl FnMut(&str, Value)) -> String {
        let mut stream = BufReader::new(stdout);
        loop {
            let mut message = match framing::read(&mut stream) {
                Ok(Some(message)) if message.is_object() => message,
                Ok(Some(_)) => continue,
                Ok(None) => return self.with_stderr(ENDED.to_owned()),
                Err(error) => return self.with_stderr(format!("the debug adapter cannot be understood: {error}")),
            };
            let body = message["body"].take();
            match message["type"].as_str() {
                Some("event") => on_event(message["event"].as_str().unwrap_or(""), body),
                Some("response") => {
                    let sequence = message["request_seq"].as_i64().unwrap_or(0);
                    let waiter = lock(&self.waiting).as_mut().and_then(|waiting| waiting.remove(&sequence));
                    message["body"] = body;
                    waiter.map(|waiter| waiter.send(message));
                }
                // Such as `runInTerminal`. Left unanswered, it would wait for ever.
                _ => {
                    let (request, command) = (&message["seq"], &message["command"]);
                    let refusal =
                        json!({ "type": "response", "request_seq": request, "command": command, "success": false });
                    self.post(self.next_sequence(), refusal);
                }
            }
        }
    }

    /// Returns when its process has ended, and says so. Its stream may stay open, since the program inherits that.
    pub fn outlive(&self) -> String {
        while matches!(lock(&self.process).try_wait(), Ok(None)) {
            std::thread::sleep(HEARTBEAT);
        }
        tracing::info!(parent: &self.span, status = ?lock(&self.process).try_wait(), "exited");
        // Its last messages are still to be heard.
        std::thread::sleep(HEARTBEAT);
        self.with_stderr(ENDED.to_owned())
    }

    fn with_stderr(&self, cause: String) -> String {
        // Its last words may still be on their way.
        std::thread::sleep(Duration::from_millis(20));
        let said = String::from_utf8_lossy(&lock(&self.stderr)).split_whitespace().collect::<Vec<_>>().join(" ");
        if said.is_empty() { cause } else { format!("{cause}, saying: {said}") }
    }

    fn next_sequence(&self) -> i64 {
        self.last_sequence.fetch_add(1, Ordering::Relaxed) + 1
    }

    fn post(&self, sequence: i64, mut message: Value) {
        message["seq"] = sequence.into();
        lock(&self.outbox).as_ref().map(|outbox| outbox.send(message));
    }

    pub fn send(&self, command: &'static str, arguments: Value) -> Pending {
        let (sequence, (waiter, response)) = (self.next_sequence(), channel());
        lock(&self.waiting).as_mut().map(|waiting| waiting.insert(sequence, waiter));
        tracing::info!(parent: &self.span, command, sequence, "request");
        self.post(sequence, json!({ "type": "request", "command": command, "arguments": arguments }));
        Pending { command, sequence, response }
    }

    /// The body of the response. A refusal is `invalid_args`, with the adapter's words as its cause.
    pub fn receive(&self, pending: &Pending) -> Result<Value, Error> {
        self.receive_within(pending, self.patience)
    }

    fn receive_within(&self, pending: &Pending, patience: Duration) -> Result<Value, Error> {
        let Pending { command, sequence, response } = pending;
        match response.recv_timeout(patience) {
            Ok(response) => body_of(command, response),
            Err(RecvTimeoutError::Disconnected) => {
                let cause = self.with_stderr(format!("the debug adapter ended before it answered {command}"));
                Err(Error::new(ErrorCode::Unavailable, cause, START_AGAIN))
            }
            Err(RecvTimeoutError::Timeout) => {
                lock(&self.waiting).as_mut().map(|waiting| waiting.remove(sequence));
                let cause = format!("the debug adapter did not answer {command} within {} s", patience.as_secs_f32());
                Err(Error::new(ErrorCode::Timeout, cause, "call again; if it stays silent, call debug_disconnect"))
            }
        }
    }

    /// The outcome, if the response has come.
    pub fn poll(&self, pending: &Pending) -> Option<Result<Value, Error>> {
        pending.response.try_recv().ok().map(|response| body_of(pending.command, response))
    }

    pub fn request(&self, command: &'static str, arguments: Value) -> Result<Value, Error> {
        self.receive(&self.send(command, arguments))
    }

    /// One field of the response's body, or with an empty name all of it.
    pub fn ask<T: DeserializeOwned + Default>(
        &self,
        command: &'static str,
        arguments: Value,
        field: &str,
    ) -> Result<T, Error> {
        let body = self.request(command, arguments)?;
        let Some(wanted) = if field.is_empty() { Some(&body) } else { body.get(field) }.filter(|it| !it.is_null())
        else {
            return Ok(T::default());
        };
        T::deserialize(wanted).map_err(|error| {
            let cause = format!("the debug adapter's answer to {command} cannot be read: {error}");
            Error::new(ErrorCode::Unavailable, cause, "check that NETCOREDBG_PATH names netcoredbg")
        })
    }

    /// Fails every request that waits, and every later one.
    pub fn hang_up(&self) {
        lock(&self.waiting).take();
    }

    /// Asks it to leave, closes its input, which is what makes netcoredbg exit, and kills what remains.
    pub fn end(&self) {
        let launches = lock(&self.guard).is_some();
        self.receive_within(&self.send("disconnect", json!({ "terminateDebuggee": launches })), FAREWELL).ok();
        lock(&self.outbox).take();
        let (mut process, asked) = (lock(&self.process), Instant::now());
        while matches!(process.try_wait(), Ok(None)) && asked.elapsed() < FAREWELL {
            std::thread::sleep(Duration::from_millis(5));
        }
        process.kill().and_then(|()| process.wait()).ok();
        lock(&self.guard).take();
        self.hang_up();
    }
}

fn body_of(command: &str, mut response: Value) -> Result<Value, Error> {
    if response["success"] == true {
        return Ok(response["body"].take());
    }
    let said = response["message"].as_str().or(response["body"]["error"]["format"].as_str()).unwrap_or("no reason");
    let said = said.split_whitespace().collect::<Vec<_>>().join(" ");
    let cause = format!("the debugger refused {command}: {said:.600}");
    Err(Error::new(ErrorCode::InvalidArgs, cause, "check the arguments against debug_state"))
}

pub fn command(program: &Path, dotnet_root: Option<&Path>) -> Command {
    let mut command = Command::new(program);
    command.arg("--interpreter=vscode");
    // netcoredbg starts a program with the `dotnet` on its PATH.
    if let Some(root) = dotnet_root {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let folders = std::iter::once(root.to_owned()).chain(std::env::split_paths(&path));
        command.env("DOTNET_ROOT", root).envs(std::env::join_paths(folders).map(|path| ("PATH", path)));
    }
    command
}
