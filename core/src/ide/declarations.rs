//! A file that several projects compile gives each of them its own symbols. A reader sees one declaration, and these
//! functions count it once.

use smallvec::SmallVec;

use crate::base::{FilePath, HashSet};
use crate::model::index::TypeId;
use crate::model::{MemberId, Model, Symbol};

/// The same for each project's copy of a symbol.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Declaration<'a> {
    Source {
        path: &'a FilePath,
        name_at: u32,
    },
    /// A namespace, or what an assembly holds.
    Elsewhere(Symbol),
}

impl Declaration<'_> {
    pub fn of(model: &Model, symbol: Symbol) -> Declaration<'_> {
        match source_of(model, symbol) {
            Some((path, name_at)) => Declaration::Source { path, name_at },
            None => Declaration::Elsewhere(symbol),
        }
    }
}

/// The file and the offset of its name; `None` for what an assembly holds.
pub fn source_of(model: &Model, symbol: Symbol) -> Option<(&FilePath, u32)> {
    model.place(symbol).map(|place| (&model.document(place.part.document).path, place.name_at))
}

/// The types that someone wrote, in the order of their paths. Each project has those of its main framework.
pub fn declared_types(model: &Model) -> impl Iterator<Item = TypeId> {
    model.index.type_ids().filter(|&id| model.is_listed(id))
}

/// Keeps the first of the types that have the same parts.
pub fn distinct_types(model: &Model, types: impl IntoIterator<Item = TypeId>) -> Vec<TypeId> {
    let places = |id| -> SmallVec<[_; 1]> {
        model
            .authored_parts(id)
            .map(|part| (&model.document(part.document).path, model.part(part).extent.span))
            .collect()
    };
    let mut types = Vec::from_iter(types);
    let mut seen = HashSet::with_capacity_and_hasher(types.len(), Default::default());
    types.retain(|&id| seen.insert(places(id)));
    types
}

/// Keeps the first of the members that are declared in one place.
pub fn distinct_members(model: &Model, mut members: Vec<MemberId>) -> Vec<MemberId> {
    let mut seen = HashSet::default();
    members.retain(|&id| seen.insert(Declaration::of(model, Symbol::Member(id))));
    members
}
