//! The methods of SignalR hubs and of gRPC services.

use super::builders::{Mapped, MappedKind};
use super::{Endpoint, attributes, join};
use crate::decl::{Access, MemberKind, Modifiers};
use crate::ide::conventions::with_bases;
use crate::ide::references::Search;
use crate::model::index::TypeId;
use crate::model::{MemberId, Model, Ty};

/// A hub's methods share one connection, and have no verb of HTTP.
const HUB_VERB: &str = "HUB";

pub fn methods(search: &Search, mappings: &[Mapped]) -> Vec<Endpoint> {
    let model = search.model;
    let mut endpoints = Vec::new();
    for mapping in mappings {
        let (MappedKind::Hub(class) | MappedKind::Service(class)) = mapping.kind else { continue };
        let is_hub = mapping.kind == MappedKind::Hub(class);
        let mut authorization = mapping.authorization.clone();
        authorization.add(&attributes::authorization(&attributes::of_class(search, class)));
        let members = with_bases(model, class).flat_map(|id| model.members_of(id));
        // A service overrides what its `.proto` declares. A hub's overrides are the framework's own hooks.
        for id in
            members.filter(|&id| is_callable(model, id) && model.member_decl(id).is(Modifiers::OVERRIDE) != is_hub)
        {
            let Some(place) = model.member_place(id) else { continue };
            let own = attributes::of_declaration(search, place);
            let given = own.iter().find(|it| it.is("HubMethodName")).and_then(|it| it.positional().next());
            let name = given.unwrap_or(model.member_name(id).as_str());
            let (verb, prefix) = if is_hub {
                (HUB_VERB, mapping.prefix.clone())
            } else {
                ("POST", join(&mapping.prefix, &service_name(model, class)))
            };
            let Some(mut endpoint) = Endpoint::of_method(model, id, verb, join(&prefix, name)) else { continue };
            endpoint.host = mapping.host;
            endpoint.authorization = authorization.clone();
            endpoint.authorization.add(&attributes::authorization(&own));
            endpoints.push(endpoint);
        }
    }
    endpoints
}

fn is_callable(model: &Model, id: MemberId) -> bool {
    model.member_kind(id) == MemberKind::Method
        && model.is_authored(id)
        && model.member_access(id) == Access::Public
        && !model.is_static(id)
        && !matches!(&*model.member_name(id), "ToString" | "Equals" | "GetHashCode")
}

/// `shop.Basket` for a class that derives from `Basket.BasketBase`. The package is in the generated code alone.
fn service_name(model: &Model, class: TypeId) -> String {
    let bases = model.ancestry(class).classes.iter().filter_map(Ty::id);
    let service = bases.filter_map(|base| model.index.ty(base).parent).next();
    let written = service.and_then(|service| {
        let field = model.members_named(service, crate::base::Name::new("__ServiceName")).next()?;
        let place = model.member_place(field)?;
        place.extent.span.of(model.document(place.part.document).summary.text.as_str()).split('"').nth(1)
    });
    written.map_or_else(|| format!("<{}>", model.index.ty(service.unwrap_or(class)).name), str::to_owned)
}
