//! Query expressions, bound as the calls that they stand for (C# specification 12.20.3).
//!
//! `from n in numbers where n > 0 select -n` is `numbers.Where(n => n > 0).Select(n => -n)`, and each call is a use at
//! its clause's keyword. Several range variables travel together in an anonymous object, the *carrier*. Only their
//! types matter here, so unlike the compiler's transparent identifiers it does not nest.

use super::Binder;
use super::lambdas::{Lambda, LambdaBody};
use super::names::{Bound, SimpleName};
use super::scopes::LocalKind;
use super::value::{Form, Receiver, Value};
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::tree::{Node, NodeKind, Role};
use crate::model::{Target, Ty, UseKind};

/// The query as far as it has been bound.
struct Query {
    ty: Ty,
    ranges: Vec<Ident>,
    /// No clause has followed its first `from`, or its last `into`.
    is_bare: bool,
}

fn variable(clause: Node) -> Ident {
    Ident::of(clause.part(Role::Name))
}

/// The expressions of a `from` or a `join`, its source first.
fn operands(clause: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    clause.children().filter(|part| part.role() == Role::Other && part.kind() != NodeKind::JoinInto)
}

impl Query {
    /// Whether an expression is just the only range variable, so that `select` or `group` has nothing to do.
    fn is_identity(&self, node: Node) -> bool {
        let is_it = |only: &Ident| node.kind() == NodeKind::Identifier && node.name() == only.name;
        matches!(&self.ranges[..], [only] if is_it(only))
    }
}

impl<'a> Binder<'a> {
    pub(super) fn query(&mut self, node: Node<'a>) -> Ty {
        let mut clauses = node.children().peekable();
        let Some(from) = clauses.next() else { return Ty::Unknown };
        let mut query = Query { ty: self.range_source(from), ranges: vec![variable(from)], is_bare: true };
        while let Some(clause) = clauses.next() {
            match clause.kind() {
                NodeKind::From | NodeKind::Join => {
                    // A `select` right after it becomes its result selector.
                    let select = clauses.next_if(|next| next.kind() == NodeKind::Select);
                    self.combine(&mut query, clause, select);
                }
                NodeKind::Let => {
                    let selector = self.range_lambda(&query.ranges, None, LambdaBody::Let(clause));
                    self.call_on(&mut query, "Select", clause, vec![selector]);
                    query.ranges.push(variable(clause));
                }
                NodeKind::Where => self.call_with(&mut query, "Where", clause, &[clause.first()]),
                NodeKind::OrderBy => self.order_by(&mut query, clause),
                NodeKind::Select if query.is_identity(clause.first()) && !query.is_bare => {
                    self.unused_range_variable(&query, clause.first());
                }
                NodeKind::Select => self.call_with(&mut query, "Select", clause, &[clause.first()]),
                NodeKind::Group if query.is_identity(clause.first()) => {
                    self.call_with(&mut query, "GroupBy", clause, &[clause.last()]);
                    self.unused_range_variable(&query, clause.first());
                }
                NodeKind::Group => self.call_with(&mut query, "GroupBy", clause, &[clause.last(), clause.first()]),
                NodeKind::Identifier => query = Query { ranges: vec![Ident::of(clause)], is_bare: true, ..query },
                _ => {}
            }
        }
        query.ty
    }

    /// The collection of a `from` or a `join`. With a type before its variable, that is `collection.Cast<T>()`.
    pub(super) fn range_source(&mut self, clause: Node<'a>) -> Ty {
        let source = operands(clause).next().map(|source| self.type_of(source)).unwrap_or_default();
        let Some(written) = clause.child(Role::Type) else { return source };
        let name = Ident::new("Cast", clause.start());
        let name = SimpleName { ident: name, type_arguments: vec![self.resolve(written)], kind: UseKind::Call };
        self.query_call(source, &name, Vec::new())
    }

