//! Types by folder or namespace, and types and methods by the lines that declare them.
//!
//! A line must match exactly. Failing that, a name or a position will do where it can mean only one thing, and anything
//! less is answered with what may have been meant.

use super::declaration_line::{DeclarationLine, methods_of};
use super::suggest::{self, SwitchedOff};
use super::{
    NotSelected, Subtree, declared_types, distinct_members, distinct_types, is_of_kind, is_position, select, selector,
};
use crate::model::index::TypeId;
use crate::model::{MemberId, Model, Symbol};
use crate::workspace::{Snapshot, View};

/// Nothing matches.
pub struct Miss {
    pub candidates: Candidates,
    pub switched_off: Option<SwitchedOff>,
}

/// Best first.
pub enum Candidates {
    Types(Vec<TypeId>),
    Methods(Vec<MemberId>),
}

/// Nested types too.
pub fn types_in_folder(snapshot: &Snapshot, folder: &Subtree, kinds: &[&str]) -> Result<Vec<TypeId>, Miss> {
    let model = &snapshot.model;
    let is_inside =
        |&id: &TypeId| model.authored_parts(id).any(|part| folder.contains(&model.document(part.document).path));
    let types = distinct_types(model, declared_types(model).filter(is_inside));
    let wanted = of_kinds(model, &types, kinds);
    if wanted.is_empty() {
        return Err(Miss { candidates: Candidates::Types(types), switched_off: None });
    }
    Ok(wanted)
}

pub struct NamespaceQuery<'a> {
    /// Empty for the global one.
    pub name: &'a str,
    pub includes_below: bool,
    pub kinds: &'a [&'a str],
}

pub fn types_in_namespace(snapshot: &Snapshot, query: &NamespaceQuery) -> Result<Vec<TypeId>, Miss> {
    let model = &snapshot.model;
    let is_inside = |&id: &TypeId| {
        let namespace = model.index.ty(id).namespace;
        namespace == query.name || query.includes_below && selector::is_within_namespace(&namespace, query.name)
    };
    let types = distinct_types(model, declared_types(model).filter(is_inside));
    let wanted = of_kinds(model, &types, query.kinds);
    if !wanted.is_empty() {
        return Ok(wanted);
    }
    // If the namespace has types of other kinds, it is the kind that was wrong, and not the name.
    let candidates = if types.is_empty() && !query.name.is_empty() {
        distinct_types(model, suggest::in_similar_namespaces(model, query.name))
    } else {
        types
    };
    Err(Miss { candidates: Candidates::Types(candidates), switched_off: suggest::switched_off(model, query.name) })
}

fn of_kinds(model: &Model, types: &[TypeId], kinds: &[&str]) -> Vec<TypeId> {
    types.iter().copied().filter(|&id| is_of_kind(model, Symbol::Type(id), kinds)).collect()
}

/// Where a type is looked for.
#[derive(Clone, Copy)]
pub enum InNamespace<'a> {
    Any,
    /// Empty for the global one.
    Only(&'a str),
    GlobalOrElseAny,
}

/// A type by its signature, its first source line or its brief line.
#[derive(Clone, Copy)]
pub struct TypeLine<'a> {
    pub line: &'a str,
    pub namespace: InNamespace<'a>,
}

/// With each project's copy of them.
pub fn types_declared_by(view: &View, wanted: TypeLine) -> Result<Vec<TypeId>, Miss> {
    let model = &view.snapshot.model;
    let line = DeclarationLine::parse(wanted.line, &view.base);
    let found = match wanted.namespace {
        InNamespace::Any => line.types(model, None),
        InNamespace::Only(name) => line.types(model, Some(name)),
        InNamespace::GlobalOrElseAny => {
            let global = line.types(model, Some(""));
            if global.is_empty() { line.types(model, None) } else { global }
        }
    };
    if !found.is_empty() {
        return Ok(found);
    }
    let mut selected = selected_types(view, wanted.line);
    if let InNamespace::Only(name) = wanted.namespace {
        selected.retain(|&id| model.index.ty(id).namespace == name);
    }
    if distinct_types(model, selected.clone()).len() == 1 {
        return Ok(selected);
    }
    let words = line.words();
    Err(Miss {
        candidates: Candidates::Types(distinct_types(model, suggest::similar_types(model, &words))),
        switched_off: words.first().and_then(|name| suggest::switched_off(model, name)),
    })
}

/// Those of a name, or the one at a position. There a member stands for its type.
fn selected_types(view: &View, text: &str) -> Vec<TypeId> {
    let model = &view.snapshot.model;
    let mut symbols = match select(view, text.trim()) {
        Ok(selection) => selection.symbols,
        Err(NotSelected::Ambiguous(matches)) => matches.concat(),
        Err(_) => Vec::new(),
    };
    if !is_position(text) {
        symbols.retain(|symbol| matches!(symbol, Symbol::Type(_)));
    }
    let mut types: Vec<TypeId> = symbols.into_iter().filter_map(selector::type_of).collect();
    types.retain(|&id| model.is_listed(id));
    types.dedup();
    types
}

/// Those of the types' methods that have a name, or the one at a position.
fn selected_methods(view: &View, text: &str, types: &[TypeId]) -> Vec<MemberId> {
    let model = &view.snapshot.model;
    let mut methods = methods_of(model, types);
    if is_position(text) {
        let symbols = select(view, text.trim()).map(|selection| selection.symbols).unwrap_or_default();
        methods.retain(|&id| symbols.contains(&Symbol::Member(id)));
    } else {
        methods.retain(|&id| model.member_name(id) == text.trim());
    }
    methods
}

/// With each project's copy of them.
pub fn methods_declared_by(view: &View, method: &str, owner: TypeLine) -> Result<Vec<MemberId>, Miss> {
    let model = &view.snapshot.model;
    let line = DeclarationLine::parse(method, &view.base);
    let types = types_declared_by(view, owner)?;
    let found = line.methods(model, &types);
    if !found.is_empty() {
        return Ok(found);
    }
    let selected = selected_methods(view, method, &types);
    if distinct_members(model, selected.clone()).len() == 1 {
        return Ok(selected);
    }
    let name = line.method_name().unwrap_or("");
    let mut candidates = methods_of(model, &distinct_types(model, types));
    if candidates.iter().any(|&id| model.member_name(id) == name) {
        candidates.retain(|&id| model.member_name(id) == name);
    }
    let lower = name.to_lowercase();
    candidates.sort_by_cached_key(|&id| !model.member_name(id).to_lowercase().contains(&lower));
    Err(Miss { candidates: Candidates::Methods(candidates), switched_off: suggest::switched_off(model, name) })
}
