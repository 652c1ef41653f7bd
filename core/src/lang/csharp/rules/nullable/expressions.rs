//! What each kind of expression gives, and what takes it.

use super::contexts::Contexts;
use super::nullability::{Annotation, Nullability};
use super::state::{Key, Null, State};
use super::{Destination, Outcome, Split, Walker};
use crate::base::interrupt;
use crate::decl::Variance;
use crate::lang::csharp::bind::Fit;
use crate::lang::csharp::rules::context::{Sort, parent_kind};
use crate::lang::csharp::syntax::ast;
use crate::model::tree::NodeKind::{
    self, Anonymous, Argument, As, Assignment, AttributeList, Await, Base, Binary, Call, Cast, Collection, Conditional,
    Element, GenericName, Identifier, IfNotNull, Initializer, Is, Lambda, Literal, Member, MemberBinding, New,
    NewArray, Postfix, Prefix, Query, SwitchArm, SwitchExpression, This, Throw, Tuple, TypeOf,
};
use crate::model::tree::{Node, Role};
use crate::model::{ConversionKind, Ty};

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
            && node.kind() != Postfix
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
        interrupt::check();
        let outcome = self.outcome_for(node, wanted);
        if let Some(facts) = &mut self.facts {
            facts.values.insert(node.id(), outcome.nullability());
        }
        outcome
    }

    fn outcome_for(&mut self, node: Node<'a>, wanted: &Nullability) -> Outcome {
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
                self.query(node);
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
        } else {
            self.check(node, &Outcome { null: value.null, ..Outcome::default() }, &to, "CS8600");
        }
        if is_unwrapped {
            self.state.set(value.slot, Null::Never);
        }
        let null = match to.nullability.annotation {
            _ if is_unwrapped || operand.kind() == Postfix => Null::Never,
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

    /// Each clause is a lambda of its own, so what one of them tests is not known in the next. The compiler takes no range
    /// variable for null.
    fn query(&mut self, node: Node<'a>) {
        self.visit(node.first().last());
        let before = self.state.clone();
        for clause in node.children().skip(1) {
            for part in clause.children().filter(|&it| self.rules.body.is_typed(it) && it.role() != Role::Type) {
                self.visit(part);
                self.state = before.clone();
            }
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
}
