//! Whether one type converts to another (Visual Basic specification, "Conversions").

use super::Binder;
use super::expressions::Operand;
use crate::base::Name;
use crate::decl::{MemberKind, Primitive, TypeKind, Variance};
use crate::lang::visual_basic::members::Member;
use crate::lang::visual_basic::syntax::tree::Identifier;
use crate::model::{Known, Position, Ty, UseKind};

/// The worst comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    None,
    Narrowing,
    /// It may be any of the others.
    Maybe,
    Widening,
    Identity,
}

/// Each widens to all that follow it.
const SIGNED: [Primitive; 7] = [
    Primitive::SByte,
    Primitive::Int16,
    Primitive::Int32,
    Primitive::Int64,
    Primitive::Decimal,
    Primitive::Single,
    Primitive::Double,
];
/// Each also widens to the signed types from the next size on.
const UNSIGNED: [Primitive; 4] = [Primitive::Byte, Primitive::UInt16, Primitive::UInt32, Primitive::UInt64];

/// Variance may go on without end, as in `Class C : Implements I(Of I(Of C))`.
const DEEPEST_VARIANCE: usize = 8;

fn numeric_fit(from: Primitive, to: Primitive) -> Option<Fit> {
    let place = |ty| match SIGNED.iter().position(|&it| it == ty) {
        Some(size) => Some((true, size)),
        None => Some((false, UNSIGNED.iter().position(|&it| it == ty)?)),
    };
    let ((is_signed, size), (to_signed, to_size)) = (place(from)?, place(to)?);
    Some(if size < to_size && (to_signed || !is_signed) { Fit::Widening } else { Fit::Narrowing })
}

