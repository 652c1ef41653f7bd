//! Invocations (C# specification 12.8.10) and element access (12.8.12).

use super::Binder;
use super::lookup::{Found, Wanted};
use super::names::Bound;
use super::overloads::{Callable, Outcome, Parameter};
use super::type_facts::Fit;
use super::value::{Argument, Constant, Form, Group, LocalKind, Receiver, Value};
use crate::base::Name;
use crate::decl::{MemberKind, Passing, Primitive};
use crate::lang::csharp::syntax::ast::{self, Expr, Ident};
use crate::model::{Known, Symbol, Target, Ty, UseKind};

impl Receiver {
    pub(super) fn ty(&self) -> &Ty {
        match self {
            Receiver::Value(ty) | Receiver::Type(ty) | Receiver::Either(ty, _) => ty,
            Receiver::Implied => &Ty::Unknown,
        }
    }
}

impl<'a> Binder<'a> {
    pub(super) fn arguments(&mut self, arguments: &'a [ast::Argument]) -> Vec<Argument<'a>> {
        let bind = |argument: &'a ast::Argument| {
            let kind =
                if matches!(argument.passing, Passing::Ref | Passing::Out) { UseKind::Write } else { UseKind::Read };
            Argument {
                name: argument.name,
                passing: argument.passing,
                value: self.bind_as(&argument.value, kind),
                is_receiver: false,
            }
        };
        arguments.iter().map(bind).collect()
    }

