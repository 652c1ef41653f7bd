//! Lambdas and anonymous methods (C# specification 12.19).

use super::Parser;
use super::types::Place;
use crate::model::tree::{NodeKind, Role};

impl Parser<'_> {
    /// The `=>` of the lambda that starts at `start`.
    pub(super) fn lambda_arrow(&self, start: usize) -> Option<usize> {
        let mut at = self.skip_attributes(start);
        while self.text(at) == "static" || self.text(at) == "async" && self.text(at + 1) != "=>" {
            at += 1;
        }
        let after_parameters = |at: usize| if self.text(at) == "(" { self.after_brackets(at) } else { None };
        let is_arrow = |&at: &usize| self.text(at) == "=>" && Some(at) != self.arm_arrow;
        let plain = if self.is_name(at) { Some(at + 1) } else { after_parameters(at) };
        if let Some(arrow) = plain.filter(is_arrow) {
            return Some(arrow);
        }
        let parameters = self.scan_type(self.skip_type_modifiers(at), Place::Declaration)?;
        // In `ready ? () => a : b`, `ready?` is no return type.
        let may_be_condition =
            self.text(parameters - 1) == "?" && self.token(parameters - 2).end() < self.token(parameters - 1).start;
        after_parameters(parameters).filter(|arrow| is_arrow(arrow) && !may_be_condition)
    }

    pub(super) fn lambda(&mut self, arrow: usize) {
        let start = self.at;
        if self.now() == "[" && self.text(arrow - 1) != ")" {
            self.unexpected("CS8916", "a lambda with attributes needs parentheses around its parameter");
        }
        self.attributes();
        while self.at + 1 < arrow && matches!(self.now(), "static" | "async") {
            self.leaf(NodeKind::Modifier);
        }
        if self.at + 1 < arrow {
            if self.now() == "var" && self.next() == "(" {
                self.unexpected("CS8975", "a lambda cannot return var");
            }
            if self.after_brackets(self.at) != Some(arrow) {
                self.declared_type();
            }
            let list = self.at;
            self.list(")", false, Self::lambda_parameter);
            self.node(list, NodeKind::ParameterList);
        } else {
            self.leaf(NodeKind::Identifier);
        }
        self.role(Role::Parameters);
        self.at = self.at.max(arrow + 1).min(self.tokens.len() - 1);
        if self.now() == "{" {
            self.block();
        } else {
            self.expression();
        }
        self.role(Role::Body);
        self.node(start, NodeKind::Lambda);
    }

    fn lambda_parameter(&mut self) {
        let start = self.at;
        self.attributes();
        self.parameter_modifiers();
        if !self.is_name(self.at) || !matches!(self.next(), "," | ")" | "=") {
            self.type_as(Role::Type, Place::Declaration);
        } else if self.text(self.at - 1) == "params" {
            self.unexpected("CS9272", "{} is params, so it needs a type");
        }
        self.name_as(Role::Name);
        if self.eat("=") {
            self.expression();
        }
        self.node(start, NodeKind::Parameter);
    }

    pub(super) fn anonymous_method(&mut self) {
        let start = self.at;
        while !self.eat("delegate") && !self.is_at_end() {
            self.leaf(NodeKind::Modifier);
        }
        if self.now() == "(" {
            self.parameters("(");
        }
        self.block();
        self.node(start, NodeKind::Lambda);
    }
}
