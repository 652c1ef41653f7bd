//! The rules of declarations: types and their members, apart from any code in them.

mod accessibility;
mod attributes;
mod directives;
mod extensions;
mod implementations;
mod members;
mod modifiers;
mod names;
mod operators;
mod overrides;
mod parameters;
mod partial;
mod partial_members;
mod primary_constructors;
mod properties;
mod records;
mod required;
mod special_attributes;
mod type_parameters;
mod types;

use super::Rules;
use crate::decl::{MemberDecl, Modifiers, TypeKind};
use crate::lang::csharp::syntax::ast::{Function, FunctionBody};
use crate::model::index::TypeEntry;
use crate::model::tree::NodeKind::{AccessorList, Declarator, UsingDirective, Variables};
use crate::model::tree::{Node, Role};
use crate::model::{MemberId, Owner, Ty};

/// A member, as its rules see it. Each variable of a field's declaration is one.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub id: MemberId,
    pub decl: &'a MemberDecl,
    pub node: Node<'a>,
    /// Where an error about the member as a whole stands.
    pub name: Node<'a>,
    pub owner: &'a TypeEntry,
}

impl Declared<'_> {
    pub fn is(&self, modifiers: Modifiers) -> bool {
        self.decl.is(modifiers)
    }

    pub fn is_in_interface(&self) -> bool {
        self.owner.kind == TypeKind::Interface
    }

    pub fn has_body(&self) -> bool {
        has_body(self.node) || self.accessors().any(has_body)
    }

    pub fn accessors(&self) -> impl Iterator<Item = Node<'_>> {
        self.node.children_of_kind(AccessorList).flat_map(Node::children)
    }
}

pub fn has_body(function: Node) -> bool {
    !matches!(Function(function).body(), FunctionBody::None)
}

/// A type in the signature of a member of `owner`, as the `method` that overrides, implements or completes it must write it.
fn as_seen_by(ty: &Ty, method: MemberId, owner: &Ty) -> Ty {
    ty.substitute(&|ty| match ty {
        Ty::MethodParameter(_, at) => Some(Ty::MethodParameter(method, *at)),
        _ => owner.argument_for(ty),
    })
}

impl<'a> Rules<'a> {
    pub(super) fn declaration(&mut self, node: Node<'a>) {
        let earlier = self.found.errors.len();
        match self.body.owner {
            Owner::Type(id) => self.type_declaration(id, node),
            Owner::Member(first) => {
                for member in self.declared_members(first, node) {
                    self.member_declaration(member);
                }
            }
            Owner::Extension(id) => self.extension_block(id, node),
            _ if node.kind() == UsingDirective => self.using_directive(node),
            _ => {}
        }
        // A generator may add a part with further modifiers, bases and members.
        if self.scope.ty.is_some_and(|id| self.model.index.ty(id).modifiers.contains(Modifiers::PARTIAL)) {
            let own_type = self.own_type();
            for error in &mut self.found.errors[earlier..] {
                error.rests_on.push(own_type.clone());
            }
        }
    }

    pub(super) fn declared_members(&self, first: MemberId, node: Node<'a>) -> Vec<Declared<'a>> {
        let model = self.model;
        let declared =
            |id, name| Declared { id, decl: model.member_decl(id), node, name, owner: model.index.ty(first.owner) };
        let Some(variables) = node.child_of_kind(Variables) else {
            let name =
                node.child(Role::Name).or(node.child(Role::Operator)).or(node.token("this")).or(node.child(Role::Type));
            return vec![declared(first, name.unwrap_or(node))];
        };
        let mut members = Vec::new();
        for name in variables.children_of_kind(Declarator).map(|it| it.part(Role::Name)) {
            let is_here = |&id: &MemberId| {
                model
                    .member_place(id)
                    .is_some_and(|it| (it.name_at, it.part.document) == (name.start(), self.scope.document))
            };
            members.extend(model.members_named(first.owner, name.name()).find(is_here).map(|id| declared(id, name)));
        }
        members
    }
}
