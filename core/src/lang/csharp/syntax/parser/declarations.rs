//! Files, namespaces and the headers of types (C# specification 14, 15.2).

use super::Parser;
use super::types::Place;
use crate::decl::Modifiers;
use crate::model::tree::{NodeKind, Role};

/// What a namespace body has had so far. They must come in this order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stage {
    Externs,
    GlobalUsings,
    Usings,
    Attributes,
    Statements,
    Members,
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    File,
    FileScopedNamespace,
    Braces,
}

impl Parser<'_> {
    pub(super) fn compilation_unit(&mut self) {
        self.namespace_body(Within::File);
    }

    fn namespace_body(&mut self, mut within: Within) {
        let mut stage = Stage::Externs;
        while !self.is_at_end() && (within != Within::Braces || self.now() != "}") {
            self.recover();
            let start = self.at;
            match (self.now(), self.next()) {
                ("}", _) => self.unexpected("CS1022", "this } closes nothing"),
                ("extern", "alias") => self.extern_alias(stage),
                ("global", "using") => {
                    if within != Within::File {
                        self.unexpected("CS8914", "a global using cannot stand in a namespace");
                    } else if stage == Stage::Usings {
                        self.unexpected("CS8915", "a global using must come before the other usings");
                    }
                    self.bump();
                    self.using_directive(&mut stage, Stage::GlobalUsings);
                }
                ("using", _) if !self.is_using_statement() => self.using_directive(&mut stage, Stage::Usings),
                ("[", "assembly" | "module") if self.text(start + 2) == ":" => {
                    if within != Within::File || stage > Stage::Attributes {
                        self.report_token(
                            start + 1,
                            "CS1730",
                            "attributes of the {} must come before all but the usings",
                        );
                    }
                    self.attribute_list();
                    stage = Stage::Attributes;
                }
                ("namespace", _) => self.namespace(&mut within, &mut stage),
                _ => self.namespace_member(within, &mut stage),
            }
            if self.at == start {
                self.bump();
            }
        }
    }

    /// A using or the attributes of an assembly, on their own.
    pub(super) fn directive(&mut self) {
        let start = self.at;
        self.eat("global");
        match self.now() {
            "using" => {
                self.using_directive(&mut Stage::Usings, Stage::Usings);
                self.node(start, NodeKind::UsingDirective);
            }
            "[" => self.attribute_list(),
            _ => self.leave_to_tree_sitter(),
        }
    }

    fn extern_alias(&mut self, stage: Stage) {
        if stage > Stage::Externs {
            self.unexpected("CS0439", "an extern alias must come first");
        }
        self.at += 2;
        self.name();
        self.expect(";");
    }

    fn is_using_statement(&self) -> bool {
        let declares = |end: usize| self.is_name(end) && !self.token(end).starts_line;
        self.next() == "(" || self.scan_type(self.at + 1, Place::Declaration).is_some_and(declares)
    }

    fn using_directive(&mut self, stage: &mut Stage, own: Stage) {
        if *stage > Stage::Usings {
            self.unexpected("CS1529", "a using must come before all other declarations");
        } else {
            *stage = own;
        }
        self.bump();
        let is_static = self.eat("static");
        if self.eat("unsafe") && !is_static && self.next() != "=" {
            self.report_token(self.at - 1, "CS9131", "only a using static or an alias can be unsafe");
        }
        if is_static && self.next() == "=" {
            self.unexpected("CS8085", "a using static cannot have an alias");
        }
        self.using_target(is_static);
        self.expect(";");
    }

    pub(super) fn using_target(&mut self, is_type: bool) {
        if self.next() == "=" {
            self.name_as(Role::Name);
            self.bump();
            if self.now() == "ref" {
                self.unexpected("CS9130", "an alias cannot be a reference");
            }
            self.ty(Place::Declaration);
        } else if is_type {
            self.ty(Place::Declaration);
        } else {
            self.qualified_name();
        }
    }

    pub(super) fn qualified_name(&mut self) {
        match self.scan_name(self.at, 0) {
            Some(end) => self.take_name(end),
            None if self.is_predefined_type(self.at) => {
                return self.unexpected("CS1041", "{} is a keyword, and no name");
            }
            None => return self.name(),
        }
        if self.eat(".") {
            self.name();
        }
    }

    fn namespace(&mut self, within: &mut Within, stage: &mut Stage) {
        self.bump();
        let name = self.at;
        self.qualified_name();
        if (name..self.at).any(|at| matches!(self.text(at), "<" | "::")) {
            self.report_token(name, "CS7002", "the name of a namespace is only words and dots");
        }
        if self.eat(";") {
            match *within {
                Within::FileScopedNamespace => {
                    self.report_token(name, "CS8954", "a file has one file-scoped namespace at most")
                }
                Within::Braces => self.report_token(name, "CS8955", "a file cannot have both kinds of namespace"),
                Within::File if *stage >= Stage::Statements => {
                    self.report_token(name, "CS8956", "a file-scoped namespace must come before all other members");
                }
                Within::File => *within = Within::FileScopedNamespace,
            }
            *stage = Stage::Externs;
            return;
        }
        if *within == Within::FileScopedNamespace {
            self.report_token(name, "CS8955", "a file cannot have both kinds of namespace");
        }
        *stage = Stage::Members;
        self.expect("{");
        self.nested(|this| this.namespace_body(Within::Braces));
        self.expect("}");
        self.eat(";");
    }

    fn namespace_member(&mut self, within: Within, stage: &mut Stage) {
        let start = self.at;
        let head = self.skip_modifiers(self.skip_attributes(start));
        if self.starts_type_declaration(head) || self.is_union(head) {
            *stage = Stage::Members;
            return self.member(Some(""));
        }
        if self.text(head) == "namespace" {
            self.unexpected("CS1671", "a namespace has no modifiers and no attributes");
            self.at = head;
            return;
        }
        let is_member =
            self.starts_member_only(start) || self.is_property(head) || matches!(self.text(head), "event" | "~");
        if within == Within::File && !is_member {
            if !self.starts_statement() {
                return self.unexpected("CS1022", "{} starts no declaration and no statement");
            }
            if *stage == Stage::Members {
                self.unexpected("CS8803", "top-level statements must come before all namespaces and types");
            } else {
                *stage = Stage::Statements;
            }
            return self.statement();
        }
        let after_type = self.scan_type(self.skip_type_modifiers(head), Place::Declaration);
        let name = after_type.filter(|&end| self.is_name(end)).unwrap_or(head);
        match within {
            _ if head == start && after_type.is_none() && !is_member => {
                return self.unexpected("CS1022", "{} starts no declaration");
            }
            Within::File if self.text(name + 1) == "(" => {
                self.report_token(start, "CS0106", "a top-level function cannot be {}")
            }
            Within::File => self.report_token(name, "CS9348", "{} is a member, so it must be in a type"),
            _ => self.report_token(name, "CS0116", "{} is a member, so it must be in a type"),
        }
        self.member(Some(""));
    }

    pub(super) fn skip_attributes(&self, mut at: usize) -> usize {
        while self.text(at) == "["
            && let Some(after) = self.after_brackets(at)
        {
            at = after;
        }
        at
    }

    pub(super) fn attributes(&mut self) {
        while self.now() == "[" {
            self.attribute_list();
        }
    }

    fn attribute_list(&mut self) {
        if self.next() == "]" {
            self.report_token(self.at + 1, "CS1001", "a name is missing");
        }
        let start = self.at;
        self.list("]", true, Self::attribute);
        self.node(start, NodeKind::AttributeList);
    }

    fn attribute(&mut self) {
        let target = self.at;
        if self.next() == ":" && self.text(target - 1) == "[" {
            self.at += 2;
            if !matches!(self.text(target), "assembly" | "module") {
                self.node(target, NodeKind::Other);
            }
        }
        let start = self.at;
        self.qualified_name();
        self.role(Role::Name);
        if self.now() == "(" {
            let list = self.at;
            self.list(")", false, Self::attribute_argument);
            self.node(list, NodeKind::ArgumentList);
        }
        self.node(start, NodeKind::Attribute);
    }

    fn attribute_argument(&mut self) {
        let start = self.at;
        if self.is_name(start) && matches!(self.next(), ":" | "=") {
            self.name_as(Role::Name);
            self.bump();
        }
        if matches!(self.now(), "ref" | "out") {
            self.unexpected("CS1041", "an attribute takes no {} argument");
        }
        self.expression();
        self.node(start, NodeKind::Argument);
    }

    fn is_modifier(&self, at: usize) -> bool {
        let word = self.text(at);
        if Modifiers::of_keyword(word).is_none() {
            return false;
        }
        if word == "ref" {
            return matches!(self.text(at + 1), "struct" | "record")
                || self.text(at + 1) == "partial" && self.text(at + 2) == "struct";
        }
        if !self.is_name(at) {
            return true;
        }
        // `async` and its kin may be names of types, too.
        let next = self.text(at + 1);
        let starts_member = |end: usize| self.is_name(end) || matches!(self.text(end), "this" | "operator");
        let is_partial_constructor = word == "partial" && self.is_name(at + 1) && self.text(at + 2) == "(";
        Modifiers::of_keyword(next).is_some()
            && (!self.is_name(at + 1) || self.is_name(at + 2) || self.token(at + 2).class == super::Class::Keyword)
            || matches!(next, "event" | "implicit" | "explicit")
            || self.starts_type_declaration(at + 1)
            || is_partial_constructor
            || self.scan_type(at + 1, Place::Declaration).is_some_and(starts_member)
    }

    pub(super) fn skip_modifiers(&self, mut at: usize) -> usize {
        while self.is_modifier(at) {
            at += 1;
        }
        at
    }

    pub(super) fn modifiers(&mut self) {
        let start = self.at;
        let end = self.skip_modifiers(start);
        let mut seen = Modifiers::empty();
        for at in start..end {
            let modifier = Modifiers::of_keyword(self.text(at)).unwrap_or_default();
            if seen.contains(modifier) {
                self.report_token(at, "CS1004", "{} is written twice");
            } else if modifier == Modifiers::REF && self.text(at + 1) == "record" {
                self.report_token(at, "CS0106", "a record cannot be {}");
            } else if modifier == Modifiers::PARTIAL && at + 1 < end && self.text(at + 1) != "async" {
                self.report_token(at, "CS0267", "partial must be the last modifier");
            }
            seen |= modifier;
        }
        while self.at < end {
            self.leaf(if self.now() == "ref" { NodeKind::Token } else { NodeKind::Modifier });
        }
    }

    pub(super) fn starts_type_declaration(&self, at: usize) -> bool {
        match self.text(at) {
            "class" | "struct" | "interface" | "enum" => true,
            "delegate" => {
                !matches!(self.text(at + 1), "*" | "{" | "(")
                    || self.scan_type(at + 1, Place::Declaration).is_some_and(|end| self.is_name(end))
            }
            "record" => {
                matches!(self.text(at + 1), "class" | "struct")
                    || self.is_name(at + 1) && !matches!(self.text(at + 2), "=" | "," | "=>")
            }
            _ => false,
        }
    }

    /// From its keyword on.
    pub(super) fn type_declaration(&mut self) {
        let keyword = self.now();
        self.bump();
        if keyword == "delegate" {
            self.declared_type();
            self.name_as(Role::Name);
            self.type_parameters();
            self.parameters("(");
            self.constraints();
            if !self.ends_header() {
                self.expect(";");
            }
            return;
        }
        if keyword == "record" && !self.eat("class") {
            self.eat("struct");
        }
        let name = self.now();
        self.name_as(Role::Name);
        if keyword == "enum" && self.now() == "<" {
            self.unexpected("CS7002", "an enum cannot be generic");
        }
        self.type_parameters();
        let has_parameters = self.now() == "(";
        if has_parameters {
            if matches!(keyword, "interface" | "enum") {
                self.unexpected("CS9122", "this kind of type has no parameters");
            }
            self.parameters("(");
            self.role(Role::Other);
        }
        let bases = self.at;
        if self.eat(":") {
            self.base_list(has_parameters);
            self.node(bases, NodeKind::BaseList);
        }
        self.constraints();
        if self.ends_header() || self.eat(";") {
            return;
        }
        if keyword == "enum" {
            self.enum_body();
        } else {
            self.type_body(name);
        }
        self.eat(";");
    }

    fn base_list(&mut self, has_parameters: bool) {
        let start = self.at;
        self.ty(Place::Declaration);
        if self.now() == "(" {
            if !has_parameters {
                self.unexpected("CS9343", "only a type with parameters passes arguments to its base");
            }
            self.role(Role::Type);
            self.arguments();
            self.node(start, NodeKind::BaseCall);
        }
        while self.eat(",") {
            self.ty(Place::Declaration);
        }
        if self.is_name(self.at) && self.now() != "where" {
            self.expect(",");
        }
    }

    fn enum_body(&mut self) {
        self.leave_to_tree_sitter();
        if self.now() != "{" {
            self.expect("{");
            return;
        }
        self.list("}", true, Self::enum_member);
    }

    pub(super) fn enum_member(&mut self) {
        let start = self.at;
        self.attributes();
        self.name_as(Role::Name);
        if self.eat("=") {
            self.expression_as(Role::Value);
        }
        self.node(start, NodeKind::MemberDeclaration);
    }

    pub(super) fn type_body(&mut self, type_name: &str) {
        // A type is no unit: its header and its members are.
        self.leave_to_tree_sitter();
        if !self.expect("{") {
            // The rest of a broken header is no member.
            while !self.is_at_end() && self.now() != "{" && !self.token(self.at).starts_line {
                self.bump();
            }
            self.eat("{");
        }
        while !self.is_at_end() && !matches!(self.now(), "}" | "namespace") {
            self.recover();
            let start = self.at;
            self.nested(|this| this.member(Some(type_name)));
            self.notes.clear();
            if self.at == start {
                self.bump();
            }
        }
        self.expect("}");
    }

    pub(super) fn type_parameters(&mut self) {
        if self.now() != "<" {
            return;
        }
        let start = self.at;
        loop {
            self.bump();
            let parameter = self.at;
            self.attributes();
            if !self.eat("in") {
                self.eat("out");
            }
            if self.is_predefined_type(self.at) {
                self.unexpected("CS0081", "a type parameter is a name, and {} is a type");
                self.bump();
            }
            self.name_as(Role::Name);
            self.node(parameter, NodeKind::TypeParameter);
            if self.now() != "," {
                self.expect(">");
                self.node(start, NodeKind::TypeParameterList);
                return;
            }
        }
    }

    pub(super) fn constraints(&mut self) {
        while self.now() == "where" {
            let start = self.at;
            self.bump();
            self.name();
            self.expect(":");
            self.constraint();
            while self.eat(",") {
                self.constraint();
            }
            self.node(start, NodeKind::ConstraintClause);
        }
    }

    fn constraint(&mut self) {
        let start = self.at;
        match self.now() {
            "new" => {
                _ = self.eat("new") && self.expect("(") && self.expect(")");
                self.node(start, NodeKind::Other);
            }
            "class" => _ = self.eat("class") && self.eat("?"),
            "struct" | "default" => self.bump(),
            "notnull" | "unmanaged" if !matches!(self.next(), "." | "<" | "?") => self.bump(),
            "enum" => self.unexpected("CS9010", "write struct, System.Enum instead of enum"),
            "delegate" => self.unexpected("CS9011", "write System.Delegate instead of delegate"),
            "allows" if self.next() == "ref" => _ = self.eat("allows") && self.eat("ref") && self.expect("struct"),
            _ => self.type_as(Role::Type, Place::Declaration),
        }
        self.node(start, NodeKind::Constraint);
    }
}
