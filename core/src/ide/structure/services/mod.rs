//! Registrations with `Microsoft.Extensions.DependencyInjection`.

mod consumers;

pub use consumers::Consumers;

use super::calls::{self, Call};
use super::frameworks::is_within;
use super::sites::{Site, sites_with};
use crate::base::parallel;
use crate::decl::MemberKind;
use crate::ide::references::Search;
use crate::ide::selector::is_in_source;
use crate::model::BoundBody;
use crate::model::Ty;
use crate::model::index::DocumentId;
use crate::model::tree::{Node, NodeKind, Role};

const SIGNS: [&str; 6] = ["Singleton", "Scoped", "Transient", "AddHostedService", "AddHttpClient", "AddDbContext"];

/// A type, with its name for where it is not known.
#[derive(Clone)]
pub struct Named {
    pub ty: Ty,
    pub text: String,
}

pub struct Registration {
    pub document: DocumentId,
    pub at: u32,
    pub lifetime: &'static str,
    pub service: Named,
    /// `None` where only running the code would tell.
    pub implementation: Option<Named>,
    /// `type`, `factory`, `instance`, `hosted service`, `HTTP client` or `database context`.
    pub made_by: &'static str,
    /// As it is written.
    pub key: Option<String>,
}

/// In the order of paths and places.
pub fn registrations(search: &Search, scope: &[DocumentId]) -> Vec<Registration> {
    let mut sites = sites_with(search, &SIGNS);
    sites.retain(|site| scope.binary_search(&site.document).is_ok());
    registrations_at(search, sites)
}

/// At least those whose member has one of the names in its text.
pub fn registrations_naming(search: &Search, names: &[&str]) -> Vec<Registration> {
    let mut sites = sites_with(search, names);
    sites.retain(|site| {
        let text = site.unit.span.of(search.model.document(site.document).summary.text.as_str());
        SIGNS.iter().any(|sign| text.contains(sign))
    });
    registrations_at(search, sites)
}

fn registrations_at(search: &Search, sites: Vec<Site>) -> Vec<Registration> {
    let of_site = |site: Site| {
        let body = site.body(search.model);
        body.tree.root().descendants().filter_map(|node| registration(&body, &Call::of(node)?)).collect::<Vec<_>>()
    };
    let mut all: Vec<Registration> = parallel::map(sites, of_site).into_iter().flatten().collect();
    let place = |it: &Registration| (&search.model.document(it.document).path, it.at);
    all.sort_by_cached_key(place);
    all.dedup_by_key(|it| place(it));
    all
}

/// Whether it binds to the container's own method, or to nothing because a package is missing.
fn is_of_container(body: &BoundBody, call: &Call) -> bool {
    let model = body.model;
    let candidates = call.candidates(body);
    let is_own = |owner| {
        let namespace = model.index.ty(owner).namespace;
        !is_in_source(model, owner) && (is_within(&namespace, "Microsoft.Extensions") || namespace == "System")
    };
    // A bare `Singleton` or `Scoped` that does not bind is as likely to be another container's.
    let is_distinctive = ["Add", "TryAdd", "Get"].iter().any(|start| call.name.starts_with(start));
    candidates.iter().any(|id| is_own(id.owner)) || candidates.is_empty() && call.receiver.is_some() && is_distinctive
}

fn named(body: &BoundBody, written: Node) -> Named {
    Named { ty: body.type_of(written), text: calls::one_line(written.text()) }
}

/// The type arguments of a call, or else the types of its `typeof` arguments.
fn types_given(body: &BoundBody, call: &Call) -> Vec<Named> {
    let type_ofs = call.arguments.iter().filter(|it| it.value.kind() == NodeKind::TypeOf);
    match call.type_arguments.is_empty() {
        true => type_ofs.filter_map(|it| Some(named(body, it.value.child(Role::Type)?))).collect(),
        false => call.type_arguments.iter().map(|&it| named(body, it)).collect(),
    }
}

