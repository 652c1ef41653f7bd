//! C# text: the preprocessor, the lexer, the skim that finds declarations, and tree-sitter for what they say.
//! No other module has heard of node kinds.

pub mod ast;
mod cref;
pub mod errors;
mod excerpt;
mod header;
pub mod lexer;
mod literal;
mod lower;
mod outline;
mod pragma;
pub mod preprocess;
mod repair;
mod skim;
pub mod tree;
mod trivia;
mod type_syntax;

pub use cref::{Cref, crefs, documented_parameters, parse_cref};
pub use excerpt::{tokens_in, words_in};
pub use header::{attributes, declared_by_body, parse_extension, parse_member, parse_type, parse_using};
pub use lexer::{Code, Kind, Lexer, Token};
pub use lower::{Shape, lower, number};
pub use outline::{Body, Extent, NamespaceOutline, TypeOutline};
pub use pragma::{WarningPragma, warning_pragmas};
pub use preprocess::inactive_spans;
pub use skim::skim;
pub use trivia::{documentation, documentation_comments};
