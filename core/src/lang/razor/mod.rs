//! The front end of Razor: components (`.razor`), and MVC's views and pages (`.cshtml`).
//!
//! The compiler turns each file into a C# class. We make no such text. The file itself is the document, so every
//! position is the user's:
//!
//! | File | Gives |
//! |---|---|
//! | `syntax/` | Where the markup and the C# are |
//! | `header.rs`, `context.rs`, `summary.rs` | The class, from the directives, the imports around the file, and `@code` |
//! | `lower/` | A unit's C# as one stream of tokens, with an *island* wherever markup has a meaning of its own |
//! | `components.rs`, `tag_helpers.rs` | What a tag and its attributes stand for |
//! | `bind/` | The meaning of each island, for C#'s binder |

mod bind;
mod checking;
mod completing;
mod components;
mod context;
mod declaring;
mod header;
mod lower;
pub mod routes;
mod searching;
mod spelling;
mod summary;
mod syntax;
mod tag_helpers;
mod units;

use std::sync::Arc;

pub use self::spelling::edit_usings;
use self::summary::Details;
use super::csharp;
use crate::base::{FilePath, SourceText};
use crate::model::frontend::Surroundings;
use crate::model::frontend::completing::Completing;
use crate::model::index::DocumentId;
use crate::model::summary::Summary;
use crate::model::tree::Tree;
use crate::model::{BoundBody, Budget, Detail, Frontend, Language, Model, Unit};

pub static LANGUAGE: Language = Language::markup("Razor", "razor", "Razor", &["razor", "cshtml"], &csharp::LANGUAGE);

pub struct Razor;

impl Frontend for Razor {
    fn language(&self) -> &'static Language {
        &LANGUAGE
    }

    fn summarize(&self, path: &FilePath, text: Arc<SourceText>, defines: &[String]) -> Summary {
        summary::alone(path, text, defines)
    }

    fn in_project(&self, summary: &Summary, surroundings: &Surroundings) -> Option<Arc<Summary>> {
        summary::in_project(summary, surroundings)
    }

    fn units(&self, model: &Model, document: DocumentId, budget: &Arc<Budget>) -> Vec<Unit> {
        units::units(model, document, budget)
    }

    fn parse<'a>(&self, model: &'a Model, unit: &Unit) -> Tree<'a> {
        lower::lower(model, unit).parse(unit)
    }

    fn bind<'a>(&self, model: &'a Model, unit: &Unit, tree: Tree<'a>, detail: Detail) -> BoundBody<'a> {
        csharp::bind_with_islands(model, unit, tree, detail, &lower::lower(model, unit))
    }

    fn completing(&self) -> Option<&dyn Completing> {
        Some(self)
    }
}

fn details_of(model: &Model, document: DocumentId) -> &Details {
    Details::of(&model.document(document).summary)
}