fn registration(body: &BoundBody, call: &Call) -> Option<Registration> {
    let name = call.name.trim_start_matches("Try").trim_start_matches("Add");
    let (lifetime, made_by) = match name.trim_start_matches("Keyed") {
        "Singleton" => ("singleton", None),
        "Scoped" => ("scoped", None),
        "Transient" => ("transient", None),
        "HostedService" => ("singleton", Some("hosted service")),
        "HttpClient" => ("transient", Some("HTTP client")),
        "DbContext" | "DbContextPool" => (context_lifetime(call), Some("database context")),
        _ => return None,
    };
    if !is_of_container(body, call) {
        return None;
    }
    let mut types = types_given(body, call).into_iter();
    let mut values: Vec<Node> = call.arguments.iter().map(|it| it.value).collect();
    let leading_type = values.first().is_some_and(|it| it.kind() == NodeKind::TypeOf) && call.type_arguments.is_empty();
    let is_type_value = |it: &Node| body.model.is_known(&body.type_of(*it), crate::model::Known::Type);
    let computed = values.first().filter(|it| call.type_arguments.is_empty() && !leading_type && is_type_value(it));
    let computed = computed.map(|it| Named { ty: Ty::Unknown, text: format!("<{}>", calls::one_line(it.text())) });
    values.drain(..usize::from(leading_type || computed.is_some()));
    let has_key = name.starts_with("Keyed") && !values.is_empty();
    let key = if has_key { Some(calls::one_line(values.remove(0).text())) } else { None };
    let service = computed.or_else(|| types.next());
    let written = types.next();
    let (implementation, made_by) = match values.first().filter(|it| made_by.is_none() && it.kind() != NodeKind::TypeOf)
    {
        None => (written.or(service.clone()), made_by.unwrap_or("type")),
        Some(value) if is_type_value(value) => (None, "type"),
        Some(&value) => {
            let (ty, made_by) = produced(body, value);
            let produced = if ty == Ty::Unknown { None } else { Some(Named { text: body.model.show(&ty), ty }) };
            (written.or(produced), made_by)
        }
    };
    let service = match service.or(implementation.clone()) {
        Some(service) => service,
        None if made_by == "HTTP client" => return None,
        None => Named { ty: Ty::Unknown, text: "?".to_owned() },
    };
    Some(Registration { document: body.document, at: call.at, lifetime, service, implementation, made_by, key })
}

fn context_lifetime(call: &Call) -> &'static str {
    let given = call.arguments.iter().filter(|it| it.name.is_none_or(|name| name == "contextLifetime"));
    match given.filter_map(|it| it.value.text().strip_prefix("ServiceLifetime.")).next() {
        Some("Singleton") => "singleton",
        Some("Transient") => "transient",
        _ => "scoped",
    }
}

/// The type of an instance, or of what a factory returns.
fn produced(body: &BoundBody, value: Node) -> (Ty, &'static str) {
    let model = body.model;
    if value.kind() == NodeKind::Lambda
        && let Some(code) = value.child(Role::Body)
    {
        let is_own = |it: &Node| it.ancestors().find(|above| above.kind() == NodeKind::Lambda) == Some(value);
        let returns = code.descendants().filter(|it| it.kind() == NodeKind::Return).filter(is_own);
        let mut types: Vec<Ty> = returns.filter_map(|it| Some(body.type_of(it.children().next()?))).collect();
        if code.kind() != NodeKind::Block {
            types.push(body.type_of(calls::unwrapped(code)));
        }
        types.dedup();
        return (if let [only] = &types[..] { only.clone() } else { Ty::Unknown }, "factory");
    }
    let is_group = |id: &_| value.kind() != NodeKind::Call && model.member_kind(*id) == MemberKind::Method;
    match body.candidates(value).into_iter().find(is_group) {
        Some(method) => (model.signature(method).ty.clone(), "factory"),
        None => (body.type_of(calls::unwrapped(value)), "instance"),
    }
}
