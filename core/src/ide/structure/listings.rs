//! The endpoints and the services of one part of a solution.

use super::endpoints::{self, Endpoint};
use super::services::{self, Consumers, Registration};
use crate::ide::references::Search;
use crate::ide::{LeftOut, Scope};
use crate::model::Ty;
use crate::model::index::{DocumentId, TypeId};
use crate::workspace::Snapshot;

pub struct EndpointList {
    /// By project, route and verb.
    pub endpoints: Vec<Endpoint>,
    /// Some calls that pass a route builder on were not followed.
    pub is_cut_short: bool,
    pub left_out: Vec<LeftOut>,
}

pub fn endpoints(snapshot: &Snapshot, scope: &Scope) -> EndpointList {
    let code = scope.csharp(snapshot);
    let mut found = endpoints::find(&Search::of(snapshot));
    found.endpoints.retain(|endpoint| is_in_scope(endpoint, scope, &code.documents));
    EndpointList { endpoints: found.endpoints, is_cut_short: found.is_cut_short, left_out: code.left_out }
}

/// A project has the endpoints that it maps, and those that it declares for others to map. A path has only the latter.
pub(super) fn is_in_scope(endpoint: &Endpoint, scope: &Scope, documents: &[DocumentId]) -> bool {
    documents.binary_search(&endpoint.document).is_ok() || scope.under.is_none() && scope.has_project(endpoint.host)
}

pub struct ServiceList {
    /// By path and place.
    pub registrations: Vec<Registration>,
    /// Anywhere in the solution.
    pub consumers: Consumers,
    pub left_out: Vec<LeftOut>,
}

/// With `only`, those whose service or implementation mentions one of these types.
pub fn services(snapshot: &Snapshot, scope: &Scope, only: Option<&[TypeId]>) -> ServiceList {
    let code = scope.csharp(snapshot);
    let search = Search::of(snapshot);
    let mut registrations = services::registrations(&search, &code.documents);
    if let Some(only) = only {
        let is_wanted = |ty: &Ty| ty.id().is_some_and(|id| only.contains(&id));
        registrations.retain(|registration| {
            let mut named = registration.implementation.iter().chain([&registration.service]);
            named.any(|named| named.ty.mentions(&is_wanted))
        });
    }
    ServiceList { registrations, consumers: Consumers::gather(&search), left_out: code.left_out }
}