    /// A second `from`, or a `join`.
    fn combine(&mut self, query: &mut Query, clause: Node<'a>, select: Option<Node<'a>>) {
        let group = clause.child_of_kind(NodeKind::JoinInto).map(variable);
        let mut arguments = Vec::new();
        let method = if clause.kind() == NodeKind::From {
            arguments.push(self.range_lambda(&query.ranges, None, LambdaBody::RangeSource(clause)));
            "SelectMany"
        } else {
            arguments.push(Value::of(self.range_source(clause)));
            let keys = operands(clause).skip(1);
            for (key, ranges) in keys.zip([&query.ranges[..], &[variable(clause)]]) {
                arguments.push(self.range_lambda(ranges, None, LambdaBody::Expression(key)));
            }
            if group.is_some() { "GroupJoin" } else { "Join" }
        };
        let added = group.unwrap_or(variable(clause));
        let result = select.map_or(LambdaBody::Carrier, |select| LambdaBody::Expression(select.first()));
        arguments.push(self.range_lambda(&query.ranges, Some(added), result));
        self.call_on(query, method, clause, arguments);
        query.ranges.push(added);
    }

    fn order_by(&mut self, query: &mut Query, clause: Node<'a>) {
        let parts = Vec::from_iter(clause.children_and_tokens());
        let mut verb = "Order";
        for (index, &key) in parts.iter().enumerate().filter(|(_, part)| part.kind() != NodeKind::Token) {
            let is_descending = parts.get(index + 1).is_some_and(|next| next.name() == "descending");
            let direction = if is_descending { "Descending" } else { "" };
            self.call_with(query, &format!("{verb}By{direction}"), clause, &[key]);
            verb = "Then";
        }
    }

    /// The `n` of a `select n` that calls nothing is still a use of its variable, which some lambda has declared.
    fn unused_range_variable(&mut self, query: &Query, name: Node<'a>) {
        let range = query.ranges[0];
        let declaration = self.found.uses.iter().rfind(|found| found.target == Target::Local(range.at));
        let ty = declaration.and_then(|found| found.ty.as_deref()).cloned().unwrap_or_default();
        self.scoped(|this| {
            this.introduce(range, ty, LocalKind::Variable);
            this.type_of(name);
        });
    }

    /// Calls a method with a lambda for each of the expressions.
    fn call_with(&mut self, query: &mut Query, method: &str, clause: Node, bodies: &[Node<'a>]) {
        let lambdas = bodies.iter().map(|&body| self.range_lambda(&query.ranges, None, LambdaBody::Expression(body)));
        let lambdas = lambdas.collect();
        self.call_on(query, method, clause, lambdas);
    }

    fn call_on(&mut self, query: &mut Query, method: &str, clause: Node, arguments: Vec<Value<'a>>) {
        let name = SimpleName::plain(Ident::new(method, clause.start()), UseKind::Call);
        query.ty = self.query_call(query.ty.clone(), &name, arguments);
        query.is_bare = false;
    }

    fn query_call(&mut self, receiver: Ty, name: &SimpleName, arguments: Vec<Value<'a>>) -> Ty {
        match self.member_of(Receiver::Value(receiver), name, true) {
            Bound::Value(Value { form: Form::Group(group), .. }) => {
                self.invoke(&group, arguments.into_iter().map(Into::into).collect(), UseKind::Implicit)
            }
            // A property or a field of a delegate type may stand for the method.
            Bound::Value(callee) => {
                let ty = self.settle(callee, None);
                self.invoke_delegate(&ty, name.ident.at, arguments.into_iter().map(Into::into).collect())
            }
            Bound::Meaning(_) => Ty::Unknown,
        }
    }

    fn range_lambda(&self, ranges: &[Ident], second: Option<Ident>, body: LambdaBody<'a>) -> Value<'a> {
        Value::typeless(Form::Lambda(Lambda::of_query(ranges, second, body, &self.env).into()))
    }

    /// The anonymous object that holds these range variables, which are in scope.
    pub(super) fn carrier(&self, ranges: &[Ident]) -> Ty {
        let type_of = |range: &Ident| self.local_named(range.name).map(|local| local.ty()).unwrap_or_default();
        let names = ranges.iter().map(|range| range.name).collect();
        Ty::Anonymous(ranges.iter().map(type_of).collect(), names).within_size_limit()
    }

    /// Declares the variable of a `let`, and gives it.
    pub(super) fn let_variable(&mut self, clause: Node<'a>) -> Ident {
        let ty = self.type_of(clause.last());
        self.declare(variable(clause), ty);
        variable(clause)
    }
}
