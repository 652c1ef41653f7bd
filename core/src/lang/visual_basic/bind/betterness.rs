//! Which of the overloads that can take the arguments is the one that is called.

use std::cmp::Ordering;

use super::Binder;
use super::calls::Passed;
use super::conversions::Fit;
use super::expressions::Operand;
use super::overloads::{Candidate, Filled};
use crate::decl::Primitive;
use crate::model::Ty;

/// Of two numeric types that do not widen to each other, the earlier is the more specific.
const PREFERRED: [Primitive; 8] = [
    Primitive::Byte,
    Primitive::SByte,
    Primitive::Int16,
    Primitive::UInt16,
    Primitive::Int32,
    Primitive::UInt32,
    Primitive::Int64,
    Primitive::UInt64,
];

impl Binder<'_> {
    /// Each member once.
    pub(super) fn best(&self, mut candidates: Vec<Candidate>, arguments: &[Passed]) -> Vec<Candidate> {
        let is_certain = |it: &Candidate| it.fits().all(|fit| fit != Fit::Maybe);
        let widens = |it: &Candidate| it.fits().all(|fit| fit >= Fit::Widening);
        let needs_narrowing = |it: &Candidate| it.fits().any(|fit| fit == Fit::Narrowing);
        if candidates.iter().any(widens) {
            candidates.retain(|it| !needs_narrowing(it));
        }
        let is_plain = |it: &Candidate| it.is_exact() && it.distance == 0 && self.arity(it) == 0;
        if candidates.iter().all(is_certain) && candidates.iter().all(widens) {
            let relaxation = |it: &Candidate| it.parameters.iter().map(|parameter| parameter.relaxation).max();
            let least = candidates.iter().map(relaxation).min().flatten();
            candidates.retain(|it| relaxation(it) == least);
            let beats_all = |at: usize| {
                let mut others = candidates.iter().enumerate().filter(|other| other.0 != at);
                others.all(|(_, other)| self.compare(&candidates[at], other, arguments) == Ordering::Less)
            };
            if let Some(winner) = (0..candidates.len()).find(|&at| beats_all(at)) {
                return vec![candidates.swap_remove(winner)];
            }
        } else if let Some(winner) = candidates.iter().position(is_plain) {
            return vec![candidates.swap_remove(winner)];
        }
        // Both forms of one method are left. The parameters of the arguments are then unknown, but not the method.
        candidates.dedup_by(|expanded, normal| {
            let is_same = expanded.member == normal.member;
            for (own, other) in normal.parameters.iter_mut().zip(&expanded.parameters).filter(|_| is_same) {
                if own.ty != other.ty {
                    own.ty = Ty::Unknown;
                }
            }
            is_same
        });
        candidates
    }

    fn arity(&self, candidate: &Candidate) -> usize {
        self.model.member_decl(candidate.member.id).type_parameters.len()
    }

    /// `Less` if `a` is the better, and `Equal` if neither is.
    fn compare(&self, a: &Candidate, b: &Candidate, arguments: &[Passed]) -> Ordering {
        let pairs = || a.parameters.iter().zip(&b.parameters);
        let by_argument = pairs().zip(arguments).map(|((a, b), argument)| self.specificity(a, b, &argument.operand));
        if pairs().any(|(a, b)| a.ty != b.ty) {
            return unanimous(by_argument);
        }
        let receivers = || a.receiver.iter().zip(&b.receiver);
        let by_receiver = unanimous(receivers().map(|(a, b)| self.type_specificity(&a.ty, &b.ty)));
        let mentions_own = |it: &Filled| it.declared.mentions(&|ty| matches!(ty, Ty::MethodParameter(..)));
        let by_genericity = unanimous(pairs().chain(receivers()).map(|(a, b)| mentions_own(a).cmp(&mentions_own(b))));
        let by_depth = unanimous(pairs().chain(receivers()).map(|(a, b)| depth(&b.declared).cmp(&depth(&a.declared))));
        let declared_count =
            |it: &Candidate| if it.is_expanded { self.model.member_decl(it.member.id).parameters.len() } else { 0 };
        let is_below = |a: &Candidate, b: &Candidate| self.model.derives_from(a.member.id.owner, b.member.id.owner);
        // The rules that break a tie, in their order.
        a.is_expanded
            .cmp(&b.is_expanded)
            .then(declared_count(b).cmp(&declared_count(a)))
            .then(is_below(b, a).cmp(&is_below(a, b)))
            .then(by_receiver)
            .then(by_genericity)
            .then(a.distance.cmp(&b.distance))
            .then(a.uses_defaults.cmp(&b.uses_defaults))
            .then(by_depth)
    }

    fn specificity(&self, a: &Filled, b: &Filled, operand: &Operand) -> Ordering {
        let by_identity = (b.fit == Fit::Identity).cmp(&(a.fit == Fit::Identity));
        let by_type = by_identity.then_with(|| self.type_specificity(&a.ty, &b.ty));
        match (operand, self.delegate_signature(&a.ty), self.delegate_signature(&b.ty)) {
            (Operand::Lambda(_), Some(a), Some(b)) => by_type.then_with(|| self.type_specificity(&a.result, &b.result)),
            _ => by_type,
        }
    }

    fn type_specificity(&self, a: &Ty, b: &Ty) -> Ordering {
        let widens = |from, to| self.fit(from, to) >= Fit::Widening;
        let rank = |ty| PREFERRED.iter().position(|&it| Some(it) == self.model.primitive_of(ty));
        let by_rank = rank(a).zip(rank(b)).map_or(Ordering::Equal, |(a, b)| a.cmp(&b));
        widens(b, a).cmp(&widens(a, b)).then(by_rank)
    }
}

/// The one order that all agree on which have one.
fn unanimous(orders: impl Iterator<Item = Ordering>) -> Ordering {
    let mut agreed = Ordering::Equal;
    for order in orders.filter(|order| order.is_ne()) {
        if agreed == order.reverse() {
            return Ordering::Equal;
        }
        agreed = order;
    }
    agreed
}

/// `List(Of T)` is deeper than `T`.
fn depth(ty: &Ty) -> usize {
    usize::from(!ty.is_type_parameter()) + ty.parts().iter().map(depth).max().unwrap_or(0)
}
