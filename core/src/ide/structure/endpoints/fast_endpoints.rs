//! FastEndpoints: a class for each endpoint, whose `Configure` gives the route and the authorization.

use super::{Authorization, Endpoint, attributes, join};
use crate::base::{Name, parallel};
use crate::decl::Modifiers;
use crate::ide::conventions::with_bases;
use crate::ide::declared_types;
use crate::ide::references::Search;
use crate::ide::structure::Site;
use crate::ide::structure::calls::{self, Call};
use crate::ide::structure::constants::{Texts, text_of};
use crate::ide::structure::frameworks::foreign_lineage;
use crate::model::index::TypeId;
use crate::model::tree::{Node, NodeKind};
use crate::model::{MemberId, Model, Ty};

const BASES: [&str; 4] = ["Endpoint", "EndpointWithoutRequest", "EndpointWithMapping", "BaseEndpoint"];
const VERBS: [&str; 6] = ["Get", "Post", "Put", "Delete", "Patch", "Head"];
const REQUIREMENTS: [(&str, &str); 7] = [
    ("Roles", "roles"),
    ("Policies", "policy"),
    ("Permissions", "permissions"),
    ("PermissionsAll", "all permissions"),
    ("Claims", "claims"),
    ("ClaimsAll", "all claims"),
    ("AuthSchemes", "schemes"),
];

#[derive(Default)]
struct Settings {
    verbs: Vec<String>,
    routes: Vec<String>,
    prefix: String,
    authorization: Authorization,
}

pub fn endpoints(search: &Search) -> Vec<Endpoint> {
    let model = search.model;
    let classes = declared_types(model)
        .filter(|&id| method(model, id, &["HandleAsync", "ExecuteAsync"]).is_some() && is_endpoint(model, id));
    parallel::map(classes.collect(), |id| of_class(search, id).unwrap_or_default()).concat()
}

fn is_endpoint(model: &Model, id: TypeId) -> bool {
    let is_base = |(namespace, name): &(Option<Name>, Name)| {
        namespace.is_none_or(|it| it == "FastEndpoints") && BASES.contains(&name.as_str())
    };
    !model.index.ty(id).modifiers.contains(Modifiers::ABSTRACT)
        && foreign_lineage(model, &model.self_type(id)).iter().any(is_base)
}

fn method(model: &Model, class: TypeId, names: &[&str]) -> Option<MemberId> {
    with_bases(model, class)
        .find_map(|id| names.iter().find_map(|name| model.members_named(id, Name::new(name)).next()))
}

fn of_class(search: &Search, class: TypeId) -> Option<Vec<Endpoint>> {
    let model = search.model;
    let handler = method(model, class, &["HandleAsync", "ExecuteAsync"])?;
    let mut settings = Settings::default();
    // Each is secure unless it says otherwise.
    settings.authorization.is_required = true;
    let declared = attributes::of_class(search, class);
    settings.authorization.add(&attributes::authorization(&declared));
    for verb in VERBS {
        for attribute in declared.iter().filter(|it| it.is(&format!("Http{verb}"))) {
            settings.verbs.push(verb.to_ascii_uppercase());
            settings.routes.extend(attribute.positional().map(str::to_owned));
        }
    }
    if let Some(configure) = method(model, class, &["Configure"]) {
        read(search, configure, &mut settings, true);
    }

    let mut endpoints = Vec::new();
    for (verb, route) in settings.verbs.iter().flat_map(|verb| settings.routes.iter().map(move |route| (verb, route))) {
        let endpoint = Endpoint::of_method(model, handler, verb, join(&settings.prefix, route))?;
        let host = model.index.ty(class).assembly;
        endpoints.push(Endpoint { host, authorization: settings.authorization.clone(), ..endpoint });
    }
    Some(endpoints)
}

/// An endpoint's `Configure`, or the constructor of its group.
fn read(search: &Search, member: MemberId, settings: &mut Settings, is_endpoint: bool) {
    let model = search.model;
    let Some(site) = model.member_place(member).and_then(|place| Site::of(search, place)) else { return };
    let body = site.body(model);
    let text = |value: Node| text_of(search, &body, value, &Texts::default());
    for call in body.tree.root().descendants().filter_map(Call::of) {
        let texts = || call.arguments.iter().map(|it| it.value).filter(|it| it.kind() != NodeKind::Lambda).map(text);
        let is_own = call.receiver.is_none() || !is_endpoint;
        match call.name {
            _ if !is_own => {}
            verb if VERBS.contains(&verb) => {
                settings.verbs.push(verb.to_ascii_uppercase());
                settings.routes.extend(texts());
            }
            "Routes" => settings.routes.extend(texts()),
            "Verbs" => {
                let written = call.arguments.iter().map(|it| calls::one_line(it.value.text()));
                settings.verbs.extend(
                    written.map(|it| it.rsplit('.').next().unwrap_or("").trim_matches('"').to_ascii_uppercase()),
                );
            }
            "AllowAnonymous" => settings.authorization.allows_anonymous = true,
            "Configure" if !is_endpoint => settings.prefix = texts().next().unwrap_or_default(),
            "Group" if is_endpoint => {
                let group = call.type_arguments.first().map(|&it| body.type_of(it)).as_ref().and_then(Ty::id);
                if let Some(constructor) = group.and_then(|id| method(model, id, &[".ctor"])) {
                    read(search, constructor, settings, false);
                }
            }
            name => {
                if let Some((_, kind)) = REQUIREMENTS.iter().find(|(method, _)| *method == name) {
                    settings
                        .authorization
                        .requirements
                        .push(format!("{kind} {}", texts().collect::<Vec<_>>().join(",")));
                }
            }
        }
    }
}
