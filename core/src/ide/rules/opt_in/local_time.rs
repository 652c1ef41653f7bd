use crate::ide::rules::support::prelude::*;

const BAD: &str = "class Orders
{
    DateTimeOffset Stamp() => DateTime.Now;
}";

const GOOD: &str = "class Orders
{
    DateTimeOffset Stamp(TimeProvider clock) => clock.GetUtcNow();
}";

const NAMES: &[&str] = &["Now", "Today"];

pub struct LocalTime;

impl Rule for LocalTime {
    fn about(&self) -> About {
        About {
            id: "SSC3001",
            name: "local-time",
            severity: Severity::Info,
            aliases: &["S6354", "S6563"],
            applies_to_tests: false,
            summary: "`DateTime.Now`, `DateTime.Today` or `DateTimeOffset.Now`: the machine's time zone, and a clock that no test can set.",
            fix: "take a TimeProvider, or use UtcNow",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has_any(NAMES)
    }

    fn suspects(&self, node: Node) -> bool {
        node.kind() == NodeKind::Identifier && NAMES.contains(&node.text())
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        if !is_member_of(body, node, &["System.DateTime", "System.DateTimeOffset"]) {
            return None;
        }
        hit(node, format!("{} reads the local clock", node.text()))
    }
}
