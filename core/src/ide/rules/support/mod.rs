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
    pub use crate::base::{Span, TextEdit};
    pub use crate::ide::Severity;
    pub use crate::ide::rules::glance::Glance;
    pub use crate::ide::rules::{About, Hit, Repair, Rule};
    pub use crate::model::BoundBody;
    pub use crate::model::Ty;
    pub use crate::model::tree::{Node, NodeKind, Role};
}
