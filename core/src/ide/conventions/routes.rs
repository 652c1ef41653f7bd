//! Routes: a URL holds the names of controllers, actions and handlers, and its values bind to parameters by name.

use super::support::{has_attribute, is_public_property, with_bases};
use super::{Application, Consequences, Convention, Renamed};
use crate::decl::MemberKind;
use crate::ide::parts;
use crate::ide::structure::endpoints::{Endpoint, Handler};
use crate::ide::structure::{Site, calls};
use crate::lang::markup::is_in_name;
use crate::model::tree::Role;
use crate::model::{MemberId, Model, Symbol, Ty};

/// With a `Name`, each frees the value from the name in code.
const BINDING_ATTRIBUTES: [&str; 5] = ["FromRoute", "FromQuery", "FromForm", "FromHeader", "ModelBinder"];

pub struct Routes;

impl Convention for Routes {
    fn name(&self) -> &'static str {
        "route"
    }

    fn rename(&self, app: &Application, renamed: &Renamed, consequences: &mut Consequences) {
        let model = app.model;
        if !could_be_in_a_url(app, renamed) {
            return;
        }
        let old = renamed.old;
        for endpoint in app.endpoints() {
            let place = consequences.place_in_code(model, endpoint.document, endpoint.at);
            let shown = format!("{} {} at {place}", endpoint.verb, endpoint.route);
            let is_in_template = parameters_of(&endpoint.route).any(|name| name.eq_ignore_ascii_case(&old));
            if spells_its_route(model, renamed, endpoint) {
                consequences.warn(format!("the route {shown} takes its name from {old}, so its URL changes"));
                return;
            } else if !is_bound_by_name(app, renamed, endpoint, is_in_template) {
                continue;
            }
            if is_in_template {
                consequences.warn(format!(
                    "the route {shown} binds {old} by its name; rename it there, or add [FromRoute(Name = \"{old}\")]"
                ));
            } else {
                consequences.warn(format!(
                    "requests to {shown} give {old} by its name; [FromQuery(Name = \"{old}\")] or [FromForm] keeps it"
                ));
            }
            return;
        }
    }
}

/// Finding the endpoints binds much, so most renames are ruled out first.
fn could_be_in_a_url(app: &Application, renamed: &Renamed) -> bool {
    let model = app.model;
    let is_mapped_there = |(document, at)| {
        let site = Site::at(&app.search, document, at);
        site.is_some_and(|site| site.unit.span.of(model.document(document).summary.text.as_str()).contains(".Map"))
    };
    let may_be_named = |id: MemberId| {
        let owner = model.index.ty(id.owner).name;
        is_public_property(model, id)
            || model.member_kind(id) == MemberKind::Method
                && (owner.ends_with("Controller") || owner.ends_with("Hub") || renamed.old.starts_with("On"))
    };
    renamed.members().any(may_be_named)
        || renamed.types().any(|_| renamed.old.ends_with("Controller"))
        || renamed.parameter_of.iter().any(|&id| model.member_kind(id) == MemberKind::Method)
        || renamed.local.is_some_and(is_mapped_there)
}

/// The names in `{id:int}` and `{*rest}`.
fn parameters_of(route: &str) -> impl Iterator<Item = &str> {
    route.split('{').skip(1).filter_map(|rest| rest.trim_start_matches('*').split(|c| !is_in_name(c)).next())
}

/// Whether a part of the route is the old name, and no template writes it out.
fn spells_its_route(model: &Model, renamed: &Renamed, endpoint: &Endpoint) -> bool {
    let Handler::Member(handler) = endpoint.handler else { return false };
    let old = renamed.old.as_str();
    let is_renamed = renamed.symbols.contains(&Symbol::Member(handler));
    if model
        .member_place(handler)
        .is_none_or(|place| (place.part.document, place.name_at) != (endpoint.document, endpoint.at))
    {
        // A page chooses its handler by name, and a minimal API is given both its route and its handler.
        return is_renamed && model.document(endpoint.document).path.has_extension(&["cshtml"]);
    }
    let (symbol, name) = if is_renamed {
        (Symbol::Member(handler), old.strip_suffix("Async").unwrap_or(old))
    } else if renamed.symbols.contains(&Symbol::Type(handler.owner)) {
        (Symbol::Type(handler.owner), old.strip_suffix("Controller").unwrap_or(old))
    } else {
        return false;
    };
    let is_written_out =
        parts::attributes(model, symbol).iter().any(|it| it.split(['"', '/']).any(|word| word == name));
    endpoint.route.split('/').any(|segment| segment == name) && !is_written_out
}

fn is_bound_by_name(app: &Application, renamed: &Renamed, endpoint: &Endpoint, is_in_template: bool) -> bool {
    let model = app.model;
    // A body is bound as a whole, and a service by its type.
    let is_a_value = |ty: &Ty| is_in_template || is_simple(model, ty);
    let is_own_parameter = match endpoint.handler {
        Handler::Member(id) if renamed.parameter_of.contains(&id) => {
            let mut parameters = model.member_decl(id).parameters.iter().zip(&endpoint.parameters);
            let text =
                model.member_place(id).map_or("", |place| model.document(place.part.document).summary.text.as_str());
            parameters.any(|(it, ty)| it.name == renamed.old && is_a_value(ty) && !has_own_name(text, it.at))
        }
        Handler::Code(_, span) => renamed.local.is_some_and(|(document, at)| {
            document == endpoint.document
                && span.holds(at)
                && lambda_parameter(app, endpoint, at).is_some_and(|ty| is_a_value(&ty))
        }),
        _ => false,
    };
    let sets = |property: MemberId| {
        let has_it = |ty: &Ty| ty.id().is_some_and(|id| with_bases(model, id).any(|class| class == property.owner));
        let is_bound_on_a_page = has_attribute(model, property, &["BindProperty"])
            && matches!(endpoint.handler, Handler::Member(handler) if handler.owner == property.owner);
        is_bound_on_a_page
            || is_public_property(model, property)
                && !has_attribute(model, property, &BINDING_ATTRIBUTES)
                && endpoint.parameters.iter().any(has_it)
                && (is_in_template || endpoint.verb == "GET" && is_simple(model, &model.signature(property).ty))
    };
    is_own_parameter || renamed.members().any(sets)
}

/// Whether `[FromQuery(Name = "q")]` or the like stands before the parameter at that place.
fn has_own_name(text: &str, at: u32) -> bool {
    text[..at as usize].rsplit([',', '\n']).next().is_some_and(|before| before.contains("(Name"))
}

fn lambda_parameter(app: &Application, endpoint: &Endpoint, at: u32) -> Option<Ty> {
    let Handler::Code(_, span) = endpoint.handler else { return None };
    let body = Site::at(&app.search, endpoint.document, at)?.body(app.model);
    let function = body.tree.root().descendants().rfind(|node| node.span() == span)?;
    let parameter = calls::parameters(function).into_iter().find(|parameter| parameter.span().holds(at))?;
    if has_own_name(function.source(), at) { None } else { Some(body.type_of(parameter.part(Role::Name))) }
}

/// What a URL can spell.
fn is_simple(model: &Model, ty: &Ty) -> bool {
    if let [inner] = ty.parts() {
        return is_simple(model, inner);
    }
    let name = model.last_name(ty);
    let is_value = ty.id().is_some_and(|id| model.index.ty(id).kind.is_value_type());
    name == "String" || is_value && name != "CancellationToken"
}
