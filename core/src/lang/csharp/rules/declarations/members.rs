//! Fields, constants, methods, constructors and finalizers (C# specification 15.4 to 15.6, 15.11 to 15.13).

use indexmap::IndexSet;

use super::{Declared, has_body};
use crate::base::Name;
use crate::decl::{Access, MemberKind, Modifiers, Passing, Primitive, TypeKind};
use crate::lang::csharp::bind::{is_value, width};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::bodies::holds;
use crate::lang::csharp::storage::has_storage;
use crate::lang::csharp::syntax::ast::{self, Function};
use crate::model::tree::Node;
use crate::model::tree::NodeKind::ConstructorInitializer;
use crate::model::{self, Body, Constant, MemberId, Symbol, Ty, Use, UseKind};

/// How many constants or constructors a search for a cycle visits.
const MOST_VISITED: usize = 64;

impl<'a> Rules<'a> {
    pub(super) fn member_declaration(&mut self, member: Declared<'a>) {
        let Declared { id, decl, node, name, owner } = member;
        self.member_modifiers(member);
        self.member_name(member);
        self.target_support_of_member(member);
        let ids = match decl.kind {
            MemberKind::Field => ["CS0052"; 2],
            MemberKind::Property => ["CS0053"; 2],
            MemberKind::Indexer => ["CS0054", "CS0055"],
            MemberKind::Operator | MemberKind::Conversion => ["CS0056", "CS0057"],
            MemberKind::Event => ["CS7025"; 2],
            _ => ["CS0050", "CS0051"],
        };
        if decl.explicit_interface.is_none() {
            self.exposed_signature(node, name, Symbol::Member(id), ids);
        }
        if owner.modifiers.contains(Modifiers::STATIC) && decl.extension.is_none() {
            self.in_static_class(member);
        }
        if decl.extension.is_some() {
            self.extension_member(member);
        }
        if matches!(owner.kind, TypeKind::Record | TypeKind::RecordStruct) {
            self.record_member(member);
        }
        match decl.kind {
            MemberKind::EnumMember => self.enum_member(member),
            MemberKind::Field => self.field(member),
            MemberKind::Property | MemberKind::Indexer => self.property(member),
            MemberKind::Event => self.event(member),
            MemberKind::Method => self.method(member),
            MemberKind::Constructor => self.constructor(member),
            MemberKind::Operator | MemberKind::Conversion => self.operator_declaration(member),
            MemberKind::Finalizer if !owner.kind.is_class() => {
                self.error(name, "CS0575", "only a class has a finalizer")
            }
            MemberKind::Finalizer => self.body_presence(member, node, name),
        }
        if has_storage(self.model, id) {
            self.storage(member);
        }
        if member.is(Modifiers::PARTIAL) {
            self.partial_member(member);
        }
        if member.is(Modifiers::REQUIRED) {
            self.required_member(member);
        }
        if member.is(Modifiers::OVERRIDE) {
            self.override_member(member);
        } else if decl.explicit_interface.is_some() {
            self.explicit_implementation(member);
        } else {
            self.hidden_abstract_member(member);
            self.hidden_required_member(member);
        }
        let is_fixed =
            member.is(Modifiers::STATIC | Modifiers::CONST) && !member.is(Modifiers::ABSTRACT | Modifiers::VIRTUAL);
        if member.is_in_interface() && !is_fixed && self.has_variance(id.owner) {
            self.variance_of_member(member);
        }
    }

    fn in_static_class(&mut self, member: Declared) {
        let (id, message) = match member.decl.kind {
            MemberKind::Operator | MemberKind::Conversion => ("CS0715", "a static class has no operators"),
            MemberKind::Finalizer => ("CS0711", "a static class has no finalizer"),
            MemberKind::Indexer => ("CS0720", "a static class has no indexers"),
            _ if self.model.is_static(member.id) => return,
            MemberKind::Constructor => ("CS0710", "a static class has no instance constructors"),
            _ => ("CS0708", "{} is in a static class, so it must be static"),
        };
        self.error(member.name, id, message);
    }

