//! The most text that one answer has.
//!
//! A page ends between two entries, so it is still too long if one entry is, as the source of a large class can be.
//! Such text is given in pieces. A piece's cursor is that of its page, then a dot, a hash of the whole text and the
//! offset at which the piece starts. A caller that sets the number of entries in a page gets them all, as in 0.1.0.

use xxhash_rust::xxh3::xxh3_64;

use super::checked::CheckedArguments;
use super::registry::Tool;
use crate::error::{Error, ErrorCode};

/// Claude Code refuses an answer of more than 25,000 tokens, and code has about three characters to a token.
const ANSWER_CHARS: usize = 50_000;
/// What an answer may have besides its page: a header, and notes.
const BESIDES_PAGE: usize = 10_000;
const HASH_DIGITS: usize = 6;

#[derive(Clone)]
pub struct Budget {
    chars: usize,
    /// That of the page. `None` if the tool takes no cursor.
    page_cursor: Option<String>,
    start: usize,
    /// The caller has said how many entries it wants, so only one that is too long by itself is cut.
    counts_entries: bool,
}

impl Budget {
    /// `None` if the caller has turned paging off. `blocks` gives the whole text.
    pub fn of_call(
        arguments: &CheckedArguments,
        max_chars: Option<usize>,
        tool: &Tool,
        blocks: impl FnOnce() -> Vec<String>,
    ) -> Result<Option<Budget>, Error> {
        if arguments.limit() == Some(0) || max_chars == Some(0) {
            return Ok(None);
        }
        let start = match arguments.piece() {
            Some(piece) => start_of(piece, &blocks())?,
            None => 0,
        };
        Ok(Some(Budget {
            chars: ANSWER_CHARS.max(max_chars.unwrap_or(0).saturating_add(BESIDES_PAGE)),
            page_cursor: tool.takes_cursor().then(|| arguments.cursor().unwrap_or("").to_owned()),
            start,
            counts_entries: tool.is_paged() && arguments.limit().is_some(),
        }))
    }

    pub fn cut(&self, blocks: Vec<String>) -> Vec<String> {
        // A text has no more characters than bytes.
        let lengths = blocks.iter().map(|block| block.len() + 1);
        let length = if self.counts_entries { lengths.max().unwrap_or(0) } else { lengths.sum() };
        if self.start == 0 && length <= self.chars {
            return blocks;
        }
        let whole = blocks.join("\n");
        let end = self.end_in(&whole);
        let mut piece = Vec::new();
        let mut block_start = 0;
        for block in &blocks {
            let (from, to) = (self.start.max(block_start), end.min(block_start + block.len()));
            if from < to {
                piece.push(whole[from..to].to_owned());
            }
            block_start += block.len() + 1;
        }
        if end < whole.len() {
            piece.push(self.closing_line(&whole, end));
        }
        piece
    }

    /// At the end of a line, unless one line is too long by itself.
    fn end_in(&self, whole: &str) -> usize {
        /// For the closing line.
        const RESERVED: usize = 200;
        let rest = &whole[self.start..];
        let Some((most, _)) = rest.char_indices().nth(self.chars - RESERVED) else { return whole.len() };
        self.start + rest[..most].rfind('\n').filter(|&at| at > 0).unwrap_or(most)
    }

    fn closing_line(&self, whole: &str, end: usize) -> String {
        let (shown, all) = (whole[self.start..end].chars().count(), whole.chars().count());
        let truncated = format!("... [truncated: showing {shown} of {all} chars]");
        let next = end + usize::from(whole[end..].starts_with('\n'));
        match &self.page_cursor {
            Some(page) => format!("{truncated} cursor : {page}.{}{next:x}", hash(whole)),
            None => format!("{truncated} ask for less, or start the server with --max-chars 0"),
        }
    }
}

fn hash(whole: &str) -> String {
    format!("{:06x}", xxh3_64(whole.as_bytes()) & 0xFF_FFFF)
}

fn start_of(piece: &str, blocks: &[String]) -> Result<usize, Error> {
    let next = "repeat the call without a cursor";
    let foreign = || Error::invalid("cursor is not one that this tool gave for these arguments", next);
    let digits = piece.get(HASH_DIGITS..).ok_or_else(foreign)?;
    let start = usize::from_str_radix(digits, 16).map_err(|_| foreign())?;
    let whole = blocks.join("\n");
    if !piece.starts_with(&hash(&whole)) {
        return Err(Error::new(ErrorCode::StaleSnapshot, "the answer has changed since this cursor was given", next));
    }
    if whole.is_char_boundary(start) { Ok(start) } else { Err(foreign()) }
}
