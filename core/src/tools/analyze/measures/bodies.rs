//! The members with code in them, within a call's scope.

use crate::base::{Span, parallel};
use crate::decl::MemberKind;
use crate::error::Halt;
use crate::ide::{Brief, Describer};
use crate::lang::csharp::syntax::Kind;
use crate::model::index::DocumentId;
use crate::model::{Model, Owner, Symbol, Unit};
use crate::tools::call::Context;
use crate::tools::scope;

#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub document: DocumentId,
    pub unit: &'a Unit,
    /// All that follows the header.
    pub code: Span,
}

impl<'a> Located<'a> {
    /// `None` for what has no statement or expression body, such as an automatic property or a table of data.
    pub fn new(model: &Model, document: DocumentId, unit: &'a Unit) -> Option<Located<'a>> {
        let member = match unit.owner {
            Owner::Statements => return Some(Located { document, unit, code: unit.span }),
            Owner::Member(member) => member,
            _ => return None,
        };
        let code = Span::new(model.member_place(member)?.extent.header.end, unit.span.end);
        let mut tokens = model.document(document).summary.code().lexer_in(code);
        let has_code = match model.member_kind(member) {
            MemberKind::Field | MemberKind::EnumMember => false,
            MemberKind::Property | MemberKind::Indexer | MemberKind::Event => {
                let is_open = tokens.clone().next().is_some_and(|first| first.is(b'{'));
                let mut accessors = tokens.skip(usize::from(is_open)).take_while(|token| !token.is(b'}'));
                accessors.any(|token| token.kind == Kind::Arrow || token.is(b'{'))
            }
            _ => tokens.any(|token| token.kind == Kind::Arrow || token.is(b'{')),
        };
        has_code.then_some(Located { document, unit, code })
    }

    pub fn brief(&self, describer: Describer) -> Brief {
        match self.unit.owner {
            Owner::Member(member) => describer.brief(Symbol::Member(member)),
            _ => describer.top_level_brief(self.document, self.unit.span),
        }
    }
}

/// A file that several projects compile comes once.
pub fn in_scope<'a>(context: &mut Context<'a>) -> Result<Vec<Located<'a>>, Halt> {
    let (model, bindings) = (context.model(), &context.view.snapshot.bindings);
    let mut documents = scope::csharp_documents(context)?;
    documents.dedup_by_key(|document| &model.document(*document).path);
    let of_document = |document| {
        Vec::from_iter(bindings.units(model, document).iter().filter_map(|unit| Located::new(model, document, unit)))
    };
    Ok(parallel::map(documents, of_document).concat())
}
