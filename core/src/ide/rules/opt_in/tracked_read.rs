use crate::ide::rules::support::{entity_framework, locals};

use crate::ide::rules::support::prelude::*;

const BAD: &str = "using Microsoft.EntityFrameworkCore;

class Orders(DbSet<Order> orders)
{
    int Largest() => orders.ToList().Max(order => order.Total);
}

record Order(int Total);";

const GOOD: &str = "using Microsoft.EntityFrameworkCore;

class Orders(DbSet<Order> orders)
{
    int Largest() => orders.AsNoTracking().ToList().Max(order => order.Total);
}

record Order(int Total);";

const LOADERS: &[&str] = &["ToList", "ToArray", "First", "FirstOrDefault", "Single", "SingleOrDefault"];
/// After them a query still gives whole, tracked entities.
const FILTERS: &[&str] = &[
    "Where",
    "OrderBy",
    "OrderByDescending",
    "ThenBy",
    "ThenByDescending",
    "Skip",
    "Take",
    "Include",
    "ThenInclude",
    "AsSplitQuery",
    "AsSingleQuery",
    "AsQueryable",
];
const WRITERS: &[&str] = &["Save", "Update", "Remove", "Attach", "Entry", "Commit", "ChangeTracker"];

pub struct TrackedRead;

impl Rule for TrackedRead {
    fn about(&self) -> About {
        About {
            id: "SSC3006",
            name: "tracked-read",
            severity: Severity::Info,
            aliases: &[],
            applies_to_tests: false,
            summary: "An Entity Framework query that tracks its entities, in a method that changes and saves nothing.",
            fix: "add AsNoTracking()",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        let writes = |word: &&str| WRITERS.iter().any(|start| word.starts_with(start));
        unit.words.iter().any(|word| is_loader(word)) && !unit.words.iter().any(writes)
    }

    fn suspects(&self, node: Node) -> bool {
        node.kind() == NodeKind::Call && is_loader(name(node))
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let source = std::iter::successors(receiver(node), |&it| receiver(it)).find(|&it| !is_call_of(it, FILTERS))?;
        if !entity_framework::is_entity_set(body, source) {
            return None;
        }
        let sets_member = |it: Node| {
            it.kind() == NodeKind::Assignment
                && it.child(Role::Left).is_some_and(|left| left.kind() == NodeKind::Member)
        };
        if body.tree.root().descendants().any(sets_member) || may_be_saved_elsewhere(body, node, source) {
            return None;
        }
        hit(node, format!("{} tracks entities that this method only reads", name(node)))
    }
}

fn is_loader(method: &str) -> bool {
    LOADERS.contains(&method.strip_suffix("Async").unwrap_or(method))
}

/// Whether the entities go to a caller that can still reach their context, as a repository's do.
fn may_be_saved_elsewhere(body: &BoundBody, query: Node, source: Node) -> bool {
    if receiver(source).and_then(|context| locals::declarator(body, context)).is_some() {
        return false;
    }
    let passes_on =
        |it: &Node| matches!(it.kind(), NodeKind::Await | NodeKind::Parenthesized) || name(*it) == "ConfigureAwait";
    let leaves =
        |it: Node| matches!(it.kind(), NodeKind::Return | NodeKind::Arrow | NodeKind::Assignment | NodeKind::Lambda);
    query.ancestors().find(|it| !passes_on(it)).is_some_and(|taker| match taker.kind() {
        NodeKind::Declarator => locals::mentions(body, taker).filter_map(consumer).any(leaves),
        _ => leaves(taker),
    })
}
