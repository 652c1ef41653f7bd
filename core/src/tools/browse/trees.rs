//! Trees of derived types and of overrides.

use std::fmt;

use serde::Serialize;

use super::select;
use crate::error::Halt;
use crate::ide::{self, Brief};
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};

/// One line of a tree. Its parent is the nearest line above with a smaller depth.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct TreeLine {
    depth: usize,
    #[serde(flatten)]
    brief: Brief,
}

impl Entry for TreeLine {}

impl fmt::Display for TreeLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}{}", "\t".repeat(self.depth), if self.depth > 0 { "-" } else { "" }, self.brief)
    }
}

pub fn inheritance(context: &mut Context) -> Result<Page<TreeLine>, Halt> {
    let describer = context.describer();
    Ok(match select::types(context)? {
        Err(miss) => miss.into_page(context),
        Ok(roots) => Page::of(context, "types", &ide::inheritance_tree(context.model(), &roots), |(depth, id)| {
            TreeLine { depth, brief: describer.type_brief(id) }
        }),
    }?)
}

pub fn overrides(context: &mut Context) -> Result<Page<TreeLine>, Halt> {
    let describer = context.describer();
    Ok(match select::methods(context)? {
        Err(miss) => miss.into_page(context),
        Ok(roots) => Page::of(context, "methods", &ide::override_tree(context.model(), &roots), |(depth, id)| {
            TreeLine { depth, brief: describer.method_brief(id) }
        }),
    }?)
}
