//! The answer of `analyze_flow`.

use std::fmt::{self, Display};

use serde::Serialize;

use crate::base::Span;
use crate::ide::Brief;
use crate::ide::flow::{Facts, Flow};
use crate::model::BoundBody;
use crate::model::Ty;
use crate::tools::render::Output;

const SHOWN_CHARS: usize = 80;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FlowReport {
    member: Brief,
    /// Of the statements that were analysed.
    start_line: u32,
    end_line: u32,
    declared: Vec<FlowVariable>,
    read: Vec<FlowVariable>,
    written: Vec<FlowVariable>,
    always_assigned: Vec<FlowVariable>,
    flows_in: Vec<FlowVariable>,
    flows_out: Vec<FlowVariable>,
    /// Anywhere in the member.
    captured: Vec<FlowVariable>,
    read_outside: Vec<FlowVariable>,
    written_outside: Vec<FlowVariable>,
    start_reachable: bool,
    end_reachable: bool,
    exits: Vec<FlowStatement>,
    entries: Vec<FlowStatement>,
    unreachable: Vec<FlowStatement>,
    /// The member has a syntax error, so the answer may be incomplete.
    partial: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FlowVariable {
    name: String,
    r#type: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct FlowStatement {
    line: u32,
    /// Its beginning.
    text: String,
}

impl Display for FlowStatement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "L{} {}", self.line, self.text)
    }
}

impl FlowReport {
    pub fn new(body: &BoundBody, member: Brief, region: Span, flow: &Flow) -> FlowReport {
        let summary = &body.model.document(body.document).summary;
        let described = flow.variables.iter().map(|(variable, facts)| {
            let ty = (variable.ty != Ty::Unknown).then(|| body.model.show(&variable.ty));
            (FlowVariable { name: variable.name.to_string(), r#type: ty }, facts)
        });
        let such = |has: fn(&Facts) -> bool| described.clone().filter(|(_, it)| has(it)).map(|(it, _)| it).collect();
        let statement = |&span: &Span| FlowStatement {
            line: summary.text.line_of(span.start),
            text: summary.code().one_line(span).chars().take(SHOWN_CHARS).collect(),
        };
        FlowReport {
            member,
            start_line: summary.text.line_of(region.start),
            end_line: summary.text.line_of(region.end),
            declared: such(|facts| facts.is_declared_inside),
            read: such(|facts| facts.is_read_inside),
            written: such(|facts| facts.is_written_inside),
            always_assigned: such(|facts| facts.is_always_assigned),
            flows_in: such(|facts| facts.flows_in),
            flows_out: such(|facts| facts.flows_out),
            captured: such(|facts| facts.is_captured),
            read_outside: such(|facts| facts.is_read_outside),
            written_outside: such(|facts| facts.is_written_outside),
            start_reachable: flow.is_start_reachable,
            end_reachable: flow.is_end_reachable,
            exits: flow.exits.iter().map(statement).collect(),
            entries: flow.entries.iter().map(statement).collect(),
            unreachable: flow.unreachable.iter().map(statement).collect(),
            partial: body.tree.has_errors(),
        }
    }
}

impl Output for FlowReport {
    fn blocks(&self) -> Vec<String> {
        let mut lines = vec![self.member.to_string(), format!("region : L{}-{}", self.start_line, self.end_line)];
        // What crosses the border would be a parameter or a result, so it shows its type.
        let lists = [
            ("flows in", &self.flows_in, true),
            ("flows out", &self.flows_out, true),
            ("declared", &self.declared, false),
            ("read", &self.read, false),
            ("written", &self.written, false),
            ("always assigned", &self.always_assigned, false),
            ("captured", &self.captured, false),
            ("read outside", &self.read_outside, false),
            ("written outside", &self.written_outside, false),
        ];
        for (label, variables, is_typed) in lists.into_iter().filter(|(_, variables, _)| !variables.is_empty()) {
            let names = variables.iter().map(|FlowVariable { name, r#type }| match r#type {
                Some(ty) if is_typed => format!("{ty} {name}"),
                _ => name.clone(),
            });
            lines.push(format!("{label} : {}", Vec::from_iter(names).join(", ")));
        }
        let word = |is_reachable| if is_reachable { "reachable" } else { "unreachable" };
        lines.push(format!("control : start {}, end {}", word(self.start_reachable), word(self.end_reachable)));
        for (label, statements) in [("entry", &self.entries), ("exit", &self.exits), ("unreachable", &self.unreachable)]
        {
            lines.extend(statements.iter().map(|statement| format!("{label} : {statement}")));
        }
        lines.extend(self.partial.then(|| "... [the member has a syntax error, so this may be incomplete]".to_owned()));
        vec![lines.join("\n")]
    }
}
