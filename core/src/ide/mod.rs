//! What sharpscope can say about code, as plain functions from a snapshot and typed arguments to plain data.
//!
//! Nothing here knows JSON, paging or a protocol: `tools` is one client, and a language server could be another. A
//! client first turns text into a [`Selection`] with [`select()`], or into a [`Scope`], and then asks one question:
//!
//! ```text
//! let selected = ide::select(view, "OrderService.Find")?;
//! let found = ide::references(&view.snapshot, &selected, &options);
//! ```
//!
//! Answers hold ids and byte offsets, which are cheap. A signature costs a parse, so a client has a [`Describer`] spell
//! out only the entries that it shows. A function that reads or writes relative paths takes a `View`, which is a
//! snapshot with a base directory.

pub mod api;
pub mod browse;
pub mod call_graph;
pub mod check;
pub mod code_index;
pub mod compatibility;
pub mod completion;
pub mod complexity;
pub mod consult;
pub mod conventions;
mod coverage;
mod declaration_line;
mod declarations;
mod describe;
pub mod details;
pub mod documentation;
mod documentation_id;
mod duplicates;
pub mod edit;
pub mod editor;
pub mod entries;
pub mod exceptions;
pub mod flow;
pub mod frameworks;
pub mod generated;
pub mod health;
mod hierarchy;
pub mod lambdas;
pub mod library_source;
pub mod lint;
pub mod members;
pub mod mentions;
pub mod metrics;
pub mod navigation;
pub mod outline;
mod parameter_match;
pub mod parts;
pub mod pattern;
pub mod position;
mod precedence;
mod projects;
pub mod references;
pub mod region_flow;
pub mod review;
pub mod revision;
pub mod routines;
pub mod rules;
mod scope;
pub mod search;
mod select;
pub mod selector;
pub mod solutions;
pub mod sources;
pub mod stack_trace;
pub mod structure;
mod substitution;
pub mod suggest;
mod symbols;
pub mod text_search;
pub mod trace;
pub mod unloaded;

pub use call_graph::call_tree;
pub use coverage::{LeftOut, NotLoaded, Unread, not_loaded};
pub use declarations::{Declaration, declared_types, distinct_members, distinct_types, source_of};
pub use describe::{
    Brief, Describer, MethodSection, TypeSection, is_of_kind, kind_name, listed_signature, name_of, part_signature,
    short_name,
};
pub use details::inspect;
pub use documentation_id::documentation_id;
pub use duplicates::duplicates;
pub use hierarchy::{
    Base, Hierarchy, TreeLine, base_tree, hierarchies, inheritance_tree, missing_base_above, override_tree,
};
pub use lint::lint;
pub use metrics::metrics;
pub use outline::outline;
pub use position::Selection;
pub use projects::{GraphNode, ProjectReference, project_graph, project_names_like, project_to_run, projects_named};
pub use references::references;
pub use region_flow::region_flow;
pub use scope::{Scope, Subtree};
pub use select::{NotSelected, at_offset, is_position, select, word_at};
pub use structure::architecture::architecture;
pub use structure::cycles::cycles;
pub use structure::{change_impact, dead_code, endpoints, services};
pub use symbols::{SymbolMatches, SymbolOptions, find_symbols};

pub use crate::model::{Finding, Severity};
