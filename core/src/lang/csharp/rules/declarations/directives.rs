//! Using directives (C# specification 14.5).

use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::Sort;
use crate::model::index::NamespaceMember;
use crate::model::tree::NodeKind::*;
use crate::model::tree::{Node, Role};

impl<'a> Rules<'a> {
    pub(super) fn using_directive(&mut self, node: Node<'a>) {
        let model = self.model;
        let target = node.last();
        let namespace = &model.document(self.scope.document).summary.namespaces[self.scope.namespace as usize];
        if node.has_token("=") {
            let alias = node.part(Role::Name);
            if namespace.usings.iter().any(|it| it.span.start < node.start() && it.alias == Some(alias.name())) {
                self.error(alias, "CS1537", "the alias {} is declared twice");
            }
            self.alias_target(node, target);
            let is_own = |it: &NamespaceMember| {
                it.namespace.is_some()
                    || it.types.iter().any(|&id| {
                        model.index.ty(id).arity == 0 && model.index.sees_type(model.assembly_of(self.scope), id)
                    })
            };
            if model.index.namespace_member(namespace.full_name, alias.name()).is_some_and(is_own) {
                self.doubt(alias, "an alias with the name of a member of its namespace");
            }
            return;
        }
        match (self.sort(target), node.has_token("static")) {
            (Sort::Namespace, true) => self.error(target, "CS7007", "using static takes a type, and {} is a namespace"),
            (Sort::Type, false) if !self.ty(target).is_opaque() => {
                self.error(target, "CS0138", "{} is a type, so it needs using static")
            }
            (Sort::Type, true) if node.has_token("global") && self.exposes_file_type(&self.resolve(target)) => {
                self.error(target, "CS9055", "{} is local to its file, so its using cannot be global")
            }
            _ => {}
        }
    }

    fn alias_target(&mut self, directive: Node, target: Node) {
        let has_pointer = target.descendants().any(|it| matches!(it.kind(), PointerType | FunctionPointerType));
        if has_pointer && !directive.has_token("unsafe") {
            self.error(target, "CS0214", "an alias of {} needs using unsafe");
        } else if target.kind() == NullableType && self.types.is_reference_type(&self.resolve(target)) {
            self.error(target, "CS9132", "an alias cannot be a nullable reference type");
        } else if target.text() == "void" {
            self.error(target, "CS1547", "void cannot stand here");
        }
    }
}
