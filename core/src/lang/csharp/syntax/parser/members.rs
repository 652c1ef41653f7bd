//! The members of a type (C# specification 15.3), and their parameters.

use super::Parser;
use super::types::Place;
use crate::model::tree::{NodeKind, Role};

/// Stands for the name of the type, in an extension block.
const EXTENSION: &str = "<extension>";

impl Parser<'_> {
    /// Whether a modifier that no statement has comes first.
    pub(super) fn starts_member_only(&self, at: usize) -> bool {
        matches!(
            self.text(self.skip_attributes(at)),
            "public" | "private" | "protected" | "internal" | "override" | "virtual" | "abstract" | "sealed"
        )
    }

    pub(super) fn is_property(&self, at: usize) -> bool {
        let Some(name) = self.scan_type(at, Place::Declaration) else { return false };
        self.text(name) == "this" && self.text(name + 1) == "["
            || self.is_name(name)
                && matches!(self.text(name + 1), "{" | "=>")
                && self.text(name) != "with"
                && self.text(at) != "async"
    }

    /// `type_name` is `None` for a member that is read on its own.
    pub(super) fn member(&mut self, type_name: Option<&str>) {
        let start = self.at;
        self.attributes();
        let first_modifier = self.at;
        self.modifiers();
        let has = |this: &Self, modifier| (first_modifier..this.at).any(|at| this.text(at) == modifier);
        let (is_fixed, is_constant) = (has(self, "fixed"), has(self, "const"));
        if self.now() == "extension"
            && matches!(self.next(), "(" | "<")
            && self.at > first_modifier
            && type_name != Some("extension")
        {
            self.report_token(first_modifier, "CS0106", "an extension block cannot be {}");
        }
        if self.now() == "void" && matches!(self.next(), "[" | "?") {
            self.report_token(self.at + 1, "CS1519", "{} cannot follow void");
        }
        if type_name == Some(EXTENSION) && self.starts_type_declaration(self.at) {
            self.report_token(self.at + 1, "CS9282", "{} cannot be in an extension block");
        }
        let mut kind = NodeKind::MemberDeclaration;
        match self.now() {
            _ if self.starts_type_declaration(self.at) => {
                self.type_declaration();
                kind = NodeKind::TypeDeclaration;
            }
            "union" if self.is_union(self.at) => self.union(),
            "~" => {
                let modifiers = first_modifier..self.at;
                if let Some(at) = modifiers.into_iter().find(|&at| !matches!(self.text(at), "extern" | "unsafe")) {
                    self.report_token(at, "CS0106", "a finalizer cannot be {}");
                }
                self.finalizer(type_name);
            }
            "event" => self.event(),
            "implicit" | "explicit" => self.conversion(),
            "extension" if matches!(self.next(), "(" | "<") && type_name != Some("extension") => {
                self.extension();
                kind = NodeKind::TypeDeclaration;
            }
            _ if self.is_name(self.at) && self.next() == "(" => self.constructor(type_name),
            _ if self.scan_type(self.skip_type_modifiers(self.at), Place::Declaration).is_none() => {
                if self.now() == "(" {
                    self.ty(Place::Declaration);
                }
                self.unexpected("CS1519", "{} cannot start a member");
            }
            _ => {
                let ty = self.at;
                self.declared_type();
                self.named_member(ty, is_fixed, is_constant);
            }
        }
        self.node(start, kind);
    }

    /// From after its type, which starts at `ty`.
    fn named_member(&mut self, ty: usize, is_fixed: bool, is_constant: bool) {
        if !self.is_name(self.at) && !matches!(self.now(), "this" | "operator") {
            if crate::decl::Modifiers::of_keyword(self.now()).is_some() && !self.token(self.at).starts_line {
                return self.unexpected("CS1585", "{} must come before the type");
            }
            return self.unexpected("CS1519", "{} cannot stand here: the member lacks a name");
        }
        let is_explicit = self.explicit_interface();
        match (self.now(), self.next()) {
            ("operator", _) => self.operator(),
            ("this", _) => {
                self.bump();
                if self.now() == "[" && self.next() == "]" {
                    self.unexpected("CS1551", "an indexer needs a parameter");
                }
                self.parameters("[");
                self.property_body();
            }
            (_, next) if matches!(next, "{" | "=>") || next.is_empty() && self.is_header => {
                self.name_as(Role::Name);
                self.property_body();
            }
            (_, next) if matches!(next, "(" | "<") || is_explicit => {
                self.name_as(Role::Name);
                self.type_parameters();
                self.parameters("(");
                self.constraints();
                self.function_body();
            }
            _ => {
                self.declarators(ty, is_fixed, is_constant);
                self.expect(";");
            }
        }
    }

    /// Takes the `IList<T>.` before a name.
    fn explicit_interface(&mut self) -> bool {
        let start = self.at;
        let mut name = start;
        while self.is_name(name) {
            let end = self.scan_type_arguments(name + 1, 0).unwrap_or(name + 1);
            if !matches!(self.text(end), "." | "::") {
                break;
            }
            name = end + 1;
        }
        if name > start {
            self.take_name(name - 1);
            self.bump();
            self.node(start, NodeKind::ExplicitInterface);
        }
        name > start
    }

    fn has_name_of(&self, type_name: Option<&str>) -> bool {
        let name = self.now();
        name.contains('\\') || type_name.is_none_or(|it| it.trim_start_matches('@') == name.trim_start_matches('@'))
    }

    fn constructor(&mut self, type_name: Option<&str>) {
        if !self.has_name_of(type_name) {
            self.unexpected("CS1520", "the method {} lacks a return type");
        }
        self.name_as(Role::Name);
        self.parameters("(");
        let start = self.at;
        if self.eat(":") {
            if !self.eat("base") && !self.eat("this") {
                self.unexpected("CS1018", "this or base is missing");
                self.bump();
            }
            if self.now() == "(" {
                self.arguments();
            } else {
                self.expect("(");
            }
            self.node(start, NodeKind::ConstructorInitializer);
        }
        self.function_body();
    }

    fn finalizer(&mut self, type_name: Option<&str>) {
        self.bump();
        if self.is_name(self.at) && !self.has_name_of(type_name) {
            self.unexpected("CS0574", "a finalizer must have the name of its class");
        }
        self.name_as(Role::Name);
        let start = self.at;
        self.expect("(");
        self.expect(")");
        self.node(start, NodeKind::ParameterList);
        self.role(Role::Parameters);
        self.function_body();
    }

    /// `union Pet(Cat, Dog)`, of the preview of C# 15.
    pub(super) fn is_union(&self, at: usize) -> bool {
        self.text(at) == "union" && self.is_name(at + 1) && matches!(self.text(at + 2), "(" | "<")
    }

    /// Passes over it.
    fn union(&mut self) {
        self.leave_to_tree_sitter();
        while !self.is_at_end() && !matches!(self.now(), "{" | ";") {
            self.bump();
        }
        self.at = self.after_brackets(self.at).unwrap_or(self.at + 1).min(self.tokens.len() - 1);
    }

    fn extension(&mut self) {
        self.bump();
        self.type_parameters();
        self.expect("(");
        let receiver = self.at;
        self.parameter_type();
        if self.is_name(self.at) {
            self.name_as(Role::Name);
        }
        self.node(receiver, NodeKind::Parameter);
        match self.now() {
            "=" => self.unexpected("CS9284", "the receiver has no default"),
            "," => self.unexpected("CS9285", "an extension block has one receiver"),
            _ => {}
        }
        self.expect(")");
        self.constraints();
        if !self.ends_header() && !self.eat(";") {
            self.type_body(EXTENSION);
            self.eat(";");
        }
    }

    fn conversion(&mut self) {
        self.bump();
        self.explicit_interface();
        self.expect("operator");
        self.eat("checked");
        self.type_as(Role::Type, Place::Declaration);
        self.parameters("(");
        self.function_body();
    }

    fn operator(&mut self) {
        self.bump();
        if self.now() == "unchecked" {
            self.unexpected("CS9027", "an operator is unchecked without that word");
        }
        self.eat("checked");
        let (symbol, length) = self.operator_at(self.at);
        let is_overloadable =
            matches!(symbol, "!" | "~" | "++" | "--" | "true" | "false" | "==" | "!=" | "<=" | ">=" | "<" | ">")
                || matches!(
                    symbol.trim_end_matches('='),
                    "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<<" | ">>" | ">>>"
                );
        if !is_overloadable {
            self.unexpected("CS1037", "{} is no operator that can be declared");
        }
        if symbol != "(" {
            self.operator_token(length);
            self.role(Role::Operator);
        }
        self.parameters("(");
        self.function_body();
    }

    fn event(&mut self) {
        self.bump();
        let ty = self.at;
        self.type_as(Role::Type, Place::Declaration);
        let is_explicit = self.explicit_interface();
        if self.next() == "{" || self.next().is_empty() && self.is_header {
            self.name_as(Role::Name);
            return self.accessors(true);
        }
        if is_explicit && self.next() != ";" {
            self.unexpected("CS0071", "an explicit implementation of an event needs accessors");
        }
        if is_explicit {
            self.leave_to_tree_sitter();
        }
        self.declarators(ty, false, false);
        self.expect(";");
    }

    fn property_body(&mut self) {
        let construct = self.construct;
        if self.now() == "=>" {
            return self.arrow(Role::Value);
        }
        self.accessors(false);
        match self.now() {
            "=" => {
                self.bump();
                self.variable_initializer();
                self.role(Role::Value);
                self.expect(";");
            }
            "=>" => {
                self.report_token(construct, "CS8057", "this has both accessors and an expression body");
                self.function_body();
            }
            ";" => self.unexpected("CS1597", "no ; follows the accessors"),
            _ => {}
        }
    }

    fn accessors(&mut self, is_of_event: bool) {
        let start = self.at;
        let end = self.after_brackets(start);
        if self.ends_header() || !self.expect("{") {
            return;
        }
        while !self.is_at_end() && self.now() != "}" {
            let accessor = self.at;
            self.attributes();
            self.modifiers();
            match self.now() {
                "add" | "remove" if is_of_event => {}
                "get" | "set" | "init" if !is_of_event => {}
                _ if is_of_event => self.unexpected("CS1055", "add or remove is expected here"),
                _ => self.unexpected("CS1014", "get, set or init is expected here"),
            }
            if !self.is_name(self.at) {
                self.at = end.map_or(self.at, |end| self.at.max(end - 1));
                break;
            }
            self.bump();
            self.role(Role::Name);
            if !matches!(self.now(), "{" | ";" | "=>") {
                self.missing("CS8180", "a ; or a body is missing");
            }
            self.function_body();
            self.node(accessor, NodeKind::Accessor);
        }
        self.expect("}");
        self.node(start, NodeKind::AccessorList);
    }

    pub(super) fn function_body(&mut self) {
        let start = self.construct;
        if self.now() == "{" {
            self.block();
            self.role(Role::Body);
            // After a local function, it is an empty statement.
            if self.now() == ";" && self.blocks == 0 {
                self.unexpected("CS1597", "no ; follows a body in braces");
            }
            if self.now() != "=>" {
                return;
            }
            self.report_token(start, "CS8057", "this has both a block and an expression body");
        }
        if self.now() == "=>" {
            self.arrow(Role::Body);
        } else if !self.ends_header() {
            self.expect(";");
        }
    }

    fn arrow(&mut self, role: Role) {
        let start = self.at;
        self.bump();
        self.expression();
        self.node(start, NodeKind::Arrow);
        self.role(role);
        self.expect(";");
    }

    pub(super) fn parameters(&mut self, opener: &str) {
        if self.now() != opener {
            self.expect(opener);
            return;
        }
        let start = self.at;
        self.list(if opener == "(" { ")" } else { "]" }, false, |this| {
            let start = this.at;
            if this.eat("__arglist") {
                this.leave_to_tree_sitter();
                if this.now() == "," {
                    this.report_token(this.at - 1, "CS0257", "__arglist must be the last parameter");
                }
                return;
            }
            let starts_parameter = this.scan_type(this.at, Place::Declaration).is_some()
                || matches!(this.now(), "[" | "(" | "ref" | "out" | "in" | "params" | "this" | "readonly");
            if !starts_parameter && this.text(this.at - 1) == "(" {
                this.expect(")");
            }
            this.parameter_type();
            this.name_as(Role::Name);
            if this.now() == "[" {
                this.unexpected("CS1552", "the brackets of an array go after its type");
            }
            if this.eat("=") {
                if let Some(at) = (start..this.at).find(|&at| this.text(at) == "params") {
                    this.report_token(at, "CS1751", "a params parameter has no default");
                }
                this.expression();
            }
            this.node(start, NodeKind::Parameter);
        });
        self.node(start, NodeKind::ParameterList);
        self.role(Role::Parameters);
    }

    fn parameter_type(&mut self) {
        self.attributes();
        self.parameter_modifiers();
        self.type_as(Role::Type, Place::Declaration);
    }

    pub(super) fn parameter_modifiers(&mut self) {
        let mut passing = None;
        let mut seen = Vec::new();
        loop {
            let word = self.now();
            let is_scoped = word == "scoped"
                && (self.skip_type_modifiers(self.at) > self.at
                    || matches!(self.next(), "in" | "out" | "this" | "params"));
            if !is_scoped && !matches!(word, "ref" | "out" | "in" | "params" | "this" | "readonly") {
                return;
            }
            let is_passing = matches!(word, "ref" | "out" | "in" | "params");
            if seen.contains(&word) {
                self.unexpected("CS1107", "{} is written twice");
            } else if word == "readonly" && seen.last() != Some(&"ref") {
                self.unexpected("CS9190", "readonly must follow ref");
            } else if is_scoped && passing.is_some_and(|it| it != "params") {
                self.unexpected("CS9349", "scoped must come before ref, in and out");
            } else if is_passing && passing == Some("params") {
                self.unexpected("CS1611", "a params parameter cannot be {}");
            } else if is_passing && passing.is_some()
                || word == "out" && seen.contains(&"this")
                || word == "this" && passing == Some("out")
            {
                self.unexpected("CS8328", "{} does not go with the modifier before it");
            } else if word == "params" && seen.contains(&"this") {
                self.unexpected("CS1104", "the receiver of an extension cannot be params");
            }
            if is_passing {
                passing = Some(word);
            }
            seen.push(word);
            self.leaf(if word == "params" { NodeKind::Token } else { NodeKind::Modifier });
        }
    }

    /// `a = 1, b`, of a field or a local, whose type starts at `ty`.
    pub(super) fn declarators(&mut self, ty: usize, is_fixed: bool, is_constant: bool) {
        let mut last_name;
        loop {
            let name = self.at;
            last_name = name;
            self.name_as(Role::Name);
            match self.now() {
                "[" if is_fixed && self.next() == "]" => self.report_token(self.at + 1, "CS0443", "a value is missing"),
                "[" if is_fixed => self.arguments(),
                "[" => {
                    self.unexpected("CS0650", "the brackets of an array go after its type");
                    self.at = self.after_brackets(self.at).unwrap_or(self.at);
                }
                "(" => {
                    self.unexpected("CS1528", "a declaration takes no arguments");
                    self.arguments();
                }
                _ if is_fixed => self.report_token(name, "CS1641", "the fixed buffer {} lacks a size"),
                _ => {}
            }
            if self.eat("=") {
                self.variable_initializer();
            } else if is_constant {
                self.report_token(name, "CS0145", "the constant {} lacks a value");
            }
            self.node(name, NodeKind::Declarator);
            if !self.eat(",") {
                break;
            }
        }
        self.node(ty, NodeKind::Variables);
        let is_stray = !matches!(self.now(), ";" | ")" | "}" | "" | "in" | "{") && !self.token(self.at).starts_line;
        let follows_name = self.at == last_name + 1
            && self.blocks > 0
            && self.token(self.at).class == super::Class::Mark
            && self.now() != "?"
            && !self.starts_expression(self.at);
        if is_stray && !follows_name && !self.is_predefined_type(self.at) {
            self.expect(",");
        }
    }

    pub(super) fn variable_initializer(&mut self) {
        if self.now() == "{" {
            let start = self.at;
            self.nested(|this| this.list("}", true, Self::variable_initializer));
            self.node(start, NodeKind::Initializer);
        } else {
            self.expression();
        }
    }
}
