//! Invocations (C# specification 12.8.10) and element access (12.8.12).

use super::Binder;
use super::lookup::{LookupResult, Method, Wanted};
use super::names::Bound;
use super::overloads::{Applicable, Callable, Outcome, Parameter};
use super::scopes::LocalKind;
use super::target_typing::Casting;
use super::type_facts::Fit;
use super::value::{Argument, Form, Group, Receiver, Value};
use crate::decl::{MemberKind, Passing, Primitive};
use crate::lang::csharp::syntax::ast::{self, Ident};
use crate::model::tree::{Node, Role};
use crate::model::{Constant, Known, Symbol, Target, Ty, UseKind};

pub struct ResolvedCall<'a> {
    pub outcome: Outcome,
    /// With the receiver among them if an extension won.
    pub arguments: Vec<Argument<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Reached {
    AsMembers,
    AsExtensions,
}

/// A method converts to a delegate only without defaults, and with `params` as a plain parameter.
fn keep_for_delegate(candidates: &mut Vec<Callable>, parameter_count: usize) {
    candidates.retain(|candidate| candidate.parameters.len() == parameter_count);
    for last in candidates.iter_mut().filter_map(|candidate| candidate.parameters.last_mut()) {
        last.is_params = false;
    }
}

/// The type that all of them are, if they agree.
fn agreed<'t>(mut types: impl Iterator<Item = &'t Ty>) -> Option<Ty> {
    let first = types.next()?;
    if types.all(|other| other == first) { Some(first.clone()) } else { None }
}

