//! What a summary keeps of a file beyond the shape that all languages share.

use crate::base::Span;
use crate::decl::TypePath;
use crate::model::summary::Summary;
use crate::model::{MemberId, Model, SyntaxError};

#[derive(Default)]
pub struct File {
    /// Sorted by place.
    pub items: Vec<Item>,
    /// Sorted by place.
    pub pieces: Vec<Piece>,
    /// The project's root namespace, among the file's namespaces.
    pub root: u32,
    /// `Option Infer`. Without it, a local that has no `As` is an `Object`.
    pub infers_types: bool,
    /// The first.
    pub error: Option<SyntaxError>,
}

/// A type or a member.
#[derive(Default)]
pub struct Item {
    pub name_at: u32,
    pub kind: &'static str,
    pub signature: Box<str>,
    /// It has neither `Overloads` nor `Overrides`, so it hides all that it inherits of its name.
    pub hides_by_name: bool,
    pub is_default: bool,
    /// It is a property without accessors, for which the compiler makes a field.
    pub is_automatic: bool,
    pub implements: Vec<TypePath>,
}

/// What becomes a unit.
pub struct Piece {
    pub lead: u32,
    pub span: Span,
    /// Its index among the file's types.
    pub ty: Option<u32>,
    /// Its index among that type's members.
    pub member: Option<u32>,
}

pub fn file_of(summary: &Summary) -> Option<&File> {
    summary.details.as_ref()?.downcast_ref()
}

pub fn item_at(summary: &Summary, name_at: u32) -> Option<&Item> {
    let items = &file_of(summary)?.items;
    Some(&items[items.binary_search_by_key(&name_at, |item| item.name_at).ok()?])
}

/// For a member that the compiler adds, that of the member which it comes from.
pub fn item_of(model: &Model, member: MemberId) -> Option<&Item> {
    let place = model.member_place(member)?;
    item_at(&model.document(place.part.document).summary, place.name_at)
}
