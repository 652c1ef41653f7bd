//! The rules of statements and expressions.

mod assignment;
mod collections;
mod constants;
mod creation;
mod decisions;
mod escapes;
mod expression_trees;
mod expressions;
mod flow;
mod functions;
mod jumps;
mod names;
mod patterns;
mod pointers;
mod protocols;
mod references;
mod scopes;
mod statements;
mod suspension;
mod tuples;
mod unassigned;

pub use self::constants::holds;
pub use self::jumps::JumpTargets;
pub use self::names::Without;
pub use self::suspension::Pauses;

use super::Rules;
use crate::model::tree::NodeKind::{
    Accessor, Anonymous, Argument, As, Assignment, Attribute, Await, Base, Binary, Break, Call, Cast, Collection,
    Conditional, ConstraintClause, Continue, Declaration, Default, Element, Fixed, ForEach, GenericName, Goto,
    Identifier, IfNotNull, Initializer, Interpolated, Is, Labeled, Lambda, LocalFunction, Lock, Member,
    MemberDeclaration, ModifiedBlock, New, NewArray, ObjectPattern, ParameterList, Postfix, Prefix, Query, Ref, Return,
    Root, SizeOf, StackAlloc, Switch, SwitchExpression, This, Throw, Try, Tuple, TypeOf, TypeParameterList, Using,
    Variables, With, Yield,
};
use crate::model::tree::{Node, Role};
use crate::model::{Owner, Ty};

impl<'a> Rules<'a> {
    pub(super) fn in_body(&mut self, node: Node<'a>) {
        match node.kind() {
            ParameterList => self.parameter_list(node),
            TypeParameterList => self.type_parameter_list(node),
            ConstraintClause => self.constraint_clause(node),
            Attribute => self.attribute(node),
            MemberDeclaration | Accessor | LocalFunction | Lambda => self.function(node),
            Identifier | GenericName => self.name(node),
            Root if self.body.owner == Owner::Statements => self.top_level_statements(node),
            This | Base => self.this_or_base(node),
            Member => self.member_access(node),
            IfNotNull => self.conditional_access(node),
            Element => self.element_access(node),
            Call => self.call(node),
            Argument => self.argument(node),
            New => self.new_object(node),
            NewArray | StackAlloc => self.new_array(node),
            Initializer => self.initializer(node),
            Anonymous => self.anonymous_object(node),
            Collection => self.collection(node),
            With => self.with_expression(node),
            Tuple => self.tuple(node),
            Assignment => self.assignment(node),
            Binary => self.binary(node),
            Prefix | Postfix => self.unary(node),
            Cast => self.constant_cast(node),
            Conditional | SwitchExpression => self.branches(node),
            As => self.as_expression(node),
            Is => self.is_expression(node),
            Await => {
                self.await_expression(node);
                self.operands_across_suspension(node);
            }
            ObjectPattern => {
                if let Some(name) = node.child(Role::Name).filter(|&name| self.is_stack_only(&self.ty(name))) {
                    self.local_across_suspension(name);
                }
            }
            Ref => self.reference(node),
            TypeOf | SizeOf | Default => self.type_operator(node),
            Interpolated => self.interpolation(node),
            Declaration => self.declaration_expression(node),
            Query => self.query(node),
            Variables => self.variables(node),
            Switch => self.switch_statement(node),
            ForEach => {
                self.foreach(node);
                self.held_across_suspension(node, node.part(Role::Right));
            }
            Using => {
                self.using(node, node.first());
                self.held_across_suspension(node, node.first());
            }
            Lock => self.lock(node),
            Fixed => self.fixed(node),
            Try => self.try_statement(node),
            ModifiedBlock if node.has_token("unsafe") && self.settings.forbids_unsafe => {
                self.error_unless_extended(
                    node,
                    "CS0227",
                    "unsafe code needs AllowUnsafeBlocks in the project",
                    &Ty::Unknown,
                );
            }
            Break | Continue | Goto => self.jump(node),
            Labeled => self.label(node),
            Return => self.return_statement(node),
            Yield => self.yield_statement(node),
            Throw => self.throw(node),
            _ => {}
        }
    }
}
