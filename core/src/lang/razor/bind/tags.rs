//! Binds a tag as the compiled class would: it infers the component's type arguments, passes each value, and then
//! binds the content.
//!
//! In `<Grid Items="dogs" Sort="dog => dog.Age">@context.Name</Grid>`, `Items` gives `TItem`. Only that tells what
//! `dog` and `context` are.

use super::{body, operand};
use crate::base::Name;
use crate::lang::csharp::syntax::ast::{self, Ident};
use crate::lang::csharp::{Binder, Value};
use crate::lang::razor::components::{Component, NAMESPACE};
use crate::lang::razor::lower::{Island, Lowered, ValueRole};
use crate::model::Ty;
use crate::model::tree::Node;

/// An attribute's value that is bound, but has not met its type yet.
struct Given<'a> {
    value: Value<'a>,
    ty: Ty,
    role: ValueRole,
}

/// No C# name is like it, so a cascading type argument can be in scope as a variable is.
fn cascading(type_parameter: Name) -> Ident {
    Ident::new(&format!("cascading {type_parameter}"), Ident::NONE.at)
}

fn mentions(ty: &Ty, component: &Component, position: usize) -> bool {
    ty.mentions(&|ty| *ty == Ty::TypeParameter(component.id, position))
}

impl Lowered<'_> {
    pub(super) fn tag<'a>(&self, binder: &mut Binder<'a>, tag: Node<'a>, component: Option<&Component>) {
        let mut arguments = vec![None; component.map_or(0, |it| it.type_parameters.len())];
        let mut values = Vec::new();
        let mut contents = Vec::new();
        for part in ast::arguments(tag).map(|argument| argument.value) {
            match (self.islands.get(&part.start()), operand(part)) {
                (Some(Island::TypeArgument(position, written)), _) if *position < arguments.len() => {
                    arguments[*position] = Some(binder.written_type(written));
                }
                (Some(Island::Value { ty, role }), Some(expression)) => {
                    let is_written = matches!(role, ValueRole::Bound | ValueRole::Reference);
                    let value = if is_written { binder.variable(expression) } else { binder.expression(expression) };
                    values.push(Given { value, ty: ty.clone(), role: *role });
                }
                (Some(Island::Content(context)), _) => contents.push((part, context)),
                _ => {}
            }
        }

        let mut instance = Ty::Unknown;
        let mut variables = Vec::new();
        if let Some(component) = component {
            let arguments = self.type_arguments(binder, component, arguments, &values);
            for (name, argument) in component.type_parameters.iter().zip(&arguments) {
                if component.cascading.contains(name) {
                    variables.push((cascading(*name), argument.clone()));
                }
            }
            instance = Ty::Named(component.id, arguments.into());
        }
        let got = values.iter().find(|given| given.role == ValueRole::Getter).map(|getter| getter.value.ty.clone());
        for Given { value, ty, role } in values {
            let ty = if role == ValueRole::Setter { self.callback(got.clone()) } else { ty.seen_through(&instance) };
            match role {
                ValueRole::Passed | ValueRole::Setter => self.pass(binder, value, &ty),
                ValueRole::Bound | ValueRole::Getter | ValueRole::Reference => binder.pass_unchecked(value, &ty),
            }
        }
        for (content, context) in contents {
            let context = context.as_ref().map(|(ident, ty)| (*ident, ty.seen_through(&instance)));
            body(binder, content, &Vec::from_iter(variables.iter().cloned().chain(context)));
        }
    }

    /// Each is written, or else inferred from the values, or else taken from a component around the tag.
    fn type_arguments<'a>(
        &self,
        binder: &mut Binder<'a>,
        component: &Component,
        mut arguments: Vec<Option<Ty>>,
        values: &[Given<'a>],
    ) -> Vec<Ty> {
        let mut sources: Vec<(Value<'a>, &Ty)> = Vec::new();
        for given in values {
            if !self.is_callback(&given.ty) || !given.value.is_function() {
                sources.push((given.value.clone(), &given.ty));
            } else if let Some([parameter]) = given.value.declared_parameters() {
                sources.push((Value::of(self.callback(Some(parameter.clone()))), &given.ty));
            }
        }
        let mut open = Vec::new();
        for (position, argument) in arguments.iter_mut().enumerate().filter(|(_, it)| it.is_none()) {
            let mut telling = sources.iter().filter(|(_, ty)| mentions(ty, component, position)).peekable();
            let is_mentioned = telling.peek().is_some();
            if telling.all(|(value, _)| value.is_function()) {
                *argument = binder.variable_type(cascading(component.type_parameters[position]).name);
            }
            if argument.is_none() && is_mentioned {
                *argument = Some(Ty::Variable(open.len()));
                open.push(position);
            }
        }
        let mut arguments: Vec<Ty> = arguments.into_iter().map(Option::unwrap_or_default).collect();
        if !open.is_empty() {
            let instance = Ty::Named(component.id, arguments.as_slice().into());
            let formals: Vec<Ty> = sources.iter().map(|(_, ty)| ty.seen_through(&instance)).collect();
            let inferred = binder.infer_types(open.len(), &formals, sources.into_iter().map(|(value, _)| value));
            for (variable, position) in open.into_iter().enumerate() {
                arguments[position] = inferred.as_ref().map(|types| types[variable].clone()).unwrap_or_default();
            }
        }
        arguments
    }

    fn is_callback(&self, ty: &Ty) -> bool {
        ty.id().is_some() && self.model.last_name(ty) == "EventCallback"
    }

    fn pass<'a>(&self, binder: &mut Binder<'a>, value: Value<'a>, ty: &Ty) {
        if self.is_callback(ty) {
            // The overloads of `EventCallback.Factory.Create` take each kind of delegate.
            let factory = self.type_named(NAMESPACE, "EventCallbackFactory");
            let receiver = Value::of(self.scope.ty.map(|class| self.model.self_type(class)).unwrap_or_default());
            binder.call_unwritten(&factory, "Create", ty.parts(), vec![receiver, value]);
        } else {
            binder.pass(value, ty);
        }
    }
}
