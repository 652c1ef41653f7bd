//! Why a lambda or a method is not the delegate that is asked for.

use super::super::Binder;
use super::super::lambdas::{Lambda, LambdaBody, can_be_statement};
use super::super::overloads::Callable;
use super::super::type_facts::Fit;
use super::super::value::{Argument, Form, Group, Receiver, Value};
use crate::base::counted;
use crate::decl::{Passing, Primitive};
use crate::model::tree::NodeKind;
use crate::model::{Diagnostic, Known, Ty};

impl<'a> Binder<'a> {
    /// For a function that does not convert to `to`.
    pub(super) fn why_no_delegate(&mut self, value: &Value<'a>, to: &Ty, at: u32) -> Option<Diagnostic> {
        let shown = self.model.show(to);
        let is_tree = self.model.is_known(to, Known::Expression);
        let takes_any = self.is_subtype(&self.model.known(Known::MulticastDelegate, &[]), to) == Fit::Yes;
        match (&value.form, self.delegate_of(to)) {
            (Form::Lambda(lambda), Some(delegate)) => self.why_lambda_fails(lambda, &delegate, &shown, at),
            (Form::Group(group), Some(delegate)) if !is_tree => self.why_group_fails(group, &delegate, &shown, at),
            // The type of a generic method is beyond `natural_type`.
            (Form::Group(group), _) if takes_any && group.methods.len() < 2 => None,
            _ if takes_any => {
                Some(Diagnostic::new(at, "CS8917", "no delegate type can be inferred for this".to_owned()))
            }
            (Form::Lambda(_), _) if is_tree => {
                Some(Diagnostic::new(at, "CS0835", format!("{shown} is no expression tree of a delegate")))
            }
            (Form::Lambda(_), _) => {
                Some(Diagnostic::new(at, "CS1660", format!("a lambda does not convert to {shown}")))
            }
            _ => Some(Diagnostic::new(at, "CS0428", format!("a method does not convert to {shown}: is a call meant?"))),
        }
    }

    fn why_lambda_fails(
        &mut self,
        lambda: &Lambda<'a>,
        delegate: &Callable,
        shown: &str,
        at: u32,
    ) -> Option<Diagnostic> {
        let failure = |id, message: String| Some(Diagnostic::new(at, id, message));
        let own = lambda.parameters.as_deref().unwrap_or_default();
        if lambda.parameters.is_some() && own.len() != delegate.parameters.len() {
            return failure("CS1593", format!("{shown} does not take {}", counted(own.len(), "argument")));
        }
        for (position, (parameter, wanted)) in own.iter().zip(&delegate.parameters).enumerate() {
            let declared = lambda.declared.as_ref().map(|types| &types[position]);
            let id = match wanted.passing {
                Passing::Value if parameter.passing != Passing::Value => "CS1677",
                Passing::Ref | Passing::Out | Passing::In if parameter.passing != wanted.passing => "CS1676",
                _ if declared.is_some_and(|ty| self.same(ty, &wanted.ty) == Fit::No) => "CS1678",
                _ => continue,
            };
            return Some(Diagnostic::new(
                parameter.at,
                id,
                format!("the parameter {} is not declared as in {shown}", parameter.name),
            ));
        }
        let returns = &delegate.returns;
        if lambda.returns.as_ref().is_some_and(|own| self.same(own, returns) == Fit::No) {
            return failure("CS8934", format!("the lambda's return type is not that of {shown}"));
        }
        if lambda.is_async && !self.is(returns, Primitive::Void) && !self.is_task_like(returns) && !returns.is_opaque()
        {
            return failure("CS4010", format!("an async lambda gives a task, which {shown} does not return"));
        }
        let result = self.wanted_result(lambda, delegate);
        let trial = self.try_lambda(lambda, delegate);
        let first_value = trial.returns.first().and_then(|value| value.node);
        match lambda.body {
            LambdaBody::Expression(body) if self.is(&result, Primitive::Void) && !can_be_statement(body) => {
                Some(Diagnostic::new(
                    body.start(),
                    "CS0201",
                    format!("{shown} returns nothing, so this must be a statement"),
                ))
            }
            _ if self.is(&result, Primitive::Void) => {
                let statement = first_value?.ancestors().find(|it| it.kind() == NodeKind::Return)?;
                let id = if self.is(returns, Primitive::Void) { "CS8030" } else { "CS8031" };
                Some(Diagnostic::new(statement.start(), id, format!("{shown} returns no value")))
            }
            LambdaBody::Block(block) if trial.returns.is_empty() && trial.has_bare_return => {
                let statement =
                    block.descendants().find(|it| it.kind() == NodeKind::Return && it.children().next().is_none())?;
                Some(Diagnostic::new(statement.start(), "CS0126", format!("{shown} returns a value")))
            }
            LambdaBody::Block(_) if trial.returns.is_empty() => {
                failure("CS1643", format!("not every path returns a value, as {shown} must"))
            }
            _ => trial.returns.iter().find_map(|value| self.why_no_conversion(value, &result, value.start_or(at))),
        }
    }

