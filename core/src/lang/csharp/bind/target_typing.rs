//! Expressions meeting a type: whether they convert to it, and settling the names that depended on it.

use super::Binder;
use super::type_facts::{ARRAY_INTERFACES, Fit};
use super::value::{Form, Value};
use crate::base::Name;
use crate::decl::{Primitive, TypeKind};
use crate::lang::csharp::syntax::ast::{Expr, Ident};
use crate::model::{Known, Symbol, Target, Ty, UseKind};

impl<'a> Binder<'a> {
    /// Whether an expression converts implicitly. Nothing is recorded.
    pub(super) fn fits(&mut self, value: &Value<'a>, to: &Ty) -> Fit {
        if *to == Ty::Unknown {
            return Fit::Maybe;
        }
        let model = self.model;
        match &value.form {
            Form::Anything | Form::Inferred(_) => Fit::Yes,
            Form::New(_) => (!matches!(to, Ty::Pointer(_) | Ty::Dynamic)).into(),
            Form::Lambda(_) | Form::Group(_) => self.function_fits(value, to),
            Form::Interpolated
                if model.is_known(to, Known::Formattable)
                    || model.is_known(to, Known::FormattableString)
                    || self.is_handler(to) =>
            {
                Fit::Yes
            }
            Form::Collection(elements, _) => match self.collection_element(to) {
                Some(element) => Fit::all(elements.iter().map(|value| self.fits(value, &element))),
                None if to.is_opaque() => Fit::Maybe,
                None => Fit::No,
            },
            Form::Tuple(elements, _) => match self.underlying(to) {
                Ty::Tuple(types, _) if types.len() == elements.len() => {
                    Fit::all(elements.iter().zip(types.iter()).map(|(value, ty)| self.fits(value, ty)))
                }
                _ if value.has_type() => self.converts_typed(value, to),
                _ => Fit::No,
            },
            Form::Branches(branches) => {
                let natural = if value.has_type() { self.converts_typed(value, to) } else { Fit::No };
                natural.or(|| Fit::all(branches.iter().map(|branch| self.fits(branch, to))))
            }
            _ if value.ty == Ty::Dynamic => Fit::Yes,
            _ => self.converts_typed(value, to),
        }
    }

    pub(super) fn is_handler(&self, ty: &Ty) -> bool {
        ty.id().is_some_and(|id| self.model.has_attribute(id, "InterpolatedStringHandler"))
    }

    /// The element type of what a collection expression or `params` can make.
    pub(super) fn collection_element(&mut self, ty: &Ty) -> Option<Ty> {
        let ty = self.underlying(ty);
        if let Ty::Array(element, 1) = ty {
            return Some(Ty::clone(element));
        }
        if self.span_element(ty).is_some() || ARRAY_INTERFACES.iter().any(|&known| self.model.is_known(ty, known)) {
            return ty.parts().first().cloned();
        }
        let is_built = ty.id().is_some_and(|id| self.model.has_attribute(id, "CollectionBuilder"));
        let is_filled = self.kind_of(ty) != Some(TypeKind::Interface)
            && !self.is(ty, Primitive::String)
            && !self.instances(ty, &self.model.known(Known::UntypedEnumerable, &[])).is_empty();
        (is_built || is_filled).then(|| self.element_type(ty, false, Ident::NONE.at))
    }

    /// Binds what waited for the target, and gives the value's type. Each value is settled exactly once.
    pub(super) fn settle(&mut self, value: Value<'a>, to: Option<&Ty>) -> Ty {
        let target = to.cloned().unwrap_or_default();
        match &value.form {
            Form::Plain | Form::Null | Form::Interpolated => return value.ty,
            Form::Anything => {}
            Form::Inferred(local) => {
                if let Some(local) = local {
                    local.ty.replace(target.clone());
                    self.record(local.ident, local.target(), UseKind::Declaration, &target);
                }
            }
            Form::Lambda(_) | Form::Group(_) => return self.settle_function(&value, to),
            Form::New(new) => {
                let (syntax, arguments, env) = &**new;
                let outer = std::mem::replace(&mut self.env, env.clone());
                self.construct(syntax, &self.underlying(&target).clone(), arguments.clone());
                self.env = outer;
            }
            Form::Collection(elements, at) => {
                let element = self.collection_element(&target);
                for value in elements.iter() {
                    let ty = self.settle(value.clone(), element.as_ref());
                    let adds = target.id().is_some_and(|id| {
                        self.model.index.ty(id).in_library.is_none()
                            && !self.model.has_attribute(id, "CollectionBuilder")
                    });
                    if adds {
                        self.call_by_pattern(&target, "Add", vec![Value::of(ty).into()], *at, true);
                    }
                }
            }
            Form::Tuple(elements, names) => {
                let targets = Some(self.underlying(&target).parts())
                    .filter(|types| types.len() == elements.len() && matches!(self.underlying(&target), Ty::Tuple(..)));
                let types: Vec<Ty> = elements
                    .iter()
                    .enumerate()
                    .map(|(at, value)| self.settle(value.clone(), targets.map(|types| &types[at])))
                    .collect();
                return Ty::tuple(types.into_iter().zip(names.iter().copied()));
            }
            Form::Branches(branches) => {
                let is_natural = value.has_type() && to.is_none_or(|to| self.converts_typed(&value, to) != Fit::No);
                let common = if is_natural { &value.ty } else { &target };
                branches.iter().for_each(|branch| drop(self.settle(branch.clone(), Some(common))));
                return common.clone();
            }
        }
        target
    }

