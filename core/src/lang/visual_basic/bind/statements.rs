//! Statements, which declare the locals and give each value a type to convert to.

use super::Binder;
use super::expressions::Operand;
use crate::decl::{MemberKind, Primitive};
use crate::lang::visual_basic::scope::{Found, Wanted};
use crate::lang::visual_basic::syntax::tree::{Expr, Statement, Variable};
use crate::model::{Ty, UseKind};

impl Binder<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        // Broken code may close more blocks than it opens, or fewer.
        let outer = self.blocks.len();
        for statement in statements {
            match statement {
                Statement::Close if self.blocks.len() == outer => {}
                _ => self.statement(statement),
            }
        }
        while self.blocks.len() > outer {
            self.close_block();
        }
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Open(at) => self.open_block(*at),
            Statement::Close => self.close_block(),
            Statement::Declare(variable) => _ = self.local_variable(variable),
            Statement::Evaluate(value) => _ = self.value(value),
            Statement::Call(call) => _ = self.value_as(call, UseKind::Call),
            Statement::Assign(target, operator, value) => {
                let ty = self.value_as(target, UseKind::Write);
                match operator {
                    Some(operator) => {
                        let right = self.operand(&value.value);
                        self.binary(Operand::Typed(ty), *operator, right);
                    }
                    None => _ = self.convert(&value.value, &ty, value.at),
                }
            }
            Statement::Return(value) => {
                let ty = self.convert(&value.value, &self.result.clone(), value.at);
                if !matches!(value.value, Expr::Nothing | Expr::Missing) {
                    self.returned.push(ty);
                }
            }
            Statement::Yield(value) => {
                let element = self.result.parts().first().cloned().unwrap_or_default();
                let ty = self.convert(&value.value, &element, value.at);
                self.returned.push(ty);
            }
            Statement::With(target) => {
                let ty = self.value(target);
                self.set_with_target(ty);
            }
            Statement::Control(variable) => {
                let bounds: Vec<Ty> = variable.bounds.iter().map(|bound| self.value(bound)).collect();
                self.control_variable(variable, self.dominant(&bounds));
            }
            Statement::Each(at, variable) => {
                let collection = variable.value.as_ref().map(|value| self.value(value)).unwrap_or_default();
                let element = self.enumerate(&collection, *at);
                self.control_variable(variable, element);
            }
            Statement::Using(at, variable) => {
                let ty = self.local_variable(variable);
                self.dispose(&ty, *at);
            }
            Statement::Raise(event, arguments) => {
                let this = self.this();
                let event = self.member_of(this, event, true);
                let handler = self.finish(event, UseKind::Call);
                let arguments = self.arguments(arguments);
                self.index(handler, 0, arguments, UseKind::Call);
            }
        }
    }

    fn local_variable(&mut self, variable: &Variable) -> Ty {
        if let Some(ty) = self.declared_type(variable) {
            self.declare(variable.name, ty.clone());
            self.initialize(variable, &ty);
            return ty;
        }
        let object = self.primitive(Primitive::Object);
        let mut ty = variable.value.as_ref().map_or(object.clone(), |value| self.value(value));
        if !variable.name.name.is_empty() {
            let is_inferred = self.infers_types && variable.modifiers != ["Static"] || variable.modifiers == ["Const"];
            if !is_inferred {
                ty = object;
            }
            self.declare(variable.name, ty.clone());
        }
        ty
    }

    fn control_variable(&mut self, variable: &Variable, inferred: Ty) {
        let name = variable.name;
        if name.name.is_empty() {
            return;
        }
        if let Some(written) = &variable.ty {
            let ty = self.ty(written);
            self.user_conversion(&inferred, &ty, name.at);
            return self.declare(name, ty);
        }
        let exists = match self.names.lookup(Wanted { name: name.name, arguments: &[], may_be_member: true }) {
            Some(Found::Members(members)) => self.model.member_kind(members[0].id) == MemberKind::Field,
            _ => false,
        };
        if exists || self.local(name.name).is_some() || !self.infers_types {
            self.value_as(&Expr::Name(name.segment()), UseKind::Write);
        } else {
            self.declare(name, inferred);
        }
    }
}
