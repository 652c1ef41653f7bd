//! What a framework asks of a method that it finds by its name, or that it is given as a delegate. No compiler checks that.

use super::site::Site;
use crate::decl::{Access, MemberKind};
use crate::ide::exceptions::is_lazy;
use crate::ide::rules::support::shapes;
use crate::ide::structure::frameworks::attribute_names;
use crate::model::index::TypeId;
use crate::model::tree::{Node, NodeKind};
use crate::model::{MemberId, Model};

const SERIALIZATION_CALLBACKS: [&str; 4] = ["OnSerializing", "OnSerialized", "OnDeserializing", "OnDeserialized"];

/// What a method is to the framework that calls it by reflection.
#[derive(Clone, Copy, PartialEq)]
pub enum Convention {
    Middleware,
    Startup,
    ViewComponent,
    Hub,
    Serialization,
}

impl Convention {
    pub fn of(model: &Model, method: MemberId) -> Option<Convention> {
        if model.member_kind(method) != MemberKind::Method {
            return None;
        }
        let attributes = model.member_place(method).map(|place| attribute_names(model, place)).unwrap_or_default();
        if attributes.iter().any(|name| SERIALIZATION_CALLBACKS.contains(name)) {
            return Some(Convention::Serialization);
        }
        if model.member_access(method) != Access::Public {
            return None;
        }
        let owner = model.index.ty(method.owner).name;
        let takes = |name: &str| model.signature(method).parameters.iter().any(|(_, ty)| model.last_name(ty) == name);
        let sets_up = || takes("IServiceCollection") || takes("IApplicationBuilder");
        match model.member_name(method).as_str() {
            "Invoke" | "InvokeAsync" if takes("HttpContext") => Some(Convention::Middleware),
            "Invoke" | "InvokeAsync"
                if owner.ends_with("ViewComponent") || extends(model, method.owner, "ViewComponent") =>
            {
                Some(Convention::ViewComponent)
            }
            name if name.starts_with("Configure") && owner.starts_with("Startup") && sets_up() => {
                Some(Convention::Startup)
            }
            _ if !model.is_static(method) && extends(model, method.owner, "Hub") => Some(Convention::Hub),
            _ => None,
        }
    }

    /// A sentence about the method, after its name.
    pub fn as_str(self) -> &'static str {
        match self {
            Convention::Middleware => "is called by ASP.NET Core, as middleware",
            Convention::Startup => "is called by ASP.NET Core, at start-up",
            Convention::ViewComponent => "is called by ASP.NET Core, as a view component",
            Convention::Hub => "is called by the clients of a hub",
            Convention::Serialization => "is called by a serializer",
        }
    }
}

/// By the last name of a base class, which may be missing.
pub fn extends(model: &Model, id: TypeId, name: &str) -> bool {
    let classes = &model.ancestry(id).classes;
    classes.iter().chain(&model.bases(id).missing).any(|base| model.last_name(base) == name)
}

impl Site<'_> {
    /// The namespace of the method to which the value is passed.
    pub fn taker_of(&self, value: Node) -> Option<&'static str> {
        let argument = value.parent().filter(|parent| parent.kind() == NodeKind::Argument)?;
        let taker = self.body.member(argument.ancestors().nth(1)?)?;
        Some(self.model.index.ty(taker.owner).namespace.as_str())
    }

    /// Whether a function or a query is done with when its statement is, as in `items.Where(isNew).ToList()`.
    pub fn is_run_at_once(&self, function: Node) -> bool {
        let mut value = function;
        if function.kind() != NodeKind::Query {
            let Some(call) = function.ancestors().nth(2) else { return false };
            let is_of_list = |id: MemberId| matches!(self.model.index.ty(id.owner).name.as_str(), "List" | "Array");
            let runs_it =
                self.body.member(call).is_some_and(is_of_list) && !matches!(shapes::name(call), "Add" | "Insert");
            if !runs_it && self.taker_of(function) != Some("System.Linq") {
                return false;
            }
            value = call;
        }
        loop {
            if !is_lazy(&self.body, value) && !self.model.last_name(&self.body.type_of(value)).ends_with("Queryable") {
                return true;
            }
            let Some(consumer) = shapes::consumer(value) else { return false };
            value = match (consumer.kind(), consumer.parent()) {
                (NodeKind::ForEach | NodeKind::Spread | NodeKind::Await, _) => return true,
                (NodeKind::Member, Some(call)) if call.kind() == NodeKind::Call => call,
                _ => return false,
            };
        }
    }

    /// As in `MapGet("/", Get)`, where ASP.NET Core reads the function's own signature and attributes.
    pub fn is_endpoint(&self, function: Node) -> bool {
        self.taker_of(function).is_some_and(|namespace| namespace.starts_with("Microsoft.AspNetCore"))
            && self.body.conversion(function).is_some_and(|it| self.model.last_name(&it.to) == "Delegate")
    }

    /// As in `@onclick="Save"`, where Blazor takes a function with or without a task.
    pub fn is_event_callback(&self, function: Node) -> bool {
        let before = self.text()[..function.start() as usize].trim_end_matches(['"', '\'', '@', '(']);
        let attribute = before.strip_suffix('=').and_then(|before| before.rsplit(char::is_whitespace).next());
        let is_typed =
            || self.body.conversion(function).is_some_and(|it| self.model.last_name(&it.to) == "EventCallback");
        self.unit.shape.is_markup() && (attribute.is_some_and(|name| name.starts_with("@on")) || is_typed())
    }
}
