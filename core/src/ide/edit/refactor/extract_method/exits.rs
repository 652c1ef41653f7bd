//! How control leaves the extracted code, and so what the call has to do next.

use super::Region;
use crate::base::Span;
use crate::error::Error;
use crate::ide::edit::refactor::unfit;
use crate::ide::flow::{self, Flow};
use crate::lang::csharp::is_iterator;
use crate::model::tree::NodeKind;

pub enum Exit {
    /// It is an expression.
    Value,
    /// At its end, and nowhere else.
    End,
    /// By jumps that are all alike, or by an exception.
    Jump {
        /// The statement that repeats them after the call. `None` for a `return` with a value.
        statement: Option<String>,
        /// It may also come to its end, so the method has to say which way it left.
        is_conditional: bool,
        places: Vec<Span>,
    },
}

impl Region<'_, '_> {
    pub(super) fn flow(&self) -> Result<Flow, Error> {
        flow::analyze(&self.site.body, self.span)
            .ok_or_else(|| unfit("the member is too large for its flow to be followed"))
    }
}

impl Exit {
    pub fn of(regions: &[Region]) -> Result<Exit, Error> {
        let main = &regions[0];
        let site = main.site;
        if main.is_expression() {
            return Ok(Exit::Value);
        }
        let mut places: Vec<Span> = Vec::new();
        let mut reaches_end = false;
        for region in regions {
            let flow = region.flow()?;
            if let Some(entry) = flow.entries.first() {
                return Err(unfit(format!("{} jumps into the lines", site.place(entry.start))));
            }
            if let Some(given) = region.own_nodes().find(|node| node.kind() == NodeKind::Yield) {
                return Err(unfit(format!("{} yields, which only the iterator itself can", site.place(given.start()))));
            }
            if !flow.is_start_reachable {
                return Err(unfit("no path reaches the lines"));
            }
            places.extend(flow.exits);
            reaches_end |= flow.is_end_reachable;
        }
        places.sort_by_cached_key(|span| span.start);
        places.dedup();
        if places.is_empty() && reaches_end {
            return Ok(Exit::End);
        }
        let function = main.function();
        let returns_value = !site.is_void(&site.result_of(function)) && function.kind() != NodeKind::Root
            || places.iter().any(|span| {
                span.of(site.text()).trim_end_matches([';', ' ']).len() > "return".len()
                    && span.of(site.text()).starts_with("return")
            });
        let statement_of = |span: &Span| match site.document.summary.code().one_line(*span) {
            jump if jump.starts_with("return") && returns_value => None,
            jump => Some(jump),
        };
        let statement = match places.first() {
            Some(first) => statement_of(first),
            None if is_iterator(function) => Some("yield break;".to_owned()),
            None if returns_value => None,
            None => Some("return;".to_owned()),
        };
        if let Some(other) = places.iter().find(|span| statement_of(span) != statement) {
            let (first, other) = (site.place(places[0].start), site.place(other.start));
            return Err(unfit(format!("the lines are left in different ways, at {first} and {other}")));
        }
        Ok(Exit::Jump { statement, is_conditional: reaches_end, places })
    }

    /// Whether the method's result is free to carry a variable.
    pub fn leaves_result_free(&self) -> bool {
        matches!(self, Exit::End)
    }
}
