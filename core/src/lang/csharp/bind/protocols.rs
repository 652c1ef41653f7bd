//! Members that the language calls on its own, by their names: for `foreach`, `await`, `using` and the like.

use super::Binder;
use super::lookup::{Found, Wanted};
use super::value::{Argument, Group, Receiver};
use crate::base::Name;
use crate::decl::Primitive;
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::{Known, Target, Ty, UseKind};

impl<'a> Binder<'a> {
    /// The result's type; `None` if no such method applies, and then the arguments are left unsettled.
    pub(super) fn call_by_pattern(
        &mut self,
        receiver: &Ty,
        name: &str,
        arguments: Vec<Argument<'a>>,
        at: u32,
        allows_extension: bool,
    ) -> Option<Ty> {
        let ident = Ident { name: Name::new(name), at };
        if matches!(receiver, Ty::Unknown | Ty::Dynamic) {
            self.record_as(ident, Target::Unknown, UseKind::Implicit, false, None);
            return None;
        }
        let methods = match self.lookup(receiver, Wanted { is_invoked: true, ..Wanted::named(name) }) {
            Found::Methods(methods) => methods,
            _ if allows_extension => Vec::new(),
            _ => return None,
        };
        let group = Group {
            ident,
            type_arguments: Vec::new(),
            methods,
            local: None,
            receiver: Receiver::Value(receiver.clone()),
        };
        let (outcome, arguments) = self.resolve_group(&group, &arguments, None);
        (!outcome.best.is_empty()).then(|| self.finish_group(&group, Some(outcome), UseKind::Implicit, arguments))
    }

    fn read_by_pattern(&mut self, receiver: &Ty, name: &str, at: u32) -> Option<Ty> {
        let Found::Value(member) = self.lookup(receiver, Wanted::named(name)) else { return None };
        let ty = self.model.signature(member.id).ty.seen_through(&member.owner);
        self.record_member(Ident { name: Name::new(name), at }, member.id, UseKind::Implicit, &ty);
        Some(ty)
    }

    pub(super) fn length_of(&mut self, receiver: &Ty, at: u32) {
        self.read_by_pattern(receiver, "Length", at).or_else(|| self.read_by_pattern(receiver, "Count", at));
    }

    /// The iteration type (C# specification 13.9.5).
    pub(super) fn element_type(&mut self, collection: &Ty, is_async: bool, at: u32) -> Ty {
        let model = self.model;
        match collection {
            Ty::Array(element, _) => return Ty::clone(element),
            Ty::Dynamic => return Ty::Dynamic,
            _ => {}
        }
        if let Some(element) = self.inline_array_element(collection) {
            return element;
        }
        let collection = self.underlying(collection);
        let (get, next, interface) = match is_async {
            true => ("GetAsyncEnumerator", "MoveNextAsync", Known::AsyncEnumerable),
            false => ("GetEnumerator", "MoveNext", Known::Enumerable),
        };
        let interfaces = [interface, Known::UntypedEnumerable]
            .into_iter()
            .flat_map(|known| self.instances(collection, &model.known(known, &[])));
        let receivers: Vec<(Ty, bool)> =
            std::iter::once(collection.clone()).chain(interfaces).map(|ty| (ty, false)).collect();
        for (receiver, allows_extension) in receivers.into_iter().chain([(collection.clone(), true)]) {
            let before = self.uses.len();
            if let Some(enumerator) =
                self.call_by_pattern(&receiver, get, Vec::new(), at, allows_extension).filter(|ty| *ty != Ty::Unknown)
            {
                self.call_by_pattern(&enumerator, next, Vec::new(), at, false);
                self.dispose(&enumerator, is_async, at);
                let element = self.read_by_pattern(&enumerator, "Current", at).unwrap_or_default();
                // The base that we cannot see may well be the typed collection.
                return if self.is(&element, Primitive::Object) && self.is_incomplete(collection) {
                    Ty::Unknown
                } else {
                    element
                };
            }
            self.uses.truncate(if allows_extension { usize::MAX } else { before });
        }
        Ty::Unknown
    }

    /// C# specification 12.9.8.
    pub(super) fn awaited(&mut self, task: &Ty, at: u32) -> Ty {
        let Some(awaiter) = self.call_by_pattern(task, "GetAwaiter", Vec::new(), at, true) else {
            return if *task == Ty::Dynamic { Ty::Dynamic } else { Ty::Unknown };
        };
        self.read_by_pattern(&awaiter, "IsCompleted", at);
        self.call_by_pattern(&awaiter, "GetResult", Vec::new(), at, false).unwrap_or_default()
    }

    pub(super) fn dispose(&mut self, resource: &Ty, is_async: bool, at: u32) {
        let (name, known) =
            if is_async { ("DisposeAsync", Known::AsyncDisposable) } else { ("Dispose", Known::Disposable) };
        let (resource, interface) = (self.underlying(resource), self.model.known(known, &[]));
        let is_disposable = !self.instances(resource, &interface).is_empty();
        let is_by_pattern = is_async || *resource == Ty::Unknown || self.is_value_type(resource);
        // The call goes through the interface, but the method that runs is the one a reader looks for.
        let is_found =
            (is_disposable || is_by_pattern) && self.call_by_pattern(resource, name, Vec::new(), at, false).is_some();
        if is_disposable && !is_found {
            self.call_by_pattern(&interface, name, Vec::new(), at, false);
        }
    }
}
