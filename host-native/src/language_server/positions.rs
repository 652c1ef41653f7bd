//! Positions and URIs, as fsautocomplete has them.

use lsp_types::Position;
use percent_encoding::percent_decode_str;
use sharpscope_core::host_tools::FilePath;

use crate::line_index::{Encoding, LineIndex};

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

pub fn position_of(text: &str, offset: u32) -> Position {
    LineIndex::new(text, Encoding::Utf16).position(text, offset)
}

pub fn offset_of(text: &str, position: Position) -> u32 {
    LineIndex::new(text, Encoding::Utf16).offset(text, position)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_spellings_of_a_uri_name_the_file() {
        let path = "/w/é 中#/a.fs";
        for uri in [&uri_of(path), "file:///w/%E9%20中%23/a.fs"] {
            assert_eq!(key_of_uri(uri), key_of_path(path));
        }
    }
}
