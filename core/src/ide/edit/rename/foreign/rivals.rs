//! Declarations outside C# that the new name would clash with, by the rules of their own language.

use super::super::collisions::Collision;
use super::super::family::{Family, Thing};
use crate::ide::edit::Solution;
use crate::ide::selector::qualified_name;
use crate::model::{Model, Symbol};

pub fn check_rivals(solution: Solution, before: &Model, after: &Model, family: &Family) -> Result<(), Collision> {
    if before.frontends().all(|frontend| frontend.words().is_none()) {
        return Ok(());
    }
    for thing in family.things(before) {
        let (symbol, owner) = match thing {
            Thing::Type(id) => (Symbol::Type(id), id),
            Thing::Member(id) => (Symbol::Member(id), id.owner),
            _ => continue,
        };
        let collision = |cause| Collision { cause, compilation: Some(before.index.ty(owner).assembly) };
        if before.index.type_ids().len() != after.index.type_ids().len() {
            return Err(collision("it would become a part of another type".to_owned()));
        }
        // In Visual Basic, `_` is no name but continues the line.
        if before.members_of(owner).count() != after.members_of(owner).count() {
            return Err(collision("its declaration would be read as something else".to_owned()));
        }
        for words in before.frontends().filter_map(|frontend| frontend.words()) {
            let known = words.rivals(before, symbol);
            if let Some(rival) = words.rivals(after, symbol).into_iter().find(|rival| !known.contains(rival)) {
                let place = before.place(rival).map(|it| solution.place(before.document(it.part.document), it.name_at));
                let place = place.map(|place| format!(" at {place}")).unwrap_or_default();
                return Err(collision(format!("it would collide with {}{place}", qualified_name(before, rival))));
            }
        }
    }
    Ok(())
}
