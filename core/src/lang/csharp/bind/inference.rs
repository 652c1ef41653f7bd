//! Type inference for generic methods (C# specification 12.6.3).
//!
//! In `names.Select(name => name.Length)`, each type parameter is a variable that gathers *bounds*. The receiver gives
//! `TSource` the bound `string`, and it is *fixed*. That is the lambda's input, so its body can now be bound, and its
//! result gives `TResult` the bound `int`. An argument of unknown type *clouds* the variables that it would have told us
//! about, and those are fixed to the unknown type rather than failing the call.

use super::Binder;
use super::overloads::{Callable, filled};
use super::type_facts::{ARRAY_INTERFACES, Fit};
use super::value::{Argument, Form, Value};
use crate::decl::{Passing, Primitive, Variance};
use crate::model::Ty;

/// Each is compared with each, so a variable with more stays unknown.
const MOST_BOUNDS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Exact,
    Lower,
    Upper,
}

#[derive(Clone, Default)]
struct Variable {
    bounds: Vec<(Bound, Ty)>,
    /// An argument that would have told us is of an unknown type.
    is_clouded: bool,
    fixed: Option<Ty>,
}

type Variables = [Variable];

fn mentions(ty: &Ty, variable: usize) -> bool {
    ty.mentions(&|ty| *ty == Ty::Variable(variable))
}

fn is_open(ty: &Ty, variables: &Variables) -> bool {
    ty.mentions(
        &|ty| matches!(ty, Ty::Variable(at) if variables.get(*at).is_some_and(|variable| variable.fixed.is_none())),
    )
}

fn cloud(ty: &Ty, variables: &mut Variables) {
    for (at, variable) in variables.iter_mut().enumerate() {
        variable.is_clouded |= mentions(ty, at);
    }
}

/// The parameter types that must be fixed before a function argument can tell anything.
fn inputs<'d>(value: &Value, delegate: &'d Callable) -> impl Iterator<Item = &'d Ty> {
    let is_self_sufficient =
        matches!(&value.form, Form::Lambda(lambda) if lambda.declared.is_some() || lambda.parameters.is_none());
    let parameters = if is_self_sufficient { &[] } else { &delegate.parameters[..] };
    parameters.iter().map(|parameter| &parameter.ty)
}

