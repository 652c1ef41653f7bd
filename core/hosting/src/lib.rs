//! What the native binary and the Node host must do alike, written once.
//!
//! Like `sharpscope-core`, this crate does no I/O. Each module decides, and asks a trait for the facts: natively the
//! standard library answers, and in Node a JavaScript object does.

pub mod cli;
pub mod log;
pub mod watch;
