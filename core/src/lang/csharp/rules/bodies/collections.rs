//! Collection expressions, `params` collections and inline arrays (C# 12 and 13).

use crate::decl::{MemberKind, Modifiers, TypeKind};
use crate::lang::csharp::bind::{LookupResult, Wanted};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::syntax::ast;
use crate::model::index::TypeId;
use crate::model::tree::Node;
use crate::model::tree::NodeKind::*;
use crate::model::{Constant, MemberId, Ty};

impl<'a> Rules<'a> {
    pub(super) fn collection(&mut self, node: Node<'a>) {
        let ty = self.types.underlying(&self.ty(node)).clone();
        let is_plain = matches!(ty, Ty::Array(..))
            || self.types.kind_of(&ty) == Some(TypeKind::Interface)
            || !self.types.is_from_source(&ty);
        let mut called = self
            .body
            .uses_at(node.start())
            .iter()
            .filter(|it| it.is_proved)
            .filter_map(|it| it.target.member())
            .peekable();
        if !is_plain && called.peek().is_none() || node.children().any(|it| it.kind() == Other) {
            self.doubt(node, "a collection of a type that is hard to build");
        }
        if let Some(constructor) = called.find(|&it| self.model.member_kind(it) == MemberKind::Constructor) {
            self.require_members(node, &ty, constructor, &[]);
        }
        if self.types.is_filled_by_add(&ty)
            && ty.id().is_some_and(|id| self.model.index.ty(id).modifiers.contains(Modifiers::ABSTRACT))
        {
            self.error_about(node, "CS0144", "{type} is abstract, so it cannot be made", &ty);
        }
        for operand in node.children().filter_map(ast::spread_operand) {
            self.require_type(operand, "CS0186");
            if let Some(ty) = self.known_type(operand)
                && self.types.element_type(&ty, false, 0) == Ty::Unknown
            {
                self.error_unless_extended(operand, "CS9212", "{type} cannot be spread", &ty);
            }
        }
    }

    /// Its callers must be able to make it.
    pub(in super::super) fn params_collection(&mut self, parameter: Node, ty: &Ty) {
        if !self.types.is_filled_by_add(ty) || !self.types.is_known_well(ty) {
            return;
        }
        let takes_one = |it: &MemberId| {
            let parameters = &self.model.member_decl(*it).parameters;
            !parameters.is_empty() && parameters[1..].iter().all(|it| it.default.is_some() || it.is_params)
        };
        match self.types.lookup(ty, Wanted::named("Add")) {
            LookupResult::Methods(methods) if methods.iter().any(|it| takes_one(&it.id)) => {}
            LookupResult::Methods(_) => {
                self.error_about(parameter, "CS9215", "{type} has no Add that takes one element", ty)
            }
            _ => self.error_about(parameter, "CS0117", "{type} has no Add", ty),
        }
        if !self.types.can_be_made(ty) {
            self.doubt(parameter, "a params collection that is hard to build");
        }
    }

    /// `element` indexes an inline array of the type `array`.
    pub(super) fn inline_array_access(&mut self, element: Node<'a>, array: TypeId) {
        let arguments = Vec::from_iter(ast::arguments(element));
        let [ast::Argument { name, value, .. }] = arguments[..] else {
            return self.error(element, "CS9172", "an inline array takes one subscript");
        };
        if name.is_some() {
            return self.error(element, "CS9173", "the subscript of an inline array has no name");
        }
        let attributes = &self.model.type_decl(array).attributes;
        let length = attributes
            .iter()
            .find(|it| it.name == "InlineArray")
            .and_then(|it| it.argument(None)?.parse::<i128>().ok());
        let is_from_end = value.kind() == Prefix && value.operator() == "^";
        let (Some(length), Some(&Constant::Integer(number))) =
            (length, self.body.constant(if is_from_end { value.first() } else { value }))
        else {
            return;
        };
        let position = if is_from_end { length - number } else { number };
        if !(0..length).contains(&position) {
            self.error(value, "CS9166", "{} is outside the inline array");
        }
    }
}
