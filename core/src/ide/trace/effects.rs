//! Where code leaves the process. A receiver goes by the names of its type and its bases, so no package is needed.

use crate::base::{Name, Span};
use crate::ide::references::Search;
use crate::ide::structure::calls::{self, Call};
use crate::ide::structure::constants::{Texts, text_of};
use crate::ide::structure::frameworks::foreign_lineage;
use crate::model::tree::{Node, NodeKind};
use crate::model::{BoundBody, MemberId, Ty, UseKind};

/// How a type's name ends, and how the names of its methods that reach the database start.
const DATABASES: [(&str, &[&str]); 9] = [
    ("DbContext", &["SaveChanges", "Set", "Add", "Update", "Remove", "Find", "Attach"]),
    ("DatabaseFacade", &["Execute", "SqlQuery", "Migrate"]),
    ("Connection", &["Query", "Execute"]),
    ("Command", &["ExecuteReader", "ExecuteNonQuery", "ExecuteScalar"]),
    ("IDatabase", &[""]),
    ("IDistributedCache", &[""]),
    ("IMongoCollection", &[""]),
    ("IDocumentSession", &[""]),
    // The base of Ardalis.Specification's repositories.
    ("RepositoryBase", &[""]),
];
const HTTP_VERBS: [&str; 6] = ["Get", "Post", "Put", "Delete", "Patch", "Send"];
/// The name of a type that carries messages to another process ends with one.
const BUSES: [&str; 8] = [
    "Bus",
    "PublishEndpoint",
    "SendEndpoint",
    "Producer",
    "ServiceBusSender",
    "QueueClient",
    "IChannel",
    "MessageSession",
];
const BUS_VERBS: [&str; 4] = ["Publish", "Send", "Produce", "BasicPublish"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EffectKind {
    Database,
    Http,
    Bus,
}

pub struct Effect {
    pub kind: EffectKind,
    pub at: u32,
    /// Such as `Orders.Add`, `GET api/items` or the name of a message.
    pub what: String,
}

/// Those within `span`, in no order.
pub fn effects_in(search: &Search, body: &BoundBody, span: Span) -> Vec<Effect> {
    let mut effects = Vec::new();
    for node in body.tree.root().descendants().filter(|node| span.holds(node.start())) {
        effects.extend(Call::of(node).and_then(|call| of_call(search, body, &call)).or_else(|| of_set(body, node)));
    }
    effects
}

/// `context.Orders`, with the method that is called on it.
fn of_set(body: &BoundBody, node: Node) -> Option<Effect> {
    let set =
        body.uses_at(node.start()).iter().find(|it| it.kind == UseKind::Read && node.kind() == NodeKind::Identifier)?;
    if body.model.last_name(&body.model.signature(set.target.member()?).ty) != "DbSet" {
        return None;
    }
    let is_called_on_it = |call: &Call| call.receiver.is_some_and(|receiver| receiver.span().end == node.span().end);
    let call = node.ancestors().take(4).filter_map(Call::of).find(is_called_on_it);
    let what = call.map_or(set.name.to_string(), |call| format!("{}.{}", set.name, call.name));
    Some(Effect { kind: EffectKind::Database, at: node.start(), what })
}

fn of_call(search: &Search, body: &BoundBody, call: &Call) -> Option<Effect> {
    let model = body.model;
    let receiver = match call.receiver.filter(|it| it.kind() != NodeKind::Base) {
        Some(receiver) => body.type_of(receiver),
        None => model.self_type(body.own_member()?.owner),
    };
    let receiver = if let Ty::MaybeNullable(inner) = &receiver { Ty::clone(inner) } else { receiver };
    let starts_with = |starts: &[&str]| starts.iter().any(|start| call.name.starts_with(start));
    let effect = |kind, what| Some(Effect { kind, at: call.at, what });
    let own_name = model.last_name(&receiver);
    // The solution's own abstraction of a bus is where a reader's interest ends.
    if BUSES.iter().any(|ending| own_name.ends_with(ending)) && starts_with(&BUS_VERBS) {
        let given = call.arguments.first().map(|it| it.value).into_iter().chain(call.type_arguments.first().copied());
        let message =
            given.map(|it| model.last_name(&body.type_of(it))).find(|name| !name.is_empty() && *name != "String");
        return effect(EffectKind::Bus, format!("{own_name}.{}({})", call.name, message.unwrap_or(Name::EMPTY)));
    }
    let has_source =
        |id: &MemberId| model.member_place(*id).is_some_and(|it| !model.document(it.part.document).is_generated);
    if call.candidates(body).iter().any(has_source) {
        return None;
    }
    for (_, name) in foreign_lineage(model, &receiver) {
        if name == "HttpClient" && starts_with(&HTTP_VERBS) {
            let verb = HTTP_VERBS.iter().find(|verb| call.name.starts_with(**verb))?.to_ascii_uppercase();
            let target =
                call.arguments.first().map(|it| text_of(search, body, calls::unwrapped(it.value), &Texts::default()));
            return effect(EffectKind::Http, format!("{verb} {}", target.unwrap_or_default()));
        }
        if name == "ClientBase" {
            return effect(EffectKind::Http, format!("gRPC {own_name}.{}", call.name));
        }
        if DATABASES.iter().any(|(ending, methods)| name.ends_with(ending) && starts_with(methods)) {
            let entity = call.type_arguments.first().map(|it| format!("<{}>", it.text()));
            return effect(
                EffectKind::Database,
                format!("{}.{}{}", model.show(&receiver), call.name, entity.unwrap_or_default()),
            );
        }
    }
    None
}
