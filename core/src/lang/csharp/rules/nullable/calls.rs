//! Calls: what their arguments must be, what type arguments they infer, and what their attributes promise.

use super::nullability::{Annotation, Nullability};
use super::state::{Key, Null, Slot, State};
use super::{Destination, Outcome, Split, Walker};
use crate::decl::{Annotations, MemberKind, Parameter, Passing, Variance};
use crate::lang::csharp::bind::is_value;
use crate::lang::csharp::rules::context::{Pair, Sort, VariableKind, last_name, parent_kind};
use crate::lang::csharp::syntax::ast;
use crate::model::tree::NodeKind::{
    Assignment, Call, Declaration, Element, ExpressionStatement, Initializer, Lambda, Postfix, TypeArguments,
};
use crate::model::tree::{Node, Role};
use crate::model::{Known, MemberId, Ty};

/// The nullability of each type argument of a method, as far as its arguments have shown it.
type Inferred = Vec<Option<Nullability>>;

fn closed(nullability: &Nullability, inferred: &Inferred) -> Nullability {
    nullability.substitute(&|ty| {
        if let Ty::MethodParameter(_, at) = ty {
            Some(inferred.get(*at).cloned().flatten().unwrap_or_default())
        } else {
            None
        }
    })
}

/// One argument of a call. The receiver of an extension is one too.
struct Passed<'a> {
    /// `None` for what stands before a `?.`.
    node: Option<Node<'a>>,
    parameter: &'a Parameter,
    /// In the terms of the method's own type parameters.
    formal: Destination,
    value: Outcome,
    /// Of the variable, for `ref` and `out`.
    variable: Destination,
}

