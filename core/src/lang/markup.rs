//! Words in markup, where no lexer says what is a name.

use crate::base::{Name, Span};
use crate::model::{Target, Use, UseKind};

pub fn is_name_start(c: char) -> bool {
    c.is_alphabetic() || c == '_'
}

pub fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(is_name_start) && text.chars().all(is_in_name)
}

/// The word that starts there. It is empty if none does.
pub fn word_at(text: &str, at: u32) -> Span {
    let rest = text.get(at as usize..).unwrap_or("");
    Span::new(at, at + (rest.len() - rest.trim_start_matches(is_in_name).len()) as u32)
}

/// Where the word that covers `offset` starts, or else `offset` itself.
pub fn word_start(text: &str, offset: u32) -> u32 {
    let (before, after) = text.split_at(offset as usize);
    if after.starts_with(is_in_name) { before.trim_end_matches(is_in_name).len() as u32 } else { offset }
}

pub fn words(text: &str, span: Span) -> Vec<Span> {
    let mut words = Vec::new();
    let mut rest = span;
    while let Some(skipped) = rest.of(text).find(is_in_name) {
        let word = word_at(text, rest.start + skipped as u32);
        rest.start = word.end.min(span.end);
        if word.of(text).starts_with(is_name_start) {
            words.push(Span::new(word.start, rest.start));
        }
    }
    words
}

pub fn occurrences(text: &str, span: Span, name: &str) -> Vec<u32> {
    let name = name.trim_start_matches('@');
    words(text, span).into_iter().filter(|word| word.of(text) == name).map(|word| word.start).collect()
}

/// Each word could be anything of its name.
pub fn possible_uses(text: &str, span: Span) -> Vec<Use> {
    let unknown = |word: Span| {
        let name = Name::new(word.of(text));
        Use { at: word.start, name, target: Target::Unknown, kind: UseKind::Other, is_proved: false, ty: None }
    };
    words(text, span).into_iter().map(unknown).collect()
}
