//! `get_class_documentation`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::shared::{TypeArguments, miss_page};
use crate::error::Halt;
use crate::ide::{self, TypeSection};
use crate::tools::call::Context;
use crate::tools::paging::{Entry, Page};
use crate::tools::registry::{Tool, Toolset};
use crate::tools::render::cut;

pub fn tool() -> Tool {
    Tool::query(Toolset::BROWSE, "get_class_documentation", run).paged()
}

/// Gives a type's documentation and one line for each member of all its parts. Use it instead of reading the type's
/// files.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    #[serde(flatten)]
    ty: TypeArguments,
    /// Documentation limit; 0 for none. Default 2000.
    max_xml_chars: Option<usize>,
}

const DOCUMENTATION_CHARS: usize = 2000;

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<TypeSection>, Halt> {
    let types = match arguments.ty.find(context)? {
        Ok(types) => ide::distinct_types(context.model(), types),
        Err(miss) => return Ok(miss_page(context, miss)?),
    };
    let describer = context.describer();
    let limit = arguments.max_xml_chars.unwrap_or(DOCUMENTATION_CHARS);
    Ok(Page::new(context, "sections", &types, |&id| {
        let section = describer.type_section(id);
        TypeSection { documentation: cut(section.documentation, limit), ..section }
    })?)
}

impl Entry for TypeSection {
    const IS_SECTION: bool = true;
}
