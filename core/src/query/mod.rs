//! Questions about a model, answered as plain data.

pub mod declaration_line;
mod describe;
mod hierarchy;
mod parameter_match;
pub mod suggest;

pub use describe::{Brief, Describer, MethodSection, TypeSection, kind_of};
pub use hierarchy::{inheritance_tree, override_tree};

use crate::base::{FilePath, HashSet, Span};
use crate::index::{Part, TypeId};
use crate::types::{MemberId, Model};

/// The types that someone wrote, in the order of their paths.
pub fn declared_types(model: &Model) -> impl Iterator<Item = TypeId> {
    model.index.type_ids().filter(|&id| model.authored_parts(id).next().is_some())
}

/// Drops the repeats that come from one file being compiled by several projects.
pub fn distinct_types(model: &Model, types: impl IntoIterator<Item = TypeId>) -> Vec<TypeId> {
    let mut seen = HashSet::default();
    let place = |part| part_place(model, part);
    types
        .into_iter()
        .filter(|&id| seen.insert(model.authored_parts(id).map(place).collect::<smallvec::SmallVec<[_; 1]>>()))
        .collect()
}

/// The same for each project's copy of a member.
pub fn member_place(model: &Model, id: MemberId) -> (&FilePath, Span) {
    (&model.document(model.member_part(id).document).path, model.member_outline(id).extent.span)
}

fn part_place(model: &Model, part: Part) -> (&FilePath, Span) {
    (&model.document(part.document).path, model.part(part).extent.span)
}
