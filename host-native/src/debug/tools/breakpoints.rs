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

/// Whether the adapter has it, but no code for it, or the program's symbols have none.
fn is_never_bound(state: &State, id: u32) -> bool {
    let is_known = !state.run.sites.bindings(Owner::User(id)).is_empty();
    !is_bound(state, id) && (is_known || lacks_code(state, id))
}

/// Whether it was not even passed to the adapter of a program that runs.
fn lacks_code(state: &State, id: u32) -> bool {
    let is_disarmed =
        state.run.is_stepping && state.breakpoints.by_id.get(&id).is_some_and(|it| it.log_message.is_some());
    state.is_live() && !is_disarmed && state.run.sites.bindings(Owner::User(id)).is_empty()
}

/// Such as `in lambda 1 of 2`.
fn which_lambda(state: &State, id: u32, breakpoint: &Breakpoint) -> Option<String> {
    let Target::Line { lambdas, asked, .. } = &breakpoint.target else { return None };
    let numbers = Vec::from_iter(breakpoint.lambdas().into_iter().map(|(number, _)| number.to_string()));
    if numbers.is_empty() {
        let all = counted(lambdas.len(), "lambda");
        return (asked.is_none() && !lambdas.is_empty())
            .then(|| format!("(the statement; the line has {all}, for which pass lambda)"));
    }
    if asked.is_none() && state.is_live() && !state.run.sites.is_in_lambda(Owner::User(id)) {
        return Some("(the statement, since the program's symbols have no code for the lambda)".to_owned());
    }
    Some(format!("in lambda {} of {}", numbers.join(", "), lambdas.len()))
}

fn status(state: &State, id: u32, breakpoint: &Breakpoint) -> String {
    let bindings = state.run.sites.bindings(Owner::User(id));
    let bound = bindings.iter().filter(|binding| binding.verified).count();
    let moved_to = match (&breakpoint.target, &bindings[..]) {
        (Target::Line { line, .. }, [binding]) if !state.run.sites.is_in_lambda(Owner::User(id)) => {
            Some(binding.line).filter(|bound| bound != line && *bound > 0)
        }
        _ => None,
    };
    match moved_to {
        _ if matches!(state.phase, Phase::Exited) && is_never_bound(state, id) => {
            "never bound: its code was not loaded, has no symbols, is optimized, or was built from other source"
                .to_owned()
        }
        _ if !state.is_live() => "waits for a program".to_owned(),
        _ if lacks_code(state, id) => {
            "not bound: the program's symbols have no code there, as for an expression tree or another framework's"
                .to_owned()
        }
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
    parts.extend(which_lambda(state, id, breakpoint));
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
    /// Stop in the line's nth lambda, or with 0 at its statement. Default: a route's handler, else the statement.
    lambda: Option<usize>,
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
    let lambdas = call.index.lambdas(&path, line as u32)?;
    if let Some(number) = arguments.lambda.filter(|number| *number > lambdas.len()) {
        let cause = format!(
            "lambda is {number}, but {} has {}",
            call.index.place(&path, line as u32),
            counted(lambdas.len(), "lambda")
        );
        return Err(invalid(cause, "count the lambdas that begin on the line from the left, or drop lambda"));
    }
    let target = Target::Line { path, line: line as u32, lambdas, asked: arguments.lambda };
    add(call, target, &arguments.conditions, given(&arguments.log_message))
}

/// Sets a breakpoint at the start of a method, async or not. An interface method means all its implementations.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SetFunction {
    /// Any symbol selector, such as Type.Method(int), or a route, such as GET /orders/{id}.
    function_name: String,
    #[serde(flatten)]
    conditions: Conditions,
}

pub fn set_function(call: &Call, arguments: SetFunction) -> Lines {
    let name = filled("functionName", &arguments.function_name)?.trim().to_owned();
    // A full name may be that of code outside the workspace. Anything shorter is more likely a slip.
    let is_full =
        name.split('(').next().is_some_and(|head| head.matches('.').count() > 1 && !head.contains([':', '/']));
    let entries = match call.index.function_entries(&name) {
        Err(error) if error.code == ErrorCode::NotFound && is_full => Vec::new(),
        found => found?,
    };
    add(call, Target::Function { name, entries }, &arguments.conditions, None)
}

/// One that no longer resolves is left to the adapter, and the list says so.
pub fn resolve_again(call: &Call) {
    let mut breakpoints = call.shared.state().breakpoints.by_id.clone();
    for breakpoint in breakpoints.values_mut() {
        match &mut breakpoint.target {
            Target::Function { name, entries } => match call.index.function_entries(name) {
                Ok(found) => *entries = found,
                Err(error) if error.code == ErrorCode::NotFound => entries.clear(),
                Err(_) => {}
            },
            Target::Line { path, line, lambdas, .. } => *lambdas = call.index.lambdas(path, *line).unwrap_or_default(),
            Target::Data { .. } => {}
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
