//! `stack_explore`, `exception_autopsy` and `hang_analyze`, each of which saves many calls.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use sharpscope_core::{Error, ErrorCode};

use super::{Call, Lines, ThreadId, control, most, named_thread, threads};
use crate::debug::protocol::{Exception, ExceptionDetails, Frame};
use crate::debug::text::{counted, one_line};
use crate::debug::{frames, variables, waits};

const MESSAGE_CHARS: usize = 1000;
const MOST_INNER: usize = 10;
const LOCALS_SHOWN: usize = 20;

fn cut(shown: usize, all: usize) -> Option<String> {
    if shown < all { Some(format!("... [truncated: showing {shown} of {all} frames]")) } else { None }
}

/// The call chain as a tree, outermost first, with each frame's locals.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Explore {
    thread_id: Option<ThreadId>,
    /// Default 10.
    max_frames: Option<usize>,
    /// Default 10.
    max_locals_per_frame: Option<usize>,
}

pub fn explore(call: &Call, arguments: Explore) -> Lines {
    let _turn = call.shared.turn();
    let (adapter, stop) = call.shared.state().stopped()?;
    let thread = named_thread(&adapter, arguments.thread_id)?.unwrap_or(stop.thread);
    let stack = call.stack_of(&adapter, &stop, thread)?;
    let all = frames::shown(&stack);
    let most_frames = most(arguments.max_frames, 10);
    let mut lines = vec![format!("thread : {thread}")];
    for (depth, frame) in all.iter().take(most_frames).rev().enumerate() {
        let tabs = "\t".repeat(depth);
        lines.push(format!("{tabs}{}{}", if depth > 0 { "-" } else { "" }, frame.describe(call.index, false)));
        if frame.path().is_some() {
            lines.extend(variables::local_lines(
                &adapter,
                frame.id,
                most(arguments.max_locals_per_frame, 10),
                &format!("{tabs}  "),
            ));
        }
    }
    Ok(lines.into_iter().chain(cut(most_frames, all.len())).chain(frames::hidden_note(&stack)).collect())
}

/// Each with the innermost place in source that it passed, else where it was thrown.
fn inner_lines(call: &Call, details: &ExceptionDetails, depth: usize, lines: &mut Vec<String>) {
    for inner in &details.inner_exception {
        if lines.len() > 2 * MOST_INNER {
            return lines.push("... [truncated: more inner exceptions]".to_owned());
        }
        let indent = "  ".repeat(depth);
        let text = |text: &Option<String>| one_line(text.as_deref().unwrap_or("?"), MESSAGE_CHARS);
        lines.push(format!("{indent}inner : {}: {}", text(&inner.full_type_name), text(&inner.message)));
        let in_source = inner.stack_trace.lines().find_map(|line| {
            let (method, (path, line)) =
                line.split_once(") in ").and_then(|(method, place)| Some((method, place.rsplit_once(":line ")?)))?;
            Some(format!(
                "{}) at {}",
                method.trim().trim_start_matches("at "),
                call.index.place(path, line.trim().parse().ok()?)
            ))
        });
        let first = || inner.stack_trace.lines().next().map(|line| line.trim().trim_start_matches("at ").to_owned());
        lines.extend(
            in_source.or_else(first).map(|place| format!("{indent}  from {}", one_line(&place, MESSAGE_CHARS))),
        );
        inner_lines(call, inner, depth + 1, lines);
    }
}

/// At a stop for an exception: its type, inner exceptions, frames, and the locals and source at the throw.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Autopsy {
    thread_id: Option<ThreadId>,
    /// Default 10.
    frame_count: Option<usize>,
}

