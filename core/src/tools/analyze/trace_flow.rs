//! `trace_flow`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, ErrorCode, Halt};
use crate::ide::call_graph::{self, Node};
use crate::ide::conventions::Application;
use crate::ide::structure::endpoints::Endpoint;
use crate::ide::trace::{self, EffectKind, Start, Step, Subject, Trace};
use crate::ide::{self, Describer};
use crate::model::Symbol;
use crate::tools::arguments::{given, one_of};
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::{Output, abridged, bracketed, branch, mermaid_label};
use crate::tools::selector::select;

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "trace_flow", run).paged()
}

/// Traces an endpoint, page or method through calls, injection and messages: down to databases, HTTP clients and buses,
/// or up to its entry points. Use it to learn what a request does.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// A route, such as POST /api/orders.
    endpoint: Option<String>,
    /// Or a member, page or component, as for find_references.
    symbol: Option<String>,
    /// down or up. Default down.
    direction: Option<String>,
    /// text or mermaid. Default text.
    format: Option<String>,
}

const ROUTES_SHOWN: usize = 8;

fn run(context: &mut Context, arguments: Arguments) -> Result<Flow, Halt> {
    let is_up = one_of("direction", given(&arguments.direction).unwrap_or("down"), &[("down", false), ("up", true)])?;
    let is_diagram =
        one_of("format", given(&arguments.format).unwrap_or("text"), &[("text", false), ("mermaid", true)])?;
    let app = Application::of_code(context.snapshot());
    let found = match (given(&arguments.endpoint), given(&arguments.symbol)) {
        (Some(route), None) if is_up => {
            return Err(
                Error::invalid(format!("{route} is an entry point already"), "pass a symbol, or trace down").into()
            );
        }
        (Some(route), None) => trace::down(&app, at_route(&app, route)?),
        (None, Some(route)) if route.starts_with('/') && !ide::is_position(route) || route.contains(" /") => {
            trace::down(&app, at_route(&app, route)?)
        }
        (None, Some(selector)) if is_up => trace::up(&app, &symbols(context, selector)?),
        (None, Some(selector)) => {
            trace::down(&app, symbols(context, selector)?.into_iter().map(Start::Symbol).collect())
        }
        _ => {
            return Err(Error::invalid(
                "exactly one of endpoint and symbol is needed",
                "pass either endpoint or symbol",
            )
            .into());
        }
    };

    let describer = context.describer();
    let lines = found.lines();
    let describe = |&(depth, step): &(usize, &Step)| FlowLine::new(describer, depth, step);
    let mut steps = Page::new(context, "steps", &lines, describe)?;
    steps.notes.extend(notes_on(&found, is_up));
    let mermaid = if is_diagram { Some(diagram(&Vec::from_iter(lines.iter().map(describe)), is_up)) } else { None };
    Ok(Flow { steps, mermaid })
}

fn at_route(app: &Application, route: &str) -> Result<Vec<Start>, Error> {
    let found = trace::endpoints_at(app.endpoints(), route);
    if found.is_empty() {
        let spelled = |it: &Endpoint| format!("{} {}", it.verb, it.route);
        let mut all: Vec<String> = app.endpoints().iter().map(spelled).collect();
        all.sort_by_cached_key(|other| strsim::levenshtein(other, &route[..route.floor_char_boundary(200)]));
        all.truncate(ROUTES_SHOWN);
        let next = if all.is_empty() {
            "pass a symbol".to_owned()
        } else {
            format!("pass one that list_endpoints gives, such as {}", abridged(&all, ROUTES_SHOWN))
        };
        return Err(Error::new(ErrorCode::NotFound, format!("no endpoint has the route {route}"), next));
    }
    Ok(found.into_iter().map(|endpoint| Start::Endpoint(endpoint.clone().into())).collect())
}

/// A page or a component stands for itself, and any other type for its members.
fn symbols(context: &Context, selector: &str) -> Result<Vec<Symbol>, Error> {
    let model = context.model();
    let mut selected = select(context, selector)?.symbols;
    selected.retain(|&symbol| ide::frameworks::is_main(model, symbol));
    let (mut found, others): (Vec<Symbol>, Vec<Symbol>) =
        selected.into_iter().partition(|&it| trace::has_markup(model, it));
    found.extend(call_graph::roots(model, &others).into_iter().map(Symbol::Member));
    if found.is_empty() {
        return Err(Error::invalid(format!("{selector} has no code to trace"), "pass a method, a page or a component"));
    }
    Ok(found)
}

