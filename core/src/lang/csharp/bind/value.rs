//! What an expression is before it meets the type that it converts to, and the locals in scope.

use std::cell::RefCell;
use std::rc::Rc;

use super::Binder;
use super::lambdas::Lambda;
use super::lookup::Method;
use super::overloads::Callable;
use crate::base::Name;
use crate::decl::Passing;
use crate::lang::csharp::syntax::ast::{Ident, New};
use crate::model::{Target, Ty, Use, UseKind};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Constant {
    #[default]
    No,
    Integer(i128),
    /// A constant whose value we did not work out.
    Other,
}

#[derive(Clone, Default)]
pub struct Value<'a> {
    /// Unknown for a form that has no type of its own.
    pub ty: Ty,
    pub constant: Constant,
    pub form: Form<'a>,
    /// Where a conversion of it is reported.
    pub at: u32,
}

/// All but the first few hold names that cannot be bound until the value is settled.
#[derive(Clone, Default)]
pub enum Form<'a> {
    #[default]
    Plain,
    Null,
    /// `default` and `throw`, which convert to anything.
    Anything,
    Interpolated,
    /// `out var x` and `out _`.
    Inferred(Option<Rc<Local>>),
    Lambda(Rc<Lambda<'a>>),
    Group(Rc<Group>),
    New(Rc<(&'a New, Vec<Argument<'a>>, Env)>),
    /// The elements, and where the bracket stands. A spread counts as one of its elements.
    Collection(Rc<[Value<'a>]>, u32),
    Tuple(Rc<[Value<'a>]>, Rc<[Name]>),
    /// The arms of a conditional or a switch.
    Branches(Rc<[Value<'a>]>),
}

impl<'a> Value<'a> {
    pub fn of(ty: Ty) -> Value<'a> {
        Value { ty, ..Value::default() }
    }

    pub fn typeless(form: Form<'a>) -> Value<'a> {
        Value { form, ..Value::default() }
    }

    /// Whether `ty` is its type, be that known or not.
    pub fn has_type(&self) -> bool {
        matches!(self.form, Form::Plain | Form::Interpolated) || self.ty != Ty::Unknown
    }

    pub fn is_function(&self) -> bool {
        matches!(self.form, Form::Lambda(_) | Form::Group(_))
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
    /// `Color.Red`, where `Color` is both a value and its type: the uses of the name if it is the one, and the other.
    Either(Ty, Box<[Vec<Use>; 2]>),
}

/// The methods that a name may stand for. Extension methods are searched only if none of them applies.
pub struct Group {
    pub ident: Ident,
    pub type_arguments: Vec<Ty>,
    pub methods: Vec<Method>,
    pub local: Option<Rc<Local>>,
    pub receiver: Receiver,
}

pub enum LocalKind {
    Variable(Constant),
    Function(Box<Callable>),
    Type { is_struct: bool },
}

pub struct Local {
    pub ident: Ident,
    pub kind: LocalKind,
    /// That of `out var` is known only once the call is resolved.
    pub ty: RefCell<Ty>,
    outer: Env,
}

impl Local {
    pub fn ty(&self) -> Ty {
        self.ty.borrow().clone()
    }

    pub fn target(&self) -> Target {
        if self.ident.at == Ident::NONE.at { Target::Other } else { Target::Local(self.ident.at) }
    }
}

/// A chain, so that a lambda can keep the scope in which it was written.
#[derive(Clone, Default)]
pub struct Env(Option<Rc<Local>>);

impl Env {
    pub fn locals(&self) -> impl Iterator<Item = &Local> {
        self.links().map(|local| &**local)
    }

    fn links(&self) -> impl Iterator<Item = &Rc<Local>> {
        std::iter::successors(self.0.as_ref(), |local| local.outer.0.as_ref())
    }

    pub fn added_to(&self, outer: &Env) -> Vec<Rc<Local>> {
        let is_added = |local: &&Rc<Local>| outer.0.as_ref().is_none_or(|newest| !Rc::ptr_eq(local, newest));
        self.links().take_while(is_added).cloned().collect()
    }

    pub fn find(&self, name: Name) -> Option<Rc<Local>> {
        self.links().find(|local| local.ident.name == name).cloned()
    }
}

impl Drop for Env {
    /// A generated method can have enough locals for a recursive drop to overflow the stack.
    fn drop(&mut self) {
        while let Some(mut local) = self.0.take().and_then(Rc::into_inner) {
            self.0 = local.outer.0.take();
        }
    }
}

impl<'a> Binder<'a> {
    /// Brings a name into scope without recording its declaration.
    pub(super) fn introduce(&mut self, ident: Ident, ty: Ty, kind: LocalKind) -> Rc<Local> {
        let local = Rc::new(Local { ident, kind, ty: ty.into(), outer: self.env.clone() });
        self.env = Env(Some(local.clone()));
        local
    }

    pub(super) fn declare(&mut self, ident: Ident, ty: Ty) {
        self.record(ident, Target::Local(ident.at), UseKind::Declaration, &ty);
        self.introduce(ident, ty, LocalKind::Variable(Constant::No));
    }
}
