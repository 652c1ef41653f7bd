//! The symbols that a name, a documentation id or a brief line stands for.

mod brief_line;
mod dotted;

use super::describe::name_of;
use super::{Describer, documentation_id, frameworks, references, source_of};
use crate::base::{FilePath, HashMap, HashSet, Name};
use crate::model::index::TypeId;
use crate::model::{Model, Symbol};

pub use brief_line::BriefLine;

/// One entry for each unrelated match. An entry holds a name's overloads, and each project's copy of them.
pub fn resolve(describer: Describer, text: &str) -> Vec<Vec<Symbol>> {
    let model = describer.model;
    let symbols = match (BriefLine::parse(text), text.split_once(':')) {
        (Some(line), _) => line.symbols(describer),
        (None, Some(("N", name))) => dotted::namespaces(model, name).collect(),
        (None, Some(("T" | "M" | "P" | "F" | "E", _))) => by_id(model, text),
        _ => Some(dotted::symbols(model, text)).filter(|it| !it.is_empty()).unwrap_or_else(|| unusual(model, text)),
    };
    let canonical = |symbol| if let Symbol::Member(id) = symbol { Symbol::Member(model.canonical(id)) } else { symbol };
    let symbols = Vec::from_iter(symbols.into_iter().map(|it| canonical(model.as_written(it))));
    let mut groups = group(model, frameworks::under_all_frameworks(model, &symbols).into_iter());
    // What only a further framework has does not make a name ambiguous.
    prefer(&mut groups, |group| frameworks::is_main(model, group[0]));
    match common_root(model, &groups) {
        Some(root) => vec![root.clone()],
        None => groups,
    }
}

/// Names that C# cannot spell, such as ``` ``adds up`` ```, `loop'`, `(>=>)` or `(|Even|Odd|)`, are compared as text.
fn unusual(model: &Model, text: &str) -> Vec<Symbol> {
    let plain = text.replace("``", "");
    let (container, name) = match plain.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')) {
        Some((container, inside)) if container.is_empty() || container.ends_with('.') => {
            let first_case = inside.strip_prefix('|').and_then(|cases| cases.split('|').next());
            let name = first_case.filter(|case| case.starts_with(char::is_alphabetic)).unwrap_or(inside);
            (container, name.trim())
        }
        _ => ("", plain.as_str()),
    };
    let wanted = format!(".{container}{name}");
    let types = super::declared_types(model).filter(|&id| model.spelling(Symbol::Type(id)).is_some());
    let symbols =
        types.flat_map(|id| std::iter::once(Symbol::Type(id)).chain(model.members_of(id).map(Symbol::Member)));
    let fits = |&symbol: &Symbol| {
        wanted.ends_with(name_of(model, symbol).as_str())
            && format!(".{}", qualified_name(model, symbol)).ends_with(&wanted)
    };
    symbols.filter(fits).collect()
}

