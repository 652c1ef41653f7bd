use crate::ide::rules::support::prelude::*;

const BAD: &str = r#"class Orders
{
    void Ship() => Console.WriteLine("Shipped");
}"#;

const GOOD: &str = r#"using Microsoft.Extensions.Logging;

class Orders(ILogger log)
{
    void Ship() => log.LogInformation("Shipped");
}"#;

const NAMES: &[&str] = &["Write", "WriteLine"];

pub struct ConsoleWrite;

impl Rule for ConsoleWrite {
    fn about(&self) -> About {
        About {
            id: "SSC3003",
            name: "console-write",
            severity: Severity::Info,
            aliases: &["S106"],
            applies_to_tests: false,
            summary: "`Console.Write` or `WriteLine`, which no log level or sink controls.",
            fix: "write to a logger",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has_any(NAMES)
    }

    fn suspects(&self, node: Node) -> bool {
        is_call_of(node, NAMES)
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        if !is_member_of(body, node, &["System.Console"]) {
            return None;
        }
        hit(node, format!("Console.{} bypasses logging", name(node)))
    }
}
