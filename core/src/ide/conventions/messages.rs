//! Mediators and buses: who sends a message is a caller of its handlers.
//!
//! A handler is a class with a generic base whose argument is the message, such as `IRequestHandler<RentBike, int>` or
//! `IConsumer<Rented>`, and with a method that takes that message. MediatR, Mediator, MassTransit and most home-made
//! dispatchers agree on that much. Wolverine needs no base, and goes by the names of the class and the method.

use super::{Application, Convention, Link};
use crate::base::{HashMap, Name};
use crate::decl::{Access, MemberKind, Modifiers, TypeKind};
use crate::ide::declared_types;
use crate::ide::frameworks::type_under_main_framework;
use crate::ide::selector::is_in_source;
use crate::ide::structure::calls::Call;
use crate::model::index::TypeId;
use crate::model::{BoundBody, MemberId, Model, Symbol, Target, Ty, Use, UseKind};

/// The name of a handler's base has one.
const HANDLER_WORDS: [&str; 5] = ["Handle", "Consume", "Subscriber", "Listener", "Recipient"];
/// The name of a method that sends starts with one.
const SENDING_VERBS: [&str; 14] = [
    "Send",
    "Publish",
    "Dispatch",
    "Raise",
    "Schedule",
    "Enqueue",
    "Ask",
    "GetResponse",
    "CreateStream",
    "Invoke",
    "Execute",
    "Query",
    "Process",
    "Handle",
];
/// Any method of a type whose name ends so may send.
const DISPATCHERS: [&str; 6] = ["Dispatcher", "Mediator", "Bus", "Publisher", "Broker", "Messenger"];
const ENVELOPES: [&str; 2] = ["Context", "Envelope"];
const WOLVERINE_METHODS: [&str; 4] = ["Handle", "Handles", "Consume", "Consumes"];

pub struct Messages;

/// By the name of their message.
pub type Handlers = HashMap<Name, Vec<Handler>>;

pub struct Handler {
    message: Ty,
    method: MemberId,
    /// The class that declares the method, as the handler derives from it.
    receiver: Ty,
    /// If not, only the shape of its base says that it is a handler.
    is_certain: bool,
}

impl Convention for Messages {
    fn name(&self) -> &'static str {
        "message"
    }

    fn signs(&self, app: &Application, symbol: Symbol) -> Vec<&'static str> {
        let model = app.model;
        let Symbol::Member(id) = symbol else { return Vec::new() };
        if model.member_kind(id) != MemberKind::Method || model.is_static(id) && !is_wolverine_method(model, id) {
            return Vec::new();
        }
        let mut signs = Vec::new();
        for class in [id.owner].into_iter().chain(model.descendants(id.owner)) {
            for handler in handlers_in(app, class).into_iter().filter(|handler| handler.method == id) {
                // Where the message's type is not written, it comes from a variable or from a type parameter.
                signs.extend([model.last_name(&handler.message).as_str(), "Send", "Publish", "Dispatch"]);
            }
        }
        signs
    }

    fn may_link(&self, app: &Application, found: &Use) -> bool {
        found.kind == UseKind::Call && certainty_of_sending(app.model, found).is_some() && !handlers(app).is_empty()
    }

    fn links_in(&self, app: &Application, body: &BoundBody, this: &Ty) -> Vec<Link> {
        let model = app.model;
        let mut links = Vec::new();
        for call in body.tree.root().descendants().filter_map(Call::of) {
            let mut meanings = body.uses_at(call.at).iter().filter(|found| found.kind == UseKind::Call);
            let Some(is_sending) = meanings.find_map(|found| certainty_of_sending(model, found)) else { continue };
            let given =
                call.arguments.first().map(|it| it.value).into_iter().chain(call.type_arguments.first().copied());
            let is_a_message = |ty: &Ty| !matches!(ty, Ty::Unknown | Ty::Anonymous(..));
            let Some(message) = given.map(|node| body.type_of(node)).find(is_a_message) else { continue };
            let callees = call.candidates(body);
            // A method that asks for this very type does the work itself.
            let asks_for_it = |&id: &MemberId| model.signature(id).parameters.iter().any(|(_, ty)| *ty == message);
            if callees.iter().any(asks_for_it) {
                continue;
            }
            for sender in senders(body, &message, this) {
                let message = type_under_main_framework(model, &message.seen_through(&sender));
                for (handler, is_its_handler) in handlers_of(app, &message) {
                    let is_proved = is_sending && is_its_handler && handler.is_certain;
                    links.push(Link {
                        message: Some(model.last_name(&message)),
                        sender: sender.clone(),
                        receiver: handler.receiver.clone(),
                        ..Link::new(self, call.at, Symbol::Member(handler.method), is_proved)
                    });
                }
            }
        }
        links
    }
}

