//! F# text. As for C#, a skim finds the declarations from tokens alone, here by their columns, and tree-sitter parses a
//! body only when a query needs it.

mod attributes;
mod errors;
mod lexer;
mod lists;
mod offside;
mod scopes;
mod skim;
mod type_syntax;
mod words;

pub use attributes::attributes;
pub use errors::{Rules, first_error};
pub use lexer::{Kind, Tokens, inactive_spans};
pub use lists::name_start;
pub use scopes::{Binder, Scopes, Source, scopes};
pub use skim::{Skimmed, SkimmedType, skim};
pub use words::{spelled, words_named};
