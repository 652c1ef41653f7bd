//! `get_change_impact`.

use std::collections::BTreeSet;
use std::fmt;

use serde::Serialize;

use super::endpoints::{EndpointLine, in_scope};
use super::search;
use crate::base::{HashSet, counted};
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::call_graph::Node;
use crate::ide::structure::impact::{self, Reached};
use crate::ide::{Brief, name_of, source_of};
use crate::model::index::DocumentId;
use crate::tools::call::{Context, within_reach};
use crate::tools::navigate::select::select;
use crate::tools::paging::{Entry, Page};
use crate::tools::render::Output;
use crate::tools::scope;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ImpactLine {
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
}

impl Entry for ImpactLine {}

impl fmt::Display for ImpactLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{} : ", self.kind, if self.proved { "" } else { "?" })?;
        self.symbol.iter().try_for_each(|symbol| write!(f, "{symbol}"))?;
        self.endpoint.iter().try_for_each(|endpoint| write!(f, "{endpoint}"))?;
        let depth = (self.depth > 1).then(|| format!("depth {}", self.depth));
        let marks: Vec<String> = depth.into_iter().chain(self.public.then(|| "public".to_owned())).collect();
        if marks.is_empty() { Ok(()) } else { write!(f, " [{}]", marks.join(", ")) }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ChangeImpact {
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

/// The documents under a path, or those of the project that it names.
fn documents_under(context: &mut Context, path: &str) -> Result<Vec<DocumentId>, Halt> {
    let (snapshot, base) = (&context.view.snapshot, &context.view.base);
    let found = within_reach(context.vfs, std::slice::from_ref(&snapshot.site.reach), "paths", path, &base.join(path))?;
    let next = format!("pass paths that are absolute or relative to {base}, without deleted files");
    let found =
        found.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("paths \"{path}\" does not exist"), next))?;
    let under = snapshot.model.documents.iter().enumerate().filter(|(_, it)| {
        let is_of_project = snapshot.set.projects[it.assembly.index()].path == found.path;
        !it.is_generated && (it.path.is_within(&found.path) || it.path.is_within(&found.real) || is_of_project)
    });
    Ok(under.map(|(at, _)| DocumentId::new(at)).collect())
}

/// What changes, and notes on the paths that tell nothing.
fn change(context: &mut Context) -> Result<(Vec<Node>, Vec<String>), Halt> {
    let (model, arguments) = (context.model(), context.arguments);
    match (context.arguments.given("symbol"), arguments.list("paths")) {
        (Some(selector), None) => {
            let symbols = select(context, selector)?.symbols;
            if symbols.is_empty() {
                return Err(Error::invalid(format!("{selector} is a local"), "pass the member that holds it").into());
            }
            Ok((impact::with_members(model, &symbols), Vec::new()))
        }
        (None, Some(_)) => {
            let (mut documents, mut notes) = (BTreeSet::new(), Vec::new());
            for path in arguments.filled_list("paths")? {
                let under = documents_under(context, path)?;
                notes.extend(
                    under.is_empty().then(|| format!("... [not followed: {path} has no code that is compiled]")),
                );
                documents.extend(under);
            }
            Ok((impact::contents(model, &Vec::from_iter(documents)), notes))
        }
        _ => Err(Error::invalid("exactly one of symbol and paths is needed", "pass either symbol or paths").into()),
    }
}

fn kind_of(reached: &Reached) -> &'static str {
    match reached.depth {
        _ if reached.is_test => "test",
        0 => "changed",
        _ => "caller",
    }
}

#[derive(Clone, Copy)]
enum Item<'a> {
    Code(&'a Reached),
    Endpoint(&'a EndpointLine, bool),
}

pub fn get(context: &mut Context) -> Result<ChangeImpact, Halt> {
    let (scope, (changed, notes)) = (scope::documents(context)?, change(context)?);
    let (model, describer, is_wanted) = (context.model(), context.describer(), in_scope(context, &scope)?);
    let impact::Impact { mut reached, mut endpoints } = impact::of(&search(context), &changed);
    // A file that several projects compile is listed once, but counts for each of them.
    let identity = |it: &Reached| match it.node {
        Node::Symbol(symbol) => (source_of(model, symbol), Some(name_of(model, symbol))),
        Node::TopLevel(document, span) => (Some((&model.document(document).path, span.start)), None),
    };
    let changed = reached.iter().filter(|it| it.depth == 0).map(identity).collect::<HashSet<_>>().len();
    reached.retain(|it| scope.binary_search(&it.document).is_ok());
    endpoints.retain(|(endpoint, _)| is_wanted(endpoint));
    let project =
        |it: &Reached| context.view.snapshot.set.projects[model.document(it.document).assembly.index()].name.clone();
    let projects: BTreeSet<String> = reached.iter().map(project).collect();
    let mut seen = HashSet::default();
    reached.retain(|it| seen.insert(identity(it)));

    let those = |is_one: fn(&Reached) -> bool| Vec::from_iter(reached.iter().filter(|it| is_one(it)).map(Item::Code));
    let (direct, indirect) = (those(|it| it.depth == 1 && !it.is_test), those(|it| it.depth > 1 && !it.is_test));
    let (tests, surface) = (those(|it| it.is_test), those(|it| it.depth == 0 && it.is_public));
    let lines: Vec<_> = endpoints.iter().map(|(it, is_proved)| (EndpointLine::of(context, it), *is_proved)).collect();
    let routes: Vec<Item> = lines.iter().map(|(line, is_proved)| Item::Endpoint(line, *is_proved)).collect();
    let items = [&direct[..], &routes, &tests, &surface, &indirect].concat();
    let mut page = Page::of(context, "entries", &items, |item| match item {
        Item::Endpoint(line, proved) => {
            ImpactLine { kind: "endpoint", symbol: None, endpoint: Some(line.clone()), depth: 0, proved, public: false }
        }
        Item::Code(it) => ImpactLine {
            kind: kind_of(it),
            symbol: Some(it.node.brief(describer)),
            endpoint: None,
            depth: it.depth,
            proved: it.is_proved,
            public: it.is_public,
        },
    })?;
    page.notes.extend(notes);
    Ok(ChangeImpact {
        changed,
        direct_callers: direct.len(),
        indirect_callers: indirect.len(),
        public_symbols: reached.iter().filter(|it| it.is_public).count(),
        endpoints: routes.len(),
        tests: tests.len(),
        projects: projects.into_iter().collect(),
        reached: page,
    })
}
