//! Finds names among the tokens, and spells them.

use super::lexer::{Kind, Tokens};
use crate::base::{Code, Name, Span};

/// Each identifier or operator that has one of the names, with its backticks. Code that is switched off counts too.
pub fn words_named(code: Code, names: &[Name]) -> Vec<Span> {
    if !names.iter().any(|name| code.text.contains(name.as_str())) {
        return Vec::new();
    }
    let whole = Tokens::of(code, Span::new(0, code.text.len() as u32));
    let switched_off = code.inactive.iter().map(|&span| Tokens::of(Code::plain(code.text), span));
    let mut words = Vec::new();
    for tokens in switched_off.chain([whole]) {
        for at in tokens.all() {
            let (word, span) = match tokens.kind(at) {
                Kind::Name => (tokens.word(at), tokens.get(at).span),
                _ => (tokens.operator(at), tokens.span(at..at + tokens.operator(at).len())),
            };
            if !word.is_empty() && names.iter().any(|name| *name == word) {
                words.push(span);
            }
        }
    }
    words.sort_by_cached_key(|word| word.start);
    words
}

/// In backticks, if it would not be read as a name without them.
pub fn spelled(name: &str) -> String {
    let tokens = Tokens::of(Code::plain(name), Span::new(0, name.len() as u32));
    let is_plain = tokens.all().len() == 1 && tokens.kind(0) == Kind::Name;
    if is_plain { name.to_owned() } else { format!("``{name}``") }
}
