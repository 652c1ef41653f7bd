//! Lambdas and method groups (C# specification 10.7 and 10.8), which mean nothing until a delegate is chosen for them.
//!
//! In `Run(x => x.Length)`, each overload of `Run` may give `x` another type. The body is bound *on trial* once for each
//! distinct list of parameter types. The chosen trial's findings are then adopted as they are, so the body is not bound
//! again, and nested lambdas cost no more than the number of distinct lists.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::overloads::{Callable, Outcome, filled};
use super::scopes::{Env, LocalKind};
use super::type_facts::Fit;
use super::value::{Argument, Form, Group, Value};
use super::{Binder, Returns};
use crate::decl::{Parameter, Passing, Primitive, TypeRef};
use crate::lang::csharp::syntax::ast::{Function, FunctionBody, Ident};
use crate::model::flow::{FlowGraph, Reachability};
use crate::model::tree::{Node, NodeKind};
use crate::model::{BoundBody, Findings, Known, Ty, UseKind};

pub struct Lambda<'a> {
    /// `None` for `delegate { }`, which takes any.
    pub parameters: Option<Box<[Parameter]>>,
    /// The types of its parameters, if they are written.
    pub declared: Option<Vec<Ty>>,
    pub returns: Option<Ty>,
    pub is_async: bool,
    pub body: LambdaBody<'a>,
    /// In a query, the range variables that it sees: those that its first parameter is or carries, then its second.
    ranges: Vec<Ident>,
    env: Env,
    trials: RefCell<Vec<Rc<Trial<'a>>>>,
}

