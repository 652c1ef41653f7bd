//! Statements (C# specification 13).

use super::Parser;
use super::expressions::Form;
use super::types::Place;
use crate::model::tree::{NodeKind, Role};

impl Parser<'_> {
    pub(super) fn block(&mut self) {
        let start = self.at;
        if !self.expect("{") {
            return;
        }
        let outer = (std::mem::take(&mut self.in_query), std::mem::take(&mut self.awaits_colon));
        self.statements(false);
        (self.in_query, self.awaits_colon) = outer;
        self.expect("}");
        self.node(start, NodeKind::Block);
    }

    /// Up to a closing brace, or to what shows that one is missing.
    pub(super) fn statements(&mut self, is_in_switch: bool) {
        while !self.is_at_end() && self.now() != "}" {
            let starts_declaration = self.starts_member_only(self.at)
                || matches!(self.now(), "class" | "struct" | "interface" | "enum" | "namespace");
            if starts_declaration || is_in_switch && self.is_switch_label() {
                return;
            }
            self.recover();
            let start = self.at;
            self.statement();
            if self.at == start {
                self.bump();
            }
        }
    }

    pub(super) fn starts_statement(&self) -> bool {
        self.starts_expression(self.at)
            || matches!(
                self.now(),
                "{" | ";" | "if" | "switch" | "while" | "do" | "for" | "foreach" | "try" | "using" | "lock"
            )
            || matches!(
                self.now(),
                "fixed"
                    | "unsafe"
                    | "return"
                    | "break"
                    | "continue"
                    | "goto"
                    | "const"
                    | "extern"
                    | "readonly"
                    | "volatile"
                    | "else"
            )
    }

    pub(super) fn statement(&mut self) {
        self.blocks += 1;
        self.nested(Self::any_statement);
        self.blocks -= 1;
    }

    fn any_statement(&mut self) {
        let start = self.at;
        let kind = match (self.now(), self.next()) {
            ("{", _) => return self.block(),
            (";", _) => return self.leaf(NodeKind::Empty),
            ("if", _) => return self.if_statement(),
            ("else", _) => {
                self.missing("CS8641", "this else has no if");
                return self.bump();
            }
            ("catch" | "finally", _) => {
                self.expect("try");
                return self.handlers();
            }
            ("case", _) => return self.missing("CS1513", "a } is missing, or this case has no switch"),
            ("switch", _) => self.switch_statement(),
            ("while", _) => {
                self.bump();
                self.parenthesized_expression(Role::Condition);
                self.embedded(Role::Body);
                NodeKind::While
            }
            ("lock", _) => {
                self.bump();
                self.parenthesized_expression(Role::Other);
                self.embedded(Role::Other);
                NodeKind::Lock
            }
            ("do", _) => {
                self.bump();
                self.embedded(Role::Body);
                self.expect("while");
                self.parenthesized_expression(Role::Condition);
                self.expect(";");
                NodeKind::Do
            }
            ("for", _) => self.for_statement(),
            ("foreach", _) | ("await", "foreach") => self.foreach_statement(),
            ("using" | "fixed", _) | ("await", "using") => self.resource_statement(),
            ("try", _) => {
                self.bump();
                self.block();
                self.role(Role::Body);
                if !matches!(self.now(), "catch" | "finally") {
                    self.report_token(self.at - 1, "CS1524", "a catch or a finally is missing");
                }
                self.handlers();
                NodeKind::Try
            }
            ("checked" | "unchecked" | "unsafe", "{") => {
                self.bump();
                self.block();
                NodeKind::ModifiedBlock
            }
            ("break" | "continue" | "return" | "throw" | "goto", _) | ("yield", "return" | "break") => self.jump(),
            (_, ":") if self.is_name(start) => {
                self.name();
                self.bump();
                self.statement();
                NodeKind::Labeled
            }
            _ if self.is_declaration() => self.local_declaration(),
            _ => {
                let form = self.expression();
                if self.expect(";") {
                    self.require_effect(start, form);
                }
                NodeKind::ExpressionStatement
            }
        };
        self.node(start, kind);
    }

    fn require_effect(&mut self, start: usize, form: Form) {
        if !matches!(form, Form::Call | Form::Effect) {
            self.report_token(start, "CS0201", "only an assignment, a call, ++, --, await or new can be a statement");
        }
    }

    fn embedded(&mut self, role: Role) {
        let is_using_declaration = self.now() == "using" && self.next() != "(";
        if self.is_declaration() && !matches!(self.now(), "fixed" | "unsafe" | "checked")
            || is_using_declaration
            || self.is_name(self.at) && self.next() == ":"
        {
            self.unexpected("CS1023", "a declaration or a label needs braces around it here");
        }
        self.statement();
        self.role(role);
    }

    /// Whether a type and a name come next, which no expression has.
    fn is_declaration(&self) -> bool {
        let start = self.skip_attributes(self.at);
        let head = if self.text(start) == "new" { start } else { self.skip_modifiers(start) };
        if head > start {
            // `static () => { }` and `async delegate { }` are expressions.
            return self.lambda_arrow(self.at).is_none() && self.text(head) != "delegate" || self.text(head + 1) == "*";
        }
        let ty = self.skip_type_modifiers(head);
        let Some(mut name) = self.scan_type(ty, Place::Declaration) else { return false };
        if self.is_predefined_type(ty) {
            return self.text(name) != "." && self.lambda_arrow(self.at).is_none();
        }
        if self.text(name) == "[" {
            // `Order[3] orders`, which is an error.
            name = self.after_brackets(name).filter(|&after| !self.token(after).starts_line).unwrap_or(name);
        }
        if !self.is_name(name) || self.text(name) == "with" && self.text(name + 1) == "{" {
            return false;
        }
        let follows = self.text(name + 1);
        match self.text(name - 1) {
            "await" if name == ty + 1 => false,
            "from" if name == ty + 1 => matches!(follows, "=" | ";" | ","),
            "?" | "*" if follows == "(" => {
                matches!(self.after_brackets(name + 1).map(|it| self.text(it)), Some("{" | "=>" | "where"))
            }
            "?" | "*" => matches!(follows, "=" | ";" | "," | "<" | ")"),
            // A line that was left unfinished does not declare the first word of the next.
            _ => !self.token(name).starts_line || matches!(follows, "=" | ";" | "," | "(" | "<"),
        }
    }

    fn local_declaration(&mut self) -> NodeKind {
        let start = self.at;
        self.attributes();
        let first_modifier = self.at;
        self.modifiers();
        let modifiers = first_modifier..self.at;
        let variables = self.at;
        self.declared_type();
        let is_function = self.is_name(self.at) && matches!(self.next(), "(" | "<");
        let allowed: &[&str] = if is_function { &["static", "async", "unsafe", "extern"] } else { &["const"] };
        if let Some(at) = modifiers.clone().find(|&at| !allowed.contains(&self.text(at))) {
            self.report_token(at, "CS0106", "a local cannot be {}");
        }
        if is_function {
            self.name_as(Role::Name);
            self.type_parameters();
            self.parameters("(");
            self.constraints();
            self.function_body();
            return NodeKind::LocalFunction;
        }
        if first_modifier > start {
            self.report_token(start, "CS7014", "a local variable has no attributes");
        }
        self.declarators(variables, false, !modifiers.is_empty());
        self.expect(";");
        NodeKind::LocalDeclaration
    }

    pub(super) fn parenthesized_expression(&mut self, role: Role) {
        self.expect("(");
        self.expression_as(role);
        self.expect(")");
    }

    /// A chain of `else if` can be thousands long, so this does not recurse along it.
    fn if_statement(&mut self) {
        let mut starts = Vec::new();
        loop {
            starts.push(self.at);
            self.bump();
            self.parenthesized_expression(Role::Condition);
            self.embedded(Role::Consequence);
            if !self.eat("else") {
                break;
            }
            if self.now() != "if" {
                self.embedded(Role::Alternative);
                break;
            }
        }
        while let Some(start) = starts.pop() {
            self.node(start, NodeKind::If);
            if !starts.is_empty() {
                self.role(Role::Alternative);
            }
        }
    }

    fn is_switch_label(&self) -> bool {
        self.now() == "case" || self.now() == "default" && self.next() == ":"
    }

    fn switch_statement(&mut self) -> NodeKind {
        self.bump();
        if self.now() != "(" {
            self.unexpected("CS8515", "the subject of a switch needs parentheses");
        }
        self.expression();
        // The parentheses are the statement's own, unless they make a tuple.
        match self.last_kind() {
            NodeKind::Parenthesized => _ = self.notes.pop(),
            NodeKind::Tuple => {}
            _ => self.leave_to_tree_sitter(),
        }
        if let Some(subject) = self.notes.last_mut() {
            subject.role = Role::Value;
        }
        let body = self.at;
        if !self.expect("{") {
            return NodeKind::Switch;
        }
        while self.is_switch_label() {
            self.recover();
            let section = self.at;
            if !self.eat("default") {
                self.bump();
                self.awaits_colon = true;
                self.case_pattern();
                self.awaits_colon = false;
            }
            self.expect(":");
            self.statements(true);
            self.node(section, NodeKind::SwitchSection);
        }
        self.expect("}");
        self.node(body, NodeKind::SwitchBody);
        self.role(Role::Body);
        NodeKind::Switch
    }

    fn effects(&mut self, role: Role) {
        loop {
            let start = self.at;
            let form = self.expression();
            self.role(role);
            self.require_effect(start, form);
            if !self.eat(",") {
                return;
            }
            self.role(role);
        }
    }

    /// Of a `for`, a `using` or a `fixed`.
    fn statement_variables(&mut self) {
        let start = self.at;
        self.declared_type();
        self.declarators(start, false, false);
    }

    fn for_statement(&mut self) -> NodeKind {
        self.bump();
        self.expect("(");
        if self.is_declaration() {
            self.statement_variables();
            self.role(Role::Initializer);
        } else if self.now() != ";" {
            self.effects(Role::Initializer);
        }
        self.expect(";");
        if self.now() != ";" {
            self.expression_as(Role::Condition);
        }
        self.expect(";");
        if self.now() != ")" {
            self.effects(Role::Update);
        }
        self.expect(")");
        self.embedded(Role::Body);
        NodeKind::For
    }

    fn foreach_statement(&mut self) -> NodeKind {
        self.eat("await");
        self.bump();
        self.expect("(");
        let after_type = self.scan_type(self.skip_type_modifiers(self.at), Place::Declaration);
        if after_type.is_some_and(|end| self.is_name(end)) {
            self.declared_type();
            self.name_as(Role::Left);
        } else if self.now() == "(" || self.now() == "var" && self.next() == "(" {
            self.expression_as(Role::Left);
        } else {
            self.expression();
            self.unexpected("CS0230", "a foreach needs both a type and a name");
        }
        if !self.eat("in") {
            self.missing("CS1515", "an in is missing");
        }
        self.expression_as(Role::Right);
        self.expect(")");
        self.embedded(Role::Body);
        NodeKind::ForEach
    }

    /// `using` or `fixed`.
    fn resource_statement(&mut self) -> NodeKind {
        self.eat("await");
        let is_fixed = self.now() == "fixed";
        self.bump();
        if !is_fixed && self.now() != "(" {
            return self.local_declaration();
        }
        self.expect("(");
        if is_fixed || self.is_declaration() {
            self.statement_variables();
        } else {
            self.expression();
        }
        self.expect(")");
        self.embedded(if is_fixed { Role::Other } else { Role::Body });
        if is_fixed { NodeKind::Fixed } else { NodeKind::Using }
    }

    fn handlers(&mut self) {
        while self.now() == "catch" {
            let start = self.at;
            self.bump();
            if self.eat("(") {
                self.type_as(Role::Type, Place::Declaration);
                if self.is_name(self.at) {
                    self.name_as(Role::Name);
                }
                self.expect(")");
                self.node(start + 1, NodeKind::CatchDeclaration);
            }
            let filter = self.at;
            if self.eat("when") {
                self.parenthesized_expression(Role::Other);
                self.node(filter, NodeKind::CatchFilter);
            }
            self.block();
            self.role(Role::Body);
            self.node(start, NodeKind::Catch);
        }
        let start = self.at;
        if self.eat("finally") {
            self.block();
            self.node(start, NodeKind::Finally);
        }
    }

    fn jump(&mut self) -> NodeKind {
        let is_yield = self.eat("yield");
        let keyword = self.now();
        self.bump();
        match keyword {
            "goto" if self.eat("case") => _ = self.expression(),
            "goto" if self.eat("default") => {}
            "goto" => self.name(),
            "return" if is_yield && self.now() == ";" => {
                self.report_token(self.at - 1, "CS1627", "yield return lacks a value")
            }
            "return" | "throw" if self.now() != ";" => _ = self.expression(),
            _ => {}
        }
        self.expect(";");
        match keyword {
            _ if is_yield => NodeKind::Yield,
            "break" => NodeKind::Break,
            "continue" => NodeKind::Continue,
            "return" => NodeKind::Return,
            "throw" => NodeKind::Throw,
            _ => NodeKind::Goto,
        }
    }
}