/// `None` if the call sends nothing. False if it may only keep the message for later, as `AddDomainEvent` does.
fn certainty_of_sending(model: &Model, call: &Use) -> Option<bool> {
    let mut is_of_dispatcher = false;
    if let Target::Symbol(Symbol::Member(id)) = call.target {
        let owner = model.index.ty(id.owner);
        let takes_text =
            || model.signature(id).parameters.first().is_some_and(|(_, ty)| model.last_name(ty) == "String");
        if owner.kind == TypeKind::Delegate || owner.namespace.starts_with("System") || takes_text() {
            return None;
        }
        is_of_dispatcher = DISPATCHERS.iter().any(|ending| owner.name.ends_with(ending));
    }
    let name = call.name.strip_suffix("Async").unwrap_or(&call.name);
    if ["Subscribe", "Unsubscribe", "Register", "Unregister", "Remove"].iter().any(|verb| name.starts_with(verb)) {
        return None;
    }
    if SENDING_VERBS.iter().any(|verb| name.starts_with(verb)) {
        return Some(true);
    }
    if is_of_dispatcher || name.ends_with("Event") { Some(false) } else { None }
}

/// In a generic class, what is sent depends on the class that derives from it.
fn senders(body: &BoundBody, message: &Ty, this: &Ty) -> Vec<Ty> {
    let model = body.model;
    let class = body.own_member().map(|id| id.owner);
    let Some(class) = class.filter(|_| message.mentions(&|ty| matches!(ty, Ty::TypeParameter(..)))) else {
        return vec![Ty::Unknown];
    };
    if this.id() == Some(class) {
        return vec![this.clone()];
    }
    let bases = model.descendants(class).into_iter().flat_map(|heir| &model.ancestry(heir).classes);
    bases.filter(|base| base.id() == Some(class)).cloned().collect()
}

/// Each with whether it surely gets the message.
fn handlers_of<'h>(app: &'h Application, message: &Ty) -> Vec<(&'h Handler, bool)> {
    let model = app.model;
    let named = |ty: &Ty| handlers(app).get(&model.last_name(ty)).into_iter().flatten();
    let mut found = Vec::new();
    for handler in named(message) {
        // Services that share no code each declare the message, and the bus matches them by name.
        let is_a_copy = match (message.id(), handler.message.id()) {
            (Some(own), Some(other)) => {
                let (own, other) = (model.index.ty(own), model.index.ty(other));
                own.arity == 0 && !model.index.assembly(own.assembly).references(other.assembly)
            }
            _ => false,
        };
        if handler.message == *message || is_a_copy {
            found.push((handler, !is_a_copy));
        }
    }
    // Some dispatchers also call the handlers of a message's bases.
    for base in model.base_classes(message).iter().chain(&model.listed_interfaces(message)) {
        found.extend(named(base).filter(|handler| handler.message == *base).map(|handler| (handler, false)));
    }
    found
}

/// It is not made in parallel, since parallel work asks for it.
fn handlers<'h>(app: &'h Application) -> &'h Handlers {
    app.handlers.get_or_init(|| {
        let mut handlers = Handlers::default();
        for handler in declared_types(app.model).flat_map(|class| handlers_in(app, class)) {
            handlers.entry(app.model.last_name(&handler.message)).or_default().push(handler);
        }
        handlers
    })
}

