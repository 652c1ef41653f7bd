//! `find_pattern`.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::Span;
use crate::error::Halt;
use crate::ide::pattern::Match;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::pattern::PatternArguments;
use crate::tools::registry::{Tool, Toolset};
use crate::workspace::View;

const CHARS_SHOWN: usize = 160;

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "find_pattern", run).paged()
}

/// Finds C# by its shape, whatever its layout, as with $x.Count() > 0, and by the types or symbols of its parts. Use it
/// where a regular expression cannot tell.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    #[serde(flatten)]
    search: PatternArguments,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<PatternMatch>, Halt> {
    let pattern = arguments.search.read(context)?;
    let found = arguments.search.search(context, &pattern)?;
    let view = context.view;
    let mut page = Page::new(context, "matches", &found.matches, |it| PatternMatch::of(view, it))?;
    page.notes.extend(found.notes);
    Ok(page)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct PatternMatch {
    path: String,
    line: u32,
    column: u32,
    end_line: u32,
    /// False where a missing type leaves a constraint open.
    is_proved: bool,
    /// On one line, and cut if it is long. So are the captures.
    code: String,
    captures: BTreeMap<String, String>,
}

impl PatternMatch {
    fn of(view: &View, found: &Match) -> PatternMatch {
        let document = view.snapshot.model.document(found.document);
        let shown = |span: Span| {
            let code = Vec::from_iter(span.of(document.summary.text.as_str()).split_whitespace()).join(" ");
            match code.char_indices().nth(CHARS_SHOWN) {
                Some((end, _)) => format!("{} ...", &code[..end]),
                None => code,
            }
        };
        let (line, column) = document.summary.text.position(found.span.start);
        PatternMatch {
            path: document.path.relative_to(&view.base),
            line,
            column,
            end_line: document.summary.text.line_of(found.span.end),
            is_proved: found.is_proved,
            code: shown(found.span),
            captures: found.captures.iter().map(|it| (it.name.clone(), shown(it.span))).collect(),
        }
    }
}

impl Entry for PatternMatch {}

impl fmt::Display for PatternMatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mark = if self.is_proved { "" } else { "?" };
        write!(f, "{} L{}:{}{mark} {}", self.path, self.line, self.column, self.code)
    }
}
