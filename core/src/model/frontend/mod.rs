//! The seam between the model and the languages.
//!
//! A front end turns a file into a [`Summary`], in the shape that all .NET languages compile to: namespaces, types and
//! members. The summary remembers its front end, so the model and the queries ask a document and never a language by
//! name. The interface has one part for each job, and a method has a default where most languages have nothing to add.

mod checking;
pub mod completing;
mod declaring;
mod language;
mod searching;
mod words;

use std::any::Any;
use std::sync::{Arc, OnceLock};

pub use checking::{Checking, CompilerError};
pub use declaring::{Declaring, Spelling};
pub use language::{Language, Server};
pub use searching::Searching;
pub use words::{Companion, Derivation, DerivedName, ParameterMention, Words};

use self::completing::Completing;
use super::index::{AssemblyId, Document, DocumentId, TypeId};
use super::lookups::Lookup;
use super::summary::Summary;
use super::tree::Tree;
use super::{BoundBody, Budget, Detail, Model, Symbol, Unit};
use crate::base::{FilePath, HashSet, SharedVec, SourceText};

/// All that is known of one language.
pub trait Frontend: Declaring + Searching + Checking + Sync {
    fn language(&self) -> &'static Language;

    /// What a file declares, with these preprocessor symbols. It never fails: what cannot be read is left out.
    fn summarize(&self, path: &FilePath, text: Arc<SourceText>, defines: &[String]) -> Summary;

    /// For a language whose files mean more than their text says: the summary in its project. `None` keeps this one.
    fn in_project(&self, _summary: &Summary, _surroundings: &Surroundings) -> Option<Arc<Summary>> {
        None
    }

    /// The pieces of a document that bind on their own. They are sorted by position, and only one that is
    /// [`Shape::Surrounding`](super::Shape) overlaps others.
    fn units(&self, model: &Model, document: DocumentId, budget: &Arc<Budget>) -> Vec<Unit>;

    /// A language that binds from its tokens has no nodes to give, so rules and measures find nothing in it.
    fn parse<'a>(&self, model: &'a Model, unit: &Unit) -> Tree<'a> {
        Tree::empty(model.document(unit.scope.document).summary.text.as_str(), unit.span)
    }

    /// `tree` is what [`Frontend::parse`] gave for the unit.
    fn bind<'a>(&self, model: &'a Model, unit: &Unit, tree: Tree<'a>, detail: Detail) -> BoundBody<'a>;

    /// `None` for a language that has no completion.
    fn completing(&self) -> Option<&dyn Completing> {
        None
    }

    /// `None` for a language that the refactorings edit through its syntax trees.
    fn words(&self) -> Option<&dyn Words> {
        None
    }
}

/// What lies around a file in one compilation.
pub struct Surroundings<'a> {
    /// The project's.
    pub folder: &'a FilePath,
    pub root_namespace: &'a str,
    pub assembly: AssemblyId,
    /// Those of all compilations, sorted by path and then by compilation.
    pub documents: &'a SharedVec<Document>,
}

impl Surroundings<'_> {
    pub fn summary_at(&self, path: &FilePath) -> Option<&Summary> {
        let at = self.documents.partition_point(|it| (&it.path, it.assembly) < (path, self.assembly));
        let document = self.documents.get(at)?;
        (document.path == *path && document.assembly == self.assembly).then_some(&document.summary)
    }
}

/// A language that some document of a model is in.
pub(super) struct Present {
    frontend: &'static dyn Frontend,
    /// Those that have a document in it.
    assemblies: Arc<HashSet<AssemblyId>>,
    tables: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Present {
    /// Without its tables.
    pub(super) fn afresh(&self) -> Present {
        Present { frontend: self.frontend, assemblies: self.assemblies.clone(), tables: OnceLock::new() }
    }

    pub(super) fn among(documents: &SharedVec<Document>) -> Vec<Present> {
        let mut present = Vec::<Present>::new();
        for document in documents.iter() {
            let known = present.iter().position(|it| it.frontend.language() == document.summary.language());
            let at = known.unwrap_or(present.len());
            if known.is_none() {
                let frontend = document.summary.frontend;
                present.push(Present { frontend, assemblies: Arc::default(), tables: OnceLock::new() });
            }
            Arc::make_mut(&mut present[at].assemblies).insert(document.assembly);
        }
        present.sort_by_key(|it| it.frontend.language().name);
        present
    }
}

impl Model {
    pub fn frontend(&self, id: DocumentId) -> &'static dyn Frontend {
        self.document(id).summary.frontend
    }

    /// Those of its documents, sorted by the names of their languages.
    pub fn frontends(&self) -> impl Iterator<Item = &'static dyn Frontend> {
        self.languages.iter().map(|it| it.frontend)
    }

    /// Whether the compilation sees one that has a document in the language.
    pub fn sees_language(&self, user: AssemblyId, language: &Language) -> bool {
        let sees = &self.index.assembly(user).sees;
        let present = self.languages.iter().find(|it| it.frontend.language() == language);
        present.is_some_and(|it| it.assemblies.iter().any(|assembly| sees[assembly.index()]))
    }

    /// That of its first part. `None` for a type of an assembly.
    pub fn frontend_of_type(&self, id: TypeId) -> Option<&'static dyn Frontend> {
        Some(self.frontend(self.index.ty(id).parts.first()?.document))
    }

    /// `None` for a namespace, and for what an assembly holds.
    pub fn language_of(&self, symbol: Symbol) -> Option<&'static Language> {
        Some(self.frontend(self.place(symbol)?.part.document).language())
    }

    /// What a front end works out once about the whole model. It lasts until the next edit. `None` if no document is in
    /// the language.
    pub fn tables_of<T: Any + Send + Sync>(&self, language: &Language, make: impl FnOnce() -> T) -> Option<&T> {
        Lookup::Anything.note();
        let present = self.languages.iter().find(|it| it.frontend.language() == language)?;
        present.tables.get_or_init(|| Box::new(make())).downcast_ref()
    }
}
