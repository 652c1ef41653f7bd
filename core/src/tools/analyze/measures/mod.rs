//! The tools that measure bodies: their complexity, their copies, and the flow through them.

mod bodies;
mod complexity;
mod duplicates;
mod flow;

use crate::tools::arguments::{Parameter, Shape};
use crate::tools::paging::{CURSOR, LIMIT};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::scope::{PATH, PROJECT};

pub fn tools() -> Vec<Tool> {
    let set = Toolset::ANALYZE;
    vec![
        Tool::new(
            set,
            "get_complexity_metrics",
            "Lists members with their cognitive and cyclomatic complexity, nesting and length, worst first. Use it to choose what to simplify or test.",
            &[
                PATH,
                PROJECT,
                Parameter::optional("sortBy", Shape::Text, "cognitive (default), cyclomatic, nesting or lines."),
                Parameter::optional("threshold", Shape::Count, "Only members with at least this much of it."),
                LIMIT,
                CURSOR,
            ],
            complexity::get,
        ),
        Tool::new(
            set,
            "detect_duplicates",
            "Groups the bodies that differ only in names and literals, largest saving first. Use it to find copies to merge, or to fix alike.",
            &[
                PATH,
                PROJECT,
                Parameter::optional("minTokens", Shape::Count, "The shortest body; default 50."),
                LIMIT,
                CURSOR,
            ],
            duplicates::detect,
        ),
        Tool::new(
            set,
            "analyze_flow",
            "Shows the variables that some statements read, write, capture, need and pass on, their exits, and what is reachable. Use it before extracting or moving code.",
            &[
                Parameter::optional("symbol", Shape::Text, "A member or local function; else give path and startLine."),
                Parameter::optional("startLine", Shape::Count, "In the file; default: the whole body."),
                Parameter::optional("endLine", Shape::Count, "Inclusive; default: startLine."),
                PATH,
                PROJECT,
            ],
            flow::analyze,
        ),
    ]
}
