//! `detect_duplicates`.

use std::fmt;

use serde::Serialize;

use super::bodies;
use crate::error::Halt;
use crate::ide::Brief;
use crate::ide::duplicates;
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};

const DEFAULT_LEAST_TOKENS: usize = 50;
/// A page ends only between groups, so one group must not fill it.
const SHOWN_COPIES: usize = 20;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct DuplicateGroup {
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
        write!(
            f,
            "{count} copies of {tokens} tokens, {}",
            if *exact { "identical" } else { "names or literals differ" }
        )?;
        copies.iter().try_for_each(|copy| write!(f, "\n  {copy}"))?;
        if copies.len() < *count {
            write!(f, "\n  ... [truncated: showing {} of {count} copies; limit 0 shows all]", copies.len())?;
        }
        Ok(())
    }
}

pub fn detect(context: &mut Context) -> Result<Page<DuplicateGroup>, Halt> {
    let (model, describer, bodies) = (context.model(), context.describer(), bodies::in_scope(context)?);
    let code = Vec::from_iter(bodies.iter().map(|body| (model.document(body.document).summary.code(), body.code)));
    let groups = duplicates::groups(&code, context.arguments.count("minTokens").unwrap_or(DEFAULT_LEAST_TOKENS));
    let shown = if context.arguments.count("limit") == Some(0) { usize::MAX } else { SHOWN_COPIES };
    Ok(Page::of(context, "groups", &Vec::from_iter(&groups), |group| DuplicateGroup {
        tokens: group.tokens,
        exact: group.is_exact,
        count: group.copies.len(),
        copies: group.copies.iter().take(shown).map(|&copy| bodies[copy].brief(describer)).collect(),
    })?)
}
