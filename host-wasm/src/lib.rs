//! `sharpscope-core` as a WebAssembly module, for JavaScript and for a runtime that gives it no imports.
//!
//! It is compiled once, with both sets of exports. `xtask/src/modules.rs` then makes each host's file from that.

mod allocator;
mod guest;
mod javascript;
mod panics;
mod reply;
mod unpack;
