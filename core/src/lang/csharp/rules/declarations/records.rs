//! Records and primary constructors.

use crate::decl::{Modifiers, Passing, Primitive};
use crate::lang::csharp::bind::{Fit, is_value};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::syntax;
use crate::lang::csharp::syntax::ast::Function;
use crate::model::index::TypeId;
use crate::model::tree::{Node, Role};
use crate::model::{Symbol, Ty};

impl<'a> Rules<'a> {
    pub(super) fn primary_constructor(&mut self, id: TypeId, node: Node<'a>) {
        let name = node.part(Role::Name);
        if self.model.index.ty(id).modifiers.contains(Modifiers::STATIC) {
            self.error(name, "CS0710", "a static class has no instance constructors");
        }
        self.exposed_signature(node, name, Symbol::Type(id), ["CS0051"; 2]);
        for parameter in Function(node).parameter_nodes() {
            let ty = self.resolve(parameter.part(Role::Type));
            if syntax::parameter(parameter).passing != Passing::Value || self.is_stack_only(&ty) {
                self.doubt(parameter, "a reference as the parameter of a primary constructor");
            }
        }
    }

    pub(super) fn record(&mut self, id: TypeId, node: Node<'a>) {
        let model = self.model;
        for parameter in Function(node).parameter_nodes() {
            let name = parameter.part(Role::Name);
            let ty = self.resolve(parameter.part(Role::Type));
            if matches!(syntax::parameter(parameter).passing, Passing::Ref | Passing::Out) {
                self.error(parameter, "CS0631", "the parameter of a record cannot be ref or out");
            } else if name.name() == model.index.ty(id).name {
                self.error(name, "CS0542", "{} cannot have the name of its type");
            }
            for member in model.members_named(id, name.name()).map(|it| model.canonical(it)) {
                let owner = model.ancestry(id).classes.iter().find(|base| base.id() == Some(member.owner));
                let own = &model.signature(member).ty;
                let has_type =
                    self.types.same(&owner.map_or(own.clone(), |base| own.seen_through(base)), &ty) != Fit::No;
                if model.member_decl(member).explicit_interface.is_none()
                    && (!has_type || model.is_static(member) || !is_value(model.member_kind(member)))
                {
                    self.error(
                        name,
                        "CS8866",
                        "the member {} must be an instance property or field of its parameter's type",
                    );
                }
            }
        }
        for member in model.members_of(id).filter(|&it| model.is_authored(it)) {
            let Some(place) = model.member_place(member).filter(|it| it.part.document == self.scope.document) else {
                continue;
            };
            let takes = |ty: &Ty| matches!(&model.signature(member).parameters[..], [(_, first), ..] if first == ty);
            match model.member_name(member).as_str() {
                "Clone" => self.error_at(place.name_at, "CS8859", "no member of a record can be named Clone"),
                "Equals"
                    if takes(&model.primitive(Primitive::Object))
                        && model.member_decl(member).is(Modifiers::OVERRIDE) =>
                {
                    self.error_at(place.name_at, "CS0111", "a record has Equals(object) already");
                }
                "==" | "!=" if model.signature(member).parameters.iter().all(|(_, ty)| *ty == self.own_type()) => {
                    self.error_at(place.name_at, "CS0111", "a record has this operator already");
                }
                "Equals" | ".ctor" if takes(&self.own_type()) => {
                    self.found.doubts.push((place.name_at, "a record's own equality or copying"))
                }
                "PrintMembers" | "EqualityContract" => {
                    self.found.doubts.push((place.name_at, "a record's own equality or copying"))
                }
                _ => {}
            }
        }
    }
}
