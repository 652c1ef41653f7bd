//! `get_call_graph`.

use std::fmt;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::counted;
use crate::error::{Error, Halt};
use crate::ide::call_graph::{self, Direction, Line, Stop};
use crate::ide::conventions::Application;
use crate::ide::{self, Brief, Describer};
use crate::model::{MemberId, Symbol};
use crate::tools::arguments::lower_case;
use crate::tools::call::Context;
use crate::tools::notes;
use crate::tools::paging::{Entry, Page, needs_pages};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::{abridged, bracketed, branch};
use crate::tools::selector::Selector;

pub fn tool() -> Tool {
    Tool::query(Toolset::NAVIGATE, "get_call_graph", run).paged()
}

/// Shows who calls a member, or what it calls, as a tree that follows virtual and interface dispatch. Use it to trace a flow.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    symbol: Selector,
    /// callers (default) or callees.
    direction: Option<String>,
    /// Calls to follow, 1 to 10. Default 2.
    depth: Option<usize>,
    /// Mark what is registered.
    injection: Option<bool>,
    /// Hide properties, libraries.
    fold: Option<bool>,
}

const DEFAULT_DEPTH: usize = 2;
const MOST_DEPTH: usize = 10;
const LINES_SHOWN: usize = 8;
const UNBOUND_SHOWN: usize = 40;

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<CallLine>, Halt> {
    let direction = direction(&arguments.direction)?;
    let depth = arguments.depth.unwrap_or(DEFAULT_DEPTH);
    if !(1..=MOST_DEPTH).contains(&depth) {
        return Err(Error::invalid(format!("depth is {depth}"), format!("use a depth from 1 to {MOST_DEPTH}")).into());
    }
    let roots = roots(context, &arguments.symbol)?;
    let symbols: Vec<Symbol> =
        roots.iter().copied().map(Symbol::Member).filter(|_| direction == Direction::Callers).collect();
    let assets = context.assets(Some(&symbols))?;

    let mut lines = ide::call_tree(context.snapshot(), &roots, direction, depth);
    if arguments.injection.unwrap_or(false) {
        call_graph::mark_injected(&Application::of_code(context.snapshot()), &mut lines);
    }

    let describer = context.describer();
    let describe = |line: &Line| CallLine::new(describer, line);
    // The released toolsets show all that fits on one page.
    let folds = || arguments.fold.unwrap_or_else(|| context.is_lean || needs_pages(context, &lines, describe));
    let mut folded = 0;
    if direction == Direction::Callees && folds() {
        folded = call_graph::fold(context.model(), &mut lines);
    }
    let mut page = Page::new(context, "members", &lines, describe)?;
    let named = notes::named_in_assets(describer.base, &Application::new(context.snapshot(), &assets), &symbols);
    if lines.iter().all(|line| line.depth == 0) && named.is_empty() && folded == 0 {
        page.notes.push(if direction == Direction::Callers { "(no callers)" } else { "(no callees)" }.to_owned());
    }
    page.notes.extend(named);
    page.notes.extend(notes::unseen_callers(context.snapshot(), &symbols));
    page.notes.extend(unbound_calls(&page.entries));
    if folded > 0 {
        page.notes
            .push(format!("... [folded: {} of properties and libraries; pass fold: false]", counted(folded, "call")));
    }
    let not_followed = lines.iter().filter(|line| line.stop == Some(Stop::TooLarge)).count();
    if not_followed > 0 {
        let members = counted(not_followed, "member");
        page.notes.push(format!("... [the graph is too large: {members} not followed; ask about one of them]"));
    }
    Ok(page)
}

fn unbound_calls(lines: &[CallLine]) -> Option<String> {
    let names: IndexSet<&String> = lines.iter().flat_map(|line| &line.unbound_names).collect();
    if names.is_empty() {
        return None;
    }
    let names: Vec<String> = names.into_iter().cloned().collect();
    Some(format!("... [not bound: {}]", abridged(&names, UNBOUND_SHOWN)))
}

fn direction(given: &Option<String>) -> Result<Direction, Error> {
    match lower_case(given).as_str() {
        "" | "callers" => Ok(Direction::Callers),
        "callees" => Ok(Direction::Callees),
        other => Err(Error::invalid(format!("direction has the unknown value \"{other}\""), "use callers or callees")),
    }
}

/// The members that a selector stands for. There is at least one.
pub fn roots(context: &Context, selector: &Selector) -> Result<Vec<MemberId>, Error> {
    let roots = call_graph::roots(context.model(), &selector.select(context)?.symbols);
    if roots.is_empty() {
        let cause = format!("{} is not a member, nor a type with members to call", selector.text()?);
        return Err(Error::invalid(cause, "pass a method, constructor or property; find_references takes any symbol"));
    }
    Ok(roots)
}

/// One line of a call tree. Its parent is the nearest line above with a smaller depth.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct CallLine {
    depth: usize,
    #[serde(flatten)]
    brief: Brief,
    /// Where the calls are, in the caller's file.
    lines: Vec<u32>,
    /// False for a call that is only possible.
    proved: bool,
    /// The member that a caller names, where only dispatch leads on to the parent.
    via: Option<String>,
    /// It overrides or implements the parent, so a call of the parent may run it.
    dispatch: bool,
    /// The convention by which a framework makes the call, or chooses this implementation.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    convention: Option<&'static str>,
    /// Why it has no children here: `cycle`, `repeat` or `not followed`.
    stop: Option<&'static str>,
    /// Calls in its body whose target is not known.
    unbound: usize,
    /// Their names, each once.
    unbound_names: Vec<String>,
}

impl CallLine {
    fn new(describer: Describer, line: &Line) -> CallLine {
        let edge = &line.edge;
        CallLine {
            depth: line.depth,
            brief: edge.node.brief(describer),
            lines: edge.lines.clone(),
            proved: edge.is_proved,
            via: edge.via.map(|symbol| ide::short_name(describer.model, symbol)),
            dispatch: edge.is_dispatch,
            convention: edge.convention,
            stop: line.stop.map(|stop| match stop {
                Stop::Cycle => "cycle",
                Stop::Repeat => "repeat",
                Stop::TooLarge => "not followed",
            }),
            unbound: line.unbound.len(),
            unbound_names: line.unbound.iter().collect::<IndexSet<_>>().iter().map(|name| name.to_string()).collect(),
        }
    }
}

impl Entry for CallLine {}

impl fmt::Display for CallLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut marks: Vec<String> = self.lines.iter().take(LINES_SHOWN).map(|line| format!("L{line}")).collect();
        if self.lines.len() > LINES_SHOWN {
            marks.push(format!("{} more", self.lines.len() - LINES_SHOWN));
        }
        if let Some(via) = &self.via {
            marks.push(format!("via {via}"));
        }
        if self.dispatch {
            marks.push("dispatch".to_owned());
        }
        if let Some(convention) = self.convention {
            marks.push(format!("by {convention}"));
        }
        if let Some(stop) = self.stop {
            marks.push(stop.to_owned());
        }
        if self.unbound > 0 {
            marks.push(counted(self.unbound, "unbound call"));
        }
        let doubt = if self.proved { "" } else { "? " };
        write!(f, "{}{doubt}{}{}", branch(self.depth), self.brief, bracketed(&marks))
    }
}
