//! `find_inheritance`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::shared::{TreeLine, TypeArguments, miss_page};
use crate::error::Halt;
use crate::ide;
use crate::tools::call::Context;
use crate::tools::paging::Page;
use crate::tools::registry::{Tool, Toolset};

pub fn tool() -> Tool {
    Tool::query(Toolset::BROWSE, "find_inheritance", run).paged()
}

/// Gives the tree of types that derive from or implement a type. Use it before changing a base.
#[derive(Deserialize, JsonSchema)]
struct Arguments {
    #[serde(flatten)]
    ty: TypeArguments,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<TreeLine>, Halt> {
    let tree = match arguments.ty.find(context)? {
        Ok(roots) => ide::inheritance_tree(context.model(), &roots),
        Err(miss) => return Ok(miss_page(context, miss)?),
    };
    let describer = context.describer();
    Ok(Page::new(context, "types", &tree, |line| TreeLine {
        depth: line.depth,
        brief: describer.type_brief(line.item),
    })?)
}
