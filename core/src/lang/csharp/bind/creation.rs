//! `new` (C# specification 12.8.17), initializers and attributes.

use super::Binder;
use super::lookup::Wanted;
use super::value::{Argument, Form, TargetTypedNew, Value};
use crate::base::Name;
use crate::decl::{Primitive, TypeKind, TypeRef};
use crate::lang::csharp::syntax::ast::{self, Function, Ident};
use crate::lang::csharp::syntax::{rank, type_ref};
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Known, Meaning, Target, Ty, UseKind};

impl<'a> Binder<'a> {
    pub(super) fn new_object(&mut self, node: Node<'a>) -> Value<'a> {
        let ty = node.child(Role::Type).map(|written| self.resolve(written));
        let arguments = self.arguments(node);
        let Some(ty) = ty else {
            return Value::typeless(Form::New(TargetTypedNew { node, arguments, env: self.env.clone() }.into()));
        };
        self.construct(node, &ty, arguments);
        Value::of(ty)
    }

    pub(super) fn construct(&mut self, new: Node<'a>, ty: &Ty, mut arguments: Vec<Argument<'a>>) {
        if self.kind_of(ty) == Some(TypeKind::Delegate) && arguments.len() == 1 {
            self.convert(arguments.remove(0).value, ty);
        } else {
            let ident = match new.child(Role::Type) {
                Some(written) => Ident::last_of(written).unwrap_or(Ident::NONE),
                None => Ident::new("new", new.start()),
            };
            let made = if let Ty::Tuple(elements, _) = ty { &self.model.value_tuple(elements) } else { ty };
            self.call_constructor(made, ident, UseKind::New, arguments);
        }
        if let Some(initializer) = new.child_of_kind(NodeKind::Initializer) {
            self.initialize(ty, initializer);
        }
    }

    pub(super) fn call_constructor(&mut self, ty: &Ty, ident: Ident, kind: UseKind, arguments: Vec<Argument<'a>>) {
        // Only a constructor's own chain may reach a protected one of its base.
        let wanted = Wanted { is_through_instance: kind == UseKind::New, ..Wanted::named(".ctor") };
        let constructors = self.callables(&self.declared_in(ty, ty, wanted));
        let outcome = self.resolve_overloads(&constructors, &arguments, &[]);
        if *ty == Ty::Unknown {
            self.record_as(Ident::new(".ctor", ident.at), Target::Unknown, kind, false, None);
        }
        if outcome.best.is_empty() {
            if self.is_checking() {
                self.diagnose_constructor(ty, ident, &constructors, &arguments);
            }
            self.errors += usize::from(!constructors.is_empty());
        }
        self.finish_call(&outcome, ident, kind, arguments);
    }

    /// An object initializer or a collection initializer.
    fn initialize(&mut self, ty: &Ty, initializer: Node<'a>) {
        for element in initializer.children() {
            if element.kind() != NodeKind::Assignment || element.operator() != "=" {
                self.add_element(ty, element);
                continue;
            }
            let target = element.part(Role::Left);
            let value = element.part(Role::Right);
            let keys = match target.kind() {
                NodeKind::Identifier => {
                    self.initialize_member(ty, Ident::of(target), value);
                    continue;
                }
                NodeKind::Element => self.arguments(target),
                // The grammar may take `[key]` for a collection.
                NodeKind::Collection => target.children().map(|key| self.bind(key).into()).collect(),
                _ => {
                    self.type_of(element);
                    continue;
                }
            };
            let indexed = self.index(ty, keys, target.start());
            self.initialize_value(&indexed, value);
        }
    }

    /// `a` or `{ a, b }` in a collection initializer, which calls `Add`.
    fn add_element(&mut self, collection: &Ty, element: Node<'a>) {
        let arguments: Vec<Argument> = match element.kind() {
            NodeKind::Initializer => element.children().map(|value| self.bind(value).into()).collect(),
            _ => vec![self.bind(element).into()],
        };
        let at = arguments.first().map_or(element.start(), |first| first.value.start());
        if self.call_or_extend(collection, "Add", arguments.clone(), at).is_none() {
            if self.is_checking() {
                self.diagnose_add(collection, &arguments, at);
            }
            for argument in arguments {
                self.settle(argument.value, Some(&Ty::Unknown));
            }
        }
    }

    pub(super) fn initialize_member(&mut self, ty: &Ty, name: Ident, value: Node<'a>) {
        // `Items = { a, b }` reads the member, and adds to what it holds.
        let kind = if value.kind() == NodeKind::Initializer { UseKind::Read } else { UseKind::Write };
        let member = self.type_of_member(ty, name, kind);
        self.initialize_value(&member, value);
    }

    fn initialize_value(&mut self, ty: &Ty, value: Node<'a>) {
        if value.kind() == NodeKind::Initializer {
            self.initialize(ty, value);
        } else {
            self.assign(value, ty);
        }
    }

    /// Also `stackalloc`.
    pub(super) fn new_array(&mut self, node: Node<'a>) -> Ty {
        let initializer = node.child_of_kind(NodeKind::Initializer);
        let ty = match node.child(Role::Type) {
            Some(written) => {
                let ranks =
                    written.chain(Role::Type).into_iter().filter_map(|level| level.child_of_kind(NodeKind::Rank));
                for size in ranks.flat_map(Node::children) {
                    let size = self.bind(size);
                    if node.kind() == NodeKind::StackAlloc {
                        self.convert(size, &self.model.primitive(Primitive::Int32));
                    } else {
                        self.array_index(size, node.start());
                    }
                }
                let ty = self.resolve(written);
                if let Some(initializer) = initializer {
                    self.assign(initializer, &ty);
                }
                ty
            }
            None => Ty::Array(self.inferred_element(initializer).into(), rank(node)),
        };
        if node.kind() == NodeKind::StackAlloc { self.model.known(Known::Span, ty.parts()) } else { ty }
    }

    /// An index or a size, which may be of any of four integral types.
    pub(super) fn array_index(&mut self, value: Value<'a>, nearby: u32) {
        let integral = [Primitive::Int32, Primitive::UInt32, Primitive::Int64, Primitive::UInt64];
        let mut types = integral.into_iter().map(|primitive| self.model.primitive(primitive));
        let ty = types.find(|ty| self.converts_typed(&value, ty) == super::type_facts::Fit::Yes);
        let is_from_end = self.is_known_here(&value.ty, Known::Index) || self.is_known_here(&value.ty, Known::Range);
        match ty {
            Some(ty) => _ = self.coerce(value, &ty, nearby),
            None if is_from_end || value.ty.is_opaque() && value.has_type() => _ = self.settle(value, None),
            None => self.convert_near(value, &self.model.primitive(Primitive::Int32), nearby),
        }
    }

    /// Binds the elements of `new[] { ... }`.
    fn inferred_element(&mut self, initializer: Option<Node<'a>>) -> Ty {
        let mut values = Vec::new();
        let mut pending = Vec::from_iter(initializer);
        while let Some(next) = pending.pop() {
            if next.kind() == NodeKind::Initializer {
                pending.extend(Vec::from_iter(next.children()).into_iter().rev());
            } else {
                values.push(self.bind(next));
            }
        }
        let element = self.common_type(&values).or_else(|| self.natural_type(values.first()?)).unwrap_or_default();
        for value in values {
            self.convert(value, &element);
        }
        element
    }

    pub(super) fn attributes(&mut self, function: Function<'a>) {
        for attribute in function.attributes() {
            let name = attribute.part(Role::Name);
            let ty = self.attribute_type(&type_ref(name));
            let (assignments, arguments): (Vec<_>, Vec<_>) = ast::arguments(attribute).partition(|it| it.is_assignment);
            let arguments = arguments.into_iter().map(|argument| self.argument(argument)).collect();
            self.call_constructor(&ty, Ident::last_of(name).unwrap_or(Ident::NONE), UseKind::New, arguments);
            for assignment in assignments {
                self.initialize_member(&ty, assignment.name.unwrap_or(Ident::NONE), assignment.value);
            }
        }
    }

    /// Of a missing base, only the name tells.
    fn may_derive_from_missing_attribute(&self, ty: &Ty) -> bool {
        let Some(id) = ty.id() else { return false };
        let is_attribute = |base: &Ty| matches!(base, Ty::Missing(name, _) if name.ends_with("Attribute"));
        let mut lineage = self.ancestry(id).classes.iter().filter_map(Ty::id).chain([id]);
        lineage.any(|id| self.model.bases(id).missing.iter().any(is_attribute))
    }

    fn is_attribute_class(&self, written: &TypeRef) -> bool {
        let Meaning::Type(ty @ Ty::Named(..)) = self.model.meaning(self.scope, written, &mut ()) else { return false };
        self.may_derive_from_missing_attribute(&ty)
            || !self.instances(&ty, &self.model.known(Known::Attribute, &[])).is_empty()
    }

    /// `[Name]` means `NameAttribute` if there is one (22.3).
    fn attribute_type(&mut self, written: &TypeRef) -> Ty {
        let TypeRef::Path(path) = written else { return Ty::Unknown };
        let mut suffixed = path.clone();
        let Some(last) = suffixed.segments.last_mut() else { return Ty::Unknown };
        last.name = Name::new(&format!("{}Attribute", last.name));
        let suffixed = TypeRef::Path(suffixed);
        let exists = |written| {
            matches!(
                self.model.meaning(self.scope, written, &mut ()),
                Meaning::Type(Ty::Named(..) | Ty::TypeParameter(..))
            )
        };
        let is_verbatim =
            path.segments.last().is_some_and(|last| self.tree.root().source()[last.at as usize..].starts_with('@'));
        // A class that is no attribute may only be the namesake of one in a missing package.
        let is_plain = is_verbatim || !self.is_attribute_class(&suffixed) && self.is_attribute_class(written);
        if !is_plain && self.is_checking() && exists(written) {
            let is_ambiguous = self.is_attribute_class(written);
            if is_ambiguous || !exists(&suffixed) {
                self.diagnose_attribute_name(path.segments[path.segments.len() - 1].at, is_ambiguous);
            }
        }
        self.resolve_written(if is_plain { written } else { &suffixed })
    }
}
