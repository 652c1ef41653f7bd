//! Which modifiers a declaration may have, and which go together (C# specification 15.2.2, 15.3.1, 15.6.1).

use super::Declared;
use crate::decl::{Access, MemberKind, Modifiers, Passing, TypeKind};
use crate::lang::csharp::rules::Rules;
use crate::model::Ty;
use crate::model::index::TypeEntry;
use crate::model::tree::NodeKind::Modifier;
use crate::model::tree::{Node, Role};

const OVERRIDING: Modifiers = Modifiers::VIRTUAL.union(Modifiers::ABSTRACT).union(Modifiers::OVERRIDE);

impl<'a> Rules<'a> {
    /// Gives whether all are allowed.
    pub(super) fn allow_modifiers(&mut self, node: Node, name: Node, allowed: Modifiers) -> bool {
        let mut written = Modifiers::empty();
        for modifier in node.children_of_kind(Modifier) {
            let flag = Modifiers::of_keyword(&modifier.name()).unwrap_or(Modifiers::CHECKED);
            written |= flag;
            if flag == Modifiers::PARTIAL && !allowed.contains(flag) {
                self.error(modifier, "CS0267", "this kind of declaration cannot be partial");
            } else if !allowed.contains(flag) {
                self.error(name, "CS0106", &format!("{{}} cannot be {} here", modifier.name()));
            }
        }
        let access = written & Modifiers::ACCESS;
        let is_pair =
            access == Modifiers::PROTECTED | Modifiers::INTERNAL || access == Modifiers::PROTECTED | Modifiers::PRIVATE;
        if access.bits().count_ones() > 1 && !is_pair {
            self.error(name, "CS0107", "{} has more than one accessibility");
        }
        if written.contains(Modifiers::UNSAFE) && self.settings.forbids_unsafe {
            self.error_unless_extended(
                name,
                "CS0227",
                "unsafe code needs AllowUnsafeBlocks in the project",
                &Ty::Unknown,
            );
        }
        allowed.contains(written)
    }

    pub(super) fn type_modifiers(&mut self, entry: &TypeEntry, node: Node) {
        let name = node.part(Role::Name);
        let own = match entry.kind {
            TypeKind::Class => {
                Modifiers::ABSTRACT | Modifiers::SEALED | Modifiers::STATIC | Modifiers::UNSAFE | Modifiers::PARTIAL
            }
            TypeKind::Record => Modifiers::ABSTRACT | Modifiers::SEALED | Modifiers::UNSAFE | Modifiers::PARTIAL,
            TypeKind::Struct | TypeKind::RecordStruct => Modifiers::READONLY | Modifiers::UNSAFE | Modifiers::PARTIAL,
            TypeKind::Interface => Modifiers::UNSAFE | Modifiers::PARTIAL,
            TypeKind::Delegate => Modifiers::UNSAFE,
            TypeKind::Enum => Modifiers::empty(),
        };
        let by_place = if entry.parent.is_some() { Modifiers::NEW | Modifiers::FILE } else { Modifiers::FILE };
        self.allow_modifiers(node, name, own | by_place | Modifiers::ACCESS);
        let has = |modifiers| entry.modifiers.intersects(modifiers);
        if has(Modifiers::ABSTRACT) && has(Modifiers::SEALED | Modifiers::STATIC) {
            self.error(name, "CS0418", "{} is abstract, so it cannot be sealed or static");
        } else if has(Modifiers::STATIC) && has(Modifiers::SEALED) {
            self.error(name, "CS0441", "{} cannot be both static and sealed");
        }
        if has(Modifiers::FILE) && entry.parent.is_some() {
            self.error(name, "CS9054", "{} is nested, so it cannot be local to its file");
        } else if has(Modifiers::FILE) && has(Modifiers::ACCESS) {
            self.error(name, "CS9052", "{} is local to its file, so it has no accessibility");
        }
        match entry.parent {
            None if has(Modifiers::PRIVATE | Modifiers::PROTECTED) => {
                self.error(name, "CS1527", "{} is in a namespace, so it cannot be private or protected");
            }
            Some(parent) if has(Modifiers::PROTECTED) && self.model.index.ty(parent).kind.is_value_type() => {
                self.protected_member(self.model.index.ty(parent), name)
            }
            _ => {}
        }
    }

    pub(super) fn protected_member(&mut self, owner: &TypeEntry, name: Node) {
        if owner.kind.is_value_type() {
            self.error(name, "CS0666", "{} is in a struct, so it cannot be protected");
        } else if owner.modifiers.contains(Modifiers::STATIC) {
            self.error(name, "CS1057", "{} is in a static class, so it cannot be protected");
        }
    }

