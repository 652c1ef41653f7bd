//! The tools that set, list and remove breakpoints.

use std::time::Duration;

use serde_json::json;
use sharpscope_core::{Error, ErrorCode};

use super::{CHANGED, Call, Lines, invalid};
use crate::debug::breakpoints::{ALL_EXCEPTIONS, Breakpoint, Target};
use crate::debug::hit_condition::HitCondition;
use crate::debug::sites::{self, Owner};
use crate::debug::state::{Phase, State};
use crate::debug::text::{counted, one_line};

const PLACES_SHOWN: usize = 8;
/// For the event that confirms a breakpoint in code that is loaded.
const CONFIRMATION: Duration = Duration::from_millis(100);

fn is_bound(state: &State, id: u32) -> bool {
    state.run.sites.bindings(Owner::User(id)).iter().any(|binding| binding.verified)
}

/// Whether the adapter has it, but no code for it.
fn is_never_bound(state: &State, id: u32) -> bool {
    !is_bound(state, id) && !state.run.sites.bindings(Owner::User(id)).is_empty()
}

fn status(state: &State, id: u32, breakpoint: &Breakpoint) -> String {
    let bindings = state.run.sites.bindings(Owner::User(id));
    let bound = bindings.iter().filter(|binding| binding.verified).count();
    let moved_to = match (&breakpoint.target, &bindings[..]) {
        (Target::Line { line, .. }, [binding]) => Some(binding.line).filter(|bound| bound != line && *bound > 0),
        _ => None,
    };
    match moved_to {
        _ if matches!(state.phase, Phase::Exited) && is_never_bound(state, id) => {
            "never bound: its code was not loaded, has no symbols, is optimized, or was built from other source"
                .to_owned()
        }
        _ if !state.is_live() => "waits for a program".to_owned(),
        _ if bound == 0 => {
            "not bound: its code is not loaded yet, has no symbols, or was built from other source".to_owned()
        }
        _ if bound < bindings.len() => format!("{bound} of {} bound", bindings.len()),
        Some(line) => format!("bound at L{line}"),
        None => "bound".to_owned(),
    }
}

fn describe(call: &Call, state: &State, id: u32, breakpoint: &Breakpoint) -> String {
    let lines = breakpoint.lines();
    let places = lines.iter().take(PLACES_SHOWN).map(|(path, line)| call.index.place(path, *line));
    let more = (lines.len() > PLACES_SHOWN).then(|| format!("{} more", lines.len() - PLACES_SHOWN));
    let places = Vec::from_iter(places.chain(more)).join(", ");
    let mut parts = vec![match &breakpoint.target {
        Target::Line { .. } => places,
        Target::Function { name, .. } if lines.is_empty() => {
            format!("{name}, by name, since the workspace has no source for it")
        }
        Target::Function { name, .. } => format!("{name} at {places}"),
        Target::Data { name, .. } => format!("data {name}"),
    }];
    parts.extend(breakpoint.condition.iter().map(|condition| format!("if {condition}")));
    parts.extend(breakpoint.hit_condition.iter().map(|condition| format!("on hit {}", condition.text)));
    parts.extend(breakpoint.log_message.iter().map(|message| format!("logs \"{message}\"")));
    let hits = (breakpoint.hits > 0).then(|| format!(", {}", counted(breakpoint.hits as usize, "hit")));
    let is_changed = state.is_live() && lines.iter().any(|(path, _)| state.run.is_older_than(path));
    let changed = if is_changed { format!("; its file {CHANGED}") } else { String::new() };
    format!(
        "breakpoint {id} : {} [{}{}{changed}]",
        one_line(&parts.join(" "), 1000),
        status(state, id, breakpoint),
        hits.unwrap_or_default()
    )
}

/// Why a wait may be in vain.
pub fn unbound(call: &Call) -> Vec<String> {
    let state = call.shared.state();
    let unbound = state.breakpoints.by_id.iter().filter(|(id, _)| is_never_bound(&state, **id));
    unbound.map(|(&id, breakpoint)| describe(call, &state, id, breakpoint)).collect()
}

fn add(call: &Call, target: Target) -> Lines {
    let given = |name| call.arguments.given(name).map(str::to_owned);
    let hit_condition = call.arguments.given("hitCondition").map(HitCondition::parse).transpose()?;
    let breakpoint =
        Breakpoint { target, condition: given("condition"), hit_condition, log_message: given("logMessage"), hits: 0 };
    let turn = call.shared.turn();
    let before = call.shared.state().breakpoints.by_id.clone();
    let id = call.shared.change(|state| state.breakpoints.add(breakpoint.clone()));
    sites::arm(call.shared).inspect_err(|_| call.shared.state().breakpoints.by_id = before)?;
    drop(turn);
    call.shared.wait(CONFIRMATION, call.limit, |state| !state.is_live() || is_bound(state, id));
    Ok(vec![describe(call, &call.shared.state(), id, &breakpoint)])
}

