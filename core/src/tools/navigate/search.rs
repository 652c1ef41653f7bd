//! `find_symbol`.

use std::fmt;

use serde::Serialize;

use crate::base::{HashSet, Name};
use crate::error::{Error, Halt};
use crate::ide::search::{Query, is_constructor};
use crate::ide::{self, Brief, api, selector};
use crate::lang;
use crate::model::index::{AssemblyId, TypeId};
use crate::model::{Model, Symbol};
use crate::tools::browse::{TYPE_KINDS, switched_off, type_kinds};
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::project;

const MEMBER_KINDS: &[&str] =
    &["method", "property", "field", "event", "constructor", "indexer", "operator", "enum member"];
const CANDIDATES: usize = 8;
/// About as many as one page holds.
const SHARED_PAGE_MATCHES: usize = 30;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SymbolMatch {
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

/// By default no constructors, which would only repeat their types.
fn kinds(context: &Context) -> Result<Vec<&'static str>, Error> {
    let mut all = [TYPE_KINDS, MEMBER_KINDS, &["namespace"]].concat();
    all.extend(lang::languages().flat_map(|it| it.own_type_kinds.iter().chain(it.own_member_kinds)));
    let Some(values) = context.arguments.list("kinds") else {
        return Ok(all.into_iter().filter(|kind| *kind != "constructor").collect());
    };
    let mut kinds = Vec::new();
    for value in values.into_iter().flat_map(|list| list.split(',')) {
        let value = value.split_whitespace().collect::<Vec<_>>().join(" ").to_ascii_lowercase();
        let selected = match value.as_str() {
            "all" => Some(&all[..]),
            "type" => Some(TYPE_KINDS),
            "member" => Some(MEMBER_KINDS),
            kind => type_kinds(kind).or(all.iter().find(|known| **known == kind).map(std::slice::from_ref)),
        };
        kinds.extend_from_slice(selected.ok_or_else(|| {
            let next = format!("use all, type, member, {}", all.join(", "));
            Error::invalid(format!("kinds has the unknown value \"{value}\""), next)
        })?);
    }
    Ok(kinds)
}

/// Where to search.
struct Haystack {
    types: Vec<TypeId>,
    namespaces: Vec<Name>,
}

impl Haystack {
    /// `projects` is `None` for all of them.
    fn new(model: &Model, projects: Option<&[AssemblyId]>, has_external: bool) -> Haystack {
        let (index, assembly_of) = (&model.index, |id| model.index.ty(id).assembly);
        let is_own = |&id: &TypeId| projects.is_none_or(|projects| projects.contains(&assembly_of(id)));
        let mut types = ide::distinct_types(model, ide::declared_types(model).filter(is_own));
        let is_offered = |&id: &TypeId| {
            let sees = |project: &AssemblyId| index.assembly(*project).sees[assembly_of(id).index()];
            !selector::is_in_source(model, id)
                && api::is_type_exposed(model, id)
                && projects.is_none_or(|projects| projects.iter().any(sees))
        };
        types.extend(index.type_ids().filter(|_| has_external).filter(is_offered));
        let mut names: HashSet<&str> = HashSet::default();
        for namespace in types.iter().map(|&id| index.ty(id).namespace.as_str()).filter(|name| !name.is_empty()) {
            if names.insert(namespace) {
                names.extend(namespace.match_indices('.').map(|(at, _)| &namespace[..at]));
            }
        }
        let mut namespaces: Vec<Name> = names.into_iter().map(Name::new).collect();
        namespaces.sort_by_cached_key(|name| name.as_str());
        Haystack { types, namespaces }
    }

    fn search(&self, model: &Model, text: &str, accepts: impl Fn(Symbol) -> bool) -> Vec<Symbol> {
        Query::new(text).search(model, &self.types, &self.namespaces, accepts).into_iter().map(|(_, it)| it).collect()
    }
}

pub fn find(context: &mut Context) -> Result<Page<SymbolMatch>, Halt> {
    let (model, describer, kinds) = (context.model(), context.describer(), kinds(context)?);
    let queries = context.arguments.filled_list("query")?;
    let projects = match context.arguments.given("project") {
        Some(text) => {
            let found = Some(project::named(context, text)).filter(|found| !found.is_empty());
            Some(found.ok_or_else(|| project::not_found(context, text))?)
        }
        None => None,
    };
    let has_external = context.arguments.flag("external").unwrap_or(false);
    let haystack = Haystack::new(model, projects.as_deref(), has_external);
    let (mut rows, mut missed) = (Vec::new(), Vec::new());
    for &text in &queries {
        let found = haystack.search(model, text, |symbol| ide::is_of_kind(model, symbol, &kinds));
        missed.extend(found.is_empty().then_some(text));
        rows.extend(found.into_iter().enumerate().map(|(rank, symbol)| (rank, text, symbol)));
    }
    // Each query's best come first, so that a broad one cannot push the others off the first page.
    let share = (SHARED_PAGE_MATCHES / queries.len()).max(1);
    rows.sort_by_cached_key(|(rank, ..)| *rank >= share);
    let switched_off = missed.iter().filter_map(|text| switched_off(context, selector::last_word(text)));
    if rows.is_empty() {
        let everywhere = Haystack::new(model, None, has_external);
        let near = |text| everywhere.search(model, selector::last_word(text), |it| !is_constructor(model, it));
        let candidates = queries.iter().flat_map(|text| near(text).into_iter().take(CANDIDATES));
        let candidates: Vec<Brief> = candidates.map(|symbol| describer.brief(symbol)).collect();
        let hint = (!has_external && candidates.is_empty())
            .then(|| "... [not searched: the framework and packages; pass external true]".to_owned());
        return Ok(Page::miss(context, candidates, switched_off.chain(hint))?);
    }
    let mut page = Page::of(context, "symbols", &rows, |(_, text, symbol)| SymbolMatch {
        query: text.to_owned(),
        brief: describer.brief(symbol),
        has_heading: false,
    })?;
    for run in page.entries.chunk_by_mut(|a, b| a.query == b.query) {
        run[0].has_heading = queries.len() > 1;
    }
    page.notes.extend(missed.iter().map(|text| format!("(no match for {text})")).chain(switched_off));
    Ok(page)
}
