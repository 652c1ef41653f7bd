//! Records: their parameters, and the members that the compiler makes unless the author does.

use crate::base::Name;
use crate::decl::{Access, AccessorKind, MemberKind, Modifiers, Passing, Primitive, TypeKind};
use crate::lang::csharp::bind::{Fit, is_value};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::declarations::Declared;
use crate::lang::csharp::storage::has_storage;
use crate::lang::csharp::syntax;
use crate::lang::csharp::syntax::ast::Function;
use crate::model::index::TypeId;
use crate::model::tree::NodeKind::*;
use crate::model::tree::{Node, Role};
use crate::model::{Known, MemberId, Ty};

/// What the compiler's own member would be, which one of the author's must be too.
struct Expected {
    access: Access,
    returns: Ty,
    /// Derived records override it.
    is_overridable: bool,
}

impl<'a> Rules<'a> {
    /// An assembly shows a record as a class with an `EqualityContract`, which is private in a sealed one.
    pub(in super::super) fn is_record(&self, ty: &Ty) -> bool {
        let Some(id) = ty.id() else { return false };
        let entry = self.model.index.ty(id);
        if entry.kind != TypeKind::Class || entry.in_library.is_none() {
            return entry.kind == TypeKind::Record;
        }
        if !entry.modifiers.contains(Modifiers::SEALED) {
            return self.types.members_named(id, Name::new("EqualityContract")).next().is_some();
        }
        entry.namespace != "System" && !self.types.instances(ty, &self.model.known(Known::Equatable, &[])).is_empty()
    }

    pub(super) fn record_parameters(&mut self, id: TypeId, node: Node<'a>) {
        let entry = self.model.index.ty(id);
        let count = Function(node).parameter_nodes().count();
        for parameter in Function(node).parameter_nodes() {
            let name = parameter.part(Role::Name);
            let ty = self.resolve(parameter.part(Role::Type));
            if matches!(syntax::parameter(parameter).passing, Passing::Ref | Passing::Out) {
                self.error(parameter, "CS0631", "the parameter of a record cannot be ref or out");
            } else if name.name() == entry.name {
                self.error(name, "CS0542", "{} cannot have the name of its type");
            } else if Function(node).type_parameters().iter().any(|it| it.name == name.name()) {
                self.error(name, "CS0102", "{} is the name of a type parameter already");
            } else if name.name() == "Clone" {
                self.error(name, "CS8859", "no member of a record can be named Clone");
            } else if count == 1 && entry.kind == TypeKind::Record && ty == self.own_type() {
                self.error(node.part(Role::Name), "CS8910", "the parameters of {} are those of its copy constructor");
            }
            for member in self.model.members_named(id, name.name()) {
                self.positional_member(member, name, &ty);
            }
        }
    }

    /// `member` has the name of a parameter, whose type is `ty`.
    fn positional_member(&mut self, member: MemberId, name: Node, ty: &Ty) {
        let model = self.model;
        if has_storage(model, member) && model.role(member).is_some() {
            let mut bases = self.types.ancestry(member.owner).classes.iter().filter_map(Ty::id);
            let is_inherited = bases.any(|base| model.members_named(base, name.name()).next().is_some());
            let has_init = model.member_decl(member).accessors.iter().any(|(kind, _)| *kind == AccessorKind::Init);
            if has_init && !is_inherited {
                self.needs_init(name);
            }
            if matches!(ty, Ty::Pointer(_)) {
                self.error(name, "CS8908", "a record cannot hold the pointer {}");
            } else if self.is_stack_only(ty) {
                self.error(name, "CS8345", "only a ref struct can hold {}");
            }
        }
        let setter = model.overridden(member).and_then(|above| self.accessor_of(above, false));
        if model.role(member).is_some() && matches!(setter, Some((AccessorKind::Set, _))) {
            self.error(name, "CS8853", "{} has init, and the abstract property above has set");
        }

        let ancestry = model.ancestry(member.owner);
        let member = model.canonical(member);
        let decl = model.member_decl(member);
        let own = &model.signature(member).ty;
        let base = ancestry.classes.iter().find(|base| base.id() == Some(member.owner));
        let has_type = self.types.same(&base.map_or(own.clone(), |base| own.seen_through(base)), ty) != Fit::No;
        let is_readable =
            decl.accessors.is_empty() || decl.is(Modifiers::OVERRIDE) || self.accessor_of(member, true).is_some();
        let fits = has_type && is_readable && !model.is_static(member) && is_value(decl.kind);
        if decl.explicit_interface.is_none() && !fits {
            self.error(name, "CS8866", "the member {} must be a readable property or field of its parameter's type");
        }
    }

