//! C# text: the preprocessor, the lexer, the skim that finds declarations, and the parsers for what they say.
//! No other module has heard of tree-sitter's nodes.

pub mod ast;
mod cref;
pub mod errors;
mod excerpt;
mod grammar;
mod header;
pub mod lexer;
mod literal;
mod literal_value;
mod outline;
mod parse;
mod parser;
mod pragma;
pub mod preprocess;
#[cfg(feature = "measure")]
pub mod reading;
mod repair;
mod skim;
mod spliced;
mod tolerant;
mod trivia;
mod type_syntax;

pub use cref::{Cref, crefs, documented_parameters, documented_type_parameters, parse_cref};
pub use excerpt::{is_plain_identifier, tokens_in, words_in};
pub use header::{
    attributes, collection_builder, declared_by_body, kept_attributes, parse_extension, parse_member, parse_type,
    parse_using,
};
pub use lexer::{Code, Kind, Lexer, Token};
pub use literal_value::{Literal, Quoting, interpolation_pieces};
pub use outline::{Body, Extent, NamespaceOutline, TypeOutline};
pub use parse::{Fragment, parse, parse_fragment};
pub use parser::syntax_errors;
pub use pragma::{NullableDirective, WarningPragma, nullable_directives, warning_pragmas};
pub use preprocess::inactive_spans;
pub use skim::{skim, skim_members};
pub use spliced::Spliced;
pub use trivia::{documentation, documentation_comments};
pub use type_syntax::{bare_type, parameter, parameter_passing, passing_of, rank, type_arguments, type_ref};