    fn why_group_fails(&mut self, group: &Group, delegate: &Callable, shown: &str, at: u32) -> Option<Diagnostic> {
        let name = group.ident.name;
        let candidates = self.candidates(group);
        if candidates.is_empty() && !group.methods.is_empty() {
            return Some(self.wrong_receiver(group));
        }
        let as_argument = |it: &super::super::overloads::Parameter| Argument {
            passing: it.passing,
            ..Value::of(it.ty.clone()).into()
        };
        let arguments = Vec::from_iter(delegate.parameters.iter().map(as_argument));
        let formals = |it: &Callable| Vec::from_iter(it.parameters.iter().map(|parameter| parameter.ty.clone()));
        let diagnostic = match &candidates[..] {
            _ if !self.resolve_group(group, &arguments, Some(&Ty::Unknown)).outcome.best.is_empty() => {
                Diagnostic::new(at, "CS0407", format!("{name} has another return type than {shown}"))
            }
            [only] if only.parameters.len() == arguments.len() && !only.type_parameters.is_empty() => {
                let inferred = match group.type_arguments.len() {
                    0 => self.infer(only.type_parameters.len(), &formals(only), &arguments),
                    _ => Some(group.type_arguments.clone()),
                };
                match inferred {
                    None => Diagnostic::new(at, "CS0411", format!("the type arguments of {name} cannot be inferred")),
                    Some(inferred) => self.unmet_by(only, &inferred, at).unwrap_or_else(|| {
                        Diagnostic::new(at, "CS0123", format!("no overload of {name} matches {shown}"))
                    }),
                }
            }
            _ => Diagnostic::new(at, "CS0123", format!("no overload of {name} matches {shown}")),
        };
        let owners = group.methods.iter().map(|method| method.owner.clone());
        let needs_all_names = matches!(group.receiver, Receiver::Value(_) | Receiver::Either(_));
        let around = if needs_all_names { Vec::new() } else { self.enclosing_self_types() };
        if !around.iter().all(|ty| self.is_known_well(ty)) {
            return None;
        }
        Some(Diagnostic { needs_all_names, ..diagnostic.resting_on(owners.chain(around)) })
    }

    /// For a group whose methods are all static where a value stands before them, or the reverse.
    pub(super) fn wrong_receiver(&self, group: &Group) -> Diagnostic {
        let ident = group.ident;
        match group.receiver {
            Receiver::Value(_) => {
                Diagnostic::new(ident.at, "CS0176", format!("{} is static: call it on its type", ident.name))
            }
            Receiver::Type(Ty::Unknown) if self.is_initializing => Diagnostic::new(
                ident.at,
                "CS0236",
                format!("an initializer cannot use {}, which needs an instance", ident.name),
            ),
            _ => Diagnostic::new(ident.at, "CS0120", format!("{} needs an instance", ident.name)),
        }
    }
}
