//! The authorization that an application sets for many endpoints at once: the fallback policy, MVC's global filters, and
//! the conventions of Razor Pages.

use super::{Authorization, Endpoint, Handler};
use crate::base::parallel;
use crate::ide::references::Search;
use crate::ide::structure::calls::Call;
use crate::ide::structure::constants::{Texts, text_of};
use crate::ide::structure::sites::{Site, sees, sites_with};
use crate::model::index::AssemblyId;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{BoundBody, Model};

const SIGNS: [&str; 6] =
    ["FallbackPolicy", "AuthorizeFilter", "AuthorizePage", "AuthorizeFolder", "AuthorizeArea", "AllowAnonymousTo"];

struct Rule {
    /// The projects that run the code which sets it.
    hosts: Vec<AssemblyId>,
    applies_to: Audience,
    authorization: Authorization,
}

enum Audience {
    /// Every endpoint that declares nothing.
    Undeclared,
    ControllersAndPages,
    /// Those whose file's path has this text, in lower case.
    Pages(String),
}

pub fn apply(search: &Search, endpoints: &mut [Endpoint]) {
    let model = search.model;
    let mut rules: Vec<Rule> =
        parallel::map(sites_with(search, &SIGNS), |site| rules_in(search, site)).into_iter().flatten().collect();
    // Whatever else applies keeps the fallback away.
    rules.sort_by_key(|rule| matches!(rule.applies_to, Audience::Undeclared));
    for rule in &rules {
        let is_hosted = |endpoint: &&mut Endpoint| {
            let serves_it =
                |&host: &AssemblyId| sees(model, host, endpoint.host) && !is_application(model, endpoint.host);
            rule.hosts.contains(&endpoint.host) || rule.hosts.iter().any(serves_it)
        };
        for endpoint in endpoints.iter_mut().filter(is_hosted).filter(|it| rule.applies_to.has(model, it)) {
            endpoint.authorization.add(&rule.authorization);
        }
    }
}

/// An application has its own settings, even where a test project refers to it.
fn is_application(model: &Model, project: AssemblyId) -> bool {
    let mut documents = model.documents.iter().filter(|document| document.assembly == project);
    documents.any(|it| it.summary.statements.is_some() || it.summary.types.iter().any(|ty| ty.decl.name == "Program"))
}

impl Audience {
    fn has(&self, model: &Model, endpoint: &Endpoint) -> bool {
        let path = &model.document(endpoint.document).path;
        let is_page = path.has_extension(&["cshtml"]);
        match self {
            Audience::Undeclared => !endpoint.authorization.is_required && !endpoint.authorization.allows_anonymous,
            Audience::ControllersAndPages => {
                is_page
                    || matches!(endpoint.handler, Handler::Member(id) if model.index.ty(id.owner).name.ends_with("Controller"))
            }
            Audience::Pages(text) => {
                let path = path.as_str().to_lowercase();
                is_page && path.contains(text) && path.contains("/areas/") == text.starts_with("/areas/")
            }
        }
    }
}

fn rules_in(search: &Search, site: Site) -> Vec<Rule> {
    let body = site.body(search.model);
    let found: Vec<_> = body.tree.root().descendants().filter_map(|node| rule_at(search, &body, node)).collect();
    let mut hosts = vec![search.model.document(site.document).assembly];
    // A shared library sets it for the projects that call it.
    if let Some(symbol) = site.symbol().filter(|_| !found.is_empty()) {
        hosts.extend(
            search.references(&[symbol], |_| true).iter().map(|it| search.model.document(it.document).assembly),
        );
    }
    found
        .into_iter()
        .map(|(applies_to, authorization)| Rule { hosts: hosts.clone(), applies_to, authorization })
        .collect()
}

fn rule_at(search: &Search, body: &BoundBody, node: Node) -> Option<(Audience, Authorization)> {
    let required = |what: Option<String>| Authorization {
        is_required: true,
        allows_anonymous: false,
        requirements: Vec::from_iter(what),
    };
    let fallback = || Some((Audience::Undeclared, required(Some("fallback policy".to_owned()))));
    if node.kind() == NodeKind::Assignment && node.part(Role::Left).text().ends_with("FallbackPolicy") {
        return fallback().filter(|_| node.part(Role::Right).text() != "null");
    }
    let call = Call::of(node)?;
    let text = |position: usize| Some(text_of(search, body, call.arguments.get(position)?.value, &Texts::default()));
    if matches!(call.name, "SetFallbackPolicy" | "AddFallbackPolicy") {
        return fallback().filter(|_| call.arguments.last().is_some_and(|it| it.value.text() != "null"));
    }
    if call.name == "Add" && call.receiver?.text().ends_with("Filters") {
        let given = call.type_arguments.iter().copied().chain(call.arguments.iter().map(|it| it.value));
        let is_authorization = |it: Node| body.model.last_name(&body.type_of(it)) == "AuthorizeFilter";
        let rule = (Audience::ControllersAndPages, required(Some("global filter".to_owned())));
        return Some(rule).filter(|_| given.into_iter().any(is_authorization));
    }

    // `AuthorizeAreaFolder("Identity", "/Manage", "policy")` and its kin.
    let rest = call.name.strip_prefix("Authorize").or(call.name.strip_prefix("AllowAnonymousTo"))?;
    let (area, first) = if rest.starts_with("Area") { (format!("/areas/{}", text(0)?), 1) } else { (String::new(), 0) };
    let ending = match rest.trim_start_matches("Area") {
        "Page" => ".cshtml",
        "Folder" => "/",
        _ => return None,
    };
    let pages = format!("{area}/pages{}{ending}", text(first)?.trim_end_matches('/')).to_lowercase();
    let mut authorization = required(text(first + 1).map(|policy| format!("policy {policy}")));
    authorization.allows_anonymous = call.name.starts_with("Allow");
    Some((Audience::Pages(pages), authorization))
}
