//! Patterns (C# specification 11) and deconstruction (12.7).

use super::Binder;
use super::names::Bound;
use super::value::{Argument, Constant, Form, LocalKind, Receiver, Value};
use crate::decl::{Passing, Primitive};
use crate::lang::csharp::syntax::ast::{Designation, Expr, Ident, Label, ObjectPattern, Pattern};
use crate::model::{Known, Meaning, Ty, UseKind};

impl<'a> Binder<'a> {
    pub(super) fn label(&mut self, label: &'a Label, input: &Ty) {
        self.pattern(&label.pattern, input);
        if let Some(guard) = &label.guard {
            self.type_of(guard);
        }
    }

    /// Gives the type that the input is known to have where the pattern matches.
    pub(super) fn pattern(&mut self, pattern: &'a Pattern, input: &Ty) -> Ty {
        match pattern {
            Pattern::Any => {}
            Pattern::Constant(expression) => match self.constant_or_type(expression) {
                Bound::Meaning(Meaning::Type(ty)) => return ty,
                Bound::Value(value) => drop(self.settle(value, Some(input))),
                Bound::Meaning(_) => {}
            },
            Pattern::Object(object) => return self.object_pattern(object, input),
            Pattern::List { elements, designation } => {
                let (list, at) =
                    (self.underlying(input).clone(), self.uses.last().map_or(Ident::NONE.at, |last| last.at));
                let mut indexed = |known| self.index(&list, vec![Value::of(self.model.known(known, &[])).into()], at);
                let (element, slice) = (
                    indexed(Known::Index),
                    elements.iter().any(|(is_slice, _)| *is_slice).then(|| indexed(Known::Range)),
                );
                for (is_slice, pattern) in elements {
                    self.pattern(pattern, slice.as_ref().filter(|_| *is_slice).unwrap_or(&element));
                }
                designation.iter().for_each(|designation| self.designate(designation, &list, at));
            }
            Pattern::All(parts) => {
                return parts.iter().fold(input.clone(), |narrowed, part| self.pattern(part, &narrowed));
            }
            Pattern::Either(parts) => parts.iter().for_each(|part| drop(self.pattern(part, input))),
        }
        input.clone()
    }

    /// A name that is both a type and a value that is no constant, as a property named after its type, is the type.
    fn constant_or_type(&mut self, expression: &'a Expr) -> Bound<'a> {
        let before = self.uses.len();
        let bound = self.bind_any(expression, UseKind::Read);
        if let (Bound::Value(Value { constant: Constant::No, .. }), Expr::Name(name)) = (&bound, expression)
            && let Some(meaning @ Meaning::Type(_)) = self.model.lookup(self.scope, name.ident.name, &[])
        {
            self.uses.truncate(before);
            self.record_meaning(name.ident, &meaning);
            return Bound::Meaning(meaning);
        }
        bound
    }

    fn object_pattern(&mut self, object: &'a ObjectPattern, input: &Ty) -> Ty {
        let tests_for_null = object.positional.is_some()
            || object.ty.is_none() && object.designation.is_some()
            || !object.properties.is_empty();
        let ty = match object.ty.as_ref().and_then(|written| self.declared_type(written)) {
            Some(ty) => ty,
            None if tests_for_null => self.underlying(input).clone(),
            None => input.clone(),
        };
        if let Some((at, parts)) = &object.positional {
            for (part, element) in parts.iter().zip(self.deconstruct(&ty, parts.len(), *at)) {
                self.pattern(part, &element);
            }
        }
        for (path, pattern) in &object.properties {
            let member = path.iter().fold(ty.clone(), |owner, &name| {
                match self.member_of(
                    Receiver::Value(self.underlying(&owner).clone()),
                    name,
                    Vec::new(),
                    UseKind::Read,
                    true,
                ) {
                    Bound::Value(value) => self.settle(value, None),
                    Bound::Meaning(_) => Ty::Unknown,
                }
            });
            self.pattern(pattern, &member);
        }
        let at = self.uses.last().map_or(Ident::NONE.at, |last| last.at);
        object.designation.iter().for_each(|designation| self.designate(designation, &ty, at));
        ty
    }

    /// The types of the parts of a tuple, or those that its `Deconstruct` gives.
    fn deconstruct(&mut self, ty: &Ty, count: usize, at: u32) -> Vec<Ty> {
        let ty = self.underlying(ty);
        if matches!(ty, Ty::Tuple(elements, _) if elements.len() == count) {
            return ty.parts().to_vec();
        }
        self.scoped(|this| {
            let outputs: Vec<_> = (0..count)
                .map(|_| this.introduce(Ident::NONE, Ty::Unknown, LocalKind::Variable(Constant::No)))
                .collect();
            let output =
                |local| Argument { passing: Passing::Out, ..Value::typeless(Form::Inferred(Some(local))).into() };
            let is_untyped = this
                .call_by_pattern(ty, "Deconstruct", outputs.iter().cloned().map(output).collect(), at, true)
                .is_none();
            // Any object may turn out to be a tuple.
            outputs
                .iter()
                .map(|local| if is_untyped && this.is(ty, Primitive::Object) { ty.clone() } else { local.ty() })
                .collect()
        })
    }

    pub(super) fn designate(&mut self, designation: &Designation, ty: &Ty, at: u32) {
        match designation {
            Designation::One(ident) => self.declare(*ident, ty.clone()),
            Designation::Many(parts) => {
                for (part, element) in parts.iter().zip(self.deconstruct(ty, parts.len(), at)) {
                    self.designate(part, &element, at);
                }
            }
        }
    }

    pub(super) fn deconstructing_assignment(&mut self, target: &'a Expr, value: &'a Expr, at: u32) -> Ty {
        let value = self.bind(value);
        self.deconstruct_into(target, value, at)
    }

    /// Assigns a value to a variable, a declaration, or a tuple of them.
    pub(super) fn deconstruct_into(&mut self, target: &'a Expr, value: Value<'a>, at: u32) -> Ty {
        match target {
            Expr::Tuple(targets) => {
                let values = match &value.form {
                    Form::Tuple(values, _) if values.len() == targets.len() => values.to_vec(),
                    _ => {
                        let ty = self.settle(value, None);
                        self.deconstruct(&ty, targets.len(), at)
                            .into_iter()
                            .map(|ty| Value { at, ..Value::of(ty) })
                            .collect()
                    }
                };
                let types: Vec<Ty> = targets
                    .iter()
                    .zip(values)
                    .map(|(target, value)| self.deconstruct_into(&target.value, value, at))
                    .collect();
                Ty::tuple(types.into_iter().map(|ty| (ty, Default::default())))
            }
            Expr::Declaration { ty, designation } => {
                let declared = self.declared_type(ty);
                let inferred = self.settle(value, declared.as_ref());
                let ty = declared.unwrap_or(inferred);
                self.designate(designation, &ty, at);
                ty
            }
            _ => {
                let target = self.bind_as(target, UseKind::Write);
                let ty = self.settle(target, Some(&value.ty));
                self.convert(value, &ty);
                ty
            }
        }
    }
}
