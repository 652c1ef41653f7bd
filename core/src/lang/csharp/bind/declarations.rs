//! Binds a unit's own declaration: its signature, attributes, initializers and bodies.

use super::Binder;
use super::value::{Constant, LocalKind};
use crate::base::Name;
use crate::decl::{Constraint, MemberKind, Primitive, TypeKind};
use crate::lang::csharp::syntax::ast::{self, Chained, Ident};
use crate::model::index::TypeId;
use crate::model::{MemberId, Owner, Position, Scope, Target, Ty, UseKind};

impl<'a> Binder<'a> {
    pub(super) fn unit(&mut self, owner: Owner, unit: &'a ast::Unit) {
        match owner {
            Owner::Member(member) => self.member(member, unit),
            Owner::Type(id) => self.type_header(id, unit),
            Owner::Extension(_) => {
                self.scoped(|this| {
                    for parameter in &unit.function.type_parameters {
                        this.local_constraints.entry(parameter.at).or_default();
                        let ty = Ty::LocalParameter(parameter.at, parameter.name);
                        this.introduce(
                            Ident { name: parameter.name, at: parameter.at },
                            ty,
                            LocalKind::Type { is_struct: parameter.is_struct() },
                        );
                    }
                    this.header(unit);
                });
            }
            Owner::Directive => {
                unit.types.iter().for_each(|target| drop(self.model.meaning(self.scope, target, self)));
                self.attributes(&unit.function.attributes);
            }
            Owner::Statements => {
                self.unplaced("args", Ty::Array(self.model.primitive(Primitive::String).into(), 1));
                self.function_body(&unit.function.body, &self.model.primitive(Primitive::Int32), false);
            }
        }
    }

    /// A variable that the language declares.
    fn unplaced(&mut self, name: &str, ty: Ty) {
        self.introduce(Ident { name: Name::new(name), ..Ident::NONE }, ty, LocalKind::Variable(Constant::No));
    }

    fn constraints_of(&mut self, function: &ast::Function) {
        for constraint in function.type_parameters.iter().flat_map(|parameter| &parameter.constraints) {
            if let Constraint::Type(written) = constraint {
                self.resolve(written);
            }
        }
    }

    /// Gives the declared type, and leaves the parameters in scope.
    fn header(&mut self, unit: &'a ast::Unit) -> Ty {
        self.constraints_of(&unit.function);
        let position = std::mem::replace(&mut self.scope.position, Position::Signature);
        let signature = self.written_signature(&unit.function);
        self.scope.position = position;
        self.enter(&unit.function, &signature);
        signature.returns
    }

    fn type_header(&mut self, id: TypeId, unit: &'a ast::Unit) {
        let inside = self.scope;
        self.scope = Scope { position: Position::BaseList, ..inside };
        unit.types.iter().for_each(|base| drop(self.resolve(base)));
        self.constraints_of(&unit.function);
        self.scope = inside;
        let signature = self.written_signature(&unit.function);
        self.enter(&unit.function, &signature);
        // A class that declares no constructor, or only a primary one, calls its base's all the same.
        let is_first_part = self.model.index.ty(id).parts.first().is_some_and(|part| part.document == inside.document);
        let has_constructor = self
            .model
            .members_named(id, Name::new(".ctor"))
            .any(|member| self.model.role(member).is_none() && !self.model.is_static(member));
        if unit.chained.is_some() || unit.function.parameters.is_some() || is_first_part && !has_constructor {
            self.chain(id, unit.chained.as_ref(), self.uses.first().map_or(Ident::NONE.at, |first| first.at));
        }
    }

    fn chain(&mut self, id: TypeId, chained: Option<&'a Chained>, at: u32) {
        match chained {
            Some(Chained { keyword, arguments }) => {
                let ty = if keyword.name == "this" { self.model.self_type(id) } else { self.base_type() };
                let arguments = self.arguments(arguments);
                self.call_constructor(&ty, *keyword, UseKind::Call, arguments);
            }
            None if self.model.bases(id).class.is_some() => {
                self.call_constructor(
                    &self.base_type(),
                    Ident { name: Name::new("base"), at },
                    UseKind::Implicit,
                    Vec::new(),
                );
            }
            None => {}
        }
    }

    fn member(&mut self, id: MemberId, unit: &'a ast::Unit) {
        let (model, decl) = (self.model, self.model.member_decl(id));
        self.is_static = model.is_static(id) || decl.extension.is_some();
        if let Some((block, ty)) = decl.extension.as_ref().zip(model.signature(id).receiver.clone()) {
            self.introduce(
                Ident { name: block.receiver.name, at: block.receiver.at },
                ty,
                LocalKind::Variable(Constant::No),
            );
        }
        for parameter in &decl.type_parameters {
            let ident = Ident { name: parameter.name, at: parameter.at };
            self.record_as(ident, Target::Local(ident.at), UseKind::Declaration, true, None);
        }
        unit.types.iter().for_each(|interface| drop(self.resolve(interface)));
        let declared = self.header(unit);
        let void = model.primitive(Primitive::Void);
        if decl.kind == MemberKind::Constructor && !self.is_static {
            self.chain(
                id.owner,
                unit.chained.as_ref(),
                model.member_place(id).map_or(Ident::NONE.at, |place| place.name_at),
            );
        }
        self.scoped(|this| {
            if decl.kind == MemberKind::Property && this.language_version >= 14 {
                this.unplaced("field", declared.clone());
            }
            this.function_body(&unit.function.body, &declared, unit.function.is_async);
            for (has_value, accessor) in &unit.accessors {
                this.scoped(|this| {
                    if *has_value {
                        this.unplaced("value", declared.clone());
                    }
                    this.attributes(&accessor.attributes);
                    this.function_body(&accessor.body, if *has_value { &void } else { &declared }, false);
                });
            }
        });
        (self.is_initializing, self.is_static) = (!self.is_static, true);
        let is_enum = model.index.ty(id.owner).kind == TypeKind::Enum;
        for value in &unit.initializers {
            self.scoped(|this| drop(if is_enum { this.type_of(value) } else { this.assign(value, &declared).ty }));
        }
    }
}
