//! A `new` modifier that a rename leaves with nothing to hide. That is only the warning CS0109, unless the project makes
//! it an error.

use super::collisions::Collision;
use super::family::{Family, Thing};
use crate::decl::{Access, MemberKind, Modifiers};
use crate::ide::edit::Build;
use crate::ide::selector::qualified_name;
use crate::model::{MemberId, Model, Symbol};

const NEEDLESS_NEW: u32 = 109;

/// `after` has the same ids as the build's model.
pub fn check(build: &dyn Build, after: &Model, family: &Family) -> Result<(), Collision> {
    let before = build.model();
    for thing in family.things(before) {
        let Thing::Member(renamed) = thing else { continue };
        let mut affected = vec![renamed];
        for heir in before.descendants(renamed.owner) {
            affected.extend(before.members_named(heir, before.member_name(renamed)));
        }
        for member in affected.into_iter().filter(|&it| before.member_decl(it).is(Modifiers::NEW)) {
            let compilation = before.index.ty(member.owner).assembly;
            if build.is_error(compilation, NEEDLESS_NEW) && hides_any(before, member) && !hides_any(after, member) {
                let name = qualified_name(before, Symbol::Member(member));
                let cause =
                    format!("the `new` of {name} would hide nothing, which is an error in its project (CS0109)");
                return Err(Collision { cause, compilation: Some(compilation) });
            }
        }
    }
    Ok(())
}

fn hides_any(model: &Model, member: MemberId) -> bool {
    let this = model.self_type(member.owner);
    let object = model.ancestry(member.owner).classes.last().cloned();
    model.member_sources(&this).into_iter().chain(object).any(|base| {
        let Some(id) = base.id() else { return false };
        model.members_named(id, model.member_name(member)).any(|other| {
            let are_methods = [member, other].iter().all(|&it| model.member_kind(it) == MemberKind::Method);
            model.member_access(other) != Access::Private
                && (!are_methods || model.have_same_parameters((member, &this), (other, &base)))
        })
    })
}
