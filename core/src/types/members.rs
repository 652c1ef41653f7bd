//! The members of a type across its parts, and their resolved signatures.

use std::sync::OnceLock;

use smallvec::SmallVec;

use super::lookup::Position;
use super::{Model, Scope, Ty};
use crate::base::{HashMap, Name};
use crate::decl::{MemberDecl, Passing};
use crate::index::{Part, TypeId};
use crate::syntax::MemberOutline;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MemberId {
    pub owner: TypeId,
    index: u32,
}

#[derive(Default)]
pub struct Members {
    slots: Vec<Slot>,
    by_name: HashMap<Name, SmallVec<[u32; 2]>>,
}

struct Slot {
    part: Part,
    /// Among the members of that part.
    index: usize,
    signature: OnceLock<Box<Signature>>,
}

pub struct Signature {
    pub ty: Ty,
    pub parameters: Vec<(Passing, Ty)>,
    pub explicit_interface: Option<Ty>,
}

impl Model {
    fn members(&self, owner: TypeId) -> &Members {
        self.types[owner.index()].members.get_or_init(|| {
            let mut members = Members::default();
            for &part in &self.index.ty(owner).parts {
                for (index, member) in self.part(part).members.iter().enumerate() {
                    members.by_name.entry(member.outline.name).or_default().push(members.slots.len() as u32);
                    members.slots.push(Slot { part, index, signature: OnceLock::new() });
                }
            }
            members.into()
        })
    }

    pub fn members_of(&self, owner: TypeId) -> impl Iterator<Item = MemberId> + use<> {
        (0..self.members(owner).slots.len() as u32).map(move |index| MemberId { owner, index })
    }

    pub fn members_named(&self, owner: TypeId, name: Name) -> impl Iterator<Item = MemberId> {
        self.members(owner).by_name.get(&name).into_iter().flatten().map(move |&index| MemberId { owner, index })
    }

    fn slot(&self, id: MemberId) -> &Slot {
        &self.members(id.owner).slots[id.index as usize]
    }

    pub fn member_part(&self, id: MemberId) -> Part {
        self.slot(id).part
    }

    pub fn is_authored(&self, id: MemberId) -> bool {
        !self.document(self.member_part(id).document).is_generated
    }

    pub fn member_outline(&self, id: MemberId) -> &MemberOutline {
        let slot = self.slot(id);
        &self.part(slot.part).members[slot.index].outline
    }

    pub fn member_decl(&self, id: MemberId) -> &MemberDecl {
        let slot = self.slot(id);
        let part = self.part(slot.part);
        self.document(slot.part.document).summary.member_decl(part, &part.members[slot.index])
    }

    pub fn signature(&self, id: MemberId) -> &Signature {
        let slot = self.slot(id);
        slot.signature.get_or_init(|| {
            let scope = Scope { member: Some(id), ..self.scope_of(id.owner, slot.part, Position::Inside) };
            let decl = self.member_decl(id);
            Box::new(Signature {
                ty: self.resolve(scope, &decl.ty),
                parameters: decl.parameters.iter().map(|p| (p.passing, self.resolve(scope, &p.ty))).collect(),
                explicit_interface: decl.explicit_interface.as_ref().map(|interface| self.resolve(scope, interface)),
            })
        })
    }
}
