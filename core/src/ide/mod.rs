//! Questions about a model, answered as plain data.

pub mod api;
pub mod call_graph;
pub mod check;
pub mod code_index;
pub mod complexity;
pub mod consult;
pub mod declaration_line;
mod describe;
pub mod documentation;
mod documentation_id;
pub mod duplicates;
pub mod edit;
pub mod editor;
pub mod entries;
pub mod flow;
mod hierarchy;
pub mod mentions;
pub mod outline;
mod parameter_match;
pub mod parts;
pub mod position;
pub mod references;
pub mod rules;
pub mod search;
pub mod selector;
pub mod structure;
pub mod suggest;

pub use describe::{
    Brief, Describer, MethodSection, TypeSection, is_of_kind, kind_name, listed_signature, name_of, part_signature,
    short_name,
};
pub use documentation_id::documentation_id;
pub use hierarchy::{Base, base_tree, inheritance_tree, override_tree};

use crate::base::{FilePath, HashSet, Span};
use crate::model::index::{Part, TypeId};
pub use crate::model::{Finding, Severity};
use crate::model::{Model, Symbol};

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

/// The same for each project's copy of a declaration; `None` for what an assembly holds.
pub fn source_of(model: &Model, symbol: Symbol) -> Option<(&FilePath, u32)> {
    model.place(symbol).map(|place| (&model.document(place.part.document).path, place.name_at))
}

fn part_place(model: &Model, part: Part) -> (&FilePath, Span) {
    (&model.document(part.document).path, model.part(part).extent.span)
}
