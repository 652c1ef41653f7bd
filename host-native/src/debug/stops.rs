//! What happens when the program stops: a trace's capture, a log message, a count, and whether it stays stopped.

use std::sync::Arc;

use serde_json::json;
use sharpscope_core::{Error, ErrorCode};

use super::adapter::Adapter;
use super::breakpoints::Breakpoint;
use super::protocol::{Exception, Frame, Stopped, Variable};
use super::sites::{self, Owner};
use super::state::{Phase, Shared, Stop};
use super::text::one_line;
use super::{frames, values, variables};

const VALUE_CHARS: usize = 80;

pub fn stack_of(adapter: &Adapter, thread: i64) -> Result<Vec<Frame>, Error> {
    adapter.ask("stackTrace", json!({ "threadId": thread }), "stackFrames")
}

pub fn handle(shared: &Shared, adapter: &Arc<Adapter>, event: Stopped) {
    let _turn = shared.turn();
    let state = shared.state();
    // Some adapters report each thread of one stop.
    if !state.is_driven_by(adapter) || !state.is_running() {
        return;
    }
    let is_top_enough = event.reason == "breakpoint" && state.trace.plan.as_ref().is_some_and(|it| !it.captures_stack);
    drop(state);
    let arguments = json!({ "threadId": event.thread_id, "levels": usize::from(is_top_enough) });
    let stack = adapter.ask("stackTrace", arguments, "stackFrames").unwrap_or_default();
    let mut stop = Stop { reason: event.reason, thread: event.thread_id, stack, ..Stop::default() };
    let is_meant = match stop.reason.as_str() {
        "breakpoint" | "function breakpoint" => at_breakpoint(shared, adapter, &mut stop),
        "exception" => at_exception(shared, adapter, &mut stop),
        _ => true,
    };
    let (was_stepping, wants_pause) =
        shared.change(|it| (std::mem::take(&mut it.run.is_stepping), std::mem::take(&mut it.run.wants_pause)));
    if !is_meant && !was_stepping && !wants_pause {
        match adapter.request("continue", json!({ "threadId": stop.thread })) {
            Err(error) if error.code == ErrorCode::InvalidArgs => stop.notes.push(error.cause),
            _ => return,
        }
    }
    if !is_meant && wants_pause {
        stop.reason = "pause".to_owned();
    }
    stop.notes
        .extend((!is_meant && was_stepping).then(|| "it ended the step, though this hit does not count".to_owned()));
    if is_top_enough {
        stop.stack = stack_of(adapter, stop.thread).unwrap_or(stop.stack);
    }
    stop.notes.extend(was_stepping.then(|| sites::arm(shared).err()).flatten().map(|error| error.cause));
    shared.change(|state| {
        if state.is_running() {
            state.run.frames = stop.stack.iter().map(|frame| frame.id).collect();
            state.phase = Phase::Stopped(stop.into());
        }
    });
}

fn at_breakpoint(shared: &Shared, adapter: &Adapter, stop: &mut Stop) -> bool {
    let Some(top) = stop.stack.first().cloned() else { return true };
    let owners = shared.state().run.sites.owners_at(&top);
    if owners.is_empty() {
        return !shared.state().run.sites.was_armed_at(&top);
    }
    let mut stopping = Vec::new();
    for (owner, is_tested) in owners {
        match owner {
            Owner::Trace(entry) => capture(shared, adapter, entry, &stop.stack),
            Owner::User(id) => stopping.extend(counts(shared, adapter, id, is_tested, stop).then(|| id.to_string())),
        }
    }
    if !stopping.is_empty() {
        stop.reason = format!("breakpoint {}", stopping.join(", "));
    }
    !stopping.is_empty()
}

/// Whether the user's breakpoint stops the program this time. One whose condition fails to run does.
fn counts(shared: &Shared, adapter: &Adapter, id: u32, is_tested: bool, stop: &mut Stop) -> bool {
    let frame = stop.stack.first().map_or(0, |top| top.id);
    let known = shared.state().breakpoints.by_id.get(&id).cloned();
    let Some(Breakpoint { condition, hit_condition, log_message, .. }) = known else { return false };
    let has_complaint =
        || shared.state().run.sites.bindings(Owner::User(id)).iter().any(|it| it.verified && it.message.is_some());
    if let Some(condition) = condition.filter(|_| !is_tested || has_complaint()) {
        match variables::evaluate(adapter, &condition, frame).map(|result| result.value.to_ascii_lowercase()) {
            Ok(value) if value == "true" => {}
            Ok(value) if value == "false" => return false,
            outcome => {
                let cause = outcome.map_or_else(|error| error.cause, |_| "it is neither true nor false".to_owned());
                stop.notes.push(format!("the condition of breakpoint {id} failed: {cause}"));
                return true;
            }
        }
    }
    let hits = shared.change(|state| {
        let hits = &mut state.breakpoints.by_id.get_mut(&id)?.hits;
        *hits += 1;
        Some(*hits)
    });
    if !hits.is_some_and(|hits| hit_condition.is_none_or(|condition| condition.holds(hits))) {
        return false;
    }
    let Some(message) = log_message else { return true };
    let line = interpolate(&message, |expression| match variables::evaluate(adapter, expression, frame) {
        Ok(result) => values::text(adapter, &result),
        Err(error) => format!("<{}>", error.cause),
    });
    shared.change(|state| state.run.output.push("console", &format!("{}\n", one_line(&line, usize::MAX))));
    false
}

