//! Types (C# specification 8). Much of the grammar is settled by whether one stands at some place, so a type is first
//! scanned, which takes no token and reports nothing. What was scanned can then be taken without any check.

use super::Parser;
use crate::base::limits;
use crate::decl::Primitive;
use crate::model::tree::{NodeKind, Role};

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Declaration,
    /// After `is` or `as`, or in a pattern, where a `?` or a `*` may be an operator.
    Operand,
    /// After `new`, where brackets are not the type's.
    Creation,
}

impl Parser<'_> {
    pub(super) fn is_predefined_type(&self, at: usize) -> bool {
        !self.is_name(at) && Primitive::of_keyword(self.text(at)).is_some()
    }

    /// The token after the type that starts at `at`.
    pub(super) fn scan_type(&self, at: usize, place: Place) -> Option<usize> {
        self.scan_nested_type(at, place, 0)
    }

    fn scan_nested_type(&self, mut at: usize, place: Place, depth: usize) -> Option<usize> {
        if depth > limits::NESTING {
            return None;
        }
        at = match self.text(at) {
            "(" => self.scan_tuple_type(at, depth)?,
            "delegate" if self.text(at + 1) == "*" => self.scan_function_pointer(at + 2, depth)?,
            _ if self.is_predefined_type(at) => at + 1,
            _ => self.scan_name(at, depth)?,
        };
        loop {
            if !matches!(self.text(at), "?" | "*" | "[") {
                return Some(at);
            }
            let after_stars = (at + 1..).find(|&it| self.text(it) != "*").unwrap_or(at);
            let may_be_operator =
                place == Place::Operand && self.starts_expression(at + 1) && self.scan_rank(after_stars).is_none();
            at = match self.text(at) {
                "?" if !may_be_operator && self.text(at - 1) != "?" => at + 1,
                "*" if !may_be_operator => at + 1,
                "[" if place != Place::Creation => match self.scan_rank(at) {
                    Some(after) => after,
                    None => return Some(at),
                },
                _ => return Some(at),
            };
        }
    }

    /// `[]` or `[,]`.
    pub(super) fn scan_rank(&self, mut at: usize) -> Option<usize> {
        if self.text(at) != "[" {
            return None;
        }
        at += 1;
        while self.text(at) == "," {
            at += 1;
        }
        (self.text(at) == "]").then_some(at + 1)
    }

    pub(super) fn scan_name(&self, mut at: usize, depth: usize) -> Option<usize> {
        loop {
            if !self.is_name(at) {
                return None;
            }
            at = self.scan_type_arguments(at + 1, depth).unwrap_or(at + 1);
            if !matches!(self.text(at), "." | "::") || !self.is_name(at + 1) {
                return Some(at);
            }
            at += 1;
        }
    }

    pub(super) fn scan_type_arguments(&self, mut at: usize, depth: usize) -> Option<usize> {
        if self.text(at) != "<" {
            return None;
        }
        // They are left out in `typeof(Dictionary<,>)`.
        let is_unbound = matches!(self.text(at + 1), "," | ">");
        loop {
            at = if is_unbound { at + 1 } else { self.scan_nested_type(at + 1, Place::Declaration, depth + 1)? };
            match self.text(at) {
                ">" => return Some(at + 1),
                "," => {}
                _ => return None,
            }
        }
    }

    fn scan_tuple_type(&self, mut at: usize, depth: usize) -> Option<usize> {
        let mut count = 0;
        loop {
            at = self.scan_nested_type(at + 1, Place::Declaration, depth + 1)?;
            at += usize::from(self.is_name(at));
            count += 1;
            match self.text(at) {
                ")" if count > 1 => return Some(at + 1),
                "," => {}
                _ => return None,
            }
        }
    }

    /// From after `delegate*`.
    fn scan_function_pointer(&self, mut at: usize, depth: usize) -> Option<usize> {
        at += usize::from(matches!(self.text(at), "managed" | "unmanaged"));
        if self.text(at) == "[" {
            at = self.after_brackets(at)?;
        }
        while matches!(self.text(at), "<" | ",") {
            at += 1;
            while matches!(self.text(at), "ref" | "readonly" | "in" | "out") {
                at += 1;
            }
            at = self.scan_nested_type(at, Place::Declaration, depth + 1)?;
        }
        (self.text(at) == ">").then_some(at + 1)
    }

    /// The token after any `scoped`, `ref` and `ref readonly` before a type.
    pub(super) fn skip_type_modifiers(&self, mut at: usize) -> usize {
        if self.text(at) == "scoped" {
            let is_followed_by_name = |end| self.is_name(end) || self.text(end) == "this";
            let after_type = self.scan_type(at + 1, Place::Declaration);
            at += usize::from(self.text(at + 1) == "ref" || after_type.is_some_and(is_followed_by_name));
        }
        if self.text(at) == "ref" {
            at += 1 + usize::from(self.text(at + 1) == "readonly");
        }
        at
    }

    pub(super) fn ty(&mut self, place: Place) {
        let start = self.at;
        let Some(end) = self.scan_type(start, place) else {
            if self.now() == "(" && self.after_brackets(start).is_some() {
                return self.unexpected("CS8124", "a tuple needs two or more elements, each with a type");
            }
            return self.missing("CS1031", "a type is missing");
        };
        self.take_type(end);
        match self.now() {
            "." if self.next() != "operator" && self.next() != "this" && place != Place::Operand => {
                self.bump();
                self.name();
            }
            "<" if place != Place::Operand && self.is_name(end - 1) => self.broken_type_arguments(),
            "[" if place == Place::Declaration => {
                self.report_token(end + 1, "CS0270", "the size of an array belongs after new, not in its type");
                self.at = self.after_brackets(end).unwrap_or(end);
            }
            _ => {}
        }
    }

    pub(super) fn type_as(&mut self, role: Role, place: Place) {
        self.ty(place);
        self.role(role);
    }

    /// Takes a scanned type, which ends at `end` or where it cannot go on.
    pub(super) fn take_type(&mut self, end: usize) {
        let start = self.at;
        match self.now() {
            "(" => self.take_tuple_type(),
            "delegate" => {
                self.leave_to_tree_sitter();
                self.at = self.scan_function_pointer(start + 2, 0).unwrap_or(start);
            }
            "nint" | "nuint" if !matches!(self.next(), "." | "::" | "<") => self.leaf(NodeKind::PredefinedType),
            _ if self.is_name(start) => self.take_name(end),
            _ => self.leaf(NodeKind::PredefinedType),
        }
        while self.at < end {
            let kind = match self.now() {
                "?" => NodeKind::NullableType,
                "*" => NodeKind::PointerType,
                "[" if self.take_rank(start) => continue,
                _ => return,
            };
            self.role(Role::Type);
            self.bump();
            self.node(start, kind);
        }
    }

    /// If `[]` or `[,]` comes next, makes an array of the type from `start` up to here.
    pub(super) fn take_rank(&mut self, start: usize) -> bool {
        let rank = self.at;
        let Some(after) = self.scan_rank(rank) else { return false };
        self.role(Role::Type);
        self.at = after;
        self.node(rank, NodeKind::Rank);
        self.node(start, NodeKind::ArrayType);
        true
    }

    /// Takes a scanned `A.B<C>`, but nothing from `end` on.
    pub(super) fn take_name(&mut self, end: usize) {
        let start = self.at;
        self.take_segment();
        while self.at < end && matches!(self.now(), "." | "::") && self.is_name(self.at + 1) {
            let is_alias = self.now() == "::";
            self.role(if is_alias { Role::Alias } else { Role::Subject });
            self.bump();
            self.take_segment();
            self.role(Role::Name);
            self.node(start, if is_alias { NodeKind::AliasQualified } else { NodeKind::Member });
        }
    }

    fn take_segment(&mut self) {
        self.leaf(NodeKind::Identifier);
        if self.scan_type_arguments(self.at, 0).is_some() {
            self.take_type_arguments();
        }
    }

    /// Takes those that were scanned after a name.
    pub(super) fn take_type_arguments(&mut self) {
        let start = self.at;
        while matches!(self.now(), "<" | ",") {
            self.bump();
            if !matches!(self.now(), "," | ">") {
                self.take_type(usize::MAX);
            }
        }
        self.bump();
        self.node(start, NodeKind::TypeArguments);
        self.node(start.saturating_sub(1), NodeKind::GenericName);
    }

    fn take_tuple_type(&mut self) {
        let start = self.at;
        while matches!(self.now(), "(" | ",") {
            self.bump();
            let element = self.at;
            self.take_type(usize::MAX);
            self.role(Role::Type);
            if self.is_name(self.at) {
                self.name_as(Role::Name);
            }
            self.node(element, NodeKind::TupleElement);
        }
        self.bump();
        self.node(start, NodeKind::TupleType);
    }

    fn broken_type_arguments(&mut self) {
        loop {
            self.bump();
            self.nested(|this| this.ty(Place::Declaration));
            if self.now() != "," {
                self.expect(">");
                return;
            }
        }
    }

    /// One that may start with `ref`.
    pub(super) fn declared_type(&mut self) {
        let start = self.at;
        self.at = self.skip_type_modifiers(start);
        let modifiers = start..self.at;
        self.type_as(Role::Type, Place::Declaration);
        for at in modifiers.rev() {
            if self.text(at) != "readonly" {
                self.node(at, NodeKind::RefType);
                self.role(Role::Type);
            }
        }
    }
}
