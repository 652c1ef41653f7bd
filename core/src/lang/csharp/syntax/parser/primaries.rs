//! Primary expressions (C# specification 12.8).

use super::super::literal;
use super::expressions::Form;
use super::types::Place;
use super::{Class, Hole, Parser};
use crate::base::Span;
use crate::model::tree::{NodeKind, Role};

impl Parser<'_> {
    pub(super) fn postfix(&mut self) -> Form {
        let mut start = self.at;
        let mut form = self.primary();
        // Where each operand of a `?.` starts. All that follows the `?` is one node, which starts anew.
        let mut conditions = Vec::new();
        loop {
            let kind = match (self.now(), self.next()) {
                ("(", _) => {
                    self.role(Role::Callee);
                    self.arguments();
                    self.role(Role::Arguments);
                    form = Form::Call;
                    NodeKind::Call
                }
                ("[", _) => {
                    self.role(Role::Subject);
                    self.require_index();
                    self.arguments();
                    self.role(Role::Arguments);
                    form = Form::Access;
                    NodeKind::Element
                }
                (mark @ ("." | "->" | "::"), _) => {
                    self.role(if mark == "::" { Role::Alias } else { Role::Subject });
                    self.member_binding();
                    form = Form::Access;
                    if mark == "::" { NodeKind::AliasQualified } else { NodeKind::Member }
                }
                ("++" | "--", _) => {
                    self.end_conditions(&mut conditions, &mut start);
                    self.bump();
                    form = Form::Effect;
                    NodeKind::Postfix
                }
                ("!", next) => {
                    if !matches!(next, "." | "(" | "[" | "->")
                        && (next != "?" || !matches!(self.text(self.at + 2), "." | "["))
                    {
                        self.end_conditions(&mut conditions, &mut start);
                    }
                    self.suppression();
                    NodeKind::Postfix
                }
                ("?", next) if next == "." || next == "[" && self.is_conditional_element() => {
                    conditions.push(start);
                    self.role(Role::Condition);
                    self.bump();
                    start = self.at;
                    form = Form::Access;
                    if next == "[" {
                        self.require_index();
                        self.element_binding();
                        continue;
                    }
                    self.member_binding();
                    NodeKind::MemberBinding
                }
                _ => break,
            };
            self.node(start, kind);
        }
        self.end_conditions(&mut conditions, &mut start);
        form
    }

    fn end_conditions(&mut self, conditions: &mut Vec<usize>, start: &mut usize) {
        while let Some(condition) = conditions.pop() {
            self.node(condition, NodeKind::IfNotNull);
            *start = condition;
        }
    }

    fn member_binding(&mut self) {
        self.bump();
        self.simple_name();
        self.role(Role::Name);
    }

    fn require_index(&mut self) {
        if self.next() == "]" {
            self.report_token(self.at + 1, "CS0443", "a value is missing");
        }
    }

    /// The `[i]` of `a?[i]`, or of an initializer.
    pub(super) fn element_binding(&mut self) {
        let start = self.at;
        self.list("]", false, Self::argument);
        self.node(start, NodeKind::Element);
    }

    fn suppression(&mut self) {
        self.bump();
        if self.now() == "!" {
            self.unexpected("CS8715", "! is written twice");
        } else if self.now() == "=" && self.token(self.at).start > self.token(self.at - 1).end() {
            self.report_token(self.at - 1, "CS8598", "what is assigned takes no !");
        }
    }

    /// Tells `a?[i]` from `a ? [i] : b`.
    fn is_conditional_element(&mut self) -> bool {
        let start = self.at;
        let is_tight = self.token(start.saturating_sub(1)).end() == self.token(start).start
            && self.token(start).end() == self.token(start + 1).start;
        if is_tight && self.awaits_colon {
            return true;
        }
        let is_followed_by_colon = self.after_brackets(start + 1).is_some_and(|after| self.text(after) == ":");
        if is_tight || is_followed_by_colon {
            return !is_followed_by_colon;
        }
        let notes = self.notes.len();
        let is_conditional = self.attempt(|this| {
            this.bump();
            this.expression();
            this.now() == ":"
        });
        if !self.has_given_up {
            self.at = start;
            self.notes.truncate(notes);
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
            self.take_type_arguments();
        }
    }

    fn primary(&mut self) -> Form {
        let start = self.at;
        match self.token(start).class {
            Class::Name => return self.word(),
            Class::Literal => {
                self.literal();
                return Form::Value;
            }
            _ => {}
        }
        match self.now() {
            "(" => return self.parenthesized_or_tuple(),
            "[" => {
                self.list("]", true, Self::collection_element);
                self.node(start, NodeKind::Collection);
            }
            "new" => return self.creation(),
            "stackalloc" => {
                self.bump();
                self.array_creation();
                self.node(start, NodeKind::StackAlloc);
            }
            keyword @ ("this" | "base") => {
                self.leaf(if keyword == "this" { NodeKind::This } else { NodeKind::Base });
                return Form::Access;
            }
            "true" | "false" | "null" => self.leaf(NodeKind::Literal),
            "default" if self.next() != "(" => self.leaf(NodeKind::Default),
            "default" => self.operator_on_type(NodeKind::Default),
            "typeof" => self.operator_on_type(NodeKind::TypeOf),
            "sizeof" => self.operator_on_type(NodeKind::SizeOf),
            "checked" | "unchecked" => {
                self.bump();
                self.parenthesized_expression(Role::Other);
                self.node(start, NodeKind::Checked);
                return Form::Access;
            }
            "__arglist" | "__makeref" | "__reftype" | "__refvalue" => return self.undocumented(),
            "delegate" => self.anonymous_method(),
            "static" if self.starts_anonymous_method() => self.anonymous_method(),
            _ if self.is_predefined_type(start) => {
                if self.next() != "." {
                    self.unexpected("CS1525", "{} is a type, and an expression is expected");
                }
                self.leaf(NodeKind::PredefinedType);
            }
            "" => self.missing("CS1733", "an expression is missing"),
            _ => self.missing("CS1525", "an expression is missing"),
        }
        Form::Value
    }

    /// A name, or what a contextual keyword starts.
    fn word(&mut self) -> Form {
        match self.now() {
            "async" if self.starts_anonymous_method() => self.anonymous_method(),
            "from" if self.starts_query() => self.query(),
            "nint" | "nuint" if self.next() == "." => self.leaf(NodeKind::PredefinedType),
            "var" if self.is_var_deconstruction(&["=", "in"]) => {
                self.var_deconstruction(NodeKind::Declaration);
                return Form::Access;
            }
            _ if self.is_query_keyword(self.at) => self.missing("CS1525", "an expression is missing"),
            _ => {
                self.simple_name();
                return Form::Access;
            }
        }
        Form::Value
    }

    /// From a modifier.
    fn starts_anonymous_method(&self) -> bool {
        self.next() == "delegate" || self.text(self.at + 2) == "delegate" && matches!(self.next(), "static" | "async")
    }

    fn collection_element(&mut self) {
        let start = self.at;
        // `[with(comparer), a, b]`, of the preview of C# 15.
        if self.now() == "with"
            && self.next() == "("
            && self.after_brackets(start + 1).is_some_and(|end| matches!(self.text(end), "," | "]"))
        {
            self.bump();
            self.arguments();
            self.role(Role::Arguments);
            return self.node(start, NodeKind::Other);
        }
        let is_spread = self.eat("..");
        self.expression();
        if is_spread {
            self.node(start, NodeKind::Spread);
        }
    }

    fn operator_on_type(&mut self, kind: NodeKind) {
        let start = self.at;
        self.bump();
        self.expect("(");
        self.type_as(Role::Type, Place::Declaration);
        self.expect(")");
        self.node(start, kind);
    }

    /// `__arglist`, and the operators on typed references.
    fn undocumented(&mut self) -> Form {
        self.leave_to_tree_sitter();
        let keyword = self.now();
        self.bump();
        if keyword == "__arglist" {
            return Form::Value;
        }
        self.expect("(");
        self.expression();
        if keyword == "__refvalue" {
            self.expect(",");
            self.ty(Place::Declaration);
        }
        self.expect(")");
        Form::Access
    }

    fn literal(&mut self) {
        let token = self.token(self.at);
        let span = Span::new(token.start, token.end());
        let is_interpolated = !token.is_faulty && (token.text.starts_with('$') || token.text.starts_with("@$"));
        if !is_interpolated {
            let is_string = token.text.starts_with(['"', '@']);
            return self.leaf(if is_string { NodeKind::String } else { NodeKind::Literal });
        }
        let index = self.at;
        self.leaf(NodeKind::Interpolated);
        let mut holes = Vec::new();
        for hole in literal::holes(self.code.text, span) {
            // A string within a hole is a few frames deeper than an operand is.
            let mut inner = Parser::new(self.code, hole, self.depth + 2);
            inner.expression();
            inner.node(0, NodeKind::Argument);
            if inner.eat(",") {
                let alignment = inner.at;
                inner.expression();
                inner.node(alignment, NodeKind::Argument);
            }
            self.lacks_nodes |= inner.lacks_nodes;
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
            let Some(first) = inner.errors.first() else {
                holes.push(Hole { start: hole.start, parser: inner });
                continue;
            };
            if first.id == "CS1003" && self.code.text[hole.end as usize..].starts_with(':') {
                self.report(hole.start, "CS8361", "a conditional in the hole of a string needs parentheses");
            } else {
                self.report(first.at, first.id, &first.message);
            }
        }
        self.holes.insert(index, holes);
    }

    fn parenthesized_or_tuple(&mut self) -> Form {
        let start = self.at;
        let awaits_colon = std::mem::take(&mut self.awaits_colon);
        self.bump();
        let is_named = self.argument_name();
        self.declaration_or_expression();
        let is_tuple = self.now() == ",";
        if is_tuple {
            self.node(start + 1, NodeKind::Argument);
        } else if is_named || self.last_kind() == NodeKind::Declaration {
            self.leave_to_tree_sitter();
        }
        while self.eat(",") {
            let element = self.at;
            self.argument_name();
            self.declaration_or_expression();
            self.node(element, NodeKind::Argument);
        }
        self.awaits_colon = awaits_colon;
        self.expect(")");
        self.node(start, if is_tuple { NodeKind::Tuple } else { NodeKind::Parenthesized });
        Form::Access
    }

    /// Takes any `name:`.
    fn argument_name(&mut self) -> bool {
        let is_there = self.is_name(self.at) && self.next() == ":";
        if is_there {
            self.name_as(Role::Name);
            self.bump();
        }
        is_there
    }

    /// `int x` may stand in a tuple, and after `out`.
    fn declaration_or_expression(&mut self) {
        let start = self.at;
        if self.now() == "var" && self.is_var_deconstruction(&[",", ")"]) {
            self.var_deconstruction(NodeKind::Declaration);
        } else if self.is_declaration_expression() {
            self.declared_type();
            self.name_as(Role::Name);
            self.node(start, NodeKind::Declaration);
        } else {
            self.expression();
        }
    }

    fn is_declaration_expression(&self) -> bool {
        let Some(name) = self.scan_type(self.skip_type_modifiers(self.at), Place::Declaration) else { return false };
        if !self.is_name(name) || !matches!(self.text(name + 1), "," | ")" | "]") {
            return false;
        }
        let before = self.text(self.at - 1);
        // `(a * b, c)`, `(await task, c)` and `(a < b, c > d)` are expressions.
        match self.text(name - 1) {
            _ if before == "out" => true,
            "*" => self.is_predefined_type(name - 2),
            "await" => name > self.at + 1,
            ">" => before != "(" || self.text(name + 1) == ",",
            _ => true,
        }
    }

    /// In parentheses or brackets.
    pub(super) fn arguments(&mut self) {
        let start = self.at;
        let closer = if self.now() == "(" { ")" } else { "]" };
        self.list(closer, false, Self::argument);
        self.node(start, NodeKind::ArgumentList);
    }

    fn argument(&mut self) {
        let start = self.at;
        self.argument_parts();
        self.node(start, NodeKind::Argument);
    }

    pub(super) fn argument_parts(&mut self) {
        self.argument_name();
        let before = self.text(self.at - 1);
        match self.now() {
            "," => self.missing(if before == "[" { "CS0443" } else { "CS0839" }, "an argument is missing"),
            "]" => self.missing("CS0443", "a value is missing"),
            "}" | ";" | "" if before == "(" => _ = self.expect(")"),
            "out" => {
                self.bump();
                self.declaration_or_expression();
            }
            word => {
                // In `F(ref int () => ref x)`, the `ref` is the lambda's.
                if word == "in" || word == "ref" && self.lambda_arrow(self.at).is_none() {
                    self.bump();
                }
                self.expression();
            }
        }
    }
}
