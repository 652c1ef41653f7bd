//! `get_type_hierarchy`.

use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;

use super::select::select;
use crate::error::{Error, Halt};
use crate::ide::{self, Base, Brief};
use crate::model::{Model, Symbol};
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Relation {
    Selected,
    /// A base type, or a member that is overridden or implemented.
    Base,
    /// A descendant, or a member that overrides or implements.
    Derived,
}

/// Its parent is the nearest line above with a smaller depth. A base that cannot be found has the kind `missing`.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct HierarchyLine {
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
        self.heading.iter().try_for_each(|heading| writeln!(f, "{heading} :"))?;
        write!(f, "{}{}{}", "\t".repeat(self.depth), if self.depth > 0 { "-" } else { "" }, self.brief)?;
        if self.brief.kind == "missing" { write!(f, " [missing]") } else { Ok(()) }
    }
}

#[derive(Clone, Copy)]
struct Row {
    relation: Relation,
    depth: usize,
    node: Base,
    heading: Option<&'static str>,
}

/// `copies` is one declaration, in each project that compiles it.
fn rows(model: &Model, copies: &[Symbol]) -> Vec<Row> {
    let (mut types, mut members) = (Vec::new(), Vec::new());
    for &symbol in copies {
        match symbol {
            Symbol::Type(id) => types.push(id),
            Symbol::Member(id) => members.push(id),
            Symbol::Namespace(_) => return Vec::new(),
        }
    }
    let (above, below) = if members.is_empty() {
        ("bases", "derived")
    } else {
        ("overrides or implements", "overridden or implemented by")
    };
    let derived = ide::inheritance_tree(model, &types).into_iter().map(|(depth, id)| (depth, Symbol::Type(id)));
    let overriders = ide::override_tree(model, &members).into_iter().map(|(depth, id)| (depth, Symbol::Member(id)));
    let descendants = derived.chain(overriders).map(|(depth, symbol)| (depth, Base::Known(symbol))).collect();
    let mut rows = vec![Row { relation: Relation::Selected, depth: 0, node: Base::Known(copies[0]), heading: None }];
    for (relation, heading, tree) in
        [(Relation::Base, above, ide::base_tree(model, copies[0])), (Relation::Derived, below, descendants)]
    {
        let row = |(at, (depth, node))| Row { relation, depth, node, heading: (at == 0).then_some(heading) };
        rows.extend(tree.into_iter().skip(1).enumerate().map(row));
    }
    rows
}

fn missing_brief(written: String) -> Brief {
    Brief {
        path: String::new(),
        start_line: 0,
        end_line: 0,
        namespace: String::new(),
        name: written.split('<').next().unwrap_or("").to_owned(),
        kind: "missing".to_owned(),
        signature: written,
        parts: 1,
    }
}

pub fn get(context: &mut Context) -> Result<Page<HierarchyLine>, Halt> {
    let (model, describer, selector) = (context.model(), context.describer(), context.arguments.filled("symbol")?);
    let mut declarations: IndexMap<_, Vec<Symbol>> = IndexMap::new();
    for symbol in select(context, selector)?.symbols {
        declarations.entry(ide::source_of(model, symbol).ok_or(symbol)).or_default().push(symbol);
    }
    let rows: Vec<Row> = declarations.values().flat_map(|copies| rows(model, copies)).collect();
    if rows.is_empty() {
        let cause = format!("{selector} is neither a type nor a member");
        return Err(Error::invalid(cause, "pass a type, or one of its members").into());
    }
    let mut page = Page::of(context, "symbols", &rows, |Row { relation, depth, node, heading }| {
        let brief = match node {
            Base::Known(symbol) => describer.brief(symbol),
            Base::Missing(id, at) => {
                missing_brief(model.bases(id).missing.get(at).map(|ty| model.show(ty)).unwrap_or_default())
            }
        };
        HierarchyLine { relation, depth, brief, heading }
    })?;
    let has_missing_base = |row: &Row| {
        row.depth == 0 && matches!(row.node, Base::Known(Symbol::Member(id)) if model.ancestry(id.owner).is_incomplete)
    };
    if rows.iter().any(has_missing_base) {
        page.notes.push("... [a base of its type is missing, so it may override or implement more]".to_owned());
    } else if rows.iter().all(|row| row.depth == 0) {
        page.notes.push("(nothing above or below it)".to_owned());
    }
    Ok(page)
}
