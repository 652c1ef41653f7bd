//! The front end of Visual Basic.
//!
//! A summary has a file in the shape that it compiles to: a module is a static class, and a default property is an
//! indexer too. What that shape cannot say is in `items`. The binder parses one declaration at a time into a tree of
//! its own, and gives only uses, so the features that read nodes do not cover it.

mod bind;
mod check;
mod clashes;
mod declaring;
mod items;
mod members;
mod scope;
mod searching;
mod shapes;
mod skim;
mod syntax;
mod words;

use std::sync::Arc;

use crate::base::{FilePath, SourceText};
use crate::model::frontend::Words;
use crate::model::index::DocumentId;
use crate::model::summary::Summary;
use crate::model::tree::Tree;
use crate::model::{BoundBody, Budget, Detail, Findings, Frontend, Language, Model, Unit};

static LANGUAGE: Language = Language {
    name: "Visual Basic",
    article: "a",
    id: "vb",
    index_name: "VisualBasic",
    source_extensions: &["vb"],
    project_extension: "vbproj",
    embeds: None,
    // Another language has listed `module` already.
    own_type_kinds: &[],
    own_member_kinds: &[],
    has_partial_summaries: true,
    implements_inherited_interfaces: false,
    ignores_case: true,
    proves_only_syntax: true,
    compiles_snippets_alone: false,
    server: None,
};

pub struct VisualBasic;

impl Frontend for VisualBasic {
    fn language(&self) -> &'static Language {
        &LANGUAGE
    }

    fn summarize(&self, _path: &FilePath, text: Arc<SourceText>, defines: &[String]) -> Summary {
        skim::summarize(text, defines)
    }

    fn units(&self, model: &Model, document: DocumentId, budget: &Arc<Budget>) -> Vec<Unit> {
        bind::units(model, document, budget)
    }

    fn bind<'a>(&self, model: &'a Model, unit: &Unit, tree: Tree<'a>, detail: Detail) -> BoundBody<'a> {
        let found = Findings { uses: bind::bind(model, unit, detail), ..Findings::default() };
        BoundBody::new(model, unit.scope.document, unit.owner, tree.into(), found)
    }

    fn words(&self) -> Option<&dyn Words> {
        Some(self)
    }
}
