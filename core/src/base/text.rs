//! Decoded text and positions in it.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::vector::{self, Block, equal};

/// A range of bytes in a file's decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: u32, end: u32) -> Span {
        Span { start, end: end.max(start) }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn len(self) -> u32 {
        self.end - self.start
    }

    pub fn holds(self, offset: u32) -> bool {
        self.start <= offset && offset < self.end
    }

    /// Empty where the span does not fit the text.
    pub fn of(self, text: &str) -> &str {
        text.get(self.range()).unwrap_or("")
    }
}

/// The characters that end a line in C#.
pub fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// The last two are the lead bytes of the three breaks beyond ASCII.
#[inline(always)]
pub(super) fn may_start_line_break(block: Block) -> Block {
    equal(block, b'\n') | equal(block, b'\r') | equal(block, 0xC2) | equal(block, 0xE2)
}

/// Drops blank first and last lines, trailing spaces and the indentation that all lines share. Lines end in `\n`.
pub fn dedent(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let lines: Vec<&str> = text.split(is_line_break).map(str::trim_end).skip_while(|line| line.is_empty()).collect();
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = lines.iter().filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    let lines: Vec<&str> = lines.iter().map(|line| line.get(shared..).unwrap_or("")).collect();
    lines.join("\n").trim_end().to_owned()
}

pub struct SourceText {
    text: Box<str>,
    line_starts: OnceLock<Box<[u32]>>,
    hash: OnceLock<u64>,
    /// The hash of the last words that a search did not find in it. A text never changes, so this is never stale.
    lacking: AtomicU64,
}

impl SourceText {
    pub fn new(text: String) -> SourceText {
        SourceText {
            text: text.into(),
            line_starts: OnceLock::new(),
            hash: OnceLock::new(),
            lacking: AtomicU64::new(0),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn hash(&self) -> u64 {
        *self.hash.get_or_init(|| xxhash_rust::xxh3::xxh3_64(self.text.as_bytes()))
    }

    pub fn is_known_to_lack(&self, hash_of_words: u64) -> bool {
        self.lacking.load(Relaxed) == hash_of_words
    }

    pub fn note_lacking(&self, hash_of_words: u64) {
        self.lacking.store(hash_of_words, Relaxed);
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let mut starts = vec![0];
            vector::for_each(bytes, may_start_line_break, |at| {
                let length = match bytes[at..] {
                    [b'\r', b'\n', ..] => return,
                    [b'\r' | b'\n', ..] => 1,
                    _ => match self.text[at..].chars().next() {
                        Some(c) if is_line_break(c) => c.len_utf8(),
                        _ => return,
                    },
                };
                starts.push((at + length) as u32);
            });
            starts.into()
        })
    }

    /// The 1-based line that holds `offset`.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// A 1-based line, without its break.
    pub fn line_span(&self, line: u32) -> Option<Span> {
        let starts = self.line_starts();
        let start = *starts.get(line.checked_sub(1)? as usize)?;
        let end = starts.get(line as usize).copied().unwrap_or(self.text.len() as u32);
        let length = Span::new(start, end).of(&self.text).trim_end_matches(is_line_break).len();
        Some(Span::new(start, start + length as u32))
    }

    /// The 1-based line, and the 1-based column in UTF-16 units.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        let line = self.line_of(offset);
        let before = Span::new(self.line_starts()[line as usize - 1], offset).of(&self.text);
        (line, 1 + if before.is_ascii() { before.len() } else { before.encode_utf16().count() } as u32)
    }

    /// The reverse of [`SourceText::position`]; `None` past the end of the line.
    pub fn offset(&self, line: u32, column: u32) -> Option<u32> {
        let span = self.line_span(line)?;
        let mut letters = span.of(&self.text).char_indices();
        let mut next = 1;
        letters
            .find(|(_, letter)| {
                next += letter.len_utf16() as u32;
                next > column
            })
            .map(|(at, _)| span.start + at as u32)
    }

    /// The text of a span, without the indentation that its lines share.
    pub fn unindented(&self, span: Span) -> String {
        let line = self.line_span(self.line_of(span.start)).map_or("", |line| line.of(&self.text));
        let indentation = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
        dedent(&format!("{indentation}{}", span.of(&self.text)))
    }

    pub fn lines(&self) -> impl Iterator<Item = &str> {
        (1..).map_while(|line| self.line_span(line)).map(|span| span.of(&self.text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_csharp_line_break_counts_once() {
        let text = SourceText::new("a\r\nb\rc\nd\u{2028}é\u{85}f".to_owned());
        assert_eq!(text.lines().collect::<Vec<_>>(), ["a", "b", "c", "d", "é", "f"]);
        assert_eq!(text.line_of(3), 2);
    }
}
