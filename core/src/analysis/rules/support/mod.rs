//! What several rules ask of code.

pub mod entity_framework;
pub mod locals;
pub mod meanings;
pub mod shapes;
pub mod tasks;
pub mod tokens;

/// What nearly every rule needs.
pub mod prelude {
    pub use super::meanings::*;
    pub use super::shapes::*;
    pub use crate::analysis::rules::glance::Glance;
    pub use crate::analysis::rules::{About, Hit, Rule};
    pub use crate::analysis::{Body, Severity};
    pub use crate::syntax::tree::{Node, NodeKind, Role};
    pub use crate::types::Ty;
}
