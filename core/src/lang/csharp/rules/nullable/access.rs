//! What a variable or a member holds, and what it takes.

use super::nullability::{Annotation, Nullability};
use super::state::{Key, Null};
use super::{Destination, Outcome, Split, Walker};
use crate::decl::Annotations;
use crate::lang::csharp::bind::is_value;
use crate::lang::csharp::rules::context::{Sort, is_initialized_member, last_name};
use crate::model::tree::NodeKind::{Element, Identifier, MemberBinding};
use crate::model::tree::{Node, Role};
use crate::model::{MemberId, Target, Ty};

use super::statements::IMPLIED_VALUE;

impl<'a> Walker<'_, 'a> {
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

    pub(super) fn element(&mut self, holder: &Outcome, position: usize, ty: &Ty) -> Outcome {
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

    pub(super) fn conditional_access(&mut self, node: Node<'a>) -> Outcome {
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
}
