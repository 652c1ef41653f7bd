//! Source text as a compiler sees it.

use super::text::may_start_line_break;
use super::{Span, is_line_break, vector};

/// Text, with the parts that `#if` switched off.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub text: &'a str,
    pub inactive: &'a [Span],
}

impl<'a> Code<'a> {
    /// For text that has no directives, such as a tool's argument.
    pub fn plain(text: &'a str) -> Code<'a> {
        Code { text, inactive: &[] }
    }

    pub fn is_active(self, offset: u32) -> bool {
        !self.inactive.iter().any(|span| span.holds(offset))
    }
}

/// The offset of the line break at or after `from`, or the end of the text.
pub fn line_end(text: &str, from: usize) -> usize {
    let mut at = from;
    loop {
        at = vector::find(text.as_bytes(), at, may_start_line_break);
        if text[at..].chars().next().is_none_or(is_line_break) {
            return at;
        }
        at += 1;
    }
}

/// The start of the identifier that covers `offset`, or `offset` itself.
pub fn word_start(text: &str, offset: u32) -> u32 {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '@');
    let (before, after) = text.split_at(offset as usize);
    if after.starts_with(is_in_word) { before.trim_end_matches(is_in_word).len() as u32 } else { offset }
}
