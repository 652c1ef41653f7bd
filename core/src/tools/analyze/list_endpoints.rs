//! `list_endpoints`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Halt;
use crate::ide;
use crate::ide::structure::endpoints::{Endpoint, Handler};
use crate::model::Symbol;
use crate::tools::call::Context;
use crate::tools::notes;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::scope::ScopeArguments;
use crate::workspace::View;

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "list_endpoints", run).paged()
}

/// Lists ASP.NET Core endpoints with verb, full route, handler and authorization. Use it to find the code behind a URL.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    #[serde(flatten)]
    scope: ScopeArguments,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<EndpointLine>, Halt> {
    let scope = arguments.scope.read(context)?;
    let found = ide::endpoints(context.snapshot(), &scope);
    let view = context.view;
    let mut page = Page::new(context, "endpoints", &found.endpoints, |endpoint| EndpointLine::new(view, endpoint))?;
    page.notes.extend(notes::left_out(context.tool, &found.left_out));
    if found.is_cut_short {
        let note =
            "... [route builders are passed on too deeply to follow: some routes may lack a prefix or authorization]";
        page.notes.push(note.to_owned());
    }
    Ok(page)
}

#[derive(Serialize)]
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

impl EndpointLine {
    pub fn new(View { snapshot, base }: &View, endpoint: &Endpoint) -> EndpointLine {
        let document = snapshot.model.document(endpoint.document);
        let mut line = EndpointLine {
            verb: endpoint.verb.clone(),
            route: endpoint.route.clone(),
            path: document.path.relative_to(base),
            line: document.summary.text.line_of(endpoint.at),
            handler: match &endpoint.handler {
                Handler::Member(id) => ide::short_name(&snapshot.model, Symbol::Member(*id)),
                Handler::Page(id) => ide::short_name(&snapshot.model, Symbol::Type(*id)),
                Handler::Code(name, _) => name.clone(),
            },
            authorization: "none",
            requirements: Vec::new(),
            host: None,
        };
        if endpoint.authorization.allows_anonymous {
            line.authorization = "anonymous";
        } else if endpoint.authorization.is_required {
            line.authorization = "authorize";
            line.requirements = endpoint.authorization.requirements.clone();
        }
        if endpoint.host != document.assembly {
            line.host = Some(snapshot.project(endpoint.host).name.clone());
        }
        line
    }
}

impl Entry for EndpointLine {}

impl fmt::Display for EndpointLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let EndpointLine { verb, route, path, line, handler, authorization, requirements, host } = self;
        let authorization = if *authorization == "none" { "no authorization" } else { authorization };
        let colon = if requirements.is_empty() { "" } else { ": " };
        write!(f, "{verb} {route} {path} L{line}: {handler} [{authorization}{colon}{}]", requirements.join("; "))?;
        if let Some(host) = host {
            write!(f, " in {host}")?;
        }
        Ok(())
    }
}