    /// Of a method or an accessor.
    pub(super) fn body_presence(&mut self, member: Declared, function: Node, name: Node) {
        let may_be_open = member.is_in_interface()
            && !member.is(Modifiers::STATIC | Modifiers::VIRTUAL | Modifiers::SEALED)
            && self.model.member_access(member.id) != Access::Private
            && member.decl.explicit_interface.is_none();
        match has_body(function) {
            true if member.is(Modifiers::ABSTRACT) => self.error(name, "CS0500", "{} is abstract, so it has no body"),
            true if member.is(Modifiers::EXTERN) => self.error(name, "CS0179", "{} is extern, so it has no body"),
            false if !may_be_open && !member.is(Modifiers::ABSTRACT | Modifiers::EXTERN | Modifiers::PARTIAL) => {
                self.error(name, "CS0501", "{} needs a body, since it is not abstract, extern or partial");
            }
            _ => {}
        }
    }

    pub(super) fn restricted_result(&mut self, node: Node) {
        if let Some(written) = Function(node).returns()
            && self.is_restricted(&self.resolve(written))
        {
            self.error(written, "CS1599", "{} cannot be returned");
        }
    }

    fn method(&mut self, member: Declared<'a>) {
        self.body_presence(member, member.node, member.name);
        self.restricted_result(member.node);
        let returns_nothing = self.is(&self.model.signature(member.id).ty, Primitive::Void);
        if member.decl.name == "Main"
            && self.settings.needs_entry_point
            && member.is(Modifiers::ASYNC)
            && returns_nothing
        {
            self.doubt(member.name, "an async void Main, which cannot start a program");
        }
        if member.is(Modifiers::ASYNC) && !member.has_body() {
            self.error(member.name, "CS1994", "{} has no body, so it cannot be async");
        }
        if member.is(Modifiers::OVERRIDE) || member.decl.explicit_interface.is_some() {
            self.constraints_from_above(member);
        }
        let has_finalizer = self.model.members_named(member.id.owner, Name::new("~")).next().is_some();
        if member.decl.name == "Finalize" && member.decl.parameters.is_empty() && member.decl.type_parameters.is_empty()
        {
            let overrides_own = self.model.override_chain(member.id).any(|it| self.model.member_place(it).is_some());
            if member.is(Modifiers::OVERRIDE) && !overrides_own {
                self.error(member.name, "CS0249", "write a finalizer instead of overriding Finalize");
            } else if has_finalizer {
                self.error(member.name, "CS0111", "the finalizer is named Finalize already");
            }
        }
    }

