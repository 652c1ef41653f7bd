//! Lists of types.

use super::select::{self, CANDIDATES};
use crate::error::{Error, Halt};
use crate::ide::{self, Brief, suggest};
use crate::lang;
use crate::model::Symbol;
use crate::model::index::TypeId;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};

impl Entry for Brief {}

pub const TYPE_KINDS: &[&str] =
    &["class", "static class", "record", "struct", "record struct", "interface", "enum", "delegate"];

/// The kinds of type that one value, in lower case, stands for.
pub fn type_kinds(value: &str) -> Option<&'static [&'static str]> {
    match value {
        "all" => Some(TYPE_KINDS),
        "class" => Some(&["class", "static class", "record"]),
        "static" => Some(&["static class"]),
        "record" => Some(&["record", "record struct"]),
        "struct" => Some(&["struct", "record struct"]),
        kind => TYPE_KINDS
            .iter()
            .chain(lang::languages().flat_map(|it| it.own_type_kinds))
            .find(|known| **known == kind)
            .map(std::slice::from_ref),
    }
}

/// The kinds of type that the `kinds` argument selects.
fn kinds(context: &Context) -> Result<Vec<&'static str>, Error> {
    let mut kinds = Vec::new();
    for value in context.arguments.list("kinds").unwrap_or(vec!["class"]).into_iter().flat_map(|list| list.split(',')) {
        let value = value.split_whitespace().collect::<Vec<_>>().join(" ");
        kinds.extend_from_slice(type_kinds(&value.to_ascii_lowercase()).ok_or_else(|| {
            Error::invalid(
                format!("kinds has the unknown value \"{value}\""),
                format!("use {}, static or all", TYPE_KINDS.join(", ")),
            )
        })?);
    }
    Ok(kinds)
}

/// When nothing is of the wanted kinds, the types of other kinds are the candidates; with no types at all, `similar`.
fn list(
    context: &Context,
    mut types: Vec<TypeId>,
    similar: impl FnOnce() -> Vec<TypeId>,
    name: &str,
) -> Result<Page<Brief>, Halt> {
    let (model, describer, kinds) = (context.model(), context.describer(), kinds(context)?);
    types = ide::distinct_types(model, types);
    let wanted: Vec<TypeId> =
        types.iter().copied().filter(|&id| ide::is_of_kind(model, Symbol::Type(id), &kinds)).collect();
    if wanted.is_empty() {
        let candidates = if types.is_empty() { ide::distinct_types(model, similar()) } else { types };
        let candidates = candidates.into_iter().take(CANDIDATES).map(|id| describer.type_brief(id)).collect();
        return Ok(Page::miss(context, candidates, select::switched_off(context, name))?);
    }
    Ok(Page::of(context, "types", &wanted, |id| describer.type_brief(id))?)
}

pub fn in_folder(context: &mut Context) -> Result<Page<Brief>, Halt> {
    kinds(context)?;
    let (folder, model) = (context.folder_argument("folderPath")?, context.model());
    let is_under = |&id: &TypeId| {
        let mut paths = model.authored_parts(id).map(|part| &model.document(part.document).path);
        paths.any(|path| path.is_within(&folder.path) || path.is_within(&folder.real))
    };
    list(context, model.index.type_ids().filter(is_under).collect(), Vec::new, "")
}

pub fn in_namespace(context: &mut Context) -> Result<Page<Brief>, Halt> {
    let (model, wanted) = (context.model(), select::namespace_argument(context).unwrap_or(""));
    let includes_below = context.arguments.flag("includeSubNamespaces").unwrap_or(true);
    let is_inside = |&id: &TypeId| match model.index.ty(id).namespace.strip_prefix(wanted) {
        Some(rest) => rest.is_empty() || includes_below && (wanted.is_empty() || rest.starts_with('.')),
        None => false,
    };
    let similar = || if wanted.is_empty() { Vec::new() } else { suggest::in_similar_namespaces(model, wanted) };
    list(context, ide::declared_types(model).filter(is_inside).collect(), similar, wanted)
}
