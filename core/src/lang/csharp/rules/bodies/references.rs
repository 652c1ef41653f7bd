//! Where `ref` may stand, and what must follow it (C# specification 9.7). How far a reference may go is in `escapes.rs`.

use super::assignment::Need;
use crate::decl::{MemberKind, Modifiers, Passing};
use crate::lang::csharp::bind::Fit;
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::{Sort, VariableKind, is_by_reference, is_initialized_member, parent_kind};
use crate::lang::csharp::syntax::{self, ast};
use crate::model::Ty;
use crate::model::tree::NodeKind::{
    Argument, Arrow, Assignment, Call, Conditional, Declarator, Lambda, MemberDeclaration, New, Return, Root, Tuple,
};
use crate::model::tree::{Node, Role};

impl<'a> Rules<'a> {
    pub(super) fn argument(&mut self, node: Node<'a>) {
        let value = node.last();
        let need = match ["ref", "out", "in"].into_iter().find(|it| node.has_token(it)) {
            Some("in") => Need::ReadOnlyReference,
            Some(_) => Need::Reference,
            None if is_by_reference(value) => Need::Reference,
            None => return,
        };
        if value.unwrapped().kind() == Call && ast::is_keyword(value.unwrapped().part(Role::Callee), "var") {
            return self.error(value, "CS8199", "var (...) is reserved for deconstruction");
        }
        if parent_kind(node) == Tuple {
            return self.error(node, "CS1073", "the element of a tuple cannot be passed by reference");
        }
        // A delegate's constructor ignores the keyword.
        if self.sort(value) == Sort::MethodGroup
            && node
                .ancestors()
                .nth(1)
                .is_some_and(|it| it.kind() == New && self.types.delegate_of(&self.ty(it)).is_some())
        {
            return;
        }
        self.require(value, need);
    }

    /// `ref x` as an expression.
    pub(super) fn reference(&mut self, node: Node<'a>) {
        let Some(parent) = node.parent().filter(|_| node.has_token("ref")) else {
            return self.doubt(node, "an unsafe expression");
        };
        match parent.kind() {
            Declarator
                if parent.ancestors().nth(1).is_some_and(|it| it.kind() == MemberDeclaration)
                    && syntax::passing_of(parent.parent().unwrap_or(parent).part(Role::Type)) == Passing::Value =>
            {
                self.error(node, "CS8171", "a field that is no reference cannot start with one")
            }
            Argument | Return | Arrow | Lambda | Declarator => {}
            Assignment if node.role() == Role::Right && parent.operator() == "=" => {}
            Conditional if node.role() != Role::Condition => {
                let other =
                    parent.part(if node.role() == Role::Consequence { Role::Alternative } else { Role::Consequence });
                if !is_by_reference(other) {
                    self.error(node, "CS8326", "either both arms are references, or neither");
                } else if self.require(node, Need::ReadOnlyReference) && node.role() == Role::Alternative {
                    self.same_type(node, &self.ty(other), "CS8327");
                }
            }
            _ => self.error(node, "CS1525", "ref cannot stand here"),
        }
    }

    pub(super) fn same_type(&mut self, reference: Node, wanted: &Ty, id: &'static str) {
        if self.known_type(reference).is_some_and(|ty| self.types.same(&ty, wanted) == Fit::No) {
            self.found.errors.retain(|it| !(matches!(it.id, "CS0029" | "CS0266") && reference.span().holds(it.at)));
            self.error(
                reference.first(),
                id,
                &format!("a reference needs exactly the type {}, which {{}} has not", self.model.show(wanted)),
            );
        }
    }

    pub(super) fn reference_local(&mut self, declarator: Node<'a>, passing: Passing) {
        let name = declarator.part(Role::Name);
        match declarator.initial_value() {
            None if passing != Passing::Value => self.error(name, "CS8174", "the reference {} needs an initializer"),
            Some(value) if passing == Passing::Value && is_by_reference(value) => {
                self.error(declarator, "CS8171", "a variable that is no reference cannot start with one")
            }
            Some(_) if passing == Passing::Value => {}
            Some(value) if !is_by_reference(value) => {
                self.error(declarator, "CS8172", "a reference must start with ref")
            }
            Some(value) => {
                let need = if passing == Passing::Ref { Need::Reference } else { Need::ReadOnlyReference };
                if self.require(value, need) {
                    self.same_type(value, &self.ty(name), "CS8173");
                }
            }
            None => {}
        }
    }

    /// `a = ref b`.
    pub(super) fn reference_assignment(&mut self, target: Node<'a>, value: Node<'a>) {
        let need = match self.variable_kind(target) {
            Some(VariableKind::Reference(Passing::Ref) | VariableKind::Parameter(Passing::Ref | Passing::Out)) => {
                Need::Reference
            }
            Some(VariableKind::Reference(_) | VariableKind::Parameter(Passing::In | Passing::RefReadonly)) => {
                Need::ReadOnlyReference
            }
            _ if let Some(id) = self.body.member(target)
                && self.model.member_kind(id) == MemberKind::Field
                && self.model.member_decl(id).passing != Passing::Value =>
            {
                let decl = self.model.member_decl(id);
                if decl.is(Modifiers::READONLY) && !self.is_initializing(target, id) {
                    return self.error(
                        target,
                        "CS0191",
                        "{} is readonly, so only a constructor can give it a reference",
                    );
                }
                if is_initialized_member(target) {
                    return self.doubt(target, "a ref field in an initializer");
                }
                if decl.passing == Passing::Ref { Need::Reference } else { Need::ReadOnlyReference }
            }
            _ if self.is_understood(target) => {
                return self.error(target, "CS8373", "{} is no reference, so it cannot be given one");
            }
            _ => return,
        };
        if self.require(value, need) {
            self.same_type(value, &self.ty(target), "CS8173");
            self.escaping_reference_assignment(target, value);
        }
    }

    /// For what a `return`, or an expression body, gives. `place` is the statement, or else the value.
    pub(super) fn returned(&mut self, function: Node<'a>, place: Node, value: Node<'a>) {
        let (passing, ty) = self.returns(function);
        match (passing, is_by_reference(value)) {
            _ if ty == Ty::Unknown && function.kind() != Root || self.sort(value) == Sort::Throw => {}
            (Passing::Value, false) => self.escaping_result(value, &ty),
            (Passing::Value, true) => self.error(place, "CS8149", "this function does not return by reference"),
            (_, false) => self.error(place, "CS8150", "this function returns by reference, so the value needs ref"),
            (_, true) => {
                if self.require(
                    value,
                    if passing == Passing::Ref { Need::ReturnedReference } else { Need::ReadOnlyReference },
                ) {
                    self.same_type(value, &ty, "CS8151");
                    self.escaping_reference(value);
                }
            }
        }
    }
}
