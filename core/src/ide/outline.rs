//! The declarations of a file, in the order that they are written.

use super::listed_signature;
use crate::base::Span;
use crate::model::index::{DocumentId, Part};
use crate::model::{MemberId, Model, Symbol};

#[derive(Clone, Copy)]
pub enum Declared {
    Statements,
    Type(Part),
    Member(Part, MemberId),
}

#[derive(Clone, Copy)]
pub struct Item {
    pub declared: Declared,
    pub span: Span,
    /// 1 for what no type holds.
    pub depth: usize,
}

pub fn items(model: &Model, document: DocumentId, most_depth: usize) -> Vec<Item> {
    let summary = &model.document(document).summary;
    let mut items =
        Vec::from_iter(summary.statements.map(|span| Item { declared: Declared::Statements, span, depth: 1 }));
    for (index, ty) in summary.types.iter().enumerate() {
        let part = Part { document, index: index as u32 };
        let id = model.index.type_of(part);
        if ty.is_implied() || model.as_written(Symbol::Type(id)) != Symbol::Type(id) {
            continue;
        }
        let depth = model.index.enclosing(id).count();
        items.extend((depth <= most_depth).then_some(Item {
            declared: Declared::Type(part),
            span: ty.extent.span,
            depth,
        }));
        items.extend(ty.members.iter().enumerate().filter(|_| depth < most_depth).map(|(at, member)| Item {
            declared: Declared::Member(part, model.member_in(id, part, at)),
            span: member.outline.extent.span,
            depth: depth + 1,
        }));
    }
    items.sort_by_cached_key(|item| item.span.start);
    // The cases of an active pattern are one declaration.
    items.dedup_by(|a, b| match (a.declared, b.declared) {
        (Declared::Member(_, this), Declared::Member(_, that)) if a.span == b.span => {
            listed_signature(model, this) == listed_signature(model, that)
        }
        _ => false,
    });
    items
}
