//! What tests and patterns tell of null.

use super::nullability::Nullability;
use super::state::{Key, Null, State};
use super::{Outcome, Split, Walker};
use crate::decl::Annotations;
use crate::lang::csharp::rules::context::Sort;
use crate::lang::csharp::syntax::ast;
use crate::lang::csharp::syntax::ast::Pattern;
use crate::model::tree::NodeKind::{Tuple, When};
use crate::model::tree::{Node, Role};
use crate::model::{Constant, Ty};

impl<'a> Walker<'_, 'a> {
    pub(super) fn test(&mut self, condition: Node<'a>) -> Split {
        let outcome = self.visit(condition);
        self.split_of(condition, outcome)
    }

    pub(super) fn split_of(&self, node: Node, outcome: Outcome) -> Split {
        match (self.rules.body.constant(node), outcome.split) {
            (Some(Constant::Boolean(true)), _) => Split { if_true: self.state.clone(), if_false: State::unreachable() },
            (Some(Constant::Boolean(false)), _) => {
                Split { if_true: State::unreachable(), if_false: self.state.clone() }
            }
            (_, Some(split)) => *split,
            (_, None) => Split { if_true: self.state.clone(), if_false: self.state.clone() },
        }
    }

    /// Goes on from both of its states.
    pub(super) fn tested(&mut self, split: Split) -> Outcome {
        self.state = split.if_true.clone();
        self.join(&split.if_false);
        Outcome { split: Some(split.into()), ..Outcome::default() }
    }

    /// The current state, where the value is known not to be null.
    pub(super) fn if_present(&self, value: &Outcome) -> State {
        let mut state = value.completed.as_deref().unwrap_or(&self.state).clone();
        state.set(value.slot, Null::Never);
        state
    }

    /// The current state, where it is null. To test for that says that it may be, whatever its type says.
    pub(super) fn if_absent(&self, value: &Outcome) -> State {
        let mut state = self.state.clone();
        state.set_null(value.slot.filter(|_| value.completed.is_none()), &self.slots);
        state
    }

    /// `a && b && c` can be thousands long, so it is walked from the left without recursion.
    pub(super) fn binary(&mut self, node: Node<'a>) -> Outcome {
        let links = node.chain(Role::Left);
        let mut left = self.visit(links[links.len() - 1].part(Role::Left));
        for &link in links.iter().rev() {
            let (left_node, right_node) = (link.part(Role::Left), link.part(Role::Right));
            left = match link.operator() {
                operator @ ("&&" | "||") => {
                    let first = self.split_of(left_node, left);
                    let (goes_on, mut decided) = if operator == "&&" {
                        (first.if_true, first.if_false)
                    } else {
                        (first.if_false, first.if_true)
                    };
                    self.state = goes_on;
                    let Split { if_true, if_false } = self.test(right_node);
                    decided.join(if operator == "&&" { &if_false } else { &if_true }, &self.slots);
                    self.tested(if operator == "&&" {
                        Split { if_true, if_false: decided }
                    } else {
                        Split { if_true: decided, if_false }
                    })
                }
                "??" => self.coalesce(left, right_node),
                operator => {
                    let right = self.visit(right_node);
                    self.compare(link, operator, [(left_node, left), (right_node, right)])
                }
            };
        }
        left
    }

    pub(super) fn coalesce(&mut self, left: Outcome, right_node: Node<'a>) -> Outcome {
        let mut present = self.if_present(&left);
        self.state = self.if_absent(&left);
        let right = self.visit(right_node);
        // `order?.IsPaid ?? false` is true only if there is an order.
        let is_truth = matches!(self.rules.body.constant(right_node), Some(Constant::Boolean(_)));
        let own = left
            .split
            .or_else(|| is_truth.then(|| Box::new(Split { if_true: present.clone(), if_false: present.clone() })));
        let split = own.zip(Some(self.split_of(right_node, right.clone()))).map(|(mut own, other)| {
            own.if_true.join(&other.if_true, &self.slots);
            own.if_false.join(&other.if_false, &self.slots);
            own
        });
        present.join(&self.state, &self.slots);
        self.state = present;
        Outcome {
            null: right.null,
            parts: if left.parts == right.parts || right.parts.is_empty() { left.parts } else { Vec::new() },
            split,
            ..Outcome::default()
        }
    }

    /// `operator` may also be that of a method which compares as `==` does.
    pub(super) fn compare(
        &mut self,
        node: Node<'a>,
        operator: &str,
        mut operands: [(Node<'a>, Outcome); 2],
    ) -> Outcome {
        if self.rules.body.constant(operands[0].0).is_some() || self.rules.sort(operands[0].0) == Sort::Default {
            operands.swap(0, 1);
        }
        let [(own_node, own), (other_node, other)] = operands;
        let both_present = |this: &Self| {
            let mut state = this.if_present(if own.completed.is_some() { &own } else { &other });
            state.set(own.slot, Null::Never);
            state.set(other.slot, Null::Never);
            state
        };
        let is_null = self.rules.body.constant(other_node) == Some(&Constant::Null)
            || self.rules.sort(other_node) == Sort::Default && other.null == Null::Maybe;
        let equal = match (operator, self.rules.body.constant(other_node), &own.split) {
            ("<" | ">" | "<=" | ">=", ..) => {
                return self.tested(Split { if_true: both_present(self), if_false: self.state.clone() });
            }
            ("==" | "!=", ..) if is_null => Split { if_true: self.if_absent(&own), if_false: self.if_present(&own) },
            ("==" | "!=", Some(&Constant::Boolean(truth)), Some(split)) => {
                let (same, opposite) =
                    if truth { (&split.if_true, &split.if_false) } else { (&split.if_false, &split.if_true) };
                Split {
                    if_true: same.clone(),
                    if_false: if own.completed.is_some() { self.state.clone() } else { opposite.clone() },
                }
            }
            ("==" | "!=", ..) if own.null == Null::Never || other.null == Null::Never => {
                Split { if_true: both_present(self), if_false: self.state.clone() }
            }
            _ => {
                let is_lifted = self.rules.types.is_nullable(&self.rules.ty(node));
                return Outcome {
                    null: if is_lifted { own.null.max(other.null) } else { Null::Never },
                    ..Outcome::default()
                };
            }
        };
        // A struct is never null, so comparing it with null says nothing.
        if self.is_never_null(own_node) && is_null {
            return Outcome::default();
        }
        self.tested(if operator == "==" { equal } else { Split { if_true: equal.if_false, if_false: equal.if_true } })
    }

    fn is_never_null(&self, node: Node) -> bool {
        let ty = self.rules.ty(node);
        self.rules.types.is_value_type(&ty) && !self.rules.types.is_nullable(&ty)
    }

    /// Of an `is` or a switch.
    pub(super) fn subject(&mut self, node: Node<'a>) -> (Ty, Outcome) {
        // What the cases of a tuple tell of its elements, taken together, is beyond this walk.
        if node.unwrapped().kind() == Tuple {
            for element in node.unwrapped().children() {
                let slot = self.visit(element.last()).slot;
                self.state.set(slot, Null::Never);
            }
            return (Ty::Unknown, Outcome::default());
        }
        (self.rules.ty(node), self.visit(node))
    }

    /// Gives the state after a match, and stands after a miss.
    pub(super) fn case(&mut self, case: Node<'a>, subject: &(Ty, Outcome)) -> State {
        let Split { if_true, if_false } = self.pattern(case.first(), &subject.0, &subject.1);
        self.state = if_true;
        let guard = case.child_of_kind(When).map(|it| self.test(it.first()));
        let matched = std::mem::replace(&mut self.state, if_false);
        let is_null_case = |it: &Node| it.first().text() == "null" && it.child_of_kind(When).is_none();
        let mut earlier = case.parent().into_iter().flat_map(Node::children).take_while(|&it| it != case);
        if case.first().text().ends_with("null") && earlier.any(|it| is_null_case(&it)) {
            self.state.set(subject.1.slot, Null::Never);
        }
        let Some(guard) = guard else { return matched };
        self.join(&guard.if_false);
        guard.if_true
    }

    pub(super) fn pattern(&mut self, node: Node<'a>, ty: &Ty, input: &Outcome) -> Split {
        let start = self.state.clone();
        let input = &Outcome {
            null: input
                .slot
                .filter(|_| input.completed.is_none())
                .map_or(input.null, |slot| start.get(slot, &self.slots)),
            ..input.clone()
        };
        let present = Outcome { null: Null::Never, ..input.clone() };
        match Pattern::of(node) {
            Pattern::Any => Split { if_true: start, if_false: State::unreachable() },
            Pattern::Var(designation) => {
                self.deconstruct(designation, input);
                Split { if_true: self.stop(), if_false: State::unreachable() }
            }
            Pattern::ConstantOrType(value) => match (self.rules.body.constant(value), &input.split) {
                (Some(Constant::Null), _) => Split { if_true: self.if_absent(input), if_false: self.if_present(input) },
                (Some(&Constant::Boolean(truth)), Some(split)) => {
                    let (same, opposite) =
                        if truth { (&split.if_true, &split.if_false) } else { (&split.if_false, &split.if_true) };
                    Split {
                        if_true: same.clone(),
                        if_false: if input.completed.is_some() { start } else { opposite.clone() },
                    }
                }
                _ => Split { if_true: self.if_present(input), if_false: start },
            },
            Pattern::Relational(_) => Split { if_true: self.if_present(input), if_false: start },
            Pattern::Not(negated) => {
                let Split { if_true, if_false } = self.pattern(negated, ty, input);
                Split { if_true: if_false, if_false: if_true }
            }
            Pattern::And(parts) => self.combine(&parts, ty, input, true),
            Pattern::Or(parts) => self.combine(&parts, ty, input, false),
            Pattern::List { designation, .. } => {
                self.state = self.if_present(input);
                designation.into_iter().for_each(|it| self.deconstruct(it, &present));
                Split { if_true: self.stop(), if_false: start }
            }
            Pattern::Object(object) => {
                let written = object.ty.map(|it| self.written(it));
                let is_same = written.as_ref().is_none_or(|it| it.ty == *ty);
                let narrowed = Outcome {
                    parts: if is_same { present.parts.clone() } else { Vec::new() },
                    completed: None,
                    split: None,
                    ..present
                };
                let is_bare = object.ty.is_none()
                    && object.properties.is_empty()
                    && object.positional.is_none()
                    && object.designation.is_none();
                let mut missed = if is_bare && self.null_of(ty, &Nullability::default().annotated()) == Null::Maybe {
                    self.if_absent(input)
                } else {
                    start
                };
                self.state = self.if_present(input);
                // The subpatterns need a slot to tell the designation of.
                let narrowed = Outcome {
                    slot: narrowed.slot.or_else(|| Some(self.slots.get(None, Key::Local(node.start()), Null::Never))),
                    ..narrowed
                };
                for property in &object.properties {
                    self.property_pattern(
                        property,
                        (written.as_ref().map_or(ty, |it| &it.ty).clone(), narrowed.clone()),
                        &mut missed,
                    );
                }
                for &part in object.positional.iter().flat_map(|it| &it.parts) {
                    self.state = self.pattern(part, &Ty::Unknown, &Outcome::default()).if_true;
                }
                object.designation.into_iter().for_each(|it| self.deconstruct(it, &narrowed));
                Split { if_true: self.stop(), if_false: missed }
            }
        }
    }

    fn property_pattern(&mut self, property: &ast::PropertyPattern<'a>, mut holder: (Ty, Outcome), missed: &mut State) {
        let mut conditional = None;
        for name in &property.path {
            self.state.set(holder.1.slot, Null::Never);
            let found = self.rules.body.uses_at(name.at).first();
            let ty = found.and_then(|it| it.ty.as_deref()).cloned().unwrap_or_default();
            let member = found.and_then(|it| it.target.member());
            conditional = member
                .filter(|&id| self.decl(id).annotations.contains(Annotations::SETS_MEMBERS))
                .map(|id| (id, holder.1.slot));
            holder = (ty.clone(), member.map(|id| self.member_value(id, &ty, Some(&holder))).unwrap_or_default());
        }
        if let Some((id, slot)) = conditional {
            self.set_members(id, slot);
        }
        self.state = self.pattern(property.pattern, &holder.0, &holder.1).if_true;
        // It may have missed because this is not null.
        if property.pattern.text() == "null" {
            missed.set(holder.1.slot, Null::Never);
        }
    }

    /// `and`, or else `or`.
    fn combine(&mut self, parts: &[Node<'a>], ty: &Ty, input: &Outcome, is_and: bool) -> Split {
        let mut decided = State::unreachable();
        let mut input = input.clone();
        for &part in parts {
            let Split { if_true, if_false } = self.pattern(part, ty, &input);
            decided.join(if is_and { &if_false } else { &if_true }, &self.slots);
            self.state = if is_and { if_true } else { if_false };
            if is_and || part.text() == "null" {
                input = Outcome { null: Null::Never, completed: None, ..input };
            }
        }
        let rest = self.stop();
        if is_and { Split { if_true: rest, if_false: decided } } else { Split { if_true: decided, if_false: rest } }
    }
}
