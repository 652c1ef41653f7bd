//! Statements, local functions, and the scopes that they make.

use super::overloads::{Callable, Parameter};
use super::value::{Constant, LocalKind, Value};
use super::{Binder, Returns};
use crate::decl::{Primitive, TypeRef};
use crate::lang::csharp::syntax::ast::{Expr, Function, FunctionBody, Ident, Stmt, Variables};
use crate::model::{Constraints, Target, Ty, UseKind};

impl<'a> Binder<'a> {
    pub(super) fn block(&mut self, statements: &'a [Stmt]) {
        self.scoped(|this| {
            this.hoist(statements);
            statements.iter().for_each(|statement| this.statement(statement));
        });
    }

    /// A local function may be called before it is declared.
    fn hoist(&mut self, statements: &'a [Stmt]) {
        for statement in statements {
            if let Stmt::Function(ident, function) = statement {
                // The signature's names are recorded when the function itself is bound.
                let before = self.uses.len();
                let callable = self.scoped(|this| this.local_signature(function));
                self.uses.truncate(before);
                let open = |ty: &Ty| {
                    ty.substitute(&|ty| callable.type_parameters.iter().position(|own| own == ty).map(Ty::Variable))
                };
                let parameters = callable
                    .parameters
                    .iter()
                    .map(|parameter| Parameter { ty: open(&parameter.ty), ..parameter.clone() })
                    .collect();
                let callable = Callable { parameters, returns: open(&callable.returns), ..callable.clone() };
                self.introduce(*ident, Ty::Unknown, LocalKind::Function(callable.into()));
            }
        }
    }

    /// Brings its type parameters into scope.
    fn local_signature(&mut self, function: &Function) -> Callable {
        let mut type_parameters = Vec::new();
        for parameter in &function.type_parameters {
            let ty = Ty::LocalParameter(parameter.at, parameter.name);
            self.local_constraints.entry(parameter.at).or_default();
            self.introduce(
                Ident { name: parameter.name, at: parameter.at },
                ty.clone(),
                LocalKind::Type { is_struct: parameter.is_struct() },
            );
            type_parameters.push(ty);
        }
        for parameter in &function.type_parameters {
            let mut constraints = Constraints::default();
            constraints.add(parameter, |written| self.resolve(written));
            self.local_constraints.insert(parameter.at, constraints);
        }
        Callable { type_parameters, ..self.written_signature(function) }
    }

    pub(super) fn written_signature(&mut self, function: &Function) -> Callable {
        let parameters = function
            .parameters
            .iter()
            .flatten()
            .map(|parameter| Parameter::new(parameter, self.resolve(&parameter.ty)))
            .collect();
        Callable {
            parameters,
            returns: self.resolve(function.returns.as_ref().unwrap_or(&TypeRef::Unreadable)),
            ..Callable::default()
        }
    }

    pub(super) fn default_values(&mut self, function: &'a Function, types: &[Ty]) {
        for (position, value) in &function.defaults {
            self.assign(value, types.get(*position).unwrap_or(&Ty::Unknown));
        }
    }

    /// Declares the parameters, then binds the attributes, which may name them.
    pub(super) fn enter(&mut self, function: &'a Function, signature: &Callable) {
        let types: Vec<Ty> = signature.parameters.iter().map(|parameter| parameter.ty.clone()).collect();
        self.default_values(function, &types);
        let outer = self.env.clone();
        for (parameter, ty) in function.parameters.iter().flatten().zip(types) {
            self.declare(Ident { name: parameter.name, at: parameter.at }, ty);
        }
        // Only `nameof` sees them there, so a constant of the same name must stay visible.
        let mentions_parameter = function
            .attributes
            .iter()
            .flat_map(|a| &a.arguments)
            .any(|argument| matches!(argument.value, Expr::Call { .. }));
        let inner = if mentions_parameter { self.env.clone() } else { std::mem::replace(&mut self.env, outer) };
        self.attributes(&function.attributes);
        self.env = inner;
    }

