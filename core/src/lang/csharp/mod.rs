//! C#: its syntax, and its binder.

pub mod bind;
pub mod syntax;

use std::ops::Range;
use std::sync::Arc;

use crate::model::index::DocumentId;
use crate::model::{Budget, Frontend, Model, Unit, Use};

pub struct CSharp;

impl Frontend for CSharp {
    fn units(&self, model: &Model, document: DocumentId, budget: &Arc<Budget>) -> Vec<Unit> {
        bind::units(model, document, budget)
    }

    fn bind(&self, model: &Model, unit: &Unit, probe: Range<u32>) -> Vec<Use> {
        bind::bind(model, unit, probe)
    }
}