    fn allowed_on(&self, member: Declared) -> Modifiers {
        let is_explicit = member.decl.explicit_interface.is_some();
        let in_struct = member.owner.kind.is_value_type();
        let inheriting = match member.owner.kind {
            _ if member.decl.extension.is_some() => Modifiers::empty(),
            TypeKind::Interface if is_explicit => Modifiers::ABSTRACT,
            _ if is_explicit => Modifiers::empty(),
            TypeKind::Interface => Modifiers::NEW | Modifiers::VIRTUAL | Modifiers::ABSTRACT | Modifiers::SEALED,
            _ if in_struct => Modifiers::NEW | Modifiers::OVERRIDE,
            _ => Modifiers::NEW | Modifiers::SEALED | OVERRIDING,
        };
        let mut common = Modifiers::UNSAFE | Modifiers::EXTERN;
        common.set(Modifiers::ACCESS | Modifiers::PARTIAL, !is_explicit);
        let mut function = common | inheriting | Modifiers::STATIC;
        function.set(Modifiers::READONLY, in_struct);
        let required = if is_explicit || member.is_in_interface() { Modifiers::empty() } else { Modifiers::REQUIRED };
        match member.decl.kind {
            MemberKind::EnumMember => Modifiers::empty(),
            MemberKind::Field if member.decl.passing != Passing::Value => {
                Modifiers::ACCESS | Modifiers::NEW | Modifiers::READONLY | Modifiers::UNSAFE
            }
            MemberKind::Field if member.is(Modifiers::CONST) => {
                Modifiers::ACCESS | Modifiers::NEW | Modifiers::CONST | Modifiers::STATIC
            }
            MemberKind::Field if member.is(Modifiers::FIXED) => {
                Modifiers::ACCESS | Modifiers::NEW | Modifiers::FIXED | Modifiers::UNSAFE
            }
            MemberKind::Field => {
                Modifiers::ACCESS
                    | Modifiers::NEW
                    | Modifiers::STATIC
                    | Modifiers::READONLY
                    | Modifiers::VOLATILE
                    | Modifiers::UNSAFE
                    | required
            }
            MemberKind::Property => function | required,
            MemberKind::Indexer => function - Modifiers::STATIC,
            MemberKind::Event => function,
            MemberKind::Method => function | Modifiers::ASYNC | Modifiers::PARTIAL,
            MemberKind::Constructor => common | Modifiers::STATIC,
            MemberKind::Finalizer => Modifiers::UNSAFE | Modifiers::EXTERN,
            MemberKind::Operator | MemberKind::Conversion
                if member.is_in_interface() || !member.is(Modifiers::STATIC) =>
            {
                function - Modifiers::PARTIAL
            }
            MemberKind::Operator | MemberKind::Conversion => (common | Modifiers::STATIC) - Modifiers::PARTIAL,
        }
    }

    pub(super) fn member_modifiers(&mut self, member: Declared) {
        if !self.allow_modifiers(member.node, member.name, self.allowed_on(member)) {
            return;
        }
        let is = |modifiers| member.is(modifiers);
        let is_private =
            self.model.member_access(member.id) == Access::Private && member.decl.explicit_interface.is_none();
        let is_class_member = !member.is_in_interface();
        let owner_is = |modifiers| member.owner.modifiers.intersects(modifiers);
        let (id, message) = match () {
            () if is(Modifiers::CONST) && is(Modifiers::STATIC) => {
                ("CS0504", "the constant {} cannot be marked static")
            }
            () if is(OVERRIDING) && is_private => ("CS0621", "{} is virtual or abstract, so it cannot be private"),
            () if is(OVERRIDING) && is(Modifiers::STATIC) && is_class_member => {
                ("CS0112", "{} is static, so it cannot be virtual, abstract or an override")
            }
            () if is(Modifiers::OVERRIDE) && is(Modifiers::NEW | Modifiers::VIRTUAL) => {
                ("CS0113", "{} is an override, so it cannot be new or virtual")
            }
            () if is(Modifiers::SEALED) && !is(Modifiers::OVERRIDE) && is_class_member => {
                ("CS0238", "{} is no override, so it cannot be sealed")
            }
            () if is(Modifiers::ABSTRACT) && is(Modifiers::EXTERN) => {
                ("CS0180", "{} cannot be both abstract and extern")
            }
            () if is(Modifiers::ABSTRACT) && is(Modifiers::SEALED) => {
                ("CS0502", "{} cannot be both abstract and sealed")
            }
            () if is(Modifiers::ABSTRACT) && is(Modifiers::VIRTUAL) => {
                ("CS0503", "{} cannot be both abstract and virtual")
            }
            () if is(Modifiers::ABSTRACT) && is_class_member && !owner_is(Modifiers::ABSTRACT) => {
                ("CS0513", "{} is abstract, but its class is not")
            }
            () if is(Modifiers::VIRTUAL) && owner_is(Modifiers::SEALED) => {
                ("CS0549", "{} is virtual, but its class is sealed")
            }
            () if is(Modifiers::READONLY) && is(Modifiers::VOLATILE) => {
                ("CS0678", "{} cannot be both volatile and readonly")
            }
            () if is(Modifiers::READONLY) && is(Modifiers::STATIC) && member.decl.kind != MemberKind::Field => {
                ("CS8657", "{} is static, so it cannot be readonly")
            }
            () if is(Modifiers::REQUIRED) && is(Modifiers::STATIC) => {
                ("CS0106", "{} is static, so it cannot be required")
            }
            () if is(Modifiers::PROTECTED) && member.decl.extension.is_some() => {
                ("CS9302", "{} is an extension, so it cannot be protected")
            }
            () if is(Modifiers::PROTECTED) && !is(Modifiers::OVERRIDE) => {
                return self.protected_member(member.owner, member.name);
            }
            () => return,
        };
        self.error(member.name, id, message);
    }
}
