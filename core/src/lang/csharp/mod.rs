//! C#: its syntax, and its binder.

pub mod bind;
pub mod syntax;
