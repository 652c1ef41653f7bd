//! Whole workspaces in one string, loaded through the needs loop and asked through the registry.

mod assemblies;
mod binder;
mod binder_limits;
mod bodies;
mod call_graph;
mod check;
mod code_index;
mod declarations;
mod edit_member;
mod editing;
mod find_symbol;
mod fixture;
mod flow;
mod freshness;
#[cfg(feature = "fsharp")]
mod fsharp_check;
#[cfg(feature = "fsharp")]
mod fsharp_limits;
#[cfg(feature = "fsharp")]
mod fsharp_references;
#[cfg(feature = "fsharp")]
mod fsharp_tools;
mod fuzzed;
mod get_symbol;
mod hierarchy;
mod inheritdoc;
mod libraries;
mod loading;
mod measures;
mod move_type;
mod organize_usings;
mod outline;
mod recovery;
mod references;
mod rename;
mod robustness;
mod rule_settings;
mod rules;
mod selector;
mod structure;
mod surface;
mod tiny_assembly;
mod transaction;
mod type_hierarchy;
mod workspaces;
