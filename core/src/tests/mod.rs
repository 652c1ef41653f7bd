//! Whole workspaces in one string, loaded through the needs loop and asked through the registry.

mod assemblies;
mod binder;
mod binder_limits;
mod bodies;
mod call_graph;
mod check;
mod code_index;
mod declarations;
mod find_symbol;
mod fixture;
mod freshness;
mod fuzzed;
mod get_symbol;
mod hierarchy;
mod inheritdoc;
mod libraries;
mod loading;
mod outline;
mod recovery;
mod references;
mod robustness;
mod selector;
mod surface;
mod tiny_assembly;
mod type_hierarchy;
mod workspaces;
