//! `file:` URIs, as RFC 8089 has them and as editors really write them.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::FilePath;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'.').remove(b'_').remove(b'-').remove(b'~');

impl FilePath {
    /// `None` for another scheme. A host name gives a network path, which only Windows can open.
    pub fn from_uri(uri: &str) -> Option<FilePath> {
        let (scheme, rest) = uri.split_once(':')?;
        if !scheme.eq_ignore_ascii_case("file") {
            return None;
        }
        // Before a drive is looked for, since VS Code writes `c%3A`.
        let decoded = percent_decode_str(rest).decode_utf8().ok()?.replace('\\', "/");
        let path = match decoded.strip_prefix("//localhost/") {
            Some(local) => format!("/{local}"),
            None => decoded,
        };
        let bare = path.trim_start_matches('/');
        let slashes = path.len() - bare.len();
        let plain = match (bare.as_bytes(), slashes) {
            ([drive, b':'] | [drive, b':', b'/', ..], _) if drive.is_ascii_alphabetic() => format!("{bare}/"),
            (_, 0) => return None,
            (_, 1 | 3) => format!("/{bare}"),
            // `file://server/share`, or the whole network path after an empty host.
            _ => format!("//{bare}"),
        };
        Some(FilePath::new(&plain))
    }

    pub fn to_uri(&self) -> String {
        let escaped = utf8_percent_encode(self.as_str(), ESCAPED).to_string();
        if escaped.starts_with("//") {
            format!("file:{escaped}")
        } else {
            format!("file:///{}", escaped.trim_start_matches('/'))
        }
    }
}
