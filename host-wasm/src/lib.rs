//! `sharpscope-core` as a WebAssembly module, for JavaScript or for a runtime that gives it no imports.

#[cfg(feature = "javascript")]
mod allocator;
#[cfg(not(feature = "javascript"))]
mod guest;
#[cfg(feature = "javascript")]
mod javascript;
mod reply;
