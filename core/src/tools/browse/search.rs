//! `search_regex`, which reads the disk and not the snapshot.

use fancy_regex::Regex;
use serde::Serialize;
use wildmatch::WildMatch;

use crate::base::decode::decode;
use crate::base::{FilePath, SourceText, counted, limits, parallel, pattern};
use crate::error::{Error, ErrorCode, Halt};
use crate::lang;
use crate::tools::call::Context;
use crate::tools::render::{Output, cut};
use crate::vfs::{EntryKind, Found, Links, Walk};

const DEFAULT_LIMIT: usize = 1000;
/// A minified file is one line.
const LINE_CHARS: usize = 1000;
/// Files in memory at once.
const BATCH: usize = 256;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MatchingLine {
    path: String,
    line: u32,
    text: String,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SearchResult {
    matches: Vec<MatchingLine>,
    /// Those past the limit too.
    total: usize,
    /// Files and folders that could not be read, each with the reason.
    not_searched: Vec<String>,
}

impl Output for SearchResult {
    fn blocks(&self) -> Vec<String> {
        let mut blocks: Vec<String> =
            self.matches.iter().map(|m| format!("{} L{}: {}", m.path, m.line, m.text)).collect();
        if blocks.is_empty() {
            blocks.push("(no match)".to_owned());
        }
        let unread = counted(self.not_searched.len(), "path");
        blocks.extend(self.not_searched.first().map(|first| format!("... [not searched: {unread}, such as {first}]")));
        if self.matches.len() < self.total {
            blocks.push(format!("... [truncated: showing {} of {} matches]", self.matches.len(), self.total));
        }
        blocks
    }
}

struct Search {
    regex: Regex,
    root: FilePath,
    walk: Walk,
    is_walked: bool,
    searched: usize,
    result: SearchResult,
}

pub fn search(context: &mut Context) -> Result<SearchResult, Halt> {
    context.resume(Search::new, |context, search| {
        search.find_files(context)?;
        while search.searched < search.walk.files.len() {
            search.search_batch(context)?;
        }
        Ok(std::mem::take(&mut search.result))
    })
}

impl Search {
    fn new(context: &mut Context) -> Result<Search, Halt> {
        let regex = pattern::compile(context.arguments.filled("pattern")?).map_err(|error| {
            Error::invalid(
                format!("pattern is not a usable regular expression: {error}"),
                "escape literal ( ) [ . * + ? with a backslash, or simplify it",
            )
        })?;
        let found = context.path_argument("path")?;
        let root = found.path.clone();
        let mut walk = Walk::default();
        if found.is_folder() {
            walk = Walk::new(found)
        } else {
            walk.files.push(found)
        }
        Ok(Search { regex, root, walk, is_walked: false, searched: 0, result: SearchResult::default() })
    }

    fn find_files(&mut self, context: &mut Context) -> Result<(), Halt> {
        if self.is_walked {
            return Ok(());
        }
        let sources = source_filters(context);
        let filters = context.arguments.list("fileFilters").unwrap_or(vec![&sources]);
        let filters =
            filters.iter().flat_map(|list| list.split([';', ','])).map(|filter| filter.trim().replace('\\', "/"));
        let filters: Vec<_> = filters
            .map(|f| WildMatch::new_case_insensitive(if f == "*.*" { "*" } else { f.trim_start_matches("**/") }))
            .collect();
        self.walk.finish(context.vfs, Links::Skip, |found| {
            let (name, relative) = (found.path.name(), found.path.under(&self.root).unwrap_or(""));
            match found.is_folder() {
                true => !["bin", "obj", ".git"].iter().any(|skipped| name.eq_ignore_ascii_case(skipped)),
                false => filters.iter().any(|filter| filter.matches(name) || filter.matches(relative)),
            }
        })?;
        let reach = &context.view.snapshot.site.reach;
        let refused = self.walk.files.extract_if(.., |file| file.kind != EntryKind::File || !reach.holds(&file.real));
        let refused = refused.map(|file| (file.path, "it is not a regular file inside the workspace".to_owned()));
        let unread = refused.chain(self.walk.skipped.drain(..));
        self.result
            .not_searched
            .extend(unread.map(|(path, reason)| format!("{}: {reason}", path.relative_to(&context.view.base))));
        self.is_walked = true;
        Ok(())
    }

    fn search_batch(&mut self, context: &mut Context) -> Result<(), Halt> {
        let rest = &self.walk.files[self.searched..];
        // A link and its target are read in different batches, since the bytes are handed over once.
        let mut reals = crate::base::HashSet::default();
        let batch: Vec<&Found> = rest.iter().take(BATCH).take_while(|file| reals.insert(&file.real)).collect();
        if !context.vfs.has_all(batch.iter().map(|file| &file.real)) {
            return Err(Halt::Pending);
        }
        let inputs = batch.iter().map(|file| context.vfs.take(&file.real)).collect::<Result<Vec<_>, _>>()?;
        let limit = Some(context.arguments.count("limit").unwrap_or(DEFAULT_LIMIT))
            .filter(|&limit| limit > 0)
            .unwrap_or(usize::MAX);
        let (regex, code_page) = (&self.regex, context.workspace.config.code_page);
        let outcomes = parallel::map(inputs, |bytes| {
            let text = SourceText::new(decode(bytes?, code_page)?.text);
            let numbers = matching_lines(regex, &text);
            Ok::<_, String>((text, numbers))
        });
        for (file, outcome) in batch.iter().zip(outcomes) {
            let path = file.path.relative_to(&context.view.base);
            let (text, numbers) = match outcome {
                Ok(searched) => searched,
                Err(reason) => {
                    self.result.not_searched.push(format!("{path}: {reason}"));
                    continue;
                }
            };
            let numbers = numbers.map_err(|line| {
                let cause = format!("pattern backtracks for over {} steps on {path} L{line}", limits::REGEX_STEPS);
                Error::new(ErrorCode::TooLarge, cause, "remove nested repetition such as (a+)+, or look-around")
            })?;
            self.result.total += numbers.len();
            for &line in numbers.iter().take(limit - self.result.matches.len()) {
                let shown = text.line_span(line).unwrap_or_default().of(text.as_str()).trim();
                self.result.matches.push(MatchingLine {
                    path: path.clone(),
                    line,
                    text: cut(shown.to_owned(), LINE_CHARS),
                });
            }
        }
        self.searched += batch.len();
        Ok(())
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

/// Such as `*.cs`: the source files of the default language, and of each that a project is in.
fn source_filters(context: &Context) -> String {
    let projects = &context.view.snapshot.set.projects;
    let mut filters = Vec::new();
    for language in lang::languages() {
        let is_used = projects.iter().any(|project| lang::language_of(&project.path) == Some(language));
        if is_used || language == lang::DEFAULT.language() {
            filters.extend(language.source_extensions.iter().map(|extension| format!("*.{extension}")));
        }
    }
    filters.join(";")
}
