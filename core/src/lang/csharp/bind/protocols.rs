//! Members that the language calls on its own, by their names: for `foreach`, `await`, `using` and the like. Each is a
//! use with no name in the text, at the keyword that causes it.

use super::Binder;
use super::calls::ResolvedCall;
use super::lookup::{LookupResult, Method, Wanted};
use super::value::{Argument, Group, Receiver};
use crate::decl::Primitive;
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::{Known, MemberId, Target, Ty, UseKind};

impl<'a> Binder<'a> {
    /// Calls an instance method. Gives the result's type; `None` if no such method applies, and then the arguments are
    /// left unsettled.
    pub fn call_member(&mut self, receiver: &Ty, name: &str, arguments: Vec<Argument<'a>>, at: u32) -> Option<Ty> {
        let group = self.group_named(receiver, Ident::new(name, at))?;
        self.call_group(&group, arguments)
    }

    fn call_group(&mut self, group: &Group, arguments: Vec<Argument<'a>>) -> Option<Ty> {
        let outcome = self.resolve_overloads(&self.candidates(group), &arguments, &[]);
        self.finish_if_resolved(group, ResolvedCall { outcome, arguments })
    }

    /// Like [`Binder::call_member`], where an extension method will do too.
    pub fn call_or_extend(&mut self, receiver: &Ty, name: &str, arguments: Vec<Argument<'a>>, at: u32) -> Option<Ty> {
        let group = self.group_named(receiver, Ident::new(name, at))?;
        let mut call = self.resolve_group(&group, &arguments, None);
        if name == "Deconstruct" {
            // Each of its parameters must give a part.
            call.outcome.best.retain(|method| method.parameter_count == method.slots.len());
        }
        self.finish_if_resolved(&group, call)
    }

    /// `None` for a receiver of no known type, on which any method of that name may be called.
    pub(super) fn group_named(&mut self, receiver: &Ty, ident: Ident) -> Option<Group> {
        if matches!(receiver, Ty::Unknown | Ty::Dynamic) {
            self.record_as(ident, Target::Unknown, UseKind::Implicit, false, None);
            return None;
        }
        let methods: Vec<Method> =
            match self.lookup(receiver, Wanted { is_invoked: true, ..Wanted::named(&ident.name) }) {
                LookupResult::Methods(methods) => methods,
                _ => Vec::new(),
            };
        Some(Group {
            ident,
            type_arguments: Vec::new(),
            methods,
            local: None,
            receiver: Receiver::Value(receiver.clone()),
        })
    }

    fn finish_if_resolved(&mut self, group: &Group, call: ResolvedCall<'a>) -> Option<Ty> {
        if call.outcome.best.is_empty() {
            return None;
        }
        Some(self.finish_group(group, Some(call.outcome), UseKind::Implicit, call.arguments))
    }

    pub fn read_member(&mut self, receiver: &Ty, name: &str, at: u32) -> Option<Ty> {
        let LookupResult::Value(member) = self.lookup(receiver, Wanted::named(name)) else { return None };
        let ty = self.model.signature(member.id).ty.seen_through(&member.owner);
        self.record_member(Ident::new(name, at), member.id, UseKind::Implicit, &ty);
        Some(ty)
    }

    pub fn length_of(&mut self, receiver: &Ty, at: u32) {
        if self.read_member(receiver, "Length", at).is_none() {
            self.read_member(receiver, "Count", at);
        }
    }

    /// The iteration type (C# specification 13.9.5).
    pub fn element_type(&mut self, collection: &Ty, is_async: bool, at: u32) -> Ty {
        match collection {
            Ty::Array(element, _) => return Ty::clone(element),
            Ty::Dynamic => return Ty::Dynamic,
            _ => {}
        }
        if let Some(element) = self.inline_array_element(collection) {
            return element;
        }
        let collection = self.underlying(collection);
        let Some(enumerator) = self.enumerator(collection, is_async, at) else { return Ty::Unknown };
        if is_async {
            let step = self.call_member(&enumerator, "MoveNextAsync", Vec::new(), at);
            self.awaited(&step.unwrap_or_default(), at);
        } else {
            self.call_member(&enumerator, "MoveNext", Vec::new(), at);
        }
        self.dispose(&enumerator, is_async, at);
        let element = self.read_member(&enumerator, "Current", at).unwrap_or_default();
        // The base that we cannot see may well be the typed collection.
        if self.is(&element, Primitive::Object) && self.is_incomplete(collection) { Ty::Unknown } else { element }
    }

