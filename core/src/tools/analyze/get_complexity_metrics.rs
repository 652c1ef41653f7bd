//! `get_complexity_metrics`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Halt;
use crate::ide::metrics::{Measure, MetricOptions};
use crate::ide::{self, Brief};
use crate::tools::arguments::one_of_or_first;
use crate::tools::call::Context;
use crate::tools::notes;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::scope::ScopeArguments;

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "get_complexity_metrics", run).paged()
}

/// Lists members with their cognitive and cyclomatic complexity, nesting and length, worst first. Use it to choose what
/// to simplify or test.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    #[serde(flatten)]
    scope: ScopeArguments,
    /// cognitive (default), cyclomatic, nesting or lines.
    sort_by: Option<String>,
    /// Only members with at least this much of it.
    #[serde(default)]
    threshold: u32,
}

const MEASURES: [(&str, Measure); 4] = [
    ("cognitive", Measure::Cognitive),
    ("cyclomatic", Measure::Cyclomatic),
    ("nesting", Measure::Nesting),
    ("lines", Measure::Lines),
];

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<ComplexityLine>, Halt> {
    let sort_by = one_of_or_first("sortBy", &arguments.sort_by, &MEASURES)?;
    let scope = arguments.scope.read(context)?;

    let found = ide::metrics(context.snapshot(), &scope, &MetricOptions { sort_by, threshold: arguments.threshold });

    let describer = context.describer();
    let mut page = Page::new(context, "members", &found.members, |member| ComplexityLine {
        brief: member.routine.brief(describer),
        cognitive: member.complexity.cognitive,
        cyclomatic: member.complexity.cyclomatic,
        nesting: member.complexity.nesting,
        lines: member.lines,
        partial: member.complexity.is_partial,
    })?;
    page.notes.extend(notes::left_out(context.tool, &found.left_out));
    Ok(page)
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ComplexityLine {
    #[serde(flatten)]
    brief: Brief,
    cognitive: u32,
    cyclomatic: u32,
    nesting: u32,
    lines: u32,
    /// It has a syntax error, so the figures may be too low.
    partial: bool,
}

impl Entry for ComplexityLine {}

impl fmt::Display for ComplexityLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let ComplexityLine { brief, cognitive, cyclomatic, nesting, lines, partial } = self;
        let doubt = if *partial { ", not fully parsed" } else { "" };
        write!(f, "{brief} [cognitive {cognitive}, cyclomatic {cyclomatic}, nesting {nesting}, lines {lines}{doubt}]")
    }
}
