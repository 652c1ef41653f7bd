//! Properties, indexers and events, and their accessors (C# specification 15.7 to 15.9).

use super::{Declared, has_body};
use crate::decl::{Access, MemberKind, Modifiers, Passing, TypeKind};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::syntax::ast;
use crate::model::Target;
use crate::model::tree::NodeKind::{Accessor, AccessorList, Arrow, Modifier};
use crate::model::tree::{Node, Role};

/// Whether the first lets strictly less code in than the second.
fn is_narrower(own: Access, of_property: Access) -> bool {
    let are_unordered = matches!((own, of_property), (Access::Protected, Access::Internal));
    (own as u8) < of_property as u8 && !are_unordered
}

impl<'a> Rules<'a> {
    pub(super) fn property(&mut self, member: Declared<'a>) {
        let Declared { decl, node, name, .. } = member;
        let accessors = Vec::from_iter(node.children_of_kind(AccessorList).flat_map(Node::children));
        let is_setter = |accessor: &&Node| accessor.part(Role::Name).name() != "get";
        let setter = accessors.iter().find(is_setter);
        let setters = accessors.iter().filter(is_setter).count();
        if has_body(node) {
            self.body_presence(member, node, name);
        } else if accessors.is_empty() {
            return self.error(name, "CS0548", "{} needs an accessor");
        }
        if setters > 1 || accessors.len() - setters > 1 {
            self.error(accessors[accessors.len() - 1].part(Role::Name), "CS1007", "an accessor is declared twice");
        }
        let is_open = member.is(Modifiers::ABSTRACT | Modifiers::EXTERN | Modifiers::PARTIAL)
            || member.is_in_interface() && !member.is(Modifiers::STATIC);
        let uses_field = node.descendants().any(|it| self.is_backing_field(it));
        let lacks_body = accessors.iter().any(|&it| !has_body(it));
        let needs_field = uses_field || lacks_body && member.has_body() && self.language_version >= 14;
        if needs_field && decl.kind == MemberKind::Property && member.is_in_interface() && !member.is(Modifiers::STATIC)
        {
            return self.error(name, "CS0525", "{} needs a field, and an interface has no instance fields");
        }
        let may_be_automatic =
            decl.kind == MemberKind::Property && !is_open && (self.language_version >= 14 || !member.has_body());
        let is_automatic = may_be_automatic && lacks_body;
        for &accessor in &accessors {
            self.accessor_modifiers(member, accessor, &accessors);
            if has_body(accessor) || !is_automatic {
                self.body_presence(member, accessor, accessor.part(Role::Name));
            }
        }
        let is_init = setter.is_some_and(|it| it.part(Role::Name).name() == "init");
        let is_readonly = member.owner.modifiers.contains(Modifiers::READONLY) && !member.is(Modifiers::STATIC);
        let (id, message) = match () {
            () if decl.passing != Passing::Value && setters == accessors.len() && setters > 0 => {
                ("CS8146", "{} returns a reference, so it needs a getter")
            }
            () if decl.passing != Passing::Value && setter.is_some() => {
                ("CS8147", "{} returns a reference, so it has no setter")
            }
            () if decl.passing != Passing::Value && (is_automatic || uses_field) => {
                ("CS8145", "{} returns a reference, so it needs a body")
            }
            () if is_automatic && accessors.len() == setters => ("CS8051", "{} has no bodies, so it needs a getter"),
            () if is_automatic && is_readonly && setter.is_some_and(|&it| !has_body(it)) && !is_init => {
                ("CS8341", "{} is in a readonly struct, so it has no setter")
            }
            () if is_automatic && member.is(Modifiers::READONLY) && setter.is_some() && !is_init => {
                ("CS8659", "{} has a setter, so it cannot be readonly")
            }
            () if is_init && member.is(Modifiers::STATIC) => ("CS8856", "{} is static, so it has no init accessor"),
            () if node.initial_value().is_none() || member.is(Modifiers::PARTIAL) => {
                return self.restricted_result(node);
            }
            () if member.is_in_interface() && !member.is(Modifiers::STATIC) => {
                ("CS8053", "{} is in an interface, so it has no initializer")
            }
            () if !is_automatic && !uses_field => ("CS8050", "{} has no field of its own, so it has no initializer"),
            () => return,
        };
        self.error(name, id, message);
    }

    fn accessor_modifiers(&mut self, member: Declared, accessor: Node, all: &[Node]) {
        let name = accessor.part(Role::Name);
        let mut allowed = if member.decl.explicit_interface.is_some() { Modifiers::empty() } else { Modifiers::ACCESS };
        allowed.set(Modifiers::READONLY, member.owner.kind.is_value_type());
        let access_of = |node: &Node| {
            node.children_of_kind(Modifier)
                .filter_map(|it| Modifiers::of_keyword(&it.name()))
                .collect::<Modifiers>()
                .access()
        };
        if !self.allow_modifiers(accessor, name, allowed) {
            return;
        }
        if accessor.has_token("readonly") {
            self.readonly_accessor(member, accessor, all);
        }
        let Some(access) = access_of(&accessor) else { return };
        if all.len() > 1 && all.iter().all(|it| access_of(it).is_some()) {
            self.error(member.name, "CS0274", "only one accessor of {} may have an accessibility");
        } else if all.len() == 1 && !member.is(Modifiers::OVERRIDE) {
            self.error(member.name, "CS0276", "{} has one accessor, which has no accessibility of its own");
        } else if !is_narrower(access, self.model.member_access(member.id)) {
            self.error(name, "CS0273", "an accessor must be less accessible than its property");
        } else if access == Access::Private
            && (member.is(Modifiers::ABSTRACT)
                || member.is_in_interface() && !member.has_body() && !member.is(Modifiers::STATIC))
        {
            self.error(name, "CS0442", "an abstract accessor cannot be private");
        } else if accessor.has_token("protected") && !member.is(Modifiers::OVERRIDE) {
            self.protected_member(member.owner, name);
        }
    }

