//! What someone wrote, as against the forms that it is compiled to. Lists show the first, once.

use super::frontend::Spelling;
use super::index::Part;
use super::{MemberId, Model, Role, Symbol};

impl Model {
    /// `None` for what is shown in the shared notation, and for what nobody wrote.
    pub fn spelling(&self, symbol: Symbol) -> Option<Spelling<'_>> {
        let place = self.place(symbol)?;
        let summary = &self.document(place.part.document).summary;
        match symbol {
            Symbol::Member(id) if self.role(id).is_some() => None,
            Symbol::Member(_) => summary.frontend.member_spelling(summary, place.name_at),
            _ => summary.frontend.type_spelling(summary, place.name_at),
        }
    }

    /// Whether a generator adds it for its type as a whole. It then has that type's place, and is not listed.
    pub fn is_generated_for_type(&self, id: MemberId) -> bool {
        self.role(id) == Some(Role::Generated)
            && self.member_place(id).is_some_and(|place| place.name_at == self.part(place.part).name_at)
    }

    /// The other symbols that are compiled from the same declaration.
    pub fn compiled_forms(&self, symbol: Symbol) -> Vec<Symbol> {
        let Symbol::Member(id) = symbol else { return Vec::new() };
        let Some(frontend) = self.frontend_of_type(id.owner) else { return Vec::new() };
        frontend.compiled_forms(self, id)
    }

    /// The declaration that a compiled form comes from. Any other symbol is given back.
    pub fn as_written(&self, symbol: Symbol) -> Symbol {
        let owner = match symbol {
            Symbol::Type(id) if self.place(symbol).is_some_and(|it| self.part(it.part).is_derived) => {
                self.index.ty(id).parent
            }
            Symbol::Member(id) if self.role(id) == Some(Role::Generated) => Some(id.owner),
            _ => None,
        };
        let Some(owner) = owner else { return symbol };
        let mut members = self.members_of(owner).map(Symbol::Member);
        members.find(|&member| self.compiled_forms(member).contains(&symbol)).unwrap_or(symbol)
    }

    /// Whether the body of `user` names `member` to give its own result, and not to call it.
    pub fn is_result_of(&self, member: MemberId, user: MemberId) -> bool {
        self.frontend_of_type(user.owner).is_some_and(|frontend| frontend.is_result_of(self, member, user))
    }

    /// Whether it is in a file that only repeats what another declares.
    pub fn is_signature(&self, part: Part) -> bool {
        self.document(part.document).summary.is_signature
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
