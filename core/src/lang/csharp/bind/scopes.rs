//! The locals in scope (C# specification 7.7).

use std::cell::RefCell;
use std::rc::Rc;

use super::Binder;
use super::overloads::Callable;
use crate::base::{HashMap, Name};
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::{Constant, Target, Ty, UseKind};

/// Up to this many locals, walking them is quicker than keeping an index.
const FEW_LOCALS: usize = 24;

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
    /// How many locals `outer` has.
    position: usize,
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

    fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |newest| newest.position + 1)
    }
}

/// The locals of one [`Env`] by name. It follows the binder from scope to scope, at the cost of what differs between them.
#[derive(Default)]
pub struct LocalIndex {
    /// Oldest first.
    locals: Vec<Rc<Local>>,
    positions: HashMap<Name, Vec<usize>>,
}

impl LocalIndex {
    fn move_to(&mut self, env: &Env) {
        let is_new = |local: &&Rc<Local>| self.locals.get(local.position).is_none_or(|own| !Rc::ptr_eq(own, local));
        let new = Vec::from_iter(env.locals().take_while(is_new));
        for left in self.locals.drain(env.len() - new.len()..) {
            self.positions.entry(left.ident.name).or_default().pop();
        }
        for local in new.into_iter().rev() {
            self.positions.entry(local.ident.name).or_default().push(local.position);
            self.locals.push(local.clone());
        }
    }

    /// Newest first.
    fn named(&self, name: Name) -> impl Iterator<Item = &Rc<Local>> {
        self.positions.get(&name).into_iter().flatten().rev().map(|&position| &self.locals[position])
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
    pub(super) fn local_named(&self, name: Name) -> Option<Rc<Local>> {
        self.find_local(name, |_| true)
    }

    /// The newest of that name that `is_wanted`.
    pub(super) fn find_local(&self, name: Name, is_wanted: impl Fn(&Local) -> bool) -> Option<Rc<Local>> {
        if self.env.len() <= FEW_LOCALS {
            return self.env.locals().find(|local| local.ident.name == name && is_wanted(local)).cloned();
        }
        let mut index = self.local_index.borrow_mut();
        index.move_to(&self.env);
        index.named(name).find(|local| is_wanted(local)).cloned()
    }

    /// Runs `bind` in a scope of its own.
    pub(super) fn scoped<T>(&mut self, bind: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.env.clone();
        let result = bind(self);
        self.env = outer;
        result
    }

    /// Brings a name into scope without recording its declaration.
    pub(super) fn introduce(&mut self, ident: Ident, ty: Ty, kind: LocalKind) -> Rc<Local> {
        let local = Rc::new(Local { ident, kind, ty: ty.into(), outer: self.env.clone(), position: self.env.len() });
        self.env = Env(Some(local.clone()));
        local
    }

    pub(super) fn declare(&mut self, ident: Ident, ty: Ty) {
        self.record(ident, Target::Local(ident.at), UseKind::Declaration, &ty);
        self.introduce(ident, ty, LocalKind::Variable);
    }
}
