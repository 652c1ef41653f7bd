//! The actions of controllers, and their routes as MVC combines them.

use super::attributes::{self, Attribute};
use super::builders::{Mapped, MappedKind};
use super::{ANY_VERB, Endpoint, Handler, join};
use crate::base::{HashSet, parallel};
use crate::decl::{Access, MemberKind, Modifiers, TypeKind};
use crate::ide::declared_types;
use crate::ide::references::Search;
use crate::ide::selector::is_in_source;
use crate::ide::structure::frameworks::{type_attribute_names, web_lineage};
use crate::ide::structure::sites::sees;
use crate::model::index::TypeId;
use crate::model::{MemberId, Model, Ty};

const VERBS: [&str; 7] = ["Get", "Post", "Put", "Delete", "Patch", "Head", "Options"];
/// For a controller without routes of its own, where no code is seen to map a pattern.
const USUAL_PATTERN: &str = "{controller}/{action}";

pub fn actions(search: &Search, mappings: &[Mapped]) -> Vec<Endpoint> {
    let model = search.model;
    let controllers = parallel::map(declared_types(model).collect(), |id| Controller::of(search, id, mappings));
    let actions = controllers.iter().flatten().flat_map(|it| it.methods(model).into_iter().map(move |id| (it, id)));
    parallel::map(actions.collect(), |(controller, id)| controller.endpoints(search, id))
        .into_iter()
        .flatten()
        .collect()
}

struct Controller<'m> {
    /// Itself, then its bases in source.
    classes: Vec<TypeId>,
    /// For each of those.
    attributes: Vec<Vec<Attribute>>,
    mappings: Vec<&'m Mapped>,
}

