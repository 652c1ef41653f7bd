//! `analyze_flow`.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::Span;
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::flow::Facts;
use crate::ide::flow::region::NoRegion;
use crate::ide::region_flow::{FlowQuery, Lines, NoFlow, RegionFlow};
use crate::ide::routines::Routine;
use crate::ide::{self, Brief, Describer};
use crate::model::Ty;
use crate::tools::arguments::given;
use crate::tools::call::Context;
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::Output;
use crate::tools::scope::ScopeArguments;
use crate::tools::selector::select;
use crate::tools::unloaded;

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "analyze_flow", run)
}

/// Shows the variables that some statements read, write, capture, need and pass on, their exits, and what is reachable.
/// Use it before extracting or moving code.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// A member or local function; else give path and startLine.
    symbol: Option<String>,
    /// In the file; default: the whole body.
    start_line: Option<u32>,
    /// Inclusive; default: startLine.
    end_line: Option<u32>,
    #[serde(flatten)]
    scope: ScopeArguments,
}

const BODIES_SHOWN: usize = 20;
const STATEMENT_CHARS: usize = 80;

fn run(context: &mut Context, arguments: Arguments) -> Result<FlowReport, Halt> {
    let lines = match (arguments.start_line, arguments.end_line.or(arguments.start_line)) {
        (None, None) => None,
        (Some(first), Some(last)) if 0 < first && first <= last => Some(Lines { first, last }),
        _ => {
            let next = "pass startLine from 1, and endLine no smaller";
            return Err(Error::invalid("the lines are not a range", next).into());
        }
    };
    let scope = arguments.scope.read(context)?;
    if scope.under.is_some()
        && scope.documents(context.snapshot()).is_empty()
        && let Some(error) = unloaded::under(context.view, scope.under.as_ref())
    {
        return Err(error.into());
    }
    let symbol = given(&arguments.symbol);
    let selected = symbol.map(|symbol| select(context, symbol)).transpose()?;

    match ide::region_flow(context.snapshot(), &FlowQuery { selected: selected.as_ref(), scope: &scope, lines }) {
        Ok(found) => Ok(FlowReport::new(context.describer(), &found)),
        Err(reason) => Err(explain(context.describer(), symbol, reason).into()),
    }
}

fn explain(describer: Describer, symbol: Option<&str>, reason: NoFlow) -> Error {
    let briefs =
        |routines: &[Routine]| -> String { routines.iter().map(|it| format!("\n{}", it.brief(describer))).collect() };
    match reason {
        NoFlow::NotCSharp => Error::invalid("analyze_flow reads only C#", "name C# code"),
        NoFlow::NothingNamed => Error::invalid("no code is named", "pass symbol, or a file's path with startLine"),
        NoFlow::NoBody => {
            let name = symbol.map_or("the file", ide::selector::last_word);
            Error::invalid(format!("{name} has no body"), "pass a method, constructor or property that has code")
        }
        NoFlow::OutsideBody(routines) => {
            let known = if symbol.is_some() { briefs(&routines) } else { String::new() };
            Error::invalid(format!("the lines are outside the body{known}"), "count lines from the start of the file")
        }
        NoFlow::Ambiguous(routines) => Error::new(
            ErrorCode::Ambiguous,
            format!("{} bodies match:{}", routines.len(), briefs(&routines[..routines.len().min(BODIES_SHOWN)])),
            "pass one of these as symbol, or lines within one",
        ),
        NoFlow::NoRegion(NoRegion::Empty) => {
            Error::invalid("the lines hold no whole statement", "widen startLine and endLine")
        }
        NoFlow::NoRegion(NoRegion::Scattered) => Error::invalid(
            "the statements are not all in one block",
            "pass startLine and endLine within one block, or around whole statements",
        ),
        NoFlow::TooLarge => {
            Error::new(ErrorCode::TooLarge, "the member is too large or nested too deeply", "split it up")
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct FlowReport {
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
struct FlowVariable {
    name: String,
    r#type: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct FlowStatement {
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
    fn new(describer: Describer, found: &RegionFlow) -> FlowReport {
        let RegionFlow { routine, region, flow, is_partial } = found;
        let model = describer.model;
        let summary = &model.document(routine.document).summary;
        let such = |has: fn(&Facts) -> bool| {
            let variables = flow.variables.iter().filter(|(_, facts)| has(facts));
            let variables = variables.map(|(variable, _)| FlowVariable {
                name: variable.name.to_string(),
                r#type: if variable.ty == Ty::Unknown { None } else { Some(model.show(&variable.ty)) },
            });
            variables.collect()
        };
        let statement = |&span: &Span| FlowStatement {
            line: summary.text.line_of(span.start),
            text: summary.code().one_line(span).chars().take(STATEMENT_CHARS).collect(),
        };
        FlowReport {
            member: routine.brief(describer),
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
            partial: *is_partial,
        }
    }
}

impl Output for FlowReport {
    fn blocks(&self) -> Vec<String> {
        let mut lines = vec![self.member.to_string(), format!("region : L{}-{}", self.start_line, self.end_line)];
        let mut list = |label: &str, variables: &[FlowVariable], show: fn(&FlowVariable) -> String| {
            if !variables.is_empty() {
                lines.push(format!("{label} : {}", variables.iter().map(show).collect::<Vec<_>>().join(", ")));
            }
        };
        let by_name = |variable: &FlowVariable| variable.name.clone();
        let with_type = |FlowVariable { name, r#type }: &FlowVariable| match r#type {
            Some(ty) => format!("{ty} {name}"),
            None => name.clone(),
        };
        // What crosses the border would be a parameter or a result, so it shows its type.
        list("flows in", &self.flows_in, with_type);
        list("flows out", &self.flows_out, with_type);
        list("declared", &self.declared, by_name);
        list("read", &self.read, by_name);
        list("written", &self.written, by_name);
        list("always assigned", &self.always_assigned, by_name);
        list("captured", &self.captured, by_name);
        list("read outside", &self.read_outside, by_name);
        list("written outside", &self.written_outside, by_name);
        let word = |is_reachable| if is_reachable { "reachable" } else { "unreachable" };
        lines.push(format!("control : start {}, end {}", word(self.start_reachable), word(self.end_reachable)));
        for (label, statements) in [("entry", &self.entries), ("exit", &self.exits), ("unreachable", &self.unreachable)]
        {
            lines.extend(statements.iter().map(|statement| format!("{label} : {statement}")));
        }
        if self.partial {
            lines.push("... [the member has a syntax error, so this may be incomplete]".to_owned());
        }
        vec![lines.join("\n")]
    }
}
