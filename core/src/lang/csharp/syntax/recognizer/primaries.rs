//! Primary expressions (C# specification 12.8).

use super::super::literal;
use super::expressions::Form;
use super::types::Place;
use super::{Class, Recognizer};
use crate::base::Span;

impl Recognizer<'_> {
    pub(super) fn postfix(&mut self) -> Form {
        let mut form = self.primary();
        loop {
            form = match (self.now(), self.next()) {
                ("(", _) => {
                    self.arguments();
                    Form::Call
                }
                ("[", next) => {
                    if next == "]" {
                        self.report_token(self.at + 1, "CS0443", "a value is missing");
                    }
                    self.arguments();
                    Form::Access
                }
                ("." | "->" | "::", _) => {
                    self.bump();
                    self.simple_name();
                    Form::Access
                }
                ("++" | "--", _) => {
                    self.bump();
                    Form::Effect
                }
                ("!", next @ ("!" | "=")) => {
                    self.bump();
                    if next == "!" {
                        self.unexpected("CS8715", "! is written twice");
                    } else if self.token(self.at).start > self.token(self.at - 1).end() {
                        self.report_token(self.at - 1, "CS8598", "what is assigned takes no !");
                    }
                    form
                }
                ("!", _) | ("?", ".") => {
                    self.bump();
                    form
                }
                ("?", "[") if self.is_conditional_element() => {
                    self.bump();
                    form
                }
                _ => return form,
            };
        }
    }

    /// Tells `a?[i]` from `a ? [i] : b`.
    fn is_conditional_element(&mut self) -> bool {
        let start = self.at;
        let is_tight = self.token(start - 1).end() == self.token(start).start
            && self.token(start).end() == self.token(start + 1).start;
        if is_tight && self.awaits_colon {
            return true;
        }
        let is_followed_by_colon = self.after_brackets(start + 1).is_some_and(|after| self.text(after) == ":");
        if is_tight || is_followed_by_colon {
            return !is_followed_by_colon;
        }
        let is_conditional = self.attempt(|this| {
            this.bump();
            this.expression();
            this.now() == ":"
        });
        if !self.has_given_up {
            self.at = start;
        }
        !is_conditional
    }

    /// 6.2.5: what follows tells `F(G<A, B>(7))` from two comparisons.
    fn simple_name(&mut self) {
        self.name();
        if let Some(after) = self.scan_type_arguments(self.at, 0)
            && (matches!(self.text(after), "(" | "[" | "&" | "^" | "!")
                || !self.starts_expression(after) && self.text(after) != "=" && self.text(after) != ">"
                || self.token(after - 1).end() < self.token(after).start && self.text(after) == "=")
        {
            self.at = after;
        }
    }

    fn primary(&mut self) -> Form {
        match self.now() {
            "(" => return self.parenthesized_or_tuple(),
            "[" => self.list("]", true, |this| {
                this.eat("..");
                this.expression();
            }),
            "new" => return self.creation(),
            "stackalloc" => {
                self.bump();
                self.array_creation();
            }
            "this" | "base" => {
                self.bump();
                return Form::Access;
            }
            "true" | "false" | "null" | "__arglist" => self.bump(),
            "default" if self.next() != "(" => self.bump(),
            "default" | "typeof" | "sizeof" => {
                self.bump();
                self.expect("(");
                self.ty(Place::Declaration);
                self.expect(")");
            }
            "checked" | "unchecked" | "__makeref" | "__reftype" => {
                self.bump();
                self.parenthesized_expression();
                return Form::Access;
            }
            "__refvalue" => {
                self.bump();
                self.expect("(");
                self.expression();
                self.expect(",");
                self.ty(Place::Declaration);
                self.expect(")");
                return Form::Access;
            }
            "delegate" => self.anonymous_method(),
            "static" | "async"
                if self.next() == "delegate"
                    || self.text(self.at + 2) == "delegate" && matches!(self.next(), "static" | "async") =>
            {
                self.anonymous_method();
            }
            _ if self.starts_query() => self.query(),
            _ if self.is_name(self.at) && !self.is_query_keyword(self.at) => {
                self.simple_name();
                return Form::Access;
            }
            _ if self.token(self.at).class == Class::Literal => self.literal(),
            _ if self.is_predefined_type(self.at) => {
                if self.next() != "." {
                    self.unexpected("CS1525", "{} is a type, and an expression is expected");
                }
                self.bump();
            }
            "" => self.missing("CS1733", "an expression is missing"),
            _ => self.missing("CS1525", "an expression is missing"),
        }
        Form::Value
    }

    fn literal(&mut self) {
        let token = self.token(self.at);
        let span = Span::new(token.start, token.end());
        let is_interpolated = !token.is_faulty && (token.text.starts_with('$') || token.text.starts_with("@$"));
        self.bump();
        if !is_interpolated {
            return;
        }
        for hole in literal::holes(self.code.text, span) {
            // A string within a hole is a few frames deeper than an operand is.
            let mut inner = Recognizer::new(self.code, hole, self.depth + 2);
            inner.expression();
            if inner.eat(",") {
                inner.expression();
            }
            if !inner.is_at_end() {
                inner.unexpected("CS1073", "{} cannot stand here, in the hole of a string");
            }
            if inner.has_given_up {
                return self.give_up();
            }
            let rest = Span::new(hole.end, span.end).of(self.code.text);
            match rest.strip_prefix(':').and_then(|it| it.split('}').next()).filter(|_| inner.errors.is_empty()) {
                Some("") => self.report(hole.end, "CS8089", "a format is missing after the colon"),
                Some(format) if format.ends_with(char::is_whitespace) => {
                    self.report(hole.end, "CS8088", "a format cannot end in a space")
                }
                _ => {}
            }
            let Some(first) = inner.errors.first() else { continue };
            if first.id == "CS1003" && self.code.text[hole.end as usize..].starts_with(':') {
                self.report(hole.start, "CS8361", "a conditional in the hole of a string needs parentheses");
            } else {
                self.report(first.at, first.id, &first.message);
            }
        }
    }

    fn anonymous_method(&mut self) {
        while !self.eat("delegate") && !self.is_at_end() {
            self.bump();
        }
        if self.now() == "(" {
            self.parameters("(");
        }
        self.block();
    }

    fn parenthesized_or_tuple(&mut self) -> Form {
        let awaits_colon = std::mem::take(&mut self.awaits_colon);
        self.bump();
        self.tuple_element();
        while self.eat(",") {
            self.tuple_element();
        }
        self.awaits_colon = awaits_colon;
        self.expect(")");
        Form::Access
    }

    fn tuple_element(&mut self) {
        if self.is_name(self.at) && self.next() == ":" {
            self.at += 2;
        }
        self.declaration_or_expression();
    }

    /// `int x` may stand in a tuple, and after `out`.
    fn declaration_or_expression(&mut self) {
        let after_type = self.scan_type(self.skip_type_modifiers(self.at), Place::Declaration);
        match after_type {
            Some(name) if self.is_name(name) && matches!(self.text(name + 1), "," | ")" | "]") => self.at = name + 1,
            _ => _ = self.expression(),
        }
    }

    /// In parentheses or brackets.
    pub(super) fn arguments(&mut self) {
        let closer = if self.now() == "(" { ")" } else { "]" };
        self.list(closer, false, |this| {
            if this.is_name(this.at) && this.next() == ":" {
                this.at += 2;
            }
            if this.now() == "," {
                this.missing(if this.text(this.at - 1) == "[" { "CS0443" } else { "CS0839" }, "an argument is missing");
            } else if this.now() == "]" {
                this.missing("CS0443", "a value is missing");
            } else if this.text(this.at - 1) == "(" && (matches!(this.now(), "}" | ";") || this.is_at_end()) {
                this.expect(")");
            } else if this.eat("out") {
                this.declaration_or_expression();
            } else {
                this.eat("in");
                this.expression();
            }
        });
    }

    fn creation(&mut self) -> Form {
        self.bump();
        match self.now() {
            "{" => {
                self.list("}", true, |this| _ = this.expression());
                return Form::Value;
            }
            "(" if !self.scan_type(self.at, Place::Creation).is_some_and(|end| matches!(self.text(end), "[" | "(")) => {
            }
            _ if self.now() == "["
                || self.scan_type(self.at, Place::Creation).is_some_and(|end| self.text(end) == "[") =>
            {
                self.array_creation();
                return Form::Value;
            }
            _ if self.scan_type(self.at, Place::Creation).is_none() => {}
            _ => self.ty(Place::Creation),
        }
        if !matches!(self.now(), "(" | "{") {
            self.missing("CS1526", "new needs (), [] or {} after its type");
        }
        if self.now() == "(" {
            self.arguments();
        }
        if self.now() == "{" {
            self.initializer();
        }
        Form::Effect
    }

    /// From after `new` or `stackalloc`.
    fn array_creation(&mut self) {
        let has_type = self.now() != "[";
        if has_type {
            self.ty(Place::Creation);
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
            self.arguments();
        }
        while let Some(after) = self.scan_rank(self.at + usize::from(self.now() == "?")) {
            self.at = after;
        }
        if self.now() == "[" {
            self.report_token(self.at + 1, "CS0178", "only the first brackets of a new array have sizes");
        } else if self.now() == "{" {
            self.variable_initializer();
        } else if !has_sizes {
            self.report_token(first_rank, "CS1586", "a new array needs a size or an initializer");
        }
    }

    /// Of an object, a collection or a `with`.
    pub(super) fn initializer(&mut self) {
        self.nested(|this| this.list("}", true, Self::initializer_element));
    }

    fn initializer_element(&mut self) {
        if self.is_name(self.at) && self.next() == "=" {
            self.at += 2;
        } else if self.now() == "[" && self.after_brackets(self.at).is_some_and(|after| self.text(after) == "=") {
            self.arguments();
            self.bump();
        }
        if self.now() == "{" {
            self.initializer();
        } else {
            self.expression();
        }
    }
}