    pub(super) fn call(&mut self, callee: &'a Expr, arguments: &'a [ast::Argument]) -> Value<'a> {
        if let (Expr::Name(name), [argument]) = (callee, arguments)
            && name.ident.name == "nameof"
        {
            return self.name_of(&argument.value);
        }
        let at = callee.last_name().map_or(Ident::NONE.at, |name| name.at);
        let callee = match self.bind_any(callee, UseKind::Call) {
            Bound::Value(value) => value,
            Bound::Meaning(_) => Value::default(),
        };
        let arguments = self.arguments(arguments);
        if let Form::Group(group) = &callee.form {
            return Value::of(self.invoke(group, arguments, UseKind::Call));
        }
        let ty = self.settle(callee, None);
        let delegate = self.delegate_of(&ty);
        let invoke = delegate.as_ref().and_then(|delegate| delegate.member);
        let callables = Vec::from_iter(delegate.map(|delegate| Callable { member: None, ..delegate }));
        let outcome = self.resolve_overloads(&callables, &arguments, &[]);
        if outcome.best.is_empty() && self.is_checking() {
            self.fault_invocation(&ty, at, &callables, &arguments);
        }
        let target = |position, _: &Parameter| invoke.map_or(Target::Other, |it| Target::Parameter(it, position));
        let result = self.finish_unnamed_call(&outcome, callables.first(), &target, arguments);
        Value::of(
            callables
                .into_iter()
                .next()
                .map_or(if ty == Ty::Dynamic { ty } else { result }, |delegate| delegate.returns),
        )
    }

    fn name_of(&mut self, operand: &'a Expr) -> Value<'a> {
        if let Bound::Value(value) = self.bind_any(operand, UseKind::Other) {
            match &value.form {
                Form::Group(group) => drop(self.finish_group(group, None, UseKind::Other, Vec::new())),
                _ => drop(self.settle(value, None)),
            }
        }
        Value { constant: Constant::Other, ..Value::of(self.model.primitive(Primitive::String)) }
    }

    pub(super) fn invoke(&mut self, group: &Group, arguments: Vec<Argument<'a>>, kind: UseKind) -> Ty {
        let (outcome, arguments) = self.resolve_group(group, &arguments, None);
        if outcome.best.is_empty() && self.is_checking() {
            self.fault_call(group, &arguments);
        }
        let is_dynamic = arguments.iter().any(|argument| argument.value.ty == Ty::Dynamic) && group.local.is_none();
        let result = self.finish_group(group, Some(outcome), kind, arguments);
        if is_dynamic { Ty::Dynamic } else { result }
    }

    /// Those of the group's own methods that its receiver can use.
    pub(super) fn candidates(&self, group: &Group) -> Vec<Callable> {
        if let Some(LocalKind::Function(callable)) = group.local.as_ref().map(|local| &local.kind) {
            return vec![Callable::clone(callable)];
        }
        let mut methods = group.methods.clone();
        methods.retain(|method| {
            let is_static = self.model.is_static(method.id) || self.model.member_decl(method.id).extension.is_some();
            match group.receiver {
                Receiver::Value(_) => !is_static,
                Receiver::Type(_) => is_static,
                Receiver::Implied | Receiver::Either(..) => true,
            }
        });
        self.callables(&methods)
    }

    /// Whether the name may be a method that we cannot see.
    pub(super) fn is_open_group(&self, group: &Group) -> bool {
        !matches!(group.receiver, Receiver::Implied | Receiver::Type(Ty::Unknown))
            && self.is_incomplete(group.receiver.ty())
    }

    /// Tries the group's own methods, then each scope of extension methods. Also gives the arguments, with the receiver
    /// among them if an extension won. `returns` is that of the delegate, when the group is converted and not called.
    pub(super) fn resolve_group(
        &mut self,
        group: &Group,
        arguments: &[Argument<'a>],
        returns: Option<&Ty>,
    ) -> (Outcome, Vec<Argument<'a>>) {
        let resolve = |this: &mut Self, mut candidates: Vec<Callable>, arguments: &[Argument<'a>]| {
            if let Some(returns) = returns {
                candidates.retain(|candidate| this.can_stand_for(candidate, arguments, returns));
                candidates
                    .iter_mut()
                    .filter_map(|candidate| candidate.parameters.last_mut())
                    .for_each(|last| last.is_params = false);
            }
            this.resolve_overloads(&candidates, arguments, &group.type_arguments)
        };
        let mut outcome = resolve(self, self.candidates(group), arguments);
        let receiver = group.receiver.ty();
        // A method that applies only if a missing type allows it leaves room for an extension.
        let is_settled = outcome.best.iter().any(|candidate| candidate.fit == Fit::Yes);
        if !is_settled && !matches!(receiver, Ty::Unknown | Ty::Dynamic) {
            let first = Argument { is_receiver: true, ..Value::of(receiver.clone()).into() };
            let extended: Vec<Argument> = std::iter::once(first).chain(arguments.iter().cloned()).collect();
            let wanted = Wanted {
                name: group.ident.name,
                type_arguments: &group.type_arguments,
                is_invoked: true,
                is_through_instance: false,
            };
            for scope in self.extensions(wanted) {
                let usable = scope.iter().filter(|method| {
                    self.model.member_kind(method.id) == MemberKind::Method && self.extends(method.id, &group.receiver)
                });
                let candidates = usable.map(|method| self.callable(method.id, &method.owner, true)).collect();
                let extension = resolve(self, candidates, &extended);
                match (outcome.best.is_empty(), extension.best.is_empty()) {
                    (true, false) => return (extension, extended),
                    (true, true) => outcome.rejected.extend(extension.rejected),
                    (false, false) => {
                        outcome.rejected.extend(extension.best.iter().filter_map(|rival| rival.member));
                        break;
                    }
                    (false, true) => {}
                }
            }
        }
        (outcome, arguments.to_vec())
    }

    /// A method converts to a delegate only without defaults, and only by conversions that keep a reference as it is.
    fn can_stand_for(&self, candidate: &Callable, arguments: &[Argument], returns: &Ty) -> bool {
        let is_generic = |ty: &Ty| ty.mentions(&|ty| matches!(ty, Ty::Variable(_)));
        let keeps = |from: &Ty, to: &Ty| {
            is_generic(from)
                || is_generic(to)
                || Fit::No
                    != if self.is_reference_type(from) || from.is_opaque() {
                        self.is_subtype(from, to)
                    } else {
                        self.same(from, to)
                    }
        };
        candidate.parameters.len() == arguments.len()
            && arguments
                .iter()
                .zip(&candidate.parameters)
                .all(|(argument, parameter)| argument.is_receiver || keeps(&argument.value.ty, &parameter.ty))
            && (self.is(returns, Primitive::Void) == self.is(&candidate.returns, Primitive::Void)
                || *returns == Ty::Unknown)
            && keeps(&candidate.returns, returns)
    }

    /// With no outcome, nothing chose among the methods: each is possible, and a lone one is proved.
    pub(super) fn finish_group(
        &mut self,
        group: &Group,
        outcome: Option<Outcome>,
        kind: UseKind,
        arguments: Vec<Argument<'a>>,
    ) -> Ty {
        let (ident, receiver) = (group.ident, group.receiver.ty());
        let chosen = outcome
            .as_ref()
            .and_then(|outcome| outcome.best.first()?.member)
            .or(group.methods.first().map(|method| method.id));
        let is_own = |id| group.methods.iter().any(|method| method.id == id);
        let is_static = chosen.is_some_and(|id| {
            self.model.is_static(id) && (is_own(id) || self.model.member_decl(id).extension.is_some())
        });
        self.choose_receiver(&group.receiver, is_static);
        let is_resolved = outcome.as_ref().is_some_and(|outcome| !outcome.best.is_empty());
        let mut outcome = outcome
            .unwrap_or(Outcome { best: Vec::new(), rejected: group.methods.iter().map(|method| method.id).collect() });
        if let Some(local) = &group.local {
            let function = if let LocalKind::Function(function) = &local.kind { Some(&**function) } else { None };
            let result = self.finish_unnamed_call(&outcome, function, &|_, it| Target::Local(it.at), arguments);
            self.record(ident, local.target(), kind, &result);
            return result;
        }
        if let (false, UseKind::Other, [only]) = (is_resolved, kind, &group.methods[..]) {
            self.record_member(ident, only.id, kind, &Ty::Unknown);
            return Ty::Unknown;
        }
        if outcome.best.is_empty() && group.methods.is_empty() {
            outcome.rejected.clear();
            self.finish_call(&outcome, ident, kind, arguments);
            return self.unbound_member(receiver, ident, kind);
        }
        // A member of a missing type would win over any extension method.
        if receiver.is_opaque() && group.methods.is_empty() {
            outcome.rejected.extend(outcome.best.drain(..).filter_map(|candidate| candidate.member));
        }
        self.errors += usize::from(!is_resolved && kind != UseKind::Other && !self.is_open_group(group));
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
            let named = |name: Ident| Some((name, parameters.iter().position(|it| it.name == name.name)?));
            if let Some((name, position)) = argument.name.and_then(named) {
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
        arguments: Vec<Argument<'a>>,
    ) -> Ty {
        let best = &outcome.best;
        let members = best.iter().filter_map(|candidate| candidate.member).chain(outcome.rejected.iter().copied());
        let agreed = |mut types: &mut dyn Iterator<Item = &Ty>| {
            types.next().filter(|first| (&mut types).all(|other| other == *first)).cloned()
        };
        let result = agreed(&mut best.iter().map(|candidate| &candidate.returns)).unwrap_or_default();
        let is_proved = best.len() == 1 && outcome.rejected.is_empty();
        for member in members {
            self.record_as(ident, Target::Symbol(Symbol::Member(member)), kind, is_proved, Some(&result));
        }
        for (index, argument) in arguments.into_iter().enumerate() {
            let mut ty = agreed(&mut best.iter().map(|candidate| &candidate.slots[index].2));
            if let (None, Form::Lambda(_)) = (&ty, &argument.value.form) {
                ty = self.agreed_delegate(best.iter().map(|candidate| &candidate.slots[index].2));
            }
            if let Some(name) = argument.name {
                let parameter =
                    best.first().and_then(|first| Some(Target::Parameter(first.member?, first.slots[index].0 as u16)));
                self.record_as(name, parameter.unwrap_or(Target::Other), UseKind::Other, is_proved, ty.as_ref());
            }
            // A literal has no place of its own, and the call's name is nearer than any before it.
            let at = if ident.at == Ident::NONE.at { argument.value.at } else { argument.value.at.max(ident.at) };
            match ty {
                Some(ty) if !argument.is_receiver => {
                    self.note_conversion(&argument.value, &ty, at, false);
                    self.settle(argument.value, Some(&ty));
                }
                _ => drop(self.settle(argument.value, Some(&Ty::Unknown))),
            }
        }
        result
    }

    /// Candidates that differ only in what a lambda returns still tell the types of its parameters.
    fn agreed_delegate<'t>(&self, types: impl Iterator<Item = &'t Ty>) -> Option<Ty> {
        let lists: Option<Vec<Vec<Ty>>> =
            types.map(|ty| Some(self.delegate_of(ty)?.parameters.into_iter().map(|p| p.ty).collect())).collect();
        let lists = lists?;
        let first = lists.first().filter(|first| lists.iter().all(|list| list == *first))?;
        Some(Ty::FunctionPointer(first.iter().cloned().chain([Ty::Unknown]).collect()))
    }

    pub(super) fn index(&mut self, receiver: &Ty, arguments: Vec<Argument<'a>>, at: u32) -> Ty {
        let model = self.model;
        let only = if let [only] = &arguments[..] { only.value.ty.clone() } else { Ty::Unknown };
        let is_range = model.is_known(&only, Known::Range);
        let element = match receiver {
            Ty::Array(..) if is_range => Some(receiver.clone()),
            Ty::Array(element, _) | Ty::Pointer(element) => Some(Ty::clone(element)),
            Ty::Dynamic => Some(Ty::Dynamic),
            _ => self
                .inline_array_element(receiver)
                .map(|element| if is_range { model.known(Known::Span, &[element]) } else { element }),
        };
        let indexers = match self.lookup(receiver, Wanted::named("this[]")) {
            Found::Methods(indexers) if element.is_none() => self.callables(&indexers),
            _ => Vec::new(),
        };
        for position in arguments.iter().filter(|_| element.is_some()) {
            self.note_conversion(&position.value, &model.primitive(Primitive::Int32), at, false);
        }
        let ident = Ident { name: Name::new("this[]"), at };
        let outcome = self.resolve_overloads(&indexers, &arguments, &[]);
        if outcome.best.is_empty() && element.is_none() && (is_range || model.is_known(&only, Known::Index)) {
            // A type with a length takes `^1` and `1..` through its members for plain numbers.
            let number = || Argument::from(Value::of(model.primitive(Primitive::Int32)));
            self.length_of(receiver, at);
            return match is_range {
                true if self.is(receiver, Primitive::String) => receiver.clone(),
                true => {
                    self.call_by_pattern(receiver, "Slice", vec![number(), number()], at, false).unwrap_or_default()
                }
                false => self.index(receiver, vec![number()], at),
            };
        }
        if matches!(receiver, Ty::Unknown | Ty::Dynamic) {
            self.record_as(ident, Target::Unknown, UseKind::Implicit, false, None);
        }
        let result = self.finish_call(&outcome, ident, UseKind::Implicit, arguments);
        element.unwrap_or(result)
    }
}
