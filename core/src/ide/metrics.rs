//! Ranks members by their [`complexity`] and their length.

use std::cmp::Reverse;

use super::complexity::{self, Complexity};
use super::routines::{Routine, routines_in};
use super::{LeftOut, Scope};
use crate::base::parallel;
use crate::workspace::Snapshot;

#[derive(Clone, Copy)]
pub enum Measure {
    Cognitive,
    Cyclomatic,
    Nesting,
    Lines,
}

pub struct MetricOptions {
    pub sort_by: Measure,
    /// Members with less of `sort_by` are left out.
    pub threshold: u32,
}

pub struct Measured<'a> {
    pub routine: Routine<'a>,
    pub complexity: Complexity,
    pub lines: u32,
}

impl Measured<'_> {
    fn get(&self, measure: Measure) -> u32 {
        match measure {
            Measure::Cognitive => self.complexity.cognitive,
            Measure::Cyclomatic => self.complexity.cyclomatic,
            Measure::Nesting => self.complexity.nesting,
            Measure::Lines => self.lines,
        }
    }
}

pub struct Metrics<'a> {
    /// Worst first. The other measures break ties.
    pub members: Vec<Measured<'a>>,
    pub left_out: Vec<LeftOut>,
}

pub fn metrics<'a>(snapshot: &'a Snapshot, scope: &Scope, options: &MetricOptions) -> Metrics<'a> {
    let model = &snapshot.model;
    let code = scope.csharp(snapshot);
    let mut members = parallel::map(routines_in(snapshot, code.documents), |routine| {
        let text = &model.document(routine.document).summary.text;
        let lines = text.line_of(routine.unit.span.end) - text.line_of(routine.unit.span.start) + 1;
        Measured { routine, complexity: complexity::measure(model, routine.unit), lines }
    });
    members.retain(|member| member.get(options.sort_by) >= options.threshold);
    let order = [options.sort_by, Measure::Cognitive, Measure::Cyclomatic, Measure::Nesting, Measure::Lines];
    members.sort_by_key(|member| Reverse(order.map(|measure| member.get(measure))));
    Metrics { members, left_out: code.left_out }
}
