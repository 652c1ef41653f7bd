//! The tools that set, list and remove breakpoints.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use sharpscope_core::host_tools::{filled, given, one_of};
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

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Conditions {
    /// Only when this C# expression is true.
    condition: Option<String>,
    /// Only on these hits: 5, >5, >=5, <5, <=5 or %5.
    hit_condition: Option<String>,
}

fn add(call: &Call, target: Target, conditions: &Conditions, log_message: Option<&str>) -> Lines {
    let breakpoint = Breakpoint {
        target,
        condition: given(&conditions.condition).map(str::to_owned),
        hit_condition: given(&conditions.hit_condition).map(HitCondition::parse).transpose()?,
        log_message: log_message.map(str::to_owned),
        hits: 0,
    };
    let turn = call.shared.turn();
    let before = call.shared.state().breakpoints.by_id.clone();
    let id = call.shared.change(|state| state.breakpoints.add(breakpoint.clone()));
    sites::arm(call.shared).inspect_err(|_| call.shared.state().breakpoints.by_id = before)?;
    drop(turn);
    call.shared.wait(CONFIRMATION, call.limit, |state| !state.is_live() || is_bound(state, id));
    Ok(vec![describe(call, &call.shared.state(), id, &breakpoint)])
}

/// Sets a breakpoint on a line, before or during a run. It replaces one on the same line.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SetLine {
    /// A source file.
    source_path: String,
    /// 1-based.
    line: usize,
    #[serde(flatten)]
    conditions: Conditions,
    /// Print this instead of stopping. {x} is the value of x.
    log_message: Option<String>,
}

pub fn set_line(call: &Call, arguments: SetLine) -> Lines {
    let path = call.index.path("sourcePath", filled("sourcePath", &arguments.source_path)?)?;
    let line = arguments.line;
    let length = call.index.lines(&path).len();
    if !(1..=length).contains(&line) {
        return Err(invalid(
            format!("{} has no line {line}", call.index.relative(&path)),
            format!("pass a line from 1 to {length}"),
        ));
    }
    add(call, Target::Line { path, line: line as u32 }, &arguments.conditions, given(&arguments.log_message))
}

/// Sets a breakpoint at the start of a method, async or not. An interface method means all its implementations.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SetFunction {
    /// Any symbol selector, such as Type.Method or Type.Method(int).
    function_name: String,
    #[serde(flatten)]
    conditions: Conditions,
}

pub fn set_function(call: &Call, arguments: SetFunction) -> Lines {
    let name = filled("functionName", &arguments.function_name)?.trim().to_owned();
    // A full name may be that of code outside the workspace. Anything shorter is more likely a slip.
    let is_full = name.split('(').next().is_some_and(|head| head.matches('.').count() > 1 && !head.contains(':'));
    let entries = match call.index.entries(&name, 0) {
        Err(error) if error.code == ErrorCode::NotFound && is_full => Vec::new(),
        found => found?.entries,
    };
    add(call, Target::Function { name, entries }, &arguments.conditions, None)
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

/// Chooses which exceptions stop the program. An unhandled one always does.
#[derive(Deserialize, JsonSchema)]
pub struct SetException {
    /// all, user-unhandled, both, or empty for neither.
    filters: Vec<String>,
}

pub fn set_exception(call: &Call, arguments: SetException) -> Lines {
    let known = [ALL_EXCEPTIONS, "user-unhandled"].map(|word| (word, word));
    let mut filters = Vec::new();
    for filter in &arguments.filters {
        filters.push(one_of("filters", filter, &known)?.to_owned());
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

/// Stops when a variable is accessed, if the adapter can. netcoredbg cannot: use a condition.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SetData {
    /// Of its container, from variables_get.
    variables_reference: usize,
    /// The variable's.
    name: String,
    /// read, write (default) or readWrite.
    access_type: Option<String>,
}

pub fn set_data(call: &Call, arguments: SetData) -> Lines {
    let known = ["read", "write", "readWrite"].map(|word| (word, word));
    let access = one_of("accessType", arguments.access_type.as_deref().unwrap_or("write"), &known)?;
    let name = filled("name", &arguments.name)?;
    let container = arguments.variables_reference;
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
    let request = json!({ "dataId": id, "accessType": access });
    add(call, Target::Data { name: name.to_owned(), request }, &Conditions::default(), None)
}

/// Removes a breakpoint.
#[derive(Deserialize, JsonSchema)]
pub struct Remove {
    /// From breakpoint_list, or all.
    id: String,
}

pub fn remove(call: &Call, arguments: Remove) -> Lines {
    let given = filled("id", &arguments.id)?.trim();
    let _turn = call.shared.turn();
    let is_named = |id: &u32, _: &mut Breakpoint| given == "all" || given == id.to_string();
    let removed = call.shared.state().breakpoints.by_id.extract_if(.., is_named).count();
    if removed == 0 && given != "all" {
        return Err(Error::new(ErrorCode::NotFound, format!("there is no breakpoint {given}"), "call breakpoint_list"));
    }
    sites::arm(call.shared)?;
    Ok(vec![format!("removed : {}", counted(removed, "breakpoint"))])
}

/// Each breakpoint, whether it is bound, and its hits.
#[derive(Deserialize, JsonSchema)]
pub struct List {}

pub fn list(call: &Call, _: List) -> Lines {
    let state = call.shared.state();
    let all = state.breakpoints.by_id.iter().map(|(&id, breakpoint)| describe(call, &state, id, breakpoint));
    let mut lines: Vec<String> = all.collect();
    if lines.is_empty() {
        lines.push("(no breakpoints)".to_owned());
    }
    lines.push(exceptions(&state));
    Ok(lines)
}