impl<'m> Controller<'m> {
    fn of(search: &Search, id: TypeId, mappings: &'m [Mapped]) -> Option<Controller<'m>> {
        let model = search.model;
        let entry = search.model.index.ty(id);
        let is_concrete = !entry.modifiers.intersects(Modifiers::ABSTRACT | Modifiers::STATIC) && entry.arity == 0;
        if entry.kind != TypeKind::Class || entry.access != Access::Public || entry.parent.is_some() || !is_concrete {
            return None;
        }
        let bases = model.ancestry(id).classes.iter().filter_map(Ty::id).filter(|&base| is_in_source(model, base));
        let classes: Vec<TypeId> = std::iter::once(id).chain(bases).collect();
        let derives = web_lineage(model, &model.self_type(id)).iter().any(|name| *name == "ControllerBase");
        let has_sign = |&id: &TypeId| type_attribute_names(model, id).iter().any(|it| it.ends_with("Controller"));
        let has_suffix = entry.name.ends_with("Controller");
        if !derives && !has_suffix && !classes.iter().any(has_sign) {
            return None;
        }
        let of_class = |&id: &TypeId| {
            model
                .authored_parts(id)
                .flat_map(|part| attributes::of_declaration(search, model.part_place(part)))
                .collect()
        };
        let attributes: Vec<Vec<Attribute>> = classes.iter().map(of_class).collect();
        let has = |name| attributes.iter().flatten().any(|attribute| attribute.is(name));
        // The suffix alone is common in code that has nothing to do with the web.
        let is_controller = (derives || has("Controller") || has_suffix && has("Route")) && !has("NonController");
        let mut mappings: Vec<_> = mappings.iter().filter(|it| sees(model, it.host, entry.assembly)).collect();
        mappings.retain(|mapping| mapping.kind == MappedKind::Controllers);
        if mappings.iter().any(|mapping| mapping.host == entry.assembly) {
            mappings.retain(|mapping| mapping.host == entry.assembly);
        }
        if is_controller { Some(Controller { classes, attributes, mappings }) } else { None }
    }

    fn methods(&self, model: &Model) -> Vec<MemberId> {
        let mut overridden = HashSet::default();
        let mut methods = Vec::new();
        let members = self.classes.iter().flat_map(|&class| model.members_of(class));
        for id in members.filter(|&id| model.member_kind(id) == MemberKind::Method && model.is_authored(id)) {
            let decl = model.member_decl(id);
            let is_framework_hook = model.override_chain(id).any(|above| !is_in_source(model, above.owner));
            let is_action = decl.is(Modifiers::PUBLIC)
                && !decl.is(Modifiers::STATIC | Modifiers::ABSTRACT)
                && decl.type_parameters.is_empty()
                && !is_framework_hook
                && model.canonical(id) == id
                && !(decl.name == "Dispose" && decl.parameters.is_empty());
            if is_action && !overridden.contains(&id) {
                methods.push(id);
            }
            overridden.extend(model.overridden(id));
        }
        methods
    }

    fn endpoints(&self, search: &Search, id: MemberId) -> Vec<Endpoint> {
        let model = search.model;
        let entry = search.model.index.ty(self.classes[0]);
        let places = std::iter::once(id).chain(model.override_chain(id)).filter_map(|it| model.member_place(it));
        let own: Vec<Vec<Attribute>> = places.map(|place| attributes::of_declaration(search, place)).collect();
        let all = || own.iter().chain(&self.attributes).flatten();
        if all().any(|it| it.is("NonAction")) {
            return Vec::new();
        }
        let Some(place) = model.member_place(id) else { return Vec::new() };
        let given = |name| all().find(|it| it.is(name)).and_then(|it| it.positional().next());
        let name = model.member_name(id);
        let tokens = [
            ("controller", entry.name.strip_suffix("Controller").unwrap_or(&entry.name)),
            ("action", given("ActionName").or(name.strip_suffix("Async")).unwrap_or(&name)),
            ("area", given("Area").unwrap_or("")),
        ];
        let mut prefixes: Vec<Option<&str>> =
            nearest_routing(&self.attributes).iter().filter_map(template).map(Some).collect();
        if prefixes.is_empty() {
            prefixes.push(None);
        }
        let mut endpoints = Vec::new();
        for (verb, template) in selectors(nearest_routing(&own)) {
            for (route, mapping) in prefixes.iter().flat_map(|&prefix| self.routes(prefix, template, &tokens)) {
                let mut authorization = mapping.map(|it| it.authorization.clone()).unwrap_or_default();
                authorization.add(&attributes::authorization(self.attributes.iter().rev().chain(&own).flatten()));
                endpoints.push(Endpoint {
                    verb: verb.clone(),
                    route: join(mapping.map_or("", |it| &it.prefix), &route),
                    document: place.part.document,
                    at: place.name_at,
                    host: entry.assembly,
                    handler: Handler::Member(id),
                    parameters: model.signature(id).parameters.iter().map(|(_, ty)| ty.clone()).collect(),
                    authorization,
                });
            }
        }
        endpoints
    }

    fn routes(
        &self,
        prefix: Option<&str>,
        template: Option<&str>,
        tokens: &[(&str, &str); 3],
    ) -> Vec<(String, Option<&'m Mapped>)> {
        if prefix.is_some() || template.is_some() {
            let template = template.unwrap_or("");
            let is_absolute = template.starts_with('/') || template.starts_with("~/");
            let route = join(if is_absolute { "" } else { prefix.unwrap_or("") }, template);
            return vec![(with_tokens(&route, tokens), self.mappings.first().copied())];
        }
        let mapped =
            self.mappings.iter().filter_map(|&it| Some((conventional(it.pattern.as_deref()?, tokens)?, Some(it))));
        let mut routes: Vec<_> = mapped.collect();
        if routes.is_empty() {
            let [controller, action, (_, area)] = *tokens;
            routes.extend(conventional(USUAL_PATTERN, &[controller, action]).map(|route| (join(area, &route), None)));
        }
        routes
    }
}

/// Those of the first declaration that has any: a derived one's routes replace its base's.
fn nearest_routing(levels: &[Vec<Attribute>]) -> &[Attribute] {
    let routes = |level: &&Vec<Attribute>| level.iter().any(|it| it.is("Route") || !verbs(it).is_empty());
    levels.iter().find(routes).map_or(&[], Vec::as_slice)
}

fn verbs(attribute: &Attribute) -> Vec<String> {
    match VERBS.iter().find(|verb| attribute.is(&format!("Http{verb}"))) {
        Some(verb) => vec![verb.to_ascii_uppercase()],
        None if attribute.is("AcceptVerbs") => attribute.positional().map(str::to_ascii_uppercase).collect(),
        // An attribute of the solution's own passes its verb to its base in code.
        None if attribute.is("HttpMethod") => vec!["?".to_owned()],
        None => Vec::new(),
    }
}

fn template(attribute: &Attribute) -> Option<&str> {
    if attribute.is("AcceptVerbs") {
        attribute.named("route")
    } else if attribute.is("Route") || !verbs(attribute).is_empty() {
        attribute.first_or("template")
    } else {
        None
    }
}

/// Each verb with its template. A verb without one goes with each `[Route]`, or else stands alone.
fn selectors(attributes: &[Attribute]) -> Vec<(String, Option<&str>)> {
    let mut selectors = Vec::new();
    let mut bare_verbs = Vec::new();
    let mut bare_templates = Vec::new();
    for attribute in attributes {
        match (verbs(attribute), template(attribute)) {
            (verbs, None) => bare_verbs.extend(verbs),
            (verbs, template) if verbs.is_empty() => bare_templates.push(template),
            (verbs, template) => selectors.extend(verbs.into_iter().map(|verb| (verb, template))),
        }
    }
    if bare_templates.is_empty() && (selectors.is_empty() || !bare_verbs.is_empty()) {
        bare_templates.push(None);
    }
    if bare_verbs.is_empty() {
        bare_verbs.push(ANY_VERB.to_owned());
    }
    selectors.extend(bare_templates.into_iter().flat_map(|it| bare_verbs.iter().map(move |verb| (verb.clone(), it))));
    selectors
}

/// Fills in `[controller]` and its like. A doubled bracket is a plain one.
fn with_tokens(route: &str, tokens: &[(&str, &str)]) -> String {
    let mut filled = String::new();
    let mut rest = route;
    while let Some((before, after)) = rest.split_once('[') {
        let token = after.split_once(']').and_then(|(name, after)| {
            Some((tokens.iter().find(|(token, _)| token.eq_ignore_ascii_case(name))?.1, after))
        });
        let (text, after) = token.unwrap_or(("[", after.strip_prefix('[').unwrap_or(after)));
        filled.extend([before, text]);
        rest = after;
    }
    (filled + rest).replace("]]", "]")
}

/// Fills in `{controller=Home}` and its like. `None` unless the pattern has a place for exactly the values given.
fn conventional(pattern: &str, values: &[(&str, &str)]) -> Option<String> {
    let mut segments: Vec<&str> = pattern.split('/').collect();
    for &(name, value) in values {
        let is_its_place = |segment: &&mut &str| {
            segment.strip_prefix('{').and_then(|it| it.split(['=', ':', '?', '}']).next()) == Some(name)
        };
        match (segments.iter_mut().find(is_its_place), value.is_empty()) {
            (Some(segment), false) => *segment = value,
            (None, true) => {}
            _ => return None,
        }
    }
    Some(segments.join("/"))
}
