//! Implicit conversions between types (C# specification 10.2), and user-defined ones (10.5).

use super::Binder;
use super::target_typing::Casting;
use super::type_facts::{ARRAY_INTERFACES, Fit};
use super::value::Value;
use crate::base::Name;
use crate::decl::Primitive::{self, *};
use crate::decl::{MemberKind, Modifiers, TypeKind, Variance};
use crate::model::index::TypeId;
use crate::model::{Constant, MemberId, Ty};

/// Variance can ask about ever larger types.
const VARIANCE_DEPTH: usize = 16;

/// 10.2.3.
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
        _ => return from == Single && to == Double,
    };
    targets.contains(&to) || matches!(to, Single | Double | Decimal)
}

/// For the types that a constant `int` or `long` may narrow to.
fn is_in_range(value: i128, primitive: Primitive) -> bool {
    match primitive {
        SByte => i8::try_from(value).is_ok(),
        Byte => u8::try_from(value).is_ok(),
        Int16 => i16::try_from(value).is_ok(),
        UInt16 => u16::try_from(value).is_ok(),
        _ => value >= 0,
    }
}

/// A user-defined conversion that the value fits.
struct Operator {
    member: MemberId,
    input: Ty,
    output: Ty,
    fit: Fit,
    /// The higher, the less its two ends need to be converted further.
    exactness: u8,
}

impl<'a> Binder<'a> {
    /// Identity, reference and boxing conversions.
    pub fn is_subtype(&self, from: &Ty, to: &Ty) -> Fit {
        self.subtype_within(from, to, VARIANCE_DEPTH)
    }

    fn subtype_within(&self, from: &Ty, to: &Ty, depth: usize) -> Fit {
        let same = self.same(from, to);
        if same != Fit::No {
            return same;
        }
        if depth == 0 {
            return Fit::Maybe;
        }
        // A nullable value is boxed as what it holds.
        let may_be_struct = self.is_value_type(to) || to.is_type_parameter() && !self.is_reference_type(to);
        let from = if may_be_struct { from } else { self.underlying(from) };
        let is_array_interface = || ARRAY_INTERFACES.iter().any(|&known| self.model.is_known(to, known));
        match (from, to) {
            (Ty::Pointer(_) | Ty::FunctionPointer(_), _) => Fit::No,
            _ if self.is_ref_struct(from) || self.is(from, Void) => Fit::No,
            _ if *to == Ty::Dynamic || self.is(to, Object) => Fit::Yes,
            (Ty::Array(a, x), Ty::Array(b, y)) if x == y => self.by_reference(a, b, depth),
            (Ty::Array(a, 1), Ty::Named(_, b)) if is_array_interface() => self.by_reference(a, &b[0], depth),
            (_, Ty::Named(id, _)) if !self.is_value_type(to) => {
                let instances = self.instances(from, to);
                let seen = Fit::any(instances.iter().map(|instance| self.varies_to(instance, to, *id, depth)));
                // A type from a missing package cannot derive from one of ours.
                let may_be_unseen = self.is_incomplete(from)
                    && (!self.is_from_source(to) || self.has_bases_past_limit(from))
                    && !self.model.index.ty(*id).modifiers.contains(Modifiers::SEALED);
                seen.max(if may_be_unseen { Fit::Maybe } else { Fit::No })
            }
            _ if to.is_type_parameter() => Fit::from(from.is_type_parameter() && self.foundations(from).contains(to)),
            _ if to.is_opaque() && self.is_incomplete(from) => Fit::Maybe,
            _ => Fit::No,
        }
    }

    /// Only references vary: `string[]` is an `object[]`, but `int[]` is not.
    fn by_reference(&self, from: &Ty, to: &Ty, depth: usize) -> Fit {
        if self.is_reference_type(from) || from.is_opaque() {
            self.subtype_within(from, to, depth - 1)
        } else {
            self.same(from, to)
        }
    }

    /// 18.2.3.3, for two instances of the generic type `id`.
    fn varies_to(&self, from: &Ty, to: &Ty, id: TypeId, depth: usize) -> Fit {
        let pairs = from.parts().iter().zip(to.parts()).enumerate();
        Fit::all(pairs.map(|(position, (have, want))| match self.variance(id, position) {
            Variance::Out => self.by_reference(have, want, depth),
            Variance::In => self.by_reference(want, have, depth),
            Variance::None => self.same(have, want),
        }))
    }

