//! The front end of C#.

mod bind;
mod change;
pub mod check;
mod declaring;
pub mod generators;
mod searching;
mod summary;
pub mod syntax;
mod units;

use std::sync::Arc;

pub use bind::{Binder, Islands, Value, bind_with_islands};
pub use declaring::attributes;
pub use searching::signs_of;
pub use summary::{summarize, summarize_type};
pub use units::units_of_types;

use crate::base::{FilePath, SourceText};
use crate::model::index::DocumentId;
use crate::model::summary::Summary;
use crate::model::tree::Tree;
use crate::model::{BoundBody, Budget, Detail, Frontend, Language, Model, Unit};

pub static LANGUAGE: Language = Language {
    name: "C#",
    article: "a",
    id: "csharp",
    index_name: "CSharp",
    source_extensions: &["cs"],
    project_extension: "csproj",
    embeds: None,
    own_type_kinds: &[],
    own_member_kinds: &[],
    has_partial_summaries: false,
    implements_inherited_interfaces: false,
    proves_only_syntax: false,
    compiles_snippets_alone: false,
    server: None,
};

/// For the rules, the measures and the refactorings, which read C# syntax.
pub fn is_csharp(summary: &Summary) -> bool {
    *summary.language() == LANGUAGE
}

/// Whether its units have C#'s trees, though its text may be markup.
pub fn has_csharp(summary: &Summary) -> bool {
    *summary.language().of_code() == LANGUAGE
}

pub struct CSharp;

impl Frontend for CSharp {
    fn language(&self) -> &'static Language {
        &LANGUAGE
    }

    fn summarize(&self, _path: &FilePath, text: Arc<SourceText>, defines: &[String]) -> Summary {
        summary::summarize(text, defines)
    }

    fn units(&self, model: &Model, document: DocumentId, budget: &Arc<Budget>) -> Vec<Unit> {
        units::units(model, document, budget)
    }

    fn parse<'a>(&self, model: &'a Model, unit: &Unit) -> Tree<'a> {
        syntax::parse(model.document(unit.scope.document).summary.code(), unit.shape, unit.span)
    }

    fn bind<'a>(&self, model: &'a Model, unit: &Unit, tree: Tree<'a>, detail: Detail) -> BoundBody<'a> {
        bind::bind(model, unit, tree, detail)
    }
}
