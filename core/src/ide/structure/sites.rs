//! The units of a solution, for passes over all of it.

use memchr::memmem::Finder;

use crate::base::parallel;
use crate::ide::call_graph::Node;
use crate::ide::references::Search;
use crate::model::BoundBody;
use crate::model::index::{AssemblyId, DocumentId, TypeId};
use crate::model::{Model, Owner, Place, Symbol, Unit};

/// A unit with its document.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub document: DocumentId,
    pub unit: &'a Unit,
}

/// The document, and the start and the end of the unit.
pub type SiteKey = (DocumentId, u32, u32);

impl<'a> Site<'a> {
    pub fn at(search: &Search<'a>, document: DocumentId, offset: u32) -> Option<Site<'a>> {
        Some(Site { document, unit: search.bindings.unit_at(search.model, document, offset)? })
    }

    pub fn of(search: &Search<'a>, place: Place) -> Option<Site<'a>> {
        Site::at(search, place.part.document, place.name_at)
    }

    /// The markup of a file starts where its first directive does, so the whole span tells units apart.
    pub fn key(self) -> SiteKey {
        (self.document, self.unit.span.start, self.unit.span.end)
    }

    pub fn body(self, model: &'a Model) -> BoundBody<'a> {
        self.unit.body(model)
    }

    /// `None` for directives and top-level statements.
    pub fn symbol(self) -> Option<Symbol> {
        match self.unit.owner {
            Owner::Member(id) => Some(Symbol::Member(id)),
            Owner::Type(id) | Owner::Extension(id) => Some(Symbol::Type(id)),
            Owner::Directive | Owner::Statements => None,
        }
    }

    pub fn node(self) -> Node {
        self.symbol().map_or(Node::TopLevel(self.document, self.unit.span), Node::Symbol)
    }

    pub fn ty(self) -> Option<TypeId> {
        self.symbol().and_then(crate::ide::selector::type_of)
    }
}

pub fn all_documents(model: &Model) -> impl Iterator<Item = DocumentId> + use<> {
    (0..model.documents.len()).map(DocumentId::new)
}

pub fn authored_documents(model: &Model) -> Vec<DocumentId> {
    all_documents(model).filter(|&id| !model.document(id).is_generated).collect()
}

/// Those of each project's main framework.
pub fn listed_documents(model: &Model) -> Vec<DocumentId> {
    let mut documents = authored_documents(model);
    documents.retain(|&id| model.index.is_main(model.document(id).assembly));
    documents
}

pub fn sites_in<'a>(search: &Search<'a>, documents: &[DocumentId]) -> Vec<Site<'a>> {
    let model = search.model;
    let bindings = search.bindings;
    let of_document = |&document| bindings.units(model, document).iter().map(move |unit| Site { document, unit });
    documents.iter().flat_map(of_document).collect()
}

/// The units that someone wrote and whose text has one of the signs.
pub fn sites_with<'a>(search: &Search<'a>, signs: &[&str]) -> Vec<Site<'a>> {
    let finders: Vec<Finder> = signs.iter().map(Finder::new).collect();
    let of_document = |document| {
        let text = search.model.document(document).summary.text.as_str().as_bytes();
        let offsets = finders.iter().flat_map(|finder| finder.find_iter(text));
        let mut sites: Vec<Site> = offsets.filter_map(|at| Site::at(search, document, at as u32)).collect();
        sites.sort_by_cached_key(|site| site.key());
        sites.dedup_by_key(|site| site.key());
        sites
    };
    parallel::map(listed_documents(search.model), of_document).into_iter().flatten().collect()
}

/// Whether code in `user` can name the types of `used`, under whichever framework it takes that project.
pub fn sees(model: &Model, user: AssemblyId, used: AssemblyId) -> bool {
    user == used || model.index.frameworks_of(used).any(|it| model.index.assembly(user).references(it))
}

/// The documents that could use what these declare, in any project that compiles their files.
pub fn possible_users(model: &Model, documents: &[DocumentId]) -> Vec<DocumentId> {
    let copies = documents.iter().flat_map(|&id| crate::ide::position::documents_at(model, &model.document(id).path));
    let homes: indexmap::IndexSet<AssemblyId> = copies.map(|id| model.document(id).assembly).collect();
    let is_user = |&id: &DocumentId| homes.iter().any(|&home| sees(model, model.document(id).assembly, home));
    all_documents(model).filter(is_user).collect()
}

/// The types and members that are written in a document, each type before its members.
pub fn declared_in(model: &Model, document: DocumentId) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for (index, ty) in model.document(document).summary.types.iter().enumerate().filter(|(_, ty)| !ty.is_implied()) {
        let part = crate::model::index::Part { document, index: index as u32 };
        let id = model.index.type_of(part);
        symbols.push(Symbol::Type(id));
        symbols.extend((0..ty.members.len()).map(|index| Symbol::Member(model.member_in(id, part, index))));
    }
    symbols
}

/// Whether another assembly can name it.
pub fn is_public(model: &Model, symbol: Symbol) -> bool {
    use crate::ide::api::{is_exposed_by_owner, is_type_exposed};
    match symbol {
        Symbol::Namespace(_) => true,
        Symbol::Type(id) => is_type_exposed(model, id),
        Symbol::Member(id) => is_type_exposed(model, id.owner) && is_exposed_by_owner(model, symbol),
    }
}
