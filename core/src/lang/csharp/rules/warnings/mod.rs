//! The compiler's common warnings, apart from those about null. Many projects make them errors.

mod documentation;
mod field_uses;
mod hiding;
mod obsolete;
mod unused;

pub use self::field_uses::FieldUses;
use super::Rules;
use super::context::{is_function, is_initialized_member, parent_kind};
use crate::base::HashSet;
use crate::decl::{MemberKind, Modifiers, TypeKind};
use crate::lang::csharp::bind::{LookupResult, Wanted};
use crate::lang::csharp::syntax::ast;
use crate::lang::csharp::syntax::ast::Pattern;
use crate::model::tree::NodeKind::{
    Anonymous, Assignment, Call, Empty, ExpressionStatement, Identifier, If, Lock, SwitchArm, SwitchExpression, Using,
    UsingDirective,
};
use crate::model::tree::{Node, Role};
use crate::model::{Constant, Owner, Symbol, Unit};

impl<'a> Rules<'a> {
    pub(super) fn warnings(&mut self, unit: &Unit, field_uses: &FieldUses) {
        let root = self.body.tree.root();
        self.unused_locals();
        self.experimental_uses();
        match (self.body.owner, ast::declaration(root)) {
            (Owner::Member(first), Some(node)) => {
                for member in self.declared_members(first, node) {
                    self.hiding(member);
                    self.unused_field(member, field_uses);
                    self.documentation(unit, Symbol::Member(member.id), node, member.name);
                }
            }
            (Owner::Type(id), Some(node)) => self.documentation(unit, Symbol::Type(id), node, node.part(Role::Name)),
            (Owner::Directive, Some(node)) if node.kind() == UsingDirective => self.repeated_using(node),
            _ => {}
        }
        for node in root.descendants() {
            match node.kind() {
                ExpressionStatement => self.forgotten_await(node.first()),
                Empty if matches!(parent_kind(node), If | Lock | Using) => {
                    self.warn(node, "CS0642", "this empty statement may be a mistake")
                }
                Assignment if node.operator() == "=" && self.is_same_variable(node) => {
                    self.warn(node, "CS1717", "{} assigns a variable to itself")
                }
                SwitchExpression if !self.exhaustive.contains(&node.start()) => self.open_switch(node),
                _ => {}
            }
        }
    }

    fn forgotten_await(&mut self, call: Node) {
        let ty = self.ty(call);
        let is_awaitable = !matches!(self.types.lookup(&ty, Wanted::named("GetAwaiter")), LookupResult::Nothing);
        let is_async_callee = self.body.member(call).is_some_and(|id| {
            self.model.member_decl(id).is(Modifiers::ASYNC)
                && self.model.index.ty(id.owner).assembly == self.model.assembly_of(self.scope)
        });
        let is_in_async = || call.surroundings().find(|it| is_function(*it)).is_some_and(|it| it.has_token("async"));
        if call.kind() == Call && is_awaitable && (is_async_callee || is_in_async()) {
            self.warn(call, "CS4014", "this call is not awaited, so the function goes on before it ends");
        }
    }

    fn is_same_variable(&self, assignment: Node) -> bool {
        let (left, right) = (assignment.part(Role::Left), assignment.part(Role::Right));
        let is_variable = self.body.local(left).is_some()
            || self.body.member(left).is_some_and(|id| self.model.member_kind(id) == MemberKind::Field);
        left.kind() == Identifier
            && left.text() == right.text()
            && is_variable
            && !is_initialized_member(left)
            && parent_kind(assignment) != Anonymous
    }

    /// Only for the plain case of constants, where no arm takes the rest.
    fn open_switch(&mut self, node: Node<'a>) {
        let constant = |arm: Node| {
            if let Pattern::ConstantOrType(value) = Pattern::of(arm.first()) {
                self.body.constant(value).filter(|it| **it != Constant::Unknown)
            } else {
                None
            }
        };
        let Some(constants) = node.children_of_kind(SwitchArm).map(constant).collect::<Option<HashSet<_>>>() else {
            return;
        };
        let Some(ty) = self.known_type(node.first()).filter(|ty| self.types.constant_type(ty).is_some()) else {
            return;
        };
        let members =
            ty.id().filter(|_| self.types.kind_of(&ty) == Some(TypeKind::Enum)).map(|id| self.model.members_of(id));
        let has_all_names = members.is_some_and(|mut all| {
            all.all(|id| self.types.member_constant(id).is_none_or(|it| constants.contains(&it)))
        });
        self.warn(
            node.token("switch").unwrap_or(node),
            if has_all_names { "CS8524" } else { "CS8509" },
            "this switch does not handle every value",
        );
    }

    fn repeated_using(&mut self, node: Node) {
        let summary = &self.model.document(self.scope.document).summary;
        let usings = &summary.namespaces[self.scope.namespace as usize].usings;
        if usings.iter().any(|it| {
            it.span.start < node.start() && it.alias.is_none() && it.span.of(summary.text.as_str()) == node.text()
        }) {
            self.warn(node.last(), "CS0105", "{} is imported twice");
        }
    }
}