fn handlers_in(app: &Application, class: TypeId) -> Vec<Handler> {
    let model = app.model;
    let entry = model.index.ty(class);
    if !entry.kind.is_class() || entry.modifiers.contains(Modifiers::ABSTRACT) || !is_in_source(model, class) {
        return Vec::new();
    }
    let ancestry = model.ancestry(class);
    let mut classes = vec![model.self_type(class)];
    classes.extend(ancestry.classes.iter().filter(|base| base.id().is_some_and(|id| is_in_source(model, id))).cloned());
    let mut contracts: Vec<Ty> = ancestry.interfaces.iter().chain(&ancestry.classes).cloned().collect();
    for owner in classes.iter().chain(&ancestry.interfaces) {
        let missing = owner.id().map(|id| model.bases(id).missing.clone()).unwrap_or_default();
        contracts.extend(missing.iter().map(|base| base.seen_through(owner)));
    }

    let mut handlers: Vec<Handler> = Vec::new();
    for contract in &contracts {
        let Some(message) = contract.parts().first().filter(|ty| can_be_message(model, ty)) else { continue };
        let is_certain = HANDLER_WORDS.iter().any(|word| model.last_name(contract).contains(word));
        if !is_certain && !has_one_method(model, contract) {
            continue;
        }
        let Some((method, receiver)) = method_for(model, &classes, message) else { continue };
        let message = type_under_main_framework(model, message);
        match handlers.iter_mut().find(|known| known.method == method && known.message == message) {
            Some(known) => known.is_certain |= is_certain,
            None => handlers.push(Handler { message, method, receiver, is_certain }),
        }
    }
    if handlers.is_empty() && uses_wolverine(app, class) {
        for method in model.members_of(class).filter(|&id| is_wolverine_method(model, id)) {
            let Some((_, message)) = model.signature(method).parameters.first() else { continue };
            let message = type_under_main_framework(model, message);
            handlers.push(Handler { message, method, receiver: Ty::Unknown, is_certain: true });
        }
    }
    handlers
}

fn can_be_message(model: &Model, ty: &Ty) -> bool {
    let is_declared =
        matches!(ty, Ty::Missing(..)) || ty.id().is_some_and(|id| !model.index.ty(id).namespace.starts_with("System"));
    is_declared && !ty.mentions(&Ty::is_type_parameter)
}

fn has_one_method(model: &Model, contract: &Ty) -> bool {
    let is_own_interface = |&id: &TypeId| is_in_source(model, id) && model.index.ty(id).kind == TypeKind::Interface;
    contract.id().filter(is_own_interface).is_some_and(|id| model.members_of(id).count() == 1)
}

/// The method that takes the message, or its envelope such as `ConsumeContext<T>`. A public one wins.
fn method_for(model: &Model, classes: &[Ty], message: &Ty) -> Option<(MemberId, Ty)> {
    let mut methods = Vec::new();
    for owner in classes {
        for id in model.members_of(owner.id()?).filter(|&id| model.member_kind(id) == MemberKind::Method) {
            let Some((_, first)) = model.signature(id).parameters.first() else { continue };
            let first = first.seen_through(owner);
            let is_exposed =
                model.member_access(id) == Access::Public || model.member_decl(id).explicit_interface.is_some();
            let is_envelope = ENVELOPES.iter().any(|ending| model.last_name(&first).ends_with(ending));
            if !model.is_static(id) && (first == *message || is_envelope && first.parts().first() == Some(message)) {
                let is_named_so = HANDLER_WORDS.iter().any(|word| model.member_name(id).starts_with(word));
                methods.push(((!is_exposed, !is_named_so), id, owner));
            }
        }
    }
    methods.into_iter().min_by_key(|(rank, ..)| *rank).map(|(_, id, owner)| (id, owner.clone()))
}

fn is_wolverine_method(model: &Model, id: MemberId) -> bool {
    let name = model.member_name(id);
    model.member_kind(id) == MemberKind::Method
        && model.member_access(id) == Access::Public
        && WOLVERINE_METHODS.contains(&name.strip_suffix("Async").unwrap_or(&name))
}

fn uses_wolverine(app: &Application, class: TypeId) -> bool {
    let name = app.model.index.ty(class).name;
    let mut packages = app.snapshot.set.main_projects().iter().flat_map(|project| &project.packages);
    (name.ends_with("Handler") || name.ends_with("Consumer")) && packages.any(|it| it.name.starts_with("Wolverine"))
}
