//! `get_complexity_metrics`.

use std::cmp::Reverse;
use std::fmt;

use serde::Serialize;

use super::bodies;
use crate::base::parallel;
use crate::error::{Error, Halt};
use crate::ide::Brief;
use crate::ide::complexity;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};

const MEASURES: [&str; 4] = ["cognitive", "cyclomatic", "nesting", "lines"];

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ComplexityLine {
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

/// Its position in [`MEASURES`].
fn chosen_measure(context: &Context) -> Result<usize, Error> {
    let given = context.arguments.text("sortBy").map(str::trim).filter(|it| !it.is_empty()).unwrap_or(MEASURES[0]);
    MEASURES.iter().position(|name| name.eq_ignore_ascii_case(given)).ok_or_else(|| {
        Error::invalid(format!("sortBy has the unknown value \"{given}\""), format!("use {}", MEASURES.join(", ")))
    })
}

pub fn get(context: &mut Context) -> Result<Page<ComplexityLine>, Halt> {
    let (chosen, threshold) = (chosen_measure(context)?, context.arguments.count("threshold").unwrap_or(0));
    let (model, describer) = (context.model(), context.describer());
    let mut measured = parallel::map(bodies::in_scope(context)?, |body| {
        let (found, text) = (complexity::measure(model, body.unit), &model.document(body.document).summary.text);
        let lines = text.line_of(body.unit.span.end) - text.line_of(body.unit.span.start) + 1;
        (body, [found.cognitive, found.cyclomatic, found.nesting, lines], found.is_partial)
    });
    measured.retain(|(_, figures, _)| figures[chosen] as usize >= threshold);
    measured.sort_by_cached_key(|&(_, figures, _)| Reverse((figures[chosen], figures)));
    Ok(Page::of(context, "members", &measured, |(body, [cognitive, cyclomatic, nesting, lines], partial)| {
        ComplexityLine { brief: body.brief(describer), cognitive, cyclomatic, nesting, lines, partial }
    })?)
}
