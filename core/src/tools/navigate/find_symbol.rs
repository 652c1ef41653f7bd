//! `find_symbol`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Halt};
use crate::ide::{self, Brief, SymbolMatches, SymbolOptions};
use crate::model::Symbol;
use crate::tools::arguments::filled_list;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::{kinds, notes, scope};

pub fn tool() -> Tool {
    Tool::query(Toolset::NAVIGATE, "find_symbol", run).paged()
}

/// Finds types, members and namespaces by name, best first. Use it when you know only part of a name.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// Names, Type.Member, globs (*Service) or camel humps (OrdSer).
    query: Vec<String>,
    /// type, member, namespace, or a kind such as interface or method.
    #[serde(default)]
    kinds: Vec<String>,
    /// Only in this project.
    project: Option<String>,
    /// Add framework and package symbols.
    #[serde(default)]
    external: bool,
}

const CANDIDATES_SHOWN: usize = 8;
/// About as many as one page holds.
const SHARED_PAGE_MATCHES: usize = 30;

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<SymbolMatch>, Halt> {
    let kinds = kinds::of_symbols(&arguments.kinds)?;
    let queries = filled_list("query", &arguments.query)?;
    let projects = scope::projects(context, &arguments.project)?;
    let options = SymbolOptions { kinds: &kinds, projects: projects.as_deref(), includes_external: arguments.external };

    let answers = ide::find_symbols(context.snapshot(), &queries, &options);

    let rows = rows(&answers);
    if rows.is_empty() {
        return Ok(miss(context, &answers, &options)?);
    }
    let describer = context.describer();
    let mut page = Page::new(context, "symbols", &rows, |row| SymbolMatch {
        query: row.query.to_owned(),
        brief: describer.brief(row.symbol),
        has_heading: false,
    })?;
    for run in page.entries.chunk_by_mut(|a, b| a.query == b.query) {
        run[0].has_heading = queries.len() > 1;
    }
    let missed = answers.iter().filter(|answer| answer.symbols.is_empty());
    page.notes.extend(missed.map(|answer| format!("(no match for {})", answer.query)));
    page.notes.extend(switched_off_notes(context, &answers));
    Ok(page)
}

struct Row<'a> {
    query: &'a str,
    symbol: Symbol,
}

/// Each query's best come first, so that a broad one cannot push the others off the first page.
fn rows<'a>(answers: &[SymbolMatches<'a>]) -> Vec<Row<'a>> {
    let share = (SHARED_PAGE_MATCHES / answers.len()).max(1);
    let mut best = Vec::new();
    let mut rest = Vec::new();
    for answer in answers {
        let mut rows = answer.symbols.iter().map(|&symbol| Row { query: answer.query, symbol });
        best.extend(rows.by_ref().take(share));
        rest.extend(rows);
    }
    best.append(&mut rest);
    best
}

fn miss(context: &Context, answers: &[SymbolMatches], options: &SymbolOptions) -> Result<Page<SymbolMatch>, Error> {
    let candidates = answers.iter().flat_map(|answer| answer.candidates.iter().take(CANDIDATES_SHOWN));
    let candidates: Vec<Brief> = candidates.map(|&symbol| context.describer().brief(symbol)).collect();
    let mut notes = switched_off_notes(context, answers);
    if candidates.is_empty() && !options.includes_external {
        notes.push("... [not searched: the framework and packages; pass external true]".to_owned());
    }
    Page::miss(context, candidates, notes)
}

fn switched_off_notes(context: &Context, answers: &[SymbolMatches]) -> Vec<String> {
    let found = answers.iter().filter_map(|answer| answer.switched_off.as_ref());
    found.map(|found| notes::switched_off(&context.view.base, found)).collect()
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct SymbolMatch {
    query: String,
    #[serde(flatten)]
    brief: Brief,
    #[serde(skip)]
    has_heading: bool,
}

impl Entry for SymbolMatch {}

impl fmt::Display for SymbolMatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.has_heading {
            writeln!(f, "query : {}", self.query)?;
        }
        self.brief.fmt(f)
    }
}
