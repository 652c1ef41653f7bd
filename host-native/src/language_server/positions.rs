//! The protocol's positions and URIs. It counts from 0, in UTF-16 units, and ends lines only at CR and LF.

use lsp_types::Position;
use percent_encoding::percent_decode_str;
use sharpscope_core::host_tools::FilePath;

pub fn uri_of(path: &str) -> String {
    FilePath::verbatim(path).to_uri()
}

/// The same for a path and for its URI.
pub fn key_of_path(path: &str) -> String {
    let path = path.replace('\\', "/");
    let path = path.trim_start_matches('/');
    if cfg!(windows) { path.to_lowercase() } else { path.to_owned() }
}

/// fsautocomplete escapes a letter such as `é` as one byte, and leaves those beyond Latin-1 as they are.
pub fn key_of_uri(uri: &str) -> String {
    let escaped = uri.strip_prefix("file:").unwrap_or(uri);
    let as_latin_1 = || {
        let piece = |piece: &str| {
            let ascii = piece.trim_end_matches(|letter: char| !letter.is_ascii());
            String::from_iter(percent_decode_str(ascii).map(char::from)) + &piece[ascii.len()..]
        };
        escaped.split_inclusive(|letter: char| !letter.is_ascii()).map(piece).collect()
    };
    key_of_path(&percent_decode_str(escaped).decode_utf8().map_or_else(|_| as_latin_1(), String::from))
}

fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    let breaks = text.match_indices(['\n', '\r']).filter(|&(at, _)| !text[at..].starts_with("\r\n"));
    std::iter::once(0).chain(breaks.map(|(at, _)| at + 1))
}

pub fn position_of(text: &str, offset: u32) -> Position {
    let offset = text.floor_char_boundary(offset as usize);
    let (line, start) = line_starts(text).take_while(|&start| start <= offset).enumerate().last().unwrap_or_default();
    Position::new(line as u32, text[start..offset].encode_utf16().count() as u32)
}

/// A position beyond a line or the text means its end.
pub fn offset_of(text: &str, position: Position) -> u32 {
    let Some(start) = line_starts(text).nth(position.line as usize) else { return text.len() as u32 };
    let mut units = 0;
    let is_before = |letter: &char| {
        units += letter.len_utf16() as u32;
        units <= position.character && !matches!(letter, '\n' | '\r')
    };
    (start + text[start..].chars().take_while(is_before).map(char::len_utf8).sum::<usize>()) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf_16_units_and_only_the_protocols_line_breaks() {
        let text = "a\r\n😀\u{2028}x\ry";
        for (letter, position) in [('a', (0, 0)), ('x', (1, 3)), ('y', (2, 0))] {
            let (offset, position) = (text.find(letter).unwrap() as u32, Position::new(position.0, position.1));
            assert_eq!((position_of(text, offset), offset_of(text, position)), (position, offset));
        }
        assert_eq!([(0, 9), (9, 0)].map(|it| offset_of(text, Position::new(it.0, it.1))), [1, text.len() as u32]);
    }

    #[test]
    fn both_spellings_of_a_uri_name_the_file() {
        let path = "/w/é 中#/a.fs";
        for uri in [&uri_of(path), "file:///w/%E9%20中%23/a.fs"] {
            assert_eq!(key_of_uri(uri), key_of_path(path));
        }
    }
}
