//! What names in declarations mean: type lookup, bases, signatures, overrides and implementations.

mod bases;
mod bound;
mod cache;
mod check;
mod constant;
mod constraints;
mod diagnostic;
mod display;
pub mod flow;
pub mod frontend;
pub mod index;
mod known;
mod list;
mod lookup;
pub mod lookups;
mod members;
pub mod memo;
mod outline;
mod overrides;
mod resolve;
mod reuse;
pub mod summary;
pub mod synthesized;
pub mod tree;
mod ty;
mod units;
mod uses;
mod written;

use std::sync::{Arc, OnceLock};

pub use bases::Ancestry;
pub use bound::{BoundBody, BoundExpression, Checkpoint, Conversion, ConversionKind, Detail, Findings};
pub use cache::Budget;
pub use check::{Checked, Checker, Doubt, Finding, Gaps, Severity, SyntaxError, Unread};
pub use constant::Constant;
pub use constraints::Constraints;
pub use diagnostic::{Diagnostic, Missing, Unimplemented};
pub use frontend::{Frontend, Language};
pub use known::Known;
pub use lookup::{Meaning, Position, Scope};
pub use members::{KnownConstant, MemberId};
pub use outline::{Body, Extent, MemberOutline, NamespaceOutline};
pub use resolve::Observer;
use smallvec::SmallVec;
pub use synthesized::Role;
pub use ty::Ty;
pub use units::{Bindings, Owner, Shape, Unit};
pub use uses::{Target, Use, UseKind};

use self::frontend::Present;
use self::lookups::Lookup;
use self::memo::Memo;
use crate::base::{FilePath, HashMap, HashSet, Name, SharedVec, parallel};
use crate::decl::TypeDecl;
use crate::model::index::{Assembly, AssemblyId, Document, DocumentId, Index, Part, TypeId};
use crate::model::summary::TypeSummary;

/// Anything that a name outside a body can stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Namespace(Name),
    Type(TypeId),
    Member(MemberId),
}

impl Symbol {
    pub fn member(self) -> Option<MemberId> {
        if let Symbol::Member(id) = self { Some(id) } else { None }
    }
}

/// Where a type's part or a member is declared.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// Of the type, or of the member's type.
    pub part: Part,
    pub extent: Extent,
    pub name_at: u32,
    pub body: Body,
}

impl Place {
    pub fn of_member(part: Part, outline: &MemberOutline) -> Place {
        Place { part, extent: outline.extent, name_at: outline.name_at, body: outline.body }
    }
}

/// The documents, their index, and what has been worked out about them so far.
pub struct Model {
    pub documents: SharedVec<Document>,
    pub index: Arc<Index>,
    known: Arc<known::KnownTypes>,
    types: SharedVec<Arc<TypeFacts>>,
    /// For each document, for each of its namespace declarations.
    imports: Arc<[Box<[Memo<lookup::Imports>]>]>,
    extenders: Extenders,
    member_names: OnceLock<HashSet<Name>>,
    /// The languages that its documents are in, sorted by name.
    languages: Vec<Present>,
}

/// One for each project and framework that compiles exactly this path.
pub fn copies_of(model: &Model, path: &FilePath) -> impl Iterator<Item = DocumentId> + use<> {
    let first = model.documents.partition_point(|document| document.path < *path);
    (first..model.documents.partition_point(|document| document.path <= *path)).map(DocumentId::new)
}

/// Whether any project compiles the code at that place, under any of its frameworks.
pub fn is_compiled(model: &Model, path: &FilePath, at: u32) -> bool {
    copies_of(model, path).any(|id| model.document(id).summary.code().is_active(at))
}

/// For each namespace with static classes, those that declare each member name.
type Extenders = Arc<HashMap<Name, OnceLock<HashMap<Name, SmallVec<[TypeId; 2]>>>>>;

fn extenders_of(index: &Index) -> Extenders {
    Arc::new(index.static_classes.keys().map(|&namespace| (namespace, OnceLock::new())).collect())
}

#[derive(Default)]
struct TypeFacts {
    bases: Memo<bases::Bases>,
    ancestry: OnceLock<Box<bases::Ancestry>>,
    ancestry_by_viewpoint: OnceLock<Box<[OnceLock<Box<bases::Ancestry>>]>>,
    constraints: OnceLock<Box<[Constraints]>>,
    members: OnceLock<Box<members::Members>>,
}

