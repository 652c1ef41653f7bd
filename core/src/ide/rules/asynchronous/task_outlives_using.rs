use crate::ide::rules::support::{locals, tasks};

use crate::ide::rules::support::prelude::*;

const BAD: &str = "class Orders
{
    Task<string> Load(string path)
    {
        using var reader = new StreamReader(path);
        return reader.ReadToEndAsync();
    }
}";

const GOOD: &str = "class Orders
{
    async Task<string> Load(string path)
    {
        using var reader = new StreamReader(path);
        return await reader.ReadToEndAsync();
    }
}";

pub struct TaskOutlivesUsing;

impl Rule for TaskOutlivesUsing {
    fn about(&self) -> About {
        About {
            id: "SSC2004",
            name: "task-outlives-using",
            severity: Severity::Warning,
            aliases: &["AsyncFixer04", "RCS1229"],
            applies_to_tests: true,
            summary: "A task that is returned from a `using`, and works on what that disposes.",
            fix: "make the method async, and await the task inside the using",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has("using") && unit.has("return") && (unit.has_any(&["Task", "ValueTask"]) || unit.text.contains("Async"))
    }

    fn suspects(&self, node: Node) -> bool {
        node.kind() == NodeKind::Return
            && operand(node).is_some_and(|it| it.kind() == NodeKind::Call)
            && !is_in_async(node)
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let call = operand(node).filter(|&call| tasks::is_task(body, call))?;
        // `Task.FromResult` and its like are complete at once.
        if is_member_of(body, call, tasks::TASKS) && name(call).starts_with("From") {
            return None;
        }
        let mut given =
            receiver(call).into_iter().chain(argument_values(call)).filter_map(|it| locals::declarator(body, it));
        let disposed = given.find(|&local| locals::is_in_using(local) && function_of(local) == function_of(node))?;
        hit(call, format!("{} is disposed while the task of {} may still use it", name(disposed), name(call)))
    }
}