impl<'a> Binder<'a> {
    pub(super) fn arguments(&mut self, owner: Node<'a>) -> Vec<Argument<'a>> {
        ast::arguments(owner).map(|argument| self.argument(argument)).collect()
    }

    pub(super) fn argument(&mut self, argument: ast::Argument<'a>) -> Argument<'a> {
        let ast::Argument { name, passing, value, .. } = argument;
        let kind = if matches!(passing, Passing::Ref | Passing::Out) { UseKind::Write } else { UseKind::Read };
        Argument { name, passing, value: self.bind_as(value, kind), is_receiver: false }
    }

    pub(super) fn call(&mut self, node: Node<'a>) -> Value<'a> {
        let callee = node.part(Role::Callee);
        if ast::is_keyword(callee, "nameof") && !self.is_declared_nearby(callee) {
            return self.name_of_operand(node.part(Role::Arguments).first().last());
        }
        if ast::is_keyword(callee, "__arglist") {
            // It holds any arguments, for the parameter of the same name.
            for argument in ast::arguments(node) {
                self.type_of(argument.value);
            }
            return Value::default();
        }
        let value = self.bind_as(callee, UseKind::Call);
        let arguments = self.arguments(node);
        if let Form::Group(group) = &value.form {
            return Value::of(self.invoke(group, arguments, UseKind::Call));
        }
        let ty = self.settle(value, None);
        Value::of(self.invoke_delegate(&ty, Ident::last_of(callee).map_or(callee.start(), |it| it.at), arguments))
    }

    /// Whether a local, or something that an enclosing type can call, has this name, which is then no keyword.
    fn is_declared_nearby(&self, name: Node) -> bool {
        let can_be_called = |ty: &Ty| ty.is_opaque() || *ty == Ty::Dynamic || self.delegate_of(ty).is_some();
        let is_invocable =
            |id| self.model.member_kind(id) == MemberKind::Method || can_be_called(&self.model.signature(id).ty);
        let declares = |id| self.members_named(id, name.name()).any(is_invocable);
        self.local_named(name.name()).is_some() || self.enclosing_types().any(declares)
    }

    fn name_of_operand(&mut self, operand: Node<'a>) -> Value<'a> {
        if let Bound::Value(value) = self.bind_any(operand, UseKind::Other) {
            match &value.form {
                Form::Group(group) => self.finish_group(group, None, UseKind::Other, Vec::new()),
                _ => self.settle(value, None),
            };
        }
        let text = Ident::last_of(operand).map(|last| last.name.to_string());
        Value::constant(self.model.primitive(Primitive::String), Constant::of_text(text))
    }

    pub(super) fn invoke(&mut self, group: &Group, arguments: Vec<Argument<'a>>, kind: UseKind) -> Ty {
        let ResolvedCall { outcome, arguments } = self.resolve_group(group, &arguments, None);
        if outcome.best.is_empty() && self.is_checking() {
            self.diagnose_call(group, &arguments);
        }
        let is_dynamic = group.local.is_none() && arguments.iter().any(Argument::is_dynamic);
        let result = self.finish_group(group, Some(outcome), kind, arguments);
        if is_dynamic { Ty::Dynamic } else { result }
    }

    pub(super) fn invoke_delegate(&mut self, ty: &Ty, at: u32, arguments: Vec<Argument<'a>>) -> Ty {
        let mut delegate = self.delegate_of(ty);
        // No name stands for `Invoke`, so it is no use.
        let invoke = delegate.as_mut().and_then(|delegate| delegate.member.take());
        let outcome = self.resolve_overloads(delegate.as_slice(), &arguments, &[]);
        if outcome.best.is_empty() && self.is_checking() {
            self.diagnose_invocation(ty, at, delegate.as_slice(), &arguments);
        }
        let target = |position, _: &Parameter| invoke.map_or(Target::Other, |it| Target::Parameter(it, position));
        let is_dynamic = arguments.iter().any(Argument::is_dynamic);
        self.finish_unnamed_call(&outcome, delegate.as_ref(), &target, arguments);
        match delegate {
            Some(_) if is_dynamic => Ty::Dynamic,
            Some(delegate) => delegate.returns,
            None if *ty == Ty::Dynamic => Ty::Dynamic,
            None => Ty::Unknown,
        }
    }

    /// Those of the group's own methods that its receiver can use.
    pub(super) fn candidates(&self, group: &Group) -> Vec<Callable> {
        if let Some(LocalKind::Function(callable)) = group.local.as_ref().map(|local| &local.kind) {
            return vec![Callable::clone(callable)];
        }
        self.callables(group.methods.iter().filter(|method| self.suits_receiver(group, method)))
    }

    fn suits_receiver(&self, group: &Group, method: &Method) -> bool {
        let is_static = self.model.is_static(method.id) || self.model.member_decl(method.id).extension.is_some();
        match group.receiver {
            Receiver::Value(_) => !is_static,
            Receiver::Type(_) => is_static,
            Receiver::Implied | Receiver::Either(_) => true,
        }
    }

    /// A static method that applies hides the instance methods of its type's bases, though a value cannot call it.
    fn is_hidden_by_unusable(&mut self, group: &Group, chosen: &Applicable, arguments: &[Argument<'a>]) -> bool {
        let Some(level) = chosen.level else { return false };
        let is_below = |it: &&Method| self.is_above(level, it.level) && !self.suits_receiver(group, it);
        let below = self.callables(group.methods.iter().filter(is_below));
        let applicable = self.applicable(&below, arguments, &group.type_arguments);
        applicable.iter().any(|candidate| candidate.fit == Fit::Yes)
    }

    /// Those of one scope's extension members that are of this kind, and that the receiver can use.
    pub(super) fn extension_candidates(
        &self,
        scope: &[Method],
        kind: MemberKind,
        receiver: &Receiver,
    ) -> Vec<Callable> {
        let usable = self.extensions_for(scope, kind, receiver);
        usable.into_iter().map(|member| self.callable(member.id, &member.owner, true)).collect()
    }

    fn extensions_for<'m>(&self, scope: &'m [Method], kind: MemberKind, receiver: &Receiver) -> Vec<&'m Method> {
        scope.iter().filter(|it| self.model.member_kind(it.id) == kind && self.extends(it.id, receiver)).collect()
    }

    /// Whether the name may be a method that we cannot see.
    pub(super) fn is_open_group(&self, group: &Group) -> bool {
        !matches!(group.receiver, Receiver::Implied | Receiver::Type(Ty::Unknown))
            && self.is_incomplete(group.receiver.ty())
    }

    /// Tries the group's own methods, then each scope of extension methods. `returns` is that of the delegate, when the
    /// group is converted and not called.
    pub(super) fn resolve_group(
        &mut self,
        group: &Group,
        arguments: &[Argument<'a>],
        returns: Option<&Ty>,
    ) -> ResolvedCall<'a> {
        let mut outcome = if group.local.is_some() {
            self.resolve_among(self.candidates(group), group, arguments, returns)
        } else {
            let methods = Vec::from_iter(group.methods.iter().filter(|method| self.suits_receiver(group, method)));
            self.resolve_methods(&methods, Reached::AsMembers, group, arguments, returns)
        };
        if returns.is_none() && outcome.best.first().is_some_and(|it| self.is_hidden_by_unusable(group, it, arguments))
        {
            outcome.best.clear();
        }
        let receiver = group.receiver.ty();
        // A method that applies only if a missing type allows it leaves room for an extension.
        let is_settled = outcome.best.iter().any(|candidate| candidate.fit == Fit::Yes);
        if is_settled || matches!(receiver, Ty::Unknown | Ty::Dynamic) {
            return ResolvedCall { outcome, arguments: arguments.to_vec() };
        }
        let extended = [&[Argument::receiver(receiver)], arguments].concat();
        for scope in self.extensions(Wanted::invoked(group)).iter() {
            let methods = self.extensions_for(scope, MemberKind::Method, &group.receiver);
            let extension = self.resolve_methods(&methods, Reached::AsExtensions, group, &extended, returns);
            if outcome.best.is_empty() {
                if !extension.best.is_empty() {
                    return ResolvedCall { outcome: extension, arguments: extended };
                }
                outcome.rejected.extend(extension.rejected);
            } else if !extension.best.is_empty() {
                outcome.rejected.extend(extension.best.iter().filter_map(|rival| rival.member));
                break;
            }
        }
        ResolvedCall { outcome, arguments: arguments.to_vec() }
    }

    fn resolve_methods(
        &mut self,
        methods: &[&Method],
        reached: Reached,
        group: &Group,
        arguments: &[Argument<'a>],
        returns: Option<&Ty>,
    ) -> Outcome {
        let callables = |this: &Self, methods: &[&Method]| match reached {
            Reached::AsMembers => this.callables(methods.iter().copied()),
            Reached::AsExtensions => methods.iter().map(|it| this.callable(it.id, &it.owner, true)).collect(),
        };
        let kept = self.sift(methods, arguments, reached == Reached::AsExtensions);
        let outcome = self.resolve_among(callables(self, &kept), group, arguments, returns);
        if !outcome.best.is_empty() || kept.len() == methods.len() {
            return outcome;
        }
        // A call that fails may be meant for one that was sifted out.
        let mut all = callables(self, methods);
        if returns.is_some() {
            keep_for_delegate(&mut all, arguments.len());
        }
        self.best_of(Vec::new(), &all, arguments)
    }

    fn resolve_among(
        &mut self,
        mut candidates: Vec<Callable>,
        group: &Group,
        arguments: &[Argument<'a>],
        returns: Option<&Ty>,
    ) -> Outcome {
        let Some(returns) = returns else {
            return self.resolve_overloads(&candidates, arguments, &group.type_arguments);
        };
        keep_for_delegate(&mut candidates, arguments.len());
        let mut applicable = self.applicable(&candidates, arguments, &group.type_arguments);
        applicable.retain(|candidate| self.can_stand_for(candidate, arguments, returns));
        self.best_of(applicable, &candidates, arguments)
    }

    /// Whether a method, with its type arguments known, is compatible with a delegate (20.4): its parameters and its
    /// result may differ only by conversions that keep a reference as it is.
    fn can_stand_for(&self, method: &Applicable, arguments: &[Argument], returns: &Ty) -> bool {
        let keeps = |from: &Ty, to: &Ty| {
            let is_still_inferred = to.mentions(&|ty| matches!(ty, Ty::Variable(_)));
            let may_be_reference = self.is_reference_type(from) || from.is_opaque();
            is_still_inferred
                || Fit::No != if may_be_reference { self.is_subtype(from, to) } else { self.same(from, to) }
        };
        let mut parameters = arguments.iter().zip(&method.slots);
        let agree_on_void = self.is(returns, Primitive::Void) == self.is(&method.returns, Primitive::Void);
        parameters.all(|(argument, slot)| {
            argument.is_receiver
                || keeps(&argument.value.ty, &slot.ty)
                    && (argument.passing == Passing::Value) == (slot.passing == Passing::Value)
        }) && (agree_on_void || *returns == Ty::Unknown)
            && keeps(&method.returns, returns)
    }

    /// With no outcome, nothing chose among the methods: each is possible, and a lone one is proved.
    pub(super) fn finish_group(
        &mut self,
        group: &Group,
        outcome: Option<Outcome>,
        kind: UseKind,
        arguments: Vec<Argument<'a>>,
    ) -> Ty {
        let model = self.model;
        let ident = group.ident;
        let all = || group.methods.iter().map(|method| method.id);
        let mut outcome = outcome.unwrap_or_else(|| Outcome { best: Vec::new(), rejected: all().collect() });
        let is_resolved = !outcome.best.is_empty();
        let chosen = outcome.best.first().and_then(|best| best.member).or(all().next());
        // An extension method is static, but its receiver is a value.
        let is_called_on_type = |id| model.member_decl(id).extension.is_some() || all().any(|own| own == id);
        self.choose_receiver(&group.receiver, chosen.is_some_and(|id| model.is_static(id) && is_called_on_type(id)));

        if let Some(local) = &group.local {
            let function = if let LocalKind::Function(function) = &local.kind { Some(&**function) } else { None };
            let result = self.finish_unnamed_call(&outcome, function, &|_, it| Target::Local(it.at), arguments);
            self.record(ident, local.target(), kind, &result);
            return result;
        }
        if !is_resolved
            && kind == UseKind::Other
            && let [only] = &group.methods[..]
        {
            self.record_member(ident, only.id, kind, &Ty::Unknown);
            return Ty::Unknown;
        }
        if !is_resolved && group.methods.is_empty() {
            outcome.rejected.clear();
            self.finish_call(&outcome, ident, kind, arguments);
            return self.unbound_member(group.receiver.ty(), ident, kind);
        }
        // A member that we cannot see would win over any extension method.
        let is_extension = is_resolved && chosen.is_some_and(|id| !all().any(|own| own == id));
        let receiver = group.receiver.ty();
        if receiver.is_opaque() && group.methods.is_empty() || is_extension && self.may_have_unseen_members(receiver) {
            outcome.rejected.extend(outcome.best.drain(..).filter_map(|candidate| candidate.member));
        }
        if !is_resolved && kind != UseKind::Other && !self.is_open_group(group) {
            self.errors += 1;
        }
        self.finish_call(&outcome, ident, kind, arguments)
    }

    /// For a delegate or a local function, which no member stands for. `target` says what a named argument refers to.
    fn finish_unnamed_call(
        &mut self,
        outcome: &Outcome,
        callee: Option<&Callable>,
        target: &dyn Fn(u16, &Parameter) -> Target,
        mut arguments: Vec<Argument<'a>>,
    ) -> Ty {
        let parameters = callee.map_or(&[][..], |callee| &callee.parameters);
        for argument in &mut arguments {
            let Some(name) = argument.name else { continue };
            if let Some(position) = parameters.iter().position(|parameter| parameter.name == name.name) {
                let parameter = &parameters[position];
                self.record(name, target(position as u16, parameter), UseKind::Other, &parameter.ty);
                argument.name = None;
            }
        }
        self.finish_call(outcome, Ident::NONE, UseKind::Call, arguments)
    }

    /// Records the outcome, settles the arguments, and gives the result's type as far as the candidates agree on it.
    pub(super) fn finish_call(
        &mut self,
        outcome: &Outcome,
        ident: Ident,
        kind: UseKind,
        mut arguments: Vec<Argument<'a>>,
    ) -> Ty {
        if self.is_checking() {
            self.diagnose_outcome(outcome, ident, &arguments);
        }
        let best = &outcome.best;
        let result = agreed(best.iter().map(|candidate| &candidate.returns)).unwrap_or_default();
        let is_proved = best.len() == 1 && outcome.rejected.is_empty();
        for member in best.iter().filter_map(|candidate| candidate.member).chain(outcome.rejected.iter().copied()) {
            self.record_as(ident, Target::Symbol(Symbol::Member(member)), kind, is_proved, Some(&result));
        }
        if let [only] = &best[..] {
            self.collect_params(only, &mut arguments, ident.at);
        }
        for (index, argument) in arguments.into_iter().enumerate() {
            let parameter_types = best.iter().map(|candidate| &candidate.slots[index].ty);
            let ty = agreed(parameter_types.clone());
            if let Some(name) = argument.name {
                let first = best.first().and_then(|first| Some((first.member?, first.slots[index].position)));
                let target = first.map_or(Target::Other, |(member, at)| Target::Parameter(member, at as u16));
                self.record_as(name, target, UseKind::Other, is_proved, ty.as_ref());
            }
            if let Some(ty) = &ty
                && is_proved
                && self.is_checking()
            {
                let at = argument.value.start_or(ident.at);
                self.diagnose_rival_operators(&argument.value, ty, Casting::Implicit, at);
            }
            match ty {
                Some(ty) if !argument.is_receiver => self.coerce(argument.value, &ty, ident.at),
                None if matches!(argument.value.form, Form::Lambda(_)) => {
                    let delegate = self.agreed_delegate(parameter_types).unwrap_or_default();
                    self.settle(argument.value, Some(&delegate))
                }
                _ => self.settle(argument.value, Some(&Ty::Unknown)),
            };
        }
        result
    }

    /// The last arguments of `params Bag items` make a collection as `[a, b]` would. Takes them off.
    fn collect_params(&mut self, method: &Applicable, arguments: &mut Vec<Argument<'a>>, at: u32) {
        let Some(collection) = &method.expanded else { return };
        if self.is_from_source(collection) && arguments.iter().all(|argument| argument.name.is_none()) {
            let fixed = arguments.len().min(method.parameter_count - 1);
            let elements = Vec::from_iter(arguments.drain(fixed..).map(|argument| argument.value));
            self.settle_collection(&elements, collection, at);
        }
    }

    /// Candidates that differ only in what a lambda returns still tell the types of its parameters.
    fn agreed_delegate<'t>(&self, types: impl Iterator<Item = &'t Ty>) -> Option<Ty> {
        let mut shapes = Vec::new();
        for ty in types {
            let parameters = self.delegate_of(ty)?.parameters.into_iter().map(|parameter| parameter.ty);
            shapes.push(Ty::FunctionPointer(parameters.chain([Ty::Unknown]).collect()));
        }
        agreed(shapes.iter())
    }

    pub(super) fn index(&mut self, receiver: &Ty, arguments: Vec<Argument<'a>>, at: u32) -> Ty {
        let only = if let [only] = &arguments[..] { only.value.ty.clone() } else { Ty::Unknown };
        let is_range = self.is_known_here(&only, Known::Range);
        if let Some(element) = self.built_in_element(receiver, is_range) {
            for argument in arguments {
                self.array_index(argument.value, at);
            }
            return element;
        }
        let ident = Ident::new("this[]", at);
        let mut indexers = match self.lookup(receiver, Wanted::named("this[]")) {
            LookupResult::Methods(indexers) => self.callables(&indexers),
            _ => Vec::new(),
        };
        let is_index_or_range = is_range || self.is_known_here(&only, Known::Index);
        if is_index_or_range {
            // Where a generator supplies these two types they are missing, and still no numbers.
            let takes_number =
                |it: &Callable| it.parameters.first().is_some_and(|it| self.is(&it.ty, Primitive::Int32));
            indexers.retain(|indexer| !takes_number(indexer));
        }
        let outcome = self.resolve_overloads(&indexers, &arguments, &[]);
        if outcome.best.is_empty() && is_index_or_range {
            return self.index_from_end(receiver, is_range, at);
        }
        if outcome.best.is_empty() && self.is_checking() {
            self.diagnose_indexing(receiver, ident, &indexers, &arguments);
        }
        if matches!(receiver, Ty::Unknown | Ty::Dynamic) {
            self.record_as(ident, Target::Unknown, UseKind::Implicit, false, None);
        }
        let result = self.finish_call(&outcome, ident, UseKind::Implicit, arguments);
        if *receiver == Ty::Dynamic { Ty::Dynamic } else { result }
    }

    /// What indexing gives where the language itself does it.
    fn built_in_element(&self, receiver: &Ty, is_range: bool) -> Option<Ty> {
        match receiver {
            Ty::Array(..) if is_range => Some(receiver.clone()),
            Ty::Array(element, _) | Ty::Pointer(element) => Some(Ty::clone(element)),
            _ => {
                let element = self.inline_array_element(receiver)?;
                Some(if is_range { self.model.known(Known::Span, &[element]) } else { element })
            }
        }
    }

    /// A type with a length takes `^1` and `1..` through its members for plain numbers.
    fn index_from_end(&mut self, receiver: &Ty, is_range: bool, at: u32) -> Ty {
        let number = Argument::from(Value::of(self.model.primitive(Primitive::Int32)));
        self.length_of(receiver, at);
        if !is_range {
            self.index(receiver, vec![number], at)
        } else if self.is(receiver, Primitive::String) {
            receiver.clone()
        } else {
            self.call_member(receiver, "Slice", vec![number.clone(), number], at).unwrap_or_default()
        }
    }
}
