//! `find_method_overrides`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::shared::{MethodArguments, TreeLine, miss_page};
use crate::error::Halt;
use crate::ide;
use crate::tools::call::Context;
use crate::tools::paging::Page;
use crate::tools::registry::{Tool, Toolset};

pub fn tool() -> Tool {
    Tool::query(Toolset::BROWSE, "find_method_overrides", run).paged()
}

/// Gives the tree of a method's overrides and implementations. Use it to learn what a call can run.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    #[serde(flatten)]
    method: MethodArguments,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<TreeLine>, Halt> {
    let tree = match arguments.method.find(context)? {
        Ok(roots) => ide::override_tree(context.model(), &roots),
        Err(miss) => return Ok(miss_page(context, miss)?),
    };
    let describer = context.describer();
    Ok(Page::new(context, "methods", &tree, |line| TreeLine {
        depth: line.depth,
        brief: describer.method_brief(line.item),
    })?)
}
