//! Explicit conversions (C# specification 10.3).

use super::Binder;
use super::target_typing::Casting;
use super::type_facts::{ARRAY_INTERFACES, Fit};
use super::value::{Form, Value};
use crate::decl::{Modifiers, Primitive, TypeKind, Variance};
use crate::model::{Known, Ty};

impl<'a> Binder<'a> {
    /// Whether an expression can be cast to a type.
    pub fn casts(&mut self, value: &Value<'a>, to: &Ty) -> Fit {
        let implicit = self.fits(value, to);
        if let (Form::Tuple(elements, _), Ty::Tuple(types, _)) = (&value.form, self.underlying(to))
            && elements.len() == types.len()
        {
            return Fit::all(elements.iter().zip(types.iter()).map(|(element, ty)| self.casts(element, ty)));
        }
        if !value.has_type() && !value.is_null() {
            return implicit;
        }
        let built_in = if value.is_null() { Fit::No } else { self.casts_by_language(&value.ty, to) };
        implicit.max(built_in).or(|| self.user_defined(value, to, Casting::Explicit).map_or(Fit::No, |(_, fit)| fit))
    }

    /// Numbers, characters and enums, which can all be cast to one another.
    pub fn is_scalar(&self, ty: &Ty) -> bool {
        self.is_number(ty) || self.kind_of(ty) == Some(TypeKind::Enum)
    }

    pub fn is_number(&self, ty: &Ty) -> bool {
        self.model
            .primitive_of(ty)
            .is_some_and(|primitive| primitive.is_value_type() && primitive != Primitive::Boolean)
    }

    /// Without an operator that someone declared.
    pub fn casts_by_language(&self, from: &Ty, to: &Ty) -> Fit {
        let (source, target) = (self.underlying(from), self.underlying(to));
        let is_pointer = |ty: &Ty| matches!(ty, Ty::Pointer(_) | Ty::FunctionPointer(_));
        let is_address = |ty: &Ty| {
            is_pointer(ty)
                || self.model.primitive_of(ty).is_some_and(|it| it != Primitive::Char && super::width(it).is_some())
        };
        match (source, target) {
            _ if self.is(source, Primitive::Void) || self.is(target, Primitive::Void) => Fit::No,
            _ if is_pointer(target) && self.is_nullable(from) => Fit::No,
            _ if to.is_type_parameter() && source != to && self.is_nullable(from) => self.is_subtype(from, to),
            _ if is_pointer(source) || is_pointer(target) => Fit::from(is_address(source) && is_address(target)),
            _ if self.is_scalar(source) && self.is_scalar(target) => Fit::Yes,
            (Ty::Tuple(sources, _), Ty::Tuple(targets, _)) if sources.len() == targets.len() => {
                Fit::all(sources.iter().zip(targets.iter()).map(|(from, to)| {
                    let declared = self.user_defined(&Value::of(from.clone()), to, Casting::Explicit);
                    self.casts_by_language(from, to).max(declared.map_or(Fit::No, |(_, fit)| fit))
                }))
            }
            _ if let (Some(span), Ty::Array(element, 1)) = (self.span_of(target), source) => {
                self.may_be(element, span.element)
            }
            _ => self.standard(source, target).or(|| self.may_be(source, target)),
        }
    }

    /// Whether one object may be of both types: the identity, reference, boxing and unboxing conversions, either way.
    pub fn may_be(&self, from: &Ty, to: &Ty) -> Fit {
        if self.is_incomplete(from) || self.is_incomplete(to) {
            return Fit::Maybe;
        }
        let related = self.is_subtype(from, to).or(|| self.is_subtype(to, from));
        let is_interface = |ty: &Ty| self.kind_of(ty) == Some(TypeKind::Interface);
        let is_open = |ty: &Ty| {
            let is_sealed = ty
                .id()
                .is_some_and(|id| self.model.index.ty(id).modifiers.intersects(Modifiers::SEALED | Modifiers::STATIC));
            is_interface(ty) || ty.is_type_parameter() || self.kind_of(ty).is_some_and(TypeKind::is_class) && !is_sealed
        };
        let by_reference = |a: &Ty, b: &Ty| match self.is_reference_type(a) && self.is_reference_type(b) {
            true => self.may_be(a, b),
            false => self.same(a, b),
        };
        let is_list = |ty: &Ty| ARRAY_INTERFACES.iter().any(|&known| self.model.is_known(ty, known));
        related.or(|| match (from, to) {
            (Ty::Array(a, x), Ty::Array(b, y)) if x == y => by_reference(a, b),
            (Ty::Array(element, 1), list) | (list, Ty::Array(element, 1)) if is_list(list) => {
                by_reference(element, &list.parts()[0])
            }
            _ if is_interface(from) && is_open(to) || is_interface(to) && is_open(from) => Fit::Yes,
            _ if self.is_value_type(from) && !from.is_type_parameter() => Fit::No,
            _ if self.is_value_type(to) && !to.is_type_parameter() => Fit::No,
            // A sealed class may have the interface by variance.
            _ if is_interface(from) || is_interface(to) => {
                let (interface, sealed) = if is_interface(from) { (from, to) } else { (to, from) };
                Fit::any(self.instances(sealed, interface).iter().map(|instance| self.is_subtype(interface, instance)))
            }
            (Ty::Named(a, lefts), Ty::Named(b, rights)) if a == b && self.kind_of(from) == Some(TypeKind::Delegate) => {
                Fit::all(lefts.iter().zip(rights.iter()).enumerate().map(|(position, (left, right))| {
                    match self.variance(*a, position) {
                        Variance::None => self.same(left, right),
                        Variance::Out => by_reference(left, right),
                        Variance::In => self
                            .same(left, right)
                            .or(|| (self.is_reference_type(left) && self.is_reference_type(right)).into()),
                    }
                }))
            }
            _ => Fit::from(self.model.is_known(from, Known::Enum) && to.is_type_parameter() && self.is_value_type(to)),
        })
    }
}
