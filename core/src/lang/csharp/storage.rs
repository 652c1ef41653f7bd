//! Which members have a field behind them, read from their text without parsing it.

use crate::decl::{MemberKind, Modifiers, Passing, TypeKind};
use crate::model::{self, Body, MemberId, Model};

/// Whether a field stands behind the member.
pub fn has_storage(model: &Model, member: MemberId) -> bool {
    let kind = model.member_kind(member);
    if !matches!(kind, MemberKind::Field | MemberKind::Property | MemberKind::Event) {
        return false;
    }
    let Some(place) = model.member_place(member) else { return kind == MemberKind::Field };
    let decl = model.member_decl(member);
    let is_abstract = decl.is(Modifiers::ABSTRACT | Modifiers::EXTERN | Modifiers::PARTIAL)
        || model.index.ty(member.owner).kind == TypeKind::Interface && !decl.is(Modifiers::STATIC);
    match (kind, place.body) {
        (MemberKind::Field, _) => !decl.is(Modifiers::CONST) && decl.passing == Passing::Value,
        _ if is_abstract => false,
        (MemberKind::Event, body) => !matches!(body, Body::Block(_)),
        (_, Body::None) => model.role(member) == Some(model::Role::Positional) && model.canonical(member) == member,
        (_, Body::Block(body) | Body::Expression(body)) => {
            let document = model.document(place.part.document);
            let code = document.summary.code();
            let words = Vec::from_iter(code.lexer_in(body).map(|token| token.span.of(code.text)));
            let is_automatic = words.windows(3).any(|it| matches!(it, [before, "get" | "set" | "init", ";"] if !matches!(*before, "." | "=" | "=>" | "return")));
            let names_field = (0..words.len())
                .any(|at| words[at] == "field" && (at == 0 || words[at - 1] != ".") && words.get(at + 1) != Some(&":"));
            is_automatic || names_field && model.index.assembly(document.assembly).language_version >= 14
        }
    }
}

/// For a member that has storage.
pub fn has_initializer(model: &Model, member: MemberId) -> bool {
    model.member_place(member).is_some_and(|place| match place.body {
        Body::Block(block) => block.end < place.extent.span.end,
        Body::Expression(_) => true,
        Body::None => model.role(member) == Some(model::Role::Positional),
    })
}
