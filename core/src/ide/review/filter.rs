//! The `--filter` of `dotnet test` that runs the chosen tests.

use std::collections::BTreeSet;

use super::ChosenTest;
use crate::base::{HashMap, HashSet, Name, Span};
use crate::decl::Modifiers;
use crate::ide::structure::frameworks::{attribute_names, type_attribute_names};
use crate::model::index::TypeId;
use crate::model::{MemberId, Model};

/// Windows takes a command line of 8,191 characters, and an agent has to read this one too.
const MOST_CHARS: usize = 4000;
const CONDITION: &str = "FullyQualifiedName~";

pub enum Filter {
    NoTests,
    AllTests,
    Only {
        /// It has only letters, digits and `_.+~|`, so it needs quotes and no escapes.
        expression: String,
        /// Naming each test would have been too long, so it names their classes or namespaces.
        is_widened: bool,
    },
}

pub fn choose(model: &Model, all: &[MemberId], chosen: &[ChosenTest]) -> Filter {
    if chosen.is_empty() {
        return Filter::NoTests;
    }
    if chosen.len() == all.len() {
        return Filter::AllTests;
    }
    let is_chosen: HashSet<MemberId> = chosen.iter().map(|it| it.test).collect();
    let mut is_whole: HashMap<TypeId, bool> = HashMap::default();
    for test in all {
        *is_whole.entry(test.owner).or_insert(true) &= is_chosen.contains(test);
    }
    let (mut names, mut classes) = (BTreeSet::new(), BTreeSet::new());
    for test in chosen.iter().map(|it| it.test) {
        // An inherited test goes by the name of each class that inherits it.
        for class in [test.owner].into_iter().chain(model.descendants(test.owner)) {
            if model.index.ty(class).modifiers.contains(Modifiers::ABSTRACT) {
                continue;
            }
            let (class_name, is_complete) = class_name(model, class);
            let method = model.member_name(test);
            let names_method =
                is_complete && !is_whole[&test.owner] && is_plain(&method) && keeps_its_name(model, test);
            names.insert(if names_method { format!("{class_name}.{method}") } else { class_name.clone() });
            classes.insert(class_name);
        }
    }
    if names.is_empty() {
        return Filter::NoTests;
    }
    let mut is_widened = false;
    if length(&names) > MOST_CHARS {
        (names, is_widened) = (classes, true);
    }
    while length(&names) > MOST_CHARS {
        names = widened(names);
    }
    if names.contains("") {
        return Filter::AllTests;
    }
    let conditions: Vec<String> = names.iter().map(|name| format!("{CONDITION}{name}")).collect();
    Filter::Only { expression: conditions.join("|"), is_widened }
}

fn length(names: &BTreeSet<String>) -> usize {
    names.iter().map(|name| CONDITION.len() + name.len() + 1).sum()
}

/// Puts the namespace that has the most of the longest names in their place.
fn widened(mut names: BTreeSet<String>) -> BTreeSet<String> {
    let outer = |name: &str| name.rsplit_once(['.', '+']).map_or("", |(outer, _)| outer).to_owned();
    let mut counts: HashMap<String, usize> = HashMap::default();
    for name in &names {
        *counts.entry(outer(name)).or_default() += 1;
    }
    let best = counts.into_iter().max_by_key(|(name, count)| (!name.is_empty(), *count, name.len(), name.clone()));
    let (best, _) = best.unwrap_or_default();
    names.retain(|name| !name.starts_with(&best));
    names.insert(best);
    names
}

fn is_plain(name: &str) -> bool {
    name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// As far as every runner spells it alike, and whether that is all of it. They differ on arguments of any kind.
fn class_name(model: &Model, class: TypeId) -> (String, bool) {
    let namespace = model.index.ty(class).namespace;
    if !namespace.split('.').all(is_plain) {
        return (String::new(), false);
    }
    let mut name = namespace.to_string();
    let mut levels = Vec::from_iter(model.index.enclosing(class));
    levels.reverse();
    for (depth, &id) in levels.iter().enumerate() {
        let entry = model.index.ty(id);
        if !is_plain(&entry.name) {
            return (name, false);
        }
        if !name.is_empty() {
            name.push(if depth == 0 { '.' } else { '+' });
        }
        name += &entry.name;
        let has_parameters =
            model.members_named(id, Name::new(".ctor")).any(|it| !model.member_decl(it).parameters.is_empty());
        let is_fixture = type_attribute_names(model, id).iter().any(|it| it.starts_with("TestFixture"));
        if entry.arity > 0 || is_fixture && has_parameters {
            return (name, false);
        }
    }
    (name, true)
}

/// NUnit lets a case have a name of its own.
fn keeps_its_name(model: &Model, test: MemberId) -> bool {
    let Some(place) = model.member_place(test) else { return false };
    let header = Span::new(place.extent.span.start, place.extent.after_attributes);
    let attributes = header.of(model.document(place.part.document).summary.text.as_str());
    !attributes.contains("TestName") && !attribute_names(model, place).contains(&"TestCaseSource")
}
