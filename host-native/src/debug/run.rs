//! The beginning and the end of one run under the adapter.

use std::path::Path;
use std::process::{ChildStdout, Command};
use std::sync::Arc;
use std::sync::mpsc::channel;
use std::time::{Duration, SystemTime};

use serde::Deserialize;
use serde_json::{Value, json};
use sharpscope_core::{Error, ErrorCode};

use super::adapter::Adapter;
use super::protocol::{Binding, Stopped};
use super::state::{Phase, Run, Shared, State};
use super::symbols::Symbols;
use super::{sites, stops};
use crate::engine::Limit;

/// For one request. Evaluation has a shorter limit in netcoredbg itself.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Start {
    /// `launch` or `attach`.
    pub request: &'static str,
    pub arguments: Value,
    pub origin: String,
    pub built: Option<SystemTime>,
}

/// The caller has the turn. On failure nothing is left running.
pub fn begin(shared: &Arc<Shared>, command: Command, start: Start, limit: &Limit) -> Result<(), Error> {
    let cannot_start = |program: &std::ffi::OsStr, error| {
        let cause = format!("cannot start {}: {error}", program.display());
        Error::new(ErrorCode::Unavailable, cause, "check that NETCOREDBG_PATH names netcoredbg")
    };
    let (program, is_attached) = (command.get_program().to_owned(), start.request == "attach");
    let patience = limit.timeout.map_or(PATIENCE, |timeout| PATIENCE.min(timeout / 2));
    let (adapter, stdout) = Adapter::start(command, !is_attached, patience).map_err(|it| cannot_start(&program, it))?;
    let adapter = Arc::new(adapter);
    shared.change(|state| {
        let process = start.arguments["processId"].as_i64();
        state.run = Run {
            adapter: Some(adapter.clone()),
            origin: start.origin.clone(),
            is_attached,
            built: start.built,
            process,
            symbols: start.arguments["program"].as_str().map(Symbols::beside).unwrap_or_default(),
            ..Run::default()
        };
        state.phase = Phase::Running;
        state.breakpoints.begin_run();
    });
    let listening = listen(shared, &adapter, stdout).map_err(|error| cannot_start(&program, error));
    listening.and_then(|()| configure(shared, &adapter, start, patience, limit)).inspect_err(|_| end(shared))
}

/// Adapters differ in whether they answer `launch` before or after they are configured.
fn configure(shared: &Shared, adapter: &Adapter, start: Start, patience: Duration, limit: &Limit) -> Result<(), Error> {
    let client = json!({
        "clientID": "sharpscope", "adapterID": "coreclr", "pathFormat": "path",
        "linesStartAt1": true, "columnsStartAt1": true, "supportsVariableType": true, "supportsVariablePaging": true,
    });
    adapter.request("initialize", client)?;
    let (pending, mut answer) = (adapter.send(start.request, start.arguments), None);
    let is_in_time = shared.wait(patience, limit, |state| {
        answer = answer.take().or_else(|| adapter.poll(&pending));
        state.run.is_initialized || !state.is_live() || matches!(answer, Some(Err(_)))
    });
    let refused = |mut error: Error| {
        if error.code == ErrorCode::InvalidArgs {
            let next = "name a .NET program or process of this user, for a runtime that is installed; process_read_output may say more";
            error.next = next.to_owned();
        }
        error
    };
    let answer = answer.transpose().map_err(refused)?;
    if !is_in_time {
        let cause = format!("the debug adapter did not get ready to {}", start.request);
        return Err(Error::new(ErrorCode::Timeout, cause, "call again, or raise --timeout"));
    }
    sites::arm(shared)?;
    adapter.request("configurationDone", json!({})).map_err(refused)?;
    answer.map_or_else(|| adapter.receive(&pending), Ok).map(drop).map_err(refused)
}

/// What the reader leaves to the thread that may make requests.
enum Chore {
    Stop(Stopped),
    /// An attached program's assemblies, and plug-ins, are known only once they are loaded.
    Module(String),
}

fn work_off(shared: &Shared, adapter: &Arc<Adapter>, chore: Chore) {
    match chore {
        Chore::Stop(event) => stops::handle(shared, adapter, event),
        Chore::Module(path) => {
            let _turn = shared.turn();
            let mut state = shared.state();
            if state.is_driven_by(adapter) {
                state.run.symbols.add(Path::new(&path));
                drop(state);
                // The list of breakpoints shows what could not be bound.
                sites::arm(shared).ok();
            }
        }
    }
}

/// One thread reads. Handling a stop takes requests of its own, so that is another's work.
fn listen(shared: &Arc<Shared>, adapter: &Arc<Adapter>, stdout: ChildStdout) -> std::io::Result<()> {
    let (sender, chores) = channel();
    let (handler, its_adapter) = (shared.clone(), adapter.clone());
    std::thread::Builder::new()
        .spawn(move || chores.into_iter().for_each(|it| work_off(&handler, &its_adapter, it)))?;
    let (watcher, its_adapter) = (shared.clone(), adapter.clone());
    std::thread::Builder::new().spawn(move || lose(&watcher, &its_adapter, its_adapter.outlive()))?;
    let (shared, adapter) = (shared.clone(), adapter.clone());
    let read = move || {
        let cause = adapter.listen(stdout, |event, body| match event {
            "stopped" => _ = sender.send(Chore::Stop(Stopped::deserialize(body).unwrap_or_default())),
            "module" if body["module"]["symbolStatus"] == "Symbols loaded." => {
                _ = sender.send(Chore::Module(body["module"]["path"].as_str().unwrap_or("").to_owned()))
            }
            _ => shared.change(|state| {
                if state.is_driven_by(&adapter) {
                    hear(state, event, body);
                }
            }),
        });
        lose(&shared, &adapter, cause);
    };
    std::thread::Builder::new().spawn(read).map(drop)
}

fn lose(shared: &Shared, adapter: &Arc<Adapter>, cause: String) {
    shared.change(|state| {
        if state.is_driven_by(adapter) && state.is_live() {
            state.phase = Phase::Lost(cause);
        }
    });
    adapter.hang_up();
    adapter.end();
}

/// `continued` is ignored: only we continue, and it may come after the next stop.
fn hear(state: &mut State, event: &str, body: Value) {
    match event {
        "initialized" => state.run.is_initialized = true,
        "process" => state.run.process = body["systemProcessId"].as_i64().or(state.run.process),
        "breakpoint" => state.run.sites.hear(Binding::deserialize(&body["breakpoint"]).unwrap_or_default()),
        "output" if body["category"] != "telemetry" => {
            state.run.output.push(body["category"].as_str().unwrap_or("console"), body["output"].as_str().unwrap_or(""))
        }
        "exited" => (state.phase, state.run.exit_code) = (Phase::Exited, body["exitCode"].as_i64()),
        "terminated" => state.phase = Phase::Exited,
        _ => {}
    }
}

/// Ends a program that was launched, and leaves one that was attached running. Its output stays to be read.
pub fn end(shared: &Shared) {
    let adapter = shared.change(|state| {
        (state.phase, state.run.sites) = Default::default();
        state.run.adapter.take()
    });
    adapter.inspect(|adapter| adapter.end());
}
