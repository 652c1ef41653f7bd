use crate::ide::rules::support::tasks;

use crate::ide::rules::support::prelude::*;

const BAD: &str = r#"class Orders
{
    string Load() => File.ReadAllTextAsync("orders.json").Result;
}"#;

const GOOD: &str = r#"class Orders
{
    Task<string> LoadAsync() => File.ReadAllTextAsync("orders.json");
    int Peek(Task<int> count) => count.IsCompleted ? count.Result : 0;
}"#;

pub struct BlockingOnTask;

impl Rule for BlockingOnTask {
    fn about(&self) -> About {
        About {
            id: "SSC1002",
            name: "blocking-on-task",
            severity: Severity::Warning,
            aliases: &["VSTHRD002", "S4462"],
            applies_to_tests: true,
            summary: "`Result`, `Wait` or `GetResult` on a task that may still be running. It holds a thread, and can deadlock.",
            fix: "make the method async, and await the task",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has_any(tasks::BLOCKING_WORDS)
    }

    fn suspects(&self, node: Node) -> bool {
        tasks::may_block(node) && !is_in_async(node)
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        if !tasks::blocks(body, node) || is_in_entry_point(body, node) {
            return None;
        }
        hit(node, format!("{} blocks the thread until the task ends", name(node)))
    }
}
