//! Between byte offsets and the positions of the Language Server Protocol. It counts from 0, and ends lines only at CR and LF.

use lsp_types::Position;

/// What a column counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
}

impl Encoding {
    pub fn width(self, letter: char) -> u32 {
        match self {
            Encoding::Utf8 => letter.len_utf8() as u32,
            Encoding::Utf16 => letter.len_utf16() as u32,
        }
    }
}

/// Each method takes the text that it was made of.
pub struct LineIndex {
    starts: Vec<usize>,
    encoding: Encoding,
}

impl LineIndex {
    pub fn new(text: &str, encoding: Encoding) -> LineIndex {
        let mut starts = vec![0];
        for (at, byte) in text.bytes().enumerate() {
            if byte == b'\n' || (byte == b'\r' && text.as_bytes().get(at + 1) != Some(&b'\n')) {
                starts.push(at + 1);
            }
        }
        LineIndex { starts, encoding }
    }

    pub fn position(&self, text: &str, offset: u32) -> Position {
        let offset = text.floor_char_boundary(offset as usize);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        Position::new(line as u32, text[self.starts[line]..offset].chars().map(|it| self.encoding.width(it)).sum())
    }

    /// A position beyond a line or the text means its end.
    pub fn offset(&self, text: &str, position: Position) -> u32 {
        let Some(&start) = self.starts.get(position.line as usize) else { return text.len() as u32 };
        let mut column = 0;
        for (at, letter) in text[start..].char_indices() {
            column += self.encoding.width(letter);
            if column > position.character || matches!(letter, '\n' | '\r') {
                return (start + at) as u32;
            }
        }
        text.len() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a\r\n😀\u{2028}x\ry";

    #[test]
    fn columns_count_in_the_encoding_and_lines_end_only_at_the_protocols_breaks() {
        for (encoding, column) in [(Encoding::Utf16, 3), (Encoding::Utf8, 7)] {
            let lines = LineIndex::new(TEXT, encoding);
            for (letter, line, column) in [('a', 0, 0), ('x', 1, column), ('y', 2, 0)] {
                let offset = TEXT.find(letter).unwrap() as u32;
                assert_eq!(lines.position(TEXT, offset), Position::new(line, column));
                assert_eq!(lines.offset(TEXT, Position::new(line, column)), offset);
            }
        }
    }

    #[test]
    fn a_position_that_does_not_exist_means_the_nearest_before_it() {
        let lines = LineIndex::new(TEXT, Encoding::Utf16);
        let offsets = [(0, 9), (1, 1), (9, 0)].map(|(line, column)| lines.offset(TEXT, Position::new(line, column)));
        assert_eq!(offsets, [1, 3, TEXT.len() as u32]);
    }
}