impl<'a> Binder<'a> {
    pub(super) fn infer(&mut self, count: usize, formals: &[Ty], arguments: &[Argument<'a>]) -> Option<Vec<Ty>> {
        let mut variables = vec![Variable::default(); count];
        let mut functions = Vec::new();
        for (argument, formal) in arguments.iter().zip(formals) {
            let bound =
                if matches!(argument.passing, Passing::Value | Passing::In) { Bound::Lower } else { Bound::Exact };
            self.first_phase(&argument.value, formal, bound, &mut variables, &mut functions);
            // Most extension methods of a name are for other receivers, and no lambda need be tried to know that.
            if argument.is_receiver
                && is_open(formal, &variables)
                && variables.iter().all(|v| v.bounds.is_empty() && !v.is_clouded)
            {
                return None;
            }
        }
        while variables.iter().any(|variable| variable.fixed.is_none()) {
            let ready: Vec<_> = functions
                .extract_if(.., |(value, delegate)| !inputs(value, delegate).any(|ty| is_open(ty, &variables)))
                .collect();
            for (value, delegate) in ready {
                self.infer_from_result(&value, delegate, &mut variables);
            }
            let can_fix = |&at: &usize| {
                variables[at].fixed.is_none() && (variables[at].is_clouded || !variables[at].bounds.is_empty())
            };
            let is_independent = |&at: &usize| !functions.iter().any(|(_, delegate)| mentions(&delegate.returns, at));
            let is_awaited = |&at: &usize| {
                functions.iter().any(|(value, delegate)| inputs(value, delegate).any(|ty| mentions(ty, at)))
            };
            let mut next: Vec<usize> = (0..count).filter(can_fix).filter(is_independent).collect();
            if next.is_empty() {
                next.extend((0..count).filter(can_fix).filter(is_awaited));
            }
            if next.is_empty() {
                return None;
            }
            for at in next {
                variables[at].fixed = Some(self.fix(&variables[at])?);
            }
        }
        variables.into_iter().map(|variable| variable.fixed).collect()
    }

    fn first_phase(
        &mut self,
        value: &Value<'a>,
        formal: &Ty,
        bound: Bound,
        variables: &mut Variables,
        functions: &mut Vec<(Value<'a>, Callable)>,
    ) {
        if !is_open(formal, variables) {
            return;
        }
        match (&value.form, formal) {
            (Form::Lambda(_) | Form::Group(_), _) => match self.delegate_of(formal) {
                Some(delegate) => {
                    if let Form::Lambda(lambda) = &value.form {
                        for (ty, parameter) in lambda.declared.iter().flatten().zip(&delegate.parameters) {
                            self.add_bound(ty, &parameter.ty, Bound::Exact, variables);
                        }
                        if let Some(ty) = &lambda.returns {
                            self.add_bound(ty, &delegate.returns, Bound::Exact, variables);
                        }
                    }
                    functions.push((value.clone(), delegate));
                }
                None if formal.is_opaque() => cloud(formal, variables),
                None => {
                    if let Some(natural) = self.natural_type(value) {
                        self.add_bound(&natural, formal, Bound::Lower, variables);
                    }
                }
            },
            (Form::Tuple(elements, _), Ty::Tuple(formals, _)) if elements.len() == formals.len() => {
                for (value, formal) in elements.iter().zip(formals.iter()) {
                    self.first_phase(value, formal, bound, variables, functions);
                }
            }
            (Form::Collection(elements), _) => {
                let element = self.collection_element(formal).unwrap_or_default();
                for value in elements.iter() {
                    self.first_phase(value, &element, Bound::Lower, variables, functions);
                }
            }
            _ if value.has_type() => self.add_bound(&value.ty, formal, bound, variables),
            _ => {}
        }
    }

    /// Output type inference (12.6.3.7).
    fn infer_from_result(&mut self, value: &Value<'a>, mut delegate: Callable, variables: &mut Variables) {
        if !is_open(&delegate.returns, variables) {
            return;
        }
        let known: Vec<Ty> = variables.iter().map(|variable| variable.fixed.clone().unwrap_or_default()).collect();
        for parameter in &mut delegate.parameters {
            parameter.ty = filled(&parameter.ty, &known);
        }
        let formal = delegate.returns.clone();
        match &value.form {
            Form::Lambda(lambda) if lambda.takes(&delegate) => {
                let trial = self.try_lambda(lambda, &delegate);
                let result = lambda.returns.clone().or_else(|| self.lambda_result(lambda, &trial, Some(&formal)));
                match (result, &trial.returns[..]) {
                    (Some(result), _) if !self.is(&result, Primitive::Void) => {
                        self.add_bound(&result, &formal, Bound::Lower, variables)
                    }
                    (None, [only]) if !lambda.is_async && !only.is_function() => {
                        self.first_phase(only, &formal, Bound::Lower, variables, &mut Vec::new())
                    }
                    _ => {}
                }
            }
            Form::Group(group) => match &self.resolve_for_delegate(group, &delegate).best[..] {
                [only] if !self.is(&only.returns, Primitive::Void) => {
                    self.add_bound(&only.returns, &formal, Bound::Lower, variables)
                }
                [_, _, ..] => cloud(&formal, variables),
                _ => {}
            },
            _ => {}
        }
    }

    /// Exact, lower-bound and upper-bound inference (12.6.3.9 to 12.6.3.11).
    fn add_bound(&self, actual: &Ty, formal: &Ty, bound: Bound, variables: &mut Variables) {
        if !is_open(formal, variables) {
            return;
        }
        if let Some((element, wanted)) = self.element_pair(actual, formal, bound) {
            // Only references vary; a value type must match exactly.
            let bound = if self.is_reference_type(element) { bound } else { Bound::Exact };
            return self.add_bound(element, wanted, bound, variables);
        }
        match (actual, formal) {
            (Ty::Unknown, _) => cloud(formal, variables),
            (_, Ty::Variable(at)) => {
                let bounds = &mut variables[*at].bounds;
                let new = (bound, actual.clone());
                if !bounds.contains(&new) {
                    bounds.push(new);
                }
            }
            (Ty::Tuple(..), Ty::Tuple(..)) => self.add_bounds(actual, formal, bound, variables),
            (Ty::Pointer(_), Ty::Pointer(_)) | (Ty::FunctionPointer(_), Ty::FunctionPointer(_)) => {
                self.add_bounds(actual, formal, Bound::Exact, variables);
            }
            (Ty::MaybeNullable(inner), _) => self.add_bound(inner, self.underlying(formal), bound, variables),
            (_, Ty::MaybeNullable(inner)) => self.add_bound(actual, inner, bound, variables),
            (Ty::Missing(x, _), Ty::Missing(y, _)) if x == y => {
                self.add_bounds(actual, formal, Bound::Exact, variables)
            }
            (_, Ty::Named(..)) if self.is_nullable(actual) && self.is_nullable(formal) => {
                self.add_bound(self.underlying(actual), self.underlying(formal), bound, variables);
            }
            (_, Ty::Named(..)) => self.add_generic_bound(actual, formal, bound, variables),
            _ if formal.is_opaque() && self.is_incomplete(actual) => cloud(formal, variables),
            _ => {}
        }
    }

    /// For each pair of their parts.
    fn add_bounds(&self, actual: &Ty, formal: &Ty, bound: Bound, variables: &mut Variables) {
        for (actual, formal) in actual.parts().iter().zip(formal.parts()) {
            self.add_bound(actual, formal, bound, variables);
        }
    }

    /// The elements of an array or a span, and of what it is passed as.
    fn element_pair<'t>(&self, actual: &'t Ty, formal: &'t Ty, bound: Bound) -> Option<(&'t Ty, &'t Ty)> {
        let takes_spans = self.language_version >= 14 && bound == Bound::Lower;
        let span = if takes_spans { self.span_of(formal) } else { None };
        match (actual, formal, span) {
            (Ty::Array(element, x), Ty::Array(wanted, y), _) if x == y => Some((element, wanted)),
            (Ty::Array(element, 1), _, Some(wanted)) => Some((element, wanted.element)),
            (_, _, Some(wanted)) if wanted.is_read_only => Some((self.span_of(actual)?.element, wanted.element)),
            (Ty::Array(element, 1), Ty::Named(_, wanted), _)
                if ARRAY_INTERFACES.iter().any(|&known| self.model.is_known(formal, known)) =>
            {
                Some((element, &wanted[0]))
            }
            _ => None,
        }
    }

    fn add_generic_bound(&self, actual: &Ty, formal: &Ty, bound: Bound, variables: &mut Variables) {
        let (actuals, formals) = match bound {
            _ if actual.id() == formal.id() => (vec![actual.clone()], vec![formal.clone()]),
            Bound::Lower => (self.instances(actual, formal), vec![formal.clone()]),
            Bound::Upper => (vec![actual.clone()], self.instances(formal, actual)),
            Bound::Exact => return,
        };
        let ([Ty::Named(id, actuals)], [formals]) = (&actuals[..], &formals[..]) else {
            if actuals.is_empty() && self.is_incomplete(actual) {
                cloud(formal, variables);
            }
            return;
        };
        for (position, (actual, formal)) in actuals.iter().zip(formals.parts()).enumerate() {
            let variance = if self.is_reference_type(actual) { self.variance(*id, position) } else { Variance::None };
            let bound = match (bound, variance) {
                (Bound::Lower, Variance::Out) | (Bound::Upper, Variance::In) => Bound::Lower,
                (Bound::Lower, Variance::In) | (Bound::Upper, Variance::Out) => Bound::Upper,
                _ => Bound::Exact,
            };
            self.add_bound(actual, formal, bound, variables);
        }
    }

    /// 12.6.3.12.
    fn fix(&self, variable: &Variable) -> Option<Ty> {
        let of = |wanted| variable.bounds.iter().filter(move |(bound, _)| *bound == wanted).map(|(_, ty)| ty);
        if let [(_, only)] = &variable.bounds[..] {
            return Some(only.clone());
        }
        let mut candidates: Vec<Ty> = of(Bound::Exact).take(1).cloned().collect();
        if candidates.is_empty() {
            if variable.bounds.len() > MOST_BOUNDS {
                return Some(Ty::Unknown);
            }
            candidates.extend(variable.bounds.iter().map(|(_, ty)| ty.clone()));
        }
        candidates.retain(|candidate| {
            of(Bound::Exact).all(|ty| self.same(ty, candidate) != Fit::No)
                && of(Bound::Upper).all(|ty| self.converts(candidate, ty) != Fit::No)
        });
        let lower: Vec<Ty> = of(Bound::Lower).cloned().collect();
        let Some(widest) = self.widest(&candidates, &lower) else {
            return if variable.is_clouded { Some(Ty::Unknown) } else { None };
        };
        // Where two types convert to each other, neither is the wider.
        let is_rival = |other: &Ty| {
            self.same(other, &widest) == Fit::No && self.converts(&widest, other) == Fit::Yes && lower.contains(&widest)
        };
        if candidates.iter().any(is_rival) { None } else { Some(widest) }
    }
}
