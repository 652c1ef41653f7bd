//! `required` members, which whoever makes an object must set, unless its constructor has `SetsRequiredMembers`.

use crate::base::{HashSet, Name};
use crate::decl::{Access, AccessorKind, MemberKind, Modifiers, Passing};
use crate::lang::csharp::rules::Rules;
use crate::lang::csharp::rules::declarations::Declared;
use crate::model::tree::Node;
use crate::model::tree::NodeKind::*;
use crate::model::{self, MemberId, Ty, UseKind};

impl<'a> Rules<'a> {
    pub(super) fn required_member(&mut self, member: Declared) {
        let setter = member.decl.accessors.iter().find(|(kind, _)| *kind != AccessorKind::Get);
        let access =
            setter.and_then(|(_, written)| written.flags.access()).unwrap_or(self.model.member_access(member.id));
        let is_public =
            self.model.index.enclosing(member.id.owner).all(|id| self.model.index.ty(id).access == Access::Public);
        if member.decl.passing != Passing::Value && member.decl.kind == MemberKind::Property {
            self.error(member.name, "CS9043", "{} returns a reference, so it cannot be required");
        } else if member.is(Modifiers::READONLY) || member.decl.kind == MemberKind::Property && setter.is_none() {
            self.error(member.name, "CS9034", "{} is required, so it must be settable");
        } else if access != Access::Public
            && (is_public
                || member.owner.parent.is_none() && !matches!(access, Access::Internal | Access::ProtectedInternal))
        {
            self.error(member.name, "CS9032", "{} is required, so it must be as settable as its type is visible");
        }
    }

    pub(super) fn hidden_required_member(&mut self, member: Declared<'a>) {
        let model = self.model;
        let bases = self.types.ancestry(member.id.owner).classes.iter().filter_map(Ty::id);
        let mut namesakes = bases.flat_map(|base| model.members_named(base, member.decl.name));
        if namesakes.any(|it| model.modifiers(it).contains(Modifiers::REQUIRED)) {
            self.error(member.name, "CS9031", "{} hides a required member");
        }
    }

    fn sets_required_members(&self, constructor: MemberId) -> bool {
        // That of a primary constructor stands on its type.
        let is_primary = self.model.role(constructor) == Some(model::Role::PrimaryConstructor);
        self.model.member_decl(constructor).attribute("SetsRequiredMembers").is_some()
            || is_primary && self.model.has_attribute(constructor.owner, "SetsRequiredMembers")
    }

    /// For a constructor, or the header of a type, which stands for its primary or its default one.
    pub(super) fn chained_constructor(&mut self, node: Node<'a>, name: Node) {
        let model = self.model;
        let chained =
            self.body.uses.iter().filter(|it| it.is_proved && matches!(it.kind, UseKind::Call | UseKind::Implicit));
        let mut called = chained.filter_map(|it| it.target.member());
        let needs_attribute =
            called.any(|it| model.member_kind(it) == MemberKind::Constructor && self.sets_required_members(it));
        let has_attribute = node.children_of_kind(AttributeList).any(|it| it.text().contains("SetsRequiredMembers"));
        if needs_attribute && !has_attribute {
            self.error(name, "CS9039", "{} calls a constructor that has SetsRequiredMembers, so it needs that too");
        }
    }

    /// `set` are the members that `place` sets, after it has called `constructor`.
    pub(in super::super) fn require_members(&mut self, place: Node, ty: &Ty, constructor: MemberId, set: &[Name]) {
        let is_copy = self.model.role(constructor) == Some(model::Role::Implicit)
            && !self.model.member_decl(constructor).parameters.is_empty();
        if is_copy || self.language_version < 11 || self.sets_required_members(constructor) {
            return;
        }
        let set = HashSet::from_iter(set);
        for name in self.types.required_members(ty) {
            if !set.contains(&name) {
                self.error(place, "CS9035", &format!("the required member {name} is not set"));
            }
        }
    }
}
