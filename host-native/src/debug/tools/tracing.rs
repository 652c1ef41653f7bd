//! `trace_start`, `trace_get` and `trace_stop`.

use sharpscope_core::{Error, ErrorCode};

use super::{CHANGED, Call, Lines, inspect, invalid};
use crate::debug::index::Entry;
use crate::debug::sites::{self, Owner};
use crate::debug::state::{Phase, State};
use crate::debug::text::counted;
use crate::debug::trace::{Plan, Trace};

const MOST_DEPTH: usize = 10;
const MOST_ENTRIES: usize = 500;
const NAMES_SHOWN: usize = 40;

/// Also whether the call graph was too large to follow.
fn resolve(call: &Call, methods: &[String], depth: usize) -> Result<(Vec<Entry>, bool), Error> {
    let (mut entries, mut is_cut) = (Vec::new(), false);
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
    Ok((entries, is_cut))
}

pub fn resolve_again(call: &Call) {
    let asked = call.shared.state().trace.plan.as_ref().map(|plan| (plan.methods.clone(), plan.depth));
    let Some(resolved) = asked.map(|(methods, depth)| resolve(call, &methods, depth)) else { return };
    let catch_blocks = call.index.catch_blocks().unwrap_or_default();
    let trace = &mut call.shared.state().trace;
    match (resolved, &mut trace.plan) {
        (Ok((entries, _)), Some(plan)) => (plan.entries, plan.catch_blocks) = (entries, catch_blocks),
        (resolved, _) => {
            resolved.err().inspect(|error| trace.note_gap(error.cause.lines().next().unwrap_or("")));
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

pub fn start(call: &Call) -> Lines {
    let methods = Vec::from_iter(call.arguments.filled_list("methods")?.into_iter().map(str::to_owned));
    let depth = call.arguments.count("depth").unwrap_or(0);
    if depth > MOST_DEPTH {
        return Err(invalid(format!("depth is {depth}"), format!("use a depth from 0 to {MOST_DEPTH}")));
    }
    let (entries, is_cut) = resolve(call, &methods, depth)?;
    let mut lines = vec![format!("tracing {} : {}", counted(entries.len(), "method"), names(entries.iter()))];
    lines.extend(is_cut.then(|| "... [the call graph is too large: some callees are not traced]".to_owned()));
    let flag = |name| call.arguments.flag(name).unwrap_or(true);
    let (captures_stack, captures_locals) = (flag("captureStack"), flag("captureLocals"));
    let catch_blocks = call.index.catch_blocks()?;
    let plan = Plan {
        methods,
        depth,
        entries,
        catch_blocks,
        captures_stack,
        captures_locals,
        includes_exceptions: flag("includeExceptions"),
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
    let unbound = (!unbound.is_empty()).then(|| format!("... [not bound, so not traced: {unbound}]"));
    let changed = names(plan.entries.iter().filter(|entry| state.run.is_older_than(&entry.path)));
    let changed = (!changed.is_empty()).then(|| format!("... [the file of {changed} {CHANGED}]"));
    let standing = match &state.phase {
        Phase::Running => None,
        Phase::Stopped(stop) => Some(format!("... [the program is stopped ({}); call debug_continue]", stop.reason)),
        _ => state.live().err().map(|error| format!("... [{}]", error.cause)),
    };
    unbound.into_iter().chain(changed).chain(standing).collect()
}

fn check_begun(state: &State) -> Result<(), Error> {
    let none = || Error::new(ErrorCode::NotReady, "no trace has been started", "call trace_start");
    state.trace.has_begun().then_some(()).ok_or_else(none)
}

pub fn get(call: &Call) -> Lines {
    let ((most_events, most_chars), mut state) = (inspect::page(call, "maxEvents"), call.shared.state());
    check_begun(&state)?;
    let mut lines = state.trace.read(most_events, most_chars);
    lines.extend(lines.is_empty().then(|| "(no new events)".to_owned()));
    Ok(lines.into_iter().chain(obstacles(&state)).collect())
}

pub fn stop(call: &Call) -> Lines {
    let _turn = call.shared.turn();
    check_begun(&call.shared.state())?;
    call.shared.state().trace.plan = None;
    sites::arm(call.shared)?;
    let trace = &call.shared.state().trace;
    Ok(vec![format!("trace : stopped after {}; {} unread", counted(trace.captured, "event"), trace.unread())])
}