pub fn autopsy(call: &Call, arguments: Autopsy) -> Lines {
    let _turn = call.shared.turn();
    let (adapter, stop) = call.shared.state().stopped()?;
    let thread = named_thread(&adapter, arguments.thread_id)?.unwrap_or(stop.thread);
    let of_other = || adapter.ask::<Exception>("exceptionInfo", json!({ "threadId": thread }), "").ok();
    let exception = if thread == stop.thread { stop.exception.clone() } else { of_other() }.ok_or_else(|| {
        let next = "call breakpoint_set_exception with all, then debug_continue and breakpoint_wait";
        Error::new(ErrorCode::NotReady, format!("thread {thread} has not stopped for an exception"), next)
    })?;
    let mut lines = vec![
        format!("exception : {}", one_line(&exception.summary(), MESSAGE_CHARS)),
        format!("stage : {}", control::exception_stage(&exception.break_mode)),
    ];
    inner_lines(call, &exception.details, 0, &mut lines);
    let stack = call.stack_of(&adapter, &stop, thread)?;
    let all = frames::shown(&stack);
    let most_frames = most(arguments.frame_count, 10);
    lines.push(format!("thread : {thread}"));
    lines.extend(
        all.iter().take(most_frames).map(|frame| frame.describe(call.index, false)).chain(cut(most_frames, all.len())),
    );
    if let Some(frame) = frames::focus(&stack).filter(|frame| frame.path().is_some()) {
        lines.push("source :".to_owned());
        lines.extend(call.source(frame));
        lines.push("locals :".to_owned());
        lines.extend(variables::local_lines(&adapter, frame.id, LOCALS_SHOWN, "  "));
    }
    Ok(lines)
}

/// Older runtimes enter a monitor in native code, which leaves no frame.
fn wait_of(call: &Call, stack: &[Frame]) -> &'static str {
    let line = |top: &Frame| call.index.lines(top.path()?).into_iter().nth(top.line as usize - 1);
    let is_at_lock = stack.first().and_then(line).is_some_and(|line| line.replace(' ', "").trim().starts_with("lock("));
    if is_at_lock { waits::LOCK } else { waits::classify(stack) }
}

/// Pauses, and classes each thread by what it waits on: monitor, wait handle, semaphore, task, join, sleep or await.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Hang {
    /// Default 5.
    top_frames_per_thread: Option<usize>,
}

pub fn hang(call: &Call, arguments: Hang) -> Lines {
    control::halt(call, None)?;
    let _turn = call.shared.turn();
    let (adapter, stop) = call.shared.state().stopped()?;
    let mut at_locks = Vec::new();
    let mut in_own_code = Vec::new();
    let mut others = BTreeMap::<&str, Vec<String>>::new();
    for thread in threads(&adapter)? {
        let name = format!("{} ({})", thread.id, one_line(&thread.name, 100));
        let stack = match call.stack_of(&adapter, &stop, thread.id) {
            // netcoredbg cannot walk some of the runtime's own threads.
            Err(error) if error.code == ErrorCode::InvalidArgs => Vec::new(),
            stack => stack?,
        };
        let wait = wait_of(call, &stack);
        let shown = frames::shown(&stack);
        if wait != waits::LOCK && shown.iter().all(|frame| frame.path().is_none()) {
            others.entry(wait).or_default().push(name);
            continue;
        }
        let top = shown
            .iter()
            .take(most(arguments.top_frames_per_thread, 5))
            .map(|it| format!("\n  {}", it.describe(call.index, false)));
        let list = if wait == waits::LOCK { &mut at_locks } else { &mut in_own_code };
        list.push(format!("thread {name} waits on : {wait}{}", String::from_iter(top)));
    }
    let verdict = match at_locks.len() {
        0 => "no thread waits to enter a lock; an await that never completes holds no thread, and is not shown"
            .to_owned(),
        1 => "1 thread waits to enter a lock; look for its holder among the others".to_owned(),
        count => {
            format!("{count} threads wait to enter a lock; if they still do after debug_continue, it is a deadlock")
        }
    };
    let heading = ["state : stopped; debug_continue lets it run".to_owned(), format!("verdict : {verdict}")];
    let others = others.iter().map(|(wait, names)| {
        format!("{} outside your code on {wait} : {}", counted(names.len(), "thread"), names.join(", "))
    });
    Ok(heading.into_iter().chain(at_locks).chain(in_own_code).chain(others).collect())
}
