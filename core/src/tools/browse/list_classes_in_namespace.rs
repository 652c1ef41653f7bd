//! `list_classes_in_namespace`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::shared::{TypeKinds, namespace, type_list};
use crate::error::Halt;
use crate::ide::Brief;
use crate::ide::browse::{self, NamespaceQuery};
use crate::tools::call::Context;
use crate::tools::paging::Page;
use crate::tools::registry::{Tool, Toolset};

pub fn tool() -> Tool {
    Tool::query(Toolset::BROWSE, "list_classes_in_namespace", run).paged()
}

/// Lists the types of a namespace, or of the whole solution. Use it when you know no folder.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    /// A full name. Default: the global namespace.
    #[serde(default)]
    namespace_name: String,
    /// Default true.
    include_sub_namespaces: Option<bool>,
    #[serde(default)]
    kinds: TypeKinds,
}

fn run(context: &mut Context, arguments: Arguments) -> Result<Page<Brief>, Halt> {
    let query = NamespaceQuery {
        name: namespace(&arguments.namespace_name),
        includes_below: arguments.include_sub_namespaces.unwrap_or(true),
        kinds: &arguments.kinds.names()?,
    };
    Ok(type_list(context, browse::types_in_namespace(context.snapshot(), &query))?)
}
