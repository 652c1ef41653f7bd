//! The members that have code to run, which are what the measures measure.

use super::{Brief, Describer};
use crate::base::{Span, parallel};
use crate::decl::MemberKind;
use crate::lang::csharp::syntax::Kind;
use crate::model::index::DocumentId;
use crate::model::{Model, Owner, Symbol, Unit};
use crate::workspace::Snapshot;

/// A member with a statement or expression body, or a file's top-level statements.
#[derive(Clone, Copy)]
pub struct Routine<'a> {
    pub document: DocumentId,
    pub unit: &'a Unit,
    /// All that follows the header.
    pub code: Span,
}

impl<'a> Routine<'a> {
    /// `None` for a unit without such a body, as an automatic property or a table of data is.
    pub fn new(model: &Model, document: DocumentId, unit: &'a Unit) -> Option<Routine<'a>> {
        let member = match unit.owner {
            Owner::Statements => return Some(Routine { document, unit, code: unit.span }),
            Owner::Member(member) => member,
            _ => return None,
        };
        let code = Span::new(model.member_place(member)?.extent.header.end, unit.span.end);
        let mut tokens = model.document(document).summary.code().lexer_in(code).peekable();
        let has_code = match model.member_kind(member) {
            MemberKind::Field | MemberKind::EnumMember => false,
            MemberKind::Property | MemberKind::Indexer | MemberKind::Event => {
                // Neither the brace of the accessor list nor an initializer after it is a body.
                tokens.next_if(|first| first.is(b'{'));
                tokens.take_while(|token| !token.is(b'}')).any(|token| token.kind == Kind::Arrow || token.is(b'{'))
            }
            _ => tokens.any(|token| token.kind == Kind::Arrow || token.is(b'{')),
        };
        if has_code { Some(Routine { document, unit, code }) } else { None }
    }

    pub fn brief(&self, describer: Describer) -> Brief {
        match self.unit.owner {
            Owner::Member(member) => describer.brief(Symbol::Member(member)),
            _ => describer.top_level_brief(self.document, self.unit.span),
        }
    }
}

/// Of C# documents. A file that several projects compile comes once.
pub fn routines_in(snapshot: &Snapshot, mut documents: Vec<DocumentId>) -> Vec<Routine<'_>> {
    let model = &snapshot.model;
    documents.dedup_by_key(|document| &model.document(*document).path);
    let of_document = |document| -> Vec<Routine> {
        snapshot.bindings.units(model, document).iter().filter_map(|unit| Routine::new(model, document, unit)).collect()
    };
    parallel::map(documents, of_document).concat()
}