    /// From an array, a span or a string to a span: a standard conversion since C# 14.
    pub fn is_span_conversion(&self, from: &Ty, to: &Ty) -> bool {
        if self.language_version < 14 {
            return false;
        }
        let Some(wanted) = self.span_of(to) else { return false };
        let element = match (from, self.span_of(from)) {
            (Ty::Array(element, 1), _) => element,
            (_, Some(span)) if wanted.is_read_only => span.element,
            _ => return wanted.is_read_only && self.is(from, String) && self.is(wanted.element, Char),
        };
        self.same(element, wanted.element) == Fit::Yes
            || wanted.is_read_only
                && self.is_reference_type(element)
                && self.is_subtype(element, wanted.element) == Fit::Yes
    }

    /// The conversions that may stand before and after a user-defined one (10.4.2).
    pub fn standard(&self, from: &Ty, to: &Ty) -> Fit {
        let source = if self.is_nullable(to) { self.underlying(from) } else { from };
        let target = if self.is_nullable(to) { self.underlying(to) } else { to };
        let special = match (source, target) {
            (Ty::Tuple(a, _), Ty::Tuple(b, _)) if a.len() == b.len() => {
                Fit::all(a.iter().zip(b.iter()).map(|(a, b)| self.converts(a, b)))
            }
            (Ty::Pointer(_) | Ty::FunctionPointer(_), Ty::Pointer(target)) if self.is(target, Void) => Fit::Yes,
            _ => match (self.model.primitive_of(source), self.model.primitive_of(target)) {
                (Some(a), Some(b)) => Fit::from(a == b || widens(a, b)),
                _ => self.same(source, target).or(|| self.is_span_conversion(from, to).into()),
            },
        };
        special.or(|| self.is_subtype(from, to))
    }

    /// Like [`Binder::standard`], with what `null` and constants add.
    pub fn standard_from(&self, value: &Value, to: &Ty) -> Fit {
        if !value.is_null() {
            return self.constant_fits(value, self.underlying(to)).or(|| self.standard(&value.ty, to));
        }
        let takes_null = self.is_reference_type(to)
            || self.is_nullable(to)
            || matches!(to, Ty::Pointer(_) | Ty::FunctionPointer(_) | Ty::MaybeNullable(_));
        if !takes_null && to.is_opaque() { Fit::Maybe } else { takes_null.into() }
    }

    /// A constant narrows to a type that holds its value (10.2.11), and a zero converts to any enum (10.2.4).
    fn constant_fits(&self, value: &Value, to: &Ty) -> Fit {
        let (Some(constant), Some(from)) = (&value.constant, self.model.primitive_of(&value.ty)) else {
            return Fit::No;
        };
        if self.kind_of(to) == Some(TypeKind::Enum) {
            return match (constant, from) {
                (_, Char | Boolean | String) | (Constant::Unknown, Single | Double | Decimal) => Fit::No,
                (Constant::Unknown, _) => Fit::Maybe,
                _ => Fit::from(*constant == Constant::Integer(0) || *constant == Constant::Real(0.0)),
            };
        }
        match (from, self.model.primitive_of(to)) {
            (Int32, Some(to @ (SByte | Byte | Int16 | UInt16 | UInt32 | UInt64 | UIntPtr)))
            | (Int64, Some(to @ UInt64)) => {
                if let Constant::Integer(number) = constant {
                    is_in_range(*number, to).into()
                } else {
                    Fit::Maybe
                }
            }
            _ => Fit::No,
        }
    }

    /// Any implicit conversion from one type to another.
    pub fn converts(&self, from: &Ty, to: &Ty) -> Fit {
        self.converts_typed(&Value::of(from.clone()), to)
    }