    /// Tries the collection's own method, then that of its interfaces, then an extension.
    pub fn enumerator(&mut self, collection: &Ty, is_async: bool, at: u32) -> Option<Ty> {
        let (name, interface) = match is_async {
            true => ("GetAsyncEnumerator", Known::AsyncEnumerable),
            false => ("GetEnumerator", Known::Enumerable),
        };
        let mut receivers = vec![collection.clone()];
        for known in [interface, Known::UntypedEnumerable] {
            receivers.extend(self.instances(collection, &self.model.known(known, &[])));
        }
        for receiver in receivers {
            let before = self.found.checkpoint();
            let Some(mut group) = self.group_named(&receiver, Ident::new(name, at)) else {
                self.found.take_since(before);
                continue;
            };
            // Only the asynchronous one may have optional parameters.
            group.methods.retain(|method| is_async || self.model.member_decl(method.id).parameters.is_empty());
            match self.call_group(&group, Vec::new()) {
                Some(ty) if ty != Ty::Unknown && !self.is(&ty, Primitive::Void) => return Some(ty),
                _ => _ = self.found.take_since(before),
            }
        }
        self.call_or_extend(collection, name, Vec::new(), at).filter(|ty| *ty != Ty::Unknown)
    }

    /// 12.9.8.
    pub fn awaited(&mut self, task: &Ty, at: u32) -> Ty {
        let Some(awaiter) = self.call_or_extend(task, "GetAwaiter", Vec::new(), at) else {
            return if *task == Ty::Dynamic { Ty::Dynamic } else { Ty::Unknown };
        };
        self.read_member(&awaiter, "IsCompleted", at);
        self.call_member(&awaiter, "GetResult", Vec::new(), at).unwrap_or_default()
    }

    /// 13.14.
    pub fn dispose(&mut self, resource: &Ty, is_async: bool, at: u32) {
        let (name, known) = match is_async {
            true => ("DisposeAsync", Known::AsyncDisposable),
            false => ("Dispose", Known::Disposable),
        };
        let resource = self.underlying(resource);
        let interface = self.model.known(known, &[]);
        let is_by_pattern = is_async || self.is_ref_struct(resource) || *resource == Ty::Unknown;
        let mut result = if is_by_pattern { self.call_member(resource, name, Vec::new(), at) } else { None };
        if result.is_none() && !self.instances(resource, &interface).is_empty() {
            result = self.call_through(&interface, resource, name, at);
        }
        if is_async && let Some(task) = result {
            self.awaited(&task, at);
        }
    }

    /// Calls a method of an interface. The use is of the method that runs, which is the one a reader looks for.
    fn call_through(&mut self, interface: &Ty, receiver: &Ty, name: &str, at: u32) -> Option<Ty> {
        let ident = Ident::new(name, at);
        let declared = self.members_named(interface.id()?, ident.name).next()?;
        let member = self.implementation_in(receiver, interface, declared).unwrap_or(declared);
        let result = self.model.signature(member).ty.clone();
        self.record_member(ident, member, UseKind::Implicit, &result);
        Some(result)
    }

    fn implementation_in(&self, receiver: &Ty, interface: &Ty, declared: MemberId) -> Option<MemberId> {
        let model = self.model;
        let class = self.foundations(receiver).into_iter().next()?;
        let lineage = [vec![class.clone()], model.base_classes(&class)].concat();
        let lister = lineage.iter().find(|ty| model.listed_interfaces(ty).contains(interface))?;
        let mapped = model.implementation(lister, interface, declared)?;
        let mut namesakes =
            lineage.iter().filter_map(Ty::id).flat_map(|id| self.members_named(id, model.member_name(mapped)));
        namesakes.find(|&member| member == mapped || model.override_chain(member).any(|above| above == mapped))
    }

    /// The initializer of a `fixed` statement (23.7).
    pub fn pin(&mut self, pinned: &Ty, at: u32) {
        if !matches!(pinned, Ty::Array(..) | Ty::Pointer(_)) {
            self.call_or_extend(pinned, "GetPinnableReference", Vec::new(), at);
        }
    }
}
