//! The `browse` toolset.

mod details;
mod lists;
mod search;
mod select;
mod state;
mod trees;

pub(super) use lists::{TYPE_KINDS, type_kinds};
pub(super) use select::switched_off;
pub(super) use state::WorkspaceState;

use super::arguments::{Parameter, Shape};
use super::paging::{CURSOR, LIMIT};
use super::registry::{Effect, Tool, Toolset};

const KINDS: Parameter = Parameter::optional(
    "kinds",
    Shape::List,
    "class (default), static class, record, struct, record struct, interface, enum, delegate or all.",
);
const TYPE: Parameter =
    Parameter::required("typeDeclaration", Shape::Text, "The type's signature, first source line or brief line.");
const METHOD: Parameter = Parameter::required(
    "methodDeclaration",
    Shape::Text,
    "The method's signature, first source line or brief line, or Name(int, string).",
);
const NAMESPACE: Parameter =
    Parameter::optional("namespaceName", Shape::Text, "The type's full namespace. Default: any.");

pub fn tools() -> Vec<Tool> {
    let set = Toolset::BROWSE;
    vec![
        Tool::new(
            set,
            "list_classes_in_folder",
            "Lists the types declared under a folder, nested ones too. Use it to get your bearings in a part of the code.",
            &[Parameter::required("folderPath", Shape::Text, "Absolute, or relative to the base directory."), KINDS, LIMIT, CURSOR],
            lists::in_folder,
        ),
        Tool::new(
            set,
            "list_classes_in_namespace",
            "Lists the types of a namespace, or of the whole solution. Use it when you know the namespace but not the folder.",
            &[
                Parameter::optional("namespaceName", Shape::Text, "A full name. Default: the global namespace."),
                Parameter::optional("includeSubNamespaces", Shape::Flag, "Default true."),
                KINDS,
                LIMIT,
                CURSOR,
            ],
            lists::in_namespace,
        ),
        Tool::new(
            set,
            "get_class_documentation",
            "Gives a type's documentation and one line for each member of all its parts. Use it instead of reading the type's files.",
            &[TYPE, NAMESPACE, Parameter::optional("maxXmlChars", Shape::Count, "Documentation limit; 0 for none. Default 2000."), LIMIT, CURSOR],
            details::class_documentation,
        ),
        Tool::new(
            set,
            "get_method",
            "Gives the documentation and body of a method that a type declares. Use it to read one implementation.",
            &[METHOD, TYPE, NAMESPACE, Parameter::optional("maxBodyChars", Shape::Count, "Body limit; 0 for none. Default 8000."), LIMIT, CURSOR],
            details::method,
        ),
        Tool::new(
            set,
            "find_inheritance",
            "Gives the tree of types that derive from or implement a type. Use it to find implementations, or before changing a base.",
            &[TYPE, NAMESPACE, LIMIT, CURSOR],
            trees::inheritance,
        ),
        Tool::new(
            set,
            "find_method_overrides",
            "Gives the tree of a method's overrides and implementations. Use it to learn what a virtual or interface call can run.",
            &[METHOD, TYPE, NAMESPACE, LIMIT, CURSOR],
            trees::overrides,
        ),
        Tool::new(
            set,
            "search_regex",
            "Finds the lines that match a .NET regular expression in files on disk. Use it for text, and for files that are not code.",
            &[
                Parameter::required("path", Shape::Text, "A file or a folder."),
                Parameter::required("pattern", Shape::Text, "Matched against each line; start with (?i) to ignore case."),
                Parameter::optional("fileFilters", Shape::List, "Wildcards for file names. Default [\"*.cs\"]."),
                Parameter::optional("limit", Shape::Count, "Most matches to return; 0 for all. Default 1000."),
            ],
            search::search,
        ),
        Tool::new(set, "reload_solution", "Reads the solution and its files again. Use it only under --no-watch.", &[], state::reload).reopening().with_effect(Effect::Setting),
        Tool::new(
            set,
            "set_resolve_base_path",
            "Moves the base directory that paths are relative to. Use it to shorten paths while you work in one folder.",
            &[Parameter::optional("basePath", Shape::Text, "Absolute, or relative to the current base. Empty restores the default.")],
            state::set_base,
        )
        .with_effect(Effect::Setting),
    ]
}
