//! The syntax errors that the tokens prove. The grammar has too many gaps for its failure to say anything, so each rule
//! here is a condition that all valid code meets. The ids are the compiler's.

mod bindings;
mod lexical;
mod operands;
mod pairs;

use super::lexer::{Kind, Tokens};
use crate::base::{Code, Span};
use crate::model::SyntaxError;

/// What depends on the project.
#[derive(Clone, Copy)]
pub struct Rules {
    /// Too little indentation is an error, as it is from F# 8 on.
    pub is_layout_strict: bool,
    /// It is not the last file, which alone may do without a namespace or a module.
    pub needs_header: bool,
}

/// Whatever follows it cannot be judged.
pub fn first_error(code: Code, rules: Rules) -> Option<SyntaxError> {
    let tokens = &Tokens::of(code, Span::new(0, code.text.len() as u32));
    if !lexical::is_judgeable(tokens, code) {
        return None;
    }
    let structural = || {
        let found =
            [operands::first_missing(tokens), pairs::first_unpaired(tokens), bindings::first_error(tokens, rules)];
        found.into_iter().flatten().min_by_key(|error| error.at)
    };
    lexical::first_error(tokens).or_else(|| pairs::first_unbalanced(tokens)).or_else(structural)
}

fn error(at: u32, id: &'static str, message: impl Into<String>) -> SyntaxError {
    SyntaxError { at, id, message: message.into() }
}

fn is_opener(tokens: &Tokens, at: usize) -> bool {
    matches!(tokens.kind(at), Kind::Mark(b'(' | b'[' | b'{'))
}

/// A closing bracket, or the end of the file.
fn is_closer(tokens: &Tokens, at: usize) -> bool {
    matches!(tokens.kind(at), Kind::Mark(b')' | b']' | b'}') | Kind::End)
}

/// Whether a line starts here with what no expression holds outside brackets.
fn starts_declaration(tokens: &Tokens, at: usize) -> bool {
    tokens.get(at).indent.is_some()
        && matches!(
            tokens.keyword(at),
            "type" | "module" | "namespace" | "exception" | "member" | "override" | "abstract"
        )
}

/// For each token, the indentation of its line.
fn margins(tokens: &Tokens) -> Vec<u32> {
    let carry = |margin: &mut u32, at| {
        *margin = tokens.get(at).indent.unwrap_or(*margin);
        Some(*margin)
    };
    tokens.all().scan(0, carry).collect()
}
