//! `get_call_graph`.

use std::fmt;

use serde::Serialize;

use super::select::select;
use crate::base::counted;
use crate::error::{Error, Halt};
use crate::ide::call_graph::{self, Direction, Line, Stop};
use crate::ide::references::Search;
use crate::ide::{self, Brief, Describer};
use crate::model::{MemberId, Role, Symbol};
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};

const DEFAULT_DEPTH: usize = 2;
const MOST_DEPTH: usize = 10;
const SHOWN_LINES: usize = 8;

/// One line of a call tree. Its parent is the nearest line above with a smaller depth.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CallLine {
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
    /// Why it has no children here: `cycle`, `repeat` or `not followed`.
    stop: Option<String>,
    /// Calls in its body whose target is not known.
    unbound: usize,
}

impl Entry for CallLine {}

impl fmt::Display for CallLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut marks: Vec<String> = self.lines.iter().take(SHOWN_LINES).map(|line| format!("L{line}")).collect();
        marks.extend((self.lines.len() > SHOWN_LINES).then(|| format!("{} more", self.lines.len() - SHOWN_LINES)));
        marks.extend(self.via.iter().map(|via| format!("via {via}")));
        marks.extend(self.dispatch.then(|| "dispatch".to_owned()));
        marks.extend(self.stop.clone());
        marks.extend((self.unbound > 0).then(|| counted(self.unbound, "unbound call")));
        let (dash, doubt) = (if self.depth > 0 { "-" } else { "" }, if self.proved { "" } else { "? " });
        write!(f, "{}{dash}{doubt}{}", "\t".repeat(self.depth), self.brief)?;
        if marks.is_empty() { Ok(()) } else { write!(f, " [{}]", marks.join(", ")) }
    }
}

fn direction(context: &Context) -> Result<Direction, Error> {
    match context.arguments.text("direction").unwrap_or("").trim().to_ascii_lowercase().as_str() {
        "" | "callers" => Ok(Direction::Callers),
        "callees" => Ok(Direction::Callees),
        other => Err(Error::invalid(format!("direction has the unknown value \"{other}\""), "use callers or callees")),
    }
}

/// A type stands for the members that it declares.
pub fn members_of(context: &Context, selector: &str) -> Result<Vec<MemberId>, Error> {
    let model = context.model();
    let of_symbol = |symbol| match symbol {
        Symbol::Namespace(_) => Vec::new(),
        Symbol::Member(id) => vec![id],
        Symbol::Type(id) => {
            let is_root = |&member: &MemberId| {
                call_graph::is_callable(model, member)
                    && (model.role(member) != Some(Role::Implicit) || model.member_name(member) == ".ctor")
            };
            model.members_of(id).filter(is_root).collect()
        }
    };
    let roots: Vec<MemberId> = select(context, selector)?.symbols.into_iter().flat_map(of_symbol).collect();
    if roots.is_empty() {
        let cause = format!("{selector} is not a member, nor a type with members to call");
        return Err(Error::invalid(cause, "pass a method, constructor or property; find_references takes any symbol"));
    }
    Ok(roots)
}

fn describe(describer: Describer, line: &Line) -> CallLine {
    let (model, edge) = (describer.model, &line.edge);
    let word = |stop| match stop {
        Stop::Cycle => "cycle",
        Stop::Repeat => "repeat",
        Stop::TooLarge => "not followed",
    };
    CallLine {
        depth: line.depth,
        brief: edge.node.brief(describer),
        lines: edge.lines.clone(),
        proved: edge.is_proved,
        via: edge.via.map(|symbol| ide::short_name(model, symbol)),
        dispatch: edge.is_dispatch,
        stop: line.stop.map(|stop| word(stop).to_owned()),
        unbound: line.unbound,
    }
}

pub fn get(context: &mut Context) -> Result<Page<CallLine>, Halt> {
    let (direction, depth) = (direction(context)?, context.arguments.count("depth").unwrap_or(DEFAULT_DEPTH));
    if !(1..=MOST_DEPTH).contains(&depth) {
        return Err(Error::invalid(format!("depth is {depth}"), format!("use a depth from 1 to {MOST_DEPTH}")).into());
    }
    let search = Search { model: context.model(), bindings: &context.view.snapshot.bindings };
    let roots = members_of(context, context.arguments.filled("symbol")?)?;
    let (lines, describer) = (call_graph::call_tree(&search, &roots, direction, depth), context.describer());
    let mut page = Page::of(context, "members", &Vec::from_iter(&lines), |line| describe(describer, line))?;
    if lines.iter().all(|line| line.depth == 0) {
        page.notes.push(format!("(no {})", if direction == Direction::Callers { "callers" } else { "callees" }));
    }
    let left = lines.iter().filter(|line| line.stop == Some(Stop::TooLarge)).count();
    if left > 0 {
        page.notes.push(format!(
            "... [the graph is too large: {} not followed; ask about one of them]",
            counted(left, "member")
        ));
    }
    Ok(page)
}
