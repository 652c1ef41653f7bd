use crate::ide::rules::support::entity_framework;

use crate::ide::rules::support::prelude::*;

const BAD: &str = "using Microsoft.EntityFrameworkCore;

class Orders(DbContext db)
{
    void Save() => db.SaveChanges();
}";

const GOOD: &str = "using Microsoft.EntityFrameworkCore;

class Orders(DbContext db)
{
    Task Save() => db.SaveChangesAsync();
}";

pub struct SyncSaveChanges;

impl Rule for SyncSaveChanges {
    fn about(&self) -> About {
        About {
            id: "SSC1014",
            name: "sync-save-changes",
            severity: Severity::Warning,
            aliases: &[],
            applies_to_tests: false,
            summary: "Entity Framework's `SaveChanges`, which holds a thread while the database works.",
            fix: "await SaveChangesAsync",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has("SaveChanges")
    }

    fn suspects(&self, node: Node) -> bool {
        is_call_of(node, &["SaveChanges"]) && function_of(node).is_none_or(|it| name(it) != "SaveChanges")
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        entity_framework::context_of(body, node)?;
        hit(node, "SaveChanges holds the thread while the database works")
    }
}
