//! Names that clash within a declaration space, or that the language reserves (C# specification 7.3, 15.3.10).

use super::Declared;
use crate::base::Name;
use crate::decl::{Access, MemberKind, Modifiers, Passing, TypeKind};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::context::parent_kind;
use crate::model::index::{TypeEntry, TypeId};
use crate::model::tree::Node;
use crate::model::tree::NodeKind::TypeDeclaration;
use crate::model::{MemberId, Symbol};

impl<'a> Rules<'a> {
    pub(super) fn type_name(&mut self, id: TypeId, name: Node) {
        let model = self.model;
        let entry = model.index.ty(id);
        if let Some(parent) = entry.parent {
            self.name_in_type(parent, name);
        }
        let namespace = model.index.namespace_member(entry.namespace, entry.name).and_then(|it| it.namespace.as_ref());
        if entry.parent.is_none()
            && entry.arity == 0
            && namespace.is_some_and(|(_, assemblies)| assemblies.contains(&entry.assembly))
        {
            self.error(name, "CS0101", "{} is declared both as a type and as a namespace");
        }
        if entry.name == "Program" && entry.parent.is_none() && entry.namespace.is_empty() && entry.arity == 0 {
            self.program_class(entry, name);
        }
        if entry.name == "EmbeddedAttribute"
            && entry.namespace == "Microsoft.CodeAnalysis"
            && (entry.access != Access::Internal || !entry.modifiers.contains(Modifiers::SEALED))
        {
            self.error(name, "CS9271", "{} must be internal and sealed");
        }
        let is_twin = |&other: &TypeId| {
            let twin = model.index.ty(other);
            other < id
                && twin.parent.is_none()
                && entry.parent.is_none()
                && (twin.namespace, twin.arity) == (entry.namespace, entry.arity)
                && (twin.modifiers | entry.modifiers).contains(Modifiers::FILE)
                && twin.parts.iter().any(|part| part.document == self.scope.document)
        };
        if model.index.types_named(entry.name).iter().any(is_twin) {
            self.error(name, "CS9071", "{} is declared in this file already");
        }
        let reserved = match name.text() {
            "required" => (11, "CS9029"),
            "file" => (11, "CS9056"),
            "scoped" => (11, "CS9062"),
            "extension" => (14, "CS9306"),
            _ => return,
        };
        if self.language_version >= reserved.0 {
            self.error(name, reserved.1, "no type can be named {}");
        }
    }

    /// Top-level statements are a part of it.
    fn program_class(&mut self, entry: &TypeEntry, name: Node) {
        let mut documents = self.model.documents.iter().filter(|it| it.assembly == entry.assembly);
        if entry.modifiers.contains(Modifiers::FILE) || !documents.any(|it| it.summary.statements.is_some()) {
            return;
        }
        let Some(declaration) = name.parent() else { return };
        if !declaration.has_token("partial") {
            self.error(name, "CS0260", "beside top-level statements, {} must be partial");
        } else if !declaration.has_token("class") {
            self.error(name, "CS0261", "beside top-level statements, {} must be a class");
        }
    }

    /// For a member or a nested type.
    fn name_in_type(&mut self, owner: TypeId, name: Node) {
        let entry = self.model.index.ty(owner);
        let is_type = parent_kind(name) == TypeDeclaration;
        let is_exempt = entry.kind == TypeKind::Enum
            || entry.kind == TypeKind::Interface
                && !is_type
                && !self.own_decl().is_some_and(|it| it.is(Modifiers::STATIC));
        if name.name() == entry.name && !is_exempt {
            self.error(name, "CS0542", "{} cannot have the name of its type");
        }
        if self.model.type_decl(owner).type_parameters.iter().any(|parameter| parameter.name == name.name()) {
            self.error(name, "CS0102", "{} is the name of a type parameter already");
        }
    }

