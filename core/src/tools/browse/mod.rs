//! The `browse` toolset.

mod find_inheritance;
mod find_method_overrides;
mod get_class_documentation;
mod get_method;
mod list_classes_in_folder;
mod list_classes_in_namespace;
mod reload_solution;
mod search_regex;
mod set_resolve_base_path;
mod shared;

use super::registry::Tool;

pub fn tools() -> Vec<Tool> {
    vec![
        list_classes_in_folder::tool(),
        list_classes_in_namespace::tool(),
        get_class_documentation::tool(),
        get_method::tool(),
        find_inheritance::tool(),
        find_method_overrides::tool(),
        search_regex::tool(),
        reload_solution::tool(),
        set_resolve_base_path::tool(),
    ]
}