    pub(super) fn function_body(&mut self, body: &'a FunctionBody, returns: &Ty, is_async: bool) {
        let result = if is_async { self.async_result(returns) } else { returns.clone() };
        let element = if returns.is_opaque() {
            Ty::Unknown
        } else {
            returns.parts().first().cloned().unwrap_or_else(|| self.model.primitive(Primitive::Object))
        };
        let outer =
            (std::mem::replace(&mut self.returns, Returns::To(result)), std::mem::replace(&mut self.yields, element));
        match body {
            FunctionBody::None => {}
            FunctionBody::Expression(value) => self.scoped(|this| this.return_value(Some(value))),
            FunctionBody::Block(statements) => self.block(statements),
        }
        (self.returns, self.yields) = outer;
    }

    pub(super) fn return_value(&mut self, value: Option<&'a Expr>) {
        let value = value.map(|value| self.bind(value));
        match (&mut self.returns, value) {
            (Returns::Gathered { values, .. }, Some(value)) => values.push(value),
            (Returns::Gathered { has_bare, .. }, None) => *has_bare = true,
            (Returns::To(ty), Some(value)) => {
                let ty = ty.clone();
                self.convert(value, &ty);
            }
            (Returns::To(_), None) => {}
        }
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Block(statements) => self.block(statements),
            Stmt::Sequence(statements) => statements.iter().for_each(|statement| self.statement(statement)),
            Stmt::Checked(is_checked, statements) => self.with_checking(*is_checked, |this| this.block(statements)),
            Stmt::Expression(expression) => drop(self.type_of(expression)),
            Stmt::Condition(expression) => {
                let value = self.bind(expression);
                self.condition(value);
            }
            Stmt::Variables(variables) | Stmt::Fixed(variables) => drop(self.variables(variables)),
            Stmt::Dispose { resource, is_async, at } => {
                let ty = match &**resource {
                    Stmt::Variables(variables) => self.variables(variables),
                    Stmt::Expression(expression) => self.type_of(expression),
                    _ => Ty::Unknown,
                };
                self.dispose(&ty, *is_async, *at);
            }
            Stmt::Function(ident, function) => self.scoped(|this| {
                let signature = this.local_signature(function);
                this.record(*ident, Target::Local(ident.at), UseKind::Declaration, &signature.returns);
                this.enter(function, &signature);
                this.function_body(&function.body, &signature.returns, function.is_async);
            }),
            Stmt::ForEach { variable, collection, is_async, at } => {
                let collection = self.type_of(collection);
                let element = self.element_type(&collection, *is_async, *at);
                self.deconstruct_into(variable, Value::of(element), *at);
            }
            Stmt::Switch { value, sections } => {
                let input = self.type_of(value);
                self.scoped(|this| {
                    sections.iter().for_each(|(_, statements)| this.hoist(statements));
                    for (labels, statements) in sections {
                        // The sections share the variables of their statements, but not those of their labels.
                        let declared = this.scoped(|this| {
                            labels.iter().for_each(|label| this.label(label, &input));
                            let of_labels = this.env.clone();
                            statements.iter().for_each(|statement| this.statement(statement));
                            this.env.added_to(&of_labels)
                        });
                        for local in declared {
                            let constant =
                                if let LocalKind::Variable(constant) = local.kind { constant } else { Constant::No };
                            this.introduce(local.ident, local.ty(), LocalKind::Variable(constant));
                        }
                    }
                });
            }
            Stmt::Return(value) => self.return_value(value.as_ref()),
            Stmt::Yield(value) => drop(self.assign(value, &self.yields.clone())),
        }
    }

    /// Gives the type of the last.
    fn variables(&mut self, variables: &'a Variables) -> Ty {
        let declared = self.declared_type(&variables.ty);
        let mut ty = Ty::Unknown;
        for (ident, value) in &variables.declarators {
            match (&declared, value) {
                (None, _) => {
                    ty = value.as_ref().map(|value| self.type_of(value)).unwrap_or_default();
                    self.declare(*ident, ty.clone());
                }
                (Some(declared), _) => {
                    // It is in scope in its own initializer, as a recursive lambda needs.
                    ty = declared.clone();
                    self.declare(*ident, ty.clone());
                    let constant = value.as_ref().map(|value| self.assign(value, &ty).constant);
                    if variables.is_constant {
                        let constant = constant.filter(|&constant| constant != Constant::No).unwrap_or(Constant::Other);
                        self.introduce(*ident, ty.clone(), LocalKind::Variable(constant));
                    }
                }
            }
        }
        ty
    }
}
