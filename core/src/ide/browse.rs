//! Types by folder or namespace, and types and methods by the lines that declare them.
//!
//! Unlike a selector, these match exactly, and answer anything less with what may have been meant.

use super::declaration_line::{DeclarationLine, methods_of};
use super::suggest::{self, SwitchedOff};
use super::{Subtree, declared_types, distinct_types, is_of_kind, selector};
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
    let words = line.words();
    Err(Miss {
        candidates: Candidates::Types(distinct_types(model, suggest::similar_types(model, &words))),
        switched_off: words.first().and_then(|name| suggest::switched_off(model, name)),
    })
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
    let name = line.method_name().unwrap_or("");
    let mut candidates = methods_of(model, &distinct_types(model, types));
    if candidates.iter().any(|&id| model.member_name(id) == name) {
        candidates.retain(|&id| model.member_name(id) == name);
    }
    let lower = name.to_lowercase();
    candidates.sort_by_cached_key(|&id| !model.member_name(id).to_lowercase().contains(&lower));
    Err(Miss { candidates: Candidates::Methods(candidates), switched_off: suggest::switched_off(model, name) })
}
