//! The `navigate` toolset.

mod find_references;
mod find_symbol;
pub(super) mod get_call_graph;
mod get_outline;
mod get_symbol;
mod get_type_hierarchy;

use super::registry::Tool;

pub fn tools() -> Vec<Tool> {
    vec![
        find_symbol::tool(),
        get_symbol::tool(),
        get_outline::tool(),
        find_references::tool(),
        get_call_graph::tool(),
        get_type_hierarchy::tool(),
    ]
}
