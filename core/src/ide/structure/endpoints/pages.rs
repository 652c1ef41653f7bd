//! Razor Pages, and components that have a `@page`.

use super::attributes::{self, Attribute};
use super::builders::{Mapped, MappedKind};
use super::{Endpoint, Handler, join};
use crate::base::Name;
use crate::decl::{Access, MemberKind};
use crate::ide::conventions::with_bases;
use crate::ide::references::Search;
use crate::ide::structure::sites::{Site, listed_documents, sees};
use crate::lang::razor::routes::{self, Page};
use crate::model::index::{DocumentId, Part, TypeId};
use crate::model::tree::NodeKind;
use crate::model::{MemberId, Model, Shape};

const VERBS: [&str; 7] = ["Get", "Post", "Put", "Delete", "Patch", "Head", "Options"];

pub fn pages(search: &Search, mappings: &[Mapped]) -> Vec<Endpoint> {
    let model = search.model;
    let mut endpoints = Vec::new();
    for document in listed_documents(model) {
        let summary = &model.document(document).summary;
        for page in routes::pages(summary).into_iter().filter(|_| !summary.types.is_empty()) {
            endpoints.extend(of_page(search, document, &page, mappings));
        }
    }
    endpoints
}

fn of_page(search: &Search, document: DocumentId, page: &Page, mappings: &[Mapped]) -> Vec<Endpoint> {
    let model = search.model;
    let class = model.index.type_of(Part { document, index: 0 });
    let assembly = model.document(document).assembly;
    let kind = if page.is_view { MappedKind::Pages } else { MappedKind::Components };
    let mapping = mappings.iter().find(|it| it.kind == kind && sees(model, it.host, assembly));
    let mut classes = vec![class];
    if page.is_view {
        classes.extend(page_model(model, class).filter(|&id| id != class));
    }
    let mut authorization = mapping.map(|it| it.authorization.clone()).unwrap_or_default();
    authorization.add(&attributes::authorization(&imported_attributes(search, document)));
    for id in classes.iter().flat_map(|&id| with_bases(model, id)) {
        authorization.add(&attributes::authorization(&attributes_of(search, id)));
    }
    let mut handlers: Vec<(String, Option<&str>, MemberId)> = Vec::new();
    if page.is_view {
        let members = with_bases(model, classes[classes.len() - 1]).flat_map(|id| model.members_of(id));
        handlers.extend(members.filter_map(|id| handler(model, id)));
    }
    let mut endpoints = Vec::new();
    for route in &page.routes {
        let route = join(mapping.map_or("", |it| &it.prefix), route);
        let whole = Endpoint {
            verb: "GET".to_owned(),
            route: route.clone(),
            document,
            at: page.at,
            host: assembly,
            handler: Handler::Page(class),
            parameters: Vec::new(),
            authorization: authorization.clone(),
        };
        for (verb, name, id) in &handlers {
            let route = name.map_or(route.clone(), |name| format!("{route}?handler={name}"));
            let parameters = model.signature(*id).parameters.iter().map(|(_, ty)| ty.clone()).collect();
            endpoints.push(Endpoint {
                verb: verb.clone(),
                route,
                handler: Handler::Member(*id),
                parameters,
                ..whole.clone()
            });
        }
        // Without a handler for it, a page is simply rendered.
        if !handlers.iter().any(|(verb, name, _)| verb == "GET" && name.is_none()) {
            endpoints.push(whole);
        }
    }
    endpoints
}

fn page_model(model: &Model, page: TypeId) -> Option<TypeId> {
    model.signature(model.members_named(page, Name::new("Model")).next()?).ty.id()
}

/// `OnPostDeleteAsync` answers a POST whose handler is `Delete`.
fn handler(model: &Model, id: MemberId) -> Option<(String, Option<&'static str>, MemberId)> {
    if model.member_kind(id) != MemberKind::Method || model.member_access(id) != Access::Public || model.is_static(id) {
        return None;
    }
    let name = model.member_name(id).as_str().strip_prefix("On")?;
    let name = name.strip_suffix("Async").unwrap_or(name);
    let (verb, rest) = VERBS.iter().find_map(|verb| Some((verb, name.strip_prefix(verb)?)))?;
    if rest.starts_with(char::is_lowercase) {
        return None;
    }
    Some((verb.to_ascii_uppercase(), Some(rest).filter(|rest| !rest.is_empty()), id))
}

fn attributes_of(search: &Search, id: TypeId) -> Vec<Attribute> {
    let model = search.model;
    let mut found = Vec::new();
    for &part in &model.index.ty(id).parts {
        if model.part(part).is_named_by_file() {
            found.extend(in_directives(search, part.document));
        } else {
            found.extend(attributes::of_declaration(search, model.part_place(part)));
        }
    }
    found
}

fn imported_attributes(search: &Search, page: DocumentId) -> Vec<Attribute> {
    routes::imports_of(search.model, page).into_iter().flat_map(|import| in_directives(search, import)).collect()
}

/// Those of a file's `@attribute` directives.
fn in_directives(search: &Search, document: DocumentId) -> Vec<Attribute> {
    let model = search.model;
    let text = model.document(document).summary.text.as_str();
    let mut found = Vec::new();
    for unit in search.bindings.units(model, document) {
        if unit.shape == Shape::Markup && unit.span.of(text).starts_with("@attribute") {
            let body = Site { document, unit }.body(model);
            let nodes = body.tree.root().descendants().filter(|node| node.kind() == NodeKind::Attribute);
            found.extend(nodes.filter_map(|node| Attribute::read(search, &body, node)));
        }
    }
    found
}
