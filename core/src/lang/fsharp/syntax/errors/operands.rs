//! A token that needs something after it, followed by one that starts nothing.

use super::{error, is_closer, is_opener, starts_declaration};
use crate::lang::fsharp::syntax::lexer::{Kind, Tokens};
use crate::model::SyntaxError;

/// They stand only between two operands.
const INFIX: [&str; 12] = ["=", "->", "<-", "|>", "<|", "&&", "||", "<>", "::", ":>", ":?>", ":"];
/// They need one after them, but perhaps none before.
const PREFIX: [&str; 3] = ["+", "/", "."];
const LEADING: [&str; 21] = [
    "if", "then", "elif", "else", "match", "when", "try", "finally", "while", "for", "do", "fun", "function", "yield",
    "return", "lazy", "assert", "of", "open", "inherit", "as",
];
/// They go on with something that began earlier.
const CONTINUING: [&str; 10] = ["then", "elif", "else", "with", "finally", "in", "to", "downto", "done", "of"];

/// What starts here and needs an operand, with the token after it.
fn needy<'a>(tokens: &Tokens<'a>, at: usize) -> Option<(&'a str, usize)> {
    let (operator, keyword, before) = (tokens.operator(at), tokens.keyword(at), at.wrapping_sub(1));
    // `[<return: Struct>]` names an attribute's target.
    if LEADING.contains(&keyword) && (keyword, tokens.operator(at + 1)) != ("return", ":") {
        return Some((keyword, at + 1 + usize::from(tokens.is(at + 1, b'!') && tokens.is_attached(at + 1))));
    }
    // After an opener they are names or parts of one, as in `(+)`, `[||]` and `int[,]`.
    if is_opener(tokens, before) || tokens.is(before, b',') {
        return None;
    }
    if tokens.is(at, b',') {
        return Some((",", at + 1));
    }
    let is_setters_name = operator == "<-" && is_opener(tokens, at.wrapping_sub(2)) && tokens.is(at + 2, b')');
    ((INFIX.contains(&operator) || PREFIX.contains(&operator)) && !is_setters_name)
        .then_some((operator, at + operator.len()))
}

pub fn first_missing(tokens: &Tokens) -> Option<SyntaxError> {
    tokens.all().find_map(|at| {
        let (word, next) = needy(tokens, at)?;
        let (operator, keyword) = (tokens.operator(next), tokens.keyword(next));
        // A type or a module may be empty, or go on with its members or its cases.
        let is_definitions = word == "=" && (tokens.kind(next) == Kind::End || keyword == "with");
        let starts_nothing = is_closer(tokens, next)
            || tokens.is(next, b',')
            || CONTINUING.contains(&keyword)
            || INFIX.contains(&operator) && operator != "&&"
            || operator == "|" && !matches!(word, "=" | "function")
            || starts_declaration(tokens, next) && word != "=" && (word, keyword) != ("open", "type");
        (starts_nothing && !is_definitions)
            .then(|| error(tokens.start(at), "FS0010", format!("something must follow this {word}")))
    })
}
