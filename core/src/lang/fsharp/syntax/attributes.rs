//! The attributes before a declaration.

use super::lexer::Tokens;
use crate::base::{Code, Span};

/// Each as it is written, without its brackets.
pub fn attributes(code: Code, span: Span) -> Vec<String> {
    let tokens = Tokens::of(code, span);
    let mut found = Vec::new();
    for list in tokens.outer(tokens.all()).filter(|&at| tokens.is_attribute(at)) {
        let (mut start, end) = (list + 2, tokens.after(list) - 2);
        for stop in tokens.outer(start..end).filter(|&at| tokens.is(at, b';')).chain([end]) {
            found.extend((start < stop).then(|| tokens.one_line(start..stop)));
            start = stop + 1;
        }
    }
    found
}
