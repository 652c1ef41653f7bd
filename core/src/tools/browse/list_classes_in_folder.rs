//! `list_classes_in_folder`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::shared::{TypeKinds, type_list};
use crate::error::Halt;
use crate::ide::{Brief, browse};
use crate::tools::call::Context;
use crate::tools::paging::Page;
use crate::tools::registry::{Tool, Toolset};

pub fn tool() -> Tool {
    Tool::query(Toolset::BROWSE, "list_classes_in_folder", run).paged()
}

/// Lists the types declared under a folder, nested ones too. Use it to get your bearings.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// Absolute, or relative to the base directory.
    folder_path: String,
    #[serde(default)]
    kinds: TypeKinds,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<Brief>, Halt> {
    let kinds = arguments.kinds.names()?;
    let folder = context.find_folder("folderPath", &arguments.folder_path)?;
    Ok(type_list(context, browse::types_in_folder(context.snapshot(), &folder.into(), &kinds))?)
}