    fn readonly_accessor(&mut self, member: Declared, accessor: Node, all: &[Node]) {
        let name = accessor.part(Role::Name);
        let is_automatic = !has_body(accessor) && !member.is(Modifiers::PARTIAL | Modifiers::EXTERN);
        if member.is(Modifiers::STATIC) {
            self.error(name, "CS8657", "a static accessor cannot be readonly");
        } else if name.name() == "init" {
            self.error(name, "CS8903", "init cannot be readonly");
        } else if name.name() == "set" && is_automatic {
            self.error(name, "CS8658", "a setter with no body cannot be readonly");
        } else if member.is(Modifiers::READONLY) {
            self.error(name, "CS8660", "the property is readonly already");
        } else if all.len() == 1 && !member.is(Modifiers::OVERRIDE) {
            self.error(member.name, "CS8664", "{} has one accessor, so mark the property itself readonly");
        } else if all.iter().all(|it| it.has_token("readonly")) {
            self.error(member.name, "CS8661", "both accessors of {} are readonly, so mark the property itself");
        }
    }

    /// The keyword `field` of C# 14.
    pub(in super::super) fn is_backing_field(&self, node: Node) -> bool {
        ast::is_keyword(node, "field")
            && node.role() != Role::Name
            && self.is_field_a_keyword_at(node)
            && self.declaration_of(node).is_none()
            && self.body.uses_of(node).all(|it| !matches!(it.target, Target::Symbol(_)))
    }

    pub(in super::super) fn is_field_a_keyword_at(&self, node: Node) -> bool {
        self.language_version >= 14
            && self.own_decl().is_some_and(|it| it.kind == MemberKind::Property)
            && node.ancestors().any(|it| matches!(it.kind(), Accessor | Arrow))
    }

    pub(super) fn event(&mut self, member: Declared<'a>) {
        let Declared { node, name, .. } = member;
        let ty = &self.model.signature(member.id).ty;
        if !ty.is_opaque() && self.types.kind_of(ty) != Some(TypeKind::Delegate) {
            self.error(name, "CS0066", "the event {} needs a delegate for its type");
        }
        let Some(list) = node.child_of_kind(AccessorList) else {
            let has_value = name.parent().and_then(Node::initial_value).is_some();
            if has_value && member.is_in_interface() && !member.is(Modifiers::STATIC) {
                self.error(name, "CS0068", "{} is in an interface, so it has no initializer");
            } else if has_value && member.is(Modifiers::ABSTRACT | Modifiers::EXTERN) {
                self.error(
                    name,
                    if member.is(Modifiers::EXTERN) { "CS8760" } else { "CS0074" },
                    "{} has no field, so it has no initializer",
                );
            } else if member.decl.explicit_interface.is_some() && !member.is(Modifiers::ABSTRACT) {
                self.error(name, "CS0071", "an explicit implementation of an event needs accessors");
            } else if member.owner.modifiers.contains(Modifiers::READONLY) && !member.is(Modifiers::STATIC) {
                self.error(name, "CS8342", "{} is in a readonly struct, so it needs accessors");
            } else if member.is_in_interface()
                && member.is(Modifiers::VIRTUAL | Modifiers::SEALED)
                && !member.is(Modifiers::STATIC)
            {
                self.error(name, "CS0065", "{} needs both add and remove");
            } else if member.is(Modifiers::READONLY) {
                self.error(name, "CS8662", "{} has no accessors, so it cannot be readonly");
            }
            return;
        };
        let count = |keyword| list.children().filter(|it| it.part(Role::Name).name() == keyword).count();
        if member.is(Modifiers::ABSTRACT) {
            return self.error(list, "CS8712", "an abstract event has no accessors");
        } else if count("add") == 0 || count("remove") == 0 {
            self.error(name, "CS0065", "{} needs both add and remove");
        } else if list.children().count() > 2 {
            self.error(list.last(), "CS1007", "an accessor is declared twice");
        }
        for accessor in list.children() {
            if let Some(modifier) = accessor.child_of_kind(Modifier) {
                self.error(modifier, "CS1609", "an event's accessor has no modifiers");
            } else if !has_body(accessor) {
                self.error(accessor, "CS0073", "an event's accessor needs a body");
            } else {
                self.body_presence(member, accessor, accessor.part(Role::Name));
            }
        }
    }
}
