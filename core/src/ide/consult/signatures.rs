//! Signatures with the types that the compiler infers.

use super::verdicts::anchor;
use super::{Consultant, Server, is_served, note};
use crate::decl::MemberKind;
use crate::model::index::DocumentId;
use crate::model::{Model, Symbol};
use crate::workspace::Snapshot;

#[derive(Clone, Copy)]
pub enum Declaration {
    Symbol(Symbol),
    /// By where its name is declared.
    Local(DocumentId, u32),
}

impl Declaration {
    fn document(self, model: &Model) -> Option<DocumentId> {
        match self {
            Declaration::Symbol(symbol) => Some(model.place(symbol)?.part.document),
            Declaration::Local(document, _) => Some(document),
        }
    }
}

/// One for each declaration, or none at all if the server has nothing to add. Adds a note for what kept it from that.
pub fn inferred_signatures<'a>(
    snapshot: &'a Snapshot,
    server: &Server<'a>,
    declarations: &[Option<Declaration>],
    notes: &mut Vec<String>,
) -> Vec<Option<String>> {
    let model = &snapshot.model;
    let mut documents = declarations.iter().flatten().filter_map(|declaration| declaration.document(model));
    if !documents.any(|id| is_served(model.document(id))) {
        return Vec::new();
    }
    let consultant = Consultant::new(snapshot, server);
    let place = |declaration: &Option<Declaration>| match (*declaration)? {
        Declaration::Symbol(member @ Symbol::Member(id)) if model.member_kind(id) != MemberKind::Constructor => {
            anchor(&consultant, member)
        }
        Declaration::Symbol(_) => None,
        Declaration::Local(document, at) => consultant.place(document, at),
    };
    let places: Vec<_> = declarations.iter().map(place).collect();
    if places.iter().all(Option::is_none) {
        return Vec::new();
    }
    let mut conversation = consultant.converse(false);
    let mut signature = |place| {
        let answer = match &mut conversation {
            Ok(conversation) => conversation.signature(place),
            Err(error) => Err(error.clone()),
        };
        if let Some(note) = answer.as_ref().err().and_then(note)
            && !notes.contains(&note)
        {
            notes.push(note);
        }
        answer.ok().flatten()
    };
    places.into_iter().map(|place| place.and_then(&mut signature)).collect()
}
