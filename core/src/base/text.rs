//! Decoded text and positions in it.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::line_end;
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

/// Finding the line of an offset counts the breaks within at most so many bytes.
const BLOCK_BYTES: usize = 512;

/// A `\r\n` counts where its `\n` is.
fn count_line_breaks(text: &str, range: Range<usize>) -> u32 {
    let bytes = &text.as_bytes()[range.clone()];
    let mut count = memchr::memchr_iter(b'\n', bytes).count();
    for at in memchr::memchr3_iter(b'\r', 0xC2, 0xE2, bytes) {
        let rest = &text[range.start + at..];
        count += usize::from(!rest.starts_with("\r\n") && rest.starts_with(is_line_break));
    }
    count as u32
}

pub struct SourceText {
    text: Box<str>,
    /// The line at the start of each block. It is counted at once, while the text is in the processor's cache.
    block_lines: Box<[u32]>,
    /// Only to find a line by its number, which most files are never asked for.
    line_starts: OnceLock<Box<[u32]>>,
    hash: OnceLock<u64>,
    /// The hash of the last words that a search did not find in it. A text never changes, so this is never stale.
    lacking: AtomicU64,
}

impl SourceText {
    pub fn new(text: String) -> SourceText {
        let mut block_lines = Vec::with_capacity(text.len() / BLOCK_BYTES + 1);
        let mut line = 1;
        block_lines.push(line);
        for end in (BLOCK_BYTES..=text.len()).step_by(BLOCK_BYTES) {
            line += count_line_breaks(&text, end - BLOCK_BYTES..end);
            block_lines.push(line);
        }
        SourceText {
            text: text.into(),
            block_lines: block_lines.into(),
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
        let end = self.text.floor_char_boundary(offset as usize);
        let block = end / BLOCK_BYTES;
        self.block_lines[block] + count_line_breaks(&self.text, block * BLOCK_BYTES..end)
    }

    /// The line that holds `offset`, without its break.
    pub fn line_at(&self, offset: u32) -> &str {
        let start = self.start_of_line_at(offset) as usize;
        &self.text[start..line_end(&self.text, start)]
    }

    fn start_of_line_at(&self, offset: u32) -> u32 {
        let end = self.text.floor_char_boundary(offset as usize);
        let from = self.text.floor_char_boundary(end.saturating_sub(BLOCK_BYTES));
        match self.text[from..end].rmatch_indices(is_line_break).next() {
            Some((at, found)) if !self.text[from + at..].starts_with("\r\n") => (from + at + found.len()) as u32,
            None if from == 0 => 0,
            // A long line would be gone through again for each place on it.
            _ => self.line_starts()[self.line_of(end as u32) as usize - 1],
        }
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
        let before = Span::new(self.start_of_line_at(offset), offset).of(&self.text);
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
        let line = self.line_at(span.start);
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

    #[test]
    fn an_offset_and_a_number_find_the_same_line_wherever_a_block_ends() {
        for padding in BLOCK_BYTES - 20..BLOCK_BYTES + 2 {
            let long = "é".repeat(BLOCK_BYTES);
            let text = SourceText::new(format!("{}\r\nb\rc\n\u{2028}…\u{85}{long}\r\n", "a".repeat(padding)));
            for (offset, _) in text.as_str().char_indices().chain([(text.as_str().len(), ' ')]) {
                let offset = offset as u32;
                let line = text.line_starts().partition_point(|&start| start <= offset) as u32;
                let span = text.line_span(line).unwrap();
                let column = 1 + Span::new(span.start, offset).of(text.as_str()).chars().count() as u32;
                assert_eq!(text.position(offset), (line, column));
                assert_eq!(text.line_at(offset), span.of(text.as_str()));
            }
        }
    }
}
