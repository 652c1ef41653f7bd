//! JSON: a serializer writes a property under its name, and matches a constructor's parameters to it.
//!
//! The name in the text also depends on a naming policy that is set when the program runs, so it is not preserved for
//! the caller.

use super::support::{can_hold, has_attribute, is_public_property};
use super::{Application, Consequences, Convention, Renamed};
use crate::base::{HashSet, Name, parallel};
use crate::decl::{Access, MemberKind};
use crate::ide::structure::Site;
use crate::ide::structure::calls::Call;
use crate::ide::structure::endpoints::Handler;
use crate::ide::structure::sites::sites_with;
use crate::model::index::{DocumentId, TypeId};
use crate::model::tree::{NodeKind, Role};
use crate::model::{MemberId, Model, Ty};

/// The name of each method that serializes has one, and so has the attribute of a context.
const SIGNS: [&str; 5] = ["Serialize", "Deserialize", "FromJson", "AsJson", "JsonSerializable"];
const NAMING_ATTRIBUTES: [&str; 4] = ["JsonPropertyName", "JsonProperty", "JsonIgnore", "JsonExtensionData"];

pub struct Json;

/// A place where a value of this type is read or written.
struct Passage {
    document: DocumentId,
    at: u32,
    ty: Ty,
}

impl Convention for Json {
    fn name(&self) -> &'static str {
        "JSON"
    }

    fn rename(&self, app: &Application, renamed: &Renamed, consequences: &mut Consequences) {
        let model = app.model;
        let old = renamed.old;
        let property = renamed.members().find(|&id| is_public_property(model, id));
        let constructor =
            renamed.parameter_of.iter().copied().find(|&id| model.member_kind(id) == MemberKind::Constructor);
        let Some(owner) = property.or(constructor).map(|id| id.owner) else { return };
        let is_named = property.is_some_and(|id| has_attribute(model, id, &NAMING_ATTRIBUTES));
        let matching = matching_constructor(model, owner, old);
        if matching.is_none() && (property.is_none() || is_named) {
            return;
        }
        let passage = first_passage(app, owner);

        if let Some(constructor) =
            matching.filter(|&id| passage.is_some() || has_attribute(model, id, &["JsonConstructor"]))
            && let Some(place) = model.member_place(constructor)
        {
            let place = consequences.place_in_code(model, place.part.document, place.name_at);
            consequences.warn(format!("a JSON serializer matches a parameter of the constructor at {place} to the property by name; rename both"));
        }
        if let Some(passage) = passage.filter(|_| property.is_some() && !is_named) {
            let place = consequences.place_in_code(model, passage.document, passage.at);
            consequences.warn(format!(
                "{old} is a name in the JSON that {place} reads or writes; [JsonPropertyName] would keep it"
            ));
        }
    }
}

/// The one that a serializer would call, if it has a parameter for the property of that name. A record's has none of
/// its own.
fn matching_constructor(model: &Model, class: TypeId, name: Name) -> Option<MemberId> {
    let all: Vec<MemberId> = model.members_named(class, Name::new(".ctor")).collect();
    let public: Vec<MemberId> = all.iter().copied().filter(|&id| model.member_access(id) == Access::Public).collect();
    let marked = all.into_iter().find(|&id| has_attribute(model, id, &["JsonConstructor"]));
    let chosen = marked.or(if let [only] = public[..] { Some(only) } else { None })?;
    let is_its_property = |id| {
        model.member_name(id).eq_ignore_ascii_case(&name)
            && is_public_property(model, id)
            && model.is_authored(id)
            && model.role(id).is_none()
    };
    let has_parameter = model.member_decl(chosen).parameters.iter().any(|it| it.name.eq_ignore_ascii_case(&name));
    Some(chosen).filter(|_| has_parameter && model.members_of(class).any(is_its_property))
}

fn first_passage(app: &Application, class: TypeId) -> Option<Passage> {
    let model = app.model;
    let mut seen = HashSet::default();
    let mut holds_it = |passage: &Passage| can_hold(model, &passage.ty, class, &mut seen);
    let in_code = parallel::map(sites_with(&app.search, &SIGNS), |site| passages_in(model, site));
    in_code.into_iter().flatten().find(&mut holds_it).or_else(|| at_endpoints(app).find(holds_it))
}

fn passages_in(model: &Model, site: Site) -> Vec<Passage> {
    let body = site.body(model);
    let mut passages = Vec::new();
    for node in body.tree.root().descendants() {
        let mut values = Vec::new();
        if let Some(call) = Call::of(node).filter(|call| SIGNS.iter().any(|sign| call.name.contains(sign))) {
            let is_xml = call.receiver.is_some_and(|it| model.last_name(&body.type_of(it)).starts_with("Xml"));
            values.extend(
                call.type_arguments.iter().copied().chain(call.arguments.iter().map(|it| it.value)).filter(|_| !is_xml),
            );
            values.push(call.node);
        } else if node.kind() == NodeKind::Attribute && node.text().contains("JsonSerializable") {
            values.extend(node.descendants().filter(|it| it.kind() == NodeKind::TypeOf));
        }
        for value in values {
            let typed = if value.kind() == NodeKind::TypeOf { value.part(Role::Type) } else { value };
            passages.push(Passage { document: site.document, at: node.start(), ty: body.type_of(typed) });
        }
    }
    passages
}

/// What an endpoint returns, and what it is sent.
fn at_endpoints<'a>(app: &'a Application) -> impl Iterator<Item = Passage> + 'a {
    let model = app.model;
    app.endpoints().iter().flat_map(move |endpoint| {
        let mut types = Vec::new();
        if let Handler::Member(id) = endpoint.handler {
            types.push(model.signature(id).ty.clone());
        }
        if matches!(&*endpoint.verb, "POST" | "PUT" | "PATCH") {
            let is_data =
                |ty: &&Ty| ty.id().is_none_or(|id| model.index.ty(id).kind != crate::decl::TypeKind::Interface);
            types.extend(endpoint.parameters.iter().filter(is_data).cloned());
        }
        types.into_iter().map(|ty| Passage { document: endpoint.document, at: endpoint.at, ty })
    })
}
