//! What an expression is before it meets the type that it converts to.

use std::rc::Rc;

use super::lambdas::Lambda;
use super::lookup::Method;
use super::scopes::{Env, Local};
use crate::base::Name;
use crate::decl::Passing;
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::tree::Node;
use crate::model::{Constant, Findings, Ty};

#[derive(Clone, Default)]
pub struct Value<'a> {
    /// Unknown for a form that has no type of its own.
    pub ty: Ty,
    pub constant: Option<Constant>,
    pub form: Form<'a>,
    /// `None` for a value that the language makes on its own, such as an element of a `foreach`.
    pub node: Option<Node<'a>>,
}

/// All but the first few hold names that cannot be bound until the value is settled.
#[derive(Clone, Default)]
pub enum Form<'a> {
    #[default]
    Plain,
    Null,
    /// `default` and `throw`, which convert to anything.
    Anything,
    /// With its holes, each followed by any alignment.
    Interpolated(Rc<Vec<Value<'a>>>),
    /// `out var x` and `out _`.
    Inferred(Option<Rc<Local>>),
    Lambda(Rc<Lambda<'a>>),
    Group(Rc<Group>),
    New(Rc<TargetTypedNew<'a>>),
    /// Its elements. A spread counts as one of those that it yields.
    Collection(Rc<[Value<'a>]>),
    Tuple(Rc<[Value<'a>]>, Rc<[Name]>),
    /// The arms of a conditional or a switch.
    Branches(Rc<[Value<'a>]>),
}

/// `new(...)`, whose arguments are bound but whose constructor and initializer are not.
pub struct TargetTypedNew<'a> {
    pub node: Node<'a>,
    pub arguments: Vec<Argument<'a>>,
    pub env: Env,
}

impl<'a> Value<'a> {
    pub fn of(ty: Ty) -> Value<'a> {
        Value { ty, ..Value::default() }
    }

    pub fn constant(ty: Ty, constant: Constant) -> Value<'a> {
        Value { constant: Some(constant), ..Value::of(ty) }
    }

    pub fn typeless(form: Form<'a>) -> Value<'a> {
        Value { form, ..Value::default() }
    }

    /// Whether `ty` is its type, be that known or not.
    pub fn has_type(&self) -> bool {
        matches!(self.form, Form::Plain | Form::Interpolated(_)) || self.ty != Ty::Unknown
    }

    pub fn is_function(&self) -> bool {
        matches!(self.form, Form::Lambda(_) | Form::Group(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.form, Form::Null)
    }

    /// Whether its target decides something about it.
    pub fn waits_for_target(&self) -> bool {
        !matches!(self.form, Form::Plain | Form::Null | Form::Interpolated(_))
    }

    /// Where it starts, or else `nearby`.
    pub fn start_or(&self, nearby: u32) -> u32 {
        self.node.map_or(nearby, Node::start)
    }

    /// Where it starts. One that is not written has no place, so nothing is reported on it.
    pub fn start(&self) -> u32 {
        self.start_or(Ident::NONE.at)
    }
}

#[derive(Clone)]
pub struct Argument<'a> {
    pub name: Option<Ident>,
    pub passing: Passing,
    pub value: Value<'a>,
    /// The receiver of an extension member, which converts in fewer ways.
    pub is_receiver: bool,
}

impl<'a> Argument<'a> {
    /// Whether it leaves the choice of an overload to the run time. A reference has one type, whatever that is.
    pub fn is_dynamic(&self) -> bool {
        self.value.ty == Ty::Dynamic && self.passing == Passing::Value
    }

    pub fn receiver(ty: &Ty) -> Argument<'a> {
        Argument { is_receiver: true, ..Value::of(ty.clone()).into() }
    }
}

impl<'a> From<Value<'a>> for Argument<'a> {
    fn from(value: Value<'a>) -> Argument<'a> {
        Argument { name: None, passing: Passing::Value, value, is_receiver: false }
    }
}

#[derive(Clone)]
pub enum Receiver {
    /// A simple name.
    Implied,
    Value(Ty),
    Type(Ty),
    Either(Rc<ValueOrType>),
}

/// The `Color` of `Color.Red`, where that is both a value and its type (C# specification 12.8.7.2). Only the member
/// tells which is meant, so the name is bound both ways.
pub struct ValueOrType {
    pub ty: Ty,
    pub as_value: Findings,
    pub as_type: Findings,
}

impl Receiver {
    pub fn ty(&self) -> &Ty {
        match self {
            Receiver::Value(ty) | Receiver::Type(ty) => ty,
            Receiver::Either(either) => &either.ty,
            Receiver::Implied => &Ty::Unknown,
        }
    }
}

/// The methods that a name may stand for. Extension methods are searched only if none of them applies.
pub struct Group {
    pub ident: Ident,
    pub type_arguments: Vec<Ty>,
    pub methods: Vec<Method>,
    pub local: Option<Rc<Local>>,
    pub receiver: Receiver,
}