impl<'a> Walker<'_, 'a> {
    pub(super) fn call(&mut self, node: Node<'a>) -> Outcome {
        if node.kind() == Element {
            return self.indexing(node).1;
        }
        if self.rules.is_nameof(node) {
            return Outcome::default();
        }
        let callee = node.part(Role::Callee);
        if self.rules.sort(callee) != Sort::MethodGroup && self.rules.callee_of(node).is_some() {
            let delegate = (self.rules.ty(callee), self.dereferenced(callee));
            return self.invoke(node, Some(delegate), None);
        }
        let receiver = self.receiver(callee);
        let subject = callee.child(Role::Subject);
        match self.rules.callee_of(node) {
            Some(id) if self.rules.extended_receiver(node, id) => self.invoke(node, None, Some((subject, receiver))),
            Some(id) => {
                if let Some(subject) = subject.filter(|_| self.decl(id).extension.is_none()) {
                    self.dereference(subject, &receiver.1);
                }
                self.invoke(node, Some(receiver), None)
            }
            None => {
                self.state.set(receiver.1.slot, Null::Never);
                self.invoke(node, None, None)
            }
        }
    }

    pub(super) fn indexing(&mut self, node: Node<'a>) -> (Destination, Outcome) {
        let ty = self.rules.ty(node);
        let receiver = self.receiver(node);
        if let Some(subject) = node.child(Role::Subject) {
            self.dereference(subject, &receiver.1);
        }
        let Some(id) = self.rules.body.member(node) else {
            for argument in ast::arguments(node) {
                self.visit(argument.value);
            }
            let element = receiver.1.parts.first().cloned().filter(|_| receiver.0.parts() == std::slice::from_ref(&ty));
            let outcome = element.clone().map(|it| self.outcome_of(&ty, it)).unwrap_or_default();
            return (Destination { ty, nullability: element.unwrap_or_default() }, outcome);
        };
        let nullability = self.accepting(self.member_type(id, None, Some(&receiver)), self.decl(id).annotations);
        (Destination { ty, nullability }, self.invoke(node, Some(receiver), None))
    }

    pub(super) fn creation(&mut self, node: Node<'a>, wanted: &Nullability) -> Outcome {
        let ty = self.rules.ty(node);
        let parts =
            node.child(Role::Type).map_or_else(|| wanted.parts.clone(), |it| self.written(it).nullability.parts);
        let slot = self.slots.get(None, Key::Local(node.start()), Null::Never);
        self.state.copy_members(slot, None, &mut self.slots, 0);
        let object = (ty, Outcome { parts, slot: Some(slot), ..Outcome::default() });
        self.invoke(node, Some(object.clone()), None);
        match node.child_of_kind(Initializer) {
            Some(initializer) => self.initialize(initializer, object),
            None => object.1,
        }
    }

    pub(super) fn initialize(&mut self, initializer: Node<'a>, object: (Ty, Outcome)) -> Outcome {
        self.receivers.push(object.clone());
        for element in initializer.children() {
            let is_one_of = object.0.parts().len() == 1
                && !matches!(element.kind(), Assignment | Initializer)
                && !self.rules.types.is_from_source(&object.0);
            let to = Destination {
                ty: object.0.parts().first().cloned().unwrap_or_default(),
                nullability: object.1.parts.first().cloned().filter(|_| is_one_of).unwrap_or_default(),
            };
            self.give(element, &to, "CS8604");
        }
        self.receivers.pop();
        object.1
    }

    /// Gives what its `return` statements gave.
    pub(super) fn lambda(&mut self, node: Node<'a>, wanted: &Nullability) -> Vec<Nullability> {
        let ty = self.rules.ty(node);
        let (ty, wanted) = match self.rules.model.argument_of(&ty, Known::Expression) {
            Some(delegate) => (delegate.clone(), wanted.part(0)),
            None => (ty, wanted.clone()),
        };
        let invoke = self.rules.types.delegate_of(&ty).and_then(|it| Some((it.member?, it.returns)));
        let mut offered = Vec::new();
        let mut result = Destination::default();
        if let Some((id, returns)) = invoke {
            offered.extend(
                (0..self.decl(id).parameters.len()).map(|at| self.declared(id, Some(at)).seen_through(&wanted.parts)),
            );
            result = Destination { ty: returns, nullability: self.declared(id, None).seen_through(&wanted.parts) };
        }
        let outer = self.state.clone();
        self.parameters(node, &offered);
        let given = self.function_body(node, result).given;
        self.state = outer;
        given
    }

    /// A function that we cannot see may test its arguments, or never return.
    fn unknown_call(&mut self, call: Node<'a>) -> Outcome {
        let is_local =
            call.kind() == Call && self.rules.variable_kind(call.part(Role::Callee)) == Some(VariableKind::Function);
        let is_harmless = is_local
            && self
                .rules
                .declaration_of(call.part(Role::Callee))
                .and_then(Node::parent)
                .is_some_and(|it| !it.text().contains("DoesNotReturn"));
        for argument in ast::arguments(call) {
            if argument.value.kind() == Declaration {
                self.deconstruct(argument.value, &Outcome::default());
                continue;
            }
            let Outcome { slot, completed, .. } = self.visit(argument.value);
            if let Some(completed) = completed {
                self.state = *completed;
            }
            self.state.set(slot, Null::Never);
        }
        if parent_kind(call) == ExpressionStatement && call.kind() == Call && !is_harmless || is_local {
            self.state.forget();
        }
        Outcome::default()
    }

    /// `extended` is the receiver of an extension method, with its node.
    pub(super) fn invoke(
        &mut self,
        call: Node<'a>,
        receiver: Option<(Ty, Outcome)>,
        extended: Option<(Option<Node<'a>>, (Ty, Outcome))>,
    ) -> Outcome {
        let Some(id) = self.rules.callee_of(call).filter(|&id| self.decl(id).extension.is_none()) else {
            return self.unknown_call(call);
        };
        let decl = self.decl(id);
        let signature = self.rules.model.signature(id);
        let formal = |this: &Self, at: usize| Destination {
            ty: signature.parameters[at].1.clone(),
            nullability: this.member_type(id, Some(at), receiver.as_ref()),
        };
        let written = last_name(call.part(Role::Callee)).child_of_kind(TypeArguments);
        let mut inferred: Inferred =
            written.into_iter().flat_map(Node::children).map(|it| Some(self.written(it).nullability)).collect();
        let is_inferring = inferred.len() < decl.type_parameters.len();
        inferred.resize(decl.type_parameters.len(), None);
        let mut all = Vec::new();
        if let Some((node, (ty, value))) = extended {
            let formal = formal(self, 0);
            if is_inferring {
                self.infer(&formal, &ty, &value.nullability(), &mut inferred);
            }
            all.push(Passed { node, parameter: &decl.parameters[0], formal, value, variable: Destination::default() });
        }
        // Lambdas come last, since the other arguments decide what their parameters are.
        let (lambdas, others): (Vec<_>, Vec<_>) =
            self.rules.pairs(call, id).into_iter().partition(|it| it.argument.value.kind() == Lambda);
        for Pair { argument, position, parameter } in others {
            let node = argument.value;
            let mut formal = formal(self, position);
            let is_element = parameter.is_params
                && self.rules.body.conversion(node).is_none_or(|it| {
                    it.to.parts().is_empty()
                        || self.rules.model.last_name(&it.to) != self.rules.model.last_name(&formal.ty)
                });
            if is_element {
                formal = Destination {
                    ty: formal.ty.parts().first().cloned().unwrap_or_default(),
                    nullability: formal.nullability.part(0),
                };
            }
            let (variable, value) = match parameter.passing {
                Passing::Out if node.kind() == Declaration => Default::default(),
                Passing::Out | Passing::Ref => self.place(node),
                _ => (Destination::default(), self.converted(node, &closed(&formal.nullability, &inferred))),
            };
            if is_inferring && parameter.passing != Passing::Out {
                let given =
                    if parameter.passing == Passing::Ref { variable.nullability.clone() } else { value.nullability() };
                self.infer(&formal, &self.rules.ty(node), &given, &mut inferred);
            }
            if let Some(split) =
                value.split.as_deref().filter(|_| parameter.annotations.intersects(Annotations::DOES_NOT_RETURN))
            {
                self.state = if parameter.annotations.contains(Annotations::DOES_NOT_RETURN_IF_TRUE) {
                    split.if_false.clone()
                } else {
                    split.if_true.clone()
                };
            } else if parameter.annotations.contains(Annotations::DOES_NOT_RETURN_IF_FALSE) && node.text() == "false" {
                self.stop();
            }
            all.push(Passed { node: Some(node), parameter, formal, value, variable });
        }
        for Pair { argument, position, .. } in lambdas {
            let formal = formal(self, position);
            let given = self.lambda(
                argument.value,
                &closed(
                    &formal.nullability,
                    &Vec::from_iter(
                        inferred.iter().map(|it| it.clone().map(|it| if is_inferring { weakened(it) } else { it })),
                    ),
                ),
            );
            // The result of a `Func` is its last argument.
            let result = formal.ty.parts().last().zip(formal.nullability.parts.last()).filter(|_| {
                is_inferring && self.rules.model.last_name(&formal.ty) == "Func" && !argument.value.has_token("async")
            });
            if let Some((ty, nullability)) = result.filter(|(ty, _)| ty.is_type_parameter()) {
                for given in given {
                    self.infer(
                        &Destination { ty: ty.clone(), nullability: nullability.clone() },
                        &Ty::Unknown,
                        &given,
                        &mut inferred,
                    );
                }
            }
        }
        if is_inferring {
            inferred = inferred.into_iter().map(|it| it.map(weakened)).collect();
        }
        self.finish_call(call, id, receiver.as_ref(), &all, &inferred)
    }

    /// Notes what an argument shows of the type parameters in its formal type. One that may be null wins.
    fn infer(&self, formal: &Destination, ty: &Ty, given: &Nullability, inferred: &mut Inferred) {
        if let (Ty::MethodParameter(_, at), Some(_)) = (&formal.ty, &formal.nullability.parameter) {
            let mut given = given.clone();
            if formal.nullability.annotation != Annotation::NotAnnotated && given.annotation == Annotation::Annotated {
                given.annotation = Annotation::Oblivious;
            }
            match inferred.get_mut(*at) {
                Some(Some(earlier)) if earlier.parts != given.parts => *earlier = Nullability::default(),
                Some(Some(_)) if given.annotation != Annotation::Annotated => {}
                Some(place) => *place = Some(given),
                None => {}
            }
            return;
        }
        let parts = formal
            .ty
            .id()
            .filter(|_| self.rules.types.span_of(&formal.ty).is_none())
            .map_or_else(|| given.parts.clone(), |base| self.as_base(ty, &given.parts, base));
        for (position, (part, given)) in formal.ty.parts().iter().zip(&parts).enumerate() {
            if formal.ty.id().is_none_or(|id| self.rules.types.variance(id, position) != Variance::In) {
                let own = if ty.id() == formal.ty.id() { ty.parts().get(position).unwrap_or(part) } else { part };
                self.infer(
                    &Destination { ty: part.clone(), nullability: formal.nullability.part(position) },
                    own,
                    given,
                    inferred,
                );
            }
        }
    }

    fn finish_call(
        &mut self,
        call: Node<'a>,
        id: MemberId,
        receiver: Option<&(Ty, Outcome)>,
        all: &[Passed<'a>],
        inferred: &Inferred,
    ) -> Outcome {
        let decl = self.decl(id);
        let ty = self.rules.ty(call);
        for passed in all.iter().filter(|it| it.parameter.passing != Passing::Out) {
            let Some(node) = passed.node else { continue };
            let own_type = self.rules.body.conversion(node).map_or_else(|| self.rules.ty(node), |it| it.to.clone());
            let to = Destination {
                ty: own_type,
                nullability: self.accepting(closed(&passed.formal.nullability, inferred), passed.parameter.annotations),
            };
            if self.check(
                node,
                &passed.value,
                &to,
                if passed.parameter.passing == Passing::Ref { "CS8601" } else { "CS8604" },
            ) {
                self.state.set(passed.value.slot, Null::Never);
            }
        }
        let before = self.state.clone();
        let [if_true, if_false] = [true, false].map(|truth| {
            self.state = before.clone();
            for passed in all {
                self.after_call(passed, inferred, truth, decl.name == "CompareExchange");
            }
            self.stop()
        });
        let mut outcome = self.tested(Split { if_true, if_false });
        if decl.annotations.contains(Annotations::SETS_MEMBERS) {
            outcome.split = self.set_members(id, receiver.and_then(|it| it.1.slot)).map(Box::new).or(outcome.split);
        }
        if decl.annotations.contains(Annotations::DOES_NOT_RETURN) {
            self.stop();
        }
        if let (
            "Equals" | "ReferenceEquals",
            [Passed { node: Some(a), value: left, .. }, Passed { node: Some(b), value: right, .. }],
        ) = (decl.name.as_str(), all)
        {
            return self.compare(call, "==", [(*a, left.clone()), (*b, right.clone())]);
        }
        if let ("Equals", [only], Some(split)) = (decl.name.as_str(), all, &mut outcome.split) {
            split.if_true.set(only.value.slot, Null::Never);
        }
        let declared = closed(&self.member_type(id, None, receiver), inferred);
        let result = self.outcome_of(
            &ty,
            if decl.annotations.contains(Annotations::MAYBE_NULL) { declared.annotated() } else { declared },
        );
        let is_decided = all
            .iter()
            .any(|it| it.parameter.annotations.contains(Annotations::DECIDES_RESULT) && it.value.null == Null::Never);
        let is_present =
            is_decided || decl.annotations.intersects(Annotations::NOT_NULL) || decl.kind == MemberKind::Constructor;
        Outcome { null: if is_present { Null::Never } else { result.null }, parts: result.parts, ..outcome }
    }

    /// What is known of an argument if the call gave `truth`.
    fn after_call(&mut self, passed: &Passed<'a>, inferred: &Inferred, truth: bool, fills: bool) {
        let has = |if_true, if_false| passed.parameter.annotations.contains(if truth { if_true } else { if_false });
        let is_present = has(Annotations::NOT_NULL_WHEN_TRUE, Annotations::NOT_NULL_WHEN_FALSE) || fills;
        let Some(node) = passed.node.filter(|_| matches!(passed.parameter.passing, Passing::Out | Passing::Ref)) else {
            if is_present {
                if let Some(completed) = &passed.value.completed {
                    self.state = State::clone(completed);
                }
                self.state.set(passed.value.slot, Null::Never);
            }
            return;
        };
        let declared = closed(&passed.formal.nullability, inferred);
        let ty = self.rules.ty(if node.kind() == Declaration { node.last() } else { node });
        let mut value = self.outcome_of(
            &ty,
            if has(Annotations::MAYBE_NULL_WHEN_TRUE, Annotations::MAYBE_NULL_WHEN_FALSE) {
                declared.annotated()
            } else {
                declared
            },
        );
        if is_present {
            value.null = Null::Never;
        }
        if node.kind() == Declaration {
            return self.deconstruct(node, &value);
        }
        if passed.parameter.passing == Passing::Out && node.kind() != Postfix {
            self.check(node, &Outcome { null: value.null, ..Outcome::default() }, &passed.variable, self.id_for(node));
        }
        self.assign(node, passed.value.slot, &if node.kind() == Postfix { Outcome::default() } else { value });
    }

    /// For `MemberNotNull` and `MemberNotNullWhen`. An assembly's are taken to name every member, for either result.
    pub(super) fn set_members(&mut self, id: MemberId, holder: Option<Slot>) -> Option<Split> {
        let model = self.rules.model;
        let attributes =
            model.member_place(id).map(|place| model.document(place.part.document).summary.attributes(&place.extent));
        let attributes =
            attributes.filter(|all| all.iter().any(|it| it.starts_with("MemberNotNull"))).map(|all| all.join(" "));
        let mut state = self.state.clone();
        for member in model.members_of(id.owner).filter(|&it| is_value(model.member_kind(it))) {
            if attributes.as_ref().is_none_or(|text| text.contains(model.member_name(member).as_str())) {
                let initial = self.null_of(&model.signature(member).ty, &self.declared(member, None));
                let slot = self.slots.get(holder.filter(|_| !model.is_static(member)), self.key_of(member), initial);
                state.set(Some(slot), Null::Never);
            }
        }
        let has = |start: &str| attributes.as_ref().is_some_and(|text| text.contains(start));
        match (has("MemberNotNullWhen(true"), has("MemberNotNullWhen(false")) {
            (true, false) => Some(Split { if_true: state, if_false: self.state.clone() }),
            (false, true) => Some(Split { if_true: self.state.clone(), if_false: state }),
            _ => {
                self.state = state;
                None
            }
        }
    }
}

/// What was inferred not to be null may still be widened by something that this walk does not weigh, so it refuses nothing.
fn weakened(nullability: Nullability) -> Nullability {
    let annotation =
        if nullability.annotation == Annotation::Annotated { Annotation::Annotated } else { Annotation::Oblivious };
    Nullability { annotation, parts: nullability.parts.into_iter().map(weakened).collect(), ..nullability }
}
