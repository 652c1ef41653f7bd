//! `debug_continue`, `debug_pause`, `debug_step` and `breakpoint_wait`.

use std::time::{Duration, Instant};

use serde_json::json;
use sharpscope_core::{Error, ErrorCode};

use super::{Call, Lines, breakpoints, threads};
use crate::debug::adapter::Adapter;
use crate::debug::state::{Phase, Stop};
use crate::debug::text::one_line;
use crate::debug::{frames, sites, variables};

const PAUSE_WAIT: Duration = Duration::from_secs(10);
/// `terminated` may come before `exited`, which has the code.
const CODE_WAIT: Duration = Duration::from_millis(300);
const LOCALS_SHOWN: usize = 20;
const OUTPUT_SHOWN: usize = 8;

/// Sends a request that lets the program run. Its next stop may be heard before the response.
fn set_going(call: &Call, command: &'static str, is_step: bool) -> Result<(), Error> {
    let _turn = call.shared.turn();
    let (adapter, stop) = call.shared.state().stopped()?;
    let thread = call.named_thread(&adapter)?.unwrap_or(stop.thread);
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
        is_step.then(|| state.trace.note_gap("calls during a step"));
    });
    sent.map(drop)
}

pub fn resume(call: &Call) -> Lines {
    set_going(call, "continue", false)?;
    Ok(vec!["state : running".to_owned(), "next : breakpoint_wait".to_owned()])
}

pub fn step(call: &Call) -> Lines {
    let command = match call.arguments.choice("kind", &["in", "over", "out"])? {
        Some("in") => "stepIn",
        Some("out") => "stepOut",
        _ => "next",
    };
    set_going(call, command, true)?;
    let report = report_next_stop(call, call.seconds("waitTimeoutSeconds", 10));
    // A step out of a request may never end, and tracing must not wait for it.
    let _turn = call.shared.turn();
    if call.shared.change(|state| std::mem::take(&mut state.run.is_stepping)) {
        sites::arm(call.shared)?;
    }
    report
}

/// Returns once the program has stopped or exited.
pub fn halt(call: &Call) -> Result<(), Error> {
    let turn = call.shared.turn();
    let adapter = call.shared.state().live()?;
    if !call.shared.state().is_running() {
        return Ok(());
    }
    // netcoredbg refuses any id but a real thread's.
    let thread = match call.named_thread(&adapter)? {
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

pub fn pause(call: &Call) -> Lines {
    halt(call)?;
    report_next_stop(call, Duration::ZERO)
}

pub fn wait(call: &Call) -> Lines {
    report_next_stop(call, call.seconds("timeoutSeconds", 30))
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
    let (phase, adapter, code) = (state.phase.clone(), state.live(), state.run.exit_code);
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
    lines.extend((!output.is_empty()).then(|| "output :".to_owned()));
    lines.extend(output.iter().map(|line| format!("  {line}")));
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
    let exception = stop.exception.iter();
    lines.extend(
        exception
            .map(|it| format!("exception : {} [{}]", one_line(&it.summary(), 600), exception_stage(&it.break_mode))),
    );
    if let Some(frame) = frames::focus(&stop.stack) {
        lines.push(frame.describe(call.index, false));
        lines.extend(call.source(frame));
        let locals =
            frame.path().map(|_| variables::local_lines(adapter, frame.id, LOCALS_SHOWN, "  ")).unwrap_or_default();
        lines.extend((!locals.is_empty()).then(|| "locals :".to_owned()).into_iter().chain(locals));
    }
    lines
}
