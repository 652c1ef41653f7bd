//! The locals in scope (C# specification 7.7).

use std::cell::RefCell;
use std::rc::Rc;

use super::Binder;
use super::overloads::Callable;
use crate::base::Name;
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::{Constant, Target, Ty, UseKind};

#[derive(Clone)]
pub enum LocalKind {
    Variable,
    Constant(Constant),
    Function(Rc<Callable>),
    /// A type parameter of a local function.
    Type {
        is_struct: bool,
    },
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
        if self.ident.is_placed() { Target::Local(self.ident.at) } else { Target::Other }
    }
}

/// A chain from the newest local to the oldest, so that a lambda can keep the scope in which it was written.
#[derive(Clone, Default)]
pub struct Env(Option<Rc<Local>>);

impl Env {
    pub fn locals(&self) -> impl Iterator<Item = &Rc<Local>> {
        std::iter::successors(self.0.as_ref(), |local| local.outer.0.as_ref())
    }

    /// The locals that it has beyond `outer`, oldest first.
    pub fn added_to(&self, outer: &Env) -> Vec<Rc<Local>> {
        let is_added = |local: &&Rc<Local>| outer.0.as_ref().is_none_or(|newest| !Rc::ptr_eq(local, newest));
        let mut added = Vec::from_iter(self.locals().take_while(is_added).cloned());
        added.reverse();
        added
    }

    pub fn find(&self, name: Name) -> Option<Rc<Local>> {
        self.locals().find(|local| local.ident.name == name).cloned()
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

impl Binder<'_> {
    /// Runs `bind` in a scope of its own.
    pub(super) fn scoped<T>(&mut self, bind: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.env.clone();
        let result = bind(self);
        self.env = outer;
        result
    }

    /// Brings a name into scope without recording its declaration.
    pub(super) fn introduce(&mut self, ident: Ident, ty: Ty, kind: LocalKind) -> Rc<Local> {
        let local = Rc::new(Local { ident, kind, ty: ty.into(), outer: self.env.clone() });
        self.env = Env(Some(local.clone()));
        local
    }

    pub(super) fn declare(&mut self, ident: Ident, ty: Ty) {
        self.record(ident, Target::Local(ident.at), UseKind::Declaration, &ty);
        self.introduce(ident, ty, LocalKind::Variable);
    }
}
