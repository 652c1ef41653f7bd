//! MSBuild's wildcards: `*` and `?` within a name, `**` across folders, letter case ignored.

use wildmatch::WildMatch;

use crate::base::{FilePath, folded};

enum Segment {
    AnyFolders,
    Literal(String),
    Pattern(WildMatch),
}

pub struct Glob {
    /// The part before the first wildcard; the whole path if there is none.
    pub base: FilePath,
    segments: Vec<Segment>,
}

pub fn has_wildcard(spec: &str) -> bool {
    spec.contains(['*', '?'])
}

fn same_name(a: &str, b: &str) -> bool {
    a.eq_ignore_ascii_case(b) || !a.is_ascii() && folded(a) == folded(b)
}

impl Glob {
    /// `unescape` is applied after the wildcards are found, so that an escaped `*` in the base stays a letter.
    pub fn new(folder: &FilePath, spec: &str, unescape: fn(&str) -> String) -> Glob {
        let first_wildcard = spec.find(['*', '?']);
        let split = first_wildcard.map_or(spec.len(), |at| spec[..at].rfind(['/', '\\']).map_or(0, |slash| slash + 1));
        let names = spec[split..].split(['/', '\\']).filter(|name| !matches!(*name, "" | "."));
        let segments = names.map(|name| match name {
            "**" => Segment::AnyFolders,
            "*.*" => Segment::Pattern(WildMatch::new("*")),
            _ if has_wildcard(name) => Segment::Pattern(WildMatch::new_case_insensitive(&unescape(name))),
            _ => Segment::Literal(unescape(name)),
        });
        // The states of a match are bits of one word.
        Glob { base: folder.join(&unescape(&spec[..split])), segments: segments.take(63).collect() }
    }

    pub fn is_literal(&self) -> bool {
        self.segments.is_empty()
    }

    /// Bit `n` is set if the path can be matched by the first `n` segments.
    fn states(&self, path: &FilePath) -> u64 {
        let base = self.base.as_str().trim_end_matches('/');
        let path = path.as_str();
        // Beyond ASCII, two spellings of one name can differ in length.
        let head_len = if base.is_ascii() {
            base.len()
        } else {
            path.match_indices('/').nth(base.matches('/').count()).map_or(path.len(), |(at, _)| at)
        };
        let Some((head, rest)) = path.split_at_checked(head_len) else { return 0 };
        if !same_name(head, base) || !(rest.is_empty() || rest.starts_with('/')) {
            return 0;
        }
        let mut states = self.skipping_folders(1);
        for name in rest.split('/').skip(1) {
            let mut next = 0;
            for (index, segment) in self.segments.iter().enumerate().filter(|(index, _)| states >> index & 1 == 1) {
                next |= match segment {
                    Segment::AnyFolders => 1 << index,
                    Segment::Literal(literal) => u64::from(same_name(name, literal)) << (index + 1),
                    Segment::Pattern(pattern) => u64::from(pattern.matches(name)) << (index + 1),
                };
            }
            states = self.skipping_folders(next);
        }
        states
    }

    fn skipping_folders(&self, mut states: u64) -> u64 {
        for (index, segment) in self.segments.iter().enumerate() {
            if matches!(segment, Segment::AnyFolders) {
                states |= (states >> index & 1) << (index + 1);
            }
        }
        states
    }

    pub fn matches(&self, file: &FilePath) -> bool {
        self.states(file) >> self.segments.len() & 1 == 1
    }

    pub fn may_match_under(&self, folder: &FilePath) -> bool {
        self.states(folder) & !(1 << self.segments.len()) != 0
    }

    pub fn matches_all_under(&self, folder: &FilePath) -> bool {
        matches!(self.segments.last(), Some(Segment::AnyFolders)) && self.matches(folder)
    }
}
