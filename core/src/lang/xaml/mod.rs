//! The front end of XAML, as WPF, WinUI, MAUI and Avalonia write it.
//!
//! A file with an `x:Class` is one more part of that class, with a field for each `x:Name`. All else in it is uses:
//!
//! | File | Gives |
//! |---|---|
//! | `summary.rs` | The part of the class |
//! | `xml.rs`, `values.rs` | Where the names are, and the `{Extensions}` in an attribute |
//! | `types.rs` | Which type a name means in an XML namespace |
//! | `bind/` | The uses of elements, attributes, handlers and bindings |

mod bind;
mod searching;
mod summary;
mod types;
mod values;
mod xml;

use std::sync::Arc;

pub use self::summary::drop_generated_parts;
use super::csharp;
use crate::base::{FilePath, SourceText, Span};
use crate::model::frontend::Checking;
use crate::model::index::{DocumentId, Part};
use crate::model::summary::Summary;
use crate::model::tree::Tree;
use crate::model::{
    BoundBody, Budget, Checked, Checker, Detail, Findings, Frontend, Language, Model, Owner, Position, Scope, Shape,
    Unit,
};

pub static LANGUAGE: Language = Language::markup("XAML", "xaml", "XML", &["xaml", "axaml"], &csharp::LANGUAGE);

pub struct Xaml;

impl Frontend for Xaml {
    fn language(&self) -> &'static Language {
        &LANGUAGE
    }

    fn summarize(&self, _: &FilePath, text: Arc<SourceText>, _: &[String]) -> Summary {
        summary::summarize(text)
    }

    fn units(&self, model: &Model, document: DocumentId, budget: &Arc<Budget>) -> Vec<Unit> {
        let summary = &model.document(document).summary;
        let class = summary.types.first().map(|_| model.index.type_of(Part { document, index: 0 }));
        let scope = Scope { document, namespace: 0, ty: class, member: None, position: Position::Inside };
        let whole = Span::new(0, summary.text.as_str().len() as u32);
        vec![Unit::new(class.map_or(Owner::Statements, Owner::Type), Shape::Surrounding, scope, 0, whole, budget)]
    }

    fn bind<'a>(&self, model: &'a Model, unit: &Unit, tree: Tree<'a>, _: Detail) -> BoundBody<'a> {
        let found = Findings { uses: bind::uses(model, unit.scope), ..Findings::default() };
        BoundBody::new(model, unit.scope.document, unit.owner, tree.into(), found)
    }
}

/// Each framework has its own compiler and its own rules, so nothing is reported.
impl Checking for Xaml {
    fn check_file(&self, _: &Checker, document: DocumentId) -> Checked {
        Checked::in_part(document, None, "XAML")
    }

    fn unread_part(&self, summary: &Summary) -> Option<String> {
        let reason = summary::Details::of(summary).fault.as_ref()?;
        Some(format!("{reason}, so the uses in it are marked ?"))
    }

    fn check_units(&self, _: &Checker, _: Vec<&Unit>) -> Checked {
        Checked::default()
    }
}