    pub fn converts_typed(&self, value: &Value, to: &Ty) -> Fit {
        self.standard_from(value, to).or(|| {
            // Since C# 14 the language converts arrays to spans, and their operators no longer count.
            if self.language_version >= 14
                && matches!(value.ty, Ty::Array(..))
                && self.span_of(to).is_some()
                && self.is_known_well(&value.ty)
                && self.is_known_well(to)
                && !to.mentions(&|it| matches!(it, Ty::Variable(_)))
            {
                return Fit::No;
            }
            if let Some((_, fit)) = self.user_defined(value, to, Casting::Implicit) {
                return fit;
            }
            if value.has_type() && (self.may_convert_unseen(&value.ty, to) || self.may_convert_unseen(to, &value.ty)) {
                return Fit::Maybe;
            }
            Fit::from(self.span_of(to).is_some() && self.inline_array_element(&value.ty).is_some())
        })
    }

    /// A missing type may declare a conversion with any type that its package can see, but for an interface.
    fn may_convert_unseen(&self, missing: &Ty, other: &Ty) -> bool {
        missing.is_opaque()
            && !self.is_from_source(other)
            && !other.is_type_parameter()
            && self.kind_of(other) != Some(TypeKind::Interface)
    }

    pub fn inline_array_element(&self, ty: &Ty) -> Option<Ty> {
        let model = self.model;
        let id = ty.id()?;
        if !self.is_value_type(ty) || !model.has_attribute(id, "InlineArray") {
            return None;
        }
        let field = model.members_of(id).find(|&member| model.member_kind(member) == MemberKind::Field);
        Some(field.map_or(Ty::Unknown, |field| model.signature(field).ty.seen_through(ty)))
    }

    /// The operator that converts `value` to `to`: the one with the most specific source and target (10.5.4).
    pub fn user_defined(&self, value: &Value, to: &Ty, casting: Casting) -> Option<(MemberId, Fit)> {
        let mut best: Option<Operator> = None;
        for next in self.conversion_operators(value, to, casting) {
            if best.as_ref().is_none_or(|best| self.is_more_specific(&next, best)) {
                best = Some(next);
            }
        }
        best.map(|best| (best.member, best.fit))
    }

    /// Whether several operators apply, and neither the source nor the target of one is the most specific.
    pub(super) fn has_rival_operators(&self, value: &Value, to: &Ty, casting: Casting) -> bool {
        let all = self.conversion_operators(value, to, casting);
        if all.len() < 2 || all.iter().any(|it| it.fit != Fit::Yes) {
            return false;
        }
        let source = self.most_specific(
            all.iter().map(|it| &it.input),
            &value.ty,
            &|input| self.standard_from(value, input),
            true,
        );
        let target =
            self.most_specific(all.iter().map(|it| &it.output), to, &|output| self.standard(output, to), false);
        let is_it = |it: &&Operator| Some(&it.input) == source && Some(&it.output) == target;
        let is_lifted = self.is_nullable(&value.ty) || self.is_nullable(to);
        !is_lifted && all.iter().filter(is_it).count() != 1
    }

