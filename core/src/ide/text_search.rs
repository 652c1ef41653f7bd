//! The lines that match a regular expression, in files on disk. It reads any file, so it does not use the snapshot's.

use fancy_regex::Regex;
use wildmatch::WildMatch;

use super::Unread;
use crate::base::decode::{CodePage, decode};
use crate::base::{FilePath, HashSet, SourceText, parallel};
use crate::lang;
use crate::vfs::{EntryKind, Found, Links, Pending, Poll, Vfs, Walk};
use crate::workspace::Snapshot;

/// Files in memory at once.
const BATCH: usize = 256;
const SKIPPED_FOLDERS: [&str; 3] = ["bin", "obj", ".git"];

pub struct TextQuery {
    pub regex: Regex,
    /// A file, or a folder to search.
    pub root: Found,
    /// Wildcards for the names of a folder's files, or for their paths within it.
    pub file_filters: Vec<String>,
    /// Further matches are only counted.
    pub most_lines: usize,
    pub code_page: Option<CodePage>,
}

#[derive(Default)]
pub struct TextMatches {
    pub lines: Vec<MatchingLine>,
    pub total: usize,
    pub not_searched: Vec<Unread>,
}

pub struct MatchingLine {
    pub path: FilePath,
    pub line: u32,
    /// Trimmed.
    pub text: String,
}

pub enum Interrupted {
    /// Run it again once the host has met its needs.
    Pending,
    TooManySteps {
        path: FilePath,
        line: u32,
    },
}

impl From<Pending> for Interrupted {
    fn from(_: Pending) -> Interrupted {
        Interrupted::Pending
    }
}

/// Such as `*.cs`: the source files of the default language, and of each that a project is in.
pub fn source_filters(snapshot: &Snapshot) -> Vec<String> {
    let mut filters = Vec::new();
    for language in lang::languages() {
        let is_used = snapshot.set.projects.iter().any(|project| lang::language_of(&project.path) == Some(language));
        if is_used || language == lang::DEFAULT.language() {
            filters.extend(language.source_extensions.iter().map(|extension| format!("*.{extension}")));
        }
    }
    filters
}

/// A search in progress. It goes on where it stopped each time that the host has supplied more.
pub struct TextSearch {
    query: TextQuery,
    walk: Walk,
    is_walked: bool,
    /// How many of the walk's files are done.
    searched: usize,
    found: TextMatches,
}

impl TextSearch {
    pub fn new(query: TextQuery) -> TextSearch {
        let mut walk = Walk::default();
        if query.root.is_folder() {
            walk = Walk::new(query.root.clone());
        } else {
            walk.files.push(query.root.clone());
        }
        TextSearch { query, walk, is_walked: false, searched: 0, found: TextMatches::default() }
    }

    pub fn run(&mut self, snapshot: &Snapshot, vfs: &mut Vfs) -> Result<TextMatches, Interrupted> {
        if !self.is_walked {
            self.find_files(snapshot, vfs)?;
            self.is_walked = true;
        }
        while self.searched < self.walk.files.len() {
            self.search_batch(vfs)?;
        }
        Ok(std::mem::take(&mut self.found))
    }

    fn find_files(&mut self, snapshot: &Snapshot, vfs: &mut Vfs) -> Poll<()> {
        let filters: Vec<WildMatch> = self.query.file_filters.iter().map(|filter| wildcard(filter)).collect();
        self.walk.finish(vfs, Links::Skip, |found| {
            let name = found.path.name();
            if found.is_folder() {
                return !SKIPPED_FOLDERS.iter().any(|skipped| name.eq_ignore_ascii_case(skipped));
            }
            let relative = found.path.under(&self.query.root.path).unwrap_or("");
            filters.iter().any(|filter| filter.matches(name) || filter.matches(relative))
        })?;
        let is_refused = |file: &mut Found| file.kind != EntryKind::File || !snapshot.site.reach.holds(&file.real);
        for file in self.walk.files.extract_if(.., is_refused) {
            let reason = "it is not a regular file inside the workspace".to_owned();
            self.found.not_searched.push(Unread { path: file.path, reason });
        }
        self.found.not_searched.extend(self.walk.skipped.drain(..).map(|(path, reason)| Unread { path, reason }));
        Ok(())
    }

    fn search_batch(&mut self, vfs: &mut Vfs) -> Result<(), Interrupted> {
        // A link and its target are read in different batches, since the bytes are handed over once.
        let mut reals = HashSet::default();
        let rest = self.walk.files[self.searched..].iter();
        let batch: Vec<&Found> = rest.take(BATCH).take_while(|file| reals.insert(&file.real)).collect();
        if !vfs.has_all(batch.iter().map(|file| &file.real)) {
            return Err(Interrupted::Pending);
        }
        let inputs = batch.iter().map(|file| vfs.take(&file.real)).collect::<Poll<Vec<_>>>()?;
        let query = &self.query;
        let outcomes =
            parallel::map(inputs, |bytes| match bytes.and_then(|bytes| Ok(decode(bytes, query.code_page)?)) {
                Ok(decoded) => search_text(&query.regex, SourceText::new(decoded.text)),
                Err(reason) => Outcome::Unreadable(reason),
            });
        for (file, outcome) in batch.iter().zip(outcomes) {
            let path = file.path.clone();
            match outcome {
                Outcome::Unreadable(reason) => self.found.not_searched.push(Unread { path, reason }),
                Outcome::TooManySteps { line } => return Err(Interrupted::TooManySteps { path, line }),
                Outcome::Searched { text, lines } => {
                    self.found.total += lines.len();
                    for line in lines.into_iter().take(query.most_lines - self.found.lines.len()) {
                        let text = text.line_span(line).unwrap_or_default().of(text.as_str()).trim().to_owned();
                        self.found.lines.push(MatchingLine { path: path.clone(), line, text });
                    }
                }
            }
        }
        self.searched += batch.len();
        Ok(())
    }
}

/// As on Windows, `*.*` also matches a name without a dot.
fn wildcard(filter: &str) -> WildMatch {
    let filter = filter.trim().replace('\\', "/");
    WildMatch::new_case_insensitive(if filter == "*.*" { "*" } else { filter.trim_start_matches("**/") })
}

/// Of one file.
enum Outcome {
    Searched { text: SourceText, lines: Vec<u32> },
    Unreadable(String),
    TooManySteps { line: u32 },
}

fn search_text(regex: &Regex, text: SourceText) -> Outcome {
    match matching_lines(regex, &text) {
        Ok(lines) => Outcome::Searched { text, lines },
        Err(line) => Outcome::TooManySteps { line },
    }
}

/// The error is the line on which the pattern ran out of steps.
fn matching_lines(regex: &Regex, text: &SourceText) -> Result<Vec<u32>, u32> {
    let mut numbers = Vec::new();
    let mut lines = (1..).zip(text.lines()).peekable();
    while let Some((number, line)) = lines.next() {
        let is_after_last_break = line.is_empty() && lines.peek().is_none();
        if !is_after_last_break && regex.is_match(line).map_err(|_| number)? {
            numbers.push(number);
        }
    }
    Ok(numbers)
}
