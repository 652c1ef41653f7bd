//! What the tokens around a name say about it.

use crate::base::Name;
use crate::lang::fsharp::syntax::{Kind, Tokens};

/// A name where it is written.
pub struct Written {
    pub at: u32,
    pub name: Name,
    /// The names that dots join to it.
    pub before: Vec<Name>,
    pub after: Option<Name>,
    /// After a dot it may be an extension member, and nowhere else.
    pub follows_dot: bool,
    pub is_opened: bool,
    /// Only a type can stand there.
    pub is_type: bool,
    /// Before `=`, as a record's field is where it is set.
    pub is_label: bool,
}

/// The two of a range are none.
pub fn follows_dot(tokens: &Tokens, at: usize) -> bool {
    tokens.is(at.wrapping_sub(1), b'.') && !tokens.is(at.wrapping_sub(2), b'.')
}

fn introduces_type(tokens: &Tokens, at: usize) -> bool {
    tokens.operator(at) == ":"
        || matches!(tokens.keyword(at), "new" | "inherit" | "interface")
        || tokens.is_attribute(at.wrapping_sub(1))
}

impl Written {
    pub fn at(tokens: &Tokens, at: usize) -> Option<Written> {
        let is_joined = |dot: usize, name: usize| tokens.operator(dot) == "." && tokens.kind(name) == Kind::Name;
        let step_back = |&it: &usize| it.checked_sub(2).filter(|&name| is_joined(it - 1, name));
        let mut path = Vec::from_iter(std::iter::successors(Some(at), step_back).take(32));
        path.reverse();
        (tokens.kind(at) == Kind::Name).then(|| Written {
            at: tokens.start(at),
            name: tokens.name(at),
            before: path[..path.len() - 1].iter().map(|&it| tokens.name(it)).collect(),
            after: is_joined(at + 1, at + 2).then(|| tokens.name(at + 2)),
            follows_dot: follows_dot(tokens, at),
            is_opened: tokens.keyword(path[0].wrapping_sub(1)) == "open",
            is_type: !is_joined(at + 1, at + 2) && introduces_type(tokens, path[0].wrapping_sub(1)),
            is_label: tokens.is(at + 1, b'='),
        })
    }
}
