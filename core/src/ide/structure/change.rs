//! The [`impact`] of a change on one part of a solution, sorted by what a reviewer asks first.

use std::collections::BTreeSet;

use super::endpoints::Endpoint;
use super::impact::{self, Reached};
use super::listings::is_in_scope;
use crate::base::{FilePath, HashSet, Name};
use crate::ide::call_graph::Node;
use crate::ide::conventions::Application;
use crate::ide::{Scope, Subtree, name_of, source_of};
use crate::model::{Model, Symbol};
use crate::workspace::Snapshot;

pub enum Change {
    /// With all that they hold.
    Symbols(Vec<Symbol>),
    /// Files, folders or project files.
    Paths(Vec<Subtree>),
}

/// Each list is nearest first, and has a declaration once though several projects compile it.
#[derive(Default)]
pub struct ChangeImpact {
    /// How many declarations change, within the scope or not.
    pub changed: usize,
    pub changed_and_public: Vec<Reached>,
    pub direct_callers: Vec<Reached>,
    pub indirect_callers: Vec<Reached>,
    pub tests: Vec<Reached>,
    pub endpoints: Vec<ReachedEndpoint>,
    /// How many of the changed symbols and their callers another assembly can name.
    pub public_symbols: usize,
    /// The names of those that hold any of it, sorted.
    pub projects: Vec<String>,
    /// What changes itself.
    pub changed_symbols: Vec<Symbol>,
    /// Indices of the [`Change::Paths`] under which nothing is compiled.
    pub paths_without_code: Vec<usize>,
}

pub struct ReachedEndpoint {
    pub endpoint: Endpoint,
    pub is_proved: bool,
}

pub fn change_impact(snapshot: &Snapshot, scope: &Scope, change: &Change) -> ChangeImpact {
    let model = &snapshot.model;
    let mut answer = ChangeImpact::default();
    let changed = match change {
        Change::Symbols(symbols) => impact::with_members(model, symbols),
        Change::Paths(paths) => {
            let mut documents = BTreeSet::new();
            for (at, path) in paths.iter().enumerate() {
                let under = Scope { under: Some(path.clone()), projects: None }.documents_of_all_frameworks(snapshot);
                if under.is_empty() {
                    answer.paths_without_code.push(at);
                }
                documents.extend(under);
            }
            impact::contents(model, &Vec::from_iter(documents))
        }
    };
    answer.changed_symbols = changed.iter().filter_map(|node| node.symbol()).collect();
    let impact::Impact { mut reached, endpoints } = impact::of(&Application::of_code(snapshot), &changed);
    let changed: HashSet<_> = reached.iter().filter(|it| it.depth == 0).map(|it| identity(model, it)).collect();
    answer.changed = changed.len();

    let documents = scope.documents_of_all_frameworks(snapshot);
    for (endpoint, is_proved) in endpoints {
        if is_in_scope(&endpoint, scope, &documents) {
            answer.endpoints.push(ReachedEndpoint { endpoint, is_proved });
        }
    }
    reached.retain(|it| documents.binary_search(&it.document).is_ok());
    // A file that several projects compile is listed once, but counts for each of them.
    let projects = reached.iter().map(|it| &snapshot.project(model.document(it.document).assembly).name);
    answer.projects = BTreeSet::from_iter(projects).into_iter().cloned().collect();
    let mut seen = HashSet::default();
    reached.retain(|it| seen.insert(identity(model, it)));

    answer.public_symbols = reached.iter().filter(|it| it.is_public).count();
    for one in reached {
        match one.depth {
            _ if one.is_test => answer.tests.push(one),
            0 if one.is_public => answer.changed_and_public.push(one),
            0 => {}
            1 => answer.direct_callers.push(one),
            _ => answer.indirect_callers.push(one),
        }
    }
    answer
}

/// The same for each project's copy. The name tells apart the members that one declaration gives, as a record's does.
#[derive(PartialEq, Eq, Hash)]
pub struct Identity<'a> {
    place: Option<(&'a FilePath, u32)>,
    name: Option<Name>,
}

pub fn identity<'a>(model: &'a Model, reached: &Reached) -> Identity<'a> {
    match reached.node {
        Node::Symbol(symbol) => Identity { place: source_of(model, symbol), name: Some(name_of(model, symbol)) },
        Node::TopLevel(document, span) => {
            Identity { place: Some((&model.document(document).path, span.start)), name: None }
        }
    }
}
