//! The languages, one folder each.

pub mod csharp;
pub mod fsharp;
