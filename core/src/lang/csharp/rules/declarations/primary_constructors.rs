//! Primary constructors. An initializer uses their parameters as they are. Any other member *captures* them, in a hidden
//! field.

use crate::base::Name;
use crate::decl::{MemberKind, Modifiers, Parameter, Passing};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::bodies::Without;
use crate::lang::csharp::rules::context::{function_around, is_in_clause};
use crate::lang::csharp::syntax;
use crate::lang::csharp::syntax::ast::Function;
use crate::model::index::TypeId;
use crate::model::tree::NodeKind::*;
use crate::model::tree::{Node, Role};
use crate::model::{self, MemberId, Symbol, Target};

impl<'a> Rules<'a> {
    pub(super) fn primary_constructor(&mut self, id: TypeId, node: Node<'a>) {
        let name = node.part(Role::Name);
        if self.model.index.ty(id).modifiers.contains(Modifiers::STATIC) {
            self.error(name, "CS0710", "a static class has no instance constructors");
        }
        self.exposed_signature(node, name, Symbol::Type(id), ["CS0051"; 2]);
        for parameter in Function(node).parameter_nodes() {
            if syntax::parameter(parameter).passing == Passing::Out {
                self.doubt(parameter, "an out parameter of a primary constructor");
            }
        }
    }

    pub(super) fn primary_constructor_of(&self, id: TypeId) -> Option<MemberId> {
        let mut constructors = self.model.members_named(id, Name::new(".ctor"));
        constructors.find(|&it| self.model.role(it) == Some(model::Role::PrimaryConstructor))
    }

    /// The parameter that a name stands for. That of a named argument stands for none.
    pub(in super::super) fn primary_parameter(&self, name: Node) -> Option<&'a Parameter> {
        if name.kind() != Identifier || name.role() == Role::Name {
            return None;
        }
        let Target::Parameter(constructor, position) = self.body.uses_of(name).next()?.target else { return None };
        self.model.member_decl(constructor).parameters.get(usize::from(position))
    }

    pub(in super::super) fn use_of_primary_parameter(&mut self, name: Node<'a>) {
        let Some(parameter) = self.primary_parameter(name) else { return };
        let own = self.own_type();
        let ty = self.ty(name);
        let is_in_lambda = matches!(function_around(name).kind(), Lambda | LocalFunction) || is_in_clause(name);
        let is_in_constructor = self.own_decl().is_some_and(|it| it.kind == MemberKind::Constructor);
        let (id, message) = match self.without_this(name) {
            Some(Without::Initializer) if is_in_lambda && parameter.passing != Passing::Value => {
                ("CS1628", "{} is passed by reference, so it cannot be captured")
            }
            Some(Without::Initializer) if is_in_lambda && self.types.is_value_type(&own) => {
                return self.doubt(name, "a struct's parameter in the lambda of an initializer");
            }
            Some(Without::Initializer) => return,
            Some(Without::StaticFunction { is_lambda }) => {
                (if is_lambda { "CS8820" } else { "CS8421" }, "a static function cannot use {}")
            }
            Some(_) => ("CS9105", "the parameter {} of the primary constructor cannot be used here"),
            None if is_in_constructor => ("CS9105", "another constructor cannot use the parameter {}"),
            None if parameter.passing != Passing::Value => {
                ("CS9109", "{} is a reference, so only an initializer can use it")
            }
            None if self.is_stack_only(&ty) => ("CS9110", "{} is a ref struct, so only an initializer can use it"),
            None if !self.types.is_value_type(&own) => return,
            None if is_in_lambda => ("CS9111", "a lambda or a local function in a struct cannot use {}"),
            None if own.id().is_some_and(|id| self.leads_back(&ty, id)) => {
                ("CS9121", "through {}, the struct holds itself")
            }
            None => return,
        };
        self.error(name, id, message);
    }
}
