//! Assignments and deconstruction, which change what may be null.

use super::state::{Null, Slot};
use super::{Destination, Outcome, Walker};
use crate::decl::{Annotations, Passing};
use crate::lang::csharp::rules::context::VariableKind;
use crate::lang::csharp::syntax::ast::Designation;
use crate::model::Use;
use crate::model::tree::NodeKind::{
    Declaration, Element, Identifier, IfNotNull, Initializer, Member, MemberBinding, Tuple,
};
use crate::model::tree::{Node, Role};

impl<'a> Walker<'_, 'a> {
    pub(super) fn assignment(&mut self, node: Node<'a>) -> Outcome {
        let (target, value) = (node.part(Role::Left), node.part(Role::Right));
        if matches!(target.kind(), Tuple | Declaration) {
            let outcome = self.visit(value);
            self.deconstruct(target, &outcome);
            return Outcome::default();
        }
        if target.kind() == IfNotNull {
            let receiver = self.visit(target.first());
            let skipped = self.if_absent(&receiver);
            self.state = self.if_present(&receiver);
            self.visit(value);
            self.join(&skipped);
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
        let rules = self.rules;
        let is_other_method = |it: &Use| {
            it.name == "Deconstruct"
                && it.target.member().is_none_or(|id| rules.model.index.ty(id.owner).name != "KeyValuePair")
        };
        let is_by_position = value.parts.len() == parts.len()
            && !*self.calls_deconstruct.get_or_insert_with(|| rules.body.uses.iter().any(is_other_method));
        for (position, part) in parts.into_iter().enumerate() {
            let ty = self.rules.ty(if part.kind() == Declaration { part.last() } else { part });
            let outcome = if is_by_position { self.element(value, position, &ty) } else { Outcome::default() };
            self.deconstruct(part, &outcome);
        }
    }
}
