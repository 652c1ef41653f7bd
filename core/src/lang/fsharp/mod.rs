//! F#.

pub mod syntax;
