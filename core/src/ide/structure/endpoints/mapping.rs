//! What one call of the framework does to a route builder.

use super::attributes::{self, Attribute};
use super::builders::{BuilderId, Builders, MappedKind};
use super::{ANY_VERB, Authorization, Endpoint, Handler};
use crate::base::Span;
use crate::ide::references::Search;
use crate::ide::structure::calls::{self, Call};
use crate::ide::structure::constants::{Texts, text_of};
use crate::model::BoundBody;
use crate::model::Ty;
use crate::model::index::{AssemblyId, TypeId};
use crate::model::tree::{Node, NodeKind, Role};

const DEFAULT_CONTROLLER_PATTERN: &str = "{controller=Home}/{action=Index}/{id?}";

/// The methods whose names no other library is likely to have. Each unit that maps anything has one, or `.Map(`.
pub const MAPPING_METHODS: [&str; 16] = [
    "MapGet",
    "MapPost",
    "MapPut",
    "MapDelete",
    "MapPatch",
    "MapMethods",
    "MapGroup",
    "MapHealthChecks",
    "MapHub",
    "MapForwarder",
    "MapControllers",
    "MapControllerRoute",
    "MapDefaultControllerRoute",
    "MapRazorPages",
    "MapRazorComponents",
    "MapGrpcService",
];

pub struct Mapping<'m, 'a> {
    pub search: &'m Search<'a>,
    pub body: &'m BoundBody<'a>,
    pub call: &'m Call<'m>,
    pub texts: &'m Texts,
    pub host: AssemblyId,
}

impl Mapping<'_, '_> {
    /// Gives the builder that the call returns.
    pub fn apply(&self, builders: &mut Builders, receiver: BuilderId) -> BuilderId {
        let call = self.call;
        let name = self.call.name;
        let verbs = match name {
            "MapGet" | "MapPost" | "MapPut" | "MapDelete" | "MapPatch" => {
                vec![name["Map".len()..].to_ascii_uppercase()]
            }
            "MapMethods" => call.argument(1, "httpMethods").map(|list| self.verbs(list)).unwrap_or_default(),
            "Map" if !self.is_middleware_branch() => vec![ANY_VERB.to_owned()],
            "MapHealthChecks" | "MapHub" | "MapForwarder" => vec![ANY_VERB.to_owned()],
            _ => return self.configure(builders, receiver),
        };
        let builder = builders.add(Some(receiver), self.text(0, "pattern").unwrap_or_default());
        let (handler, parameters, attributes) = self.handler();
        let endpoint = Endpoint {
            verb: String::new(),
            route: String::new(),
            document: self.body.document,
            at: call.at,
            host: self.host,
            handler,
            parameters,
            authorization: attributes::authorization(&attributes),
        };
        if let Some(hub) = self.class().filter(|_| name == "MapHub") {
            builders.add_mapping(builder, MappedKind::Hub(hub), self.host, None);
        }
        verbs.into_iter().for_each(|verb| builders.add_endpoint(builder, Endpoint { verb, ..endpoint.clone() }));
        builder
    }

    fn configure(&self, builders: &mut Builders, receiver: BuilderId) -> BuilderId {
        let (kind, pattern) = match self.call.name {
            "MapGroup" => return builders.add(Some(receiver), self.text(0, "prefix").unwrap_or_default()),
            "MapRazorPages" => (MappedKind::Pages, None),
            "MapRazorComponents" => (MappedKind::Components, None),
            "MapGrpcService" if let Some(service) = self.class() => (MappedKind::Service(service), None),
            "MapControllers" => (MappedKind::Controllers, None),
            "MapControllerRoute" => (MappedKind::Controllers, self.text(1, "pattern")),
            "MapDefaultControllerRoute" => (MappedKind::Controllers, Some(DEFAULT_CONTROLLER_PATTERN.to_owned())),
            name => {
                // Any other method is taken for a convention, which returns its receiver. An application takes none.
                let is_new = name.starts_with("Map") || builders.is_root(receiver);
                let builder = if is_new { builders.add(Some(receiver), String::new()) } else { receiver };
                builders.authorize(builder, &self.authorization());
                return builder;
            }
        };
        let builder = builders.add(Some(receiver), String::new());
        builders.add_mapping(builder, kind, self.host, pattern);
        builder
    }

