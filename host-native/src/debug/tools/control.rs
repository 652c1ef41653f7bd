//! `debug_continue`, `debug_pause`, `debug_step` and `breakpoint_wait`.

use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use sharpscope_core::host_tools::one_of;
use sharpscope_core::{Error, ErrorCode};

use super::{Call, Lines, ThreadId, breakpoints, named_thread, threads};
use crate::debug::adapter::Adapter;
use crate::debug::state::{Phase, Stop};
use crate::debug::text::one_line;
use crate::debug::{frames, sites, variables};

const CONTINUE: &str = "continue";
/// With the adapter's command for each.
const STEPS: [(&str, &str); 3] = [("in", "stepIn"), ("over", "next"), ("out", "stepOut")];
const PAUSE_WAIT: Duration = Duration::from_secs(10);
/// `terminated` may come before `exited`, which has the code.
const CODE_WAIT: Duration = Duration::from_millis(300);
const LOCALS_SHOWN: usize = 20;
const OUTPUT_SHOWN: usize = 8;

/// Sends a request that lets the program run. Its next stop may be heard before the response.
fn set_going(call: &Call, command: &'static str, thread: Option<ThreadId>) -> Result<(), Error> {
    let is_step = command != CONTINUE;
    let _turn = call.shared.turn();
    let (adapter, stop) = call.shared.state().stopped()?;
    let thread = named_thread(&adapter, thread)?.unwrap_or(stop.thread);
    call.shared.change(|state| state.run.is_stepping = is_step);
    let sent = sites::arm(call.shared).and_then(|()| adapter.request(command, json!({ "threadId": thread })));
    if sent.as_ref().is_err_and(|error| error.code == ErrorCode::InvalidArgs) {
        call.shared.change(|state| state.run.is_stepping = false);
        return sites::arm(call.shared).and(sent.map(drop));
    }
    call.shared.change(|state| {
        if state.is_live() {
            state.phase = Phase::Running;
        }
        if is_step {
            state.trace.note_gap("calls during a step");
        }
    });
    sent.map(drop)
}

/// Lets all threads run, and returns at once. Then call breakpoint_wait.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Resume {
    thread_id: Option<ThreadId>,
}

pub fn resume(call: &Call, arguments: Resume) -> Lines {
    set_going(call, CONTINUE, arguments.thread_id)?;
    Ok(vec!["state : running".to_owned(), "next : breakpoint_wait".to_owned()])
}

/// Takes one step, and shows where it ended, with the locals.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    /// in, over or out.
    kind: String,
    thread_id: Option<ThreadId>,
    /// Default 10.
    wait_timeout_seconds: Option<u64>,
}

pub fn step(call: &Call, arguments: Step) -> Lines {
    set_going(call, one_of("kind", &arguments.kind, &STEPS)?, arguments.thread_id)?;
    let report = report_next_stop(call, Duration::from_secs(arguments.wait_timeout_seconds.unwrap_or(10)));
    // A step out of a request may never end, and tracing must not wait for it.
    let _turn = call.shared.turn();
    if call.shared.change(|state| std::mem::take(&mut state.run.is_stepping)) {
        sites::arm(call.shared)?;
    }
    report
}

/// Returns once the program has stopped or exited.
pub(super) fn halt(call: &Call, thread: Option<ThreadId>) -> Result<(), Error> {
    let turn = call.shared.turn();
    let adapter = call.shared.state().live()?;
    if !call.shared.state().is_running() {
        return Ok(());
    }
    // netcoredbg refuses any id but a real thread's.
    let thread = match named_thread(&adapter, thread)? {
        Some(id) => Some(id),
        None => threads(&adapter)?.first().map(|thread| thread.id),
    };
    let too_early = || Error::new(ErrorCode::NotReady, "the program has no thread yet", "call again in a moment");
    let arguments = json!({ "threadId": thread.ok_or_else(too_early)? });
    call.shared.change(|state| state.run.wants_pause = true);
    // It may refuse because the program has just stopped by itself.
    let asked = adapter.request("pause", arguments);
    drop(turn);
    if call.shared.wait(PAUSE_WAIT, call.limit, |state| !state.is_running()) {
        return Ok(());
    }
    call.shared.change(|state| state.run.wants_pause = false);
    asked.and(Err(Error::new(ErrorCode::Timeout, "the program did not pause", "call again, or debug_disconnect")))
}

/// Stops all threads, and shows one.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pause {
    /// Default: the first.
    thread_id: Option<ThreadId>,
}

pub fn pause(call: &Call, arguments: Pause) -> Lines {
    halt(call, arguments.thread_id)?;
    report_next_stop(call, Duration::ZERO)
}

/// Waits until the program stops or exits. Shows the reason, top frame, source, locals and recent output.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Wait {
    /// Default 30.
    timeout_seconds: Option<u64>,
}

pub fn wait(call: &Call, arguments: Wait) -> Lines {
    report_next_stop(call, Duration::from_secs(arguments.timeout_seconds.unwrap_or(30)))
}

pub fn exited(code: Option<i64>) -> String {
    code.map_or("exited".to_owned(), |code| format!("exited with code {code}"))
}

pub fn report_next_stop(call: &Call, most: Duration) -> Lines {
    let started = Instant::now();
    call.shared.wait(most, call.limit, |state| !state.is_running());
    call.shared
        .wait(CODE_WAIT, call.limit, |state| !matches!(state.phase, Phase::Exited) || state.run.exit_code.is_some());
    let _turn = call.shared.turn();
    let mut state = call.shared.state();
    let phase = state.phase.clone();
    let adapter = state.live();
    let code = state.run.exit_code;
    let output = state.run.output.recent(OUTPUT_SHOWN);
    drop(state);
    let mut lines = match phase {
        Phase::Exited => {
            std::iter::once(format!("state : {}", exited(code))).chain(breakpoints::unbound(call)).collect()
        }
        Phase::Stopped(stop) => describe_stop(call, &*adapter?, &stop),
        _ => {
            adapter?;
            let heading =
                format!("state : running; it has not stopped in {} s", started.elapsed().as_secs_f32().round());
            std::iter::once(heading).chain(breakpoints::unbound(call)).collect()
        }
    };
    if !output.is_empty() {
        lines.push("output :".to_owned());
        lines.extend(output.iter().map(|line| format!("  {line}")));
    }
    Ok(lines)
}

/// Such as `thrown`, and what continuing leads to.
pub fn exception_stage(mode: &str) -> &'static str {
    match mode {
        "always" => "thrown; it may still be caught",
        "userUnhandled" => "not handled by your code",
        _ => "unhandled; continuing ends the program",
    }
}

fn describe_stop(call: &Call, adapter: &Adapter, stop: &Stop) -> Vec<String> {
    let mut lines = vec![format!("state : stopped ({}, thread {})", stop.reason, stop.thread)];
    lines.extend(stop.notes.iter().map(|note| format!("note : {note}")));
    if let Some(exception) = &stop.exception {
        let summary = one_line(&exception.summary(), 600);
        lines.push(format!("exception : {summary} [{}]", exception_stage(&exception.break_mode)));
    }
    if let Some(frame) = frames::focus(&stop.stack) {
        lines.push(frame.describe(call.index, false));
        lines.extend(call.source(frame));
        let locals =
            frame.path().map(|_| variables::local_lines(adapter, frame.id, LOCALS_SHOWN, "  ")).unwrap_or_default();
        if !locals.is_empty() {
            lines.push("locals :".to_owned());
            lines.extend(locals);
        }
    }
    lines
}
