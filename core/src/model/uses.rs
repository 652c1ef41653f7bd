//! What a name refers to. Uses are the small part of a bound body that is cached, and that searches read.

use super::{MemberId, Symbol, Ty};
use crate::base::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Symbol(Symbol),
    /// A local, a parameter or a local function, by where its name is declared.
    Local(u32),
    /// The name of an argument.
    Parameter(MemberId, u16),
    /// Known to be none of the above: a type parameter, a tuple's element, or something that a missing package has.
    Other,
    /// A member of a missing type, or else some extension member.
    UnknownExtension,
    /// Anything of that name.
    Unknown,
}

impl Target {
    pub fn member(self) -> Option<MemberId> {
        if let Target::Symbol(Symbol::Member(member)) = self { Some(member) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum UseKind {
    Type,
    Call,
    New,
    Read,
    Write,
    Doc,
    Other,
    /// No name token stands for it.
    Implicit,
    /// Of a local or a parameter.
    Declaration,
}

#[derive(Clone, Debug)]
pub struct Use {
    pub at: u32,
    pub name: Name,
    pub target: Target,
    pub kind: UseKind,
    pub is_proved: bool,
    /// The type of the name there. Only a [`BoundBody`](super::BoundBody) has it; cached uses do not.
    pub ty: Option<Box<Ty>>,
}
