//! `get_method`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::shared::{MethodArguments, miss_page};
use crate::error::Halt;
use crate::ide::{self, MethodSection};
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::cut;

pub fn tool() -> Tool {
    Tool::query(Toolset::BROWSE, "get_method", run).paged()
}

/// Gives the documentation and body of a method that a type declares. Use it to read one implementation.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    #[serde(flatten)]
    method: MethodArguments,
    /// Body limit; 0 for none. Default 8000.
    max_body_chars: Option<usize>,
}

const DOCUMENTATION_CHARS: usize = 2000;
const BODY_CHARS: usize = 8000;

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<MethodSection>, Halt> {
    let methods = match arguments.method.find(context)? {
        Ok(methods) => ide::distinct_members(context.model(), methods),
        Err(miss) => return Ok(miss_page(context, miss)?),
    };
    let describer = context.describer();
    let limit = arguments.max_body_chars.unwrap_or(BODY_CHARS);
    Ok(Page::new(context, "sections", &methods, |&id| {
        let section = describer.method_section(id);
        MethodSection {
            documentation: cut(section.documentation, DOCUMENTATION_CHARS),
            body: cut(section.body, limit),
            ..section
        }
    })?)
}

impl Entry for MethodSection {
    const IS_SECTION: bool = true;
}
