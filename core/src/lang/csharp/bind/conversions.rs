//! Implicit conversions between types (C# specification 10.2), and user-defined ones (10.5).

use super::Binder;
use super::type_facts::{ARRAY_INTERFACES, Fit};
use super::value::{Constant, Form, Value};
use crate::base::Name;
use crate::decl::Primitive::{self, *};
use crate::decl::{Modifiers, TypeKind, Variance};
use crate::model::{MemberId, Ty};

/// Variance can ask about ever larger types.
const VARIANCE_DEPTH: usize = 16;

pub fn widens(from: Primitive, to: Primitive) -> bool {
    let targets: &[Primitive] = match from {
        SByte => &[Int16, Int32, Int64, IntPtr],
        Byte => &[Int16, UInt16, Int32, UInt32, Int64, UInt64, IntPtr, UIntPtr],
        Int16 => &[Int32, Int64, IntPtr],
        UInt16 => &[Int32, UInt32, Int64, UInt64, IntPtr, UIntPtr],
        Char => &[UInt16, Int32, UInt32, Int64, UInt64, IntPtr, UIntPtr],
        Int32 => &[Int64, IntPtr],
        UInt32 => &[Int64, UInt64, UIntPtr],
        IntPtr => &[Int64],
        UIntPtr => &[UInt64],
        Int64 | UInt64 => &[],
        _ => return (from, to) == (Single, Double),
    };
    targets.contains(&to) || matches!(to, Single | Double | Decimal)
}

fn holds(primitive: Primitive, value: i128) -> bool {
    match primitive {
        SByte => i8::try_from(value).is_ok(),
        Byte => u8::try_from(value).is_ok(),
        Int16 => i16::try_from(value).is_ok(),
        UInt16 => u16::try_from(value).is_ok(),
        _ => value >= 0,
    }
}

impl<'a> Binder<'a> {
    /// Identity, reference and boxing conversions.
    pub(super) fn is_subtype(&self, from: &Ty, to: &Ty) -> Fit {
        self.subtype_within(from, to, VARIANCE_DEPTH)
    }

    fn subtype_within(&self, from: &Ty, to: &Ty, depth: usize) -> Fit {
        let same = self.same(from, to);
        if same != Fit::No || depth == 0 {
            return same;
        }
        let by_reference = |from: &Ty, to: &Ty| match self.is_reference_type(from) || from.is_opaque() {
            true => self.subtype_within(from, to, depth - 1),
            false => self.same(from, to),
        };
        let is_ours = |ty: &Ty| ty.id().is_some_and(|id| self.model.index.ty(id).in_library.is_none());
        let from = if self.is_value_type(to) { from } else { self.underlying(from) };
        match (from, to) {
            (Ty::Pointer(_) | Ty::FunctionPointer(_), _) => Fit::No,
            _ if from.id().is_some_and(|id| self.model.index.ty(id).modifiers.contains(Modifiers::REF))
                || self.is(from, Void) =>
            {
                Fit::No
            }
            _ if *to == Ty::Dynamic || self.is(to, Object) => Fit::Yes,
            (Ty::Array(a, x), Ty::Array(b, y)) if x == y => by_reference(a, b),
            (Ty::Array(a, 1), Ty::Named(_, b))
                if ARRAY_INTERFACES.iter().any(|&known| self.model.is_known(to, known)) =>
            {
                by_reference(a, &b[0])
            }
            (_, Ty::Named(id, wanted)) if !self.is_value_type(to) => {
                let parameters = &self.model.type_decl(*id).type_parameters;
                let variance = |position: usize| {
                    parameters.get(position.wrapping_sub(self.model.index.ty(*id).outer_arity)).map(|p| p.variance)
                };
                let varies = |instance: &Ty| {
                    Fit::all(instance.parts().iter().zip(wanted.iter()).enumerate().map(|(position, (have, want))| {
                        match variance(position) {
                            Some(Variance::Out) => by_reference(have, want),
                            Some(Variance::In) => by_reference(want, have),
                            _ => self.same(have, want),
                        }
                    }))
                };
                // A type from a missing package cannot derive from one of ours.
                let unseen = self.is_incomplete(from)
                    && !is_ours(to)
                    && !self.model.index.ty(*id).modifiers.contains(Modifiers::SEALED);
                Fit::any(self.instances(from, to).iter().map(varies)).max(if unseen { Fit::Maybe } else { Fit::No })
            }
            _ if to.is_type_parameter() => (from.is_type_parameter() && self.foundations(from).contains(to)).into(),
            _ if to.is_opaque() && self.is_incomplete(from) => Fit::Maybe,
            _ => Fit::No,
        }
    }

