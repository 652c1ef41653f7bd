//! The `summary` view.

use indexmap::IndexSet;

use super::sections::SymbolSummary;
use crate::base::Name;
use crate::ide::documentation::{Documentation, Documenter};
use crate::ide::position::Local;
use crate::ide::{self, Brief, Describer, api, parts, search, selector};
use crate::model::{Model, Symbol};
use crate::vfs::Poll;

fn bare(model: &Model, brief: Brief, documentation: Documentation) -> SymbolSummary {
    SymbolSummary {
        brief,
        id: None,
        within: None,
        type_here: None,
        inferred: None,
        attributes: Vec::new(),
        places: Vec::new(),
        members: Vec::new(),
        inherited: Vec::new(),
        documentation: documentation.xml,
        documented_by: documentation.sources.into_iter().map(|source| ide::short_name(model, source)).collect(),
    }
}

pub fn of_symbol(documenter: &mut Documenter, symbol: Symbol, has_inherited: bool) -> Poll<SymbolSummary> {
    let describer @ Describer { model, base } = documenter.describer;
    let spans = parts::source_spans(model, symbol);
    let places = spans.iter().filter(|_| spans.len() > 1).map(|&(document, span)| {
        let (path, text) = (&model.document(document).path, &model.document(document).summary.text);
        format!("{} L{}-{}", path.relative_to(base), text.line_of(span.start), text.line_of(span.end))
    });
    Ok(SymbolSummary {
        id: Some(ide::documentation_id(model, symbol)),
        attributes: parts::attributes(model, symbol),
        places: places.collect(),
        members: member_names(model, symbol),
        inherited: match symbol {
            Symbol::Type(id) if has_inherited => api::inherited_lines(model, id),
            _ => Vec::new(),
        },
        ..bare(model, describer.brief(symbol), documenter.of(symbol)?)
    })
}

pub fn of_local(documenter: &mut Documenter, local: &Local, ty: Option<&str>) -> Poll<SymbolSummary> {
    let (describer, model) = (documenter.describer, documenter.describer.model);
    let holder = parts::holder(model, documenter.bindings, local);
    let (mut brief, mut documentation) = (describer.local_brief(local, ty), Documentation::default());
    if let Some((holder, parameter)) = holder.and_then(|it| Some((it, parts::as_parameter(model, it, local)?))) {
        (brief.kind, brief.signature) = ("parameter".to_owned(), parameter.to_string());
        documentation = documenter.of_parameter(holder, local.name)?;
    } else if let Some((header, end)) = parts::local_function(model, local) {
        let summary = &model.document(local.document).summary;
        brief.kind = "local function".to_owned();
        brief.signature = format!("{} {}", ty.unwrap_or("?"), summary.code().one_line(header));
        brief.end_line = summary.text.line_of(end);
    }
    let within = holder.map_or("(top level)".to_owned(), |holder| ide::short_name(model, holder));
    Ok(SymbolSummary { within: Some(within), ..bare(model, brief, documentation) })
}

fn member_names(model: &Model, symbol: Symbol) -> Vec<String> {
    match symbol {
        Symbol::Member(_) => Vec::new(),
        Symbol::Namespace(name) => names_in_namespace(model, name),
        Symbol::Type(id) => {
            let mut members: Vec<_> = search::listed_members(model, id).collect();
            members.retain(|&member| !search::is_constructor(model, member));
            // The list may be cut, so what callers use comes first.
            members.sort_by_cached_key(|it| matches!(it, Symbol::Member(_)) && !api::is_exposed_by_owner(model, *it));
            let is_listed = |&nested: &_| selector::is_in_source(model, id) || api::is_type_exposed(model, nested);
            let nested = model.index.ty(id).nested.iter().copied().filter(is_listed).map(Symbol::Type);
            let names: IndexSet<Name> =
                members.into_iter().chain(nested).map(|member| ide::name_of(model, member)).collect();
            names.iter().map(Name::to_string).collect()
        }
    }
}

/// Its namespaces, as `Name.*`, then its types. Those in source, if there are any.
fn names_in_namespace(model: &Model, namespace: Name) -> Vec<String> {
    let name_of = |id| {
        let entry = Some(model.index.ty(id)).filter(|entry| entry.parent.is_none())?;
        match entry.namespace.strip_prefix(namespace.as_str())? {
            "" => Some((true, entry.name.to_string())),
            below => Some((false, format!("{}.*", below.strip_prefix('.')?.split('.').next()?))),
        }
    };
    let mut names: Vec<_> = ide::declared_types(model).filter_map(name_of).collect();
    if names.is_empty() {
        names.extend(model.index.type_ids().filter(|&id| api::is_type_exposed(model, id)).filter_map(name_of));
    }
    names.sort();
    names.dedup();
    names.into_iter().map(|(_, name)| name).collect()
}
