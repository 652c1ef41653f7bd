use crate::ide::rules::support::tasks;

use crate::ide::rules::support::prelude::*;

const BAD: &str = "class Orders
{
    async Task<string> Load(string path) => await File.ReadAllTextAsync(path);
}";

const GOOD: &str = "class Orders
{
    Task<string> Load(string path) => File.ReadAllTextAsync(path);
}";

pub struct NeedlessAsync;

impl Rule for NeedlessAsync {
    fn about(&self) -> About {
        About {
            id: "SSC2001",
            name: "needless-async",
            severity: Severity::Info,
            aliases: &["AsyncFixer01", "RCS1174", "CS1998"],
            applies_to_tests: false,
            summary: "An `async` method that awaits nothing, or only a task that it could return as it is.",
            fix: "drop async and return a task; exceptions are then thrown by the call, not by the task",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.has("async")
    }

    fn suspects(&self, node: Node) -> bool {
        is_method(node) && is_async(node) && (awaits(node) == 0 || forwarded(node).is_some())
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let returned = Some(return_type(body, node)).filter(|ty| is_type(body.model, ty, tasks::TASKS))?;
        let Some(task) = forwarded(node) else {
            return hit(node, format!("{} is async but awaits nothing", name(node)));
        };
        if body.type_of(task) != returned || returned.mentions(&|ty| *ty == Ty::Unknown) {
            return None;
        }
        hit(node, format!("{} only awaits a task that it could return", name(node)))
    }
}

/// With `await using` and `await foreach`.
fn awaits(method: Node) -> usize {
    own_nodes(method).filter(|it| it.kind() == NodeKind::Token && it.text() == "await").count()
}

fn forwarded(method: Node) -> Option<Node> {
    let only = sole_expression(method).filter(|it| it.kind() == NodeKind::Await && awaits(method) == 1)?;
    operand(only).map(tasks::unconfigured)
}
