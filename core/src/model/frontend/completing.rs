//! What completion and signature help ask of a front end.
//!
//! Code that is being typed seldom parses. So the caller first puts [`PLACEHOLDER`] at the cursor and mends the line with
//! one of the [`Completing::endings`]. The front end then sees an ordinary unit, in which one name does not bind.

use crate::base::Name;
use crate::model::index::TypeId;
use crate::model::{BoundBody, MemberId, Model, Symbol, Ty, Unit};

pub const PLACEHOLDER: &str = "__cursor";

pub trait Completing {
    /// `before` and `after` are the placeholder's line. Returns what `after` could become so that the statement is
    /// finished, the likeliest first.
    fn endings(&self, _before: &str, after: &str) -> Vec<String> {
        vec![after.to_owned()]
    }

    /// The names that could stand in the place of the placeholder at `at`, among those that `is_wanted` accepts.
    fn suggest(&self, body: &BoundBody, unit: &Unit, at: u32, is_wanted: &dyn Fn(&str) -> bool) -> Vec<Suggestion>;

    /// The innermost call whose arguments hold `at`.
    fn call_around(&self, body: &BoundBody, unit: &Unit, at: u32) -> Option<OpenCall>;
}

pub struct Suggestion {
    pub name: Name,
    pub meaning: Suggested,
    pub nearness: Nearness,
}

pub enum Suggested {
    /// With the type that it is seen through, if it is a member. Of overloads, the first.
    Symbol(Symbol, Ty),
    Variable(Ty),
    LocalFunction,
    TypeParameter,
    Keyword,
}

/// The order of a list of completions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nearness {
    Local,
    Member,
    Extension,
    /// What every object has.
    Universal,
    SourceType,
    Keyword,
    LibraryType,
    Namespace,
}

pub struct OpenCall {
    pub overloads: Vec<Callee>,
    /// What binding makes of the arguments so far.
    pub candidates: Vec<MemberId>,
    /// The position of the argument that holds the cursor, and its name if it has one.
    pub argument: usize,
    pub argument_name: Option<Name>,
}

pub enum Callee {
    Member {
        id: MemberId,
        owner: Ty,
        /// It is an extension, and its first parameter stands before the dot.
        has_receiver: bool,
    },
    /// By where its name is declared.
    LocalFunction(u32),
}

/// The locals that are in scope at the placeholder, the nearest first.
#[derive(Clone, Default)]
pub struct InScope {
    pub locals: Vec<LocalInScope>,
    pub has_this: bool,
}

#[derive(Clone)]
pub struct LocalInScope {
    pub name: Name,
    /// `None` for one that the language declares, such as `value`.
    pub at: Option<u32>,
    pub ty: Ty,
    pub is_function: bool,
}

impl Suggestion {
    pub fn of_type(model: &Model, name: Name, id: TypeId) -> Suggestion {
        let is_in_source = model.index.ty(id).in_library.is_none();
        let nearness = if is_in_source { Nearness::SourceType } else { Nearness::LibraryType };
        Suggestion { name, meaning: Suggested::Symbol(Symbol::Type(id), Ty::Unknown), nearness }
    }

    pub fn of_member(name: Name, id: MemberId, owner: Ty, nearness: Nearness) -> Suggestion {
        Suggestion { name, meaning: Suggested::Symbol(Symbol::Member(id), owner), nearness }
    }
}