    /// Among the types at one end of the operators: the exact one, else the nearest that `converts`, else the nearest.
    fn most_specific<'t>(
        &self,
        types: impl Iterator<Item = &'t Ty>,
        exact: &Ty,
        converts: &dyn Fn(&Ty) -> Fit,
        is_source: bool,
    ) -> Option<&'t Ty> {
        let all = Vec::from_iter(types);
        if let Some(found) = all.iter().find(|ty| self.same(ty, exact) == Fit::Yes) {
            return Some(found);
        }
        let converting = Vec::from_iter(all.iter().copied().filter(|ty| converts(ty) == Fit::Yes));
        let wants_narrowest = is_source != converting.is_empty();
        let among = if converting.is_empty() { all } else { converting };
        let wins = |a: &Ty, b: &Ty| Fit::Yes == if wants_narrowest { self.standard(a, b) } else { self.standard(b, a) };
        among.iter().copied().find(|a| among.iter().all(|b| wins(a, b)))
    }

    fn conversion_operators(&self, value: &Value, to: &Ty, casting: Casting) -> Vec<Operator> {
        let names: &[&str] = if casting == Casting::Explicit { &["implicit", "explicit"] } else { &["implicit"] };
        let mut operators: Vec<Operator> = Vec::new();
        for owner in self.conversion_owners(self.underlying(&value.ty), self.underlying(to), casting) {
            let Some(id) = owner.id() else { continue };
            for member in names.iter().flat_map(|name| self.members_named(id, Name::new(name))) {
                let Some(next) = self.try_operator(member, &owner, value, to, casting) else { continue };
                if !operators.iter().any(|it| (it.member, &it.input, &it.output) == (member, &next.input, &next.output))
                {
                    operators.push(next);
                }
            }
        }
        operators
    }

    /// The types that may declare the conversion: the two ends, and the bases of the first.
    fn conversion_owners(&self, source: &Ty, target: &Ty, casting: Casting) -> Vec<Ty> {
        let mut owners = Vec::new();
        if self.kind_of(source) == Some(TypeKind::Interface) || self.kind_of(target) == Some(TypeKind::Interface) {
            return owners;
        }
        for ty in [source, target] {
            // The conversions among numbers, `decimal` too, are the language's own.
            if self.model.primitive_of(ty).is_none_or(|primitive| primitive == String) {
                owners.extend(self.foundations(ty));
            }
        }
        if let Some(first @ Ty::Named(id, _)) = &owners.first().cloned() {
            let below_object = self.ancestry(*id).classes.iter().rev().skip(1);
            owners.extend(below_object.map(|base| base.seen_through(first)));
        }
        if casting == Casting::Explicit {
            for class in self.foundations(target) {
                let Some(id) = class.id() else { continue };
                owners.extend(self.ancestry(id).classes.iter().rev().skip(1).map(|base| base.seen_through(&class)));
            }
        }
        owners
    }

    fn try_operator(&self, member: MemberId, owner: &Ty, value: &Value, to: &Ty, casting: Casting) -> Option<Operator> {
        if self.model.member_kind(member) != MemberKind::Conversion || !self.suits_checking(member) {
            return None;
        }
        let signature = self.model.signature(member);
        let input = signature.parameters.first()?.1.seen_through(owner);
        let output = signature.ty.seen_through(owner);
        let source = self.underlying(&value.ty);
        // A cast may also narrow, before the operator and after it.
        let narrows = |narrow: &Ty, wide: &Ty| {
            if casting == Casting::Explicit && !self.is(narrow, Object) { self.standard(narrow, wide) } else { Fit::No }
        };
        let is_lifted = self.is_nullable(&value.ty)
            && (casting == Casting::Explicit || self.is_nullable(to) || self.is_reference_type(to));
        let lifts = || if is_lifted { self.standard(source, &input) } else { Fit::No };
        let takes = self
            .standard_from(value, &input)
            .or(lifts)
            .or(|| narrows(&input, &value.ty))
            .or(|| narrows(self.underlying(&input), &value.ty));
        // That a zero converts to any enum is no standard conversion.
        let takes_zero = self.kind_of(self.underlying(&input)) == Some(TypeKind::Enum) && self.is_number(&value.ty);
        if takes == Fit::No || takes_zero {
            return None;
        }
        // `(long?)money` narrows the result, and then wraps it.
        let fit = takes.min(
            self.standard(&output, to).or(|| narrows(to, &output)).or(|| narrows(self.underlying(to), &output)).or(
                || if casting == Casting::Explicit { self.standard(self.underlying(&output), to) } else { Fit::No },
            ),
        );
        if fit == Fit::No {
            return None;
        }
        let exactness = self.exactness(&input, &value.ty) + self.exactness(&output, to);
        Some(Operator { member, input, output, fit, exactness })
    }

    /// For `int?`, an operator that is declared with `int?` beats one with `int`, and that beats one with `long`.
    fn exactness(&self, declared: &Ty, wanted: &Ty) -> u8 {
        if self.same(declared, wanted) == Fit::Yes {
            2
        } else if self.same(declared, self.underlying(wanted)) == Fit::Yes {
            1
        } else {
            0
        }
    }

    /// Among equals, the narrowest source, and then the widest target.
    fn is_more_specific(&self, a: &Operator, b: &Operator) -> bool {
        if (a.fit, a.exactness) != (b.fit, b.exactness) {
            return (a.fit, a.exactness) > (b.fit, b.exactness);
        }
        let is_narrower = |x: &Ty, y: &Ty| self.standard(x, y) == Fit::Yes && self.standard(y, x) != Fit::Yes;
        is_narrower(&a.input, &b.input) || a.input == b.input && is_narrower(&b.output, &a.output)
    }
}
