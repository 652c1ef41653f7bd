//! The grammar of declarations, without their bodies.

use super::keywords::{operator_name, type_of_character};
use super::lexer::{ATTRIBUTES_END, ATTRIBUTES_START, Kind};
use super::parser::{Parser, array_of};
use super::tree::{Attribute, Expr, Header, Identifier, Variable};
use crate::base::Name;
use crate::decl::{Constraint, TypeParameter, TypeRef, Using, Variance};

const MODIFIERS: &str = "Public Private Protected Friend Shared Dim Const ReadOnly WriteOnly Overrides Overridable \
    Overloads MustOverride NotOverridable MustInherit NotInheritable Shadows Partial Default WithEvents Widening Narrowing \
    Declare Delegate";

impl Parser<'_> {
    pub fn header(&mut self) -> Header {
        let mut header = Header { attributes: self.attributes(), after_attributes: self.at(), ..Header::default() };
        if header.attributes.first().is_some_and(|first| first.is_global) {
            return header;
        }
        while self.is_modifier() {
            header.modifiers.push(self.advance().word);
        }
        (self.is_async, self.is_iterator) = (header.is("Async"), header.is("Iterator"));
        match self.word() {
            "Class" | "Structure" | "Interface" | "Module" | "Enum" => self.type_header(&mut header),
            "Sub" | "Function" | "Property" | "Event" | "Operator" => self.member_header(&mut header),
            "Get" | "Set" | "AddHandler" | "RemoveHandler" | "RaiseEvent" => {
                header.keyword = self.advance().word;
                header.parameters = self.parameters();
            }
            _ if self.is_name() => header.variables = self.variables(),
            _ => {}
        }
        header
    }

    pub fn is_modifier(&self) -> bool {
        match self.word() {
            "Async" | "Iterator" | "Custom" | "Ansi" | "Auto" | "Unicode" => {
                let next = self.peek(1);
                next.kind == Kind::Keyword && next.word != "As"
            }
            word => self.peek(0).kind == Kind::Keyword && MODIFIERS.split(' ').any(|modifier| modifier == word),
        }
    }

    pub fn attributes(&mut self) -> Vec<Attribute> {
        let mut attributes = Vec::<Attribute>::new();
        // What follows those of the assembly is another statement.
        while !attributes.first().is_some_and(|first| first.is_global) && self.eat(ATTRIBUTES_START) {
            loop {
                let is_global = matches!(self.word(), "Assembly" | "Module") && self.peek(1).word == ":";
                if is_global {
                    self.next += 2;
                }
                let start = self.at();
                let (name, arguments) = (self.path(), self.arguments());
                attributes.push(Attribute { span: self.span_from(start), is_global, name, arguments });
                if !self.eat(",") {
                    break;
                }
            }
            self.close(ATTRIBUTES_END);
        }
        attributes
    }

    fn type_header(&mut self, header: &mut Header) {
        header.keyword = self.advance().word;
        header.variables.push(Variable { name: self.identifier(), ..Variable::default() });
        header.type_parameters = self.type_parameters();
        if self.eat("As") {
            header.bases.push(self.ty());
        }
        loop {
            let end = self.next;
            self.skip_separators();
            if !self.eat("Inherits") && !self.eat("Implements") {
                self.next = end;
                return;
            }
            header.bases.push(self.ty());
            while self.eat(",") {
                header.bases.push(self.ty());
            }
        }
    }

    fn member_header(&mut self, header: &mut Header) {
        header.keyword = self.advance().word;
        let mut member = Variable::default();
        if header.keyword == "Operator" {
            let operator = self.advance();
            member.name = Identifier { name: operator_name(operator.word), at: operator.at };
        } else if self.word() == "New" {
            member.name = Identifier { name: Name::new(".ctor"), at: self.advance().at };
        } else {
            member.ty = self.type_character();
            member.name = self.identifier();
        }
        for keyword in ["Lib", "Alias"] {
            if self.eat(keyword) {
                header.modifiers.push(keyword);
                self.advance();
            }
        }
        header.type_parameters = self.type_parameters();
        header.parameters = self.parameters();
        self.type_and_value(&mut member);
        header.variables.push(member);
        let clause = self.word();
        if self.eat("Implements") || self.eat("Handles") {
            loop {
                if clause == "Handles" {
                    header.handles.push(self.term());
                } else {
                    header.implements.push(self.path());
                }
                if !self.eat(",") {
                    break;
                }
            }
        }
    }

    fn type_parameters(&mut self) -> Vec<TypeParameter> {
        let mut parameters = Vec::new();
        if self.word() != "(" || self.peek(1).word != "Of" {
            return parameters;
        }
        self.next += 2;
        loop {
            let variance = match self.word() {
                "In" => Variance::In,
                "Out" if self.peek(1).kind == Kind::Name => Variance::Out,
                _ => Variance::None,
            };
            self.next += usize::from(variance != Variance::None);
            let Identifier { name, at } = self.identifier();
            let constraints = if self.eat("As") { self.constraints() } else { Vec::new() };
            parameters.push(TypeParameter { name, at, variance, constraints });
            if !self.eat(",") {
                self.close(")");
                return parameters;
            }
        }
    }

    fn constraints(&mut self) -> Vec<Constraint> {
        let is_list = self.eat("{");
        let mut constraints = Vec::new();
        loop {
            constraints.push(if self.eat("Class") {
                Constraint::Class
            } else if self.eat("Structure") {
                Constraint::Struct
            } else if self.eat("New") {
                Constraint::New
            } else {
                Constraint::Type(self.ty())
            });
            if !is_list || !self.eat(",") {
                break;
            }
        }
        if is_list {
            self.close("}");
        }
        constraints
    }

    pub(super) fn parameters(&mut self) -> Vec<Variable> {
        let mut parameters = Vec::new();
        if !self.eat("(") {
            return parameters;
        }
        while self.word() != ")" {
            let attributes = self.attributes();
            let mut modifiers = Vec::new();
            while matches!(self.word(), "ByVal" | "ByRef" | "Optional" | "ParamArray") {
                modifiers.push(self.advance().word);
            }
            parameters.push(Variable { attributes, modifiers, ..self.variable() });
            if !self.eat(",") {
                break;
            }
        }
        self.close(")");
        parameters
    }

    fn type_character(&self) -> Option<TypeRef> {
        type_of_character(&self.text[self.peek(0).span.end as usize..]).map(TypeRef::Primitive)
    }

    /// A name, with the marks after it that make its type nullable or an array.
    fn declarator(&mut self) -> Declarator {
        let mut variable = Variable { ty: self.type_character(), name: self.identifier(), ..Variable::default() };
        let is_nullable = self.eat("?");
        let mut ranks = self.ranks();
        if ranks.is_empty() && self.word() == "(" {
            variable.bounds = self.arguments().into_iter().map(|bound| bound.value).collect();
            ranks.push(variable.bounds.len().clamp(1, 32) as u8);
            ranks.extend(self.ranks());
        }
        variable.name_span = self.span_from(variable.name.at);
        if variable.ty.is_some() && ranks.is_empty() {
            variable.name_span.end += 1;
        }
        Declarator { variable, is_nullable, ranks }
    }

    pub(super) fn variable(&mut self) -> Variable {
        let mut declarator = self.declarator();
        self.type_and_value(&mut declarator.variable);
        declarator.finish()
    }

    /// In `a, b As Integer`, both have that type.
    pub(super) fn variables(&mut self) -> Vec<Variable> {
        let mut declarators = Vec::<Declarator>::new();
        let mut untyped = 0;
        loop {
            let mut declarator = self.declarator();
            if matches!(self.word(), "As" | "=") {
                self.type_and_value(&mut declarator.variable);
                for earlier in declarators[untyped..].iter_mut().filter(|it| it.variable.ty.is_none()) {
                    earlier.variable.ty = declarator.variable.ty.clone();
                    earlier.variable.type_span = declarator.variable.type_span;
                }
                untyped = declarators.len() + 1;
            }
            declarators.push(declarator);
            if !self.eat(",") {
                return declarators.into_iter().map(Declarator::finish).collect();
            }
        }
    }

    fn type_and_value(&mut self, variable: &mut Variable) {
        if self.eat("As") {
            variable.attributes.extend(self.attributes());
            let start = self.at();
            if self.word() == "New" {
                // Its type is read twice, for the sake of its place.
                let keyword = self.next;
                self.advance();
                let name = self.at();
                self.element_type();
                variable.type_span = self.span_from(name);
                self.next = keyword;
                let creation = self.creation();
                if let Expr::New(creation) = &creation {
                    variable.ty = Some(creation.ty.clone());
                }
                variable.value = Some(creation);
                variable.value_span = self.span_from(start);
                return;
            }
            variable.ty = Some(self.ty());
            variable.type_span = self.span_from(start);
        }
        if self.eat("=") {
            self.value_into(variable);
        }
    }

    /// What follows `Imports`. One of an XML namespace gives nothing.
    pub fn imports(&mut self) -> Vec<Using> {
        let mut imports = Vec::new();
        loop {
            let start = self.at();
            let mut alias = None;
            if self.peek(1).word == "=" {
                alias = Some(self.identifier().name);
                self.advance();
            }
            if self.peek(0).kind == Kind::Mark {
                self.expression();
            } else {
                let target = self.ty();
                imports.push(Using { span: self.span_from(start), is_global: false, is_static: false, alias, target });
            }
            if !self.eat(",") {
                return imports;
            }
        }
    }
}

struct Declarator {
    variable: Variable,
    is_nullable: bool,
    ranks: Vec<u8>,
}

impl Declarator {
    fn finish(mut self) -> Variable {
        // `Dim x? = 1` and `Dim a() = {1}` have types that are not worked out.
        if self.variable.ty.is_none() && (self.is_nullable || !self.ranks.is_empty()) {
            self.variable.ty = Some(TypeRef::Unreadable);
        }
        let wrap =
            |ty: TypeRef| array_of(if self.is_nullable { TypeRef::Nullable(ty.into()) } else { ty }, &self.ranks);
        Variable { ty: self.variable.ty.take().map(wrap), ..self.variable }
    }
}
