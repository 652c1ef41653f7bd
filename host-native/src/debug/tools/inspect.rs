//! The tools that read threads, stacks, variables and output.

use serde_json::json;

use super::{Call, Lines, invalid, threads};
use crate::debug::frames;
use crate::debug::output::CATEGORIES;
use crate::debug::state::Phase;
use crate::debug::text::one_line;
use crate::debug::variables::{self, Tree};

const MOST_DEPTH: usize = 8;
const CHILDREN_SHOWN: usize = 50;

pub fn list_threads(call: &Call) -> Lines {
    let _turn = call.shared.turn();
    let adapter = call.shared.state().live()?;
    let stopped = if let Phase::Stopped(stop) = &call.shared.state().phase { Some(stop.thread) } else { None };
    let mark = |id| if Some(id) == stopped { " [stopped here]" } else { "" };
    let all = threads(&adapter)?;
    let lines = all.iter().map(|it| format!("thread {} : {}{}", it.id, one_line(&it.name, 200), mark(it.id)));
    Ok(lines.chain(all.is_empty().then(|| "(no threads yet)".to_owned())).collect())
}

pub fn stack(call: &Call) -> Lines {
    let _turn = call.shared.turn();
    let (adapter, stop) = call.shared.state().stopped()?;
    let thread = call.named_thread(&adapter)?.unwrap_or(stop.thread);
    let (stack, is_raw) = (call.stack_of(&adapter, &stop, thread)?, call.arguments.flag("raw").unwrap_or(false));
    let all = if is_raw { stack.iter().collect() } else { frames::shown(&stack) };
    let page = all.iter().skip(call.arguments.count("startFrame").unwrap_or(0)).take(call.most("levels", 50));
    let mut lines = Vec::from_iter(page.map(|frame| frame.describe(call.index, is_raw)));
    lines.extend(
        (lines.len() < all.len()).then(|| format!("... [truncated: showing {} of {} frames]", lines.len(), all.len())),
    );
    lines.extend(frames::hidden_note(&stack).filter(|_| !is_raw));
    lines.insert(0, format!("thread : {thread}"));
    Ok(lines)
}

pub fn get_variables(call: &Call) -> Lines {
    let depth = call.arguments.count("depth").unwrap_or(1);
    if !(1..=MOST_DEPTH).contains(&depth) {
        return Err(invalid(format!("depth is {depth}"), format!("use a depth from 1 to {MOST_DEPTH}")));
    }
    let _turn = call.shared.turn();
    let (adapter, stop) = call.shared.state().stopped()?;
    let frame = call.frame(&stop)?;
    let (reference, locals) = variables::locals(&adapter, frame)?;
    let heading = format!(
        "locals of frame {frame} (variablesReference {reference}) :{}",
        if locals.is_empty() { " none" } else { "" }
    );
    let mut tree =
        Tree { adapter: &adapter, most_children: call.most("maxChildren", CHILDREN_SHOWN), lines: vec![heading] };
    tree.add(&locals, None, "  ", depth);
    Ok(tree.lines)
}

fn show(call: &Call, levels: usize, new_value: Option<&str>) -> Lines {
    let (expression, _turn) = (call.arguments.filled("expression")?, call.shared.turn());
    let (adapter, stop) = call.shared.state().stopped()?;
    let frame = call.frame(&stop)?;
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

pub fn evaluate(call: &Call) -> Lines {
    show(call, 2, None)
}

pub fn set_variable(call: &Call) -> Lines {
    show(call, 1, Some(call.arguments.filled("value")?))
}

/// A limit that is given replaces the page's.
pub fn page(call: &Call, name: &str) -> (usize, usize) {
    (
        call.most(name, usize::MAX),
        if call.arguments.count(name).is_some() { usize::MAX } else { call.debugger.page_chars },
    )
}

pub fn read_output(call: &Call) -> Lines {
    let category =
        call.arguments.given("category").map(|_| call.arguments.choice("category", CATEGORIES)).transpose()?;
    let (most_lines, most_chars) = page(call, "maxLines");
    let lines = call.shared.state().run.output.read(category.flatten(), most_lines, most_chars);
    Ok(if lines.is_empty() { vec!["(no new output)".to_owned()] } else { lines })
}
