//! The front end of F#.
//!
//! A summary has a file in the shape that it compiles to: a module is a static class, a function a method, and a value
//! a property. What that shape cannot say is in `items`. The binder goes by `scope` and infers no types, so it leaves
//! many uses possible, and fsautocomplete can settle them.

mod bind;
mod check;
mod completing;
mod declaring;
mod items;
mod scope;
mod searching;
mod summary;
mod syntax;
mod words;

use crate::model::tree::Tree;
use crate::model::{BoundBody, Detail, Findings};
use std::sync::Arc;

use crate::base::{FilePath, SourceText};
use crate::model::frontend::completing::Completing;
use crate::model::frontend::{Server, Words};
use crate::model::index::DocumentId;
use crate::model::summary::Summary;
use crate::model::{Budget, Frontend, Language, Model, Unit};

static LANGUAGE: Language = Language {
    name: "F#",
    article: "an",
    id: "fsharp",
    index_name: "FSharp",
    source_extensions: &["fs", "fsi"],
    project_extension: "fsproj",
    embeds: None,
    own_type_kinds: &["module", "union", "abbreviation", "exception"],
    own_member_kinds: &["function", "value", "union case", "active pattern"],
    has_partial_summaries: true,
    implements_inherited_interfaces: true,
    ignores_case: false,
    proves_only_syntax: true,
    compiles_snippets_alone: true,
    server: Some(Server {
        name: "fsautocomplete",
        source_name: |name| name.trim_start_matches("FSharp").trim_end_matches("Module"),
    }),
};

pub struct FSharp;

impl Frontend for FSharp {
    fn language(&self) -> &'static Language {
        &LANGUAGE
    }

    fn summarize(&self, path: &FilePath, text: Arc<SourceText>, defines: &[String]) -> Summary {
        summary::summarize(path, text, defines)
    }

    fn units(&self, model: &Model, document: DocumentId, budget: &Arc<Budget>) -> Vec<Unit> {
        bind::units(model, document, budget)
    }

    fn bind<'a>(&self, model: &'a Model, unit: &Unit, tree: Tree<'a>, detail: Detail) -> BoundBody<'a> {
        let typed = if detail == Detail::Everything { 0..u32::MAX } else { 0..0 };
        let found = Findings { uses: bind::bind(model, unit, typed), ..Findings::default() };
        BoundBody::new(model, unit.scope.document, unit.owner, tree.into(), found)
    }

    fn completing(&self) -> Option<&dyn Completing> {
        Some(self)
    }

    fn words(&self) -> Option<&dyn Words> {
        Some(self)
    }
}
