use crate::ide::rules::support::prelude::*;

const BAD: &str = "class Orders
{
    Guid NextId() => Guid.NewGuid();
}";

const GOOD: &str = "class Orders
{
    Guid NextId() => Guid.CreateVersion7();
}";

pub struct NewGuid;

impl Rule for NewGuid {
    fn about(&self) -> About {
        About {
            id: "SSC3002",
            name: "new-guid",
            severity: Severity::Info,
            aliases: &[],
            applies_to_tests: false,
            summary: "`Guid.NewGuid()`, whose values have no order and so scatter a database index.",
            fix: "for a key, use Guid.CreateVersion7()",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has("NewGuid")
    }

    fn suspects(&self, node: Node) -> bool {
        is_call_of(node, &["NewGuid"])
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        if !is_member_of(body, node, &["System.Guid"]) {
            return None;
        }
        hit(node, "NewGuid gives values with no order")
    }
}
