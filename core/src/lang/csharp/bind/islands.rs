//! Binds C# that lies within another language. That language says what its islands mean, with the methods here.

use super::lookup::{LookupResult, Wanted};
use super::scopes::LocalKind;
use super::type_facts::Fit;
use super::value::{Argument, Form, Group, Receiver, Value};
use super::{Binder, Returns};
use crate::base::{Name, Span};
use crate::decl::TypeRef;
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::index::TypeId;
use crate::model::tree::Node;
use crate::model::{Symbol, Target, Ty, Unit, UseKind};

pub trait Islands {
    /// Before anything of the unit is bound.
    fn enter(&self, binder: &mut Binder, unit: &Unit);

    /// Each value that it binds inside the island, it must pass to something.
    fn bind<'a>(&self, binder: &mut Binder<'a>, island: Node<'a>) -> Value<'a>;

    /// The identifiers in the unit's C#.
    fn words(&self) -> Vec<Span>;
}

impl<'a> Value<'a> {
    pub fn of_any_type() -> Value<'a> {
        Value::typeless(Form::Anything)
    }

    /// Of a lambda that writes their types.
    pub fn declared_parameters(&self) -> Option<&[Ty]> {
        if let Form::Lambda(lambda) = &self.form { lambda.declared.as_deref() } else { None }
    }
}

impl<'a> Binder<'a> {
    pub fn expression(&mut self, node: Node<'a>) -> Value<'a> {
        self.bind(node)
    }

    /// An expression that is assigned to.
    pub fn variable(&mut self, node: Node<'a>) -> Value<'a> {
        self.bind_as(node, UseKind::Write)
    }

    pub fn written_type(&mut self, written: &TypeRef) -> Ty {
        self.resolve_written(written)
    }

    pub fn can_convert(&mut self, value: &Value<'a>, to: &Ty) -> bool {
        self.fits(value, to) != Fit::No
    }

    pub fn pass(&mut self, value: Value<'a>, to: &Ty) {
        self.convert(value, to);
    }

    /// Reports no error if it does not convert.
    pub fn pass_unchecked(&mut self, value: Value<'a>, to: &Ty) {
        self.coerce(value, to, Ident::NONE.at);
    }

    /// Calls an instance method that nothing in the text names.
    pub fn call_unwritten(&mut self, receiver: &Ty, name: &str, type_arguments: &[Ty], values: Vec<Value<'a>>) -> Ty {
        let ident = Ident::new(name, Ident::NONE.at);
        let methods = match self.lookup(receiver, Wanted::written(ident.name, type_arguments)) {
            LookupResult::Methods(methods) => methods,
            _ => Vec::new(),
        };
        let receiver = Receiver::Value(receiver.clone());
        let group = Group { ident, type_arguments: type_arguments.to_vec(), methods, local: None, receiver };
        self.invoke(&group, values.into_iter().map(Argument::from).collect(), UseKind::Implicit)
    }

    /// As for a generic method whose parameters have these types.
    pub fn infer_types(
        &mut self,
        count: usize,
        formals: &[Ty],
        values: impl Iterator<Item = Value<'a>>,
    ) -> Option<Vec<Ty>> {
        self.infer(count, formals, &Vec::from_iter(values.map(Argument::from)))
    }

    pub fn add_use(&mut self, ident: Ident, target: Target, kind: UseKind) {
        let ty = match target {
            Target::Symbol(Symbol::Type(id)) => self.model.self_type(id),
            Target::Symbol(Symbol::Member(id)) => self.model.signature(id).ty.clone(),
            _ => Ty::Unknown,
        };
        self.record(ident, target, kind, &ty);
    }

    pub fn add_variable(&mut self, ident: Ident, ty: Ty) {
        if ident.is_placed() {
            self.declare(ident, ty);
        } else {
            self.introduce(ident, ty, LocalKind::Variable);
        }
    }

    pub fn variable_type(&self, name: Name) -> Option<Ty> {
        Some(self.local_named(name)?.ty())
    }

    pub fn property_type(&self, owner: TypeId, name: Name) -> Option<Ty> {
        let LookupResult::Value(found) = self.lookup(&self.model.self_type(owner), Wanted::written(name, &[])) else {
            return None;
        };
        Some(self.model.signature(found.id).ty.seen_through(&found.owner))
    }

    /// The body of a lambda that returns nothing.
    pub fn block_with(&mut self, variables: &[(Ident, Ty)], block: Node<'a>) {
        let outer = std::mem::replace(&mut self.returns, Returns::To(Ty::Unknown));
        self.scoped(|this| {
            for (ident, ty) in variables {
                this.add_variable(*ident, ty.clone());
            }
            this.block(block);
        });
        self.returns = outer;
    }
}
