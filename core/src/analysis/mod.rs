//! Questions about the quality and the structure of the code, answered from bound bodies as plain data.

mod body;
pub mod check;
mod finding;
pub mod rules;

pub use body::Body;
pub use finding::{Finding, Severity};
