//! The tools that read threads, stacks, variables and output.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use sharpscope_core::host_tools::{filled, given, one_of};

use super::{Call, FrameId, Lines, ThreadId, invalid, most, named_thread, threads};
use crate::debug::frames;
use crate::debug::output::CATEGORIES;
use crate::debug::state::Phase;
use crate::debug::text::one_line;
use crate::debug::variables::{self, Tree};

const MOST_DEPTH: usize = 8;
const CHILDREN_SHOWN: usize = 50;

/// The program's threads, with their ids.
#[derive(Deserialize, JsonSchema)]
pub struct ListThreads {}

pub fn list_threads(call: &Call, _: ListThreads) -> Lines {
    let _turn = call.shared.turn();
    let adapter = call.shared.state().live()?;
    let stopped = if let Phase::Stopped(stop) = &call.shared.state().phase { Some(stop.thread) } else { None };
    let mark = |id| if Some(id) == stopped { " [stopped here]" } else { "" };
    let all = threads(&adapter)?;
    if all.is_empty() {
        return Ok(vec!["(no threads yet)".to_owned()]);
    }
    Ok(all.iter().map(|it| format!("thread {} : {}{}", it.id, one_line(&it.name, 200), mark(it.id))).collect())
}

/// A thread's frames with their ids, innermost first. Async methods go by their own names.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetStack {
    thread_id: Option<ThreadId>,
    /// How many to skip.
    #[serde(default)]
    start_frame: usize,
    /// Default 50; 0 for all.
    levels: Option<usize>,
    /// Every frame, as the runtime names it.
    #[serde(default)]
    raw: bool,
}

pub fn stack(call: &Call, arguments: GetStack) -> Lines {
    let _turn = call.shared.turn();
    let (adapter, stop) = call.shared.state().stopped()?;
    let thread = named_thread(&adapter, arguments.thread_id)?.unwrap_or(stop.thread);
    let stack = call.stack_of(&adapter, &stop, thread)?;
    let all = if arguments.raw { stack.iter().collect() } else { frames::shown(&stack) };
    let page = all.iter().skip(arguments.start_frame).take(most(arguments.levels, 50));
    let mut lines: Vec<String> = page.map(|frame| frame.describe(call.index, arguments.raw)).collect();
    if lines.len() < all.len() {
        lines.push(format!("... [truncated: showing {} of {} frames]", lines.len(), all.len()));
    }
    if !arguments.raw {
        lines.extend(frames::hidden_note(&stack));
    }
    lines.insert(0, format!("thread : {thread}"));
    Ok(lines)
}

/// A frame's arguments and locals. Going deeper runs property getters.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetVariables {
    frame_id: Option<FrameId>,
    /// Default 1.
    depth: Option<usize>,
    /// For each object. Default 50.
    max_children: Option<usize>,
}

pub fn get_variables(call: &Call, arguments: GetVariables) -> Lines {
    let depth = arguments.depth.unwrap_or(1);
    if !(1..=MOST_DEPTH).contains(&depth) {
        return Err(invalid(format!("depth is {depth}"), format!("use a depth from 1 to {MOST_DEPTH}")));
    }
    let _turn = call.shared.turn();
    let (adapter, stop) = call.shared.state().stopped()?;
    let frame = call.frame(&stop, arguments.frame_id)?;
    let (reference, locals) = variables::locals(&adapter, frame)?;
    let heading = format!(
        "locals of frame {frame} (variablesReference {reference}) :{}",
        if locals.is_empty() { " none" } else { "" }
    );
    let mut tree =
        Tree { adapter: &adapter, most_children: most(arguments.max_children, CHILDREN_SHOWN), lines: vec![heading] };
    tree.add(&locals, None, "  ", depth);
    Ok(tree.lines)
}

/// Assigns `new_value` first, if there is one.
fn show(call: &Call, expression: &str, frame: Option<FrameId>, levels: usize, new_value: Option<&str>) -> Lines {
    let expression = filled("expression", expression)?;
    let _turn = call.shared.turn();
    let (adapter, stop) = call.shared.state().stopped()?;
    let frame = call.frame(&stop, frame)?;
    if let Some(value) = new_value {
        let assignment = json!({ "expression": expression, "value": value, "frameId": frame });
        // Its response has a property's old value.
        adapter.request("setExpression", assignment).map_err(variables::explain)?;
    }
    let result = variables::evaluate(&adapter, expression, frame)?;
    let mut tree = Tree { adapter: &adapter, most_children: CHILDREN_SHOWN, lines: Vec::new() };
    tree.add_one(&result, call.debugger.page_chars, "", levels);
    Ok(tree.lines)
}

/// Evaluates a C# expression in the program, and shows its members. No lambdas, casts, new or ?:.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Evaluate {
    /// It may call methods.
    expression: String,
    frame_id: Option<FrameId>,
}

pub fn evaluate(call: &Call, arguments: Evaluate) -> Lines {
    show(call, &arguments.expression, arguments.frame_id, 2, None)
}

/// Assigns a variable, field or property, and shows its new value.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SetVariable {
    /// What to assign.
    expression: String,
    /// A C# expression; quote a string.
    value: String,
    frame_id: Option<FrameId>,
}

pub fn set_variable(call: &Call, arguments: SetVariable) -> Lines {
    show(call, &arguments.expression, arguments.frame_id, 1, Some(filled("value", &arguments.value)?))
}

/// What the program has printed since the last read.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReadOutput {
    /// stdout, stderr, or console for log messages. Default: all.
    category: Option<String>,
    /// Default: a page; 0 for all.
    max_lines: Option<usize>,
}

pub fn read_output(call: &Call, arguments: ReadOutput) -> Lines {
    let known: Vec<_> = CATEGORIES.iter().map(|&word| (word, word)).collect();
    let category = given(&arguments.category).map(|word| one_of("category", word, &known)).transpose()?;
    let page = call.page_size(arguments.max_lines);
    let lines = call.shared.state().run.output.read(category, page.entries, page.chars);
    Ok(if lines.is_empty() { vec!["(no new output)".to_owned()] } else { lines })
}
