//! `new`, initializers and attributes.

use super::Binder;
use super::lookup::Wanted;
use super::names::Bound;
use super::value::{Argument, Form, Receiver, Value};
use crate::base::Name;
use crate::decl::{TypeKind, TypeRef};
use crate::lang::csharp::syntax::ast::{Attribute, Expr, Ident, New, NewArray};
use crate::model::{Known, Meaning, Target, Ty, UseKind};

impl<'a> Binder<'a> {
    pub(super) fn new_object(&mut self, new: &'a New) -> Value<'a> {
        let ty = new.ty.as_ref().map(|written| self.resolve(written));
        let arguments = self.arguments(&new.arguments);
        let Some(ty) = ty else { return Value::typeless(Form::New((new, arguments, self.env.clone()).into())) };
        self.construct(new, &ty, arguments);
        Value::of(ty)
    }

    pub(super) fn construct(&mut self, new: &'a New, ty: &Ty, mut arguments: Vec<Argument<'a>>) {
        if self.kind_of(ty) == Some(TypeKind::Delegate) && arguments.len() == 1 {
            self.convert(arguments.remove(0).value, ty);
        } else {
            self.call_constructor(ty, new.ident, UseKind::New, arguments);
        }
        if let Some(initializer) = &new.initializer {
            self.initialize(ty, initializer);
        }
    }

    pub(super) fn call_constructor(&mut self, ty: &Ty, ident: Ident, kind: UseKind, arguments: Vec<Argument<'a>>) {
        // Only a constructor's own chain may reach a protected one of its base.
        let wanted = Wanted { is_through_instance: kind == UseKind::New, ..Wanted::named(".ctor") };
        let constructors = self.callables(&self.declared_in(ty, ty, wanted));
        let outcome = self.resolve_overloads(&constructors, &arguments, &[]);
        if *ty == Ty::Unknown {
            self.record_as(Ident { name: Name::new(".ctor"), ..ident }, Target::Unknown, kind, false, None);
        }
        if outcome.best.is_empty() && self.is_checking() {
            self.fault_constructor(ty, ident, &constructors, &arguments);
        }
        self.errors += usize::from(outcome.best.is_empty() && !constructors.is_empty());
        self.finish_call(&outcome, ident, kind, arguments);
    }

    fn initialize(&mut self, ty: &Ty, initializer: &'a Expr) {
        let Expr::Braces(elements) = initializer else { return };
        for element in elements {
            match element {
                Expr::Assign { target, value, operator } if operator.name.is_empty() => match &**target {
                    Expr::Name(name) => self.initialize_member(ty, name.ident, value),
                    Expr::Index { arguments, at, .. } => {
                        let arguments = self.arguments(arguments);
                        let element = self.index(ty, arguments, *at);
                        self.initialize_value(&element, value);
                    }
                    Expr::Collection(keys, at) => {
                        let arguments = keys.iter().map(|(_, key)| self.bind(key).into()).collect();
                        let element = self.index(ty, arguments, *at);
                        self.initialize_value(&element, value);
                    }
                    _ => drop(self.type_of(element)),
                },
                _ => {
                    let values =
                        if let Expr::Braces(values) = element { values } else { std::slice::from_ref(element) };
                    let arguments: Vec<Argument> = values.iter().map(|value| self.bind(value).into()).collect();
                    let at = arguments.first().map_or(Ident::NONE.at, |first| first.value.at);
                    if self.call_by_pattern(ty, "Add", arguments.clone(), at, true).is_none() {
                        arguments.into_iter().for_each(|argument| self.convert(argument.value, &Ty::Unknown));
                    }
                }
            }
        }
    }

    pub(super) fn initialize_member(&mut self, ty: &Ty, name: Ident, value: &'a Expr) {
        let kind = if matches!(value, Expr::Braces(..)) { UseKind::Read } else { UseKind::Write };
        let member = match self.member_of(Receiver::Value(ty.clone()), name, Vec::new(), kind, true) {
            Bound::Value(member) => self.settle(member, None),
            Bound::Meaning(_) => Ty::Unknown,
        };
        self.initialize_value(&member, value);
    }

    fn initialize_value(&mut self, ty: &Ty, value: &'a Expr) {
        if matches!(value, Expr::Braces(..)) { self.initialize(ty, value) } else { drop(self.assign(value, ty)) }
    }

    pub(super) fn new_array(&mut self, array: &'a NewArray) -> Ty {
        array.sizes.iter().for_each(|size| drop(self.type_of(size)));
        let ty = match &array.ty {
            Some(written) => {
                let ty = self.resolve(written);
                array.initializer.iter().for_each(|initializer| drop(self.assign(initializer, &ty)));
                ty
            }
            None => {
                let (mut values, mut pending) = (Vec::new(), Vec::from_iter(&array.initializer));
                while let Some(next) = pending.pop() {
                    match next {
                        Expr::Braces(elements) => pending.extend(elements.iter().rev()),
                        _ => values.push(self.bind(next)),
                    }
                }
                let element =
                    self.common_type(&values).or_else(|| self.natural_type(values.first()?)).unwrap_or_default();
                values.into_iter().for_each(|value| self.convert(value, &element));
                Ty::Array(element.into(), array.rank)
            }
        };
        if array.is_on_stack { self.model.known(Known::Span, ty.parts()) } else { ty }
    }

    pub(super) fn attributes(&mut self, attributes: &'a [Attribute]) {
        for attribute in attributes {
            let (ty, ident) = self.attribute_type(&attribute.ty);
            let arguments = self.arguments(&attribute.arguments);
            self.call_constructor(&ty, ident, UseKind::New, arguments);
            attribute.assignments.iter().for_each(|(name, value)| self.initialize_member(&ty, *name, value));
        }
    }

    /// Of a missing base, only the name tells.
    fn may_derive_from_missing_attribute(&self, ty: &Ty) -> bool {
        let classes = ty.id().into_iter().flat_map(|id| self.model.ancestry(id).classes.clone());
        let is_attribute = |base: &Ty| matches!(base, Ty::Missing(name, _) if name.ends_with("Attribute"));
        let mut lineage = classes.filter_map(|class| class.id()).chain(ty.id());
        lineage.any(|id| self.model.bases(id).missing.iter().any(is_attribute))
    }

    /// `[Name]` means `NameAttribute` if there is one (C# specification 22.3).
    fn attribute_type(&mut self, written: &TypeRef) -> (Ty, Ident) {
        let TypeRef::Path(path) = written else { return (Ty::Unknown, Ident::NONE) };
        let mut suffixed = path.clone();
        let Some(last) = suffixed.segments.last_mut() else { return (Ty::Unknown, Ident::NONE) };
        let ident = Ident { name: last.name, at: last.at };
        last.name = Name::new(&format!("{}Attribute", last.name));
        let suffixed = TypeRef::Path(suffixed);
        let is_attribute = |written| match self.model.meaning(self.scope, written, &mut ()) {
            Meaning::Type(ty @ Ty::Named(..)) => {
                self.may_derive_from_missing_attribute(&ty)
                    || !self.instances(&ty, &self.model.known(Known::Attribute, &[])).is_empty()
            }
            _ => false,
        };
        let is_plain = !is_attribute(&suffixed) && is_attribute(written);
        (self.resolve(if is_plain { written } else { &suffixed }), ident)
    }
}
