//! What names in declarations mean: type lookup, bases, signatures, overrides and implementations.

mod bases;
mod lookup;
mod members;
mod memo;
mod overrides;
mod resolve;
mod ty;

use std::sync::OnceLock;

pub use lookup::Scope;
pub use members::MemberId;
pub use ty::Ty;

use self::memo::Memo;
use crate::index::{Assembly, Document, DocumentId, Index, Part, TypeId};
use crate::summary::TypeSummary;

/// The documents, their index, and what has been worked out about them so far.
pub struct Model {
    pub documents: Vec<Document>,
    pub index: Index,
    types: Vec<TypeFacts>,
    /// For each document, for each of its namespace declarations.
    imports: Vec<Box<[Memo<lookup::Imports>]>>,
}

#[derive(Default)]
struct TypeFacts {
    bases: Memo<bases::Bases>,
    members: OnceLock<Box<members::Members>>,
}

impl Model {
    pub fn new(assemblies: Vec<Assembly>, documents: Vec<Document>) -> Model {
        let index = Index::new(assemblies, &documents);
        let types = index.type_ids().map(|_| TypeFacts::default()).collect();
        let imports =
            documents.iter().map(|d| d.summary.namespaces.iter().map(|_| Memo::default()).collect()).collect();
        Model { documents, index, types, imports }
    }

    pub fn document(&self, id: DocumentId) -> &Document {
        &self.documents[id.index()]
    }

    pub fn part(&self, part: Part) -> &TypeSummary {
        &self.document(part.document).summary.types[part.index as usize]
    }

    /// The parts that someone wrote.
    pub fn authored_parts(&self, id: TypeId) -> impl Iterator<Item = Part> {
        self.index.ty(id).parts.iter().copied().filter(|part| !self.document(part.document).is_generated)
    }
}
