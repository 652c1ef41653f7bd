//! `detect_duplicates`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::Halt;
use crate::ide::{self, Brief};
use crate::tools::call::Context;
use crate::tools::notes;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::scope::ScopeArguments;

pub fn tool() -> Tool {
    Tool::query(Toolset::ANALYZE, "detect_duplicates", run).paged()
}

/// Groups the bodies that differ only in names and literals, largest saving first. Use it to find copies to merge, or
/// to fix alike.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    #[serde(flatten)]
    scope: ScopeArguments,
    /// The shortest body; default 50.
    min_tokens: Option<usize>,
}

const DEFAULT_LEAST_TOKENS: usize = 50;
/// A page ends only between groups, so one group must not fill it.
const COPIES_SHOWN: usize = 20;

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<DuplicateGroup>, Halt> {
    let scope = arguments.scope.read(context)?;

    let found = ide::duplicates(context.snapshot(), &scope, arguments.min_tokens.unwrap_or(DEFAULT_LEAST_TOKENS));

    let describer = context.describer();
    let shown = if context.arguments.limit() == Some(0) { usize::MAX } else { COPIES_SHOWN };
    let mut page = Page::new(context, "groups", &found.groups, |group| DuplicateGroup {
        tokens: group.tokens,
        exact: group.is_exact,
        count: group.routines.len(),
        copies: group.routines.iter().take(shown).map(|routine| routine.brief(describer)).collect(),
    })?;
    page.notes.extend(notes::left_out(context.tool, &found.left_out));
    Ok(page)
}

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct DuplicateGroup {
    /// Of each copy.
    tokens: usize,
    /// The names and the literals are the same too.
    exact: bool,
    count: usize,
    /// The first 20, or all with `limit: 0`.
    copies: Vec<Brief>,
}

impl Entry for DuplicateGroup {}

impl fmt::Display for DuplicateGroup {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let DuplicateGroup { tokens, exact, count, copies } = self;
        let likeness = if *exact { "identical" } else { "names or literals differ" };
        write!(f, "{count} copies of {tokens} tokens, {likeness}")?;
        for copy in copies {
            write!(f, "\n  {copy}")?;
        }
        if copies.len() < *count {
            write!(f, "\n  ... [truncated: showing {} of {count} copies; limit 0 shows all]", copies.len())?;
        }
        Ok(())
    }
}
