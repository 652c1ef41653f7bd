//! What each kind of expression gives, and what takes it.

use super::contexts::Contexts;
use super::nullability::{Annotation, Nullability};
use super::state::{Key, Null, Slot, State};
use super::statements::IMPLIED_VALUE;
use super::{Destination, Outcome, Split, Walker};
use crate::decl::{Annotations, Passing, Variance};
use crate::lang::csharp::bind::{Fit, is_value};
use crate::lang::csharp::rules::context::{Sort, VariableKind, is_initialized_member, last_name, parent_kind};
use crate::lang::csharp::syntax::ast;
use crate::lang::csharp::syntax::ast::Designation;
use crate::model::tree::NodeKind::{
    Anonymous, Argument, As, Assignment, AttributeList, Await, Base, Binary, Call, Cast, Collection, Conditional,
    Declaration, Element, GenericName, Identifier, IfNotNull, Initializer, Is, Lambda, Literal, Member, MemberBinding,
    New, NewArray, Postfix, Prefix, Query, SwitchArm, SwitchExpression, This, Throw, Tuple, TypeOf,
};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{ConversionKind, MemberId, Target, Ty};

impl<'a> Walker<'_, 'a> {
    pub(super) fn visit(&mut self, node: Node<'a>) -> Outcome {
        self.visit_for(node, &Nullability::default())
    }

    /// Walks an expression whose value goes to a place. `id` is the warning for a value that may be null there.
    pub(super) fn give(&mut self, node: Node<'a>, to: &Destination, id: &'static str) -> Outcome {
        let outcome = self.converted(node, &to.nullability);
        self.check(node, &outcome, to, id);
        outcome
    }

    pub(super) fn converted(&mut self, node: Node<'a>, wanted: &Nullability) -> Outcome {
        let outcome = self.visit_for(node, wanted);
        match self.rules.body.conversion(node).map(|it| it.kind) {
            Some(
                ConversionKind::UserDefined(_) | ConversionKind::Unknown | ConversionKind::None | ConversionKind::Other,
            ) => Outcome::default(),
            _ => outcome,
        }
    }

    /// Gives whether it warned.
    pub(super) fn check(&mut self, node: Node, value: &Outcome, to: &Destination, id: &'static str) -> bool {
        let types = &self.rules.types;
        let is_strict = to.nullability.annotation == Annotation::NotAnnotated
            && (types.is_reference_type(&to.ty) || to.ty.is_type_parameter() && !types.is_value_type(&to.ty));
        let is_wrong = is_strict
            && (value.null == Null::Maybe || value.null == Null::IfArgumentAllows && !self.may_take_null(&to.ty));
        let is_literal = matches!(self.rules.sort(node), Sort::Null | Sort::Default) && types.is_reference_type(&to.ty);
        match id {
            _ if !is_wrong => self.check_parts(node, value, to, if id == "CS8604" { "CS8620" } else { "CS8619" }),
            "CS8601" | "CS8604" if is_literal => {
                self.warn(node, "CS8625", "null is given where the type is not nullable")
            }
            "CS8603" => self.warn(node, id, "{} may be null, and the result is not nullable"),
            "CS8604" => self.warn(node, id, "{} may be null, and the parameter is not nullable"),
            _ => self.warn(node, id, "{} may be null, and its target is not nullable"),
        }
        is_wrong
    }

    /// `List<string?>` is no `List<string>`.
    fn check_parts(&mut self, node: Node, value: &Outcome, to: &Destination, id: &'static str) {
        let Some(base) = to
            .ty
            .id()
            .filter(|_| !value.parts.is_empty() && node.kind() != Postfix && node.unwrapped().kind() != Lambda)
        else {
            return;
        };
        let parts = self.as_base(&self.rules.ty(node), &value.parts, base);
        let differs = |(position, (own, ty)): (usize, (&Nullability, &Ty))| {
            own.annotation == Annotation::Annotated
                && to.nullability.part(position).annotation == Annotation::NotAnnotated
                && self.rules.types.is_reference_type(ty)
                && self.rules.types.variance(base, position) != Variance::In
        };
        if parts.iter().zip(to.ty.parts()).enumerate().any(differs) {
            self.warn(node, id, "{} may hold nulls, and its target does not allow them");
        }
    }

    pub(super) fn dereferenced(&mut self, node: Node<'a>) -> Outcome {
        let outcome = self.visit(node);
        self.dereference(node, &outcome);
        outcome
    }

    pub(super) fn dereference(&mut self, node: Node, value: &Outcome) {
        let ty = self.rules.ty(node);
        if self.rules.types.is_value_type(&ty) {
            return;
        }
        if value.null != Null::Never && !ty.is_opaque() {
            self.warn(node, "CS8602", "{} may be null here");
        }
        self.state.set(value.slot, Null::Never);
    }

    pub(super) fn this(&mut self) -> Outcome {
        let own = self.rules.own_type();
        let is_enabled =
            Contexts::of(self.rules.model, self.rules.scope.document).annotates_at(self.rules.body.tree.root().start());
        let annotation = if is_enabled { Annotation::NotAnnotated } else { Annotation::Oblivious };
        let parts = own.parts().iter().map(|_| Nullability { annotation, ..Nullability::default() }).collect();
        Outcome { parts, slot: Some(self.slots.get(None, Key::This, Null::Never)), ..Outcome::default() }
    }

    /// `wanted` steers what has no type of its own, such as a lambda or `new()`.
    fn visit_for(&mut self, node: Node<'a>, wanted: &Nullability) -> Outcome {
        let ty = self.rules.ty(node);
        match node.kind() {
            Postfix if node.operator() == "!" => {
                let outcome = self.visit_for(node.first(), &Nullability::default());
                if matches!(node.role(), Role::Subject | Role::Callee) || parent_kind(node) == Argument {
                    self.state.set(outcome.slot, Null::Never);
                }
                Outcome { null: Null::Never, ..outcome }
            }
            _ if node.is_wrapper() => self.visit_for(node.first(), wanted),
            Literal | NodeKind::Default => match self.rules.sort(node) {
                Sort::Null => Outcome { null: Null::Maybe, ..Outcome::default() },
                _ if node.kind() == NodeKind::Default => self.outcome_of(&ty, Nullability::default().annotated()),
                _ => Outcome::default(),
            },
            This | Base => self.this(),
            Identifier | Member | MemberBinding => self.access(node).1,
            Call | Element => self.call(node),
            New => self.creation(node, wanted),
            Lambda => {
                self.lambda(node, wanted);
                Outcome::default()
            }
            IfNotNull => self.conditional_access(node),
            Assignment => self.assignment(node),
            Binary => self.binary(node),
            Prefix if node.operator() == "!" && !self.rules.types.is_nullable(&ty) => {
                let Split { if_true, if_false } = self.test(node.first());
                self.tested(Split { if_true: if_false, if_false: if_true })
            }
            Is => {
                let (ty, subject) = self.subject(node.first());
                let split = self.pattern(node.child(Role::Pattern).unwrap_or(node.part(Role::Right)), &ty, &subject);
                self.tested(split)
            }
            Conditional | SwitchExpression => self.branches(node, wanted),
            Cast => self.cast(node),
            As => {
                let operand = self.visit(node.part(Role::Left));
                let always = self.rules.types.is_subtype(&self.rules.ty(node.part(Role::Left)), &ty) != Fit::No;
                let completed = Some(self.if_present(&operand).into());
                Outcome {
                    null: if always { operand.null } else { Null::Maybe },
                    completed,
                    parts: self.written(node.part(Role::Right)).nullability.parts,
                    ..Outcome::default()
                }
            }
            Await => {
                let task = self.dereferenced(node.first());
                let is_result = self.rules.ty(node.first()).parts() == std::slice::from_ref(&ty);
                task.parts
                    .into_iter()
                    .next()
                    .filter(|_| is_result)
                    .map(|it| self.outcome_of(&ty, it))
                    .unwrap_or_default()
            }
            Throw => {
                if let Some(value) = node.children().next()
                    && self.visit(value).null == Null::Maybe
                {
                    self.warn(value, "CS8597", "{} may be null, and is thrown");
                }
                self.stop();
                Outcome::default()
            }
            NewArray | Collection | Initializer => self.elements(node, wanted),
            Tuple | Anonymous => self.structure(node, &ty, wanted),
            Query => {
                // Its other clauses are not walked.
                self.visit(node.first().last());
                Outcome::default()
            }
            TypeOf | GenericName | AttributeList => Outcome::default(),
            _ => {
                for part in node.children() {
                    self.visit(part);
                }
                Outcome::default()
            }
        }
    }

    pub(super) fn key_of(&self, member: MemberId) -> Key {
        Key::Member(self.rules.model.override_chain(member).last().unwrap_or(member))
    }

    /// Its type as the receiver sees it.
    pub(super) fn member_type(
        &self,
        id: MemberId,
        parameter: Option<usize>,
        receiver: Option<&(Ty, Outcome)>,
    ) -> Nullability {
        let parts = receiver.map(|(ty, value)| {
            self.as_base(
                self.rules.types.underlying(ty),
                if self.rules.types.is_nullable(ty) { &[] } else { &value.parts },
                id.owner,
            )
        });
        self.declared(id, parameter).seen_through(&parts.unwrap_or_default())
    }

    pub(super) fn member_value(&mut self, id: MemberId, ty: &Ty, receiver: Option<&(Ty, Outcome)>) -> Outcome {
        let annotations = self.decl(id).annotations;
        let declared = self.member_type(id, None, receiver);
        let mut outcome = self.outcome_of(
            ty,
            if annotations.contains(Annotations::MAYBE_NULL) { declared.annotated() } else { declared },
        );
        if annotations.intersects(Annotations::NOT_NULL) {
            outcome.null = Null::Never;
        }
        let holder = receiver.and_then(|(_, value)| value.slot);
        if holder.is_some() || self.rules.model.is_static(id) {
            let slot =
                self.slots.get(holder.filter(|_| !self.rules.model.is_static(id)), self.key_of(id), outcome.null);
            outcome = Outcome { null: self.state.get(slot, &self.slots), slot: Some(slot), ..outcome };
        }
        outcome
    }

    /// What stands before the dot, or is implied there. It is not yet dereferenced.
    pub(super) fn receiver(&mut self, access: Node<'a>) -> (Ty, Outcome) {
        match access.child(Role::Subject) {
            Some(subject) if self.rules.sort(subject) == Sort::Type => {
                let Destination { ty, nullability } = self.written(subject);
                (ty, Outcome { parts: nullability.parts, ..Outcome::default() })
            }
            Some(subject) => (self.rules.ty(subject), self.visit(subject)),
            None if matches!(access.kind(), MemberBinding | Element) || is_initialized_member(access) => {
                self.receivers.last().cloned().unwrap_or_default()
            }
            None => (self.rules.own_type(), self.this()),
        }
    }

    /// A variable or a member: what it takes, and what it holds.
    pub(super) fn access(&mut self, node: Node<'a>) -> (Destination, Outcome) {
        let ty = self.rules.ty(node);
        let target = self.rules.body.uses_of(node).next().map(|it| it.target);
        let local = match target {
            Some(Target::Local(at)) => Some(at),
            Some(Target::Other) if node.kind() == Identifier && node.name() == "value" => Some(IMPLIED_VALUE),
            _ => None,
        };
        if let Some(at) = local {
            let nullability = self.locals.get(&at).cloned().unwrap_or_default();
            let slot = self.slots.get(None, Key::Local(at), Null::Never);
            let null = if self.null_of(&ty, &Nullability::default().annotated()) == Null::Never {
                Null::Never
            } else {
                self.state.get(slot, &self.slots)
            };
            return (
                Destination { ty, nullability: nullability.clone() },
                Outcome { null, parts: nullability.parts, slot: Some(slot), ..Outcome::default() },
            );
        }
        if matches!(self.rules.sort(node), Sort::Type | Sort::Namespace) {
            return Default::default();
        }
        let receiver = self.receiver(node);
        let member = self.rules.body.member(node).filter(|&id| {
            self.decl(id).extension.is_none() && !self.decl(id).parameters.first().is_some_and(|it| it.is_this)
        });
        let Some(id) = member else { return self.element_or_unknown(node, ty, &receiver) };
        if let Some(subject) = node.child(Role::Subject) {
            self.dereference(subject, &receiver.1);
        }
        if self.rules.types.is_nullable(&receiver.0) {
            return (Destination::default(), self.nullable_member(node, &receiver.1));
        }
        if !is_value(self.decl(id).kind) {
            return Default::default();
        }
        let mut outcome = self.member_value(id, &ty, Some(&receiver));
        if self.decl(id).annotations.contains(Annotations::SETS_MEMBERS) {
            outcome.split = self.set_members(id, receiver.1.slot).map(Box::new);
        }
        let nullability = self.accepting(self.member_type(id, None, Some(&receiver)), self.decl(id).annotations);
        (Destination { ty, nullability }, outcome)
    }

    /// What a place takes, given its attributes.
    pub(super) fn accepting(&self, declared: Nullability, annotations: Annotations) -> Nullability {
        match annotations {
            _ if annotations.contains(Annotations::ALLOW_NULL) => declared.annotated(),
            _ if annotations.contains(Annotations::DISALLOW_NULL) => {
                Nullability { annotation: Annotation::NotAnnotated, ..declared }
            }
            _ => declared,
        }
    }

    fn element_or_unknown(
        &mut self,
        node: Node<'a>,
        ty: Ty,
        (holder_type, holder): &(Ty, Outcome),
    ) -> (Destination, Outcome) {
        let name = last_name(node).name();
        let (Ty::Tuple(_, names) | Ty::Anonymous(_, names)) = holder_type else { return Default::default() };
        let Some(position) = names
            .iter()
            .position(|it| *it == name)
            .or_else(|| name.strip_prefix("Item")?.parse::<usize>().ok()?.checked_sub(1))
        else {
            return Default::default();
        };
        if let Some(subject) = node.child(Role::Subject) {
            self.dereference(subject, holder);
        }
        let outcome = self.element(holder, position, &ty);
        (Destination { ty, nullability: holder.parts.get(position).cloned().unwrap_or_default() }, outcome)
    }

    fn element(&mut self, holder: &Outcome, position: usize, ty: &Ty) -> Outcome {
        let outcome = self.outcome_of(ty, holder.parts.get(position).cloned().unwrap_or_default());
        let Some(slot) = holder.slot.map(|it| self.slots.get(Some(it), Key::Element(position), outcome.null)) else {
            return outcome;
        };
        Outcome { null: self.state.get(slot, &self.slots), slot: Some(slot), ..outcome }
    }

    /// `HasValue` and `Value`.
    fn nullable_member(&mut self, node: Node<'a>, holder: &Outcome) -> Outcome {
        match last_name(node).name().as_str() {
            "HasValue" => self.tested(Split { if_true: self.if_present(holder), if_false: self.if_absent(holder) }),
            "Value" => {
                if holder.null == Null::Maybe {
                    self.warn(node.part(Role::Subject), "CS8629", "{} may have no value here");
                }
                self.state = self.if_present(holder);
                Outcome {
                    slot: holder.slot,
                    parts: holder.parts.first().map(|it| it.parts.clone()).unwrap_or_default(),
                    ..Outcome::default()
                }
            }
            _ => Outcome::default(),
        }
    }

    fn conditional_access(&mut self, node: Node<'a>) -> Outcome {
        let ty = self.rules.ty(node.first());
        let mut receiver = self.visit(node.first());
        let skipped = self.if_absent(&receiver);
        self.state = self.if_present(&receiver);
        if self.rules.types.is_nullable(&ty) {
            receiver.parts = receiver.parts.first().map(|it| it.parts.clone()).unwrap_or_default();
        }
        self.receivers.push((
            self.rules.types.underlying(&ty).clone(),
            Outcome { null: Null::Never, completed: None, ..receiver },
        ));
        let rest = self.visit(node.last());
        self.receivers.pop();
        let completed = Some(self.if_present(&rest).into());
        self.join(&skipped);
        let is_lifted = self.rules.ty(node) != self.rules.ty(node.last());
        Outcome {
            null: Null::Maybe,
            completed,
            split: rest.split,
            parts: if is_lifted { Vec::new() } else { rest.parts },
            slot: None,
        }
    }

    fn cast(&mut self, node: Node<'a>) -> Outcome {
        let operand = node.part(Role::Value);
        let to = self.written(node.part(Role::Type));
        let value = self.converted(operand, &to.nullability);
        let types = &self.rules.types;
        let is_unwrapped = types.is_value_type(&to.ty) && !types.is_nullable(&to.ty);
        if is_unwrapped && value.null == Null::Maybe {
            self.warn(
                node,
                if types.is_nullable(&self.rules.ty(operand)) { "CS8629" } else { "CS8605" },
                "{} takes the value of something that may be null",
            );
            self.state.set(value.slot, Null::Never);
        } else {
            self.check(node, &Outcome { null: value.null, ..Outcome::default() }, &to, "CS8600");
        }
        let null = match to.nullability.annotation {
            _ if is_unwrapped => Null::Never,
            Annotation::Annotated => Null::Maybe,
            _ => value.null,
        };
        Outcome {
            null,
            parts: to.nullability.parts,
            slot: value.slot.filter(|_| !is_unwrapped && null == value.null),
            ..value
        }
    }

    fn branches(&mut self, node: Node<'a>, wanted: &Nullability) -> Outcome {
        let arms = match node.kind() {
            Conditional => {
                let Split { if_true, if_false } = self.test(node.part(Role::Condition));
                vec![(if_true, node.part(Role::Consequence)), (if_false, node.part(Role::Alternative))]
            }
            _ => {
                let subject = self.subject(node.first());
                Vec::from_iter(node.children_of_kind(SwitchArm).map(|arm| (self.case(arm, &subject), arm.last())))
            }
        };
        let mut all = Outcome::default();
        let mut end = Split { if_true: State::unreachable(), if_false: State::unreachable() };
        for (position, (start, arm)) in arms.into_iter().enumerate() {
            self.state = start;
            let outcome = self.converted(arm, wanted);
            if self.state.is_reachable() {
                all.null = all.null.max(outcome.null);
            }
            if position == 0 || all.parts != outcome.parts && !outcome.parts.is_empty() {
                all.parts = if position == 0 { outcome.parts.clone() } else { Vec::new() };
            }
            let split = self.split_of(arm, outcome);
            end.if_true.join(&split.if_true, &self.slots);
            end.if_false.join(&split.if_false, &self.slots);
        }
        Outcome { split: self.tested(end).split, ..all }
    }

    /// Of an array or a collection.
    fn elements(&mut self, node: Node<'a>, wanted: &Nullability) -> Outcome {
        let nullability = node.child(Role::Type).map_or_else(
            || if node.kind() == NewArray { Nullability::default() } else { wanted.clone() },
            |it| self.written(it).nullability,
        );
        let list = if node.kind() == NewArray { node.child_of_kind(Initializer) } else { Some(node) };
        for element in list.into_iter().flat_map(Node::children) {
            if element.kind() == Initializer {
                self.elements(element, &nullability);
            } else if let Some(spread) = ast::spread_operand(element) {
                self.dereferenced(spread);
            } else {
                let own = self.rules.body.conversion(element).map(|it| it.to.clone()).unwrap_or_default();
                self.give(
                    element,
                    &Destination {
                        ty: own,
                        nullability: if nullability.parts.len() == 1 {
                            nullability.part(0)
                        } else {
                            Nullability::default()
                        },
                    },
                    "CS8601",
                );
            }
        }
        Outcome { parts: nullability.parts, ..Outcome::default() }
    }

    /// A tuple or an anonymous object.
    fn structure(&mut self, node: Node<'a>, ty: &Ty, wanted: &Nullability) -> Outcome {
        let values = if node.kind() == Tuple {
            Vec::from_iter(node.children().map(Node::last))
        } else {
            ast::anonymous_members(node).iter().map(|it| it.value).collect()
        };
        let holder = self.slots.get(None, Key::Local(node.start()), Null::Never);
        let mut parts = Vec::new();
        for (position, value) in values.into_iter().enumerate() {
            let outcome = self.converted(value, &wanted.part(position));
            let is_strict =
                wanted.part(position).annotation == Annotation::NotAnnotated && wanted.parts.len() == ty.parts().len();
            if outcome.null == Null::Maybe
                && is_strict
                && self.rules.body.conversion(value).is_some_and(|it| self.rules.types.is_reference_type(&it.to))
            {
                self.warn(node, "CS8619", "{} may hold nulls, and its target does not allow them");
            }
            let slot = self.slots.get(Some(holder), Key::Element(position), Null::Never);
            self.store(Some(slot), &outcome);
            parts.push(outcome.nullability());
        }
        Outcome { parts, slot: Some(holder), ..Outcome::default() }
    }

    fn assignment(&mut self, node: Node<'a>) -> Outcome {
        let (target, value) = (node.part(Role::Left), node.part(Role::Right));
        if matches!(target.kind(), Tuple | Declaration) {
            let outcome = self.visit(value);
            self.deconstruct(target, &outcome);
            return Outcome::default();
        }
        let (to, old) = self.place(target);
        let id = self.id_for(target);
        let outcome = match node.operator() {
            "=" if value.kind() == Initializer => return self.initialize(value, (to.ty, old)),
            "=" => self.give(value, &to, id),
            "??=" => {
                let outcome = self.coalesce(old.clone(), value);
                self.check(value, &Outcome { parts: Vec::new(), ..outcome.clone() }, &to, id);
                outcome
            }
            operator => {
                let added = self.visit(value);
                let is_delegate = self.rules.types.delegate_of(&to.ty).is_some();
                Outcome {
                    null: if self.rules.types.is_nullable(&to.ty) {
                        old.null.max(added.null)
                    } else if is_delegate && operator == "-=" {
                        old.null
                    } else {
                        Null::Never
                    },
                    ..Outcome::default()
                }
            }
        };
        self.assign(target, old.slot, &outcome);
        Outcome { slot: old.slot, completed: None, ..outcome }
    }

    /// The warning for a null that is stored there.
    pub(super) fn id_for(&self, target: Node) -> &'static str {
        match self.rules.variable_kind(target) {
            Some(VariableKind::Local | VariableKind::Parameter(Passing::Value)) => "CS8600",
            _ if target.kind() == Declaration => "CS8600",
            _ => "CS8601",
        }
    }

    pub(super) fn assign(&mut self, target: Node, slot: Option<Slot>, value: &Outcome) {
        // Such a property takes null, and gives something else back.
        let mends =
            self.rules.body.member(target).is_some_and(|id| {
                self.decl(id).annotations.intersects(Annotations::ALLOW_NULL | Annotations::NOT_NULL)
            });
        self.store(slot, &if mends { Outcome::default() } else { value.clone() });
    }

    /// Something that is assigned.
    pub(super) fn place(&mut self, node: Node<'a>) -> (Destination, Outcome) {
        match node.unwrapped().kind() {
            Identifier | Member | MemberBinding => self.access(node.unwrapped()),
            Element => self.indexing(node.unwrapped()),
            _ => (Destination::default(), Outcome { slot: None, ..self.visit(node) }),
        }
    }

    /// Gives a value to a variable, a declaration, or a tuple of them.
    pub(super) fn deconstruct(&mut self, target: Node<'a>, value: &Outcome) {
        let name = if target.kind() == Declaration { target.last() } else { target };
        let parts = match Designation::of(name) {
            Designation::Parts(parts) => parts,
            _ if self.rules.declared.contains_key(&name.start()) => {
                let written = target.child(Role::Type).filter(|it| it.text() != "var").map(|it| self.written(it));
                if let Some(written) = &written {
                    self.check(target, value, written, "CS8600");
                }
                self.declare(
                    name.start(),
                    written.map_or_else(|| value.nullability().annotated(), |it| it.nullability),
                    value,
                );
                return;
            }
            _ => {
                let slot = self.place(target).1.slot;
                return self.assign(target, slot, value);
            }
        };
        // The parts of a tuple and of a `KeyValuePair` are its type's arguments. Those of anything else are not known.
        let is_by_position = value.parts.len() == parts.len()
            && !self.rules.body.uses.iter().any(|it| {
                it.name == "Deconstruct"
                    && it.target.member().is_none_or(|id| self.rules.model.index.ty(id.owner).name != "KeyValuePair")
            });
        for (position, part) in parts.into_iter().enumerate() {
            let ty = self.rules.ty(if part.kind() == Declaration { part.last() } else { part });
            let outcome = if is_by_position { self.element(value, position, &ty) } else { Outcome::default() };
            self.deconstruct(part, &outcome);
        }
    }
}
