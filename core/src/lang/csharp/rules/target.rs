//! Features that the language has and the target framework lacks, as when .NET Standard 2.0 meets a new `LangVersion`.
//!
//! Some need a type that their code never names, as `init` needs `IsExternalInit`, and which a project may declare itself.
//! Others need the runtime, whose class library lists what it can do as the constants of `RuntimeFeature`.

use super::Rules;
use super::declarations::{Declared, has_body};
use crate::base::Name;
use crate::decl::{Access, MemberKind, Modifiers, Passing};
use crate::model::Ty;
use crate::model::tree::NodeKind::{Accessor, Argument, Constraint, Tuple, TupleType};
use crate::model::tree::{Node, Role};

const COMPILER_SERVICES: &str = "System.Runtime.CompilerServices";

const DEFAULT_IMPLEMENTATIONS: &str = "DefaultImplementationsOfInterfaces";

impl Rules<'_> {
    pub(super) fn target_support(&mut self, node: Node) {
        match node.kind() {
            Accessor if node.part(Role::Name).name() == "init" => self.needs_init(node.part(Role::Name)),
            Constraint if node.has_token("allows") => {
                self.needs_runtime(node, "ByRefLikeGenerics", "CS9240", "allows ref struct");
            }
            // The build adds `System.ValueTuple` to some projects that do not name it, so this is no certain error.
            Tuple | TupleType if !is_deconstructed_into(node) && !self.has_type("System", "ValueTuple") => {
                self.doubt(node, "a tuple, which the class library lacks");
            }
            _ => {}
        }
    }

    pub(super) fn target_support_of_member(&mut self, member: Declared) {
        if member.is(Modifiers::REQUIRED) {
            for marker in ["RequiredMemberAttribute", "CompilerFeatureRequiredAttribute"] {
                self.needs_marker(member.name, marker, "CS0656", "a required member");
            }
        }
        if member.decl.kind == MemberKind::Field && member.decl.passing != Passing::Value {
            self.needs_runtime(member.name, "ByRefFields", "CS9064", "a ref field");
        }
        if member.is_in_interface() {
            self.target_support_in_interface(member);
        }
    }

    fn target_support_in_interface(&mut self, member: Declared) {
        let is_explicit = member.decl.explicit_interface.is_some();
        if member.is(Modifiers::STATIC) && member.is(Modifiers::ABSTRACT | Modifiers::VIRTUAL) {
            self.needs_runtime(member.name, "VirtualStaticsInInterfaces", "CS8919", "a static abstract member");
        } else if member.is(Modifiers::STATIC | Modifiers::CONST) {
            // Compilers differ: the newest allow it as a preview.
            if !self.runtime_has(DEFAULT_IMPLEMENTATIONS) {
                self.doubt(member.name, "a static member of an interface, on an old runtime");
            }
        } else if member.has_body() || is_explicit {
            let accessor = member.accessors().find(|&accessor| has_body(accessor));
            let place = accessor.map_or(member.name, |accessor| accessor.part(Role::Name));
            self.needs_runtime(place, DEFAULT_IMPLEMENTATIONS, "CS8701", "an implementation in an interface");
        } else {
            self.access_in_interface(member.name, self.model.member_access(member.id));
            for accessor in member.accessors().filter(|accessor| accessor.has_token("protected")) {
                self.access_in_interface(accessor.part(Role::Name), Access::Protected);
            }
        }
    }

    /// Of a member, an accessor or a nested type.
    pub(super) fn access_in_interface(&mut self, name: Node, access: Access) {
        if matches!(access, Access::Protected | Access::ProtectedInternal | Access::PrivateProtected) {
            self.needs_runtime(name, DEFAULT_IMPLEMENTATIONS, "CS8707", "a protected member of an interface");
        }
    }

    /// For an override whose type is narrower than that of what it overrides.
    pub(super) fn needs_covariant_returns(&mut self, member: Declared) {
        let id = if member.decl.kind == MemberKind::Method { "CS8830" } else { "CS8831" };
        self.needs_runtime(member.name, "CovariantReturnsOfClasses", id, "an override with a narrower type");
    }

    pub(super) fn needs_init(&mut self, place: Node) {
        self.needs_marker(place, "IsExternalInit", "CS0518", "an init accessor");
    }

    fn needs_marker(&mut self, place: Node, marker: &str, id: &'static str, construct: &str) {
        if !self.has_type(COMPILER_SERVICES, marker) {
            let message = format!("{construct} needs the type {COMPILER_SERVICES}.{marker}, which is not declared");
            self.error_unless_extended(place, id, &message, &Ty::Unknown);
        }
    }

    fn needs_runtime(&mut self, place: Node, feature: &str, id: &'static str, construct: &str) {
        if !self.runtime_has(feature) {
            let message = format!("the target framework does not support {construct}");
            self.error_unless_extended(place, id, &message, &Ty::Unknown);
        }
    }

    fn has_type(&self, namespace: &str, name: &str) -> bool {
        self.model.usable_types(self.model.assembly_of(self.scope), namespace, name).next().is_some()
    }

    fn runtime_has(&self, feature: &str) -> bool {
        let user = self.model.assembly_of(self.scope);
        let mut lists = self.model.usable_types(user, COMPILER_SERVICES, "RuntimeFeature");
        lists.any(|list| self.model.members_named_for(user, list, Name::new(feature)).next().is_some())
    }
}

/// `(a, b) = point;` makes no tuple.
fn is_deconstructed_into(tuple: Node) -> bool {
    let nested = tuple.ancestors().take_while(|outer| matches!(outer.kind(), Tuple | Argument));
    nested.last().unwrap_or(tuple).role() == Role::Left
}