    pub(super) fn record_member(&mut self, member: Declared<'a>) {
        let model = self.model;
        let Declared { id, decl, name, owner, .. } = member;
        let signature = model.signature(id);
        if decl.explicit_interface.is_some() {
            return;
        }
        if decl.name == "Clone" {
            return self.error(name, "CS8859", "no member of a record can be named Clone");
        }
        if has_storage(model, id) && !member.is(Modifiers::STATIC) && matches!(signature.ty, Ty::Pointer(_)) {
            return self.error(name, "CS8908", "a record cannot hold the pointer {}");
        }
        if !decl.type_parameters.is_empty() {
            return;
        }
        let own = self.own_type();
        let bases = model.bases(id.owner);
        let base = bases.class.as_ref().filter(|base| self.is_record(base));
        let takes = |ty: &Ty| matches!(&signature.parameters[..], [(Passing::Value, only)] if only == ty);
        let is_class = owner.kind == TypeKind::Record;
        let is_open = is_class && !owner.modifiers.contains(Modifiers::SEALED);
        let inherited_access = if is_open || base.is_some() { Access::Protected } else { Access::Private };
        let boolean = model.primitive(Primitive::Boolean);

        let expected = match (decl.name.as_str(), decl.kind) {
            ("Equals", _) if takes(&model.primitive(Primitive::Object)) || base.is_some_and(takes) => {
                return self.error(name, "CS0111", "a record has this Equals already");
            }
            ("==" | "!=", _) if signature.parameters.iter().all(|(_, ty)| *ty == own) => {
                return self.error(name, "CS0111", "a record has this operator already");
            }
            ("GetHashCode" | "ToString", MemberKind::Method) if decl.parameters.is_empty() => {
                if !member.is(Modifiers::OVERRIDE) {
                    self.error(name, "CS8869", "in a record, {} must override that of object");
                } else if is_open && member.is(Modifiers::SEALED) && decl.name == "GetHashCode" {
                    self.error(name, "CS8870", "{} cannot be sealed, since its record is not");
                }
                return;
            }
            (".ctor", _) if is_class && takes(&own) => return self.copy_constructor(member, base),
            ("Equals", _) if takes(&own) => {
                Expected { access: Access::Public, returns: boolean, is_overridable: is_open }
            }
            ("PrintMembers", _) if takes(&model.external("System.Text", "StringBuilder")) => {
                Expected { access: inherited_access, returns: boolean, is_overridable: is_open }
            }
            ("EqualityContract", MemberKind::Property) if is_class => {
                if self.accessor_of(id, true).is_none() {
                    self.error(name, "CS8906", "{} needs a getter");
                }
                Expected { access: inherited_access, returns: model.known(Known::Type, &[]), is_overridable: is_open }
            }
            ("EqualityContract", _) if is_class => return self.error(name, "CS0102", "a record has {} already"),
            ("Deconstruct", MemberKind::Method) if self.gives_all_parameters(id) => {
                Expected { access: Access::Public, returns: model.primitive(Primitive::Void), is_overridable: false }
            }
            _ => return,
        };
        if base.is_some() && expected.access == Access::Protected && !member.is(Modifiers::OVERRIDE) {
            let error = if decl.kind == MemberKind::Method { "CS8871" } else { "CS8876" };
            return self.error(name, error, "{} must override that of the base record");
        }
        self.stands_in_for(member, &expected);
    }

    fn stands_in_for(&mut self, member: Declared, expected: &Expected) {
        let is_virtual = member.is(Modifiers::VIRTUAL | Modifiers::ABSTRACT | Modifiers::OVERRIDE);
        let (id, message) = if self.model.member_access(member.id) != expected.access {
            match expected.access {
                Access::Public => ("CS8873", "in a record, {} must be public"),
                Access::Protected => ("CS8875", "in this record, {} must be protected"),
                _ => ("CS8879", "in this record, {} must be private"),
            }
        } else if self.types.same(&self.model.signature(member.id).ty, &expected.returns) == Fit::No {
            ("CS8874", "in a record, {} must return {type}")
        } else if member.is(Modifiers::STATIC) {
            ("CS8877", "in a record, {} cannot be static")
        } else if expected.is_overridable && (!is_virtual || member.is(Modifiers::SEALED)) {
            ("CS8872", "{} must be virtual, since its record is not sealed")
        } else {
            return;
        };
        self.error_about(member.name, id, message, &expected.returns);
    }

    /// Whether it has an `out` parameter for each of the record's own.
    fn gives_all_parameters(&self, method: MemberId) -> bool {
        let Some(constructor) = self.primary_constructor_of(method.owner) else { return false };
        let outputs = self.model.signature(constructor).parameters.iter().map(|(_, ty)| (Passing::Out, ty.clone()));
        outputs.len() > 0 && outputs.eq(self.model.signature(method).parameters.iter().cloned())
    }

    fn copy_constructor(&mut self, member: Declared<'a>, base: Option<&Ty>) {
        let is_reachable = matches!(self.model.member_access(member.id), Access::Public | Access::Protected);
        if !is_reachable && !member.owner.modifiers.contains(Modifiers::SEALED) {
            self.error(member.name, "CS8878", "the copy constructor must be public or protected, as {} is not sealed");
        }
        let calls_right_one = match (member.node.child_of_kind(ConstructorInitializer), base) {
            (Some(initializer), _) if initializer.has_token("this") => false,
            (Some(initializer), Some(base)) => self.callee_of(initializer).is_none_or(
                |called| matches!(&self.model.signature(called).parameters[..], [(_, only)] if only.id() == base.id()),
            ),
            (_, base) => base.is_none(),
        };
        if !calls_right_one {
            self.error(member.name, "CS8868", "the copy constructor of {} must call that of its base");
        }
    }
}
