//! What the walk learned, for an edit that has to write a type or to keep a warning away.

use super::nullability::Nullability;
use super::statements::IMPLIED_VALUE;
use super::{Rules, walk};
use crate::base::HashMap;
use crate::model::tree::{Node, NodeId};
use crate::model::{Bindings, BoundBody, Unit};

#[derive(Default)]
pub struct NullFacts {
    pub(super) values: HashMap<NodeId, Nullability>,
    pub(super) variables: HashMap<u32, Nullability>,
    /// Each expression that has a warning, with its id.
    pub warned: Vec<(NodeId, &'static str)>,
}

impl NullFacts {
    pub fn of(body: &BoundBody, unit: &Unit, bindings: &Bindings) -> NullFacts {
        let rules = Rules::new(body, unit.scope, bindings);
        let walker = walk(&rules, Some(NullFacts::default()));
        NullFacts { variables: walker.locals, ..walker.facts.unwrap_or_default() }
    }

    /// Annotated if it may be null at that point.
    pub fn of_value(&self, node: Node) -> Nullability {
        self.values.get(&node.id()).cloned().unwrap_or_default()
    }

    pub fn is_read(&self, node: Node) -> bool {
        self.values.contains_key(&node.id())
    }

    /// As it is declared, by where. `None` stands for the `value` of a setter.
    pub fn of_variable(&self, declared_at: Option<u32>) -> Nullability {
        self.variables.get(&declared_at.unwrap_or(IMPLIED_VALUE)).cloned().unwrap_or_default()
    }
}
