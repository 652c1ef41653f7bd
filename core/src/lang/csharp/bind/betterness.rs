//! The better function member (C# specification 12.6.4.3) and the better conversion (12.6.4.5).

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::Binder;
use super::overloads::Applicable;
use super::type_facts::{ARRAY_INTERFACES, Fit};
use super::value::{Argument, Constant, Form, Value};
use crate::decl::Passing;
use crate::decl::Primitive::{self, *};
use crate::model::Ty;

/// `Greater` if some are and none is `Less`, and the reverse; `None` if they disagree.
fn agreed(orders: impl IntoIterator<Item = Ordering>) -> Option<Ordering> {
    orders
        .into_iter()
        .try_fold(Equal, |so_far, next| (so_far != next.reverse() || next == Equal).then_some(so_far.then(next)))
}

fn is_preferred_as_signed(signed: Primitive, unsigned: Primitive) -> bool {
    match signed {
        SByte => matches!(unsigned, Byte | UInt16 | UInt32 | UInt64 | UIntPtr),
        Int16 => matches!(unsigned, UInt16 | UInt32 | UInt64 | UIntPtr),
        Int32 => matches!(unsigned, UInt32 | UInt64 | UIntPtr),
        Int64 | IntPtr => matches!(unsigned, UInt64 | UIntPtr),
        _ => false,
    }
}

/// A type parameter is less specific than anything else.
fn specificity(a: &Ty, b: &Ty) -> Ordering {
    match b.is_type_parameter().cmp(&a.is_type_parameter()) {
        Equal if a.parts().len() == b.parts().len() => {
            agreed(a.parts().iter().zip(b.parts()).map(|(a, b)| specificity(a, b))).unwrap_or(Equal)
        }
        order => order,
    }
}

