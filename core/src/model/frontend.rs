//! The seam between the model and the languages.

use std::ops::Range;
use std::sync::Arc;

use super::index::DocumentId;
use super::{Budget, Model, Unit, Use};

/// All that is known of one language. Each summary carries the front end that made it.
pub trait Frontend: Sync {
    /// The pieces of a document that bind on their own. They are sorted by position, and do not overlap.
    fn units(&self, model: &Model, document: DocumentId, budget: &Arc<Budget>) -> Vec<Unit>;

    /// What the names in a unit mean, sorted by position. Those that start within `probe` come with their types.
    fn bind(&self, model: &Model, unit: &Unit, probe: Range<u32>) -> Vec<Use>;
}
