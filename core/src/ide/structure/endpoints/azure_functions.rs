//! Azure Functions that have an HTTP trigger.

use super::{ANY_VERB, Authorization, Endpoint, join};
use crate::base::parallel;
use crate::ide::references::Search;
use crate::ide::structure::calls;
use crate::ide::structure::constants::{Texts, text_of};
use crate::ide::structure::sites::{Site, sites_with};
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::tree::{Node, NodeKind, Role};

/// The default of `routePrefix` in `host.json`.
const PREFIX: &str = "api";

pub fn functions(search: &Search) -> Vec<Endpoint> {
    parallel::map(sites_with(search, &["HttpTrigger"]), |site| of_site(search, site).unwrap_or_default()).concat()
}

fn of_site(search: &Search, site: Site) -> Option<Vec<Endpoint>> {
    let method = site.symbol()?.member()?;
    let body = site.body(search.model);
    let attribute = |names: &[&str]| {
        let is_named = |node: &Node| {
            Ident::last_of(node.part(Role::Name))
                .is_some_and(|it| names.contains(&it.name.trim_end_matches("Attribute")))
        };
        body.tree
            .root()
            .descendants()
            .filter(|node| node.kind() == NodeKind::Attribute)
            .find(is_named)
            .map(calls::arguments)
    };
    let text = |value: Node| text_of(search, &body, value, &Texts::default());
    let name = text(attribute(&["Function", "FunctionName"])?.first()?.value);

    let mut route = name;
    let mut level = "function".to_owned();
    let mut verbs = Vec::new();
    for argument in attribute(&["HttpTrigger"])? {
        let written = argument.value.text();
        match argument.name {
            Some("Route") if written == "null" => {}
            Some("Route") => route = text(argument.value),
            _ if let Some((_, given)) = written.split_once("AuthorizationLevel.") => level = given.to_ascii_lowercase(),
            _ => verbs.push(text(argument.value).to_ascii_uppercase()),
        }
    }
    if verbs.is_empty() {
        verbs.push(ANY_VERB.to_owned());
    }
    let authorization = Authorization {
        is_required: true,
        allows_anonymous: level == "anonymous",
        requirements: vec![format!("{level} key")],
    };
    let endpoint = Endpoint { authorization, ..Endpoint::of_method(search.model, method, "", join(PREFIX, &route))? };
    Some(verbs.into_iter().map(|verb| Endpoint { verb, ..endpoint.clone() }).collect())
}
