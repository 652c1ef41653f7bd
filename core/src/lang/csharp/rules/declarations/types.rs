//! Classes, structs, interfaces, enums and delegates as wholes: their bases, and their layout (C# specification 15.2.4,
//! 16.4, 18.2.4, 19.2).

use indexmap::IndexSet;

use crate::base::Name;
use crate::decl::{Modifiers, Primitive, TypeKind, Variance};
use crate::lang::csharp::bind::{Fit, width};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::storage::{has_initializer, has_storage};
use crate::lang::csharp::syntax::ast;
use crate::model::index::TypeId;
use crate::model::tree::NodeKind::{Member, ParameterList};
use crate::model::tree::{Node, Role};
use crate::model::{self, Known, MemberId, Symbol, Ty};

/// How many types a search for a cycle visits.
const MOST_VISITED: usize = 256;

impl<'a> Rules<'a> {
    pub(super) fn type_declaration(&mut self, id: TypeId, node: Node<'a>) {
        let entry = self.model.index.ty(id);
        let name = node.part(Role::Name);
        self.type_modifiers(entry, node);
        self.type_name(id, name);
        self.members_hidden_by_type(id, name);
        self.partial_type(id, node);
        self.bases(id, node);
        if entry.kind == TypeKind::Delegate {
            self.exposed_signature(node, name, Symbol::Type(id), ["CS0058", "CS0059"]);
            self.restricted_result(node);
            self.variance_of_signature(node, Variance::Out);
        }
        if node.child_of_kind(ParameterList).is_some() && entry.kind != TypeKind::Delegate {
            self.primary_constructor(id, node);
        }
        if matches!(entry.kind, TypeKind::Record | TypeKind::RecordStruct) {
            self.record_parameters(id, node);
        }
        self.chained_constructor(node, name);
        if entry.parent.is_some_and(|parent| self.model.index.ty(parent).kind == TypeKind::Interface) {
            self.access_in_interface(name, entry.access);
        }
        if entry.parent.is_some_and(|parent| self.has_variance(parent))
            && !matches!(entry.kind, TypeKind::Interface | TypeKind::Delegate)
        {
            self.error(name, "CS8427", "{} cannot be declared in an interface with in or out parameters");
        }
        let is_first =
            self.model.authored_parts(id).next().is_some_and(|part| {
                part.document == self.scope.document && self.model.part(part).name_at == name.start()
            });
        if is_first {
            self.field_initializers_of_struct(id, name);
            self.implemented_interfaces(id, name);
        }
    }

    fn bases(&mut self, id: TypeId, node: Node<'a>) {
        let entry = self.model.index.ty(id);
        let name = node.part(Role::Name);
        let mut listed: Vec<Ty> = Vec::new();
        for (position, written) in ast::bases(node).types.into_iter().enumerate() {
            let base = self.resolve(written);
            let kind = self.types.kind_of(&base);
            match kind {
                _ if base.is_opaque() => continue,
                _ if entry.kind == TypeKind::Enum => {
                    let is_integral = self.model.primitive_of(&base).is_some_and(|it| {
                        width(it).is_some() && !matches!(it, Primitive::Char | Primitive::IntPtr | Primitive::UIntPtr)
                    });
                    if !is_integral || position > 0 {
                        self.error(written, "CS1008", "an enum rests on an integral type, and {} is none");
                    }
                    continue;
                }
                _ if base == Ty::Dynamic => self.error(written, "CS1965", "nothing derives from dynamic"),
                _ if base.is_type_parameter() => {
                    self.error(written, "CS0689", "{} is a type parameter, so nothing derives from it")
                }
                None => self.error(written, "CS1521", "{} cannot be a base"),
                Some(TypeKind::Interface) => self.base_interface(id, written, &base, &listed),
                _ if !entry.kind.is_class() => self.error(written, "CS0527", "{} is no interface"),
                _ if listed.iter().any(|it| self.types.kind_of(it) != Some(TypeKind::Interface)) => {
                    self.error(written, "CS1721", "{} is a second base class")
                }
                _ if position > 0 && !listed.is_empty() => {
                    self.error(written, "CS1722", "the base class {} must come before the interfaces")
                }
                _ => self.base_class(id, name, written, &base),
            }
            if base.id().is_some_and(|base| self.depends_on(base, id))
                || written.descendants().any(|it| self.is_inherited_through(it, id))
            {
                let error = if entry.kind == TypeKind::Interface { "CS0529" } else { "CS0146" };
                self.error(name, error, "{} depends on itself through its bases");
            }
            let has_rivals = position > 0 || entry.modifiers.contains(Modifiers::PARTIAL);
            if has_rivals
                && base.mentions(&|it| matches!(it, Ty::Tuple(..)))
                && self.model.ancestry(id).classes.len() + usize::from(entry.parts.len() > 1) > 1
            {
                self.doubt(written, "the names in the tuples of several bases");
            }
            let may_expose = kind != Some(TypeKind::Interface) || entry.kind == TypeKind::Interface;
            if may_expose && self.exposes_file_type(&base) {
                self.error(name, "CS9053", "{} derives from a type that is local to its file");
            }
            listed.push(base);
        }
    }

