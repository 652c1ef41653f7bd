//! The members that `For Each`, `Using`, `Await` and a collection initializer call without naming them.

use super::Binder;
use super::calls::Passed;
use super::names::Group;
use crate::base::Name;
use crate::decl::Primitive;
use crate::lang::visual_basic::syntax::tree::{Argument, Expr, Identifier};
use crate::model::{Known, Symbol, Target, Ty, UseKind};

impl Binder<'_> {
    /// `None` if the receiver has no such member.
    fn call_unnamed(&mut self, receiver: &Ty, name: &str, at: u32, arguments: Vec<Passed>) -> Option<Ty> {
        let name = Identifier { name: Name::new(name), at };
        let group =
            Group { receiver: Some(receiver.clone()), ..Group::of(name, self.names.members(receiver, name.name)) };
        if *receiver == Ty::Unknown {
            self.record_unknown(name, UseKind::Implicit);
        }
        let candidates = self.resolve(&group, &arguments);
        let result = self.conclude(&group, &candidates, arguments, UseKind::Implicit);
        if candidates.is_empty() { None } else { Some(result) }
    }

    /// Returns the type of the elements.
    pub(super) fn enumerate(&mut self, collection: &Ty, at: u32) -> Ty {
        if let Ty::Array(element, _) = collection {
            return (**element).clone();
        }
        let enumerator = self.call_unnamed(collection, "GetEnumerator", at, Vec::new());
        if enumerator.is_none() && *collection != Ty::Unknown {
            let is_untyped = !self.names.is_incomplete(collection);
            let element = self.argument_as(collection, Known::Enumerable);
            return element.unwrap_or_else(|| if is_untyped { self.primitive(Primitive::Object) } else { Ty::Unknown });
        }
        let enumerator = enumerator.unwrap_or_default();
        self.call_unnamed(&enumerator, "MoveNext", at, Vec::new());
        self.dispose(&enumerator, at);
        self.call_unnamed(&enumerator, "Current", at, Vec::new()).unwrap_or_default()
    }

    pub(super) fn dispose(&mut self, resource: &Ty, at: u32) {
        let model = self.model;
        let name = Identifier { name: Name::new("Dispose"), at };
        let disposable = model.known(Known::Disposable, &[]);
        let Some(wanted) = self.names.members(&disposable, name.name).pop() else { return };
        // The nearest class that lists the interface says which member implements it.
        let types = self.names.supertypes(resource);
        let mut listing = types.iter().filter(|ty| model.listed_interfaces(ty).contains(&disposable));
        if let Some(id) = listing.find_map(|ty| model.implementation(ty, &disposable, wanted.id)) {
            self.record(name, Target::Symbol(Symbol::Member(id)), UseKind::Implicit, true, &Ty::Unknown);
        } else if *resource == Ty::Unknown {
            self.record_unknown(name, UseKind::Implicit);
        }
    }

    pub(super) fn awaited(&mut self, task: &Ty, at: u32) -> Ty {
        let Some(awaiter) = self.call_unnamed(task, "GetAwaiter", at, Vec::new()) else { return Ty::Unknown };
        self.call_unnamed(&awaiter, "IsCompleted", at, Vec::new());
        self.call_unnamed(&awaiter, "GetResult", at, Vec::new()).unwrap_or_default()
    }

    /// An element in braces holds several arguments.
    pub(super) fn add_element(&mut self, collection: &Ty, element: &Argument) {
        let values =
            if let Expr::Array(values) = &element.value { values } else { std::slice::from_ref(&element.value) };
        let arguments = values.iter().map(|value| Passed::unnamed(element.at, self.operand(value))).collect();
        self.call_unnamed(collection, "Add", element.at, arguments);
    }
}
