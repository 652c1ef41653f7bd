//! Visual Basic's text: tokens, directives, and a parser by recursive descent that reads one declaration at a time.

mod documentation;
mod embedded;
mod expressions;
mod headers;
mod keywords;
mod lexer;
mod parser;
mod preprocess;
mod queries;
mod statements;
pub mod tree;

pub use documentation::{comment_lines, documented_names};
pub use keywords::{is_reserved, operator_name};
pub use lexer::{Kind, Lexed, lex_file, tokens_in};
pub use parser::Parser;