    pub(super) fn member_name(&mut self, member: Declared) {
        let model = self.model;
        let Declared { id, decl, name, .. } = member;
        let has_name = matches!(
            decl.kind,
            MemberKind::EnumMember | MemberKind::Field | MemberKind::Property | MemberKind::Method | MemberKind::Event
        );
        if decl.explicit_interface.is_some() || decl.extension.is_some() {
            return;
        }
        if has_name {
            self.name_in_type(id.owner, name);
            if let Some(&nested) = model.index.nested_types(id.owner, decl.name).iter().find(|&&it| {
                model.index.ty(it).arity == 0 || decl.kind == MemberKind::Method && model.index.ty(it).arity == 0
            }) {
                let later = model
                    .place(Symbol::Type(nested))
                    .filter(|it| it.part.document == self.scope.document)
                    .map_or(0, |it| it.name_at);
                self.error_at(
                    later.max(name.start()),
                    "CS0102",
                    &format!("{} is the name of both a type and a member", decl.name),
                );
            }
        }
        if decl.kind == MemberKind::EnumMember && decl.name == "value__" {
            self.error(name, "CS0076", "the name {} is reserved");
        }
        let prefixes = match decl.kind {
            MemberKind::Property | MemberKind::Indexer => ["get_", "set_"],
            MemberKind::Event => ["add_", "remove_"],
            _ => return self.passing_twin(member),
        };
        let own_name = if decl.kind == MemberKind::Indexer { "Item" } else { decl.name.as_str() };
        if decl.kind == MemberKind::Indexer && member.node.text().contains("IndexerName") {
            return;
        }
        if decl.kind == MemberKind::Indexer && self.has_plain_member(id.owner, Name::new("Item")) {
            self.error(name, "CS0102", "an indexer takes the name Item, which is in use");
        }
        for (position, prefix) in prefixes.into_iter().enumerate() {
            let Some(reserved) = Name::existing(&format!("{prefix}{own_name}")) else { continue };
            let takes_value = position == 1 || decl.kind == MemberKind::Event;
            let signature = model.signature(id);
            let wanted = Vec::from_iter(
                signature.parameters.iter().map(|(_, ty)| ty).chain(takes_value.then_some(&signature.ty)),
            );
            for other in
                model.members_named(id.owner, reserved).filter(|&it| model.member_decl(it).explicit_interface.is_none())
            {
                let parameters = &model.signature(other).parameters;
                let has_same_parameters = parameters.iter().map(|(_, ty)| ty).eq(wanted.iter().copied())
                    && parameters.iter().all(|(passing, _)| *passing == Passing::Value);
                match model.member_kind(other) {
                    MemberKind::Method
                        if has_same_parameters && model.member_decl(other).type_parameters.is_empty() =>
                    {
                        self.error(name, "CS0082", &format!("{{}} reserves {reserved}, which is declared too"));
                    }
                    MemberKind::Method => {}
                    _ => self.error(name, "CS0102", &format!("{{}} reserves {reserved}, which is declared too")),
                }
            }
            if reserved == member.owner.name && !member.is_in_interface() {
                self.error(name, "CS0542", "an accessor of {} would have the name of its type");
            }
        }
    }

    fn has_plain_member(&self, owner: TypeId, name: Name) -> bool {
        self.model.members_named(owner, name).any(|it| self.model.member_decl(it).explicit_interface.is_none())
    }

    /// Two overloads cannot differ only in `ref`, `out` and `in`, nor only in `dynamic` or the names of a tuple.
    fn passing_twin(&mut self, member: Declared) {
        let model = self.model;
        let own = self.own_type();
        let is_comparable = |id| {
            let decl = model.member_decl(id);
            decl.kind == member.decl.kind
                && decl.explicit_interface.is_none()
                && decl.extension.is_none()
                && !decl.is(Modifiers::PARTIAL)
                && self.types.has_known_signature(id)
        };
        if member.decl.parameters.is_empty() || member.decl.kind == MemberKind::Conversion || !is_comparable(member.id)
        {
            return;
        }
        let earlier = model.members_named(member.id.owner, member.decl.name).take_while(|&other| other != member.id);
        let is_twin = |&other: &MemberId| {
            !self.types.differ_plainly(member.id, other)
                && is_comparable(other)
                && model.member_decl(other).is(Modifiers::CHECKED) == member.is(Modifiers::CHECKED)
                && model.have_same_parameters((other, &own), (member.id, &own))
        };
        let Some(twin) = earlier.into_iter().find(is_twin) else { return };
        let passings = |id| model.signature(id).parameters.iter().map(|(passing, _)| *passing);
        if !passings(twin).eq(passings(member.id)) {
            self.error(member.name, "CS0663", "two overloads of {} differ only in ref, out and in");
        } else if !self.found.errors.iter().any(|it| it.id == "CS0111") {
            self.error(member.name, "CS0111", "{} is declared more than once");
        }
    }
}
