//! The `navigate` toolset.

pub mod call_graph;
mod outline;
mod references;
mod search;
pub(super) mod select;
mod symbol;
mod type_hierarchy;

use super::arguments::{Parameter, Shape};
use super::paging::{CURSOR, LIMIT};
use super::registry::{Tool, Toolset};

pub(super) const SYMBOL: Parameter = Parameter::required(
    "symbol",
    Shape::Text,
    "Name, Type.Member, Type.Method(int), a doc id, a brief line or path:line:word.",
);

pub fn tools() -> Vec<Tool> {
    let set = Toolset::NAVIGATE;
    vec![
        Tool::new(
            set,
            "find_symbol",
            "Finds types, members and namespaces by name, best first. Use it when you know only part of a name.",
            &[
                Parameter::required(
                    "query",
                    Shape::List,
                    "Names, Type.Member, globs (*Service) or camel humps (OrdSer).",
                ),
                Parameter::optional(
                    "kinds",
                    Shape::List,
                    "type, member, namespace, or a kind such as interface or method.",
                ),
                Parameter::optional("project", Shape::Text, "Only in this project."),
                Parameter::optional("external", Shape::Flag, "Add framework and package symbols."),
                LIMIT,
                CURSOR,
            ],
            search::find,
        ),
        Tool::new(
            set,
            "get_symbol",
            "Shows any symbol, in source or in a library; at a use, its definition and type. Use it instead of reading a file.",
            &[
                Parameter { shape: Shape::List, ..SYMBOL },
                Parameter::optional(
                    "view",
                    Shape::Text,
                    "summary (default): signature and docs; source; api: public surface of a type, namespace or project.",
                ),
                Parameter::optional("inherited", Shape::Flag, "Add a type's inherited members."),
                LIMIT,
                CURSOR,
            ],
            symbol::get,
        ),
        Tool::new(
            set,
            "get_outline",
            "Shows declarations as a tree with line ranges. Use it to see what a file, folder or project holds.",
            &[
                Parameter::required("path", Shape::Text, "A file, folder or project."),
                Parameter::optional(
                    "depth",
                    Shape::Count,
                    "1: types, 2: members too, 0: all. Default 0 for a file, else 1.",
                ),
                LIMIT,
                CURSOR,
            ],
            outline::get,
        ),
        references::tool(),
        Tool::new(
            set,
            "get_call_graph",
            "Shows who calls a member, or what it calls, as a tree that follows virtual and interface dispatch. Use it to trace a flow over several steps.",
            &[
                SYMBOL,
                Parameter::optional("direction", Shape::Text, "callers or callees. Default callers."),
                Parameter::optional("depth", Shape::Count, "Calls to follow, from 1 to 10. Default 2."),
                LIMIT,
                CURSOR,
            ],
            call_graph::get,
        ),
        Tool::new(
            set,
            "get_type_hierarchy",
            "Shows a type's bases and descendants, or what a member overrides or implements and the reverse. Use it to find implementations.",
            &[SYMBOL, LIMIT, CURSOR],
            type_hierarchy::get,
        ),
    ]
}