    fn constructor(&mut self, member: Declared<'a>) {
        let Declared { decl, node, name, owner, .. } = member;
        let initializer = node.child_of_kind(ConstructorInitializer);
        self.body_presence(member, node, name);
        if member.is(Modifiers::EXTERN) && initializer.is_some() {
            self.error(name, "CS8091", "{} is extern, so it calls no other constructor");
        }
        if member.is(Modifiers::STATIC) {
            if member.is(Modifiers::ACCESS) {
                self.error(name, "CS0515", "a static constructor has no accessibility");
            } else if !decl.parameters.is_empty() {
                self.error(name, "CS0132", "a static constructor has no parameters");
            } else if let Some(initializer) = initializer {
                self.error(initializer, "CS0514", "a static constructor calls no other");
            }
            return;
        }
        self.chained_constructor(node, name);
        let has_primary = self.primary_constructor_of(member.id.owner).is_some();
        let is_only_declared = member.is(Modifiers::PARTIAL) && !member.has_body();
        let is_copy = owner.kind == TypeKind::Record
            && matches!(&self.model.signature(member.id).parameters[..], [(_, only)] if *only == self.own_type());
        if member.is_in_interface() {
            self.error(name, "CS0526", "an interface has no instance constructors");
        } else if owner.kind.is_value_type() && decl.parameters.is_empty() && !member.is(Modifiers::PUBLIC) {
            self.error(name, "CS8958", "a struct's constructor without parameters must be public");
        } else if owner.kind.is_value_type() && initializer.is_some_and(|it| it.has_token("base")) {
            self.error(name, "CS0522", "a struct's constructor cannot call base");
        } else if has_primary && !is_copy && !is_only_declared && !initializer.is_some_and(|it| it.has_token("this")) {
            self.error(name, "CS8862", "beside a primary constructor, {} must call this(...)");
        }
        let Some(initializer) = initializer else { return };
        let calls_default =
            self.callee_of(initializer).is_some_and(|it| self.model.role(it) == Some(model::Role::Implicit));
        if has_primary && owner.kind.is_value_type() && calls_default {
            self.error(initializer, "CS8982", "beside a primary constructor, this() must call one that is declared");
        } else if self.callee_of(initializer) == Some(member.id) {
            self.error(initializer, "CS0516", "this constructor calls itself");
        } else if initializer.has_token("this")
            && self.is_in_cycle(member.id, &|it| it.kind == UseKind::Call && it.name == "this")
        {
            self.error(initializer, "CS0768", "this constructor calls itself through others");
        }
    }

    /// Whether the member is reached again through the uses that `is_link`.
    fn is_in_cycle(&self, start: MemberId, is_link: &dyn Fn(&Use) -> bool) -> bool {
        let model = self.model;
        let mut found = IndexSet::new();
        let mut member = start;
        for next in 0..MOST_VISITED {
            if let Some(place) = model.member_place(member) {
                let span = if let (Body::Expression(value), true) = (place.body, is_value(model.member_kind(member))) {
                    value
                } else {
                    place.extent.span
                };
                let uses =
                    self.bindings.unit_at(model, place.part.document, place.name_at).map(|unit| unit.uses(model));
                let links = uses
                    .iter()
                    .flat_map(|uses| uses.iter())
                    .filter(|it| it.is_proved && span.holds(it.at) && is_link(it));
                found.extend(links.filter_map(|it| it.target.member()));
                if model.member_kind(member) == MemberKind::EnumMember && matches!(place.body, Body::None) {
                    found.extend(member.previous());
                }
            }
            let Some(&further) = found.get_index(next) else { break };
            member = further;
        }
        found.contains(&start)
    }

    fn circular_constant(&mut self, member: Declared) {
        let is_constant = |id| {
            self.model.member_kind(id) == MemberKind::EnumMember || self.model.member_decl(id).is(Modifiers::CONST)
        };
        let is_link = |it: &Use| it.kind == UseKind::Read && it.target.member().is_some_and(is_constant);
        if self.types.member_constant(member.id) == Some(Constant::Unknown) && self.is_in_cycle(member.id, &is_link) {
            self.error(member.name, "CS0110", "the value of {} depends on itself");
        }
    }

    fn enum_member(&mut self, member: Declared<'a>) {
        self.circular_constant(member);
        if let Some(value) = member.node.initial_value() {
            return self.constant_initializer(member.name, value, &self.types.enum_base(member.id.owner));
        }
        let primitive = self.types.constant_type(&self.own_type());
        if let (Some(Constant::Integer(value)), Some(primitive)) = (self.types.member_constant(member.id), primitive)
            && !holds(primitive, value)
        {
            self.error(member.name, "CS0543", "the value of {} is too large for its enum");
        }
    }