    /// From an array, a span or a string to a span: a standard conversion since C# 14.
    pub(super) fn is_span_conversion(&self, from: &Ty, to: &Ty) -> bool {
        let Some((wanted, is_read_only)) = self.span_element(to).filter(|_| self.language_version >= 14) else {
            return false;
        };
        let element = match (from, self.span_element(from)) {
            (Ty::Array(element, 1), _) => element,
            (_, Some((element, _))) if is_read_only => element,
            _ => return is_read_only && self.is(from, String) && self.is(wanted, Char),
        };
        self.same(element, wanted) == Fit::Yes
            || is_read_only && self.is_reference_type(element) && self.is_subtype(element, wanted) == Fit::Yes
    }

    /// The conversions that may stand before and after a user-defined one (10.4.2).
    pub(super) fn standard(&self, from: &Ty, to: &Ty) -> Fit {
        let (source, target) =
            if self.is_nullable(to) { (self.underlying(from), self.underlying(to)) } else { (from, to) };
        let special = match (source, target) {
            (Ty::Tuple(a, _), Ty::Tuple(b, _)) if a.len() == b.len() => {
                Fit::all(a.iter().zip(b.iter()).map(|(a, b)| self.converts(a, b)))
            }
            (Ty::Pointer(_) | Ty::FunctionPointer(_), Ty::Pointer(target)) if self.is(target, Void) => Fit::Yes,
            _ => match self.model.primitive_of(source).zip(self.model.primitive_of(target)) {
                Some((a, b)) => (a == b || widens(a, b)).into(),
                None => self.same(source, target).or(|| self.is_span_conversion(from, to).into()),
            },
        };
        special.or(|| self.is_subtype(from, to))
    }

    /// Like [`Binder::standard`], with what `null` and constants add.
    pub(super) fn standard_from(&self, value: &Value, to: &Ty) -> Fit {
        if matches!(value.form, Form::Null) {
            let takes_null = self.is_reference_type(to)
                || self.is_nullable(to)
                || matches!(to, Ty::Pointer(_) | Ty::FunctionPointer(_) | Ty::MaybeNullable(_));
            return if takes_null || !to.is_opaque() { takes_null.into() } else { Fit::Maybe };
        }
        let target = self.underlying(to);
        let narrows = match (self.model.primitive_of(&value.ty), self.model.primitive_of(target), value.constant) {
            (_, _, Constant::No) => false,
            (Some(source), None, Constant::Integer(0)) => {
                source != Char && self.kind_of(target) == Some(TypeKind::Enum)
            }
            (Some(Int32), Some(to @ (SByte | Byte | Int16 | UInt16 | UInt32 | UInt64 | UIntPtr)), constant)
            | (Some(Int64), Some(to @ UInt64), constant) => {
                if let Constant::Integer(number) = constant {
                    holds(to, number)
                } else {
                    true
                }
            }
            _ => false,
        };
        Fit::from(narrows).or(|| self.standard(&value.ty, to))
    }

    /// Any implicit conversion from one type to another.
    pub(super) fn converts(&self, from: &Ty, to: &Ty) -> Fit {
        self.converts_typed(&Value::of(from.clone()), to)
    }

    pub(super) fn converts_typed(&self, value: &Value, to: &Ty) -> Fit {
        self.standard_from(value, to).or(|| match self.user_defined(value, to, false) {
            Some((_, fit)) => fit,
            // A missing type may declare a conversion with any type that its package can see.
            None if value.has_type()
                && (value.ty.is_opaque() && !self.is_only_ours(to)
                    || to.is_opaque() && !self.is_only_ours(&value.ty)) =>
            {
                Fit::Maybe
            }
            None => (self.inline_array_element(&value.ty).is_some() && self.span_element(to).is_some()).into(),
        })
    }

