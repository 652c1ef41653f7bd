use crate::ide::rules::support::prelude::*;
use crate::ide::rules::support::tasks;
use crate::model::Known;

const BAD: &str = "class Orders
{
    Task<bool> TrySave() => Task.FromResult(true);
    Task Retry(Func<Task> work) => work();
    Task Save() => Retry(() => TrySave());
}";

const GOOD: &str = "class Orders
{
    Task<bool> TrySave() => Task.FromResult(true);
    Task<T> Retry<T>(Func<Task<T>> work) => work();
    Task<bool> Save() => Retry(() => TrySave());
}";

pub struct TaskResultDropped;

impl Rule for TaskResultDropped {
    fn about(&self) -> About {
        About {
            id: "SSC2006",
            name: "task-result-dropped",
            severity: Severity::Info,
            aliases: &["AsyncFixer06"],
            applies_to_tests: false,
            summary: "A lambda that gives a `Task<T>` to a delegate that returns `Task`, so that the result is lost unseen.",
            fix: "use a delegate that returns Task<T>, or discard the result with _ = await",
            bad: BAD,
            good: GOOD,
        }
    }

    fn may_occur(&self, unit: &Glance) -> bool {
        unit.text.contains("=>") && (unit.has("Task") || unit.text.contains("Async") || unit.names_async_method())
    }

    fn suspects(&self, node: Node) -> bool {
        node.kind() == NodeKind::Lambda
            && !is_async(node)
            && sole_expression(node).is_some_and(|it| it.kind() == NodeKind::Call)
    }

    fn judge(&self, body: &BoundBody, node: Node) -> Option<Hit> {
        let model = body.model;
        let call = sole_expression(node)?;
        let given = body.type_of(call);
        let result = model.argument_of(&given, Known::TaskOf)?;
        if !tasks::is_plain_task(model, &delegate_result(model, &target_type(body, node)?)?) {
            return None;
        }
        hit(call, format!("the delegate returns Task, so the {} from {} is lost", model.show(result), name(call)))
    }
}
