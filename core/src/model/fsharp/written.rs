//! What lists show of F#: what someone wrote, once, and not the forms that it is compiled to.

use crate::decl::fsharp::Form;
use crate::model::index::Part;
use crate::model::{MemberId, Model, Role, Symbol};

impl Model {
    /// The union case for its class, its `New` method or its `Is` property; the function for its `CompiledName`.
    pub fn as_written(&self, symbol: Symbol) -> Symbol {
        let owner = match symbol {
            Symbol::Type(id) if self.form(symbol) == Some(Form::CaseClass) => self.index.ty(id).parent,
            Symbol::Member(id) if self.role(id) == Some(Role::Generated) => Some(id.owner),
            _ => None,
        };
        let members = owner.into_iter().flat_map(|owner| self.members_of(owner)).map(Symbol::Member);
        members.into_iter().find(|&member| self.compiled_forms(member).contains(&symbol)).unwrap_or(symbol)
    }

    /// Whether both are cases of one active pattern, whose body names them to give its result and not to call them.
    pub fn is_result_of(&self, case: MemberId, pattern: MemberId) -> bool {
        let place = |id| self.member_place(id).map(|place| (place.part, place.extent.span));
        self.form(Symbol::Member(case)) == Some(Form::ActivePattern) && place(case) == place(pattern)
    }

    /// Whether it is in an `.fsi`, which repeats what its `.fs` declares.
    pub fn is_signature(&self, part: Part) -> bool {
        self.document(part.document).summary.fsharp().is_some_and(|file| file.is_signature)
    }

    /// Whether what holds it has a signature file, and that leaves it out.
    pub fn is_left_out_of_signature(&self, symbol: Symbol) -> bool {
        let has_signature = |id| self.index.ty(id).parts.iter().any(|&part| self.is_signature(part));
        match symbol {
            Symbol::Namespace(_) => false,
            Symbol::Type(id) => self.index.ty(id).parent.is_some_and(has_signature) && !has_signature(id),
            Symbol::Member(id) => {
                let mut twins = self.members_named(id.owner, self.member_name(id));
                has_signature(id.owner)
                    && !twins.any(|it| self.member_place(it).is_some_and(|place| self.is_signature(place.part)))
            }
        }
    }
}
