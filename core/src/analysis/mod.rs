//! Questions about the quality and the structure of the code, answered from bound bodies as plain data.

mod body;
pub mod check;
pub mod complexity;
pub mod duplicates;
mod finding;
pub mod flow;
pub mod rules;
pub mod structure;

pub use body::Body;
pub use finding::{Finding, Severity};
