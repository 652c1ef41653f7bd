//! `new`, `stackalloc` and initializers (C# specification 12.8.17).

use super::Parser;
use super::expressions::Form;
use super::types::Place;
use crate::model::tree::{NodeKind, Role};

impl Parser<'_> {
    pub(super) fn creation(&mut self) -> Form {
        let start = self.at;
        self.bump();
        if self.now() == "{" {
            self.list("}", true, |this| {
                this.member_name();
                this.expression();
            });
            self.node(start, NodeKind::Anonymous);
            return Form::Value;
        }
        let after_type = self.scan_type(self.at, Place::Creation).map(|end| self.text(end));
        if self.now() == "[" || after_type == Some("[") {
            self.array_creation();
            self.node(start, NodeKind::NewArray);
            return Form::Value;
        }
        // In `new(a, b)`, the parentheses hold arguments and no tuple type.
        let has_type = after_type.is_some_and(|after| self.now() != "(" || after == "(");
        if has_type {
            self.type_as(Role::Type, Place::Creation);
        }
        if !matches!(self.now(), "(" | "{") {
            self.missing("CS1526", "new needs (), [] or {} after its type");
        }
        if self.now() == "(" {
            self.arguments();
            self.role(if has_type { Role::Arguments } else { Role::Other });
        }
        if self.now() == "{" {
            self.initializer();
            self.role(if has_type { Role::Initializer } else { Role::Other });
        }
        self.node(start, NodeKind::New);
        Form::Effect
    }

    /// From after `new` or `stackalloc`.
    pub(super) fn array_creation(&mut self) {
        let start = self.at;
        let has_type = self.now() != "[";
        if has_type {
            self.type_as(Role::Type, Place::Creation);
        }
        let first_rank = self.at;
        if self.now() != "[" {
            return self.missing("CS1575", "stackalloc needs [] after its type");
        }
        let has_sizes = self.scan_rank(first_rank).is_none();
        if has_sizes {
            if !has_type {
                self.report_token(first_rank + 1, "CS0178", "an array with no type takes its size from its elements");
            }
            self.list("]", false, Self::array_size);
            self.node(first_rank, NodeKind::Rank);
            self.node(start, NodeKind::ArrayType);
        }
        while let Some(after) = self.scan_rank(self.at + usize::from(self.now() == "?")) {
            if has_type && self.now() == "?" {
                self.role(Role::Type);
                self.bump();
                self.node(start, NodeKind::NullableType);
            }
            if has_type {
                self.take_rank(start);
            } else {
                self.at = after;
            }
        }
        if has_type {
            self.role(Role::Type);
        }
        if self.now() == "[" {
            self.report_token(self.at + 1, "CS0178", "only the first brackets of a new array have sizes");
        } else if self.now() == "{" {
            self.variable_initializer();
        } else if !has_sizes {
            self.report_token(first_rank, "CS1586", "a new array needs a size or an initializer");
        }
    }

    fn array_size(&mut self) {
        if matches!(self.now(), "ref" | "out" | "in") || self.next() == ":" {
            self.unexpected("CS1525", "{} cannot stand here: the size of an array is a plain value");
        }
        self.argument_parts();
    }

    /// Takes any `Name =`.
    fn member_name(&mut self) -> bool {
        let is_there = self.is_name(self.at) && self.next() == "=";
        if is_there {
            self.name();
            self.bump();
        }
        is_there
    }

    pub(super) fn with_member(&mut self) {
        let start = self.at;
        if self.text(start + 2) != "{" && self.member_name() {
            self.expression();
            self.node(start, NodeKind::WithMember);
        } else {
            // The compiler parses any initializer here, and rejects it later.
            self.leave_to_tree_sitter();
            self.initializer_element();
        }
    }

    /// Of an object or a collection.
    fn initializer(&mut self) {
        let start = self.at;
        self.nested(|this| this.list("}", true, Self::initializer_element));
        self.node(start, NodeKind::Initializer);
    }

    fn initializer_element(&mut self) {
        let start = self.at;
        if self.is_name(start) && self.next() == "=" {
            self.name();
        } else if self.now() == "[" && self.after_brackets(start).is_some_and(|after| self.text(after) == "=") {
            self.element_binding();
        }
        let is_assignment = self.at > start;
        if is_assignment {
            self.infix(1);
        }
        if self.now() == "{" {
            self.initializer();
        } else {
            self.expression();
        }
        if is_assignment {
            self.role(Role::Right);
            self.node(start, NodeKind::Assignment);
        }
    }
}