pub fn set_line(call: &Call) -> Lines {
    let path = call.index.path("sourcePath", call.arguments.filled("sourcePath")?)?;
    let (line, length) = (call.arguments.count("line").unwrap_or(0), call.index.lines(&path).len());
    if !(1..=length).contains(&line) {
        return Err(invalid(
            format!("{} has no line {line}", call.index.relative(&path)),
            format!("pass a line from 1 to {length}"),
        ));
    }
    add(call, Target::Line { path, line: line as u32 })
}

pub fn set_function(call: &Call) -> Lines {
    let name = call.arguments.filled("functionName")?.trim().to_owned();
    // A full name may be that of code outside the workspace. Anything shorter is more likely a slip.
    let is_full = name.split('(').next().is_some_and(|head| head.matches('.').count() > 1 && !head.contains(':'));
    let entries = match call.index.entries(&name, 0) {
        Err(error) if error.code == ErrorCode::NotFound && is_full => Vec::new(),
        found => found?.entries,
    };
    add(call, Target::Function { name, entries })
}

/// One that no longer resolves is left to the adapter, and the list says so.
pub fn resolve_again(call: &Call) {
    let mut breakpoints = call.shared.state().breakpoints.by_id.clone();
    for breakpoint in breakpoints.values_mut() {
        if let Target::Function { name, entries } = &mut breakpoint.target {
            match call.index.entries(name, 0) {
                Ok(found) => *entries = found.entries,
                Err(error) if error.code == ErrorCode::NotFound => entries.clear(),
                Err(_) => {}
            }
        }
    }
    call.shared.state().breakpoints.by_id = breakpoints;
}

pub fn set_exception(call: &Call) -> Lines {
    let (known, mut filters) = ([ALL_EXCEPTIONS, "user-unhandled"], Vec::new());
    for given in call.arguments.list("filters").unwrap_or_default() {
        let filter = known.iter().find(|known| known.eq_ignore_ascii_case(given.trim()));
        let unknown =
            || invalid(format!("filters has the unknown value \"{given}\""), format!("use {}", known.join(", ")));
        filters.push((*filter.ok_or_else(unknown)?).to_owned());
    }
    let _turn = call.shared.turn();
    call.shared.state().breakpoints.exception_filters = filters;
    sites::arm(call.shared)?;
    Ok(vec![exceptions(&call.shared.state())])
}

fn exceptions(state: &State) -> String {
    let filters = state.breakpoints.exception_filters.iter().map(String::as_str).chain(["unhandled"]);
    format!("stops on exceptions : {}", Vec::from_iter(filters).join(", "))
}

pub fn set_data(call: &Call) -> Lines {
    let access = call.arguments.choice("accessType", &["read", "write", "readWrite"])?.unwrap_or("write");
    let (name, container) = (call.arguments.filled("name")?, call.arguments.count("variablesReference"));
    let turn = call.shared.turn();
    let (adapter, _) = call.shared.state().stopped()?;
    let lacking = |why: &str| {
        let next = "set a breakpoint with a condition on the lines that find_references marks write";
        Error::new(ErrorCode::Unavailable, format!("the debugger cannot watch {name}: {why}"), next)
    };
    let info = adapter.request("dataBreakpointInfo", json!({ "variablesReference": container, "name": name }));
    let info = info.map_err(|error| match error.code {
        // That is E_NOTIMPL.
        ErrorCode::InvalidArgs if error.cause.contains("0x80004001") => lacking("it has no data breakpoints"),
        ErrorCode::InvalidArgs => lacking(&error.cause),
        _ => error,
    })?;
    let id =
        info["dataId"].as_str().ok_or_else(|| lacking(info["description"].as_str().unwrap_or("it gives no reason")))?;
    drop(turn);
    add(call, Target::Data { name: name.to_owned(), request: json!({ "dataId": id, "accessType": access }) })
}

pub fn remove(call: &Call) -> Lines {
    let (given, _turn) = (call.arguments.filled("id")?.trim(), call.shared.turn());
    let is_named = |id: &u32, _: &mut Breakpoint| given == "all" || given == id.to_string();
    let removed = call.shared.state().breakpoints.by_id.extract_if(.., is_named).count();
    if removed == 0 && given != "all" {
        return Err(Error::new(ErrorCode::NotFound, format!("there is no breakpoint {given}"), "call breakpoint_list"));
    }
    sites::arm(call.shared)?;
    Ok(vec![format!("removed : {}", counted(removed, "breakpoint"))])
}

pub fn list(call: &Call) -> Lines {
    let state = call.shared.state();
    let all = state.breakpoints.by_id.iter().map(|(&id, breakpoint)| describe(call, &state, id, breakpoint));
    let none = state.breakpoints.by_id.is_empty().then(|| "(no breakpoints)".to_owned());
    Ok(all.chain(none).chain([exceptions(&state)]).collect())
}
