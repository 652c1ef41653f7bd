//! Lambdas and method groups, which mean nothing until a delegate is chosen for them.

use std::cell::RefCell;
use std::rc::Rc;

use super::overloads::{Callable, Outcome};
use super::type_facts::Fit;
use super::value::{Argument, Constant, Env, Form, Group, LocalKind, Value};
use super::{Binder, Returns};
use crate::decl::{Passing, Primitive, TypeRef};
use crate::lang::csharp::syntax::ast::{Expr, Function, FunctionBody, Ident, Stmt};
use crate::model::{Known, Ty, Use, UseKind};

pub struct Lambda<'a> {
    pub syntax: &'a Function,
    /// The types of its parameters, if they are written.
    pub declared: Option<Vec<Ty>>,
    pub returns: Option<Ty>,
    env: Env,
    trials: RefCell<Vec<Rc<Trial<'a>>>>,
}

/// A lambda's body bound for one list of parameter types. The chosen one's uses are adopted as they are, so the body
/// is not bound again, and nesting costs no more than the number of distinct lists.
#[derive(Default)]
pub struct Trial<'a> {
    parameters: Vec<Ty>,
    /// Not yet settled. The value of an expression body is among them.
    pub returns: Vec<Value<'a>>,
    has_bare_return: bool,
    uses: Vec<Use>,
    errors: usize,
}

impl Lambda<'_> {
    pub fn takes(&self, delegate: &Callable) -> bool {
        let by_reference = |passing| if passing == Passing::RefReadonly { Passing::In } else { passing };
        self.syntax.parameters.as_ref().is_none_or(|own| {
            own.iter().map(|p| by_reference(p.passing)).eq(delegate.parameters.iter().map(|p| by_reference(p.passing)))
        })
    }
}

fn can_be_statement(expression: &Expr) -> bool {
    match expression {
        Expr::Unary { operator, .. } => matches!(operator.name.as_str(), "++" | "--"),
        Expr::IfNotNull { rest, .. } => can_be_statement(rest),
        _ => matches!(
            expression,
            Expr::Call { .. }
                | Expr::Assign { .. }
                | Expr::New(_)
                | Expr::Await { .. }
                | Expr::Throw(_)
                | Expr::Unreadable
        ),
    }
}

/// Whether the end of a block that returns nothing may be out of reach, as it must be to stand for a function.
fn may_never_end(statements: &[Stmt]) -> bool {
    matches!(statements.last(), Some(Stmt::Expression(Expr::Throw(_))))
        || matches!(statements.last(), Some(Stmt::Block(parts)) if matches!(parts.first(), Some(Stmt::Condition(Expr::Literal(_)))))
}

