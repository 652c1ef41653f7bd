//! Headers, attributes and imports, and the bodies that follow a header.

use super::{Binder, identifier};
use crate::base::Name;
use crate::base::words::same_but_for_case;
use crate::decl::{Constraint, MemberKind, Primitive, TypeKind};
use crate::lang::visual_basic::scope::Found;
use crate::lang::visual_basic::syntax::Parser;
use crate::lang::visual_basic::syntax::tree::{Attribute, Expr, Header, Identifier, Statement, Variable};
use crate::model::{Position, Role, Ty, UseKind};

impl Binder<'_> {
    pub(super) fn declaration(&mut self, parser: &mut Parser) {
        if parser.eat("Imports") {
            self.names.scope.position = Position::Using;
            return parser.imports().iter().for_each(|using| self.record_type(&using.target));
        }
        let header = parser.header();
        parser.finish_statement();
        self.header(&header);
        match header.keyword {
            "Sub" | "Function" | "Operator" => {
                let body = parser.body();
                if header.variables[0].name.name == ".ctor" && !header.is("Shared") && !calls_constructor(&body) {
                    self.implicit_base_call(header.variables[0].name.at);
                }
                self.statements(&body);
            }
            "Property" | "Event" => self.accessors(parser),
            "Class" if self.has_default_constructor() => self.implicit_base_call(header.variables[0].name.at),
            _ => {}
        }
    }

    fn header(&mut self, header: &Header) {
        header.attributes.iter().for_each(|attribute| self.attribute(attribute));
        for constraint in header.type_parameters.iter().flat_map(|parameter| &parameter.constraints) {
            if let Constraint::Type(ty) = constraint {
                self.record_type(ty);
            }
        }
        self.names.scope.position = Position::BaseList;
        header.bases.iter().for_each(|base| self.record_type(base));
        self.names.scope.position = Position::Inside;
        for variable in &header.variables {
            let ty = self.declared_type(variable).unwrap_or_else(|| self.primitive(Primitive::Object));
            self.initialize(variable, &ty);
            self.result = if header.is("Async") { ty.parts().first().cloned().unwrap_or_default() } else { ty };
        }
        for path in header.implements.iter().filter(|path| !path.segments.is_empty()) {
            let last = path.segments.len() - 1;
            self.record_path(path, last);
            self.record_members(identifier(&path.segments[last]), &self.names.implemented(path), UseKind::Other);
        }
        header.handles.iter().for_each(|event| self.mention(event));
        for parameter in &header.parameters {
            let ty = self.declared_type(parameter).unwrap_or_else(|| self.primitive(Primitive::Object));
            self.initialize(parameter, &ty);
            self.last_mentions.clear();
            self.declare(parameter.name, ty);
        }
        // The body is a block of its own.
        self.last_mentions.clear();
    }

    /// Binds all of a variable's declaration but its value.
    pub(super) fn declared_type(&mut self, variable: &Variable) -> Option<Ty> {
        variable.attributes.iter().for_each(|attribute| self.attribute(attribute));
        variable.bounds.iter().for_each(|bound| _ = self.value(bound));
        Some(self.ty(variable.ty.as_ref()?))
    }

    pub(super) fn initialize(&mut self, variable: &Variable, ty: &Ty) {
        if let Some(value) = &variable.value {
            self.convert(value, ty, variable.value_span.start);
        }
    }

    fn accessors(&mut self, parser: &mut Parser) {
        let ty = self.result.clone();
        loop {
            parser.skip_separators();
            let start = parser.at();
            let header = parser.header();
            if header.keyword.is_empty() {
                return;
            }
            self.open_block(start);
            self.header(&header);
            if header.keyword == "Set" && header.parameters.is_empty() {
                self.add_local(Identifier { name: Name::new("Value"), at: u32::MAX }, ty.clone());
            }
            self.statements(&parser.body());
            self.close_block();
        }
    }

    /// A function's name stands for its result inside it, so no local can have that, or a type parameter's name.
    pub(super) fn is_taken_by_member(&self, name: Name) -> bool {
        let Some(id) = self.names.scope.member else { return false };
        let decl = self.model.member_decl(id);
        let is_function =
            decl.kind == MemberKind::Method && self.model.signature(id).ty != self.primitive(Primitive::Void);
        is_function && same_but_for_case(&decl.name, &name)
            || decl.type_parameters.iter().any(|parameter| same_but_for_case(&parameter.name, &name))
    }

    fn has_default_constructor(&self) -> bool {
        let mut constructors =
            self.names.scope.ty.into_iter().flat_map(|id| self.model.members_named(id, Name::new(".ctor")));
        constructors.any(|id| self.model.role(id) == Some(Role::Implicit))
    }

    fn implicit_base_call(&mut self, at: u32) {
        let base = self.names.scope.ty.filter(|&id| self.model.index.ty(id).kind == TypeKind::Class);
        if let Some(base) = base.and_then(|id| self.model.bases(id).class.clone()) {
            self.construct(&base, at, Vec::new(), UseKind::Implicit);
        }
    }

    /// `<Audited>` means `AuditedAttribute` if there is one. An argument with a name sets a property or a field.
    fn attribute(&mut self, attribute: &Attribute) {
        let mut ty = Ty::Unknown;
        let mut at = attribute.span.start;
        if let Some(last) = attribute.name.segments.last() {
            let position = attribute.name.segments.len() - 1;
            let mut suffixed = attribute.name.clone();
            suffixed.segments[position].name = Name::new(&format!("{}Attribute", last.name));
            let found =
                [&suffixed, &attribute.name].iter().find_map(|path| self.names.path(path).into_iter().nth(position));
            self.record_path(&attribute.name, position);
            self.record_found(last, found.as_ref(), UseKind::Type);
            ty = if let Some(Found::Type(ty)) = found { ty } else { Ty::Missing(last.name, [].into()) };
            at = last.at;
        }
        let mut positional = Vec::new();
        for argument in &attribute.arguments {
            match argument.label {
                Some(label) => self.set_member(&ty, label, &argument.value, argument.at),
                None => positional.push(self.argument(argument)),
            }
        }
        self.construct(&ty, at, positional, UseKind::New);
    }

    /// The `.Name = value` of an initializer, or the `Name:=value` of an attribute.
    pub(super) fn set_member(&mut self, owner: &Ty, name: Identifier, value: &Expr, at: u32) {
        let member = self.member_of(owner.clone(), &name.segment(), true);
        let ty = self.finish(member, UseKind::Write);
        self.convert(value, &ty, at);
    }
}

/// Whether its first statement is `MyBase.New` or `Me.New`.
fn calls_constructor(body: &[Statement]) -> bool {
    let Some(Statement::Call(call)) = body.first() else { return false };
    let callee = if let Expr::Apply(callee, ..) = call { callee } else { call };
    matches!(callee, Expr::Member(_, name) if name.name.eq_ignore_ascii_case("New"))
}