    /// Records the operator, if converting needs one of ours.
    pub(super) fn note_conversion(&mut self, value: &Value<'a>, to: &Ty, at: u32, is_cast: bool) {
        let is_ours = |ty: &Ty| self.underlying(ty).id().is_some_and(|id| self.model.index.ty(id).in_library.is_none());
        if value.ty == *to || !value.has_type() || !is_ours(&value.ty) && !is_ours(to) || *to == Ty::Unknown {
            return;
        }
        let is_built_in =
            || self.standard_from(value, to) == Fit::Yes || is_cast && self.standard(to, &value.ty) == Fit::Yes;
        if let Some((operator, fit)) = self.user_defined(value, to, is_cast).filter(|_| !is_built_in()) {
            let target = Target::Symbol(Symbol::Member(operator));
            self.record_as(Ident { name: Name::EMPTY, at }, target, UseKind::Implicit, fit == Fit::Yes, None);
        }
    }

    pub(super) fn convert(&mut self, value: Value<'a>, to: &Ty) {
        if self.is_checking() {
            self.fault_conversion(&value, to);
        }
        self.note_conversion(&value, to, value.at, false);
        self.settle(value, Some(to));
    }

    /// Binds an expression whose target is known. An array's initializer may stand there, too.
    pub(super) fn assign(&mut self, expression: &'a Expr, to: &Ty) -> Value<'a> {
        if let Expr::Braces(elements) = expression {
            let element = to.parts().first().cloned().unwrap_or_default();
            for nested in elements {
                self.assign(nested, if matches!(nested, Expr::Braces(..)) { to } else { &element });
            }
            return Value::of(to.clone());
        }
        let value = self.bind(expression);
        self.convert(value.clone(), to);
        value
    }

    /// Binds an expression that has no target.
    pub(super) fn type_of(&mut self, expression: &'a Expr) -> Ty {
        let value = self.bind(expression);
        self.settle(value, None)
    }

    /// The best common type of several expressions (C# specification 12.6.3.15).
    pub(super) fn common_type(&mut self, values: &[Value<'a>]) -> Option<Ty> {
        let mut typed: Vec<&Value> = Vec::new();
        for value in values.iter().filter(|value| value.has_type()) {
            typed.extend(
                Some(value)
                    .filter(|value| !typed.iter().any(|seen| seen.ty == value.ty && seen.constant == value.constant)),
            );
        }
        if typed.iter().any(|value| value.ty == Ty::Unknown) {
            return Some(Ty::Unknown);
        }
        let mut types: Vec<Ty> = typed.iter().map(|value| value.ty.clone()).collect();
        types.dedup();
        types.truncate(64);
        self.widest(&types, &types)
    }

    /// The candidate to which all of `lower` convert, and all other such candidates too.
    pub(super) fn widest(&self, candidates: &[Ty], lower: &[Ty]) -> Option<Ty> {
        let takes_all = |to: &Ty, types: &[Ty]| Fit::all(types.iter().map(|from| self.converts(from, to)));
        let ranked = candidates
            .iter()
            .map(|candidate| (takes_all(candidate, lower), candidate))
            .filter(|(fit, _)| *fit != Fit::No);
        let (fits, viable): (Vec<Fit>, Vec<Ty>) = ranked.map(|(fit, ty)| (fit, ty.clone())).unzip();
        let best = fits.iter().max()?;
        let viable: Vec<Ty> = viable.into_iter().zip(&fits).filter(|(_, fit)| *fit == best).map(|(ty, _)| ty).collect();
        let widest = viable.iter().filter(|candidate| takes_all(candidate, &viable) != Fit::No);
        widest.min_by_key(|ty| **ty != Ty::Dynamic).cloned()
    }
}