impl<'a> Binder<'a> {
    pub(super) fn lambda(&mut self, syntax: &'a Function) -> Value<'a> {
        self.attributes(&syntax.attributes);
        let written =
            syntax.parameters.as_deref().filter(|all| all.iter().all(|p| !matches!(p.ty, TypeRef::Unreadable)));
        let declared: Option<Vec<Ty>> =
            written.map(|all| all.iter().map(|parameter| self.resolve(&parameter.ty)).collect());
        self.default_values(syntax, declared.as_deref().unwrap_or_default());
        let returns = syntax.returns.as_ref().map(|ty| self.resolve(ty));
        Value::typeless(Form::Lambda(
            Lambda { syntax, declared, returns, env: self.env.clone(), trials: RefCell::default() }.into(),
        ))
    }

    pub(super) fn try_lambda(&mut self, lambda: &Lambda<'a>, delegate: &Callable) -> Rc<Trial<'a>> {
        let count = lambda.syntax.parameters.as_ref().map_or(0, |parameters| parameters.len());
        // Out of fuel, every candidate shares one trial with unknown parameters, and its uses are merely possible.
        let offered = |at: usize| {
            delegate.parameters.get(at).filter(|_| self.fuel > 0).map_or(Ty::Unknown, |parameter| parameter.ty.clone())
        };
        let wanted: Vec<Ty> = (0..count)
            .map(|at| delegate.parameters.get(at).map_or(Ty::Unknown, |parameter| parameter.ty.clone()))
            .collect();
        let parameters = lambda.declared.clone().unwrap_or_else(|| (0..count).map(offered).collect());
        let known = lambda
            .trials
            .borrow()
            .iter()
            .find(|trial| trial.parameters == parameters || trial.parameters == wanted)
            .cloned();
        known.unwrap_or_else(|| {
            let trial = Rc::new(self.bind_lambda(lambda, parameters));
            lambda.trials.borrow_mut().push(trial.clone());
            trial
        })
    }

    fn bind_lambda(&mut self, lambda: &Lambda<'a>, parameters: Vec<Ty>) -> Trial<'a> {
        let gathered = Returns::Gathered { values: Vec::new(), has_bare: false };
        let outer_returns = std::mem::replace(&mut self.returns, gathered);
        let outer_env = std::mem::replace(&mut self.env, lambda.env.clone());
        let (outer_uses, outer_errors) = (std::mem::take(&mut self.uses), std::mem::take(&mut self.errors));
        let declared = lambda.syntax.parameters.as_deref().unwrap_or_default();
        for (parameter, ty) in declared.iter().zip(&parameters) {
            // A lone `_` is a name; several are discards.
            if parameter.name != "_" || declared.iter().filter(|other| other.name == "_").count() == 1 {
                self.declare(Ident { name: parameter.name, at: parameter.at }, ty.clone());
            }
        }
        for (at, &range) in lambda.syntax.ranges.iter().enumerate() {
            let ty = parameters
                .first()
                .filter(|carrier| matches!(carrier, Ty::Anonymous(..)))
                .and_then(|carrier| carrier.parts().get(at));
            self.introduce(range, ty.cloned().unwrap_or_default(), LocalKind::Variable(Constant::No));
        }
        match &lambda.syntax.body {
            FunctionBody::Expression(value) => self.return_value(Some(value)),
            FunctionBody::Block(statements) => self.block(statements),
            FunctionBody::None => {}
        }
        self.env = outer_env;
        let (uses, errors) =
            (std::mem::replace(&mut self.uses, outer_uses), std::mem::replace(&mut self.errors, outer_errors));
        match std::mem::replace(&mut self.returns, outer_returns) {
            Returns::Gathered { values, has_bare } => {
                Trial { parameters, returns: values, has_bare_return: has_bare, uses, errors }
            }
            Returns::To(_) => Trial::default(),
        }
    }

    /// The inferred return type (C# specification 12.6.3.13). `like` is the task type that an async lambda is wanted as.
    pub(super) fn lambda_result(&mut self, lambda: &Lambda<'a>, trial: &Trial<'a>, like: Option<&Ty>) -> Option<Ty> {
        let result = if trial.returns.is_empty() {
            self.model.primitive(Primitive::Void)
        } else {
            self.common_type(&trial.returns)?
        };
        Some(match like.filter(|like| self.is_task_like(like)) {
            _ if !lambda.syntax.is_async => result,
            _ if self.is(&result, Primitive::Void) => self.model.known(Known::Task, &[]),
            Some(Ty::Named(id, arguments)) if arguments.len() == 1 => Ty::Named(*id, [result].into()),
            _ => self.model.known(Known::TaskOf, &[result]),
        })
    }

    /// The `Func` or `Action` that a function is when nothing else says.
    pub(super) fn natural_type(&mut self, value: &Value<'a>) -> Option<Ty> {
        let (mut types, returns) = match &value.form {
            Form::Lambda(lambda) => {
                let parameters = lambda.declared.clone()?;
                let trial = self.try_lambda(lambda, &Callable::default());
                (parameters, lambda.returns.clone().or_else(|| self.lambda_result(lambda, &trial, None))?)
            }
            Form::Group(group) => match &self.candidates(group)[..] {
                [only] if only.type_parameters.len() == group.type_arguments.len() => {
                    let close = |ty| super::overloads::filled(ty, &group.type_arguments);
                    (only.parameters.iter().map(|parameter| close(&parameter.ty)).collect(), close(&only.returns))
                }
                _ => return None,
            },
            _ => return None,
        };
        let is_action = self.is(&returns, Primitive::Void);
        types.extend((!is_action).then_some(returns));
        Some(self.model.system_type(if is_action { "Action" } else { "Func" }, &types))
    }

    pub(super) fn function_fits(&mut self, value: &Value<'a>, to: &Ty) -> Fit {
        let Some(delegate) = self.delegate_of(to) else {
            let is_tree =
                self.model.is_known(to, Known::UntypedExpression) || self.model.is_known(to, Known::LambdaExpression);
            let takes_any =
                is_tree || self.is_subtype(&self.model.known(Known::MulticastDelegate, &[]), to) == Fit::Yes;
            return if to.is_opaque() { Fit::Maybe } else { (takes_any && self.natural_type(value).is_some()).into() };
        };
        match &value.form {
            Form::Lambda(lambda) => self.lambda_fits(lambda, &delegate),
            Form::Group(_) if self.model.is_known(to, Known::Expression) => Fit::No,
            Form::Group(group) => match &self.resolve_for_delegate(group, &delegate).best[..] {
                [only] => only.fit,
                [] if !self.is_open_group(group) => Fit::No,
                _ => Fit::Maybe,
            },
            _ => Fit::No,
        }
    }

    /// C# specification 10.7.1.
    fn lambda_fits(&mut self, lambda: &Lambda<'a>, delegate: &Callable) -> Fit {
        let written = lambda.declared.iter().flatten().zip(delegate.parameters.iter().map(|parameter| &parameter.ty));
        let header = Fit::all(
            written.chain(lambda.returns.iter().zip([&delegate.returns])).map(|(own, wanted)| self.same(own, wanted)),
        );
        let is_awaitable = self.is(&delegate.returns, Primitive::Void)
            || self.is_task_like(&delegate.returns)
            || delegate.returns.is_opaque();
        if header == Fit::No || !lambda.takes(delegate) || lambda.syntax.is_async && !is_awaitable {
            return Fit::No;
        }
        let result =
            if lambda.syntax.is_async { self.async_result(&delegate.returns) } else { delegate.returns.clone() };
        let wants_nothing = self.is(&result, Primitive::Void);
        if matches!(&lambda.syntax.body, FunctionBody::Expression(body) if wants_nothing && !can_be_statement(body)) {
            return Fit::No;
        }
        let trial = self.try_lambda(lambda, delegate);
        self.errors += trial.errors;
        header.min(match &lambda.syntax.body {
            FunctionBody::Block(_) if wants_nothing => trial.returns.is_empty().into(),
            _ if wants_nothing => Fit::Yes,
            FunctionBody::Block(_) if trial.returns.is_empty() && lambda.syntax.is_async && result == Ty::Unknown => {
                Fit::Maybe
            }
            FunctionBody::Block(statements) if trial.returns.is_empty() => {
                (!trial.has_bare_return && may_never_end(statements)).into()
            }
            _ => Fit::all(trial.returns.iter().map(|value| self.fits(value, &result))),
        })
    }

    /// Overload resolution with a delegate's parameters for arguments (10.8).
    pub(super) fn resolve_for_delegate(&mut self, group: &Group, delegate: &Callable) -> Outcome {
        let argument = |parameter: &super::overloads::Parameter| Argument {
            passing: parameter.passing,
            ..Value::of(parameter.ty.clone()).into()
        };
        self.resolve_group(
            group,
            &delegate.parameters.iter().map(argument).collect::<Vec<_>>(),
            Some(&delegate.returns),
        )
        .0
    }

    pub(super) fn settle_function(&mut self, value: &Value<'a>, to: Option<&Ty>) -> Ty {
        let ty = match to.filter(|to| self.delegate_of(to).is_some()) {
            Some(to) => to.clone(),
            None => self.natural_type(value).unwrap_or_default(),
        };
        let delegate = self.delegate_of(&ty);
        match &value.form {
            Form::Lambda(lambda) => {
                let delegate = delegate.unwrap_or_default();
                let trial = self.try_lambda(lambda, &delegate);
                self.uses.extend(trial.uses.iter().cloned());
                self.errors += trial.errors;
                let result =
                    if lambda.syntax.is_async { self.async_result(&delegate.returns) } else { delegate.returns };
                trial.returns.iter().for_each(|value| self.convert(value.clone(), &result));
            }
            Form::Group(group) => {
                let outcome = delegate.map(|delegate| self.resolve_for_delegate(group, &delegate));
                self.finish_group(group, outcome, UseKind::Other, Vec::new());
            }
            _ => {}
        }
        ty
    }
}
