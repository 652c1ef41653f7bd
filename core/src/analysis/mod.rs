//! Questions about the quality and the structure of the code, answered from bound bodies as plain data.

mod body;
mod finding;
pub mod structure;

pub use body::Body;
pub use finding::{Finding, Severity};