/// Whether `namespace` is `outer` or lies below it. The global namespace is empty, and holds all.
pub fn is_within_namespace(namespace: &str, outer: &str) -> bool {
    outer.is_empty() || namespace.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

pub fn is_in_source(model: &Model, id: TypeId) -> bool {
    model.index.ty(id).in_library.is_none()
}

/// The type itself, or the one that declares the member.
pub fn type_of(symbol: Symbol) -> Option<TypeId> {
    match symbol {
        Symbol::Namespace(_) => None,
        Symbol::Type(id) => Some(id),
        Symbol::Member(id) => Some(id.owner),
    }
}

/// `Namespace.Outer.Inner.Member`, without type parameters.
pub fn qualified_name(model: &Model, symbol: Symbol) -> String {
    let Some(id) = type_of(symbol) else { return name_of(model, symbol).to_string() };
    let member = matches!(symbol, Symbol::Member(_)).then(|| name_of(model, symbol));
    let types = model.index.enclosing(id).map(|id| model.index.ty(id).name);
    let namespace = Some(model.index.ty(id).namespace).filter(|name| !name.is_empty());
    let mut names: Vec<&str> = member.into_iter().chain(types).chain(namespace).map(Name::as_str).collect();
    names.reverse();
    names.join(".")
}

/// The qualified name of what holds it.
pub fn container_name(model: &Model, symbol: Symbol) -> String {
    qualified_name(model, symbol).rsplit_once('.').map_or("", |(container, _)| container).to_owned()
}

/// The plainest selector that picks this match and no other.
pub fn spell(describer: Describer, group: &[Symbol]) -> String {
    let (model, Some(&first)) = (describer.model, group.first()) else { return String::new() };
    let picks_it = |text: &String| matches!(&resolve(describer, text)[..], [only] if only.contains(&first));
    let position = || {
        let place = model.place(first)?;
        let document = model.document(place.part.document);
        let (line, column) = document.summary.text.position(place.name_at);
        Some(format!("{}:{line}:{column}", document.path.relative_to(describer.base)))
    };
    let id = documentation_id(model, first);
    [qualified_name(model, first), id.clone()].into_iter().find(picks_it).or_else(position).unwrap_or(id)
}

/// The last name before any parameter list: what a miss looks for.
pub fn last_word(text: &str) -> &str {
    let head = text.split('(').next().unwrap_or(text).trim_end();
    let head = type_arguments_start(head).map_or(head, |at| &head[..at]);
    let head = head.find("this[").map_or(head, |at| &head[..at + "this".len()]);
    let last = head.rsplit(['.', ':', ' ']).next().unwrap_or(head);
    last.split('`').next().unwrap_or(last)
}

/// Where the type arguments that end the text begin.
fn type_arguments_start(text: &str) -> Option<usize> {
    let mut depth = 0;
    let closes_all = |&(_, c): &(usize, char)| {
        depth += i32::from(matches!(c, '>' | '}')) - i32::from(matches!(c, '<' | '{'));
        depth == 0
    };
    text.ends_with(['>', '}']).then(|| text.char_indices().rev().find(closes_all)).flatten().map(|(at, _)| at)
}

fn by_id(model: &Model, text: &str) -> Vec<Symbol> {
    let text: String = text.split_whitespace().collect();
    let head = |id: &str| id.split('(').next().unwrap_or(id).to_owned();
    let (wanted_head, is_type) = (head(&text), text.starts_with('T'));
    let name = wanted_head[2..].rsplit('.').nth(usize::from(!is_type)).and_then(|name| name.split('`').next());
    let types = name.and_then(Name::existing).map_or(&[][..], |name| model.index.types_named(name)).iter();
    let mut candidates: Vec<(Symbol, String)> = Vec::new();
    for &id in types {
        let own = documentation_id(model, Symbol::Type(id));
        if is_type {
            candidates.push((Symbol::Type(id), own));
        } else if text[2..].starts_with(&own[2..]) {
            candidates.extend(
                model.members_of(id).map(Symbol::Member).map(|it| (it, documentation_id(model, it).replace(' ', ""))),
            );
        }
    }
    // The namespace of a parameter's type is unknown when its package is missing.
    let unqualified = |id: &str| -> String {
        id.split_inclusive(['(', ',', '{']).map(|piece| piece.rsplit('.').next().unwrap_or(piece)).collect()
    };
    let steps: [&dyn Fn(&str) -> bool; 3] = [
        &|id| id == text.trim_end_matches("()"),
        &|id| head(id) == wanted_head && unqualified(id) == unqualified(&text),
        &|id| head(id) == text,
    ];
    let matches = |step: &&dyn Fn(&str) -> bool| -> Vec<Symbol> {
        candidates.iter().filter(|(_, id)| step(id)).map(|(symbol, _)| *symbol).collect()
    };
    let mut found = steps.iter().map(matches).find(|found| !found.is_empty()).unwrap_or_default();
    prefer(&mut found, |&symbol| model.place(symbol).is_some());
    found
}

/// Keeps only the items that pass, if any does.
fn prefer<T>(items: &mut Vec<T>, passes: impl Fn(&T) -> bool) {
    if items.iter().any(&passes) {
        items.retain(passes);
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    Source(&'a FilePath, u32),
    Named(String),
}

fn group(model: &Model, symbols: impl Iterator<Item = Symbol>) -> Vec<Vec<Symbol>> {
    let identity = |symbol| match source_of(model, symbol) {
        Some((path, at)) => Identity::Source(path, at),
        None => Identity::Named(documentation_id(model, symbol)),
    };
    let (mut groups, mut known) = (Vec::<Vec<Symbol>>::new(), HashMap::default());
    for symbol in symbols {
        let own = source_of(model, symbol).map(|(path, at)| Identity::Source(path, at));
        let holder = type_of(symbol).map_or(symbol, Symbol::Type);
        let holders = std::iter::once(holder).chain(frameworks::counterparts(model, holder));
        let keys: Vec<_> = own.into_iter().chain(holders.map(identity)).collect();
        let at = keys.iter().find_map(|key| known.get(key).copied()).unwrap_or(groups.len());
        known.extend(keys.into_iter().map(|key| (key, at)));
        match groups.get_mut(at) {
            Some(group) => group.push(symbol),
            None => groups.push(vec![symbol]),
        }
    }
    groups
}

/// The match that all the others override or implement.
fn common_root<'a>(model: &Model, groups: &'a [Vec<Symbol>]) -> Option<&'a Vec<Symbol>> {
    let members = |group: &'a Vec<Symbol>| {
        group.iter().filter_map(|&symbol| if let Symbol::Member(id) = symbol { Some(id) } else { None })
    };
    groups.iter().filter(|_| groups.len() > 1).find(|&root| {
        let others = || groups.iter().filter(|&other| !std::ptr::eq(other, root));
        let derives = |other| members(other).any(|it| members(root).any(|top| model.derives_from(it.owner, top.owner)));
        others().all(derives) && {
            let related: HashSet<_> = members(root).flat_map(|id| references::related(model, id)).collect();
            others().flat_map(members).all(|id| related.contains(&id))
        }
    })
}
