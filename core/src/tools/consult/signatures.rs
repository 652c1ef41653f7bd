//! Signatures with the types that the compiler infers.

use super::verdicts::anchor;
use super::{Consultant, is_served, note};
use crate::decl::MemberKind;
use crate::model::Symbol;
use crate::model::index::DocumentId;
use crate::tools::call::Context;

/// One for each declaration: a member, or else a local at that place. Adds a note for what kept the server from it.
pub fn inferred_signatures(
    context: &Context,
    declarations: &[Option<(Option<Symbol>, DocumentId, u32)>],
    notes: &mut Vec<String>,
) -> Vec<Option<String>> {
    let model = context.model();
    let is_concerned = declarations.iter().flatten().any(|it| is_served(model.document(it.1)));
    let Some(consultant) = is_concerned.then(|| Consultant::of(context)).flatten() else { return Vec::new() };
    let place = |&(symbol, document, at): &(Option<Symbol>, DocumentId, u32)| match symbol {
        Some(member @ Symbol::Member(id)) if model.member_kind(id) != MemberKind::Constructor => {
            anchor(&consultant, member)
        }
        Some(_) => None,
        None => consultant.place(document, at),
    };
    let places = Vec::from_iter(declarations.iter().map(|declaration| declaration.as_ref().and_then(place)));
    if places.iter().all(Option::is_none) {
        return Vec::new();
    }
    let mut conversation = consultant.converse(false);
    let mut signature = |place| {
        let answer = conversation.as_mut().map_err(|error| error.clone()).and_then(|it| it.signature(place));
        notes.extend(answer.as_ref().err().and_then(note).filter(|note| !notes.contains(note)));
        answer.ok().flatten()
    };
    places.into_iter().map(|place| place.and_then(&mut signature)).collect()
}
