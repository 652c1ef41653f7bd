//! `trace_start`, `trace_get` and `trace_stop`.

use schemars::JsonSchema;
use serde::Deserialize;
use sharpscope_core::host_tools::filled_list;
use sharpscope_core::{Error, ErrorCode};

use super::{CHANGED, Call, Lines, invalid};
use crate::debug::index::{Entry, Found};
use crate::debug::sites::{self, Owner};
use crate::debug::state::{Phase, State};
use crate::debug::text::counted;
use crate::debug::trace::{Plan, Trace};

const MOST_DEPTH: usize = 10;
const MOST_ENTRIES: usize = 500;
const NAMES_SHOWN: usize = 40;

fn resolve(call: &Call, methods: &[String], depth: usize) -> Result<Found, Error> {
    let mut entries = Vec::new();
    let mut is_cut = false;
    for method in methods {
        let found = call.index.entries(method, depth)?;
        is_cut |= found.is_cut;
        let fresh = Vec::from_iter(found.entries.into_iter().filter(|entry| !entries.contains(entry)));
        entries.extend(fresh);
    }
    if entries.len() > MOST_ENTRIES {
        let cause = format!("that is {} methods, and a trace takes {MOST_ENTRIES}", entries.len());
        return Err(Error::new(ErrorCode::TooLarge, cause, "name fewer, or lower depth"));
    }
    Ok(Found { entries, is_cut, ..Found::default() })
}

pub fn resolve_again(call: &Call) {
    let asked = call.shared.state().trace.plan.as_ref().map(|plan| (plan.methods.clone(), plan.depth));
    let Some(resolved) = asked.map(|(methods, depth)| resolve(call, &methods, depth)) else { return };
    let catch_blocks = call.index.catch_blocks().unwrap_or_default();
    let trace = &mut call.shared.state().trace;
    match (resolved, &mut trace.plan) {
        (Ok(found), Some(plan)) => {
            plan.entries = found.entries;
            plan.catch_blocks = catch_blocks;
        }
        (resolved, _) => {
            if let Err(error) = resolved {
                trace.note_gap(error.cause.lines().next().unwrap_or(""));
            }
            trace.plan = None;
        }
    }
}

fn names<'a>(entries: impl Iterator<Item = &'a Entry>) -> String {
    let mut names = Vec::from_iter(entries.map(|entry| entry.name.as_str()));
    names.dedup();
    let more = if names.len() > NAMES_SHOWN { ", ..." } else { "" };
    format!("{}{more}", names[..names.len().min(NAMES_SHOWN)].join(", "))
}

/// Records each call of some methods with its arguments, and lets the program run on. Read it with trace_get.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct StartTrace {
    /// Symbol selectors. A type means all its methods.
    methods: Vec<String>,
    /// Also trace their callees, this many calls down. Default 0.
    #[serde(default)]
    depth: usize,
    /// Indent each call under its traced callers. Default true.
    capture_stack: Option<bool>,
    /// Show arguments. Default true.
    capture_locals: Option<bool>,
    /// Record each throw. Default true.
    include_exceptions: Option<bool>,
}

pub fn start(call: &Call, arguments: StartTrace) -> Lines {
    let methods = Vec::from_iter(filled_list("methods", &arguments.methods)?.into_iter().map(str::to_owned));
    let depth = arguments.depth;
    if depth > MOST_DEPTH {
        return Err(invalid(format!("depth is {depth}"), format!("use a depth from 0 to {MOST_DEPTH}")));
    }
    let Found { entries, is_cut, .. } = resolve(call, &methods, depth)?;
    let mut lines = vec![format!("tracing {} : {}", counted(entries.len(), "method"), names(entries.iter()))];
    if is_cut {
        lines.push("... [the call graph is too large: some callees are not traced]".to_owned());
    }
    let plan = Plan {
        methods,
        depth,
        entries,
        catch_blocks: call.index.catch_blocks()?,
        captures_stack: arguments.capture_stack.unwrap_or(true),
        captures_locals: arguments.capture_locals.unwrap_or(true),
        includes_exceptions: arguments.include_exceptions.unwrap_or(true),
    };
    let _turn = call.shared.turn();
    if call.shared.state().trace.plan.is_some() {
        return Err(Error::new(ErrorCode::Conflict, "a trace is running already", "call trace_stop first"));
    }
    call.shared.state().trace = Trace::new(plan);
    sites::arm(call.shared).inspect_err(|_| call.shared.state().trace.plan = None)?;
    lines.push(match call.shared.state().phase {
        Phase::Running => "next : make the program call them, then trace_get".to_owned(),
        Phase::Stopped(_) => "next : debug_continue, then trace_get".to_owned(),
        _ => "next : debug_launch or debug_attach, then trace_get".to_owned(),
    });
    Ok(lines)
}

/// Why events may be missing.
fn obstacles(state: &State) -> Vec<String> {
    let Some(plan) = &state.trace.plan else { return Vec::new() };
    let is_unbound =
        |(at, _): &(usize, &Entry)| state.run.sites.bindings(Owner::Trace(*at)).iter().any(|it| !it.verified);
    let unbound = names(plan.entries.iter().enumerate().filter(is_unbound).map(|(_, entry)| entry));
    let changed = names(plan.entries.iter().filter(|entry| state.run.is_older_than(&entry.path)));
    let mut notes = Vec::new();
    if !unbound.is_empty() {
        notes.push(format!("... [not bound, so not traced: {unbound}]"));
    }
    if !changed.is_empty() {
        notes.push(format!("... [the file of {changed} {CHANGED}]"));
    }
    match &state.phase {
        Phase::Running => {}
        Phase::Stopped(stop) => {
            notes.push(format!("... [the program is stopped ({}); call debug_continue]", stop.reason))
        }
        _ => notes.extend(state.live().err().map(|error| format!("... [{}]", error.cause))),
    }
    notes
}

fn check_begun(state: &State) -> Result<(), Error> {
    if !state.trace.has_begun() {
        return Err(Error::new(ErrorCode::NotReady, "no trace has been started", "call trace_start"));
    }
    Ok(())
}

/// The trace's events since the last read: → is a call, ⚠ an exception, and each -- a traced caller.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetTrace {
    /// Default: a page; 0 for all.
    max_events: Option<usize>,
}

pub fn get(call: &Call, arguments: GetTrace) -> Lines {
    let page = call.page_size(arguments.max_events);
    let mut state = call.shared.state();
    check_begun(&state)?;
    let mut lines = state.trace.read(page.entries, page.chars);
    if lines.is_empty() {
        lines.push("(no new events)".to_owned());
    }
    Ok(lines.into_iter().chain(obstacles(&state)).collect())
}

/// Stops tracing. Unread events and your breakpoints stay.
#[derive(Deserialize, JsonSchema)]
pub struct StopTrace {}

pub fn stop(call: &Call, _: StopTrace) -> Lines {
    let _turn = call.shared.turn();
    check_begun(&call.shared.state())?;
    call.shared.state().trace.plan = None;
    sites::arm(call.shared)?;
    let trace = &call.shared.state().trace;
    Ok(vec![format!("trace : stopped after {}; {} unread", counted(trace.captured, "event"), trace.unread())])
}
