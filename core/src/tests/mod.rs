//! Whole workspaces in one string, loaded through the needs loop and asked through the registry.

mod assemblies;
mod binder;
mod binder_limits;
mod call_graph;
mod code_index;
mod declarations;
mod fixture;
mod hierarchy;
mod libraries;
mod loading;
mod recovery;
mod references;
mod robustness;
mod surface;
mod tiny_assembly;
mod type_hierarchy;
