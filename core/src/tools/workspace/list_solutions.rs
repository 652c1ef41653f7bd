//! `list_solutions`.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::FilePath;
use crate::error::Halt;
use crate::ide::solutions::{self, Solution};
use crate::tools::call::SessionContext;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};

pub fn tool() -> Tool {
    Tool::session(Toolset::WORKSPACE, "list_solutions", run).paged()
}

/// Lists the solutions within reach, marked open or active. Use it before switch_solution.
#[derive(Deserialize, JsonSchema)]
struct Arguments {}

fn run(context: &mut SessionContext, _: Arguments) -> Result<Page<SolutionLine>, Halt> {
    context.check_first_load_is_over()?;
    let found = solutions::discover(context.workspaces, context.vfs)?;
    let base = context.workspaces.base();
    let names: String = found.solutions.iter().map(|solution| solution.path.relative_to(&base)).collect();
    let pager = context.pager(xxhash_rust::xxh3::xxh3_64(names.as_bytes()));
    let mut page = Page::new(&pager, "solutions", &found.solutions, |solution| SolutionLine::new(&base, solution))?;
    for root in found.not_searched {
        page.notes.push(format!("... [not searched: {root} is a home folder or a file-system root]"));
    }
    Ok(page)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct SolutionLine {
    path: String,
    is_open: bool,
    is_active: bool,
}

impl SolutionLine {
    fn new(base: &FilePath, solution: &Solution) -> SolutionLine {
        SolutionLine { path: solution.path.relative_to(base), is_open: solution.is_open, is_active: solution.is_active }
    }
}

impl Entry for SolutionLine {}

impl fmt::Display for SolutionLine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.path)?;
        if self.is_active {
            f.write_str(" (active)")?;
        } else if self.is_open {
            f.write_str(" (open)")?;
        }
        Ok(())
    }
}
