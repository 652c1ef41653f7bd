//! Expressions meeting a type: whether they convert to it, and settling the names that depended on it.
//!
//! Overload resolution asks [`Binder::fits`] of each candidate, which records nothing. Once the target is chosen,
//! [`Binder::convert`] records the conversion and settles the value, exactly once.

use super::Binder;
use super::type_facts::Fit;
use super::value::{Form, Value};
use crate::base::{Name, interrupt};
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::tree::{Node, NodeKind};
use crate::model::{Conversion, ConversionKind, Detail, Known, MemberId, Symbol, Target, Ty, UseKind};

/// How many distinct types are weighed for the best common one.
const MOST_COMMON_CANDIDATES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Casting {
    Implicit,
    Explicit,
}

impl<'a> Binder<'a> {
    /// Whether an expression converts implicitly.
    pub fn fits(&mut self, value: &Value<'a>, to: &Ty) -> Fit {
        interrupt::check();
        if *to == Ty::Unknown {
            return Fit::Maybe;
        }
        match &value.form {
            Form::Anything | Form::Inferred(_) => Fit::Yes,
            Form::New(_) => Fit::from(!matches!(to, Ty::Pointer(_) | Ty::Dynamic)),
            Form::Lambda(_) | Form::Group(_) => self.function_fits(value, to),
            // A sum of them is one only for a handler.
            Form::Interpolated(_)
                if value.node.is_some_and(|it| it.kind() == NodeKind::Binary) && !self.is_handler(to) =>
            {
                self.converts_typed(value, to)
            }
            Form::Interpolated(_) if self.takes_interpolation(to) => Fit::Yes,
            Form::Collection(elements) => match self.collection_element(to) {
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

    fn takes_interpolation(&self, ty: &Ty) -> bool {
        self.model.is_known(ty, Known::Formattable)
            || self.model.is_known(ty, Known::FormattableString)
            || self.is_handler(ty)
    }

    /// Binds an expression that has no target.
    pub fn type_of(&mut self, node: Node<'a>) -> Ty {
        let value = self.bind(node);
        self.settle(value, None)
    }

    /// Binds an expression whose target is known. An array's initializer may stand there, too.
    pub fn assign(&mut self, node: Node<'a>, to: &Ty) -> Value<'a> {
        if node.kind() == NodeKind::Initializer {
            let element = to.parts().first().cloned().unwrap_or_default();
            for nested in node.children() {
                self.assign(nested, if nested.kind() == NodeKind::Initializer { to } else { &element });
            }
            return Value::of(to.clone());
        }
        let value = self.bind(node);
        self.convert(value.clone(), to);
        value
    }

    /// Converts implicitly, or says why that fails.
    pub fn convert(&mut self, value: Value<'a>, to: &Ty) {
        self.convert_near(value, to, Ident::NONE.at);
    }

    /// `nearby` stands in for the place of a value that is not written.
    pub fn convert_near(&mut self, value: Value<'a>, to: &Ty, nearby: u32) {
        if self.is_checking() && value.ty != *to && *to != Ty::Unknown {
            self.diagnose_conversion(&value, to, value.start_or(nearby));
        }
        self.coerce(value, to, nearby);
    }

    /// Converts implicitly, where whoever chose the target has seen to the errors. Gives the value's own type.
    pub fn coerce(&mut self, value: Value<'a>, to: &Ty, nearby: u32) -> Ty {
        interrupt::check();
        self.record_conversion(&value, to, value.start_or(nearby), Casting::Implicit);
        if let (Form::Interpolated(holes), Some(node)) = (&value.form, value.node)
            && self.is_from_source(to)
            && self.is_handler(to)
        {
            self.build_handler(node, holes, to);
        }
        self.settle(value, Some(to))
    }

    pub fn cast_to(&mut self, value: Value<'a>, to: &Ty, at: u32) {
        self.record_conversion(&value, to, at, Casting::Explicit);
        self.settle(value, Some(to));
    }

    /// An operator that is declared in source is also a use, at `at`.
    pub fn record_conversion(&mut self, value: &Value<'a>, to: &Ty, at: u32, casting: Casting) {
        if *to == Ty::Unknown {
            return;
        }
        if value.ty != *to
            && (self.is_from_source(&value.ty) || self.is_from_source(to))
            && let Some((operator, fit)) = self.conversion_operator(value, to, casting)
        {
            let target = Target::Symbol(Symbol::Member(operator));
            self.record_as(Ident { name: Name::EMPTY, at }, target, UseKind::Implicit, fit == Fit::Yes, None);
        }
        if let (Ty::Tuple(from, _), Ty::Tuple(types, _), Form::Plain) = (&value.ty, self.underlying(to), &value.form) {
            for (element, ty) in from.iter().zip(types.iter()) {
                self.record_conversion(&Value::of(element.clone()), ty, at, casting);
            }
        }
        if self.detail == Detail::Everything
            && let Some(node) = value.node
        {
            let kind = self.classify(value, to, casting);
            self.found.conversions.push(Conversion { node: node.id(), kind, to: to.clone() });
        }
    }

    /// The user-defined operator, if none of the language's own conversions serves.
    fn conversion_operator(&self, value: &Value, to: &Ty, casting: Casting) -> Option<(MemberId, Fit)> {
        if !value.has_type() && !value.is_null() {
            return None;
        }
        let operator = self.user_defined(value, to, casting)?;
        let is_built_in = self.standard_from(value, to) == Fit::Yes
            || casting == Casting::Explicit && self.standard(to, &value.ty) == Fit::Yes;
        if is_built_in { None } else { Some(operator) }
    }

    fn classify(&self, value: &Value<'a>, to: &Ty, casting: Casting) -> ConversionKind {
        let from = &value.ty;
        if value.is_function() {
            return ConversionKind::Function;
        }
        if !value.has_type() {
            return match self.conversion_operator(value, to, casting) {
                Some((operator, Fit::Yes)) => ConversionKind::UserDefined(operator),
                _ => ConversionKind::TargetTyped,
            };
        }
        if from == to || self.same(from, to) == Fit::Yes {
            return ConversionKind::Identity;
        }
        if from.is_opaque() || to.is_opaque() {
            return ConversionKind::Unknown;
        }
        let standard = self.standard_from(value, to);
        if standard == Fit::Yes {
            return self.classify_standard(from, to);
        }
        match self.conversion_operator(value, to, casting) {
            Some((operator, Fit::Yes)) => ConversionKind::UserDefined(operator),
            Some(_) => ConversionKind::Unknown,
            None if standard == Fit::Maybe => ConversionKind::Unknown,
            None if casting == Casting::Explicit => ConversionKind::Explicit,
            None if value.waits_for_target() => ConversionKind::TargetTyped,
            None if *from == Ty::Dynamic || matches!(value.form, Form::Interpolated(_)) => ConversionKind::Other,
            None if self.converts_typed(value, to) == Fit::Yes => ConversionKind::Other,
            None => ConversionKind::None,
        }
    }

    fn classify_standard(&self, from: &Ty, to: &Ty) -> ConversionKind {
        if self.is_nullable(to) {
            ConversionKind::Nullable
        } else if self.is_reference_type(to) {
            if self.is_reference_type(from) { ConversionKind::Reference } else { ConversionKind::Boxing }
        } else if self.constant_type(to).is_some() {
            ConversionKind::Numeric
        } else {
            ConversionKind::Other
        }
    }

    /// Binds what waited for the target, and gives the value's type.
    pub fn settle(&mut self, value: Value<'a>, to: Option<&Ty>) -> Ty {
        if !value.waits_for_target() {
            return value.ty;
        }
        let target = to.cloned().unwrap_or_default();
        let ty = match &value.form {
            Form::Inferred(Some(local)) => {
                local.ty.replace(target.clone());
                self.record(local.ident, local.target(), UseKind::Declaration, &target);
                target
            }
            Form::Lambda(_) | Form::Group(_) => self.settle_function(&value, to),
            Form::New(new) => {
                let ty = self.underlying(&target).clone();
                let outer = std::mem::replace(&mut self.env, new.env.clone());
                self.construct(new.node, &ty, new.arguments.clone());
                self.env = outer;
                ty
            }
            Form::Collection(elements) => {
                self.settle_collection(elements, &target, value.start());
                target
            }
            Form::Tuple(elements, names) => self.settle_tuple(elements, names, &target),
            Form::Branches(branches) => {
                let is_natural = value.has_type() && to.is_none_or(|to| self.converts_typed(&value, to) != Fit::No);
                let common = if is_natural { value.ty.clone() } else { target };
                for branch in branches.iter() {
                    self.coerce(branch.clone(), &common, Ident::NONE.at);
                }
                common
            }
            _ => target,
        };
        self.record_value(&value, &ty);
        ty
    }

    fn settle_tuple(&mut self, elements: &[Value<'a>], names: &[Name], target: &Ty) -> Ty {
        let targets = match self.underlying(target) {
            Ty::Tuple(types, _) if types.len() == elements.len() => &types[..],
            _ => &[],
        };
        let mut types = Vec::new();
        for (position, element) in elements.iter().enumerate() {
            types.push(match targets.get(position) {
                Some(to) => self.coerce(element.clone(), to, Ident::NONE.at),
                None => self.settle(element.clone(), None),
            });
        }
        Ty::tuple(types.into_iter().zip(names.iter().copied()))
    }

    /// The best common type of several expressions (C# specification 12.6.3.15).
    pub fn common_type(&self, values: &[Value<'a>]) -> Option<Ty> {
        let mut types: Vec<Ty> = Vec::new();
        for value in values.iter().filter(|value| value.has_type()) {
            if value.ty == Ty::Unknown || types.len() > MOST_COMMON_CANDIDATES {
                return Some(Ty::Unknown);
            }
            if !types.contains(&value.ty) {
                types.push(value.ty.clone());
            }
        }
        self.widest(&types, &types)
    }

    /// The candidate to which all of `lower` convert, and all other such candidates too.
    pub fn widest(&self, candidates: &[Ty], lower: &[Ty]) -> Option<Ty> {
        let takes_all = |to: &Ty, types: &[Ty]| Fit::all(types.iter().map(|from| self.converts(from, to)));
        // Those that surely take all are preferred to those that only may.
        let mut best = Fit::Maybe;
        let mut viable = Vec::new();
        for candidate in candidates {
            let fit = takes_all(candidate, lower);
            if fit > best {
                best = fit;
                viable.clear();
            }
            if fit == best {
                viable.push(candidate.clone());
            }
        }
        let mut widest = viable.iter().find(|candidate| takes_all(candidate, &viable) != Fit::No)?.clone();
        // `string` and `StringValues` convert to each other, so neither is the wider.
        let is_rival = |other: &Ty| self.same(other, &widest) == Fit::No && takes_all(other, &viable) == Fit::Yes;
        if best == Fit::Yes && !viable.contains(&Ty::Dynamic) && viable.iter().any(is_rival) {
            return None;
        }
        for other in candidates.iter().chain(lower) {
            if *other != widest && self.same(other, &widest) == Fit::Yes {
                widest = widest.merged_with(other);
            }
        }
        if viable.contains(&Ty::Dynamic) { Some(Ty::Dynamic) } else { Some(widest) }
    }
}
