//! `get_change_impact`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::list_endpoints::EndpointLine;
use crate::base::counted;
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::conventions::Application;
use crate::ide::structure::impact::Reached;
use crate::ide::structure::{Change, ReachedEndpoint};
use crate::ide::{self, Brief, Describer, Subtree};
use crate::tools::arguments::{filled_list, given};
use crate::tools::call::Context;
use crate::tools::notes;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::{Output, bracketed};
use crate::tools::scope::ScopeArguments;
use crate::tools::selector::select;
use crate::workspace::View;

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "get_change_impact", run).paged()
}

/// Shows the callers, public surface, projects, endpoints and tests that a change reaches. Use it before an edit, or to
/// choose tests after one.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// What changes, as for find_references.
    symbol: Option<String>,
    /// Or the files and folders that change.
    #[serde(default)]
    paths: Vec<String>,
    #[serde(flatten)]
    scope: ScopeArguments,
}

enum Row<'a> {
    Code(&'a Reached),
    Endpoint(&'a ReachedEndpoint),
}

fn run(context: &mut Context, arguments: Arguments) -> Result<ChangeImpact, Halt> {
    let scope = arguments.scope.read(context)?;
    let mut paths = Vec::new();
    let change = match given(&arguments.symbol) {
        Some(selector) if arguments.paths.is_empty() => {
            let symbols = select(context, selector)?.symbols;
            if symbols.is_empty() {
                return Err(Error::invalid(format!("{selector} is a local"), "pass the member that holds it").into());
            }
            Change::Symbols(symbols)
        }
        None if !arguments.paths.is_empty() => {
            paths = filled_list("paths", &arguments.paths)?;
            Change::Paths(paths.iter().map(|path| changed_path(context, path)).collect::<Result<_, Halt>>()?)
        }
        _ => {
            return Err(
                Error::invalid("exactly one of symbol and paths is needed", "pass either symbol or paths").into()
            );
        }
    };

    let symbols = if let Change::Symbols(symbols) = &change { &symbols[..] } else { &[] };
    let assets = context.assets(Some(symbols))?;

    let found = ide::change_impact(context.snapshot(), &scope, &change);

    let mut rows: Vec<Row> = found.direct_callers.iter().map(Row::Code).collect();
    rows.extend(found.endpoints.iter().map(Row::Endpoint));
    rows.extend(found.tests.iter().chain(&found.changed_and_public).chain(&found.indirect_callers).map(Row::Code));
    let view = context.view;
    let describer = context.describer();
    let mut reached = Page::new(context, "entries", &rows, |row| match row {
        Row::Code(code) => ImpactLine::of_code(describer, code),
        Row::Endpoint(endpoint) => ImpactLine::of_endpoint(view, endpoint),
    })?;
    reached.notes.extend(notes::named_in_assets(&view.base, &Application::new(&view.snapshot, &assets), symbols));
    reached.notes.extend(notes::unseen_callers(context.snapshot(), &found.changed_symbols));
    for &at in &found.paths_without_code {
        reached.notes.push(format!("... [not followed: {} has no code that is compiled]", paths[at]));
    }
    Ok(ChangeImpact {
        changed: found.changed,
        direct_callers: found.direct_callers.len(),
        indirect_callers: found.indirect_callers.len(),
        public_symbols: found.public_symbols,
        endpoints: found.endpoints.len(),
        tests: found.tests.len(),
        projects: found.projects,
        reached,
    })
}

/// A list from version control has deleted files too, so the error says to drop those.
fn changed_path(context: &mut Context, path: &str) -> Result<Subtree, Halt> {
    match context.find_path("paths", path) {
        Ok(found) => Ok(found.into()),
        Err(Halt::Failed(error)) if error.code == ErrorCode::NotFound => {
            let base = &context.view.base;
            let next = format!("pass paths that are absolute or relative to {base}, without deleted files");
            Err(Error { next, ..error }.into())
        }
        Err(halt) => Err(halt),
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ChangeImpact {
    changed: usize,
    direct_callers: usize,
    indirect_callers: usize,
    /// Among the changed symbols and their callers.
    public_symbols: usize,
    endpoints: usize,
    tests: usize,
    /// Those that hold any of it.
    projects: Vec<String>,
    /// Direct callers, endpoints, tests, the public symbols that are changed, and then the other callers.
    reached: Page<ImpactLine>,
}

impl Output for ChangeImpact {
    fn blocks(&self) -> Vec<String> {
        let counts = [
            counted(self.direct_callers, "direct caller"),
            counted(self.indirect_callers, "indirect caller"),
            counted(self.public_symbols, "public symbol"),
            counted(self.endpoints, "endpoint"),
            counted(self.tests, "test"),
        ];
        let projects = if self.projects.is_empty() { "none".to_owned() } else { self.projects.join(", ") };
        let changed = counted(self.changed, "symbol");
        let summary = format!("change : {changed}\nreaches : {}\nprojects : {projects}", counts.join(", "));
        let lines = self.reached.entries.iter().map(ImpactLine::to_string);
        [summary].into_iter().chain(lines).chain(self.reached.closing_blocks()).collect()
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct ImpactLine {
    /// `changed`, `caller`, `endpoint` or `test`.
    kind: &'static str,
    symbol: Option<Brief>,
    endpoint: Option<EndpointLine>,
    /// The uses between the change and the symbol.
    depth: usize,
    /// False where the way to it has a use that is only possible.
    proved: bool,
    /// Another assembly can name it.
    public: bool,
    /// The convention by which a framework makes it a caller.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    convention: Option<&'static str>,
}

impl ImpactLine {
    fn of_code(describer: Describer, reached: &Reached) -> ImpactLine {
        ImpactLine {
            kind: match reached.depth {
                _ if reached.is_test => "test",
                0 => "changed",
                _ => "caller",
            },
            symbol: Some(reached.node.brief(describer)),
            endpoint: None,
            depth: reached.depth,
            proved: reached.is_proved,
            public: reached.is_public,
            convention: reached.convention,
        }
    }

    fn of_endpoint(view: &View, reached: &ReachedEndpoint) -> ImpactLine {
        let endpoint = Some(EndpointLine::new(view, &reached.endpoint));
        ImpactLine {
            kind: "endpoint",
            symbol: None,
            endpoint,
            depth: 0,
            proved: reached.is_proved,
            public: false,
            convention: None,
        }
    }
}

impl Entry for ImpactLine {}

impl fmt::Display for ImpactLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{} : ", self.kind, if self.proved { "" } else { "?" })?;
        if let Some(symbol) = &self.symbol {
            symbol.fmt(f)?;
        }
        if let Some(endpoint) = &self.endpoint {
            endpoint.fmt(f)?;
        }
        let mut marks = Vec::new();
        if self.depth > 1 {
            marks.push(format!("depth {}", self.depth));
        }
        if self.public {
            marks.push("public".to_owned());
        }
        if let Some(convention) = self.convention {
            marks.push(format!("by {convention}"));
        }
        f.write_str(&bracketed(&marks))
    }
}
