//! Whether a word in code that no build compiles could mean the family. Such code cannot be bound, so only what holds
//! under any preprocessor symbols rules a word out: accessibility, and the words next to it.

use super::family::{Family, Thing};
use crate::base::Name;
use crate::base::words::is_in_word;
use crate::decl::{Access, MemberKind, TypeKind};
use crate::model::index::{DocumentId, TypeId};
use crate::model::{MemberId, Model};

/// Only the name of a type follows these.
const BEFORE_A_TYPE: &[&str] = &["class", "struct", "interface", "enum", "as"];

/// The words that may follow an expression. Before any other word, a name is that of a type.
const AFTER_A_VALUE: &[&str] = &[
    "and",
    "as",
    "ascending",
    "by",
    "descending",
    "equals",
    "from",
    "group",
    "in",
    "into",
    "is",
    "join",
    "let",
    "on",
    "or",
    "orderby",
    "select",
    "switch",
    "when",
    "where",
    "with",
];

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_word).len()..]
}

pub fn may_mean(model: &Model, family: &Family, document: DocumentId, at: u32) -> bool {
    let text = &model.document(document).summary.text;
    let line = text.line_span(text.line_of(at)).unwrap_or_default();
    let (before, rest) = line.of(text.as_str()).split_at((at - line.start) as usize);
    let (before, after) = (before.trim_end(), rest.trim_start_matches(is_in_word).trim_start());
    // The dot may end the line above.
    let is_alone = !text.as_str()[..at as usize].trim_end().ends_with('.');
    let may_be = |thing: &Thing| match *thing {
        Thing::Type(id) => is_visible(model, id, document),
        Thing::Member(id) => {
            is_member_visible(model, id, document)
                && (family.is_type || fits_between(model, id, before, after))
                && (family.is_type || !is_alone || may_stand_alone(model, id, text.as_str()))
        }
        Thing::Parameter(id, ..) => is_member_visible(model, id, document),
        Thing::Local(..) => true,
    };
    family.namespace.is_some() || family.things(model).iter().any(may_be)
}

fn is_declared_in(model: &Model, id: TypeId, document: DocumentId) -> bool {
    model.index.ty(id).parts.iter().any(|part| part.document == document)
}

/// Only the files of the type around it can use a private type, or anything inside one.
fn is_visible(model: &Model, id: TypeId, document: DocumentId) -> bool {
    let mut private = model.index.enclosing(id).map(|id| model.index.ty(id)).filter(|ty| ty.access == Access::Private);
    private.all(|ty| ty.parent.is_none_or(|parent| is_declared_in(model, parent, document)))
}

fn is_member_visible(model: &Model, id: MemberId, document: DocumentId) -> bool {
    is_visible(model, id.owner, document)
        && (model.member_access(id) != Access::Private || is_declared_in(model, id.owner, document))
}

fn fits_between(model: &Model, id: MemberId, before: &str, after: &str) -> bool {
    let next = &after[..after.len() - after.trim_start_matches(is_in_word).len()];
    if BEFORE_A_TYPE.contains(&last_word(before)) || !next.is_empty() && !AFTER_A_VALUE.contains(&next) {
        return false;
    }
    let Some(receiver) = before.strip_suffix('.') else { return true };
    let qualifier = last_word(receiver);
    // After a dot of its own, it may be a property of some library's type.
    let is_first = !receiver[..receiver.len() - qualifier.len()].ends_with('.');
    (!after.starts_with('(') || may_be_called(model, id))
        && !(is_first && names_other_types(model, Name::new(qualifier), id))
}

/// A static member's bare name is in scope only inside its type or one derived from it, or under `using static`.
fn may_stand_alone(model: &Model, id: MemberId, text: &str) -> bool {
    let holders = std::iter::once(id.owner).chain(model.descendants(id.owner));
    let names = Vec::from_iter(holders.flat_map(|holder| model.index.spellings(model.index.ty(holder).name)));
    let names_holder = |text: &str| names.iter().any(|name| text.contains(name.as_str()));
    let mut all = model.documents.iter().map(|document| document.summary.text.as_str());
    !model.is_static(id) || names_holder(text) || all.any(|it| it.contains("global using static") && names_holder(it))
}

fn may_be_called(model: &Model, id: MemberId) -> bool {
    !matches!(model.member_kind(id), MemberKind::Field | MemberKind::Property | MemberKind::EnumMember)
        || model.signature(id).ty.id().is_none_or(|ty| model.index.ty(ty).kind == TypeKind::Delegate)
}

/// Whether the qualifier can only be a type that lacks the member.
fn names_other_types(model: &Model, qualifier: Name, member: MemberId) -> bool {
    let types = model.index.types_named(qualifier);
    let is_a_value_of_another_type = || {
        let mut in_source = model.index.type_ids().take_while(|&id| model.index.ty(id).in_library.is_none());
        in_source.any(|owner| {
            let mut namesakes = model.members_named(owner, qualifier);
            namesakes.any(|it| {
                matches!(model.member_kind(it), MemberKind::Field | MemberKind::Property)
                    && model.signature(it).ty.id().is_none_or(|ty| !types.contains(&ty))
            })
        })
    };
    let decl = model.member_decl(member);
    let is_extension = decl.extension.is_some() || decl.parameters.first().is_some_and(|it| it.is_this);
    !types.is_empty()
        && !is_extension
        && !model.index.is_alias(qualifier)
        && !types.iter().any(|&ty| ty == member.owner || model.derives_from(ty, member.owner))
        && !is_a_value_of_another_type()
}