    fn is_only_ours(&self, ty: &Ty) -> bool {
        let is_ours = |ty: &Ty| ty.id().is_some_and(|id| self.model.index.ty(id).in_library.is_none());
        is_ours(self.underlying(ty)) || ty.is_type_parameter() || self.kind_of(ty) == Some(TypeKind::Interface)
    }

    pub(super) fn inline_array_element(&self, ty: &Ty) -> Option<Ty> {
        let id = ty.id().filter(|&id| self.is_value_type(ty) && self.model.has_attribute(id, "InlineArray"))?;
        let field =
            self.model.members_of(id).find(|&member| self.model.member_kind(member) == crate::decl::MemberKind::Field);
        Some(field.map_or(Ty::Unknown, |field| self.model.signature(field).ty.seen_through(ty)))
    }

    /// The operator that converts `value` to `to`: the one with the most exact source and target.
    pub(super) fn user_defined(&self, value: &Value, to: &Ty, is_cast: bool) -> Option<(MemberId, Fit)> {
        let (source, target) = (self.underlying(&value.ty), self.underlying(to));
        if self.kind_of(source) == Some(TypeKind::Interface) || self.kind_of(target) == Some(TypeKind::Interface) {
            return None;
        }
        // The conversions among numbers, `decimal` too, are the language's own.
        let has_operators = |ty: &&Ty| self.model.primitive_of(ty).is_none_or(|primitive| primitive == String);
        let mut owners: Vec<Ty> =
            [source, target].into_iter().filter(has_operators).flat_map(|ty| self.foundations(ty)).collect();
        if let Some((first, id)) = owners.first().cloned().and_then(|first| first.id().map(|id| (first, id))) {
            owners.extend(self.model.ancestry(id).classes.iter().rev().skip(1).map(|base| base.seen_through(&first)));
        }
        let either_way = |a: &Ty, b: &Ty| if is_cast && !self.is(a, Object) { self.standard(a, b) } else { Fit::No };
        let is_lifted = self.is_nullable(&value.ty) && (self.is_nullable(to) || self.is_reference_type(to));
        let mut found = Vec::new();
        for (owner, id) in owners.iter().filter_map(|owner| Some((owner, owner.id()?))) {
            let names = ["implicit", "explicit"].into_iter().take(1 + usize::from(is_cast));
            let operators = names.flat_map(|name| self.model.members_named(id, Name::new(name)));
            for member in operators.filter(|&operator| self.suits_checking(operator)) {
                let signature = self.model.signature(member);
                let Some((_, input)) = signature.parameters.first() else { continue };
                let (input, output) = (input.seen_through(owner), signature.ty.seen_through(owner));
                let lifts = || if is_lifted { self.standard(source, &input) } else { Fit::No };
                let fit = self.standard_from(value, &input).or(lifts).or(|| either_way(&input, &value.ty));
                let fit = if fit == Fit::No {
                    fit
                } else {
                    fit.min(self.standard(&output, to).or(|| either_way(to, &output)))
                };
                let exactness =
                    u8::from(self.same(source, &input) == Fit::Yes) + u8::from(self.same(&output, target) == Fit::Yes);
                found.extend((fit != Fit::No).then_some((fit, exactness, input, member)));
            }
        }
        // Among equals, the narrowest source.
        let is_narrower = |a: &Ty, b: &Ty| self.standard(a, b) == Fit::Yes;
        let best = found.into_iter().reduce(|best, next| match (next.0, next.1).cmp(&(best.0, best.1)) {
            std::cmp::Ordering::Greater => next,
            std::cmp::Ordering::Equal if is_narrower(&next.2, &best.2) && !is_narrower(&best.2, &next.2) => next,
            _ => best,
        });
        best.map(|(fit, _, _, member)| (member, fit))
    }
}
