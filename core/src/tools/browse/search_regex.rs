//! `search_regex`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{FilePath, counted, limits, pattern};
use crate::error::{Error, ErrorCode, Halt};
use crate::ide::text_search::{self, Interrupted, TextMatches, TextQuery, TextSearch};
use crate::tools::arguments::filled;
use crate::tools::call::Context;
use crate::tools::notes;
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::{Output, cut};

pub fn tool() -> Tool {
    Tool::query(Toolset::BROWSE, "search_regex", run).continued()
}

/// Finds the lines that match a .NET regular expression in files on disk. Use it for text that is not code.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// A file or a folder.
    path: String,
    /// Matched against each line; start with (?i) to ignore case.
    pattern: String,
    /// Wildcards for file names. Default ["*.cs"].
    #[serde(default)]
    file_filters: Vec<String>,
    /// Most matches to return; 0 for all. Default 1000.
    limit: Option<usize>,
}

const DEFAULT_LIMIT: usize = 1000;
/// A minified file is one line.
const LINE_CHARS: usize = 1000;

fn run(context: &mut Context, arguments: Arguments) -> Result<SearchResult, Halt> {
    let start = |context: &mut Context| Ok(TextSearch::new(query(context, &arguments)?));
    context.resume(start, |context, search| {
        let base = &context.view.base;
        match search.run(context.snapshot(), context.vfs) {
            Ok(found) => Ok(SearchResult::new(base, found)),
            Err(Interrupted::Pending) => Err(Halt::Pending),
            Err(Interrupted::TooManySteps { path, line }) => {
                let path = path.relative_to(base);
                let cause = format!("pattern backtracks for over {} steps on {path} L{line}", limits::REGEX_STEPS);
                let next = "remove nested repetition such as (a+)+, or look-around";
                Err(Error::new(ErrorCode::TooLarge, cause, next).into())
            }
        }
    })
}

fn query(context: &mut Context, arguments: &Arguments) -> Result<TextQuery, Halt> {
    let regex = pattern::compile(filled("pattern", &arguments.pattern)?).map_err(|error| {
        Error::invalid(
            format!("pattern is not a usable regular expression: {error}"),
            "escape literal ( ) [ . * + ? with a backslash, or simplify it",
        )
    })?;
    let mut file_filters: Vec<String> =
        arguments.file_filters.iter().flat_map(|list| list.split([';', ','])).map(str::to_owned).collect();
    if file_filters.is_empty() {
        file_filters = text_search::source_filters(context.snapshot());
    }
    Ok(TextQuery {
        regex,
        root: context.find_path("path", &arguments.path)?,
        file_filters,
        most_lines: match arguments.limit.unwrap_or(DEFAULT_LIMIT) {
            0 => usize::MAX,
            limit => limit,
        },
        code_page: context.workspace.config.code_page,
    })
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct MatchingLine {
    path: String,
    line: u32,
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct SearchResult {
    matches: Vec<MatchingLine>,
    /// Those past the limit too.
    total: usize,
    /// Files and folders that could not be read, each with the reason.
    not_searched: Vec<String>,
}

impl SearchResult {
    fn new(base: &FilePath, found: TextMatches) -> SearchResult {
        let matches = found.lines.into_iter().map(|found| MatchingLine {
            path: found.path.relative_to(base),
            line: found.line,
            text: cut(found.text, LINE_CHARS),
        });
        let not_searched = found.not_searched.iter().map(|it| format!("{}: {}", it.path.relative_to(base), it.reason));
        SearchResult { matches: matches.collect(), total: found.total, not_searched: not_searched.collect() }
    }
}

impl Output for SearchResult {
    fn blocks(&self) -> Vec<String> {
        let mut blocks: Vec<String> =
            self.matches.iter().map(|found| format!("{} L{}: {}", found.path, found.line, found.text)).collect();
        if blocks.is_empty() {
            blocks.push("(no match)".to_owned());
        }
        if let Some(first) = self.not_searched.first() {
            blocks.push(format!("... [not searched: {}, such as {first}]", counted(self.not_searched.len(), "path")));
        }
        if self.matches.len() < self.total {
            blocks.push(notes::truncated(self.matches.len(), self.total, "matches"));
        }
        blocks
    }
}
