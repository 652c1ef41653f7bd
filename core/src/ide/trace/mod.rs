//! One short tree of what a request does, or of how a method is reached.
//!
//! It is the call graph with the frameworks' links, less every branch that leads nowhere: downward only the ways to a
//! database, another service or a message stay, and upward only the ways from an entry point.

mod down;
mod effects;
mod start;
mod up;

pub use self::down::down;
pub use self::effects::{Effect, EffectKind};
pub use self::start::{Start, endpoints_at};
pub use self::up::up;
use super::call_graph::Node;
use super::structure::endpoints::Endpoint;
use crate::base::Name;
use crate::model::index::DocumentId;
use crate::model::{Model, Symbol};

/// Past either bound nothing further is followed.
const MOST_DEPTH: usize = 32;
const MOST_FOLLOWED: usize = 2000;

pub enum Subject {
    Endpoint(Box<Endpoint>),
    Code(Node),
    /// With where the code has it.
    Effect(Effect, DocumentId),
}

pub struct Step {
    pub subject: Subject,
    /// False where only a possible use or link leads to it.
    pub is_proved: bool,
    pub convention: Option<&'static str>,
    /// The message that leads to it.
    pub message: Option<Name>,
    /// It stands earlier in the tree, with its branches.
    pub is_repeat: bool,
    pub branches: Vec<Step>,
}

pub struct Trace {
    pub roots: Vec<Step>,
    /// A bound was reached, so some branches may be missing.
    pub is_cut_short: bool,
}

impl Step {
    fn new(subject: Subject) -> Step {
        Step { subject, is_proved: true, convention: None, message: None, is_repeat: false, branches: Vec::new() }
    }
}

impl Trace {
    /// Depth first, each with its depth.
    pub fn lines(&self) -> Vec<(usize, &Step)> {
        let mut pending: Vec<(usize, &Step)> = self.roots.iter().rev().map(|root| (0, root)).collect();
        let mut lines = Vec::new();
        while let Some((depth, step)) = pending.pop() {
            pending.extend(step.branches.iter().rev().map(|branch| (depth + 1, branch)));
            lines.push((depth, step));
        }
        lines
    }
}

/// Whether it is the class of a page, a view or a component.
pub fn has_markup(model: &Model, symbol: Symbol) -> bool {
    let Symbol::Type(id) = symbol else { return false };
    model
        .index
        .ty(id)
        .parts
        .iter()
        .any(|part| part.index == 0 && model.frontend(part.document).language().embeds.is_some())
}