impl Model {
    pub fn new(assemblies: Vec<Assembly>, documents: SharedVec<Document>) -> Model {
        // Building the index leaves the other cores idle, and the first search would have to decode these.
        let libraries = Vec::from_iter(assemblies.iter().filter_map(|assembly| assembly.library.clone()));
        let index = parallel::with_chores(
            || Index::new(assemblies, &documents),
            known::everyday_types(&libraries),
            |(library, index)| _ = library.members(index),
        );
        Model {
            known: known::KnownTypes::new(&index).into(),
            types: index.type_ids().map(|_| Arc::default()).collect(),
            imports: documents.iter().map(|d| d.summary.namespaces.iter().map(|_| Memo::default()).collect()).collect(),
            extenders: extenders_of(&index),
            member_names: OnceLock::new(),
            languages: Present::among(&documents),
            documents,
            index: index.into(),
        }
    }

    pub fn document(&self, id: DocumentId) -> &Document {
        &self.documents[id.index()]
    }

    pub fn part(&self, part: Part) -> &TypeSummary {
        &self.document(part.document).summary.types[part.index as usize]
    }

    pub fn part_place(&self, part: Part) -> Place {
        let summary = self.part(part);
        Place { part, extent: summary.extent, name_at: summary.name_at, body: Body::None }
    }

    /// The parts that someone wrote.
    pub fn authored_parts(&self, id: TypeId) -> impl Iterator<Item = Part> {
        let is_authored = |&part: &Part| !self.document(part.document).is_generated && !self.part(part).is_derived;
        self.index.ty(id).parts.iter().copied().filter(is_authored)
    }

    /// Whether listings show it: someone wrote it, and its project has it under its main framework.
    pub fn is_listed(&self, id: TypeId) -> bool {
        self.authored_parts(id).next().is_some() && self.index.is_main(self.index.ty(id).assembly)
    }

    /// Where it is first declared, by someone if possible. `None` for a namespace, and for what an assembly holds.
    pub fn place(&self, symbol: Symbol) -> Option<Place> {
        match symbol {
            Symbol::Namespace(_) => None,
            Symbol::Type(id) => self
                .authored_parts(id)
                .next()
                .or(self.index.ty(id).parts.first().copied())
                .map(|part| self.part_place(part)),
            Symbol::Member(id) => self.member_place(id),
        }
    }

    /// What its first part, or its assembly, declares.
    pub fn type_decl(&self, id: TypeId) -> &TypeDecl {
        match self.index.library_of(id) {
            Some((library, index)) => library.type_decl(index),
            None => &self.part(self.index.ty(id).parts[0]).decl,
        }
    }

    /// As the user's own class library declares it. In .NET Framework 3.5, `IEnumerable<T>` is not covariant.
    pub fn type_decl_for(&self, user: AssemblyId, id: TypeId) -> &TypeDecl {
        match self.index.editions(id).nth(self.index.edition_for(user, id)) {
            Some(edition) => self.index.library_with(edition).type_decl(edition.in_library),
            None => self.type_decl(id),
        }
    }

    /// Each of its declarations, with the scope that its names are resolved in.
    pub fn declarations(&self, id: TypeId, position: Position) -> impl Iterator<Item = (&TypeDecl, Scope)> {
        let written =
            self.index.ty(id).parts.iter().map(move |&part| (&self.part(part).decl, self.scope_of(id, part, position)));
        written
            .chain(self.index.library_of(id).map(|(library, index)| (library.type_decl(index), Scope::of_library(id))))
    }

    pub fn has_attribute(&self, id: TypeId, name: &str) -> bool {
        self.declarations(id, Position::Inside)
            .any(|(decl, _)| decl.attributes.iter().any(|attribute| attribute.name == name))
    }

    /// The static classes of a namespace that have a member of this name, which may be an extension.
    pub fn extenders(&self, namespace: Name, name: Name) -> impl Iterator<Item = TypeId> {
        let has_it = move |&class: &TypeId| self.members_named(class, name).next().is_some();
        self.possible_extenders(namespace, name).iter().copied().filter(has_it)
    }

    fn possible_extenders(&self, namespace: Name, name: Name) -> &[TypeId] {
        Lookup::Name(name).note();
        let Some(cell) = self.extenders.get(&namespace) else { return &[] };
        let by_name = cell.get_or_init(|| {
            let mut by_name: HashMap<Name, SmallVec<_>> = HashMap::default();
            for &class in &self.index.static_classes[&namespace] {
                for name in self.extension_names(class) {
                    let classes = by_name.entry(name).or_default();
                    if classes.last() != Some(&class) {
                        classes.push(class);
                    }
                }
            }
            by_name
        });
        by_name.get(&name).map_or(&[], SmallVec::as_slice)
    }
}
