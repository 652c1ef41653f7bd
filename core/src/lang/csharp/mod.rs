//! The front end of C#.

pub mod bind;
mod change;
pub mod check;
mod declaring;
mod mvvm;
mod searching;
mod summary;
pub mod syntax;

use std::ops::Range;
use std::sync::Arc;

pub use searching::signs_of;
pub use summary::summarize;

use crate::base::{FilePath, SourceText};
use crate::model::index::DocumentId;
use crate::model::summary::Summary;
use crate::model::{Budget, Frontend, Language, Model, Unit, Use};

pub static LANGUAGE: Language = Language {
    name: "C#",
    article: "a",
    id: "csharp",
    index_name: "CSharp",
    source_extensions: &["cs"],
    project_extension: "csproj",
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

pub struct CSharp;

impl Frontend for CSharp {
    fn language(&self) -> &'static Language {
        &LANGUAGE
    }

    fn summarize(&self, _path: &FilePath, text: Arc<SourceText>, defines: &[String]) -> Summary {
        summary::summarize(text, defines)
    }

    fn units(&self, model: &Model, document: DocumentId, budget: &Arc<Budget>) -> Vec<Unit> {
        bind::units(model, document, budget)
    }

    fn bind(&self, model: &Model, unit: &Unit, probe: Range<u32>) -> Vec<Use> {
        bind::bind(model, unit, probe)
    }
}
