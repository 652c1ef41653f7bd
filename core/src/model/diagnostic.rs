//! An error that binding proves, provided that nothing is hidden from it. Whoever reports one judges that proviso.

use super::{MemberId, Ty};
use crate::base::Name;

#[derive(Clone)]
pub struct Diagnostic {
    pub at: u32,
    /// The compiler's own, such as `CS0103`.
    pub id: &'static str,
    pub message: String,
    /// It holds only if these have no members or bases but those that we see.
    pub rests_on: Vec<Ty>,
    /// A type or an extension member that we cannot see would explain it.
    pub needs_all_names: bool,
    /// It rests on a type with a missing base, which may well explain it.
    pub is_guess: bool,
    pub missing: Option<Missing>,
    pub unimplemented: Option<Unimplemented>,
}

/// A member of an interface, or an abstract one, that a type has yet to implement.
#[derive(Clone)]
pub struct Unimplemented {
    pub member: MemberId,
    /// The interface or the base class, with the type arguments that the type gives it.
    pub owner: Ty,
}

/// A name that was not found, for suggestions.
#[derive(Clone)]
pub enum Missing {
    /// With its number of type arguments.
    Type(Name, usize),
    /// With the locals in scope.
    Simple(Name, Vec<Name>),
    /// With the receiver's type.
    Member(Name, Ty),
}

impl Diagnostic {
    pub fn new(at: u32, id: &'static str, message: String) -> Diagnostic {
        Diagnostic {
            at,
            id,
            message,
            rests_on: Vec::new(),
            needs_all_names: false,
            is_guess: false,
            missing: None,
            unimplemented: None,
        }
    }

    pub fn for_lack_of(self, member: MemberId, owner: &Ty) -> Diagnostic {
        Diagnostic { unimplemented: Some(Unimplemented { member, owner: owner.clone() }), ..self }
    }

    pub fn resting_on(self, types: impl IntoIterator<Item = Ty>) -> Diagnostic {
        Diagnostic { rests_on: types.into_iter().collect(), ..self }
    }
}
