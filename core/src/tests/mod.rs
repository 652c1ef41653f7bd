//! Whole workspaces in one string, loaded through the needs loop and asked through the registry.

mod declarations;
mod fixture;
mod hierarchy;
mod loading;
mod recovery;
mod robustness;
mod surface;
