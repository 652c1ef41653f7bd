use crate::ide::rules::support::tasks;

use crate::ide::rules::support::prelude::*;

const BAD: &str = "class Orders
{
    void Pause() => Thread.Sleep(100);
}";

const GOOD: &str = "class Orders
{
    Task Pause() => Task.Delay(100);
}";

pub struct ThreadSleep;

impl Rule for ThreadSleep {
    fn about(&self) -> About {
        About {
            id: "SSC1012",
            name: "thread-sleep",
            severity: Severity::Warning,
            aliases: &["S2925"],
            applies_to_tests: true,
            summary: "`Thread.Sleep`, which holds a thread and cannot be cancelled.",
            fix: "await Task.Delay, or wait for the event itself",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has("Sleep")
    }

    fn suspects(&self, node: Node) -> bool {
        is_call_of(node, &["Sleep"]) && !is_in_async(node)
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        if !tasks::sleeps(body, node) {
            return None;
        }
        hit(node, "Thread.Sleep holds the thread")
    }
}