    fn base_class(&mut self, id: TypeId, name: Node, written: Node, base: &Ty) {
        let model = self.model;
        let Some(above) = base.id().map(|id| model.index.ty(id)) else { return };
        let is_special = [Known::Array, Known::Delegate, Known::MulticastDelegate, Known::Enum, Known::ValueType]
            .iter()
            .any(|&it| model.is_known(base, it));
        if model.index.ty(id).modifiers.contains(Modifiers::STATIC) && !self.is(base, Primitive::Object) {
            self.error(written, "CS0713", "a static class cannot derive from {}");
        } else if above.modifiers.contains(Modifiers::STATIC) {
            self.error(name, "CS0709", "{} derives from a static class");
        } else if !above.kind.is_class() || above.modifiers.contains(Modifiers::SEALED) {
            self.error(written, "CS0509", "{} is sealed, so nothing derives from it");
        } else if is_special {
            self.error(written, "CS0644", "no class derives from {}");
        } else if self.is_less_accessible(base, Symbol::Type(id)) {
            let error = if self.is_less_accessible(&Ty::plain(base.id().unwrap_or(id)), Symbol::Type(id)) {
                "CS0060"
            } else {
                "CS9338"
            };
            self.error(name, error, "{} is more accessible than its base class");
        }
        match (model.index.ty(id).kind, above.kind) {
            (TypeKind::Class, _) if self.is_record(base) && !above.modifiers.contains(Modifiers::SEALED) => {
                self.error(written, "CS8865", "only a record derives from the record {}")
            }
            (TypeKind::Record, TypeKind::Class) if !self.is_record(base) && !self.is(base, Primitive::Object) => {
                self.error(written, "CS8864", "a record derives only from a record, and {} is none")
            }
            _ => {}
        }
    }

    fn base_interface(&mut self, id: TypeId, written: Node, base: &Ty, earlier: &[Ty]) {
        let entry = self.model.index.ty(id);
        if earlier.contains(base) {
            self.error(written, "CS0528", "{} is listed twice");
        } else if earlier.iter().any(|it| self.types.same(it, base) == Fit::Yes) {
            self.error(written, "CS8140", "{} is listed already, with other names in its tuples");
        } else if entry.modifiers.contains(Modifiers::STATIC) {
            self.error(written, "CS0714", "a static class cannot implement {}");
        } else if base.mentions(&|ty| *ty == Ty::Dynamic) {
            self.error(written, "CS1966", "{} has dynamic in it, so it cannot be implemented");
        } else if entry.kind == TypeKind::Interface && self.is_less_accessible(base, Symbol::Type(id)) {
            self.error_at(
                self.body.tree.root().first().part(Role::Name).start(),
                "CS0061",
                "this is more accessible than its base interface",
            );
        }

        if entry.kind == TypeKind::Interface {
            self.variance(written, base, Variance::Out);
        }
    }

    /// A type depends on its bases, and on the type around it (15.2.4.2).
    fn depends_on(&self, start: TypeId, wanted: TypeId) -> bool {
        let model = self.model;
        let is_interface = model.index.ty(wanted).kind == TypeKind::Interface;
        let mut found = IndexSet::from([start]);
        let mut next = 0;
        while let Some(&id) = found.get_index(next).filter(|_| next < MOST_VISITED) {
            if model.index.ty(id).in_library.is_none() {
                let bases = model.bases(id);
                let interfaces = if is_interface && model.index.ty(id).kind == TypeKind::Interface {
                    &bases.interfaces[..]
                } else {
                    &[]
                };
                found.extend(bases.class.iter().chain(interfaces).filter_map(Ty::id));
                found.extend(model.index.ty(id).parent);
            }
            next += 1;
        }
        found.contains(&wanted) && is_interface == (model.index.ty(start).kind == TypeKind::Interface)
    }

    /// Whether a struct holds itself through a field of this type.
    pub(super) fn leads_back(&self, ty: &Ty, owner: TypeId) -> bool {
        let model = self.model;
        let mut found = IndexSet::from([ty.clone()]);
        let mut next = 0;
        while let Some(ty) = found.get_index(next).filter(|_| next < MOST_VISITED).cloned() {
            match &ty {
                Ty::Named(id, _) if *id == owner => return true,
                Ty::Tuple(elements, _) => found.extend(elements.iter().cloned()),
                Ty::Named(id, _) if self.types.is_value_type(&ty) && model.index.ty(*id).in_library.is_none() => {
                    found.extend(
                        self.stored_members(*id)
                            .map(|field| model.signature(field).ty.seen_through(&ty).within_size_limit()),
                    );
                }
                _ => found.extend(model.argument_of(&ty, Known::Nullable).cloned()),
            }
            next += 1;
        }
        false
    }

    /// The fields of each instance, with the properties and the events that have one.
    pub(in super::super) fn stored_members(&self, id: TypeId) -> impl Iterator<Item = MemberId> + use<'a> {
        let model = self.model;
        model.members_of(id).filter(move |&member| has_storage(model, member) && !model.is_static(member))
    }

    fn field_initializers_of_struct(&mut self, id: TypeId, name: Node) {
        let model = self.model;
        let is_constructor = |member| model.role(member) != Some(model::Role::Implicit) && !model.is_static(member);
        if !model.index.ty(id).kind.is_value_type() || model.members_named(id, Name::new(".ctor")).any(is_constructor) {
            return;
        }
        if self.stored_members(id).any(|member| has_initializer(model, member)) {
            self.error(name, "CS8983", "the struct {} has initializers, so it needs a constructor");
        }
    }

    /// Whether it names a nested type that can be found only once the bases of `id` are known.
    fn is_inherited_through(&self, name: Node, id: TypeId) -> bool {
        if name.kind() != Member {
            return false;
        }
        let (Some(outer), Some(nested)) = (self.resolve(name.part(Role::Subject)).id(), self.resolve(name).id()) else {
            return false;
        };
        self.model.index.ty(nested).parent != Some(outer) && (outer == id || self.model.derives_from(outer, id))
    }
}
