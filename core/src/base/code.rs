//! Source text as a compiler sees it.

use super::{Span, is_line_break};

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
    let bytes = &text.as_bytes()[from..];
    let line = &text[from..from + memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())];
    from + if line.is_ascii() { line.len() } else { line.find(is_line_break).unwrap_or(line.len()) }
}

/// The start of the identifier that covers `offset`, or `offset` itself.
pub fn word_start(text: &str, offset: u32) -> u32 {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '@');
    let (before, after) = text.split_at(offset as usize);
    if after.starts_with(is_in_word) { before.trim_end_matches(is_in_word).len() as u32 } else { offset }
}