#[derive(Clone, Copy)]
pub enum LambdaBody<'a> {
    Block(Node<'a>),
    Expression(Node<'a>),
    /// The collection of a query's second `from`.
    RangeSource(Node<'a>),
    /// It gives the carrier of a query's range variables.
    Carrier,
    /// It gives that carrier, with the variable of this `let` added.
    Let(Node<'a>),
}

/// A lambda's body bound for one list of parameter types.
#[derive(Default)]
pub struct Trial<'a> {
    parameters: Vec<Ty>,
    /// Not yet settled. The value of an expression body is among them.
    pub returns: Vec<Value<'a>>,
    pub has_bare_return: bool,
    end: OnceCell<Reachability>,
    found: Findings,
    errors: usize,
}

impl<'a> Lambda<'a> {
    pub fn of_query(ranges: &[Ident], second: Option<Ident>, body: LambdaBody<'a>, env: &Env) -> Lambda<'a> {
        let first = if let [only] = ranges { *only } else { Ident::NONE };
        let parameter = |Ident { name, at }| Parameter { name, at, ..Parameter::default() };
        Lambda {
            parameters: Some([first].into_iter().chain(second).map(parameter).collect()),
            declared: None,
            returns: None,
            is_async: false,
            body,
            ranges: ranges.iter().copied().chain(second).collect(),
            env: env.clone(),
            trials: RefCell::default(),
        }
    }

    /// Whether its parameters are as many as the delegate's, and passed alike.
    pub fn takes(&self, delegate: &Callable) -> bool {
        let Some(own) = &self.parameters else { return true };
        let by_reference = |passing| if passing == Passing::RefReadonly { Passing::In } else { passing };
        let offered = delegate.parameters.iter().map(|parameter| by_reference(parameter.passing));
        own.iter().map(|parameter| by_reference(parameter.passing)).eq(offered)
    }
}

/// Whether an expression may be the body of a lambda that returns nothing.
pub fn can_be_statement(node: Node) -> bool {
    use NodeKind::*;
    match node.kind() {
        Prefix | Postfix => matches!(node.operator(), "++" | "--"),
        IfNotNull => can_be_statement(node.last()),
        Call | Assignment | New | Await | Throw | Missing | Error => true,
        _ => false,
    }
}

impl<'a> Binder<'a> {
    pub(super) fn lambda(&mut self, node: Node<'a>) -> Value<'a> {
        let function = Function(node);
        self.attributes(function);
        let parameters = function.parameters();
        let mut declared: Option<Vec<Ty>> = None;
        if let Some(parameters) = &parameters
            && parameters.iter().all(|parameter| !matches!(parameter.ty, TypeRef::Unreadable))
        {
            declared = Some(parameters.iter().map(|parameter| self.resolve_written(&parameter.ty)).collect());
        }
        self.default_values(function, declared.as_deref().unwrap_or_default());
        let lambda = Lambda {
            parameters,
            declared,
            returns: function.returns().map(|written| self.resolve(written)),
            is_async: function.is_async(),
            body: match function.body() {
                FunctionBody::Block(block) => LambdaBody::Block(block),
                FunctionBody::Expression(value) => LambdaBody::Expression(value),
                FunctionBody::None => return Value::default(),
            },
            ranges: Vec::new(),
            env: self.env.clone(),
            trials: RefCell::default(),
        };
        Value::typeless(Form::Lambda(lambda.into()))
    }

    pub(super) fn try_lambda(&mut self, lambda: &Lambda<'a>, delegate: &Callable) -> Rc<Trial<'a>> {
        let count = lambda.parameters.as_ref().map_or(0, |parameters| parameters.len());
        let mut offered = Vec::from_iter(delegate.parameters.iter().map(|parameter| parameter.ty.clone()));
        offered.resize(count, Ty::Unknown);
        let parameters = match &lambda.declared {
            Some(declared) => declared.clone(),
            // Every candidate then shares one trial, and its uses are merely possible.
            None if self.fuel == 0 => vec![Ty::Unknown; count],
            None => offered.clone(),
        };
        let is_it = |trial: &&Rc<Trial>| trial.parameters == parameters || trial.parameters == offered;
        if let Some(earlier) = lambda.trials.borrow().iter().find(is_it) {
            return earlier.clone();
        }
        let trial = Rc::new(self.bind_on_trial(lambda, parameters));
        lambda.trials.borrow_mut().push(trial.clone());
        trial
    }

    fn bind_on_trial(&mut self, lambda: &Lambda<'a>, parameters: Vec<Ty>) -> Trial<'a> {
        let gathered = Returns::Gathered { values: Vec::new(), has_bare: false };
        let outer_returns = std::mem::replace(&mut self.returns, gathered);
        let outer_env = std::mem::replace(&mut self.env, lambda.env.clone());
        let outer_found = std::mem::take(&mut self.found);
        let outer_errors = std::mem::take(&mut self.errors);

        self.declare_lambda_parameters(lambda, &parameters);
        let query_result = self.lambda_body(lambda);

        self.env = outer_env;
        let found = std::mem::replace(&mut self.found, outer_found);
        let errors = std::mem::replace(&mut self.errors, outer_errors);
        let Returns::Gathered { mut values, has_bare } = std::mem::replace(&mut self.returns, outer_returns) else {
            return Trial::default();
        };
        values.extend(query_result.map(Value::of));
        Trial { parameters, returns: values, has_bare_return: has_bare, end: OnceCell::new(), found, errors }
    }

    fn declare_lambda_parameters(&mut self, lambda: &Lambda<'a>, types: &[Ty]) {
        let parameters = lambda.parameters.as_deref().unwrap_or_default();
        if let (Some(first), Some(carrier)) = (parameters.first(), types.first())
            && first.name.is_empty()
        {
            let carried = if matches!(carrier, Ty::Anonymous(..)) { carrier.parts() } else { &[] };
            for (position, &range) in lambda.ranges.iter().enumerate() {
                self.introduce(range, carried.get(position).cloned().unwrap_or_default(), LocalKind::Variable);
            }
        }
        // A lone `_` is a name; several are discards.
        let has_discards = parameters.iter().filter(|parameter| parameter.name == "_").count() > 1;
        for (parameter, ty) in parameters.iter().zip(types) {
            if !(has_discards && parameter.name == "_") {
                self.declare(Ident { name: parameter.name, at: parameter.at }, ty.clone());
            }
        }
    }

    /// Gives the result of a body that is written nowhere.
    fn lambda_body(&mut self, lambda: &Lambda<'a>) -> Option<Ty> {
        match lambda.body {
            LambdaBody::Block(block) => self.block(block),
            LambdaBody::Expression(value) => self.return_value(Some(value)),
            LambdaBody::RangeSource(clause) => return Some(self.range_source(clause)),
            LambdaBody::Carrier => return Some(self.carrier(&lambda.ranges)),
            LambdaBody::Let(clause) => {
                let added = self.let_variable(clause);
                return Some(self.carrier(&[&lambda.ranges[..], &[added]].concat()));
            }
        }
        None
    }

    /// The inferred return type (12.6.3.13). `like` is the task type that an async lambda is wanted as.
    pub(super) fn lambda_result(&mut self, lambda: &Lambda<'a>, trial: &Trial<'a>, like: Option<&Ty>) -> Option<Ty> {
        let model = self.model;
        let result =
            if trial.returns.is_empty() { model.primitive(Primitive::Void) } else { self.common_type(&trial.returns)? };
        Some(match like {
            _ if !lambda.is_async => result,
            _ if self.is(&result, Primitive::Void) => model.known(Known::Task, &[]),
            Some(like @ Ty::Named(id, arguments)) if arguments.len() == 1 && self.is_task_like(like) => {
                Ty::Named(*id, [result].into())
            }
            _ => model.known(Known::TaskOf, &[result]),
        })
    }

    /// The `Func` or `Action` that a function is when nothing else says.
    pub(super) fn natural_type(&mut self, value: &Value<'a>) -> Option<Ty> {
        let (mut types, returns) = match &value.form {
            Form::Lambda(lambda) => {
                let parameters = lambda.declared.clone()?;
                let is_special = |it: &Parameter| it.passing != Passing::Value || it.default.is_some() || it.is_params;
                if lambda.parameters.iter().flatten().any(is_special) {
                    // The compiler makes a delegate for it.
                    return Some(Ty::Unknown);
                }
                let trial = self.try_lambda(lambda, &Callable::default());
                (parameters, lambda.returns.clone().or_else(|| self.lambda_result(lambda, &trial, None))?)
            }
            // That of an extension method is not worked out.
            Form::Group(group) if group.methods.is_empty() && group.local.is_none() => return Some(Ty::Unknown),
            Form::Group(group) => match &self.distinct_candidates(group)[..] {
                [only]
                    if only
                        .parameters
                        .iter()
                        .any(|it| it.passing != Passing::Value || it.is_optional || it.is_params) =>
                {
                    return Some(Ty::Unknown);
                }
                [only] if only.type_parameters.len() == group.type_arguments.len() => {
                    let close = |ty| filled(ty, &group.type_arguments);
                    (only.parameters.iter().map(|parameter| close(&parameter.ty)).collect(), close(&only.returns))
                }
                _ => return None,
            },
            _ => return None,
        };
        if self.is(&returns, Primitive::Void) {
            return Some(self.model.system_type("Action", &types));
        }
        types.push(returns);
        Some(self.model.system_type("Func", &types))
    }

    /// One for each signature. A method that hides another, as `Type.GetType()` does, leaves the group one type.
    fn distinct_candidates(&self, group: &Group) -> Vec<Callable> {
        let mut candidates = self.candidates(group);
        candidates.dedup_by(|a, b| {
            let shape = |it: &super::overloads::Parameter| (it.passing, it.ty.clone());
            a.returns == b.returns && a.parameters.iter().map(shape).eq(b.parameters.iter().map(shape))
        });
        candidates
    }

    pub(super) fn function_fits(&mut self, value: &Value<'a>, to: &Ty) -> Fit {
        let model = self.model;
        let Some(delegate) = self.delegate_of(to) else {
            if to.is_opaque() {
                return Fit::Maybe;
            }
            let is_tree = model.is_known(to, Known::UntypedExpression) || model.is_known(to, Known::LambdaExpression);
            let takes_any = is_tree || self.is_subtype(&model.known(Known::MulticastDelegate, &[]), to) == Fit::Yes;
            return Fit::from(takes_any && self.natural_type(value).is_some());
        };
        match &value.form {
            Form::Lambda(_)
                if model.is_known(to, Known::Expression) && value.node.is_some_and(|it| it.has_token("delegate")) =>
            {
                Fit::No
            }
            Form::Lambda(lambda) => self.lambda_fits(lambda, &delegate),
            Form::Group(_) if model.is_known(to, Known::Expression) => Fit::No,
            // `&Method` converts only to a function pointer, and nothing else does.
            Form::Group(_)
                if value
                    .node
                    .is_some_and(|it| (it.kind() == NodeKind::Prefix) != matches!(to, Ty::FunctionPointer(_))) =>
            {
                Fit::No
            }
            Form::Group(group) => match &self.resolve_for_delegate(group, &delegate).best[..] {
                [only] => only.fit,
                [] if !self.is_open_group(group) => Fit::No,
                _ => Fit::Maybe,
            },
            _ => Fit::No,
        }
    }

    /// What the body of a lambda must give to be that delegate.
    pub(super) fn wanted_result(&self, lambda: &Lambda, delegate: &Callable) -> Ty {
        if lambda.is_async { self.async_result(&delegate.returns) } else { delegate.returns.clone() }
    }

    /// 10.7.1.
    fn lambda_fits(&mut self, lambda: &Lambda<'a>, delegate: &Callable) -> Fit {
        let header = self.header_fits(lambda, delegate);
        if header == Fit::No {
            return Fit::No;
        }
        let result = self.wanted_result(lambda, delegate);
        let wants_nothing = self.is(&result, Primitive::Void);
        let can_give_nothing = match lambda.body {
            LambdaBody::Block(_) => true,
            LambdaBody::Expression(value) => can_be_statement(value),
            _ => false,
        };
        if wants_nothing && !can_give_nothing {
            return Fit::No;
        }
        let trial = self.try_lambda(lambda, delegate);
        self.errors += trial.errors;
        let body = match lambda.body {
            LambdaBody::Block(_) if wants_nothing => Fit::from(trial.returns.is_empty()),
            _ if wants_nothing => Fit::Yes,
            // It may be a task with no result.
            LambdaBody::Block(_) if trial.returns.is_empty() && lambda.is_async && result == Ty::Unknown => Fit::Maybe,
            LambdaBody::Block(_) if trial.returns.is_empty() && trial.has_bare_return => Fit::No,
            // With no `return`, a block gives any value as long as it never ends.
            LambdaBody::Block(block) if trial.returns.is_empty() => match self.end_of(block, &trial) {
                Reachability::Reachable => Fit::No,
                Reachability::Unknown => Fit::Maybe,
                Reachability::Unreachable => Fit::Yes,
            },
            _ => Fit::all(trial.returns.iter().map(|value| self.fits(value, &result))),
        };
        header.min(body)
    }

    fn header_fits(&self, lambda: &Lambda, delegate: &Callable) -> Fit {
        let returns = &delegate.returns;
        let can_be_async = self.is(returns, Primitive::Void) || self.is_task_like(returns) || returns.is_opaque();
        if !lambda.takes(delegate) || lambda.is_async && !can_be_async {
            return Fit::No;
        }
        let parameters = lambda.declared.iter().flatten().zip(&delegate.parameters);
        let parameters = Fit::all(parameters.map(|(own, wanted)| self.same(own, &wanted.ty)));
        parameters.min(lambda.returns.as_ref().map_or(Fit::Yes, |own| self.same(own, returns)))
    }

    fn end_of(&self, block: Node<'a>, trial: &Trial) -> Reachability {
        *trial.end.get_or_init(|| {
            let body =
                BoundBody::new(self.model, self.scope.document, self.owner, self.tree.clone(), trial.found.clone());
            FlowGraph::of(&body, block).map_or(Reachability::Unknown, |graph| graph.end_of(block))
        })
    }

    /// Overload resolution with a delegate's parameters for arguments (10.8).
    pub(super) fn resolve_for_delegate(&mut self, group: &Group, delegate: &Callable) -> Outcome {
        let mut arguments = Vec::new();
        for parameter in &delegate.parameters {
            arguments.push(Argument { passing: parameter.passing, ..Value::of(parameter.ty.clone()).into() });
        }
        self.resolve_group(group, &arguments, Some(&delegate.returns)).outcome
    }

    pub(super) fn settle_function(&mut self, value: &Value<'a>, to: Option<&Ty>) -> Ty {
        let ty = match to {
            Some(to) if self.delegate_of(to).is_some() => to.clone(),
            _ => self.natural_type(value).unwrap_or_default(),
        };
        let delegate = self.delegate_of(&ty);
        match &value.form {
            Form::Lambda(lambda) => {
                let delegate = delegate.unwrap_or_default();
                let trial = self.try_lambda(lambda, &delegate);
                self.found.add(&trial.found);
                self.errors += trial.errors;
                let result = self.wanted_result(lambda, &delegate);
                for value in &trial.returns {
                    self.convert(value.clone(), &result);
                }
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
