//! Binds the names in bodies, one unit at a time. What cannot be proved is recorded as possible, never guessed.

mod betterness;
mod calls;
mod conversions;
mod creation;
mod declarations;
mod documentation;
mod expressions;
mod faults;
mod inference;
mod lambdas;
mod lookup;
mod names;
mod operators;
mod overloads;
mod patterns;
mod protocols;
mod statements;
mod target_typing;
mod type_facts;
mod units;
mod value;

pub use faults::{Fault, Missing};
pub(super) use units::{bind, units};

use self::value::{Env, Local, LocalKind, Value};
use crate::base::{HashMap, Name};
use crate::decl::{Segment, TypeRef};
use crate::lang::csharp::syntax::ast::Ident;
use crate::model::{Constraints, Meaning, MemberId, Model, Observer, Scope, Symbol, Target, Ty, Use, UseKind};

/// What `return` and `yield return` convert to.
#[derive(Clone)]
enum Returns<'a> {
    To(Ty),
    /// In a lambda, whose delegate is not chosen yet.
    Gathered {
        values: Vec<Value<'a>>,
        has_bare: bool,
    },
}

struct Binder<'a> {
    model: &'a Model,
    scope: Scope,
    language_version: u8,
    env: Env,
    returns: Returns<'a>,
    yields: Ty,
    /// There is no `this`.
    is_static: bool,
    /// In an initializer, where a primary constructor's parameters come before members.
    is_initializing: bool,
    /// A documentation comment may name what code cannot reach.
    ignores_access: bool,
    /// Within `checked`.
    is_checked: bool,
    /// The receivers of the `?.` that are being bound.
    not_null: Vec<Ty>,
    local_constraints: HashMap<u32, Constraints>,
    uses: Vec<Use>,
    /// `Some` if they are wanted.
    faults: Option<Vec<Fault>>,
    /// How often code surely failed to bind. It tells against the overload that a lambda is being tried for.
    errors: usize,
    /// Expressions that may still be bound on trial.
    fuel: usize,
    /// The places whose types are wanted.
    probe: std::ops::Range<u32>,
}

impl Binder<'_> {
    fn record_as(&mut self, ident: Ident, target: Target, kind: UseKind, is_proved: bool, ty: Option<&Ty>) {
        if ident.at != Ident::NONE.at {
            let ty = ty.filter(|_| self.probe.contains(&ident.at)).cloned().map(Box::new);
            self.uses.push(Use { at: ident.at, name: ident.name, target, kind, is_proved, ty });
        }
    }

    fn record(&mut self, ident: Ident, target: Target, kind: UseKind, ty: &Ty) {
        self.record_as(ident, target, kind, !matches!(target, Target::Unknown | Target::UnknownExtension), Some(ty));
    }

    fn record_member(&mut self, ident: Ident, member: MemberId, kind: UseKind, ty: &Ty) {
        self.record(ident, Target::Symbol(Symbol::Member(member)), kind, ty);
    }

    fn record_meaning(&mut self, ident: Ident, meaning: &Meaning) {
        if self.is_checking() {
            self.fault_meaning(ident, meaning);
        }
        match meaning {
            Meaning::Namespace(name, _) => {
                self.record_as(ident, Target::Symbol(Symbol::Namespace(*name)), UseKind::Other, true, None)
            }
            Meaning::Type(ty) => {
                let target = match ty {
                    Ty::Named(id, _) => Target::Symbol(Symbol::Type(*id)),
                    Ty::LocalParameter(at, _) => Target::Local(*at),
                    Ty::MethodParameter(member, position) if self.scope.member == Some(*member) => {
                        let declared = self.model.member_decl(*member).all_type_parameters().nth(*position);
                        declared.map_or(Target::Other, |parameter| Target::Local(parameter.at))
                    }
                    // It may be ours behind a missing `using`, an ambiguity or a base that we cannot see.
                    Ty::Missing(..) => Target::Unknown,
                    _ => Target::Other,
                };
                self.record(ident, target, UseKind::Type, ty);
            }
        }
    }

    fn resolve(&mut self, written: &TypeRef) -> Ty {
        self.model.resolve_observed(self.scope, written, self)
    }

    fn with_checking<T>(&mut self, is_checked: bool, bind: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_checked, is_checked);
        let result = bind(self);
        self.is_checked = outer;
        result
    }

    /// Runs `bind` in a scope of its own.
    fn scoped<T>(&mut self, bind: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.env.clone();
        let result = bind(self);
        self.env = outer;
        result
    }
}

impl Observer for Binder<'_> {
    fn local_type(&self, name: Name) -> Option<(Ty, bool)> {
        // Most bodies have no generic local function, and then no scope need be searched.
        let is_type = |local: &&Local| local.ident.name == name && matches!(local.kind, LocalKind::Type { .. });
        let local = (!self.local_constraints.is_empty()).then(|| self.env.locals().find(is_type))??;
        Some((local.ty(), matches!(local.kind, LocalKind::Type { is_struct: true })))
    }

    fn saw(&mut self, segment: &Segment, meaning: &Meaning) {
        self.record_meaning(Ident { name: segment.name, at: segment.at }, meaning);
    }
}
