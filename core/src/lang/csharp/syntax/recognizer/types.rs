//! Types (C# specification 8). Much of the grammar is settled by whether one stands at some place, so a type is first
//! scanned, which takes no token and reports nothing.

use super::Recognizer;
use crate::base::limits;
use crate::decl::Primitive;

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Declaration,
    /// After `is` or `as`, or in a pattern, where a `?` or a `*` may be an operator.
    Operand,
    /// After `new`, where brackets are not the type's.
    Creation,
}

impl Recognizer<'_> {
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
        let is_followed_by_name = |end| self.is_name(end) || self.text(end) == "this";
        let after_scoped = self.scan_type(at + 1, Place::Declaration);
        if self.text(at) == "scoped" && (self.text(at + 1) == "ref" || after_scoped.is_some_and(is_followed_by_name)) {
            at += 1;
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
        self.at = end;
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
        self.at = self.skip_type_modifiers(self.at);
        self.ty(Place::Declaration);
    }
}
