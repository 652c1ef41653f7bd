//! SourceLink: a map from the paths of a PDB's documents to the addresses at which they were published.

use serde_json::Value;

use super::{Guid, Pdb, RECORD_KIND, RECORD_VALUE, guid};
use crate::metadata::assembly::schema::Table;

const SOURCE_LINK: Guid = guid(0xCC110556_A091_4D38_9FEC_25AB9A351A6A);

/// `{"documents": {"/_/*": "https://host/commit/*"}}`. It is empty if the PDB has none, or a damaged one.
pub struct SourceLinks(Value);

impl Pdb {
    pub fn source_links(&self) -> SourceLinks {
        let mut records = self.tables.rows(Table::CustomDebugInformation);
        let record = records.find(|&row| self.tables.guid(RECORD_KIND, row) == Some(SOURCE_LINK));
        SourceLinks::read(record.map_or(&[], |row| self.tables.blob(RECORD_VALUE, row).0))
    }
}

impl SourceLinks {
    fn read(json: &[u8]) -> SourceLinks {
        let text = String::from_utf8_lossy(json);
        SourceLinks(serde_json::from_str(text.trim_start_matches('\u{FEFF}')).unwrap_or_default())
    }

    /// The longest pattern wins, and letter case does not count. `path` has `/` separators.
    pub fn address_of(&self, path: &str) -> Option<String> {
        let mut best: Option<(&str, &str)> = None;
        for (pattern, address) in self.0.get("documents")?.as_object()? {
            let pattern = pattern.replace('\\', "/");
            let start = pattern.strip_suffix('*').unwrap_or(&pattern);
            let Some((head, rest)) = path.split_at_checked(start.len()) else { continue };
            let fits = head.eq_ignore_ascii_case(start) && (rest.is_empty() || pattern.ends_with('*'));
            if fits && best.is_none_or(|(_, other)| rest.len() < other.len()) {
                best = Some((address.as_str()?, rest));
            }
        }
        let (address, rest) = best?;
        // It goes into an answer as one word.
        let is_plain = !address.contains(|c: char| c.is_whitespace() || c.is_control());
        is_plain.then(|| address.replacen('*', &escaped(rest), 1))
    }
}

fn escaped(path: &str) -> String {
    let mut text = String::new();
    for byte in path.bytes() {
        if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
            text.push(byte.into());
        } else {
            text += &format!("%{byte:02X}");
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_pattern_gives_the_address() {
        let links = SourceLinks::read(
            br#"{"documents": {
                "C:\\src\\*": "https://example.org/a/*?raw",
                "C:\\src\\vendor\\*": "https://example.org/b/*",
                "C:\\one.cs": "https://example.org/one",
                "D:\\*": "https://example.org/\n*"
            }}"#,
        );
        let address = |path| links.address_of(path);
        assert_eq!(address("c:/SRC/C# é/A.cs").unwrap(), "https://example.org/a/C%23%20%C3%A9/A.cs?raw");
        assert_eq!(address("C:/src/vendor/B.cs").unwrap(), "https://example.org/b/B.cs");
        assert_eq!(address("C:/one.cs").unwrap(), "https://example.org/one");
        assert_eq!([address("C:/one.csx"), address("D:/A.cs"), address("C:")], [None, None, None]);
        assert_eq!(SourceLinks::read(b"{\"documents\": [").address_of("a"), None);
    }
}
