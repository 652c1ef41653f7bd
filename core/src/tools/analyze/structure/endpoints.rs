//! `list_endpoints`.

use std::fmt;

use serde::Serialize;

use super::search;
use crate::error::Halt;
use crate::ide::short_name;
use crate::ide::structure::endpoints::{self, Endpoint, Handler};
use crate::model::Symbol;
use crate::model::index::DocumentId;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::project::chosen_projects;
use crate::tools::scope;

#[derive(Clone, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct EndpointLine {
    /// `ANY` where it answers to all.
    verb: String,
    /// A piece that is known only at run time is given as its code, in angle brackets.
    route: String,
    path: String,
    line: u32,
    handler: String,
    /// `authorize`, `anonymous`, or `none` where nothing is declared.
    authorization: &'static str,
    /// Policies, roles and schemes. All must be met.
    requirements: Vec<String>,
    /// The project that maps it, where another declares it.
    host: Option<String>,
}

impl Entry for EndpointLine {}

impl fmt::Display for EndpointLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let EndpointLine { verb, route, path, line, handler, authorization, requirements, host } = self;
        let authorization = if *authorization == "none" { "no authorization" } else { authorization };
        let colon = if requirements.is_empty() { "" } else { ": " };
        write!(f, "{verb} {route} {path} L{line}: {handler} [{authorization}{colon}{}]", requirements.join("; "))?;
        host.iter().try_for_each(|host| write!(f, " in {host}"))
    }
}

impl EndpointLine {
    pub fn of(context: &Context, endpoint: &Endpoint) -> EndpointLine {
        let (model, declared) = (context.model(), &endpoint.authorization);
        let (document, host) = (model.document(endpoint.document), endpoint.host);
        let (authorization, requirements) = match (declared.allows_anonymous, declared.is_required) {
            (true, _) => ("anonymous", Vec::new()),
            (_, true) => ("authorize", declared.requirements.clone()),
            _ => ("none", Vec::new()),
        };
        EndpointLine {
            verb: endpoint.verb.clone(),
            route: endpoint.route.clone(),
            path: document.path.relative_to(&context.view.base),
            line: document.summary.text.line_of(endpoint.at),
            handler: match &endpoint.handler {
                Handler::Member(id) => short_name(model, Symbol::Member(*id)),
                Handler::Code(name, _) => name.clone(),
            },
            authorization,
            requirements,
            host: (host != document.assembly).then(|| context.view.snapshot.set.projects[host.index()].name.clone()),
        }
    }
}

/// A project has the endpoints that it maps, and those that it declares for others to map.
pub fn in_scope(context: &Context, scope: &[DocumentId]) -> Result<impl Fn(&Endpoint) -> bool + use<>, Halt> {
    let hosts = if context.arguments.given("path").is_some() { Vec::new() } else { chosen_projects(context)? };
    let scope = scope.to_vec();
    Ok(move |it: &Endpoint| scope.binary_search(&it.document).is_ok() || hosts.contains(&it.host.index()))
}

pub fn list(context: &mut Context) -> Result<Page<EndpointLine>, Halt> {
    let scope = scope::csharp_documents(context)?;
    let (is_wanted, found) = (in_scope(context, &scope)?, endpoints::find(&search(context)));
    let lines: Vec<_> =
        found.endpoints.iter().filter(|it| is_wanted(it)).map(|it| EndpointLine::of(context, it)).collect();
    let mut page = Page::of(context, "endpoints", &Vec::from_iter(&lines), Clone::clone)?;
    let note =
        "... [route builders are passed on too deeply to follow: some routes may lack a prefix or authorization]";
    page.notes.extend(found.is_cut_short.then(|| note.to_owned()));
    Ok(page)
}
