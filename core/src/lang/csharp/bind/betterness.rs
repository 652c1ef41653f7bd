//! The better function member (C# specification 12.6.4.3) and the better conversion (12.6.4.5).

use std::cmp::Ordering::{self, Equal, Greater};

use super::Binder;
use super::overloads::{Applicable, Slot};
use super::type_facts::{ARRAY_INTERFACES, Fit};
use super::value::{Argument, Form, Value};
use crate::decl::Passing;
use crate::decl::Primitive::{self, *};
use crate::model::Ty;

/// `Greater` if some are and none is `Less`, and the reverse; `None` if they disagree.
fn agreed(orders: impl IntoIterator<Item = Ordering>) -> Option<Ordering> {
    let mut so_far = Equal;
    for order in orders {
        if order != Equal && so_far == order.reverse() {
            return None;
        }
        so_far = so_far.then(order);
    }
    Some(so_far)
}

/// How many parameters a call fills, with each element of `params` as one.
fn parameters_used(candidate: &Applicable) -> usize {
    if candidate.expanded.is_none() {
        return candidate.parameter_count;
    }
    let last = candidate.parameter_count - 1;
    last + candidate.slots.iter().filter(|slot| slot.position == last).count()
}

/// An argument is better passed by value than as `in`.
fn better_passing(a: &Applicable, b: &Applicable) -> Ordering {
    let is_by_value = |slot: &Slot| slot.passing == Passing::Value;
    agreed(a.slots.iter().zip(&b.slots).map(|(x, y)| is_by_value(x).cmp(&is_by_value(y)))).unwrap_or(Equal)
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
        // A candidate that only might apply cannot rule out one that does.
        if a.fit < b.fit {
            return false;
        }
        let mut orders = Vec::new();
        for (argument, (x, y)) in arguments.iter().zip(a.slots.iter().zip(&b.slots)) {
            if x.ty == y.ty || self.same(&x.ty, &y.ty) == Fit::Yes {
                continue;
            }
            if argument.passing != Passing::Value {
                orders.push(Equal);
            } else if b.fit == Fit::Maybe && self.is_undecided(&argument.value, [&x.ty, &y.ty]) {
                return false;
            } else {
                orders.push(self.better_conversion(&argument.value, &x.ty, &y.ty));
            }
        }
        let have_same_types = orders.is_empty();
        agreed(orders).is_some_and(|order| order.then_with(|| self.break_tie(a, b, have_same_types)) == Greater)
    }

    /// Whether the value only may convert to one of the types. An exact match wins whatever the other is.
    fn is_undecided(&mut self, value: &Value<'a>, types: [&Ty; 2]) -> bool {
        let is_exact = value.has_type() && types.iter().any(|ty| self.same(&value.ty, ty) == Fit::Yes);
        !is_exact && types.iter().any(|ty| self.fits(value, ty) == Fit::Maybe)
    }

    fn break_tie(&self, a: &Applicable, b: &Applicable, have_same_types: bool) -> Ordering {
        let by_form = b.expanded.is_some().cmp(&a.expanded.is_some());
        // The compiler weighs omitted parameters before anything else, and even where the types differ.
        if parameters_used(a) != parameters_used(b) {
            return by_form.then(b.uses_defaults.cmp(&a.uses_defaults)).then_with(|| better_passing(a, b));
        }
        if !have_same_types {
            return better_passing(a, b);
        }
        let declared = |candidate: &Applicable, slot: &Slot| {
            let signature = self.model.signature(candidate.member?);
            signature.receiver.iter().chain(signature.parameters.iter().map(|(_, ty)| ty)).nth(slot.position)
        };
        let pairs = a.slots.iter().zip(&b.slots).filter_map(|(x, y)| declared(a, x).zip(declared(b, y)));
        let by_collection = || match (&a.expanded, &b.expanded) {
            (Some(x), Some(y)) => self.better_collection_type(x, y),
            _ => Equal,
        };
        (a.type_arguments.is_empty().cmp(&b.type_arguments.is_empty()))
            .then(by_form)
            .then(if a.expanded.is_some() { a.parameter_count.cmp(&b.parameter_count) } else { Equal })
            .then_with(|| agreed(pairs.map(|(x, y)| specificity(x, y))).unwrap_or(Equal))
            .then_with(|| better_passing(a, b))
            .then_with(by_collection)
    }

    fn better_conversion(&mut self, value: &Value<'a>, x: &Ty, y: &Ty) -> Ordering {
        let first = match &value.form {
            Form::Inferred(_) => return Equal,
            Form::Collection(elements) => return self.better_collection(elements, x, y),
            Form::Interpolated(_) if value.constant.is_none() => self.is_handler(x).cmp(&self.is_handler(y)),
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
                let wanted = self.wanted_result(lambda, &delegate);
                if lambda.is_async && trial.returns.is_empty() {
                    // Its inferred return type is a task with no result, even if its body never ends.
                    return self.is(&wanted, Void);
                }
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
        if self.language_version >= 14
            && let (Some(a), Some(b)) = (self.span_of(x), self.span_of(y))
            && a.is_read_only != b.is_read_only
        {
            let have_same_element = self.same(a.element, b.element) == Fit::Yes;
            return if have_same_element { a.is_read_only.cmp(&b.is_read_only) } else { Equal };
        }
        let to_y = self.converts(x, y) == Fit::Yes;
        let to_x = self.converts(y, x) == Fit::Yes;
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
        let have_span = self.span_of(x).is_some() || self.span_of(y).is_some();
        let by_type = self.better_collection_type(x, y);
        if self.same(&a, &b) == Fit::Yes || !have_span && by_type != Equal {
            return by_type;
        }
        let orders: Vec<_> = elements.iter().map(|element| self.better_conversion(element, &a, &b)).collect();
        agreed(orders).unwrap_or(Equal)
    }

    /// A read-only span, then a span, then an array or its interfaces; among the rest, the one that converts to the other.
    fn better_collection_type(&self, x: &Ty, y: &Ty) -> Ordering {
        let is_array_like =
            |ty: &Ty| matches!(ty, Ty::Array(..)) || ARRAY_INTERFACES.iter().any(|&it| self.model.is_known(ty, it));
        let rank = |ty: &Ty| match self.span_of(ty) {
            Some(span) => Some(1 + u8::from(span.is_read_only)),
            None if is_array_like(ty) => Some(0),
            None => None,
        };
        match (rank(x), rank(y)) {
            (Some(a), Some(b)) if a != b => a.cmp(&b),
            (Some(1..), _) | (_, Some(1..)) => Equal,
            _ => (self.converts(x, y) == Fit::Yes).cmp(&(self.converts(y, x) == Fit::Yes)),
        }
    }
}
