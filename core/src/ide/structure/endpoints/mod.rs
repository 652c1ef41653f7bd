//! The endpoints of a solution. Each kind has its own file.

mod attributes;
mod azure_functions;
mod builders;
mod controllers;
mod defaults;
mod fast_endpoints;
mod mapping;
mod minimal;
mod pages;
mod remote_methods;

use crate::base::Span;
use crate::ide::references::Search;
use crate::model::index::{AssemblyId, DocumentId, TypeId};
use crate::model::{MemberId, Model, Ty};

/// The verb of an endpoint that answers to all.
const ANY_VERB: &str = "ANY";

#[derive(Clone, Default, PartialEq)]
pub struct Authorization {
    pub is_required: bool,
    /// It wins over any requirement.
    pub allows_anonymous: bool,
    /// Policies, roles and schemes, outermost first. All must be met.
    pub requirements: Vec<String>,
}

impl Authorization {
    fn add(&mut self, inner: &Authorization) {
        self.is_required |= inner.is_required;
        self.allows_anonymous |= inner.allows_anonymous;
        for requirement in &inner.requirements {
            if !self.requirements.contains(requirement) {
                self.requirements.push(requirement.clone());
            }
        }
    }
}

#[derive(Clone)]
pub enum Handler {
    Member(MemberId),
    /// The class of a page that is only rendered.
    Page(TypeId),
    /// A lambda, a local function or any other expression: what to call it, and where it is.
    Code(String, Span),
}

#[derive(Clone)]
pub struct Endpoint {
    pub verb: String,
    pub route: String,
    /// Where the action is declared, or the handler is mapped.
    pub document: DocumentId,
    pub at: u32,
    /// The project whose code sets it up.
    pub host: AssemblyId,
    pub handler: Handler,
    pub parameters: Vec<Ty>,
    pub authorization: Authorization,
}

impl Endpoint {
    /// It declares no authorization. `None` for a method without source.
    fn of_method(model: &Model, id: MemberId, verb: &str, route: String) -> Option<Endpoint> {
        let place = model.member_place(id)?;
        Some(Endpoint {
            verb: verb.to_owned(),
            route,
            document: place.part.document,
            at: place.name_at,
            host: model.document(place.part.document).assembly,
            handler: Handler::Member(id),
            parameters: model.signature(id).parameters.iter().map(|(_, ty)| ty.clone()).collect(),
            authorization: Authorization::default(),
        })
    }
}

pub struct Endpoints {
    /// By project, route and verb.
    pub endpoints: Vec<Endpoint>,
    /// Some calls that pass a route builder on were not followed.
    pub is_cut_short: bool,
}

pub fn find(search: &Search) -> Endpoints {
    let builders = minimal::follow(search);
    let mut endpoints = builders.endpoints();
    let mappings = builders.mappings();
    endpoints.extend(controllers::actions(search, &mappings));
    endpoints.extend(pages::pages(search, &mappings));
    endpoints.extend(remote_methods::methods(search, &mappings));
    endpoints.extend(fast_endpoints::endpoints(search));
    defaults::apply(search, &mut endpoints);
    // Their host is not ASP.NET Core.
    endpoints.extend(azure_functions::functions(search));
    let key = |it: &Endpoint| {
        let host = search.model.index.assembly(it.host).name.as_str();
        (host, it.route.clone(), it.verb.clone(), it.document, it.at)
    };
    endpoints.sort_by_cached_key(key);
    endpoints.dedup_by(|a, b| key(a) == key(b) && a.authorization == b.authorization);
    Endpoints { endpoints, is_cut_short: builders.is_cut_short }
}

/// With one slash before each piece, and none at the end.
fn join(outer: &str, inner: &str) -> String {
    let pieces = [outer, inner].map(|piece| piece.trim_start_matches("~/").trim_matches('/'));
    format!("/{}", pieces.into_iter().filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join("/"))
}