impl<'a> Binder<'a> {
    /// False also where a missing type keeps us from knowing.
    pub(super) fn is_better(&mut self, a: &Applicable, b: &Applicable, arguments: &[Argument<'a>]) -> bool {
        let (mut orders, mut are_same) = (Vec::new(), true);
        for ((argument, (_, _, x)), (_, _, y)) in arguments.iter().zip(&a.slots).zip(&b.slots) {
            if x == y || self.same(x, y) == Fit::Yes {
                continue;
            }
            are_same = false;
            let value = &argument.value;
            let is_decided =
                value.has_type() && (self.same(&value.ty, x) == Fit::Yes || self.same(&value.ty, y) == Fit::Yes);
            let is_open = |this: &mut Self, to| {
                a.fit.min(b.fit) == Fit::Maybe
                    && argument.passing == Passing::Value
                    && this.fits(value, to) == Fit::Maybe
            };
            if !is_decided && (is_open(self, x) || is_open(self, y)) {
                return false;
            }
            orders.push(if argument.passing == Passing::Value { self.better_conversion(value, x, y) } else { Equal });
        }
        // A candidate that only might apply cannot rule out one that does.
        (a.fit >= b.fit)
            && agreed(orders).map(|order| order.then_with(|| self.break_tie(a, b, are_same))) == Some(Greater)
    }

    fn break_tie(&self, a: &Applicable, b: &Applicable, are_same: bool) -> Ordering {
        let by_form = b.expanded.is_some().cmp(&a.expanded.is_some());
        let by_defaults = b.uses_defaults.cmp(&a.uses_defaults);
        let by_value = || {
            agreed(a.slots.iter().zip(&b.slots).map(|(x, y)| (x.1 == Passing::Value).cmp(&(y.1 == Passing::Value))))
                .unwrap_or(Equal)
        };
        // The compiler weighs omitted parameters before anything else, and even where the types differ.
        let used = |candidate: &Applicable| match candidate.expanded {
            Some(_) => {
                candidate.parameter_count - 1
                    + candidate.slots.iter().filter(|slot| slot.0 + 1 == candidate.parameter_count).count()
            }
            None => candidate.parameter_count,
        };
        if used(a) != used(b) {
            return by_form.then(by_defaults).then_with(by_value);
        }
        if !are_same {
            return by_value();
        }
        let declared = |candidate: &Applicable, position: usize| {
            let signature = self.model.signature(candidate.member?);
            signature.receiver.iter().chain(signature.parameters.iter().map(|(_, ty)| ty)).nth(position)
        };
        let pairs = a.slots.iter().zip(&b.slots).filter_map(|(x, y)| declared(a, x.0).zip(declared(b, y.0)));
        let by_collection =
            || a.expanded.as_ref().zip(b.expanded.as_ref()).map_or(Equal, |(x, y)| self.better_collection_type(x, y));
        (b.is_generic.cmp(&a.is_generic))
            .then(by_form)
            .then(if a.expanded.is_some() { a.parameter_count.cmp(&b.parameter_count) } else { Equal })
            .then_with(|| agreed(pairs.map(|(x, y)| specificity(x, y))).unwrap_or(Equal))
            .then_with(by_value)
            .then_with(by_collection)
    }

    fn better_conversion(&mut self, value: &Value<'a>, x: &Ty, y: &Ty) -> Ordering {
        let first = match &value.form {
            Form::Inferred(_) => return Equal,
            Form::Collection(elements, _) => return self.better_collection(elements, x, y),
            Form::Interpolated if value.constant == Constant::No => self.is_handler(x).cmp(&self.is_handler(y)),
            // Converting through its natural type is a function's last resort.
            Form::Lambda(_) | Form::Group(_) => self.delegate_of(x).is_some().cmp(&self.delegate_of(y).is_some()),
            _ => Equal,
        };
        first
            .then_with(|| self.matches_exactly(value, x).cmp(&self.matches_exactly(value, y)))
            .then_with(|| self.is_span_conversion(&value.ty, x).cmp(&self.is_span_conversion(&value.ty, y)))
            .then_with(|| self.better_target(x, y, 0))
    }

    /// 12.6.4.6.
    fn matches_exactly(&mut self, value: &Value<'a>, to: &Ty) -> bool {
        match (&value.form, to) {
            (Form::Tuple(elements, _), Ty::Tuple(types, _)) => {
                elements.iter().zip(types.iter()).all(|(value, ty)| self.matches_exactly(value, ty))
            }
            (Form::Lambda(lambda), _) => {
                let Some(delegate) = self.delegate_of(to).filter(|delegate| !self.is(&delegate.returns, Void)) else {
                    return false;
                };
                let trial = self.try_lambda(lambda, &delegate);
                let wanted =
                    if lambda.syntax.is_async { self.async_result(&delegate.returns) } else { delegate.returns };
                let inferred = self.common_type(&trial.returns);
                inferred.is_some_and(|ty| self.same(&ty, &wanted) == Fit::Yes)
                    || !trial.returns.is_empty()
                        && trial.returns.iter().all(|value| self.matches_exactly(value, &wanted))
            }
            _ => value.has_type() && self.same(&value.ty, to) == Fit::Yes,
        }
    }

    /// 12.6.4.7.
    fn better_target(&self, x: &Ty, y: &Ty, depth: usize) -> Ordering {
        if let (Some((a, is_a_read_only)), Some((b, is_b_read_only)), 14..) =
            (self.span_element(x), self.span_element(y), self.language_version)
            && is_a_read_only != is_b_read_only
        {
            return if self.same(a, b) == Fit::Yes { is_a_read_only.cmp(&is_b_read_only) } else { Equal };
        }
        let (to_y, to_x) = (self.converts(x, y) == Fit::Yes, self.converts(y, x) == Fit::Yes);
        if to_y || to_x || depth > 8 {
            return to_y.cmp(&to_x);
        }
        if self.is_task_like(x) && self.is_task_like(y) && !x.parts().is_empty() && !y.parts().is_empty() {
            return self.better_target(&x.parts()[0], &y.parts()[0], depth + 1);
        }
        if let (Some(a), Some(b)) = (self.delegate_of(x), self.delegate_of(y)) {
            let by_void = self.is(&b.returns, Void).cmp(&self.is(&a.returns, Void));
            return by_void.then_with(|| self.better_target(&a.returns, &b.returns, depth + 1));
        }
        let primitives = self.model.primitive_of(self.underlying(x)).zip(self.model.primitive_of(self.underlying(y)));
        primitives.map_or(Equal, |(a, b)| is_preferred_as_signed(a, b).cmp(&is_preferred_as_signed(b, a)))
    }

    fn better_collection(&mut self, elements: &[Value<'a>], x: &Ty, y: &Ty) -> Ordering {
        let (Some(a), Some(b)) = (self.collection_element(x), self.collection_element(y)) else { return Equal };
        let have_span = self.span_element(x).is_some() || self.span_element(y).is_some();
        let by_type = self.better_collection_type(x, y);
        if self.same(&a, &b) == Fit::Yes || !have_span && by_type != Equal {
            return by_type;
        }
        let orders: Vec<_> = elements.iter().map(|element| self.better_conversion(element, &a, &b)).collect();
        agreed(orders).unwrap_or(Equal)
    }

    /// A read-only span, then a span, then an array or its interfaces; among the rest, the one that converts to the other.
    fn better_collection_type(&self, x: &Ty, y: &Ty) -> Ordering {
        let rank = |ty: &Ty| match self.span_element(ty) {
            Some((_, is_read_only)) => Some(1 + u8::from(is_read_only)),
            None => (matches!(ty, Ty::Array(..))
                || ARRAY_INTERFACES.iter().any(|&known| self.model.is_known(ty, known)))
            .then_some(0),
        };
        match (rank(x), rank(y)) {
            (Some(a), Some(b)) if a != b => {
                if a > b {
                    Greater
                } else {
                    Less
                }
            }
            (Some(1..), _) | (_, Some(1..)) => Equal,
            _ => (self.converts(x, y) == Fit::Yes).cmp(&(self.converts(y, x) == Fit::Yes)),
        }
    }
}
