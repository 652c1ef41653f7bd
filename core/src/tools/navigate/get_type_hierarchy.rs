//! `get_type_hierarchy`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Halt};
use crate::ide::{self, Base, Brief, Describer, Hierarchy, TreeLine};
use crate::model::Symbol;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::branch;
use crate::tools::selector::Selector;

pub fn tool() -> Tool {
    Tool::query(Toolset::NAVIGATE, "get_type_hierarchy", run).paged()
}

/// Shows a type's bases and descendants, or what a member overrides or implements and the reverse. Use it to find
/// implementations.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    symbol: Selector,
}

const MISSING: &str = "missing";

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<HierarchyLine>, Halt> {
    let selected = arguments.symbol.select(context)?;
    let hierarchies = ide::hierarchies(context.snapshot(), &selected.symbols);
    if hierarchies.is_empty() {
        let cause = format!("{} is neither a type nor a member", arguments.symbol.text()?);
        return Err(Error::invalid(cause, "pass a type, or one of its members").into());
    }
    let describer = context.describer();
    let rows: Vec<Row> = hierarchies.iter().flat_map(rows).collect();
    let mut page = Page::new(context, "symbols", &rows, |row| HierarchyLine {
        relation: row.relation,
        depth: row.line.depth,
        brief: brief(describer, row.line.item),
        heading: row.heading,
    })?;
    if let Some(reason) = hierarchies.iter().find_map(|hierarchy| hierarchy.past_limit.as_ref()) {
        page.notes.push(format!("... [not followed: {reason}]"));
    } else if hierarchies.iter().any(|hierarchy| hierarchy.is_incomplete) {
        page.notes.push("... [a base of its type is missing, so it may override or implement more]".to_owned());
    } else if rows.len() == hierarchies.len() {
        page.notes.push("(nothing above or below it)".to_owned());
    }
    Ok(page)
}

/// A line that is not yet described, since it may not be on the page.
struct Row {
    relation: Relation,
    line: TreeLine<Base>,
    heading: Option<&'static str>,
}

fn rows(hierarchy: &Hierarchy) -> Vec<Row> {
    let root = TreeLine { depth: 0, item: Base::Known(hierarchy.symbol) };
    let mut rows = vec![Row { relation: Relation::Selected, line: root, heading: None }];
    let is_type = matches!(hierarchy.symbol, Symbol::Type(_));

    let mut heading = Some(if is_type { "bases" } else { "overrides or implements" });
    for &line in &hierarchy.above {
        rows.push(Row { relation: Relation::Base, line, heading: heading.take() });
    }
    let mut heading = Some(if is_type { "derived" } else { "overridden or implemented by" });
    for &TreeLine { depth, item } in &hierarchy.below {
        let line = TreeLine { depth, item: Base::Known(item) };
        rows.push(Row { relation: Relation::Derived, line, heading: heading.take() });
    }
    rows
}

fn brief(describer: Describer, base: Base) -> Brief {
    let model = describer.model;
    let written = match base {
        Base::Known(symbol) => return describer.brief(symbol),
        Base::Missing(id, at) => model.show(&model.bases(id).missing[at]),
    };
    Brief {
        path: String::new(),
        start_line: 0,
        end_line: 0,
        namespace: String::new(),
        outer: None,
        name: written.split('<').next().unwrap_or("").to_owned(),
        kind: MISSING.to_owned(),
        signature: written,
        parts: 1,
    }
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
enum Relation {
    Selected,
    /// A base type, or a member that is overridden or implemented.
    Base,
    /// A descendant, or a member that overrides or implements.
    Derived,
}

/// Its parent is the nearest line above with a smaller depth. A base that cannot be found has the kind `missing`.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct HierarchyLine {
    relation: Relation,
    depth: usize,
    #[serde(flatten)]
    brief: Brief,
    #[serde(skip)]
    heading: Option<&'static str>,
}

impl Entry for HierarchyLine {}

impl fmt::Display for HierarchyLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(heading) = self.heading {
            writeln!(f, "{heading} :")?;
        }
        write!(f, "{}{}", branch(self.depth), self.brief)?;
        if self.brief.kind == MISSING {
            f.write_str(" [missing]")?;
        }
        Ok(())
    }
}
