//! Nullable analysis: the warnings that a value may be null where it must not be.
//!
//! The binder's types have no annotations, since those never change what a name means. Here each type gets a
//! [`Nullability`] beside it, read from the declarations as they are written. A walk through the body then keeps, for each
//! variable and each chain of members such as `order.Customer`, whether it may be null at that point.
//!
//! The flow graph does not serve here: what is known after `a?.b == c` or `TryGet(out x)` depends on the values of
//! expressions, not only on paths. So the walk follows the tree, and runs again until the states at the heads of its loops
//! stop changing.
//!
//! Whatever is not known counts as not null. So a gap loses a warning, and never makes one.

mod access;
mod assignments;
mod calls;
mod conditions;
mod contexts;
mod expressions;
mod facts;
mod members;
mod nullability;

mod promises;
mod state;
mod statements;

pub use self::contexts::Contexts;
pub use self::facts::NullFacts;
pub use self::nullability::{Annotation, Nullability};
use self::state::{Null, Slot, Slots, State};
use super::{Rules, diagnostic};
use crate::base::HashMap;
use crate::model::tree::{Node, NodeKind};
use crate::model::{Diagnostic, Ty};

/// The states only grow, and each pass takes them one loop further.
const MOST_PASSES: usize = 8;

pub(super) fn analyze(rules: &mut Rules) {
    let contexts = Contexts::of(rules.model, rules.scope.document);
    if !contexts.may_warn() {
        return;
    }
    let mut warnings = walk(rules, None).warnings;
    warnings.retain(|warning| contexts.warns_at(warning.at));
    rules.found.warnings.extend(warnings);
}

/// It fills `facts`, if it is given them.
fn walk<'r, 'a>(rules: &'r Rules<'a>, facts: Option<NullFacts>) -> Walker<'r, 'a> {
    let root = rules.body.tree.root();
    let mut walker = Walker {
        facts,
        rules,
        slots: Slots::default(),
        state: State::default(),
        locals: HashMap::default(),
        arrivals: HashMap::default(),
        has_new_arrivals: false,
        thrown: Vec::new(),
        receivers: Vec::new(),
        function: Returning::default(),
        calls_deconstruct: None,
        warnings: Vec::new(),
    };
    for _ in 0..MOST_PASSES {
        walker.warnings.clear();
        walker.state = State::default();
        walker.has_new_arrivals = false;
        walker.unit(root);
        if !walker.has_new_arrivals {
            break;
        }
    }
    walker
}

/// What an expression gives.
#[derive(Clone, Default)]
struct Outcome {
    null: Null,
    /// Of its type's arguments or elements.
    parts: Vec<Nullability>,
    slot: Option<Slot>,
    /// For a condition that tells something.
    split: Option<Box<Split>>,
    /// For `a?.b`: the state if it got to its end.
    completed: Option<Box<State>>,
}

#[derive(Clone)]
struct Split {
    if_true: State,
    if_false: State,
}

/// A place that takes a value.
#[derive(Clone, Default)]
struct Destination {
    ty: Ty,
    nullability: Nullability,
}

/// Of the function being walked.
#[derive(Default)]
struct Returning {
    result: Destination,
    /// What its `return` statements gave, for a lambda whose result is being inferred.
    given: Vec<Nullability>,
    /// The states at its `return` statements, joined.
    exit: Option<State>,
}

struct Walker<'r, 'a> {
    rules: &'r Rules<'a>,
    slots: Slots,
    state: State,
    /// How each local and parameter is declared, by where.
    locals: HashMap<u32, Nullability>,
    /// The states that jumps bring to a place, by where it is and by the kind of jump.
    arrivals: HashMap<(u32, NodeKind), State>,
    has_new_arrivals: bool,
    /// For each `try` around this point, all states that an exception may leave it in.
    thrown: Vec<State>,
    /// What stands before each `?.` being walked.
    receivers: Vec<(Ty, Outcome)>,
    function: Returning,
    /// Whether the body uses any but that of `KeyValuePair`, once that has been asked.
    calls_deconstruct: Option<bool>,
    warnings: Vec<Diagnostic>,
    facts: Option<NullFacts>,
}

impl Walker<'_, '_> {
    fn warn(&mut self, node: Node, id: &'static str, message: &str) {
        if self.state.is_reachable() {
            self.warnings.push(diagnostic(node, id, message));
            if let Some(facts) = &mut self.facts {
                facts.warned.push((node.id(), id));
            }
        }
    }
}