/// `{x}` is the value of `x`, and `{{` and `}}` are braces.
fn interpolate(message: &str, mut value_of: impl FnMut(&str) -> String) -> String {
    let (mut line, mut rest) = (String::new(), message);
    while let Some(at) = rest.find(['{', '}']) {
        let (brace, after) = rest[at..].split_at(1);
        line.push_str(&rest[..at]);
        let hole = after.split_once('}').filter(|_| brace == "{" && !after.starts_with('{'));
        line.push_str(&hole.map_or(brace.to_owned(), |(expression, _)| value_of(expression)));
        rest = hole.map_or(after.strip_prefix(brace).unwrap_or(after), |(_, rest)| rest);
    }
    line + rest
}

fn capture(shared: &Shared, adapter: &Adapter, entry: usize, stack: &[Frame]) {
    let wanted = |plan: &super::trace::Plan| Some((plan.entries.get(entry)?.clone(), plan.captures_locals));
    let Some((entry, captures_locals)) = shared.state().trace.plan.as_ref().and_then(wanted) else { return };
    // The line may hold a lambda too, which is no call of the method.
    let Some(top) = stack.first().filter(|top| !top.is_nested_in_csharp()) else { return };
    let arguments = if captures_locals { arguments_of(adapter, top, &entry.parameters) } else { String::new() };
    let ancestors = calls_in(shared, adapter, stack).saturating_sub(1);
    let trace = &mut shared.state().trace;
    trace.record(ancestors, &format!("→ {}(){arguments}", entry.name));
    trace.note_start(top, arguments, ancestors);
}

/// Such as ` id=2 seats=1`.
fn arguments_of(adapter: &Adapter, frame: &Frame, parameters: &[String]) -> String {
    if parameters.is_empty() {
        return String::new();
    }
    let shown = |it: &Variable| format!(" {}={}", it.name, one_line(&values::text(adapter, it), VALUE_CHARS));
    match variables::locals(adapter, frame.id) {
        Ok((_, locals)) => locals.iter().filter(|local| parameters.contains(&local.name)).map(shown).collect(),
        Err(error) => format!(" <{}>", error.cause),
    }
}

fn calls_in(shared: &Shared, adapter: &Adapter, stack: &[Frame]) -> usize {
    let state = shared.state();
    let in_doubt = state.trace.woken_in_doubt(&state.run.sites, stack);
    drop(state);
    let waking = in_doubt.map(|(woken, parameters)| (woken, arguments_of(adapter, woken, &parameters)));
    let state = &mut *shared.state();
    waking.inspect(|(woken, arguments)| state.trace.note_waking(woken, arguments));
    state.trace.calls_in(&state.run.sites, stack)
}

fn at_exception(shared: &Shared, adapter: &Adapter, stop: &mut Stop) -> bool {
    let Ok(exception) = adapter.ask::<Exception>("exceptionInfo", json!({ "threadId": stop.thread }), "") else {
        return true;
    };
    let is_at_throw = exception.break_mode == "always";
    let is_traced = shared.state().trace.plan.as_ref().is_some_and(|plan| plan.includes_exceptions);
    if let Some(thrower) = frames::focus(&stop.stack).filter(|_| is_traced && is_at_throw && !exception.is_rethrown()) {
        let text = format!("⚠ {} (in {})", one_line(&exception.summary(), 300), thrower.written_name());
        let ancestors = calls_in(shared, adapter, &stop.stack);
        shared.state().trace.record(ancestors, &text);
    }
    let mut state = shared.state();
    state.trace.note_throw(&stop.stack);
    stop.exception = Some(exception);
    !is_at_throw || state.breakpoints.stops_at_every_throw()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_log_message_has_holes_and_doubled_braces() {
        let filled = |message| super::interpolate(message, |expression| expression.to_uppercase());
        assert_eq!(["a {x} {{y}} {z.n}", "{", "}{a", "é{}"].map(filled), ["a X {y} Z.N", "{", "}{a", "é"]);
    }
}
