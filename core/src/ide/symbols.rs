//! Finds symbols by names that may be partial or misspelled. [`Query`] does the matching; this chooses where to look.

use super::search::{Query, is_constructor};
use super::suggest::{self, SwitchedOff};
use super::{api, declared_types, distinct_types, is_of_kind, selector};
use crate::base::{HashSet, Name};
use crate::model::index::{AssemblyId, TypeId};
use crate::model::{Model, Symbol};
use crate::workspace::Snapshot;

pub struct SymbolOptions<'a> {
    /// As [`kind_name`](super::kind_name) gives them.
    pub kinds: &'a [&'a str],
    /// `None` for all of them.
    pub projects: Option<&'a [AssemblyId]>,
    /// Adds what the framework and the packages offer.
    pub includes_external: bool,
}

/// The answer to one query.
pub struct SymbolMatches<'q> {
    pub query: &'q str,
    /// Best first.
    pub symbols: Vec<Symbol>,
    /// Only if nothing matches.
    pub switched_off: Option<SwitchedOff>,
    /// Only if nothing matches any query: what has the last word of this one, in any project and of any kind.
    pub candidates: Vec<Symbol>,
}

pub fn find_symbols<'q>(snapshot: &Snapshot, queries: &[&'q str], options: &SymbolOptions) -> Vec<SymbolMatches<'q>> {
    let model = &snapshot.model;
    let haystack = Haystack::new(model, options.projects, options.includes_external);
    let mut answers = Vec::new();
    for &query in queries {
        let symbols = haystack.search(model, query, |symbol| is_of_kind(model, symbol, options.kinds));
        let switched_off =
            if symbols.is_empty() { suggest::switched_off(model, selector::last_word(query)) } else { None };
        answers.push(SymbolMatches { query, symbols, switched_off, candidates: Vec::new() });
    }
    if answers.iter().all(|answer| answer.symbols.is_empty()) {
        let everywhere = Haystack::new(model, None, options.includes_external);
        for answer in &mut answers {
            let word = selector::last_word(answer.query);
            answer.candidates = everywhere.search(model, word, |symbol| !is_constructor(model, symbol));
        }
    }
    answers
}

/// Where to search.
struct Haystack {
    types: Vec<TypeId>,
    namespaces: Vec<Name>,
}

impl Haystack {
    fn new(model: &Model, projects: Option<&[AssemblyId]>, includes_external: bool) -> Haystack {
        let index = &model.index;
        let is_own = |&id: &TypeId| projects.is_none_or(|projects| projects.contains(&index.ty(id).assembly));
        let mut types = distinct_types(model, declared_types(model).filter(is_own));
        if includes_external {
            let is_offered = |&id: &TypeId| {
                let sees_it = |project: &AssemblyId| index.sees_type(*project, id);
                !selector::is_in_source(model, id)
                    && api::is_type_exposed(model, id)
                    && projects.is_none_or(|projects| projects.iter().any(sees_it))
            };
            types.extend(index.type_ids().filter(is_offered));
        }
        Haystack { namespaces: namespaces_of(model, &types), types }
    }

    fn search(&self, model: &Model, text: &str, accepts: impl Fn(Symbol) -> bool) -> Vec<Symbol> {
        Query::new(text).search(model, &self.types, &self.namespaces, accepts)
    }
}

/// With the namespaces around them, sorted.
fn namespaces_of(model: &Model, types: &[TypeId]) -> Vec<Name> {
    let mut names: HashSet<&str> = HashSet::default();
    for &id in types {
        let namespace = model.index.ty(id).namespace.as_str();
        if !namespace.is_empty() && names.insert(namespace) {
            names.extend(namespace.match_indices('.').map(|(at, _)| &namespace[..at]));
        }
    }
    let mut names = Vec::from_iter(names);
    names.sort();
    names.into_iter().map(Name::new).collect()
}
