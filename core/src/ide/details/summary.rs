//! What a symbol is, apart from its code.

use indexmap::IndexSet;

use crate::base::{Name, Span};
use crate::ide::api::{self, ApiLine};
use crate::ide::documentation::{Documentation, Documenter};
use crate::ide::position::{self, Local};
use crate::ide::{Brief, declared_types, documentation_id, name_of, parts, search, selector, short_name};
use crate::model::index::{DocumentId, TypeId};
use crate::model::{Model, Symbol};
use crate::vfs::Poll;

pub struct SymbolDetails {
    pub brief: Brief,
    pub documentation: Documentation,
    /// Its documentation id. A local has none.
    pub id: Option<String>,
    /// For a local, the name of what holds it.
    pub within: Option<String>,
    pub attributes: Vec<String>,
    /// Each place that declares it.
    pub parts: Vec<(DocumentId, Span)>,
    /// The names of what a type or a namespace holds, the most useful first.
    pub members: Vec<String>,
    pub inherited: Vec<ApiLine>,
}

pub fn of_symbol(documenter: &mut Documenter, symbol: Symbol, includes_inherited: bool) -> Poll<SymbolDetails> {
    let describer = documenter.describer;
    let model = describer.model;
    Ok(SymbolDetails {
        documentation: documenter.of(symbol)?,
        brief: describer.brief(symbol),
        id: Some(documentation_id(model, symbol)),
        within: None,
        attributes: parts::attributes(model, symbol),
        parts: parts::source_spans(model, symbol),
        members: match symbol {
            Symbol::Namespace(name) => names_in_namespace(model, name),
            Symbol::Type(id) => names_in_type(model, id),
            Symbol::Member(_) => Vec::new(),
        },
        inherited: match symbol {
            Symbol::Type(id) if includes_inherited => api::inherited_lines(model, id),
            _ => Vec::new(),
        },
    })
}

pub fn of_local(documenter: &mut Documenter, local: &Local) -> Poll<SymbolDetails> {
    let describer = documenter.describer;
    let model = describer.model;
    let ty = position::find(model, documenter.bindings, &[local.document], local.at).ty;
    let holder = parts::holder(model, documenter.bindings, local);
    let mut brief = describer.local_brief(local, ty.as_deref());
    let mut documentation = Documentation::default();
    if let Some(holder) = holder
        && let Some(parameter) = parts::as_parameter(model, holder, local)
    {
        brief.kind = "parameter".to_owned();
        brief.signature = parameter.to_string();
        documentation = documenter.of_parameter(holder, local.name)?;
    } else if let Some((header, end)) = parts::local_function(model, local) {
        let summary = &model.document(local.document).summary;
        brief.kind = "local function".to_owned();
        brief.signature = format!("{} {}", ty.as_deref().unwrap_or("?"), summary.code().one_line(header));
        brief.end_line = summary.text.line_of(end);
    }
    Ok(SymbolDetails {
        brief,
        documentation,
        id: None,
        within: Some(holder.map_or("(top level)".to_owned(), |holder| short_name(model, holder))),
        attributes: Vec::new(),
        parts: Vec::new(),
        members: Vec::new(),
        inherited: Vec::new(),
    })
}

fn names_in_type(model: &Model, id: TypeId) -> Vec<String> {
    let mut members: Vec<Symbol> = search::listed_members(model, id).collect();
    // Generated members are not listed, but they are all that a generated type has.
    if model.place(Symbol::Type(id)).is_some_and(|place| model.document(place.part.document).is_generated) {
        members = model.members_of(id).map(Symbol::Member).collect();
    }
    members.retain(|&member| !search::is_constructor(model, member));
    // A client may cut the list, so what callers use comes first.
    members.sort_by_cached_key(|&member| !api::is_exposed_by_owner(model, member));
    for &nested in &model.index.ty(id).nested {
        if selector::is_in_source(model, id) || api::is_type_exposed(model, nested) {
            members.push(Symbol::Type(nested));
        }
    }
    let names: IndexSet<Name> = members.into_iter().map(|member| name_of(model, member)).collect();
    names.iter().map(Name::to_string).collect()
}

/// Its namespaces, as `Name.*`, then its types. Only those in source, if there are any.
fn names_in_namespace(model: &Model, namespace: Name) -> Vec<String> {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum Child {
        Namespace(String),
        Type(String),
    }
    let child_holding = |id| {
        let entry = model.index.ty(id);
        if entry.parent.is_some() {
            return None;
        }
        match entry.namespace.strip_prefix(namespace.as_str())? {
            "" => Some(Child::Type(entry.name.to_string())),
            below => Some(Child::Namespace(format!("{}.*", below.strip_prefix('.')?.split('.').next()?))),
        }
    };
    let mut children: Vec<Child> = declared_types(model).filter_map(child_holding).collect();
    if children.is_empty() {
        let exposed = model.index.type_ids().filter(|&id| api::is_type_exposed(model, id));
        children.extend(exposed.filter_map(child_holding));
    }
    children.sort();
    children.dedup();
    children.into_iter().map(|(Child::Namespace(name) | Child::Type(name))| name).collect()
}
