//! What moving a static member does to the order in which static members get their values.

use super::Refactoring;
use super::draft::Draft;
use super::mentions::Mention;
use super::removal::Declared;
use super::site::Site;
use crate::decl::{MemberKind, Modifiers};
use crate::model::tree::{Node, NodeKind};
use crate::model::{MemberId, UseKind};

/// A type sets its static members in the order of their text, and runs its static constructor, when it is first used.
pub fn doubt_initialization(
    draft: &mut Draft,
    site: &Site,
    member: MemberId,
    receiver: Declared,
    mentions: &[Mention],
) {
    let model = site.refactoring.solution.model();
    let own_type = site.unit.scope.ty;
    let is_old_state = |id: MemberId| {
        let is_stored = matches!(site.model.member_kind(id), MemberKind::Field | MemberKind::Property);
        Some(id.owner) == own_type
            && Some(id) != site.body.own_member()
            && is_stored
            && !site.model.modifiers(id).contains(Modifiers::CONST)
    };
    let uses_old_state = site.body.uses.iter().filter_map(|found| found.target.member()).any(is_old_state);
    let is_static_constructor =
        |id| model.member_kind(id) == MemberKind::Constructor && model.is_static(id) && model.role(id).is_none();
    if !uses_old_state && model.members_of(member.owner).any(is_static_constructor) {
        draft.doubt(format!(
            "the static constructor of {} would no longer run before it",
            model.index.ty(member.owner).name
        ));
    }

    let is_method = model.member_kind(member) == MemberKind::Method;
    let Some(value) = initializer(site).filter(|_| !is_method) else { return };
    if site.body.constant(value).is_none() {
        let target = model.part(receiver.place.part).decl.name;
        draft.notes.push(format!("{} now runs when {target} is first used", site.place(value.start())));
    }
    let old_type =
        Declared { model, place: model.member_place(member).map_or(receiver.place, |it| model.part_place(it.part)) };
    for mention in mentions.iter().filter(|mention| mention.kind != UseKind::Doc) {
        // It comes last in its new type. And if it needs the old type's values while those need it, one finds the other unset.
        let may_be_early = receiver.holds(mention.document, mention.at)
            || uses_old_state && old_type.holds(mention.document, mention.at);
        if may_be_early && is_in_static_initializer(site.refactoring, mention) {
            draft.doubt(format!(
                "{} may read it before it is set",
                site.refactoring.quote(mention.document, mention.at)
            ));
        }
    }
}

/// Of a field or a property.
fn initializer<'s>(site: &'s Site) -> Option<Node<'s>> {
    let declaration = site.declaration();
    let declarator = declaration.child_of_kind(NodeKind::Variables).map(Node::last);
    declarator.unwrap_or(declaration).initial_value()
}

fn is_in_static_initializer(refactoring: Refactoring, mention: &Mention) -> bool {
    let Ok(user) = refactoring.site_in(mention.build, mention.id, mention.at) else { return true };
    let Some(own) = user.body.own_member().filter(|&own| user.model.is_static(own)) else { return false };
    user.model.member_kind(own) == MemberKind::Field || initializer(&user).is_some_and(|it| it.span().holds(mention.at))
}