fn notes_on(trace: &Trace, is_up: bool) -> Vec<String> {
    let mut notes = Vec::new();
    let ends_at_once = |step: &Step| {
        step.branches
            .iter()
            .all(|it| it.branches.is_empty() && it.message.is_none() && matches!(it.subject, Subject::Code(_)))
    };
    if is_up && trace.roots.iter().all(|root| root.branches.is_empty()) {
        notes.push("(no entry point leads to it; get_call_graph shows all callers)".to_owned());
    } else if !is_up && trace.roots.iter().all(ends_at_once) {
        notes.push(
            "(it reaches no database, HTTP client or message that is known; get_call_graph shows all calls)".to_owned(),
        );
    }
    if trace.is_cut_short {
        notes.push(
            "... [the flow is too large: some branches are not followed; trace from one of these members]".to_owned(),
        );
    }
    notes
}

/// Nodes go by numbers, so a name is only ever a label. Arrows follow the calls, and a possible one is dotted.
fn diagram(lines: &[FlowLine], is_up: bool) -> String {
    let mut text = vec!["graph TD".to_owned()];
    let mut nodes: Vec<&FlowLine> = Vec::new();
    let mut above: Vec<usize> = Vec::new();
    for line in lines {
        let is_same = |other: &&FlowLine| (&other.name, &other.path, other.line) == (&line.name, &line.path, line.line);
        let number = nodes.iter().position(is_same).unwrap_or(nodes.len());
        if number == nodes.len() {
            nodes.push(line);
            let (open, close) = match line.kind {
                "code" => ("[", "]"),
                "database" => ("[(", ")]"),
                _ => ("([", "])"),
            };
            text.push(format!("  n{number}{open}\"{}\"{close}", mermaid_label(&line.name)));
        }
        above.truncate(line.depth);
        if let Some(&parent) = above.last() {
            let (from, to) = if is_up { (number, parent) } else { (parent, number) };
            let label = line.message.as_deref().or(line.convention).map(|it| format!("|\"{}\"|", mermaid_label(it)));
            text.push(format!(
                "  n{from} {}{} n{to}",
                if line.proved { "-->" } else { "-.->" },
                label.unwrap_or_default()
            ));
        }
        above.push(number);
    }
    text.join("\n")
}

/// One line of a trace. Its parent is the nearest line above with a smaller depth.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct FlowLine {
    depth: usize,
    /// `endpoint`, `code`, `database`, `http` or `bus`.
    kind: &'static str,
    name: String,
    path: String,
    line: u32,
    /// False where only a possible use leads to it, or one of several implementations.
    proved: bool,
    /// The convention by which a framework leads to it.
    convention: Option<&'static str>,
    /// The message that leads to it.
    message: Option<String>,
    /// It stands earlier in the tree, with its branches.
    repeat: bool,
}

impl FlowLine {
    fn new(describer: Describer, depth: usize, step: &Step) -> FlowLine {
        let model = describer.model;
        let (kind, name, place) = match &step.subject {
            Subject::Endpoint(it) => ("endpoint", format!("{} {}", it.verb, it.route), Some((it.document, it.at))),
            Subject::Code(Node::TopLevel(document, span)) => {
                ("code", "(top level)".to_owned(), Some((*document, span.start)))
            }
            Subject::Code(Node::Symbol(symbol)) => {
                ("code", ide::short_name(model, *symbol), model.place(*symbol).map(|it| (it.part.document, it.name_at)))
            }
            Subject::Effect(effect, document) => {
                let kind = match effect.kind {
                    EffectKind::Database => "database",
                    EffectKind::Http => "http",
                    EffectKind::Bus => "bus",
                };
                (kind, effect.what.clone(), Some((*document, effect.at)))
            }
        };
        let place = place.map(|(id, at)| (model.document(id), at));
        FlowLine {
            depth,
            kind,
            name,
            path: place.map(|(document, _)| document.path.relative_to(describer.base)).unwrap_or_default(),
            line: place.map_or(0, |(document, at)| document.summary.text.line_of(at)),
            proved: step.is_proved,
            convention: step.convention,
            message: step.message.map(|name| name.to_string()),
            repeat: step.is_repeat,
        }
    }
}

impl Entry for FlowLine {}

impl fmt::Display for FlowLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let FlowLine { kind, name, path, line, .. } = self;
        let mut marks = Vec::new();
        if let Some(convention) = self.convention {
            marks.push(format!("by {convention} {}", self.message.as_deref().unwrap_or("")).trim_end().to_owned());
        }
        if self.repeat {
            marks.push("repeat".to_owned());
        }
        write!(f, "{}{}", branch(self.depth), if self.proved { "" } else { "? " })?;
        if *kind != "code" {
            write!(f, "{kind} : ")?;
        }
        write!(f, "{name}")?;
        if !path.is_empty() {
            write!(f, " {path} L{line}")?;
        }
        f.write_str(&bracketed(&marks))
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Flow {
    steps: Page<FlowLine>,
    /// With `format: mermaid`: the whole trace as a diagram.
    mermaid: Option<String>,
}

impl Output for Flow {
    fn blocks(&self) -> Vec<String> {
        match &self.mermaid {
            Some(diagram) => [diagram.clone()].into_iter().chain(self.steps.notes.iter().cloned()).collect(),
            None => self.steps.blocks(),
        }
    }
}