    fn field(&mut self, member: Declared<'a>) {
        let Declared { node, name, owner, .. } = member;
        let ty = &self.model.signature(member.id).ty;
        if member.is(Modifiers::CONST) {
            self.constant_type(Function(node).returns().unwrap_or(name), ty);
            self.circular_constant(member);
            if let Some(value) = name.parent().and_then(Node::initial_value) {
                self.constant_initializer(name, value, ty);
            }
        } else if member.is_in_interface() && !member.is(Modifiers::STATIC) {
            self.error(name, "CS0525", "an interface has no instance fields");
        } else if owner.modifiers.contains(Modifiers::READONLY) && !member.is(Modifiers::STATIC | Modifiers::READONLY) {
            self.error(name, "CS8340", "{} is in a readonly struct, so it must be readonly");
        }
        if member.decl.passing != Passing::Value {
            if !owner.modifiers.contains(Modifiers::REF) {
                self.error(name, "CS9059", "only a ref struct has ref fields");
            } else if self.is_stack_only(ty) {
                self.error(name, "CS9050", "the field {} cannot refer to a ref struct");
            }
        }
        let primitive = self.types.constant_type(ty);
        let is_atomic = match primitive {
            Some(primitive) => {
                !matches!(primitive, Primitive::Int64 | Primitive::UInt64 | Primitive::Double | Primitive::Decimal)
            }
            None => {
                self.types.is_reference_type(ty)
                    || matches!(ty, Ty::Pointer(_) | Ty::FunctionPointer(_))
                    || !self.types.is_known_well(ty)
            }
        };
        if member.is(Modifiers::VOLATILE) && !is_atomic {
            self.error(name, "CS0677", "a field of the type of {} cannot be volatile");
        }
        if member.is(Modifiers::FIXED) {
            self.fixed_buffer(member, ty);
        }
    }

    fn fixed_buffer(&mut self, member: Declared, element: &Ty) {
        let is_simple = self.model.primitive_of(element).is_some_and(|it| {
            it.is_value_type() && !matches!(it, Primitive::Decimal | Primitive::IntPtr | Primitive::UIntPtr)
        });
        if !member.owner.kind.is_value_type() {
            self.error(member.name, "CS1642", "only a struct has fixed buffers");
        } else if !self.is_in_unsafe(member.name) {
            self.error(member.name, "CS0214", "the fixed buffer {} needs an unsafe context");
        } else if !is_simple && !element.is_opaque() {
            self.error(member.name, "CS1663", "a fixed buffer holds only numbers, characters or booleans");
        }
        let element_size = self.model.primitive_of(element).and_then(width).map_or(1, |bits| i128::from(bits) / 8);
        for size in member.name.parent().into_iter().flat_map(ast::arguments).map(|it| it.value) {
            match self.body.constant(size) {
                Some(Constant::Integer(..=0)) => {
                    self.error(size, "CS1665", "the size of a fixed buffer must be positive")
                }
                Some(Constant::Integer(count)) if count * element_size > i32::MAX.into() => {
                    self.error(size, "CS1664", "this fixed buffer is too large")
                }
                _ if self.is_not_constant(size) => self.error(size, "CS0133", "the size {} is no constant"),
                _ => {}
            }
        }
        if member.name.parent().into_iter().flat_map(ast::arguments).count() != 1 {
            self.error(member.name, "CS7092", "the fixed buffer {} needs one size");
        }
    }

    fn storage(&mut self, member: Declared) {
        let ty = &self.model.signature(member.id).ty;
        let written = Function(member.node).returns().unwrap_or(member.name);
        let is_static = member.is(Modifiers::STATIC);
        if self.is_restricted(ty) {
            self.error(written, "CS0610", "no field or property has the type {}");
        } else if self.is_stack_only(ty) && (is_static || !member.owner.modifiers.contains(Modifiers::REF)) {
            self.error(written, "CS8345", "only an instance of a ref struct can hold {}");
        } else if member.owner.kind.is_value_type() && !is_static && self.leads_back(ty, member.id.owner) {
            self.error(member.name, "CS0523", "through {}, the struct holds itself");
        } else if member.owner.kind.is_value_type()
            && member.owner.arity > 0
            && ty.id() == Some(member.id.owner)
            && *ty != self.own_type()
        {
            self.doubt(member.name, "a struct with a static field of another instance of itself");
        }
    }
}
