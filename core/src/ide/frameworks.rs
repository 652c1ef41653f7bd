//! A project under its several frameworks.
//!
//! Each framework's compilation has symbols of its own. To a reader they are one symbol, even where `#if` gives each
//! framework another declaration of it.

use indexmap::IndexSet;

use super::selector::{is_in_source, type_of};
use super::{documentation_id, source_of};
use crate::decl::Modifiers;
use crate::model::index::{AssemblyId, TypeId};
use crate::model::{Model, Symbol, Ty};

/// False only for a symbol of a project under a further framework.
pub fn is_main(model: &Model, symbol: Symbol) -> bool {
    type_of(symbol).is_none_or(|id| model.index.is_main(model.index.ty(id).assembly))
}

/// The same type of the same project under its other frameworks.
fn type_counterparts(model: &Model, id: TypeId) -> Vec<TypeId> {
    let index = &model.index;
    let own = index.ty(id);
    if index.frameworks_of(own.assembly).count() == 1 {
        return Vec::new();
    }
    let full_name = |id| {
        let nesting = index.enclosing(id).map(|outer| (index.ty(outer).name, index.ty(outer).arity));
        // Each file may have a `file` type of one name.
        let is_file_local = index.enclosing(id).any(|it| index.ty(it).modifiers.contains(Modifiers::FILE));
        let file = if is_file_local { source_of(model, Symbol::Type(id)) } else { None };
        (index.ty(id).namespace, Vec::from_iter(nesting), file)
    };
    let is_counterpart = |&other: &TypeId| {
        let assembly = index.ty(other).assembly;
        assembly != own.assembly
            && index.main_of(assembly) == index.main_of(own.assembly)
            && full_name(other) == full_name(id)
    };
    index.types_named(own.name).iter().copied().filter(is_counterpart).collect()
}

/// The same symbol of the same project under its other frameworks: a type of the same name, or a member that has the
/// same place or the same signature.
pub fn counterparts(model: &Model, symbol: Symbol) -> Vec<Symbol> {
    let Some(owner) = type_of(symbol).filter(|&id| is_in_source(model, id)) else { return Vec::new() };
    let types = type_counterparts(model, owner);
    let Symbol::Member(member) = symbol else { return types.into_iter().map(Symbol::Type).collect() };
    let mut found = Vec::new();
    for ty in types {
        let namesakes =
            model.members_named(ty, model.member_name(member)).filter(|&it| model.role(it) == model.role(member));
        let mut namesakes = Vec::from_iter(namesakes.map(Symbol::Member));
        // What the compiler supplies shares its place with others.
        let has_place = |it: &Symbol| model.role(member).is_none() && source_of(model, *it) == source_of(model, symbol);
        if namesakes.iter().any(has_place) {
            namesakes.retain(has_place);
        } else {
            let wanted = documentation_id(model, symbol);
            namesakes.retain(|&it| documentation_id(model, it) == wanted);
        }
        found.extend(namesakes);
    }
    found
}

/// The symbols and their counterparts, those of the main frameworks first.
pub fn under_all_frameworks(model: &Model, symbols: &[Symbol]) -> Vec<Symbol> {
    let mut all = IndexSet::<Symbol>::from_iter(symbols.iter().copied());
    for &symbol in symbols {
        all.extend(counterparts(model, symbol));
    }
    let mut all = Vec::from_iter(all);
    all.sort_by_key(|&symbol| !is_main(model, symbol));
    all
}

/// The symbol under its project's main framework, if it exists there, and else itself.
pub fn under_main_framework(model: &Model, symbol: Symbol) -> Symbol {
    if is_main(model, symbol) {
        return symbol;
    }
    counterparts(model, symbol).into_iter().find(|&it| is_main(model, it)).unwrap_or(symbol)
}

/// A type with every type of a further framework in it replaced, for comparing what two projects mention.
pub fn type_under_main_framework(model: &Model, ty: &Ty) -> Ty {
    let Ty::Named(id, arguments) = ty else { return ty.clone() };
    let id = type_of(under_main_framework(model, Symbol::Type(*id))).unwrap_or(*id);
    Ty::Named(id, arguments.iter().map(|argument| type_under_main_framework(model, argument)).collect())
}

/// The frameworks of the compilations in which something was found. Empty if it was found under every framework of
/// their projects, since an answer names frameworks only where they differ.
pub fn frameworks_if_they_differ(
    model: &Model,
    found_in: impl Iterator<Item = AssemblyId> + Clone,
) -> Vec<&'static str> {
    let index = &model.index;
    let is_found_in = |compilation| found_in.clone().any(|it| it == compilation);
    if found_in.clone().all(|it| index.built_frameworks_of(it).all(is_found_in)) {
        return Vec::new();
    }
    let mut names = Vec::from_iter(found_in.map(|it| index.assembly(it).framework.as_str()));
    names.sort();
    names.dedup();
    names
}

/// Such as ` (net48, netstandard2.0 only)`, or nothing.
pub fn only_under(frameworks: &[&str]) -> String {
    if frameworks.is_empty() {
        return String::new();
    }
    format!(" ({} only)", frameworks.join(", "))
}