impl Binder<'_> {
    pub(super) fn is_numeric(&self, ty: &Ty) -> bool {
        self.model.primitive_of(ty).is_some_and(|it| numeric_fit(it, it).is_some())
    }

    /// For an enum, the type of its values.
    pub(super) fn intrinsic(&self, ty: &Ty) -> Option<Primitive> {
        let id = ty.id()?;
        if self.model.index.ty(id).kind != TypeKind::Enum {
            return self.model.primitive_of(ty).filter(|it| !matches!(it, Primitive::IntPtr | Primitive::UIntPtr));
        }
        let (decl, scope) = self.model.declarations(id, Position::BaseList).next()?;
        decl.bases
            .first()
            .map_or(Some(Primitive::Int32), |base| self.model.primitive_of(&self.model.resolve(scope, base)))
    }

    /// The `T` of the `Known<T>` that it is or implements.
    pub(super) fn argument_as(&self, ty: &Ty, known: Known) -> Option<Ty> {
        self.names.supertypes(ty).iter().find_map(|it| self.model.argument_of(it, known).cloned())
    }

    /// The one among them that all widen to.
    pub(super) fn dominant(&self, types: &[Ty]) -> Ty {
        let mut best = types.first().cloned().unwrap_or_default();
        for ty in types {
            if self.fit(&best, ty) == Fit::Widening {
                best = ty.clone();
            }
        }
        if types.iter().all(|ty| *ty == best || self.fit(ty, &best) >= Fit::Widening) { best } else { Ty::Unknown }
    }

    pub(super) fn operand_fit(&self, operand: &Operand, to: &Ty) -> Fit {
        let fit = self.fit(&self.natural_type(operand), to);
        match operand {
            Operand::Nothing => Fit::Widening,
            // The literal 0 widens to an enum. One that fits a smaller type narrows in a way that beats other ways.
            Operand::Integer(_) if self.names.kind_of(self.underlying(to)) == Some(TypeKind::Enum) => Fit::Maybe,
            Operand::Interpolated
                if [Known::Formattable, Known::FormattableString].iter().any(|&it| self.model.is_known(to, it)) =>
            {
                Fit::Widening
            }
            Operand::Array(elements) if fit != Fit::Identity => match self.element_of_literal(to) {
                Some(element) => elements.iter().map(|it| self.operand_fit(it, &element)).fold(Fit::Widening, Fit::min),
                None => fit,
            },
            Operand::Address(_) if !to.is_opaque() && self.delegate_signature(to).is_none() => Fit::None,
            _ => fit,
        }
    }

    pub(super) fn fit(&self, from: &Ty, to: &Ty) -> Fit {
        let standard = self.standard_fit(from, to, 0);
        if standard != Fit::None {
            return standard;
        }
        self.user_conversions(from, to).first().map_or(Fit::None, |it| it.1)
    }

    /// Without user-defined conversions.
    pub(super) fn standard_fit(&self, from: &Ty, to: &Ty, depth: usize) -> Fit {
        let is_unknown = |ty: &Ty| matches!(ty, Ty::Unknown | Ty::FunctionPointer(_));
        if from == to && !from.mentions(&is_unknown) || self.is_object(from) && self.is_object(to) {
            return Fit::Identity;
        }
        if self.is_object(to) && *from != Ty::Unknown {
            return Fit::Widening;
        }
        if from.is_opaque() || to.is_opaque() || is_unknown(from) || depth == DEEPEST_VARIANCE {
            return Fit::Maybe;
        }
        if self.is_object(from) {
            return Fit::Narrowing;
        }
        let (source, target) = (self.underlying(from), self.underlying(to));
        if target != to {
            return self.standard_fit(source, target, depth + 1).min(Fit::Widening);
        }
        if source != from {
            let is_boxed = !self.names.kind_of(to).is_some_and(TypeKind::is_value_type);
            return self.standard_fit(source, to, depth + 1).min(if is_boxed { Fit::Widening } else { Fit::Narrowing });
        }
        if let Some(fit) = self.intrinsic_fit(from, to) {
            return fit;
        }
        match (from, to) {
            (Ty::Tuple(from, _), Ty::Tuple(to, _)) if from.len() == to.len() => from
                .iter()
                .zip(to.iter())
                .map(|(a, b)| self.standard_fit(a, b, depth + 1))
                .fold(Fit::Identity, Fit::min),
            (Ty::Array(a, rank), Ty::Array(b, other)) if rank == other => self.reference_fit(a, b, depth),
            _ => self.inheritance_fit(from, to, depth),
        }
    }

    /// Among numbers, enums, `Boolean`, `Char`, `Date` and `String`. `None` if it is not about those.
    fn intrinsic_fit(&self, from: &Ty, to: &Ty) -> Option<Fit> {
        let (string, letter) = (self.primitive(Primitive::String), self.primitive(Primitive::Char));
        let is_text = |ty: &Ty| *ty == letter || matches!(ty, Ty::Array(element, 1) if **element == letter);
        let is_date = |ty: &Ty| ty.id().is_some_and(|id| self.model.index.ty(id).name == "DateTime");
        if *to == string && is_text(from) {
            return Some(Fit::Widening);
        }
        if *from == string && (is_text(to) || is_date(to)) || *to == string && is_date(from) {
            return Some(Fit::Narrowing);
        }
        let (source, target) = (self.intrinsic(from)?, self.intrinsic(to)?);
        Some(match numeric_fit(source, target) {
            _ if *from == letter || *to == letter => Fit::None,
            _ if self.names.kind_of(to) == Some(TypeKind::Enum) => Fit::Narrowing,
            _ if source == target => Fit::Widening,
            fit => fit.unwrap_or(Fit::Narrowing),
        })
    }

    /// For the elements of arrays and for variant type arguments, which convert only as references.
    fn reference_fit(&self, from: &Ty, to: &Ty, depth: usize) -> Fit {
        let fit = self.standard_fit(from, to, depth + 1);
        let is_value =
            |ty: &Ty| self.names.kind_of(ty).is_some_and(TypeKind::is_value_type) || matches!(ty, Ty::Tuple(..));
        if matches!(fit, Fit::Identity | Fit::Maybe) || !is_value(from) && !is_value(to) { fit } else { Fit::None }
    }

    fn inheritance_fit(&self, from: &Ty, to: &Ty, depth: usize) -> Fit {
        let to = &if let Ty::Tuple(elements, _) = to { self.model.value_tuple(elements) } else { to.clone() };
        let mut best = Fit::None;
        for (position, base) in self.names.supertypes(from).iter().enumerate() {
            if base == to && !to.mentions(&|ty| *ty == Ty::Unknown) {
                return Fit::Widening;
            }
            if let Some(id) = to.id().filter(|&id| base.id() == Some(id)) {
                let parameters = &self.model.type_decl_for(self.names.user(), id).type_parameters;
                let mut fit = if position == 0 { Fit::Identity } else { Fit::Widening };
                for (at, (own, wanted)) in base.parts().iter().zip(to.parts()).enumerate() {
                    let declared = parameters.get(at.wrapping_sub(self.model.index.ty(id).outer_arity));
                    let variance = declared.map_or(Variance::None, |it| it.variance);
                    fit = fit.min(match variance {
                        Variance::In => self.reference_fit(wanted, own, depth),
                        _ if variance == Variance::Out || matches!(from, Ty::Array(..)) => {
                            self.reference_fit(own, wanted, depth)
                        }
                        _ => match self.standard_fit(own, wanted, depth + 1) {
                            same @ (Fit::Identity | Fit::Maybe) => same,
                            _ if *own == Ty::Unknown => Fit::Maybe,
                            _ => Fit::None,
                        },
                    });
                }
                best = best.max(fit);
            }
        }
        if best > Fit::Narrowing {
            return best;
        }
        let is_interface = |ty| self.names.kind_of(ty) == Some(TypeKind::Interface);
        let is_reference = |ty: &Ty| !self.names.kind_of(ty).is_some_and(TypeKind::is_value_type);
        // What a missing assembly declares cannot derive from the solution's classes, but it may from a library's.
        let is_of_library = to.id().is_some_and(|id| self.model.index.ty(id).in_library.is_some());
        if self.names.is_incomplete(from) && is_reference(to) && (is_of_library || is_interface(to)) {
            return Fit::Maybe;
        }
        let is_downward = self.names.supertypes(to).iter().any(|it| it == from);
        let is_across = is_interface(to) && is_reference(from) || is_interface(from) && is_reference(to);
        if is_downward || is_across { Fit::Narrowing } else { best }
    }

    /// The operators that may do it, those that fit best first.
    fn user_conversions(&self, from: &Ty, to: &Ty) -> Vec<(Member, Fit)> {
        let mut found = Vec::new();
        let (source, target) = (self.underlying(from), self.underlying(to));
        if self.intrinsic(source).is_some() && self.intrinsic(target).is_some() {
            return Vec::new();
        }
        for (name, declared) in [("implicit", Fit::Widening), ("explicit", Fit::Narrowing)] {
            for owner in self.names.supertypes(source).into_iter().chain([target.clone()]) {
                let operators = owner.id().into_iter().flat_map(|id| self.model.members_named(id, Name::new(name)));
                for id in operators.filter(|&id| self.model.member_kind(id) == MemberKind::Conversion) {
                    let member = Member { id, owner: owner.clone() };
                    let Some((_, input)) = self.model.signature(id).parameters.first() else { continue };
                    let before = self.standard_fit(source, self.underlying(&input.seen_through(&owner)), 0);
                    let after = self.standard_fit(self.underlying(&self.type_of_member(&member)), target, 0);
                    let rank = (declared.min(before).min(after), before, after);
                    if rank.0 != Fit::None {
                        found.push((member, rank));
                    }
                }
            }
        }
        let best = found.iter().map(|it: &(Member, (Fit, Fit, Fit))| it.1).max();
        found.into_iter().filter(|it| Some(it.1) == best).map(|(member, rank)| (member, rank.0)).collect()
    }

    /// Records the operator that converts a value, if one does.
    pub(super) fn user_conversion(&mut self, from: &Ty, to: &Ty, at: u32) {
        if self.is_trial || from == to || self.standard_fit(from, to, 0) != Fit::None {
            return;
        }
        let operators: Vec<Member> = self.user_conversions(from, to).into_iter().map(|it| it.0).collect();
        if let Some(first) = operators.first() {
            self.record_members(
                Identifier { name: self.model.member_name(first.id), at },
                &operators,
                UseKind::Implicit,
            );
        }
    }
}