    /// The call's type argument.
    fn class(&self) -> Option<TypeId> {
        self.body.type_of(*self.call.type_arguments.first()?).id()
    }

    fn text(&self, position: usize, name: &str) -> Option<String> {
        Some(text_of(self.search, self.body, self.call.argument(position, name)?, self.texts))
    }

    fn is_middleware_branch(&self) -> bool {
        let model = self.search.model;
        let mut candidates = self.call.candidates(self.body).into_iter().peekable();
        candidates.peek().is_some() && candidates.all(|id| model.index.ty(id.owner).name == "MapExtensions")
    }

    fn verbs(&self, list: Node) -> Vec<String> {
        let is_list = |node: &Node| matches!(node.kind(), NodeKind::Collection | NodeKind::Initializer);
        let Some(elements) = list.descendants().find(is_list) else {
            return vec![format!("<{}>", calls::one_line(list.text()))];
        };
        let verb = |value: Node| {
            let model = self.search.model;
            // The fields of `HttpMethods` are not constants, so its assembly does not tell their values.
            let field = self.body.member(value).filter(|id| model.index.ty(id.owner).name == "HttpMethods");
            let text = field.map(|id| model.member_name(id).to_string());
            text.unwrap_or_else(|| text_of(self.search, self.body, value, self.texts)).to_ascii_uppercase()
        };
        elements.children().map(verb).collect()
    }

    fn authorization(&self) -> Authorization {
        let mut all = Authorization::default();
        match self.call.name {
            "AllowAnonymous" => all.allows_anonymous = true,
            "RequireAuthorization" => all.is_required = true,
            "WithMetadata" => {}
            _ => return all,
        }
        let takes_policies = all.is_required;
        for value in self.call.arguments.iter().map(|argument| argument.value) {
            let policy = match value.kind() {
                NodeKind::New => {
                    all.add(&attributes::authorization(&Attribute::read(self.search, self.body, value)));
                    continue;
                }
                NodeKind::Lambda => "<inline>".to_owned(),
                _ => text_of(self.search, self.body, value, self.texts),
            };
            if takes_policies {
                all.requirements.push(format!("policy {policy}"));
            }
        }
        all
    }

    /// With the types of its parameters, and its attributes.
    fn handler(&self) -> (Handler, Vec<Ty>, Vec<Attribute>) {
        let search = self.search;
        let body = self.body;
        let call = self.call;
        let given = call.argument(call.arguments.len().saturating_sub(1), "handler").map(calls::unwrapped);
        let handler = if matches!(call.name, "MapHealthChecks" | "MapHub" | "MapForwarder") { None } else { given };
        let Some(node) = handler else {
            let built_in = if call.name == "MapForwarder" { "(forwarder)" } else { "(health checks)" };
            let name = call.type_arguments.first().map_or(built_in, |hub| hub.text());
            let attributes = self.class().map(|hub| attributes::of_class(search, hub)).unwrap_or_default();
            return (Handler::Code(name.to_owned(), Span::new(call.at, call.node.span().end)), Vec::new(), attributes);
        };
        let group = if node.kind() == NodeKind::Call { Vec::new() } else { body.candidates(node) };
        let mut methods =
            group.into_iter().filter(|&id| search.model.member_kind(id) == crate::decl::MemberKind::Method);
        if let Some(id) = methods.next() {
            let parameters = search.model.signature(id).parameters.iter().map(|(_, ty)| ty.clone()).collect();
            let attributes = search.model.member_place(id).map(|place| attributes::of_declaration(search, place));
            return (Handler::Member(id), parameters, attributes.unwrap_or_default());
        }
        let local = if node.kind() == NodeKind::Identifier { body.local(node) } else { None };
        let function = local.and_then(|at| calls::local_function(body, at)).unwrap_or(node);
        let name = match node.kind() {
            NodeKind::Lambda => "(lambda)".to_owned(),
            NodeKind::Identifier | NodeKind::Member => calls::one_line(node.text()),
            _ => "(delegate)".to_owned(),
        };
        let types = calls::parameters(function).into_iter().filter_map(|it| Some(body.type_of(it.child(Role::Type)?)));
        (Handler::Code(name, function.span()), types.collect(), attributes::of_function(search, body, function))
    }
}
